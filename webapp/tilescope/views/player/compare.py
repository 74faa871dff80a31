"""Runs side by side under one player."""

from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from flask import Blueprint, make_response, redirect, request
from flask.typing import ResponseReturnValue

from tilescope.answers.comparison import short_names, verdict
from tilescope.errors import InputError
from tilescope.jobs.service import RunSoFar, Service
from tilescope.pictures.charts.comparison import comparison_plots, map_scales
from tilescope.pictures.charts.search_map import MapScale, draw_map, scale_so_far
from tilescope.pictures.charts.svg import Picture
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import USUAL_RUNS, run_text, with_preset
from tilescope.trace.base import Trace, first_difference
from tilescope.trace.frame import Frame, Paging, Summary
from tilescope.trace.words.explain import why_taken
from tilescope.views.common import asking
from tilescope.views.common.asking import number
from tilescope.views.common.attachments import svg_download
from tilescope.views.common.view_state import ViewState, asked_view
from tilescope.views.home.form import back_to_form
from tilescope.views.player.picture import picture_offer
from tilescope.views.player.stepping import impossible_page, list_lengths, render_stepping, wants_whole

routes = Blueprint("compare", __name__)
DIFFERENCE_STEPS = 2_000_000
"""Two runs are searched this far for the first step at which they differ."""
_SPARE_RUNS = ["astar:misplaced", "greedy:manhattan", *USUAL_RUNS]
_MAP_SIZES = {1: (560, 420), 2: (560, 420), 3: (420, 440), 4: (330, 440)}
"""These are the width and height of each map, by the number of runs."""


class Column(NamedTuple):
    frame: Frame
    why: str
    result: Summary | None
    """The run's totals, which are None until it has ended."""
    map: Picture | None


def runs_context(puzzle: Puzzle, options: list[Options], names: list[str] | None = None) -> dict[str, Any]:
    """Gather the runs' names and addresses, which need no trace. `names` replace the usual names."""
    texts = [run_text(run) for run in options]
    return {
        "puzzle": puzzle,
        "options": options,
        "names": names or short_names(options),
        "labels": names or [run.label for run in options],
        "texts": texts,
        "spare": next(text for text in _SPARE_RUNS if text not in texts),
    }


def step_context(traces: list[Trace], state: ViewState, path: str | None) -> dict[str, Any]:
    """Gather what the columns show of one step. It needs no request, so a saved file can use it too."""
    steps = max(trace.steps for trace in traces)
    step, paging = min(state.step, steps), Paging(length=list_lengths(traces[0].puzzle.shape).in_column)
    if state.align == "share":
        frames = [trace.frame(ceil(Fraction(step, steps) * trace.steps), paging) for trace in traces]
    else:
        frames = [trace.frame(step, paging) for trace in traces]
    maps = _maps(traces, frames, state, path) if state.view == "map" else [None for _ in traces]
    columns = [
        Column(
            frame,
            why_taken(frame, trace.options),
            trace.summary if frame.step == trace.steps and not trace.running else None,
            drawn,
        )
        for trace, frame, drawn in zip(traces, frames, maps, strict=True)
    ]
    return {"step": step, "steps": steps, "columns": columns}


def _maps(traces: list[Trace], frames: list[Frame], state: ViewState, path: str | None) -> list[Picture]:
    if state.is_secret(traces):
        so_far = map(scale_so_far, traces, (frame.step for frame in frames))
        scales, path = [MapScale(*map(max, zip(*so_far, strict=True)))] * len(traces), None
    else:
        scales = map_scales(traces, path)
    shown = zip(traces, frames, scales, strict=True)
    return [draw_map(trace, frame, scale, path, _MAP_SIZES[len(traces)]) for trace, frame, scale in shown]


def totals_context(
    traces: list[Trace], paths: list[str | None], names: list[str] | None = None
) -> dict[str, Any]:
    """Gather the results of runs that have all ended. `paths` has each run's optimal path, if it is known."""
    names = names or short_names([trace.options for trace in traces])
    plots = comparison_plots(names, traces)
    if len({trace.options.cost for trace in traces}) > 1:
        del plots["expanded"]  # Its axis cannot hold both moves and tile costs.
    known = [(trace, path) for trace, path in zip(traces, paths, strict=True) if path is not None]
    return {
        "traces": traces,
        "least_costs": {trace.options.cost: trace.cost_of(path) for trace, path in known},
        "verdict": verdict(names, [trace.summary for trace in traces]),
        "plots": plots,
        "difference": first_difference(traces[0], traces[1], DIFFERENCE_STEPS) if len(traces) == 2 else None,
        "DIFFERENCE_STEPS": DIFFERENCE_STEPS,
    }


def _asked_context(runs: list[RunSoFar], service: Service, state: ViewState) -> dict[str, Any]:
    traces = [run.trace for run in runs if run.trace]
    if len(traces) < len(runs):
        return {"step": state.step, "pending": any(run.driven for run in runs), "secret": state.hide}
    if request.args.get("jump") == "end":
        state = state._replace(step=max(trace.steps for trace in traces))
    results = [service.known_result(trace, state.paused) for trace in traces]
    paths = [result.optimal_path for result in results]
    context = step_context(traces, state, next((path for path in paths if path is not None), None))
    context |= {"pending": any(result.pending for result in results), "secret": state.is_secret(traces)}
    if wants_whole() and not context["secret"] and not any(trace.running for trace in traces):
        context |= totals_context(traces, paths)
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
    state = asked_view()._replace(predict=False)
    runs = [service.run(puzzle, run, state.step, state.paused) for run in options]
    context |= _asked_context(runs, service, state) | more
    offer = picture_offer(puzzle, [run.trace for run in runs])
    return render_stepping("compare", **context, notes=notes, runs=runs, state=state, offer=offer)


def _edited(puzzle: Puzzle, notes: list[str]) -> ResponseReturnValue:
    """Apply the form that changes one run. After a bad option, show that form again as it was typed."""
    runs, index = asking.asked_runs({}, puzzle.start, USUAL_RUNS), number("edit")
    try:
        runs[index : index + 1] = [parse_options(request.args, puzzle.shape)]
    except InputError as error:
        refused = {"index": min(index, len(runs) - 1), "error": error, "typed": request.args}
        return make_response(_comparison(puzzle, runs, notes, refused=refused), 400)
    texts = [run_text(run) for run in runs]
    return redirect(asking.address("compare", puzzle, None, run=texts, **asked_view().carried()), 303)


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
