"""The promises that algorithms make. Each lists why a run's path may not be optimal; none means it is."""

from collections.abc import Callable

from tilescope.searches.problem.settings import Settings
from tilescope.searches.values import TENTHS, tenths


def never(reason: str) -> Callable[[Settings], list[str]]:
    """Make the guarantee of an algorithm whose path is never called optimal, for this reason."""
    return lambda options: [reason]


def fewest_moves(options: Settings) -> list[str]:
    """List the reasons to doubt the path of an algorithm that goes level by level."""
    return ["it counts the moves, not their cost"] if options.cost != "unit" else []


def lowest_f(options: Settings) -> list[str]:
    """List the reasons to doubt the path of an algorithm that always takes a lowest f = g + h."""
    doubts, estimate, rule = [], options.estimate, options.duplicate_rule
    if options.guided and not estimate.admissible:
        doubts.append(estimate.flaw)
    if options.guided and options.weight > TENTHS:
        doubts.append(f"a weight of {tenths(options.weight)} inflates h")
    # With no h and equal costs, the first path to a board is also the cheapest.
    if rule == "first" and (options.guided or options.cost != "unit"):
        doubts.append("a cheaper path to a known board is dropped")
    if rule == "visited" and options.guided and estimate.admissible and not estimate.consistent:
        doubts.append("its h is not consistent, and a visited board is never reopened")
    # The last move must cost no more than its parent's f allowed for.
    blind_spot = options.cost != "unit" or (options.guided and not estimate.sees_last_move)
    if options.goal_test == "generate" and blind_spot and not doubts:
        doubts.append("the goal is accepted as soon as it is generated")
    return doubts
