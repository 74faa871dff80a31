"""Everything that is known of one board at one step."""

from typing import NamedTuple

from webapp.errors import InputError
from webapp.puzzle.board import Board, Puzzle
from webapp.puzzle.parity import solvable
from webapp.runs.service import Service, StillRunningError
from webapp.search.heuristics import Part
from webapp.trace.base import Trace
from webapp.trace.frame import Whereabouts
from webapp.views import asking

_MOST_CELLS_FOR_DISTANCE = 12


class Inspection(NamedTuple):
    board: Board | None = None
    error: str | None = None
    place: Whereabouts | None = None
    """None if the board cannot be reached at all."""
    h: int = 0
    tile_costs: tuple[int, ...] = ()
    parts: tuple[Part, ...] = ()
    distance: int | None = None
    pending: bool = False


def inspect(trace: Trace, step: int, runs: Service, path: list[Board]) -> Inspection | None:
    try:
        board = asking.board("inspect", trace.puzzle)
    except InputError as error:
        return Inspection(error=str(error))
    if board is None:
        return None
    onward, heuristic = Puzzle(board, trace.puzzle.goal), trace.heuristic
    if not solvable(onward):
        return Inspection(board)
    costs, parts = tuple(heuristic.tile_costs(board)), tuple(heuristic.parts(board))
    found = Inspection(board, None, trace.locate(board, step), heuristic(board), costs, parts)
    if board in path:
        return found._replace(distance=len(path) - 1 - path.index(board))
    if board.shape.cells > _MOST_CELLS_FOR_DISTANCE:
        return found
    try:
        moves = runs.reference(onward).moves
    except StillRunningError:
        return found._replace(pending=True)
    return found._replace(distance=None if moves is None else len(moves))
