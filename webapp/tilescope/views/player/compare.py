"""Runs side by side under one player."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, make_response, redirect, request
from flask.typing import ResponseReturnValue

from tilescope.answers.comparison import short_names, verdict
from tilescope.errors import InputError
from tilescope.jobs.service import RunSoFar, Service
from tilescope.pictures.charts.comparison import comparison_plots, map_scales
from tilescope.pictures.charts.search_map import draw_map
from tilescope.pictures.charts.svg import Picture
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import USUAL_RUNS, run_text, with_preset
from tilescope.trace.base import Trace, first_difference
from tilescope.trace.frame import Frame, Paging, Summary
from tilescope.views.common import asking
from tilescope.views.common.asking import flag, number
from tilescope.views.common.attachments import svg_download
from tilescope.views.home.form import back_to_form
from tilescope.views.player.picture import picture_offer
from tilescope.views.player.search import known_result
from tilescope.views.player.stepping import impossible_page, render_stepping, wants_whole

routes = Blueprint("compare", __name__)
DIFFERENCE_STEPS = 2_000_000
_SPARE_RUNS = ["astar:misplaced", "greedy:manhattan", *USUAL_RUNS]
_MAP_SIZES = {1: (560, 420), 2: (560, 420), 3: (420, 440), 4: (330, 440)}
_KEPT_WHEN_EDITED = ("align", "view", "colour")


class Column(NamedTuple):
    frame: Frame
    result: Summary | None
    """Once the run has ended."""
    map: Picture | None


def runs_context(puzzle: Puzzle, options: list[Options], names: list[str] | None = None) -> dict[str, Any]:
    """What the page says of the runs before any has a trace. `names` replace those that the options give."""
    texts = [run_text(run) for run in options]
    return {
        "puzzle": puzzle,
        "options": options,
        "names": names or short_names(options),
        "labels": names or [run.label for run in options],
        "texts": texts,
        "spare": next(text for text in _SPARE_RUNS if text not in texts),
        "speed": "rising",
    }


def step_context(
    traces: list[Trace], step: int, path: str | None, by_share: bool = False, view: str = "tree"
) -> dict[str, Any]:
    """What the columns show of one step. It needs no request, so a saved file is drawn from it too."""
    steps = max(trace.steps for trace in traces)
    step, paging = min(step, steps), Paging(length=5 if traces[0].puzzle.shape.cells <= 25 else 2)
    scales = map_scales(traces, path) if view == "map" else [None for _ in traces]
    columns = []
    for trace, scale in zip(traces, scales, strict=True):
        frame = trace.frame(-(-step * trace.steps // steps) if by_share else step, paging)
        ended = frame.step == trace.steps and not trace.running
        drawn = None if scale is None else draw_map(trace, frame, scale, path, _MAP_SIZES[len(traces)])
        columns.append(Column(frame, trace.summary if ended else None, drawn))
    return {"step": step, "steps": steps, "columns": columns}


def totals_context(traces: list[Trace], path: str | None, names: list[str] | None = None) -> dict[str, Any]:
    """What is the same at every step, once all the runs have ended."""
    names = names or short_names([trace.options for trace in traces])
    return {
        "traces": traces,
        "shortest": None if path is None else len(path),
        "verdict": verdict(names, [trace.summary for trace in traces]),
        "plots": comparison_plots(names, traces),
        "difference": first_difference(traces[0], traces[1], DIFFERENCE_STEPS) if len(traces) == 2 else None,
        "DIFFERENCE_STEPS": DIFFERENCE_STEPS,
    }


def _asked_context(runs: list[RunSoFar], service: Service, view: str) -> dict[str, Any]:
    traces = [run.trace for run in runs if run.trace]
    if len(traces) < len(runs):
        return {"step": number("step"), "pending": any(run.driven for run in runs)}
    results = [known_result(trace, service, flag("paused")) for trace in traces]
    path = next((path for _, path, _ in results if path is not None), None)
    by_share = asking.choice("align", ("step", "share"), "step") == "share"
    hidden = flag("hide") and any(trace.running or number("step") < trace.steps for trace in traces)
    context = step_context(traces, number("step"), None if hidden else path, by_share, view)
    context["pending"] = any(pending for _, _, pending in results)
    if wants_whole() and not any(trace.running for trace in traces):
        context |= totals_context(traces, path)
    return context


def _comparison(puzzle: Puzzle, options: list[Options], notes: list[str], **more: Any) -> ResponseReturnValue:
    context = runs_context(puzzle, options)
    if not solvable(puzzle):
        return impossible_page(puzzle, notes, "compare", {"run": context["texts"]})
    service = asking.service()
    if "svg" in request.args:
        plots = comparison_plots(context["names"], [service.trace(puzzle, run) for run in options])
        name = asking.choice("svg", plots, "")
        return svg_download(plots[name], name)
    view = asking.choice("view", ("tree", "space", "map"), "tree")
    runs = [service.run(puzzle, run, number("step"), flag("paused")) for run in options]
    context |= _asked_context(runs, service, view) | more
    context["speed"] = request.args.get("speed", context["speed"])
    offer = picture_offer(puzzle, [run.trace for run in runs])
    align = request.args.get("align", "step")
    return render_stepping("compare", **context, notes=notes, runs=runs, view=view, offer=offer, align=align)


def _edited(puzzle: Puzzle, notes: list[str]) -> ResponseReturnValue:
    """Answers one run's own form. After a bad option the comparison stays, with that form open as typed."""
    runs, index = asking.asked_runs({}, puzzle.start, USUAL_RUNS), number("edit")
    kept = {name: request.args[name] for name in _KEPT_WHEN_EDITED if request.args.get(name)}
    try:
        runs[index : index + 1] = [parse_options(request.args, puzzle.shape)]
    except InputError as error:
        typed = {name: request.args[name] for name in OPTIONS if name in request.args}
        refused = {"index": min(index, len(runs) - 1), "error": error, "typed": typed}
        return make_response(
            _comparison(puzzle, runs, notes, refused=refused, view_query=urlencode(kept)), 400
        )
    texts = [run_text(run) for run in runs]
    return redirect(asking.address("compare", puzzle, None, run=texts, step=number("step"), **kept), 303)


@routes.get("/compare")
def page() -> ResponseReturnValue:
    try:
        given = with_preset(request.args)
        puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
        if "edit" in given:
            return _edited(puzzle, notes)
        return _comparison(puzzle, asking.asked_runs(given, puzzle.start, USUAL_RUNS), notes)
    except InputError as error:
        return back_to_form(error)
