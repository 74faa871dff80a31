"""The JSON interface."""

from typing import Any

from flask import Blueprint, request

from webapp.puzzle.parity import solvable
from webapp.search.parsing import named_options
from webapp.study.answers import Answer
from webapp.trace.frame import Paging
from webapp.views.asking import asked_search, number, service
from webapp.views.check import run_check

routes = Blueprint("api", __name__, url_prefix="/api")


@routes.get("/solve")
def solve() -> dict[str, Any]:
    puzzle, options, notes, given = asked_search(request.args)
    runs = service()
    if not solvable(puzzle):
        return Answer(puzzle, "unsolvable").as_json(notes)
    if named_options(given, puzzle.shape) is None:
        return runs.fastest(puzzle).as_json(notes)
    return runs.answer_of(runs.trace(puzzle, options)).as_json(notes)


@routes.get("/step")
def step() -> dict[str, Any]:
    puzzle, options, notes, _ = asked_search(request.args).require_solvable()
    wanted, paging = number("step"), Paging(number("frontier_at"), number("visited_at"))
    frame = service().trace(puzzle, options, wanted).frame(wanted, paging)
    return frame.as_json() | ({"notes": notes} if notes else {})


@routes.post("/check")
def check() -> dict[str, Any]:
    asked = asked_search(request.values)
    return run_check(asked).as_json() | ({"notes": asked.notes} if asked.notes else {})
