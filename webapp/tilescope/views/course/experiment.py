"""The textbook's experiment."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tilescope.course.experiment import Design, Results, results_table, run_experiment
from tilescope.pictures.charts.plots import Series, line_plot
from tilescope.pictures.charts.svg import Picture
from tilescope.puzzle.board import Shape
from tilescope.reading.puzzles import read_goal
from tilescope.searches.options.presets import parse_run
from tilescope.views.common import asking
from tilescope.views.common.asking import number
from tilescope.views.course.table_page import table_page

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


def _design() -> Design:
    goal = read_goal(request.args.get("goal", ""), Shape(3, 3))
    first, last, stride, boards, seed = (
        number(name, usual, int(name != "seed"), _LABELS[name]) for name, usual in TEXTBOOK.items()
    )
    # Here the seed picks the boards. A run names its own, as in annealing:seed=2.
    shared = {name: value for name, value in request.args.items() if name != "seed"}
    runs = tuple(asking.asked_runs(shared, goal, TEXTBOOK_RUNS))
    design = Design(goal, runs, range(first, last + 1, stride), boards, seed)
    design.check()
    return design


def _plot(design: Design, results: Results, measure: str) -> Picture:
    series = [
        Series(name, [(depth, getattr(cells[index], measure)) for depth, cells in results.items()])
        for index, name in enumerate(design.names)
    ]
    return line_plot(series, "Depth of the solution", f"Mean nodes {measure}", log=True)


@routes.get("/experiment")
def page() -> ResponseReturnValue:
    return table_page(
        "experiment",
        read=_design if request.args else None,
        run=run_experiment,
        table=results_table,
        plot=_plot,
        plotted=["generated"],
        values=TEXTBOOK
        | {name: value for name, value in request.args.items() if name in (*TEXTBOOK, "goal")},
        labels=_LABELS,
        offered={run: parse_run(run, {}, Shape(3, 3)).label for run in _OFFERED_RUNS},
        asked=request.args.getlist("run") or TEXTBOOK_RUNS,
    )
