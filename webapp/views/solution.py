"""A good solution at once, improved while the user waits."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from webapp.errors import InputError
from webapp.puzzle.parity import solvable
from webapp.puzzle.puzzles import read_puzzle
from webapp.runs.service import StillRunningError
from webapp.views.asking import service, wants_fragment
from webapp.views.form import back_to_form
from webapp.views.stepping import impossible_page

routes = Blueprint("solution", __name__)


@routes.get("/solution")
def page() -> ResponseReturnValue:
    try:
        puzzle, notes = read_puzzle(request.args.get("start", ""), request.args.get("goal", ""))
    except InputError as error:
        return back_to_form(error)
    if not solvable(puzzle):
        return impossible_page(puzzle, notes, "solution", {})
    try:
        bracket, progress = service().bracket(puzzle), None
    except StillRunningError as waiting:
        bracket, progress = waiting.progress.partial, waiting.progress
    return render_template(
        "solution/fragment.html" if wants_fragment() else "solution/page.html",
        puzzle=puzzle,
        notes=notes,
        bracket=bracket,
        progress=progress,
    )
