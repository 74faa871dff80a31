"""The textbook's experiment."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.answers.comparison import short_names
from tilescope.course.experiment import Design, Results, results_table, run_experiment
from tilescope.errors import InputError
from tilescope.export.tables import as_csv
from tilescope.jobs.service import StillRunningError
from tilescope.pictures.charts.plots import Series, line_plot
from tilescope.pictures.charts.svg import Picture
from tilescope.puzzle.board import Board, Shape
from tilescope.reading.puzzles import read_goal
from tilescope.searches.options.presets import parse_run, run_text
from tilescope.views.common import asking
from tilescope.views.common.asking import number
from tilescope.views.common.attachments import download, svg_download

routes = Blueprint("experiment", __name__)
TEXTBOOK_RUNS = ["bfs", "astar:misplaced", "astar:manhattan"]
TEXTBOOK = {"first": 6, "last": 28, "stride": 2, "boards": 100, "seed": 1}
_LABELS = {
    "first": "From depth",
    "last": "To depth",
    "stride": "In steps of",
    "boards": "Boards at each",
    "seed": "Seed",
}
_OFFERED_RUNS = [
    *TEXTBOOK_RUNS,
    *("astar:linear-conflict", "astar:pdb", "astar:manhattan:weight=2", "greedy:manhattan"),
    *("idastar:manhattan", "idastar:misplaced", "iddfs", "dfs"),
    *("astar:euclidean", "bidirectional", "rbfs:manhattan", "beam:manhattan"),
]


def _eight_puzzle_goal() -> Board:
    return read_goal(request.args.get("goal", ""), Shape(3, 3))


def _design() -> Design:
    goal = _eight_puzzle_goal()
    first, last, stride, boards, seed = (
        number(name, usual, int(name != "seed"), _LABELS[name]) for name, usual in TEXTBOOK.items()
    )
    # Here the seed picks the boards. A run names its own, as in annealing:seed=2.
    shared = {name: value for name, value in request.args.items() if name != "seed"}
    runs = tuple(asking.asked_runs(shared, goal, TEXTBOOK_RUNS))
    design = Design(goal, runs, range(first, last + 1, stride), boards, seed)
    design.check()
    return design


def _plot(design: Design, results: Results) -> Picture:
    series = [
        Series(name, [(depth, cells[index].generated) for depth, cells in results.items()])
        for index, name in enumerate(short_names(list(design.runs)))
    ]
    return line_plot(series, "Depth of the solution", "Mean nodes generated", log=True)


@routes.get("/experiment")
def page() -> ResponseReturnValue:
    shown: dict[str, Any] = {}
    chosen = request.args.getlist("run") or TEXTBOOK_RUNS
    try:
        form = asking.choice("format", ("", "csv", "svg"), "")
        if request.args and not asking.flag("paused"):
            design = _design()
            shown = {"design": design, "names": short_names(list(design.runs))}
            chosen = [run_text(run) for run in design.runs]
            results = asking.service().result(design, lambda: run_experiment(design))
            if form == "csv":
                return download(as_csv(results_table(design, results)), "experiment.csv", "text/csv")
            if form == "svg":
                return svg_download(_plot(design, results), "experiment")
            shown |= {"results": results, "plot": _plot(design, results)}
    except InputError as error:
        shown = {"error": error}
    except StillRunningError as waiting:
        if form:
            raise
        results = waiting.progress.partial or {}
        shown |= {"progress": waiting.progress, "results": results, "plot": _plot(design, results)}
    template = "course/experiment/results.html" if asking.wants_fragment() else "course/experiment/page.html"
    values = TEXTBOOK | {name: value for name, value in request.args.items() if name in (*TEXTBOOK, "goal")}
    offered = {run: parse_run(run, {}, Shape(3, 3)).label for run in _OFFERED_RUNS}
    offered |= {run: run for run in chosen if run and run not in offered}
    body = render_template(template, values=values, labels=_LABELS, chosen=chosen, offered=offered, **shown)
    return body, 400 if "error" in shown else 200
