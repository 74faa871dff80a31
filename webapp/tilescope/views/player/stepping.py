"""What the stepping page and the comparison share: the player's state, path strips and "Impossible"."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import render_template, request

from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.parity import mending_swap, parity, reachable_goals
from tilescope.searches.options.choices import OPTIONS
from tilescope.trace.base import Trace
from tilescope.trace.frame import Paging
from tilescope.views.common.asking import flag, wants_fragment

_NOT_OF_THE_VIEW = {"start", "goal", "preset", "formula", "run", "step", "jump", "whole", *OPTIONS}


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

    @property
    def is_whole(self) -> bool:
        return len(self.stops) > len(self.moves)

    @property
    def fits_beside_lists(self) -> bool:
        return len(self.moves) < 6 and self.stops[0].board.shape.cells <= 9


def page_length(shape: Shape) -> int:
    return 10 if shape.cells <= 25 else 4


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


def _view_query() -> str:
    """The parameters that say how a search is shown. The player keeps them from here on."""
    view = [(name, value) for name, value in request.args.items(multi=True) if name not in _NOT_OF_THE_VIEW]
    # Lookup is a tab beside the picture, which view=lookup opens too.
    return urlencode([("tab", "lookup") if pair == ("view", "lookup") else pair for pair in view])


def render_stepping(folder: str, **context: Any) -> str:
    shared = {
        "whole": wants_whole(),
        "paused": flag("paused"),
        "view_query": _view_query(),
        "speed": request.args.get("speed"),
        "embedded": flag("embed"),
        "presenting": flag("present"),
        "hiding": flag("hide"),
    }
    template = "fragment.html" if wants_fragment() else "page.html"
    return render_template(f"player/{folder}/{template}", **shared | context)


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
    )
