"""Bidirectional breadth-first search.

The sides take turns a whole level at a time, which is why the first meeting gives a shortest path.
"""

from tilescope.searches.algorithms.base import VISITED, Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import FROM_BOTH_ENDS
from tilescope.searches.algorithms.guarantees import fewest_moves
from tilescope.searches.problem.node import FROM_GOAL, FROM_START
from tilescope.searches.problem.search import Search


def bidirectional(search: Search) -> Steps:
    # A level from the start, then a level from the goal.
    frontier = search.priority_queue(lambda n: (n.depth, n.side))
    reached = {}
    for root in (search.start, search.end):
        frontier.add(root)
        reached[root.tiles] = root
    while frontier:
        node = frontier.pop()  # take
        yield node
        if search.is_goal(node):  # goal test
            return node  # found
        for child in search.children(node):  # child
            twin = reached.get(child.tiles)  # duplicate test
            if twin is None:
                reached[child.tiles] = child
                frontier.add(child)  # queue
            elif twin.side == child.side:
                search.reject(child)
            else:
                return search.meet(child, twin)  # meet
    return None


def _why(facts: StepFacts) -> str:
    end = "start" if facts.side == FROM_START else "goal"
    return f"It is the {end}'s turn, and this is the oldest node on that side, at depth {facts.depth:,}"


BIDIRECTIONAL = Algorithm(
    "Bidirectional",
    "Goes breadth first from both ends, until the two sides meet.",
    bidirectional,
    options=(),
    doubts=fewest_moves,
    why=_why,
    lists=(
        ListSpec("From the start", "That side's frontier, next first.", "frontier", FROM_START),
        ListSpec("From the goal", "That side's frontier, next first.", "frontier", FROM_GOAL),
        VISITED._replace(meaning="Expanded on either side, newest first."),
    ),
    duplicate_rules=("first",),
    discipline=FROM_BOTH_ENDS,
)
