"""How many boards a correct A* may expand, whatever its ties."""

from dataclasses import replace

from tilescope.puzzle.board import Puzzle
from tilescope.searches.fates import NEVER
from tilescope.searches.options.options import Options
from tilescope.searches.values import TENTHS
from tilescope.trace.tracing import run_cold
from tilescope.work import Work


def has_range(options: Options) -> bool:
    return options.algorithm == "astar" and options.weight == TENTHS and options.estimate.consistent


def with_worst_ties(options: Options) -> Options:
    """Give the search that meets every board with f up to the optimum, before it takes the goal."""
    worst = Options("astar", options.heuristic, ties="low-g", cost=options.cost, limit=options.limit)
    return replace(worst, own_estimate=options.own_estimate)


def expanded_range(puzzle: Puzzle, options: Options) -> Work[tuple[int, int] | None]:
    """Count the boards with f below the optimum, and those but the goal with f up to it.

    A* must expand the first and may expand the second. Past the step limit, there is no answer.
    """
    trace = yield from run_cold(puzzle, with_worst_ties(options))
    optimum, record = trace.summary.cost, trace.record
    if optimum is None:
        return None
    f = record.f[record.dropped == NEVER]
    return int((f < optimum).sum()), int((f <= optimum).sum()) - 1
