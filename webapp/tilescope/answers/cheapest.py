"""The cheapest path when moving tile t costs t, to set beside a run that does not prove its own."""

from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.solvers.outcome import Optimum
from tilescope.trace.tracing import run_search
from tilescope.work import Work

_STEPS = 60_000


def cheapest_path(puzzle: Puzzle) -> Work[Optimum]:
    """Look for the cheapest path, with an effort that is enough for any 8-puzzle.

    A failure proves nothing about the number of moves.
    """
    trace = yield from run_search(puzzle, Options("astar", "linear-conflict", cost="tile", limit=_STEPS))
    moves = trace.summary.moves
    return Optimum(moves, len(moves or ""))
