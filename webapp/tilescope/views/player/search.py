"""The stepping page."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tilescope.answers.answers import Answer, advice
from tilescope.course import predict
from tilescope.errors import InputError
from tilescope.export.steps import STEP_FORMATS
from tilescope.jobs.service import Service, StillRunningError
from tilescope.pictures.charts.search_map import draw_map, map_scale, scale_so_far
from tilescope.pictures.charts.timeline import draw_timeline
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import USUAL_RUNS, run_text
from tilescope.trace.base import Trace
from tilescope.trace.frame import Frame, Paging
from tilescope.trace.words.explain import why_taken
from tilescope.views.common import asking
from tilescope.views.common.asking import Asked
from tilescope.views.common.view_state import ViewState, asked_view
from tilescope.views.home.form import back_to_form
from tilescope.views.player.code_panel import code_panel
from tilescope.views.player.inspector import inspect
from tilescope.views.player.picture import picture_offer
from tilescope.views.player.stepping import (
    impossible_page,
    list_lengths,
    path_strip,
    render_stepping,
    wants_whole,
)

routes = Blueprint("search", __name__)
JUMPS = ("level", "path", "reopening")
_COMPARED_RUNS = 3
"""The link to a comparison names this run and the usual ones, so many in all."""


def landing(trace: Trace, jump: str, step: int, path: str | None) -> int:
    """Find the step to which a jump leads. With nowhere to go, it stays at this step."""
    if jump == "end":
        return trace.steps
    if jump == "reopening":
        return trace.next_reopening(step) or step
    if jump == "level":
        return trace.next_level(step) or trace.steps
    if jump == "path" and path is not None:
        return trace.next_on_path(path, step) or step
    return step


def tabs_for(options: Options, predicting: bool = False) -> list[str]:
    if predicting:
        return ["lists"]  # The code's sentences would tell each child's f.
    tabs = ["lists", "path", "code"]
    if options.compiled and options.visited != "auto" and options.duplicate_rule != "keep":
        tabs.append("lookup")
    return tabs


def frame_context(trace: Trace, answer: Answer | None, path: str | None, state: ViewState) -> dict[str, Any]:
    """Gather what the regions show of one step. It needs no request, so a saved file can use it too."""
    length = list_lengths(trace.puzzle.shape).in_list
    frame = trace.frame(state.step, Paging(state.frontier_at, state.visited_at, length, state.other_at))
    why = why_taken(frame, trace.options, state.predict)
    context: dict[str, Any] = {"answer": answer, "frame": frame, "why": why}
    if path is not None:
        context["optimal"] = path_strip(trace, path, state.step, "path_at", state.path_at)
    if answer and answer.moves is not None and answer.moves != path:
        context["found"] = path_strip(trace, answer.moves, state.step, "found_at", state.found_at)
    return context | tab_context(trace, frame, state.open_tab)


def tab_context(trace: Trace, frame: Frame, tab: str) -> dict[str, Any]:
    if tab == "lookup" and hasattr(trace, "lookups"):
        return {"tab": tab, "lookups": trace.lookups(frame)}
    return {"tab": tab, "code": code_panel(frame, trace.options)} if tab == "code" else {"tab": tab}


def run_context(trace: Trace, answer: Answer | None) -> dict[str, Any]:
    """Gather what the page shows alike at every step."""
    unsolved = answer is not None and answer.status == "limit"
    return {
        "timeline": draw_timeline(trace.timeline, trace.options.measure),
        "advice": advice(trace.puzzle, trace.options)[1] if unsolved else [],
    }


def _step_context(trace: Trace, service: Service, state: ViewState) -> dict[str, Any]:
    answer, path, pending = service.known_result(trace, state.paused)
    jump = asking.choice("jump", ("", *JUMPS, "end"), "")
    step = landing(trace, jump, min(state.step, trace.steps), None if state.is_secret([trace]) else path)
    state = state._replace(step=step)
    if secret := state.is_secret([trace]):
        answer = path = None
    elif path is not None and not trace.can_place(trace.puzzle.start.walk(path), step):
        path, pending = None, True
    context = frame_context(trace, answer, path, state)
    context |= {"state": state, "secret": secret}
    inspection = context["inspection"] = inspect(trace, state, service, path)
    context["pending"] = pending or bool(inspection and inspection.pending)
    if state.view == "map" and not state.predict:
        scale = scale_so_far(trace, step) if secret else map_scale([trace], path)
        context["map"] = draw_map(trace, context["frame"], scale, path)
    if state.predict:
        try:
            context["question"] = _question(trace, service, state)
        except StillRunningError:
            context |= {"question": predict.ask(trace, step), "pending": True}
    elif wants_whole() and not secret:
        context |= run_context(trace, answer)
    return context


def _question(trace: Trace, service: Service, state: ViewState) -> predict.Question | None:
    question, pick = predict.ask(trace, state.step), asking.board("pick", trace.puzzle)
    if question is None or pick is None:
        return question
    key = ("prediction", trace.puzzle, trace.options, state.step, pick)
    marked = service.result(key, lambda: predict.mark(trace, state.step, question, pick))
    return predict.with_guesses(trace, marked, state.f)


def _page(asked: Asked) -> str:
    (puzzle, options, notes, _), state = asked, asked_view()
    tabs = tabs_for(options, state.predict)
    if state.open_tab not in tabs:
        state = state._replace(tab="lists", code=False)
    service = asking.service()
    run = service.run(puzzle, options, state.step, state.paused)
    waiting = {
        "tab": state.open_tab,
        "pending": run.driven,
        "state": state,
        "secret": state.is_secret([None]),
    }
    return render_stepping(
        "search",
        **(_step_context(run.trace, service, state) if run.trace else waiting),
        puzzle=puzzle,
        options=options,
        notes=notes,
        run=run,
        trace=run.trace,
        offer=picture_offer(puzzle, [run.trace], predicting=state.predict),
        tabs=tabs,
        jumps=JUMPS if run.trace and run.trace.next_reopening(0) else ("level", "path"),
        page_length=list_lengths(puzzle.shape).in_list,
        rivals=list(dict.fromkeys([run_text(options), *USUAL_RUNS]))[:_COMPARED_RUNS],
        STEP_FORMATS=STEP_FORMATS,
    )


@routes.get("/search")
def page() -> ResponseReturnValue:
    try:
        asked = asking.asked_search(request.args)
        if not solvable(asked.puzzle) and not asked.options.algorithm_row.work:
            return impossible_page(asked.puzzle, asked.notes, "search", asked.options.changes())
        return _page(asked)
    except InputError as error:
        return back_to_form(error)
