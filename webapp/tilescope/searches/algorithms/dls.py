"""Depth-limited search."""

from tilescope.searches.algorithms.base import VISITED, Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import DEPTH_FIRST
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search


def dls(search: Search) -> Steps:
    stack = search.stack()
    stack.add(search.start)
    path = search.reached()  # A node's own ancestors.
    while stack:
        node = stack.pop()  # take
        yield node
        if search.is_goal(node):  # goal test
            return node  # found
        if node.depth == search.options.depth:  # too deep
            continue
        for child in search.children(node):  # child
            if search.is_early_goal(child):  # early test
                return child  # found early
            if path.admits(child):  # duplicate test
                stack.add(child)  # queue
    search.give_up("no goal lies within the depth limit")
    return None


def _then(facts: StepFacts) -> tuple[str, str] | None:
    if facts.depth < facts.options.depth:
        return None
    return "too deep", "It is at the limit, so it gets no children."


DLS = Algorithm(
    "Depth-limited",
    "Goes depth first, but no deeper than a limit.",
    dls,
    options=("depth", "goal_test"),
    doubts=never("depth-limited search returns the first path within its limit"),
    why=lambda facts: f"It is on top of the stack, at depth {facts.depth:,} of {facts.options.depth:,}",
    then=_then,
    lists=(
        ListSpec("Stack", "Untried children along the current path, next first.", "frontier"),
        VISITED._replace(meaning="Expanded so far, newest first. The search itself remembers only its path."),
    ),
    duplicate_rules=("path",),
    discipline=DEPTH_FIRST,
)
