"""What the stepping page and the comparison share: the player's state, path strips and "Impossible"."""

from typing import Any, NamedTuple

from flask import render_template

from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.parity import mending_swap, parity, reachable_goals
from tilescope.trace.base import Trace
from tilescope.trace.frame import Paging
from tilescope.views.common.asking import flag, wants_fragment
from tilescope.views.common.view_state import asked_view


class Stop(NamedTuple):
    number: int
    board: Board
    moved: int | None
    move: str
    standing: str


class Strip(NamedTuple):
    """One page of a path."""

    moves: str
    parameter: str
    offset: int
    page_length: int
    stops: list[Stop]


def page_length(shape: Shape) -> int:
    return 20 if shape.cells <= 16 else 10 if shape.cells <= 25 else 4


def path_strip(trace: Trace, moves: str, step: int, parameter: str, offset: int) -> Strip:
    cells = trace.puzzle.shape.cells
    length = 40 if cells <= 9 else 84 if cells <= 16 else 1000 // cells
    offset = Paging(length=length).clamp(offset, len(moves) + 1)
    lead = max(offset - 1, 0)
    boards = list(trace.puzzle.start.after(moves[:lead]).walk(moves[lead : offset + length - 1]))
    shown = boards[offset - lead :]
    stops = []
    for index, (board, standing) in enumerate(
        zip(shown, trace.standings(moves, shown, step), strict=True), offset
    ):
        moved = boards[index - lead - 1].tiles[board.blank] if index else None
        stops.append(Stop(index, board, moved, moves[index - 1] if index else "", standing))
    return Strip(moves, parameter, offset, length, stops)


def wants_whole() -> bool:
    """The parts of a page that do not change from step to step are sent only when they may have."""
    return not wants_fragment() or flag("whole")


def render_stepping(folder: str, **context: Any) -> str:
    template = "fragment.html" if wants_fragment() else "page.html"
    return render_template(f"player/{folder}/{template}", whole=wants_whole(), **context)


def impossible_page(puzzle: Puzzle, notes: list[str], page: str, carried: dict[str, Any]) -> str:
    swap = mending_swap(puzzle)
    return render_template(
        "player/impossible.html",
        puzzle=puzzle,
        notes=notes,
        parities=[parity(board) for board in puzzle],
        swap=swap,
        mended=Puzzle(puzzle.start.swap(*swap), puzzle.goal),
        goals=reachable_goals(puzzle.start),
        page=page,
        carried=carried,
        state=asked_view(),
    )
