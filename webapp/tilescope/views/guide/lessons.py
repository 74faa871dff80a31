"""The lessons. Each is one template, whose numbers and figures come from runs."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Flask, abort, render_template
from flask.typing import ResponseReturnValue

from tilescope.puzzle.parity import parity
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.presets import parse_run, run_text
from tilescope.trace.base import Trace
from tilescope.trace.tracing import run_cold
from tilescope.views.common.asking import address
from tilescope.views.common.assets import STATIC
from tilescope.views.export.offline_page import comparison_file, page_response, search_file
from tilescope.views.guide.site_folder import write_files
from tilescope.work import finish

Figure = tuple[Trace, ...]

routes = Blueprint("lessons", __name__)
LESSONS = {
    "graph": ("A puzzle is a graph", "Moves join the boards, and a solution is a path."),
    "bfs": ("Breadth-first search", "Try everything near before anything far."),
    "greedy": ("Heuristics and greedy search", "Guess how far the goal is, and follow the guess."),
    "astar": ("A* and its contours", "Add the moves made to the moves guessed."),
    "overestimates": ("When h overestimates", "Faster, but no longer shortest."),
    "consistency": ("Consistency and reopening", "Why A* sometimes expands a board twice."),
    "ties": ("Ties", "The same f, and very different work."),
    "idastar": ("IDA* and memory", "Search again instead of remembering."),
    "parity": ("Why half the boards are impossible", "Something that no move can change."),
}


@cache
def _run(start: str, method: str) -> Trace:
    puzzle = read_puzzle(start)[0]
    return finish(run_cold(puzzle, parse_run(method, {}, puzzle.shape)))


def _claim(holds: object) -> str:
    """A template says what its prose takes for granted, so that no lesson is shown while it is untrue."""
    assert holds, "The runs do not bear this lesson out."
    return ""


def _in_full_tool(figure: Figure, view: dict[str, Any]) -> str:
    if figure[1:]:
        return address("compare", figure[0].puzzle, run=[run_text(trace.options) for trace in figure], **view)
    return address("search", figure[0].puzzle, figure[0].options, **view)


def _render(name: str, is_site: bool = False) -> tuple[str, dict[str, Figure]]:
    """The page, and its figures by the names of their files."""
    figures: dict[str, Figure] = {}

    def add_figure(*traces: Trace, **view: Any) -> tuple[str, str]:
        """Gives the address of its file, and that of the same view with all the controls."""
        figures[file := f"{name}-{len(figures) + 1}.html"] = traces
        saved = f"{file}#{urlencode(view)}"
        return saved, saved if is_site else f"../{_in_full_tool(traces, view)}"

    context: dict[str, Any] = {"LESSONS": LESSONS, "name": name, "is_site": is_site}
    context |= {"add_figure": add_figure, "run": _run, "claim": _claim, "parity": parity}
    return render_template(f"guide/lessons/{name}.html", **context), figures


@cache
def _figure_file(figure: Figure) -> str:
    return finish(comparison_file(figure)) if figure[1:] else search_file(figure[0])


@routes.get("/learn")
def index() -> str:
    return _render("index")[0]


@routes.get("/learn/<name>")
def lesson(name: str) -> ResponseReturnValue:
    """A figure is at NAME-NUMBER.html, as in the static site."""
    own = name.partition("-")[0]
    page, figures = _render(own) if own in LESSONS else abort(404)
    if name == own:
        return page
    response = page_response(_figure_file(figures.get(name) or abort(404)))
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
