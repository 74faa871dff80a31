"""Everything that is known of one node, or one board, at one step."""

from typing import NamedTuple

from flask import request

from tilescope.errors import InputError
from tilescope.jobs.service import Service, StillRunningError
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.heuristics.base import Part
from tilescope.searches.values import Number
from tilescope.trace.base import Trace
from tilescope.trace.node_status import Life, NodeName, NodeStatus
from tilescope.views.common import asking

_MOST_CELLS_FOR_DISTANCE = 12
_ENDINGS = {
    "replaced": "replaced by a cheaper path",
    "stale": "skipped as stale",
    "pruned": "dropped from the beam",
    "forgotten": "forgotten",
}


class Happening(NamedTuple):
    words: str
    """In the tense that fits the step on show."""
    step: int
    to_come: bool


class Inspection(NamedTuple):
    board: Board | None = None
    error: str | None = None
    place: NodeStatus | None = None
    """None if the board cannot be reached at all."""
    history: tuple[Happening, ...] = ()
    h: Number = 0
    tile_costs: tuple[Number, ...] = ()
    parts: tuple[Part, ...] = ()
    distance: int | None = None
    pending: bool = False


def history(life: Life | None, step: int) -> tuple[Happening, ...]:
    if life is None:
        return ()
    events = [("generated", life.born), ("taken", life.taken), (_ENDINGS.get(life.ending), life.dropped)]
    return tuple(
        Happening(f"Will be {verb}" if when > step else verb.capitalize(), when, when > step)
        for verb, when in events
        if verb and when is not None
    )


def describe(trace: Trace, step: int, board: Board, name: NodeName | None) -> Inspection:
    if not solvable(Puzzle(board, trace.puzzle.goal)):
        return Inspection(board)
    place, heuristic = trace.locate(board, step, name), trace.heuristic
    costs, parts = tuple(heuristic.tile_costs(board)), tuple(heuristic.parts(board))
    return Inspection(board, None, place, history(place.life, step), heuristic(board), costs, parts)


def inspect(trace: Trace, step: int, runs: Service, path: list[Board]) -> Inspection | None:
    try:
        board, name = asking.board("inspect", trace.puzzle), request.args.get("node", "").strip()
        if board is None:
            return None
        if solvable(Puzzle(board, trace.puzzle.goal)) and not trace.can_place([board], step):
            return Inspection(board, pending=True)
        found = describe(trace, step, board, NodeName.read(name) if name else None)
    except InputError as error:
        return Inspection(error=str(error))
    # With tile costs a distance in moves would be set beside an h that counts cost.
    if found.place is None or trace.options.cost != "unit":
        return found
    if board in path:
        return found._replace(distance=len(path) - 1 - path.index(board))
    if board.shape.cells > _MOST_CELLS_FOR_DISTANCE:
        return found
    try:
        moves = runs.reference(Puzzle(board, trace.puzzle.goal)).moves
    except StillRunningError:
        return found._replace(pending=True)
    return found._replace(distance=None if moves is None else len(moves))
