"""Downloads: records, pictures, and the open and closed lists."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.errors import InputError
from tilescope.export.open_closed_lists import open_and_closed
from tilescope.export.steps import STEP_FORMATS, step_range, write_steps
from tilescope.jobs.service import Service
from tilescope.pictures.charts.search_map import draw_map, map_scale
from tilescope.pictures.charts.solution import draw_path
from tilescope.pictures.poster import Look
from tilescope.pictures.poster.files import TREE_FORMATS
from tilescope.pictures.tree.tree import PictureRequest, plan_tree
from tilescope.trace.base import Trace
from tilescope.views.common import asking
from tilescope.views.common.asking import flag, number
from tilescope.views.common.attachments import download, file_styles, svg_download
from tilescope.views.export import offline_page
from tilescope.views.player.picture import asked_tree, picture_offer, shortest_path
from tilescope.work import finish

routes = Blueprint("export", __name__)


def _picture(form: str, trace: Trace, runs: Service, step: int) -> Response:
    secret = flag("predict") or (flag("hide") and (trace.running or step < trace.steps))
    path, name = None if secret else shortest_path(trace, runs)[0], f"{trace.options.algorithm}-{form}"
    if form == "map":
        return svg_download(draw_map(trace, trace.frame(step), map_scale([trace], path), path), name)
    said = request.args.get("rejected")
    tree = asked_tree(
        trace, runs, step, flag("rejected") if said else picture_offer(trace.puzzle, [trace]).shows_rejected
    )
    look = Look(file_styles().tokens, asking.choice("colour", ("state", "f", "step"), "state"), path)
    _, suffix, media_type, write, _ = TREE_FORMATS[form]
    key = (form, trace.puzzle, trace.options, tree.asked, step, look.colouring, path)
    file = runs.result(key, lambda: write(tree, step, look))
    return download(bytes(file), f"{trace.options.algorithm}-tree.{suffix}", media_type)


def tree_file(trace: Trace, form: str, step: int, path: str | None) -> bytes:
    """The same file with no request in hand, in the usual colours."""
    rejected = picture_offer(trace.puzzle, [trace]).shows_rejected
    tree = finish(plan_tree(trace, PictureRequest(rejected=rejected))).tree(trace)
    return bytes(finish(TREE_FORMATS[form].write(tree, step, Look(file_styles().tokens, "state", path))))


@routes.get("/export")
def export() -> ResponseReturnValue:
    form = asking.choice(
        "format", (*STEP_FORMATS, *TREE_FORMATS, "map", "path", "html", "lists", "markdown"), "csv"
    )
    if flag("predict") and form not in TREE_FORMATS:
        raise InputError(
            "That would give the answers away. While predicting, only the tree can be saved.", "format"
        )
    if form == "html":
        return offline_page.export_file()
    if "run" in request.args:
        raise InputError("A comparison can be saved as html only. Export each run by itself.", "format")
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    runs, name = asking.service(), f"{options.algorithm}-{form}"
    if form in (*TREE_FORMATS, "map"):
        # With no step, a picture is of the whole run.
        step = number("step") if request.args.get("step") or flag("predict") else None
        trace = runs.trace(puzzle, options, step)
        return _picture(form, trace, runs, trace.steps if step is None else min(step, trace.steps))
    if form == "path":
        moves = runs.trace(puzzle, options).summary.moves
        if moves is None:
            raise InputError("This run stopped at its limit, so it has no path to draw.")
        return svg_download(draw_path(puzzle.start, moves), name)
    first, last = number("first", 1, least=1), number("last", least=1) or None
    trace = runs.trace(puzzle, options, last)
    if form in STEP_FORMATS:
        name = f"{options.algorithm}.{form}"
        return download(write_steps(trace, form, first, last), name, STEP_FORMATS[form].media_type)
    steps = step_range(trace, first, last, limits.LISTS)
    lists = open_and_closed(trace, steps)
    if form == "markdown":
        return download(lists.markdown(), f"{options.algorithm}-lists.md", "text/markdown")
    return render_template("export/lists.html", lists=lists, puzzle=puzzle, options=options, steps=steps)
