"""IDA* (Korf, 1985), and iterative deepening, which is IDA* with no heuristic."""

from math import inf

from tilescope.searches.algorithms.base import Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import DEEPENING
from tilescope.searches.algorithms.guarantees import lowest_f
from tilescope.searches.problem.search import Search
from tilescope.searches.values import shown
from tilescope.wording import plural


def idastar(search: Search) -> Steps:
    reached = search.reached()
    bound = search.start.f  # first bound
    while bound < inf:
        stack = search.begin_iteration(bound)  # begin
        next_bound = inf
        while stack:
            node = stack.pop()  # take
            if search.is_early_goal(node):
                return node  # found in turn
            yield node
            if search.is_goal(node):  # goal test
                return node  # found
            for child in search.children(node):  # child
                if search.is_early_goal(child):  # early test
                    stack.add(child)  # wait its turn
                    continue
                if not reached.admits(child):  # duplicate test
                    continue
                if child.f <= bound:  # bound test
                    stack.add(child)  # queue
                else:
                    search.cut_off(child)  # cut off
                    next_bound = min(next_bound, child.f)
        bound = next_bound  # raise the bound
    return None


def _why(facts: StepFacts) -> str:
    measure, bound = facts.options.measure, shown(facts.bound)
    if not facts.depth and facts.iteration == 1:
        return f"The first bound is the start's own {measure}, {bound}"
    if not facts.depth:
        return f"Iteration {facts.iteration} starts afresh with bound {bound}, the lowest {measure} cut off"
    within = f"within the bound ({measure}\u00a0{shown(facts.f)}\u00a0≤\u00a0{bound})"
    if facts.backtracked:
        return f"After backing up {plural(facts.backtracked, 'level')}, it is the next untried child {within}"
    return f"The search goes down to the first child {within}"


def _lists(label: str) -> tuple[ListSpec, ListSpec]:
    remembered = f"Expanded in this iteration, newest first. {label} itself does not remember them."
    return (
        ListSpec("Frontier", "Children within the bound that wait. The next is first.", "frontier"),
        ListSpec("Visited", remembered, "visited"),
    )


IDASTAR = Algorithm(
    "IDA*",
    "Iterative deepening A* goes depth first under a bound on f, and raises it each time.",
    idastar,
    options=("heuristic", "weight", "goal_test", "duplicates"),
    doubts=lowest_f,
    why=_why,
    lists=_lists("IDA*"),
    duplicate_rules=("keep", "path"),
    discipline=DEEPENING,
    compiled=True,
)
IDDFS = IDASTAR._replace(
    label="IDDFS",
    help="Goes depth first to depth 0, then 1, then 2, and so on.",
    options=("goal_test", "duplicates"),
    lists=_lists("IDDFS"),
)
