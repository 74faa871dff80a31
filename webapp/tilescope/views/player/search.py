"""The stepping page."""

from typing import Any, NamedTuple

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tilescope.answers.answers import Answer, advice
from tilescope.course import predict
from tilescope.errors import InputError
from tilescope.export.steps import STEP_FORMATS
from tilescope.jobs.service import Service, StillRunningError
from tilescope.pictures.charts.search_map import draw_map, map_scale
from tilescope.pictures.charts.timeline import draw_timeline
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import USUAL_RUNS, run_text
from tilescope.trace.base import Trace
from tilescope.trace.frame import Paging
from tilescope.trace.recorded.compiled_trace import CompiledTrace
from tilescope.views.common import asking
from tilescope.views.common.asking import Asked, flag, number
from tilescope.views.home.form import back_to_form
from tilescope.views.player.code_panel import code_panel
from tilescope.views.player.inspector import inspect
from tilescope.views.player.picture import picture_offer
from tilescope.views.player.stepping import (
    impossible_page,
    page_length,
    path_strip,
    render_stepping,
    wants_whole,
)

routes = Blueprint("search", __name__)


class ViewState(NamedTuple):
    """Which part of a run is on the screen."""

    step: int
    tab: str = "lists"
    line: int | None = None
    """Counted from 1 among the lines of code that the step runs. None shows the whole step."""
    frontier_at: int = 0
    visited_at: int = 0
    other_at: int = 0
    path_at: int = 0
    found_at: int = 0


def known_result(trace: Trace, runs: Service, paused: bool = False) -> tuple[Answer | None, str | None, bool]:
    """The run's answer, a shortest path, and whether more is on its way."""
    try:
        if trace.running:
            return None, runs.reference(trace.puzzle).moves, not paused
        answer = runs.answer_of(trace)
    except StillRunningError:
        return None, None, True
    return answer, answer.shortest, False


def _jumped(trace: Trace, step: int, path: str | None) -> int:
    jump = asking.choice("jump", ("", "level", "path"), "")
    if jump == "level":
        return trace.next_level(step) or trace.steps
    return trace.next_on_path(path, step) or step if jump and path is not None else step


def tabs_for(options: Options, predicting: bool = False) -> list[str]:
    if predicting:
        return ["lists"]  # The code's sentences would tell each child's f.
    tabs = ["lists", "path", "code"]
    if options.compiled and options.visited != "auto" and options.duplicate_rule != "keep":
        tabs.append("lookup")
    return tabs


def frame_context(trace: Trace, answer: Answer | None, path: str | None, state: ViewState) -> dict[str, Any]:
    """What the regions show of one step. It needs no request, so a saved file is drawn from it too."""
    paging = Paging(state.frontier_at, state.visited_at, page_length(trace.puzzle.shape), state.other_at)
    context: dict[str, Any] = {
        "answer": answer,
        "frame": trace.frame(state.step, paging),
        "tab": state.tab,
        "line": state.line,
    }
    if state.tab == "lookup" and isinstance(trace, CompiledTrace):
        context["lookups"] = trace.lookups(context["frame"])
    if state.tab == "code":
        context["code"] = code_panel(context["frame"], trace.options, state.line)
        context["lines"] = len(context["code"].moments)
    if path is not None:
        context["optimal"] = path_strip(trace, path, state.step, "path_at", state.path_at)
    if answer and answer.moves is not None and answer.moves != path:
        context["found"] = path_strip(trace, answer.moves, state.step, "found_at", state.found_at)
    return context


def run_context(trace: Trace, answer: Answer | None) -> dict[str, Any]:
    """What is the same at every step."""
    unsolved = answer is not None and answer.status == "limit"
    return {
        "timeline": draw_timeline(trace.timeline),
        "advice": advice(trace.puzzle, trace.options)[1] if unsolved else [],
    }


def _asked_view(tabs: list[str]) -> ViewState:
    tab = asking.choice("tab", ("lists", "path", "code", "lookup"), "lists")
    if flag("code"):
        tab = "code"
    elif request.args.get("view") == "lookup":
        tab = "lookup"
    offsets = {
        name: number(name) for name in ("frontier_at", "visited_at", "other_at", "path_at", "found_at")
    }
    return ViewState(number("step"), tab if tab in tabs else "lists", number("line") or None, **offsets)


def _step_context(trace: Trace, runs: Service, view: str, state: ViewState) -> dict[str, Any]:
    answer, path, pending = known_result(trace, runs, flag("paused"))
    step = _jumped(trace, min(state.step, trace.steps), path)
    if flag("predict"):
        answer = path = None
    elif path is not None and not trace.can_place(trace.puzzle.start.walk(path), step):
        path, pending = None, True
    context = frame_context(trace, answer, path, state._replace(step=step))
    inspection = inspect(trace, step, runs, [] if path is None else list(trace.puzzle.start.walk(path)))
    context["inspection"] = inspection
    context["pending"] = pending or bool(inspection and inspection.pending)
    if view == "map" and not flag("predict"):
        hidden = flag("hide") and (trace.running or step < trace.steps)
        context["map"] = draw_map(trace, context["frame"], map_scale([trace], path), None if hidden else path)
    if flag("predict"):
        context["question"] = predict.ask(
            trace, step, asking.board("pick", trace.puzzle), request.args.getlist("f")
        )
    elif wants_whole():
        context |= run_context(trace, answer)
    return context


def _page(asked: Asked) -> str:
    puzzle, options, notes, _ = asked
    view = asking.choice("view", ("tree", "space", "map", "lookup"), "tree").replace("lookup", "tree")
    tabs = tabs_for(options, flag("predict"))
    state = _asked_view(tabs)
    runs = asking.service()
    run = runs.run(puzzle, options, state.step, flag("paused"))
    waiting = {"tab": state.tab, "pending": run.driven}
    return render_stepping(
        "search",
        **(_step_context(run.trace, runs, view, state) if run.trace else waiting),
        puzzle=puzzle,
        options=options,
        notes=notes,
        run=run,
        trace=run.trace,
        step=state.step,
        view=view,
        offer=picture_offer(puzzle, [run.trace], predicting=flag("predict")),
        tabs=tabs,
        predicting=flag("predict"),
        page_length=page_length(puzzle.shape),
        rivals=list(dict.fromkeys([run_text(options), *USUAL_RUNS]))[:3],
        STEP_FORMATS=STEP_FORMATS,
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
