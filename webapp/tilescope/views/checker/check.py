"""Check my work."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.checker.expansions import check_expansions
from tilescope.checker.replay import can_replay, replays
from tilescope.checker.solutions import SolutionReport, check_moves
from tilescope.checker.verdict import ExpansionsReport
from tilescope.errors import InputError
from tilescope.jobs.service import StillRunningError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.examples import FIRST_EXAMPLE
from tilescope.reading.moves import read_moves
from tilescope.searches.options.options import Options
from tilescope.views.common.asking import Asked, address, asked_search, service, wants_fragment
from tilescope.views.common.failures import status_of
from tilescope.views.export.offline_page import comparison_file, page_response
from tilescope.work import finish

routes = Blueprint("check", __name__)


def _checked_trace(asked: Asked, text: str) -> ExpansionsReport:
    puzzle, options, *_ = asked.require_solvable()
    return service().result((puzzle, options, text), lambda: check_expansions(puzzle, text, options))


def run_check(asked: Asked) -> SolutionReport | ExpansionsReport:
    trace, solution = asked.given.get("expansions"), request.values.get("moves")
    if trace and "moves" in asked.given:
        raise InputError("Give either moves or expansions, not both.", "moves")
    if trace:
        return _checked_trace(asked, trace)
    if solution is None:
        raise InputError("Give the moves of a solution, or the expansions of a trace.", "expansions")
    moves = read_moves(solution, asked.puzzle.start)
    return service().result((asked.puzzle, moves), lambda: check_moves(asked.puzzle, moves))


def check_link(puzzle: Puzzle, options: Options | None, **work: str) -> str | None:
    """None if the work is too long for an address."""
    link = address("check", puzzle, options, **work)
    return link if len(link) < limits.ADDRESS.most else None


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
            link = check_link(asked.puzzle, asked.options if mode == "trace" else None, **work)
            can_step = isinstance(result, ExpansionsReport) and can_replay(result)
            shown = {"asked": asked, "result": result, "link": link, "can_step": can_step}
        except InputError as error:
            shown, status = {"error": error}, status_of(error)
        except StillRunningError as waiting:
            shown = {"progress": waiting.progress}
    elif "start" not in values:
        values |= {"start": FIRST_EXAMPLE.start, "goal": FIRST_EXAMPLE.goal}
    template = "checker/content.html" if wants_fragment() else "checker/page.html"
    return render_template(template, values=values, mode=mode, **shown), status


@routes.route("/replay", methods=["GET", "POST"])
def replay() -> ResponseReturnValue:
    """The student's own trace beside a correct run, in a page that carries all its steps."""
    asked, text = asked_search(request.values), request.values.get("expansions", "")
    try:
        check = _checked_trace(asked, text)
    except StillRunningError:
        return page()  # It keeps the text while it waits, and offers this page again.
    if not can_replay(check):
        raise InputError(
            "Only a trace that begins with the start and keeps one frontier can be stepped through."
        )
    theirs, correct = finish(replays(check))
    step = min(check.first_mistake or check.first_difference or 1, max(theirs.steps, correct.steps))
    other = "A correct run" if check.slip else "The chosen run"
    names = ["Your trace", other]
    return page_response(comparison_file([theirs, correct], names, step=step, headline=check.headline))
