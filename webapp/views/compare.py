"""Runs side by side under one player."""

from typing import Any, NamedTuple

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from webapp.errors import InputError
from webapp.pictures.plots import Series, bar_groups, line_plot
from webapp.pictures.search_map import draw_map, map_scale
from webapp.pictures.svg import Picture
from webapp.puzzle.board import Puzzle
from webapp.puzzle.parity import solvable
from webapp.puzzle.puzzles import read_puzzle
from webapp.runs.service import Service
from webapp.search.options import Options, parse_options
from webapp.search.presets import run_text, with_preset
from webapp.study.comparison import short_names, verdict
from webapp.trace.base import Trace, first_difference
from webapp.trace.frame import Frame, Paging
from webapp.views import asking
from webapp.views.asking import flag, number
from webapp.views.attachments import svg_download
from webapp.views.form import USUAL_RUNS, back_to_form
from webapp.views.search import known_result
from webapp.views.stepping import impossible_page, render_stepping, wants_whole

routes = Blueprint("compare", __name__)
DIFFERENCE_STEPS = 2_000_000
_SPARE_RUNS = ["astar:misplaced", "greedy:manhattan", *USUAL_RUNS]
_MAP_SIZES = {1: (560, 300), 2: (560, 300), 3: (420, 270), 4: (330, 250)}


class Column(NamedTuple):
    frame: Frame
    picture: Picture
    ended: bool


def _plots(names: list[str], traces: list[Trace]) -> dict[str, Picture]:
    growth, memory = [], []
    for name, trace in zip(names, traces, strict=True):
        timeline, expanded = trace.timeline, trace.summary.expanded
        ends = [step - 1 for step, _ in timeline.rises[1:]] + [expanded]
        growth.append(
            Series(name, [(level, end) for (_, level), end in zip(timeline.rises, ends, strict=True)])
        )
        shares = [100 * step / timeline.steps[-1] for step in timeline.steps]
        memory.append(Series(name, list(zip(shares, timeline.held, strict=True))))
    summaries = [trace.summary for trace in traces]
    totals = {
        "Expanded": [summary.expanded for summary in summaries],
        "Generated": [summary.generated for summary in summaries],
        "Peak frontier": [summary.peak_frontier for summary in summaries],
    }
    return {
        "expanded": line_plot(growth, "f reached (depth, if there is no h)", "Nodes expanded", log=True),
        "memory": line_plot(memory, "Share of the run, %", "Nodes held in memory", log=True),
        "totals": bar_groups(names, totals),
    }


def _columns(traces: list[Trace], step: int, by_share: bool, path: str | None) -> list[Column]:
    longest, scale = max(trace.steps for trace in traces), map_scale(traces, path)
    length = 5 if traces[0].puzzle.shape.cells <= 25 else 2
    columns = []
    for trace in traces:
        own = -(-step * trace.steps // longest) if by_share else step
        frame = trace.frame(own, Paging(length=length))
        picture = draw_map(trace, frame, scale, path, _MAP_SIZES[len(traces)])
        columns.append(Column(frame, picture, frame.step == trace.steps and not trace.running))
    return columns


def _context(traces: list[Trace], names: list[str], runs: Service) -> dict[str, Any]:
    results = [known_result(trace, runs, flag("paused")) for trace in traces]
    path = next((path for _, path, _ in results if path is not None), None)
    steps = max(trace.steps for trace in traces)
    step, by_share = min(number("step"), steps), asking.choice("align", ("step", "share"), "step") == "share"
    context = {
        "step": step,
        "steps": steps,
        "columns": _columns(traces, step, by_share, path),
        "pending": any(pending for _, _, pending in results),
    }
    if wants_whole() and not any(trace.running for trace in traces):
        context |= {
            "traces": traces,
            "shortest": None if path is None else len(path),
            "verdict": verdict(names, [trace.summary for trace in traces]),
            "plots": _plots(names, traces),
            "difference": first_difference(traces[0], traces[1], DIFFERENCE_STEPS)
            if len(traces) == 2
            else None,
        }
    return context


def _edited(puzzle: Puzzle) -> str:
    """The address that results from one run's own form."""
    runs, index = asking.asked_runs({}, puzzle.start, USUAL_RUNS), number("edit")
    runs[index : index + 1] = [parse_options(request.args, puzzle.shape)]
    texts = [run_text(run) for run in runs]
    return asking.address("compare", puzzle, run=texts, step=number("step"), align=request.args.get("align"))


def _page() -> ResponseReturnValue:
    given = with_preset(request.args)
    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    if "edit" in given:
        return redirect(_edited(puzzle), 303)
    options: list[Options] = asking.asked_runs(given, puzzle.start, USUAL_RUNS)
    names, texts = short_names(options), [run_text(run) for run in options]
    if not solvable(puzzle):
        return impossible_page(puzzle, notes, "compare", {"run": texts})
    service = asking.service()
    if "svg" in given:
        plots = _plots(names, [service.trace(puzzle, run) for run in options])
        name = asking.choice("svg", plots, "")
        return svg_download(plots[name], name)
    runs = [service.run(puzzle, run, number("step"), flag("paused")) for run in options]
    traces = [run.trace for run in runs if run.trace]
    waiting = {"step": number("step"), "pending": not flag("paused")}
    return render_stepping(
        "compare",
        **(_context(traces, names, service) if len(traces) == len(runs) else waiting),
        puzzle=puzzle,
        notes=notes,
        options=options,
        names=names,
        texts=texts,
        runs=runs,
        spare=next(text for text in _SPARE_RUNS if text not in texts),
        align=request.args.get("align", "step"),
        DIFFERENCE_STEPS=DIFFERENCE_STEPS,
    )


@routes.get("/compare")
def page() -> ResponseReturnValue:
    try:
        return _page()
    except InputError as error:
        return back_to_form(error)
