"""The lessons. Each is one template, whose numbers and figures come from runs."""

from functools import cache
from math import factorial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, Flask, abort, render_template
from flask.typing import ResponseReturnValue

from tilescope.pictures.charts.board_graph import graph_picture, place_paths, search_picture
from tilescope.puzzle.parity import parity
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.presets import parse_run, run_text
from tilescope.trace.base import Trace
from tilescope.trace.recorded.overview import Overview
from tilescope.trace.tracing import run_search
from tilescope.views.common.asking import address
from tilescope.views.common.assets import STATIC
from tilescope.views.export.offline_page import comparison_file, page_response, search_file
from tilescope.views.guide.site_folder import write_files
from tilescope.work import finish

routes = Blueprint("lessons", __name__)
LESSONS = {
    "graph": ("A puzzle is a graph", "Moves join the boards, and a solution is a path."),
    "bfs": ("Breadth-first search", "Try everything near before anything far."),
    "dfs": ("Depth-first search", "Swap the queue for a stack, and the search dives."),
    "iddfs": ("Iterative deepening", "Dive a little deeper each time. It costs less than you think."),
    "ucs": ("Uniform-cost search", "When moves have costs, take the cheapest path first."),
    "greedy": ("Heuristics and greedy search", "Guess how far the goal is, and follow the guess."),
    "astar": ("A* and its contours", "Add the cost so far to the cost guessed."),
    "overestimates": ("When h overestimates", "Often faster, but no longer sure to be optimal."),
    "consistency": ("Consistency and reopening", "Why A* sometimes expands a board twice."),
    "ties": ("Ties", "The same f, and very different work."),
    "idastar": ("IDA* and memory", "Search again instead of remembering."),
    "parity": ("Why half the boards are impossible", "Something that no move can change."),
    "summary": ("The methods side by side", "Complete? Optimal? How much time and memory?"),
}
_PLAIN_STEPS = 5_000
"""A run this short is over before a kernel could be loaded, so the plain writer makes it."""
_STEPS_EITHER_SIDE = 50


class LessonFigure(NamedTuple):
    traces: tuple[Trace, ...]
    around: int | None
    """If set, its file tells in full only the steps near this one, and so is quick to write."""


@cache
def _run(start: str, method: str, goal: str = "") -> Trace:
    puzzle = read_puzzle(start, goal)[0]
    return finish(run_search(puzzle, parse_run(method, {}, puzzle.shape), _PLAIN_STEPS))


def _nodes_held(trace: Trace) -> list[int]:
    """Count the nodes that the method must keep in memory after each step, from step 0 on."""
    return Overview(trace.record, trace.options).timeline(list(range(trace.steps + 1))).held


def _claim(holds: object) -> str:
    """Stop the lesson from being shown unless what its prose takes for granted is true."""
    assert holds, "The runs do not bear this lesson out."
    return ""


_HELPERS = {
    "run": _run,
    "nodes_held": _nodes_held,
    "claim": _claim,
    "parity": parity,
    "factorial": factorial,
    "place_paths": place_paths,
    "graph_picture": graph_picture,
    "search_picture": search_picture,
}


def _in_full_tool(traces: tuple[Trace, ...], view: dict[str, Any]) -> str:
    if len(traces) > 1:
        return address("compare", traces[0].puzzle, run=[run_text(trace.options) for trace in traces], **view)
    return address("search", traces[0].puzzle, traces[0].options, **view)


def _render(name: str, is_site: bool = False) -> tuple[str, dict[str, LessonFigure]]:
    """Render a lesson, and collect its figures by the names of their files."""
    files: dict[LessonFigure, str] = {}

    def add_figure(*traces: Trace, around: int | None = None, **view: Any) -> tuple[str, str]:
        """Give these runs a file. Return its address, and that of the same view with all the controls."""
        file = files.setdefault(LessonFigure(traces, around), f"{name}-{len(files) + 1}.html")
        saved = f"{file}#{urlencode(view)}"
        return saved, saved if is_site else f"../{_in_full_tool(traces, view)}"

    context: dict[str, Any] = {"LESSONS": LESSONS, "name": name, "is_site": is_site, "add_figure": add_figure}
    page = render_template(f"guide/lessons/{name}.html", **context, **_HELPERS)
    return page, {file: figure for figure, file in files.items()}


@cache
def _figures(name: str) -> dict[str, LessonFigure]:
    return _render(name)[1]


@cache
def _figure_file(figure: LessonFigure) -> str:
    traces, around = figure
    if len(traces) > 1:
        return finish(comparison_file(traces))
    if around is None:
        return search_file(traces[0])
    return search_file(traces[0], around - _STEPS_EITHER_SIDE, around + _STEPS_EITHER_SIDE, step=around)


@routes.get("/learn")
def index() -> str:
    return _render("index")[0]


@routes.get("/learn/<name>")
def lesson(name: str) -> ResponseReturnValue:
    """Serve a lesson, or one of its figures, which is at NAME-NUMBER.html as in the static site."""
    own = name.partition("-")[0]
    if own not in LESSONS:
        abort(404)
    if name == own:
        return _render(name)[0]
    response = page_response(_figure_file(_figures(own).get(name) or abort(404)))
    # A figure holds nothing of a user's, so whoever may frame its lesson may frame it.
    response.content_security_policy.frame_ancestors = None
    return response


def write_site(app: Flask, folder: Path) -> None:
    assets = (path for path in STATIC.rglob("*") if path.is_file())
    files = {f"static/{path.relative_to(STATIC).as_posix()}": path.read_bytes() for path in assets}
    with app.test_request_context():
        for name in ("index", *LESSONS):
            page, figures = _render(name, is_site=True)
            files[f"{name}.html"] = page.encode()
            files |= {file: _figure_file(figure).encode() for file, figure in figures.items()}
    write_files(folder, files)
