"""The stepping page."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from webapp.errors import InputError
from webapp.pictures.search_map import draw_map, map_scale
from webapp.pictures.search_tree import draw_tree
from webapp.pictures.svg import Picture
from webapp.pictures.timeline import draw_timeline
from webapp.puzzle.parity import solvable
from webapp.runs.service import Service, StillRunningError
from webapp.search.presets import run_text
from webapp.study import predict
from webapp.study.answers import Answer, advice
from webapp.study.exports import FORMATS
from webapp.trace.base import Trace
from webapp.trace.frame import Frame, Paging
from webapp.trace.frontier_trace import FrontierTrace
from webapp.views import asking
from webapp.views.asking import Asked, flag, number
from webapp.views.form import USUAL_RUNS, back_to_form
from webapp.views.inspector import inspect
from webapp.views.stepping import impossible_page, page_length, path_strip, render_stepping, wants_whole

routes = Blueprint("search", __name__)


def known_result(trace: Trace, runs: Service, paused: bool = False) -> tuple[Answer | None, str | None, bool]:
    """The run's answer, a shortest path, and whether more is on its way."""
    try:
        if trace.running:
            return None, runs.reference(trace.puzzle).moves, not paused
        answer = runs.answer_of(trace)
    except StillRunningError:
        return None, None, True
    return answer, answer.shortest, False


def draw_picture(view: str, trace: Trace, frame: Frame, path: str | None) -> Picture:
    if view == "map":
        return draw_map(trace, frame, map_scale([trace], path), path)
    boards = [] if path is None else list(trace.puzzle.start.walk(path))
    return draw_tree(trace, frame.step, asking.opened_branches(), boards, foresight=not flag("predict"))


def _jumped(trace: Trace, step: int, path: str | None) -> int:
    jump = asking.choice("jump", ("", "level", "path"), "")
    if jump == "level":
        return trace.next_level(step) or trace.steps
    return trace.next_on_path(path, step) or step if jump and path is not None else step


def _step_context(trace: Trace, runs: Service, view: str) -> dict[str, Any]:
    answer, path, pending = known_result(trace, runs, flag("paused"))
    predicting, shape = flag("predict"), trace.puzzle.shape
    step = _jumped(trace, min(number("step"), trace.steps), path)
    frame = trace.frame(step, Paging(number("frontier_at"), number("visited_at"), page_length(shape)))
    path = None if predicting else path
    inspection = inspect(trace, step, runs, [] if path is None else list(trace.puzzle.start.walk(path)))
    context: dict[str, Any] = {"answer": answer, "frame": frame, "inspection": inspection}
    context["pending"] = pending or bool(inspection and inspection.pending)
    if view == "lookup" and isinstance(trace, FrontierTrace):
        context["lookups"] = trace.lookups(step)
    else:
        context["picture"] = draw_picture(view, trace, frame, path)
    if predicting:
        context["question"] = predict.ask(
            trace, step, asking.board("pick", trace.puzzle), request.args.getlist("f")
        )
        return context
    if path is not None:
        context["optimal"] = path_strip(trace, path, step, "path_at")
    if answer and answer.moves is not None and answer.moves != path:
        context["found"] = path_strip(trace, answer.moves, step, "found_at")
    if wants_whole():
        context["timeline"] = draw_timeline(trace.timeline)
        context["advice"] = advice(trace.puzzle, trace.options)[1] if answer and answer.moves is None else []
    return context


def _page(asked: Asked) -> str:
    puzzle, options, notes, _ = asked
    looks_up = options.visited != "auto" and options.duplicates != "keep"
    views = ["tree", "map", *["lookup"] * looks_up]
    view = asking.choice("view", ("tree", "map", "lookup"), "tree")
    view = view if view in views else "tree"
    runs = asking.service()
    run = runs.run(puzzle, options, number("step"), flag("paused"))
    waiting = {"pending": options.kind.deepening or not flag("paused")}
    return render_stepping(
        "search",
        **(_step_context(run.trace, runs, view) if run.trace else waiting),
        puzzle=puzzle,
        options=options,
        notes=notes,
        run=run,
        trace=run.trace,
        step=number("step"),
        view=view,
        views=views,
        predicting=flag("predict"),
        page_length=page_length(puzzle.shape),
        rivals=list(dict.fromkeys([run_text(options), *USUAL_RUNS]))[:3],
        FORMATS=FORMATS,
    )


@routes.get("/search")
def page() -> ResponseReturnValue:
    try:
        asked = asking.asked_search(request.args)
        if not solvable(asked.puzzle):
            return impossible_page(asked.puzzle, asked.notes, "search", asked.options.changes())
        return _page(asked)
    except InputError as error:
        return back_to_form(error)
