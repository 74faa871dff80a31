"""The overviews, the manual, and the smallest board that shows something."""

import re
from functools import cache
from typing import Any

from flask import Blueprint, redirect, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tilescope.answers.judges import JUDGES
from tilescope.course.witnesses import TROUBLES, ShowingBoard, other_ties, smallest_showing
from tilescope.puzzle.board import Board, Puzzle
from tilescope.reading.labels import goal_name
from tilescope.reading.puzzles import read_board, read_goal, read_shape
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import run_text, with_preset
from tilescope.views.common import asking
from tilescope.views.common.assets import MANUAL
from tilescope.views.common.view_state import asked_view

routes = Blueprint("guide", __name__)
_PAGES_BY_TASK = {
    "Teach with it": ["teaching.md", "pictures.md", "sharing.md"],
    "Check your work": ["programs.md", "checking.md"],
    "Set and grade work": ["grading.md"],
    "Enter boards, or answer a judge": ["input.md", "solving.md"],
    "Script it": ["python.md", "scripting.md"],
    "Look up an option or a count": ["algorithms.md"],
    "Extend it": ["extending.md", "architecture.md"],
    "Host it": ["site.md", "classroom.md", "performance.md"],
}
_SURE_TO_SHOW = {
    "longer-path": Options("greedy"),
    "reopening": Options("astar", heuristic="inconsistent"),
    "ties": Options("astar"),
}


@routes.get("/teach")
def teach() -> str:
    return render_template("guide/teach.html")


@routes.get("/contest")
def contest() -> str:
    return render_template("guide/contest.html", JUDGES=JUDGES)


@cache
def _titles() -> dict[str, str]:
    return {
        file.name: file.read_text("utf-8").partition("\n")[0].strip("# ")
        for file in sorted(MANUAL.glob("*.md"))
    }


def _as_html(name: str) -> Markup:
    from markdown_it import MarkdownIt  # Few requests need it.

    def anchored(heading: re.Match[str]) -> str:
        anchor = re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading[2]).lower().replace(" ", "-")
        return f'<{heading[1]} id="{anchor}">{heading[2]}'

    html = MarkdownIt("js-default").render((MANUAL / name).read_text("utf-8"))
    return Markup(re.sub(r"<(h[23])>(.*)(?=</h)", anchored, html))


@routes.get("/manual")
@routes.get("/manual/<name>")
def manual(name: str = "") -> ResponseReturnValue:
    if name and name not in _titles():
        return send_from_directory(MANUAL, name)
    text = name and _as_html(name)
    return render_template("guide/manual.html", name=name, titles=_titles(), text=text, tasks=_PAGES_BY_TASK)


def _witness() -> tuple[str, Board, Options, ShowingBoard]:
    given, trouble = with_preset(request.args), asking.choice("shows", TROUBLES, "")
    text, size = given.get("goal", ""), given.get("size")
    if size or not text.strip() or goal_name(text):
        goal = read_goal(text, read_shape(size or "3x3"))
    else:
        goal = read_board(text, None, "goal")
    options = parse_options(given, goal.shape)
    found = asking.service().result(
        (trouble, goal, options), lambda: smallest_showing(trouble, goal, options)
    )
    return trouble, goal, options, found


@routes.get("/api/example")
def example_as_json() -> dict[str, Any]:
    _, goal, _, (start, step) = _witness()
    return {"start": start and str(start), "goal": str(goal), "step": step}


@routes.get("/example")
def example() -> ResponseReturnValue:
    trouble, goal, options, (start, step) = _witness()
    view = asked_view().carried(step=step)
    if start is None:
        message, other = (
            f"With {options.label}, there is no board on which {TROUBLES[trouble]}.",
            _SURE_TO_SHOW[trouble],
        )
        way = f"Try {other.title}", asking.address("example", None, other, goal=goal, shows=trouble, **view)
        return render_template("common/failure.html", heading="No such board", message=message, way=way)
    puzzle = Puzzle(start, goal)
    if trouble == "ties":
        runs = [run_text(options), run_text(other_ties(options))]
        return redirect(asking.address("compare", puzzle, run=runs, **view), 303)
    return redirect(asking.address("search", puzzle, options, **view), 303)
