"""The table of boards by methods that lab reports ask for."""

import re

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tilescope.course import lab as labs
from tilescope.puzzle.board import Shape
from tilescope.searches.options.presets import parse_run
from tilescope.views.course.lab_plots import PLOTTED, lab_plot
from tilescope.views.course.table_page import table_page

routes = Blueprint("lab", __name__)
# Spaces part the runs, but not beside a formula's signs.
_RUN = re.compile(r"(?:\S|(?<=[-+*/,(]) +| (?=[-+*/,)]))+")
_EXAMPLE = {
    "start": "1,2,3/4,0,6/7,5,8\n1,5,2/0,4,3/7,8,6\n1,5,2/4,0,8/7,6,3\n1,6,2/4,8,0/7,3,5\n2,3,4/1,5,0/7,6,8",
}
_OFFERED = (
    *("bfs", "ucs", "dfs", "iddfs", "bidirectional", "greedy:manhattan"),
    *("astar:misplaced", "astar:euclidean", "astar:manhattan", "astar:linear-conflict"),
    *("idastar:manhattan", "rbfs:manhattan"),
)


@routes.get("/lab")
def page() -> ResponseReturnValue:
    values = request.args
    runs = [run for text in values.getlist("run") for run in _RUN.findall(text)]
    chosen = runs or labs.USUAL_RUNS

    def read() -> labs.Lab:
        return labs.read_lab(values["start"], values.get("goal", ""), runs, values)

    return table_page(
        "lab",
        read=read if "start" in values else None,
        run=labs.run_lab,
        table=labs.lab_table,
        plot=lab_plot,
        plotted=PLOTTED,
        values=values if "start" in values else _EXAMPLE,
        offered={run: parse_run(run, {}, Shape(3, 3)).title for run in _OFFERED},
        chosen=chosen,
        typed=" ".join(run for run in chosen if run not in _OFFERED),
        labs=labs,
    )
