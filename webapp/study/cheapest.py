"""The cheapest path when moving tile t costs t, to set beside a run that does not prove its own."""

from webapp.puzzle.board import Puzzle
from webapp.search.optimum import Optimum
from webapp.search.options import Options
from webapp.search.progress import Work
from webapp.trace.tracing import run_search

_STEPS = 60_000


def cheapest_path(puzzle: Puzzle) -> Work[Optimum]:
    """A modest try, which is enough for any 8-puzzle. A failure proves nothing about the number of moves."""
    trace = yield from run_search(puzzle, Options("astar", "linear-conflict", cost="tile", limit=_STEPS))
    moves = trace.summary.moves
    return Optimum(moves, len(moves or ""))
