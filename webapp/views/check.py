"""Check my work."""

from typing import Any

from flask import Blueprint, Response, render_template, request

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.examples import FIRST_EXAMPLE
from webapp.puzzle.moves import read_moves
from webapp.runs.service import StillRunningError
from webapp.study.check_moves import MovesCheck, check_moves
from webapp.study.check_trace import TraceCheck, check_trace
from webapp.study.checking.replay import can_replay, replays
from webapp.views.asking import Asked, address, asked_search, service, wants_fragment
from webapp.views.failures import status_of
from webapp.views.travel import page_response, search_file

routes = Blueprint("check", __name__)


def _checked_trace(asked: Asked, text: str) -> TraceCheck:
    puzzle, options, *_ = asked.require_solvable()
    return service().result((puzzle, options, text), lambda: check_trace(puzzle, text, options))


def run_check(asked: Asked) -> MovesCheck | TraceCheck:
    trace, solution = asked.given.get("expansions"), request.values.get("moves")
    if trace and "moves" in asked.given:
        raise InputError("Give either moves or expansions, not both.", "moves")
    if trace:
        return _checked_trace(asked, trace)
    if solution is None:
        raise InputError("Give the moves of a solution, or the expansions of a trace.", "expansions")
    moves = read_moves(solution, asked.puzzle.start)
    return service().result((asked.puzzle, moves), lambda: check_moves(asked.puzzle, moves))


def _if_it_fits(link: str) -> str | None:
    return link if len(link) < limits.ADDRESS.most else None


def trace_link(check: TraceCheck) -> str | None:
    """The check of the bare steps, or of those up to the mistake where all are too long for an address."""
    lines = [
        " ".join([str(step.board), *(f"{name}={figure.text}" for name, figure in step.figures.items())])
        for step in check.reading.steps
    ]
    links = (
        _if_it_fits(address("check", check.puzzle, check.options, expansions="\n".join(part)))
        for part in (lines, lines[: check.first_mistake])
    )
    return next(filter(None, links), None)


@routes.route("/check", methods=["GET", "POST"])
def page() -> tuple[str, int]:
    values = request.values.to_dict()
    mode = "trace" if "expansions" in values or values.get("mode") == "trace" else "solution"
    shown: dict[str, Any] = {}
    status = 200
    if "moves" in values or "expansions" in values:
        try:
            asked = asked_search(values)
            result = run_check(asked)
            work = {name: values[name] for name in ("moves", "expansions") if name in values}
            link = _if_it_fits(
                address("check", asked.puzzle, asked.options if mode == "trace" else None, **work)
            )
            can_step = isinstance(result, TraceCheck) and can_replay(result)
            shown = {"asked": asked, "result": result, "link": link, "can_step": can_step}
        except InputError as error:
            shown, status = {"error": error}, status_of(error)
        except StillRunningError as waiting:
            shown = {"progress": waiting.progress}
    elif "start" not in values:
        values |= {"start": FIRST_EXAMPLE.start, "goal": FIRST_EXAMPLE.goal}
    template = "check/content.html" if wants_fragment() else "check/page.html"
    return render_template(template, values=values, mode=mode, **shown), status


@routes.route("/replay", methods=["GET", "POST"])
def replay() -> Response:
    """The student's own trace beside a correct run, in a page that carries all its steps."""
    asked, text = asked_search(request.values), request.values.get("expansions", "")
    check = _checked_trace(asked, text)
    if not can_replay(check):
        raise InputError(
            "Only a trace that begins with the start and keeps one frontier can be stepped through."
        )
    traces = service().result(("replay", asked.puzzle, asked.options, text), lambda: replays(check))
    step = check.first_mistake or check.first_difference or 1
    return page_response(search_file(traces[0], step=step))
