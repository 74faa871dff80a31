"""Check my work."""

from typing import Any

from flask import Blueprint, render_template, request

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.examples import FIRST_EXAMPLE
from webapp.puzzle.moves import read_board_list, read_moves
from webapp.runs.service import StillRunningError
from webapp.study.check_moves import MovesCheck, check_moves
from webapp.study.check_trace import TraceCheck, check_trace
from webapp.views.asking import Asked, address, asked_search, service, wants_fragment
from webapp.views.failures import status_of

routes = Blueprint("check", __name__)


def run_check(asked: Asked) -> MovesCheck | TraceCheck:
    puzzle, options = asked.puzzle, asked.options
    trace, solution = asked.given.get("expansions"), request.values.get("moves")
    if trace and "moves" in asked.given:
        raise InputError("Give either moves or expansions, not both.", "moves")
    if trace:
        asked.require_solvable()
        boards = read_board_list(trace, puzzle.start, "expansions")
        limits.TRACE.check_size(len(boards), "expansions")
        return service().result((puzzle, options, *boards), lambda: check_trace(puzzle, boards, options))
    if solution is None:
        raise InputError("Give the moves of a solution, or the expansions of a trace.", "expansions")
    moves = read_moves(solution, puzzle.start)
    return service().result((puzzle, moves), lambda: check_moves(puzzle, moves))


@routes.route("/check", methods=["GET", "POST"])
def page() -> tuple[str, int]:
    values = request.values.to_dict()
    mode = "trace" if "expansions" in values or values.get("mode") == "trace" else "solution"
    shown: dict[str, Any] = {}
    status = 200
    if "moves" in values or "expansions" in values:
        try:
            asked = asked_search(values)
            shown = {"asked": asked, "result": run_check(asked)}
            work = {name: values[name] for name in ("moves", "expansions") if name in values}
            link = address("check", asked.puzzle, asked.options if mode == "trace" else None, **work)
            shown["link"] = link if len(link) < limits.ADDRESS.most else None
        except InputError as error:
            shown, status = {"error": error}, status_of(error)
        except StillRunningError as waiting:
            shown = {"progress": waiting.progress}
    elif "start" not in values:
        values |= {"start": FIRST_EXAMPLE.start, "goal": FIRST_EXAMPLE.goal}
    template = "check/content.html" if wants_fragment() else "check/page.html"
    return render_template(template, values=values, mode=mode, **shown), status
