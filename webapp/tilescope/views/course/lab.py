"""The table of boards by methods that lab reports ask for."""

import re
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.course import lab as labs
from tilescope.errors import InputError
from tilescope.export.tables import TABLE_FORMATS
from tilescope.jobs.service import StillRunningError
from tilescope.puzzle.board import Shape
from tilescope.searches.options.presets import parse_run
from tilescope.views.common import asking
from tilescope.views.common.attachments import download, svg_download
from tilescope.views.common.failures import status_of
from tilescope.views.course.lab_plots import PLOTTED, lab_plot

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


def _shown(lab: labs.Lab, results: labs.Results) -> dict[str, Any]:
    plots = {measure: lab_plot(lab, results, measure) for measure in PLOTTED if any(results)}
    return {"lab": lab, "results": results, "plots": plots}


@routes.get("/lab")
def page() -> ResponseReturnValue:
    values, shown = request.args, dict[str, Any]()
    runs = [run for text in values.getlist("run") for run in _RUN.findall(text)]
    wanted = asking.choice("format", ("", "svg", *TABLE_FORMATS), "")
    try:
        if "start" in values and not asking.flag("paused"):
            lab = labs.read_lab(values["start"], values.get("goal", ""), runs, values)
            results = asking.service().result(lab, lambda: labs.run_lab(lab))
            if wanted == "svg":
                measure = asking.choice("plot", PLOTTED, PLOTTED[0])
                return svg_download(lab_plot(lab, results, measure), f"lab-{measure}")
            if form := TABLE_FORMATS.get(wanted):
                return download(
                    form.write(labs.lab_table(lab, results)), f"lab.{form.suffix}", form.media_type
                )
            shown = _shown(lab, results)
    except InputError as error:
        shown = {"error": error}
    except StillRunningError as waiting:
        if wanted:
            raise
        shown = _shown(lab, waiting.progress.partial or []) | {"progress": waiting.progress}
    chosen = runs or labs.USUAL_RUNS
    body = render_template(
        "course/lab/results.html" if asking.wants_fragment() else "course/lab/page.html",
        values=values if "start" in values else _EXAMPLE,
        offered={run: parse_run(run, {}, Shape(3, 3)).title for run in _OFFERED},
        chosen=chosen,
        typed=" ".join(run for run in chosen if run not in _OFFERED),
        labs=labs,
        TABLE_FORMATS=TABLE_FORMATS,
        **shown,
    )
    return body, status_of(shown["error"]) if "error" in shown else 200
