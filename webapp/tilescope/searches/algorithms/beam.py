"""Beam search."""

from tilescope.searches.algorithms.base import VISITED, Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import BEST_OF_EACH_LEVEL
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search
from tilescope.searches.values import shown
from tilescope.wording import plural


def beam(search: Search) -> Steps:
    frontier = search.priority_queue(lambda n: (n.depth, n.h))
    frontier.add(search.start)
    reached = search.reached()
    while frontier:
        node = frontier.pop()  # take
        yield node
        if search.is_goal(node):  # goal test
            return node  # found
        for child in search.children(node):  # child
            if search.is_early_goal(child):  # early test
                return child  # found early
            if reached.admits(child):  # duplicate test
                frontier.add(child)  # queue
        following = frontier.peek()
        if following and following.depth > node.depth:
            dropped = frontier.keep(search.options.width)  # narrow
            search.note(dropped=dropped)
    search.give_up("the beam is empty")
    return None


def _then(facts: StepFacts) -> tuple[str, str] | None:
    if not facts.notes.get("dropped"):
        return None
    kept, dropped = plural(facts.options.width, "child", "children"), facts.notes["dropped"]
    return "narrow", f"This level is done, so the beam keeps its best {kept} and drops {dropped:,}."


BEAM = Algorithm(
    "Beam",
    "Goes level by level, and keeps only the few nodes of each with the lowest h.",
    beam,
    options=("heuristic", "width", "ties", "goal_test", "duplicates"),
    doubts=never("the beam drops nodes that may lie on it"),
    why=lambda facts: f"It has the lowest h, {shown(facts.h)}, of what is left of depth {facts.depth:,}",
    then=_then,
    lists=(
        ListSpec("Beam", "The rest of this level, then its children, next first.", "frontier"),
        ListSpec("Dropped", "Left out when the beam was narrowed, newest first.", "pruned"),
        VISITED,
    ),
    duplicate_rules=("first", "keep", "path"),
    counts_g=False,
    discipline=BEST_OF_EACH_LEVEL,
)
