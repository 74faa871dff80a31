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


class Stop(NamedTuple):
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


def page_length(shape: Shape) -> int:
    return 20 if shape.cells <= 16 else 10 if shape.cells <= 25 else 4


def path_strip(trace: Trace, moves: str, step: int, parameter: str, offset: int) -> Strip:
    cells = trace.puzzle.shape.cells
    length = 40 if cells <= 9 else 84 if cells <= 16 else 1000 // cells
    offset = Paging(length=length).clamp(offset, len(moves) + 1)
    stops = _stops(trace.puzzle.start, moves[: offset + length - 1], offset)
    standings = trace.standings(moves, [stop.board for stop in stops], step)
    cards = [card(*stop, standing) for stop, standing in zip(stops, standings, strict=True)]
    return Strip(moves, parameter, offset, length, Markup("\n".join(cards)))


@lru_cache(maxsize=32)
def _stops(start: Board, moves: str, offset: int) -> list[Stop]:
    """List the boards of a path from this offset on. They are the same at every step."""
    return [
        Stop(board, board.moved_tile(OPPOSITE[moves[made - 1]]), f"{made} {moves[made - 1]}")
        if made
        else Stop(board, None, "start")
        for made, board in enumerate(start.after(moves[:offset]).walk(moves[offset:]), offset)
    ]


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
