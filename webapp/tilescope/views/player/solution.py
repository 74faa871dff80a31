"""A good solution at once, improved while the user waits."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.checker.solutions import play_moves
from tilescope.errors import InputError
from tilescope.jobs.service import StillRunningError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzle
from tilescope.views.common.asking import number, service, wants_fragment
from tilescope.views.home.form import back_to_form
from tilescope.views.player.stepping import impossible_page

routes = Blueprint("solution", __name__)


def _path_in_address(puzzle: Puzzle) -> str | None:
    """Whoever follows a path on a real puzzle needs that very path back, though a shorter one is known."""
    moves = request.args.get("moves", "")
    return moves if play_moves(puzzle, moves)[1] else None


@routes.get("/solution")
def page() -> ResponseReturnValue:
    try:
        puzzle, notes = read_puzzle(request.args.get("start", ""), request.args.get("goal", ""))
    except InputError as error:
        return back_to_form(error)
    if not solvable(puzzle):
        return impossible_page(puzzle, notes, "solution", {})
    try:
        path_range, progress = service().path_range(puzzle), None
    except StillRunningError as waiting:
        path_range, progress = waiting.progress.partial, waiting.progress
    return render_template(
        "player/solution/fragment.html" if wants_fragment() else "player/solution/page.html",
        puzzle=puzzle,
        notes=notes,
        path_range=path_range,
        progress=progress,
        playing=_path_in_address(puzzle) or (path_range.moves if path_range else ""),
        move=number("move"),
    )
