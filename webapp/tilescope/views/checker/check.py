"""Serves the page "Check my work", and the replay of a checked trace."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import task_for
from tilescope.checker.printed_work import CheckedText, check_text
from tilescope.checker.replay import can_replay, replays
from tilescope.checker.solutions import SolutionReport, check_moves
from tilescope.course.scoring import held_strictly
from tilescope.errors import InputError
from tilescope.jobs.service import StillRunningError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.examples import FIRST_EXAMPLE
from tilescope.puzzle.parity import solvable
from tilescope.reading.moves import read_moves
from tilescope.reading.output.output import NoBoardsError
from tilescope.searches.options.options import Options
from tilescope.views.checker.marked_text import marked_lines
from tilescope.views.common.asking import (
    Asked,
    address,
    asked_search,
    flag,
    number,
    service,
    wants_fragment,
)
from tilescope.views.common.failures import status_of
from tilescope.views.common.view_state import asked_view
from tilescope.views.export.offline_page import comparison_file, page_response
from tilescope.work import Work

routes = Blueprint("check", __name__)


def _checked_trace(asked: Asked, text: str) -> CheckedText:
    (puzzle, options, *_), place = asked.require_solvable(), number("reading")
    graded, is_strict = request.values.get("graded"), flag("strict")

    def work() -> Work[CheckedText]:
        checked = yield from check_text(
            puzzle, text, options, place, advise=True, forgives=bool(graded), is_trace=graded == "sheet"
        )
        if is_strict:
            task = yield from task_for(puzzle, checked.findings.options)
            checked = checked._replace(findings=held_strictly(checked.findings, task))
        return checked

    return service().result((puzzle, options, text, place, graded, is_strict), work)


def _checked_solution(asked: Asked, text: str) -> SolutionReport:
    def work() -> Work[SolutionReport]:
        return (yield from check_moves(asked.puzzle, read_moves(text, asked.puzzle), asked.options.cost))

    return service().result(("solution", asked.puzzle, asked.options.cost, text), work)


def run_check(asked: Asked) -> SolutionReport | Findings:
    trace, solution = asked.given.get("expansions"), request.values.get("moves")
    if trace and "moves" in asked.given:
        raise InputError("Give either moves or expansions, not both.", "moves")
    if trace:
        return _checked_trace(asked, trace).findings
    if solution is None:
        raise InputError("Give the moves of a solution, or the expansions of a trace.", "expansions")
    return _checked_solution(asked, solution)


def _judged(asked: Asked, text: str) -> SolutionReport | CheckedText:
    """Judge the text of the page's one box, which may hold a trace, a solution or both."""
    if not text.strip():
        raise InputError("Paste your program's output, your trace or your moves.", "expansions")
    if "moves" in request.values or not solvable(asked.puzzle):
        return _checked_solution(asked, text)
    report = None
    try:
        report = _checked_trace(asked, text)
        found = report.findings
        if len(found.steps) > 1 or found.answer.sentences or found.slip or found.crash:
            return report
    except NoBoardsError:
        pass
    try:
        solution = _checked_solution(asked, text)
    except InputError:
        if report is None:
            raise
        return report
    is_an_answer = solution.legal and (solution.moves or solution.claims_impossible)
    return solution if report is None or is_an_answer else report


def check_link(puzzle: Puzzle, options: Options | None, **work: Any) -> str | None:
    """Make the address that checks this work, or return None if it would be too long."""
    link = address("check", puzzle, options, **work)
    return link if len(link) < limits.ADDRESS.most else None


def _verdict_context(asked: Asked, text: str) -> dict[str, Any]:
    result = _judged(asked, text)
    work = {name: request.values.get(name) or None for name in ("reading", "graded", "strict")}
    field = "moves" if "moves" in request.values else "expansions"
    view = asked_view().carried(step=None)
    link = check_link(asked.puzzle, asked.options, **{field: text}, **work, **view)
    shown: dict[str, Any] = {"asked": asked, "result": result, "link": link}
    if isinstance(result, CheckedText):
        shown |= {"result": result.findings, "checked": result, "marked": marked_lines(text, result)}
        shown["can_step"] = can_replay(result.findings)
    return shown


@routes.route("/check", methods=["GET", "POST"])
def page() -> tuple[str, int]:
    values = request.values.to_dict()
    if "use_start" in values:
        values["start"] = values["use_start"]
    text = values.get("expansions", values.get("moves"))
    shown: dict[str, Any] = {}
    status = 200
    if text is not None:
        values["expansions"] = text
        try:
            shown = _verdict_context(asked_search(values), text)
        except InputError as error:
            error.field = "expansions" if error.field == "moves" else error.field
            shown, status = {"error": error}, status_of(error)
        except StillRunningError as waiting:
            shown, status = {"progress": waiting.progress}, 202
    elif "start" not in values:
        values |= {"start": FIRST_EXAMPLE.start, "goal": FIRST_EXAMPLE.goal}
    template = "checker/content.html" if wants_fragment() else "checker/page.html"
    return render_template(template, values=values, state=asked_view(), **shown), status


def _replay_file(check: Findings, hide: bool) -> Work[memoryview]:
    """Write the page that sets a trace beside a correct run. The pool can count a memoryview's size."""
    theirs, correct = yield from replays(check, hide)
    step = min(check.first_mistake or check.first_difference or 1, max(theirs.steps, correct.steps))
    names = ["Your trace", "A correct run" if check.slip else "The chosen run"]
    # A wrong answer's verdict tells the length of the right one.
    headline = "The answer is hidden." if hide and not check.slip and not check.right else check.headline
    html = yield from comparison_file([theirs, correct], names, step=step, headline=headline, hides_path=hide)
    return memoryview(html.encode())


@routes.route("/replay", methods=["GET", "POST"])
def replay() -> ResponseReturnValue:
    """Show the student's own trace beside a correct run, in a page that carries all its steps."""
    asked, text = asked_search(request.values), request.values.get("expansions", "")
    check = _checked_trace(asked, text).findings
    if not can_replay(check):
        raise InputError(
            "Only a trace that begins with the start and keeps one frontier can be stepped through."
        )
    hide = asked_view().hide
    key = "replay", asked.puzzle, asked.options, text, number("reading"), check.headline, hide
    file = service().result(key, lambda: _replay_file(check, hide))
    return page_response(str(file, "utf-8"))
