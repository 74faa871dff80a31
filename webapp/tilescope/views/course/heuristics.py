"""Serves the report on heuristics, with the user's own formula in it."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.course.heuristic_report import Report, heuristic_report
from tilescope.errors import InputError
from tilescope.pictures.charts.plots import Series, line_plot
from tilescope.pictures.charts.svg import Picture
from tilescope.puzzle.board import Board, Shape
from tilescope.puzzle.goals import named_goals
from tilescope.reading.puzzles import read_goal
from tilescope.searches.options.parsing import parse_options
from tilescope.views.common import asking
from tilescope.views.common.attachments import svg_download

routes = Blueprint("heuristics", __name__)
_PLOTTED = ("manhattan", "misplaced", "euclidean", "linear-conflict", "pdb", "index-distance")


def _plot(report: Report, own: str | None) -> Picture:
    names = dict.fromkeys([own or "", *_PLOTTED])
    shown = [report.findings[name] for name in names if name in report.findings]
    series = [Series(found.label, list(enumerate(found.mean_by_distance))) for found in shown]
    series.append(Series("True distance", [(depth, depth) for depth, _ in series[0].points]))
    return line_plot(series, "True distance to the goal", "Mean h", log=False, width=620)


def _context(goal: Board, typed: str) -> dict[str, Any]:
    own = parse_options({"heuristic": typed}, goal.shape).heuristic if typed.strip() else None
    report = asking.service().result(("report", goal, own), lambda: heuristic_report(goal, own))
    return {"own": own, "report": report, "plot": _plot(report, own)}


@routes.get("/heuristics")
def page() -> ResponseReturnValue:
    goal = read_goal(request.args.get("goal", ""), Shape(3, 3))
    typed, error = request.args.get("heuristic", ""), None
    wants_plot = asking.choice("format", ("", "svg"), "")
    try:
        context = _context(goal, typed)
    except InputError as refusal:
        if wants_plot:
            raise
        context, error = _context(goal, ""), refusal
    if wants_plot:
        return svg_download(context["plot"], "heuristics")
    goals = named_goals(goal.shape)
    html = render_template(
        "course/heuristics.html", goal=goal, goals=goals, typed=typed, error=error, **context
    )
    return html, 400 if error else 200
