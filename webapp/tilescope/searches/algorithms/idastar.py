"""IDA* (Korf, 1985), and iterative deepening, which is IDA* with no heuristic."""

from math import inf

from tilescope.searches.algorithms.base import Algorithm, Pile, Steps, Turn
from tilescope.searches.algorithms.guarantees import lowest_f
from tilescope.searches.problem.search import Search
from tilescope.searches.values import shown
from tilescope.wording import plural


def idastar(search: Search) -> Steps:
    reached = search.reached()
    bound = search.start.f
    while bound < inf:
        stack = search.begin_iteration(bound)
        next_bound = inf
        while stack:
            node = stack.pop()
            if search.is_early_goal(node):
                return node
            yield node  # take
            if search.is_goal(node):  # goal test
                return node  # found
            for child in search.children(node):  # child
                if search.is_early_goal(child):  # early test
                    stack.add(child)  # It waits its turn.
                    continue
                if not reached.admits(child):  # duplicate test
                    continue
                if child.f <= bound:  # bound test
                    stack.add(child)  # queue
                else:
                    search.cut_off(child)  # cut off
                    next_bound = min(next_bound, child.f)
        bound = next_bound
    return None


def _why(turn: Turn) -> str:
    measure, bound = turn.options.measure, shown(turn.bound)
    if not turn.depth and turn.iteration == 1:
        return f"The first bound is the start's own {measure}, {bound}"
    if not turn.depth:
        return f"Iteration {turn.iteration} starts afresh with bound {bound}, the lowest {measure} cut off"
    within = f"within the bound ({measure}\u00a0{shown(turn.f)}\u00a0≤\u00a0{bound})"
    if turn.backtracked:
        return f"After backing up {plural(turn.backtracked, 'level')}, it is the next untried child {within}"
    return f"It is the last node's first child {within}"


def _piles(label: str) -> tuple[Pile, Pile]:
    remembered = f"Entered in this iteration, newest first. {label} itself does not remember them."
    return (
        Pile("Frontier", "Untried children within the bound, next first.", "frontier"),
        Pile("Visited", remembered, "visited"),
    )


IDASTAR = Algorithm(
    "IDA*",
    "Goes depth first under a bound on f, and raises the bound each time.",
    idastar,
    options=("heuristic", "weight", "goal_test", "duplicates"),
    doubts=lowest_f,
    why=_why,
    piles=_piles("IDA*"),
    duplicate_rules=("keep", "path"),
    discipline="deepening",
    compiled=True,
    leads=True,
)
IDDFS = IDASTAR._replace(
    label="IDDFS",
    help="Goes depth first to depth 0, then 1, then 2, and so on.",
    options=("goal_test", "duplicates"),
    piles=_piles("IDDFS"),
    leads=False,
)
