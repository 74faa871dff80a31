"""How many boards a correct A* may expand, whatever its ties."""

from dataclasses import replace

from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.work import Work

_MOST_STEPS = 200_000
"""Every 8-puzzle is within this, and so many steps do not hold up an answer."""


def has_range(options: Options) -> bool:
    """Say whether this is plain A* with a consistent h."""
    is_astar = options.discipline.takes_lowest_f and options.guided and options.g_weight == options.h_weight
    return is_astar and options.estimate.consistent and not options.algorithm_row.work


def expanded_range(puzzle: Puzzle, options: Options) -> Work[tuple[int, ...]]:
    """Count the boards with f below the optimum, and those but the goal with f up to it.

    A* must expand the first and may expand the second. With ties to the lower g, it has met them all by the
    time that it takes the goal. If they are too many, the result is empty.
    """
    from tilescope.searches.fates import NEVER
    from tilescope.trace.tracing import run_cold

    worst = Options("astar", options.heuristic, ties="low-g", cost=options.cost, limit=_MOST_STEPS)
    trace = yield from run_cold(puzzle, replace(worst, own_estimate=options.own_estimate))
    optimum, record = trace.summary.cost, trace.record
    if optimum is None:
        return ()
    f = record.f[record.dropped == NEVER]
    return int((f < optimum).sum()), int((f <= optimum).sum()) - 1
