"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983)."""

from math import exp

from tilescope.searches.algorithms.base import Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search
from tilescope.searches.values import shown

HOT, COLD, COOLING = 2.0, 0.2, 0.9999


def annealing(search: Search) -> Steps:
    node, temperature = search.start, HOT
    while temperature > COLD:
        yield node  # take
        if search.is_goal(node):  # goal test
            return node  # found
        child = search.random_child(node)  # child
        # The rise in h, for each unit that the move costs.
        rise = (child.h - node.h) / (child.g - node.g)
        chance = exp(-max(rise, 0) / temperature)
        moved = search.random.random() < chance  # decide
        search.note(temperature=temperature, chance=chance, moved=moved)
        node = search.keep(child if moved else search.again(node))
        temperature *= COOLING
    search.give_up("it cooled down before it came upon the goal")
    return None


def _then(facts: StepFacts) -> tuple[str, str] | None:
    temperature, chance = facts.notes["temperature"], facts.notes["chance"]
    if chance == 1:
        return "decide", f"The child is no worse, so the walk moves there (temperature {temperature:.2f})."
    outcome = "it is taken" if facts.notes["moved"] else "the walk stays"
    return (
        "decide",
        f"At temperature {temperature:.2f} this worse child has a {chance:.0%} chance; {outcome}.",
    )


ANNEALING = Algorithm(
    "Annealing",
    "Tries a random move, and accepts a worse one less often as it cools.",
    annealing,
    options=("heuristic", "seed"),
    doubts=never("annealing wanders at random"),
    why=lambda facts: f"The walk stands here, with h {shown(facts.h)}",
    then=_then,
    lists=(
        ListSpec("Next", "Where the walk will stand at the next step.", "frontier"),
        ListSpec("The walk", "Where it has stood, newest first.", "visited"),
    ),
    duplicate_rules=("keep",),
    counts_g=False,
)
