"""Hill climbing, which here goes down: steepest descent on h."""

from tilescope.searches.algorithms.base import Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import STEEPEST_DESCENT
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search
from tilescope.searches.values import shown


def hill_climbing(search: Search) -> Steps:
    node = search.start
    while True:
        yield node  # take
        if search.is_goal(node):  # goal test
            return node  # found
        children = search.children(node)  # child
        best = min(children, key=lambda child: child.h)
        search.note(best_h=best.h)
        if best.h >= node.h:  # stuck
            search.give_up("no child has a lower h")
            return None
        node = best  # move on


def _then(facts: StepFacts) -> tuple[str, str] | None:
    best, own = facts.notes["best_h"], shown(facts.h)
    if best < facts.h:
        return "move on", f"The best child has h {shown(best)}, so the climb goes on."
    place = "plateau" if best == facts.h else "local minimum"
    return "stuck", f"The best child has h {shown(best)}, no lower than {own}: this is a {place}."


HILL_CLIMBING = Algorithm(
    "Hill climbing",
    "Moves to the child with the lowest h, and stops where none is better.",
    hill_climbing,
    options=("heuristic",),
    doubts=never("hill climbing never looks beyond the next move"),
    why=lambda facts: f"It was the last node's best child, with h {shown(facts.h)}",
    then=_then,
    lists=(
        ListSpec("Next", "The one child that the climb keeps.", "frontier"),
        ListSpec("The climb", "Its nodes so far, newest first.", "visited"),
    ),
    duplicate_rules=("keep",),
    counts_g=False,
    discipline=STEEPEST_DESCENT,
)
