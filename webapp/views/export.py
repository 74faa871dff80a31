"""Downloads: records, pictures, and the open and closed lists."""

from collections.abc import Iterable

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from webapp import limits
from webapp.errors import InputError
from webapp.pictures.solution import draw_path
from webapp.pictures.svg import Picture
from webapp.study.exports import FORMATS, step_range
from webapp.study.homework import open_and_closed
from webapp.views import asking
from webapp.views.asking import flag, number
from webapp.views.assets import picture_styles
from webapp.views.search import draw_picture, known_result

routes = Blueprint("export", __name__)
_PICTURES = ("tree", "map")


def download(body: str | Iterable[str], name: str, media_type: str) -> Response:
    """`name` is always the app's own wording."""
    disposition = f'attachment; filename="tilescope-{name}"'
    return Response(body, mimetype=media_type, headers={"Content-Disposition": disposition})


def svg_download(picture: Picture, name: str) -> Response:
    response = download(picture.standalone(*picture_styles()), f"{name}.svg", "image/svg+xml")
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


@routes.get("/export")
def export() -> ResponseReturnValue:
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    form, runs = (
        asking.choice("format", (*FORMATS, *_PICTURES, "path", "lists", "markdown"), "csv"),
        asking.service(),
    )
    name = f"{options.algorithm}-{form}"
    if form in _PICTURES:
        trace = runs.trace(puzzle, options, number("step"))
        path = None if flag("predict") else known_result(trace, runs)[1]
        return svg_download(draw_picture(form, trace, trace.frame(number("step")), path), name)
    if form == "path":
        moves = runs.trace(puzzle, options).summary.moves
        if moves is None:
            raise InputError("This run stopped at its limit, so it has no path to draw.")
        return svg_download(draw_path(puzzle.start, moves), name)
    first, last = number("first", 1, least=1), number("last", least=1) or None
    trace = runs.trace(puzzle, options, last)
    if form in FORMATS:
        _, media_type, limit, write = FORMATS[form]
        return download(
            write(trace, step_range(trace, first, last, limit)), f"{options.algorithm}.{form}", media_type
        )
    steps = step_range(trace, first, last, limits.LISTS)
    lists = open_and_closed(trace, steps)
    if form == "markdown":
        return download(lists.markdown(), f"{options.algorithm}-lists.md", "text/markdown")
    return render_template("lists.html", lists=lists, puzzle=puzzle, options=options, steps=steps)
