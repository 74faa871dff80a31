"""Holds what the stepping page and the comparison share: path strips, rendering and "Impossible"."""

from functools import lru_cache
from typing import Any, NamedTuple

from flask import render_template
from markupsafe import Markup

from tilescope.puzzle.board import OPPOSITE, Board, Puzzle, Shape
from tilescope.puzzle.parity import mending_swap, parity, reachable_goals
from tilescope.trace.base import Trace
from tilescope.trace.frame import Paging
from tilescope.views.common.asking import flag, wants_fragment
from tilescope.views.common.markup import card
from tilescope.views.common.view_state import asked_view

_MOST_TILES_IN_A_STRIP = 1000


class Stop(NamedTuple):
    """A stop is one board of a path, with the tile that has just moved."""

    board: Board
    moved: int | None
    caption: str


class Strip(NamedTuple):
    """A strip is one page of a path."""

    moves: str
    parameter: str
    offset: int
    page_length: int
    cards: Markup


class ListLengths(NamedTuple):
    """So many boards are shown at once."""

    in_list: int
    in_column: int
    """A column of a comparison is narrower than a list of the stepping page."""
    in_strip: int


def list_lengths(shape: Shape) -> ListLengths:
    """Decide how many boards of this shape fit. The longest solution of a 3×3 or a 4×4 fits one strip."""
    if shape.cells <= 9:
        return ListLengths(20, 5, 40)
    if shape.cells <= 16:
        return ListLengths(20, 5, 84)
    in_strip = _MOST_TILES_IN_A_STRIP // shape.cells
    return ListLengths(10, 5, in_strip) if shape.cells <= 25 else ListLengths(4, 2, in_strip)


def path_strip(trace: Trace, moves: str, step: int, parameter: str, offset: int) -> Strip:
    length = list_lengths(trace.puzzle.shape).in_strip
    offset = Paging(length=length).clamp(offset, len(moves) + 1)
    stops = _stops(trace.puzzle.start, moves[: offset + length - 1], offset)
    standings = trace.standings(moves, [stop.board for stop in stops], step)
    cards = [card(*stop, standing) for stop, standing in zip(stops, standings, strict=True)]
    return Strip(moves, parameter, offset, length, Markup("\n".join(cards)))


@lru_cache(maxsize=32)
def _stops(start: Board, moves: str, offset: int) -> list[Stop]:
    """List the boards of a path from this offset on. They are the same at every step."""
    stops = []
    for made, board in enumerate(start.after(moves[:offset]).walk(moves[offset:]), offset):
        if made:
            move = moves[made - 1]
            stops.append(Stop(board, board.moved_tile(OPPOSITE[move]), f"{made} {move}"))
        else:
            stops.append(Stop(board, None, "start"))
    return stops


def wants_whole() -> bool:
    """Say whether to send the parts of a page that do not change from step to step."""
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
