"""Downloads: records, pictures, and the open and closed lists."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.errors import InputError
from tilescope.export.open_closed_lists import last_printable_step, open_and_closed
from tilescope.export.steps import STEP_FORMATS, step_range, write_steps
from tilescope.jobs.service import Service
from tilescope.pictures.charts.search_map import draw_map, map_scale, scale_so_far
from tilescope.pictures.charts.solution import draw_path
from tilescope.pictures.poster import Look
from tilescope.pictures.poster.files import TREE_FORMATS, slide_png_file
from tilescope.pictures.tree.tree import PictureRequest, plan_tree
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.views.common import asking
from tilescope.views.common.asking import flag, number
from tilescope.views.common.attachments import download, file_styles, svg_download
from tilescope.views.common.view_state import ViewState, asked_view
from tilescope.views.export import offline_page
from tilescope.views.player.picture import asked_tree, picture_offer, shortest_path
from tilescope.work import finish

routes = Blueprint("export", __name__)


def _picture(form: str, trace: Trace, runs: Service, state: ViewState) -> Response:
    secret, step, name = state.is_secret([trace]), state.step, trace.options.algorithm
    path = None if secret else shortest_path(trace, runs)[0]
    if form == "map":
        scale = scale_so_far(trace, step) if secret else map_scale([trace], path)
        return svg_download(draw_map(trace, trace.frame(step), scale, path), f"{name}-map")
    offer = picture_offer(trace.puzzle, [trace])
    rejected = offer.can_show_rejected and flag("rejected") if state.rejected else offer.shows_rejected
    tree = asked_tree(trace, runs, state, rejected)
    look = Look(file_styles().tokens, state.colour, path, secret_until=trace.steps if state.hide else 0)
    kind = TREE_FORMATS[form]
    key = (form, trace.puzzle, trace.options, tree.asked, step, look[1:])
    file = runs.result(key, lambda: kind.write(tree, step, look))
    return download(bytes(file), f"{name}-tree.{kind.suffix}", kind.media_type)


def tree_file(trace: Trace, form: str, step: int, path: str | None, small: bool = False) -> bytes:
    """Draw the tree as a file with no request in hand, in the usual colours."""
    rejected = picture_offer(trace.puzzle, [trace]).shows_rejected
    tree = finish(plan_tree(trace, PictureRequest(rejected=rejected))).tree(trace)
    write = slide_png_file if small else TREE_FORMATS[form].write
    return bytes(finish(write(tree, step, Look(file_styles().tokens, "state", path))))


def _path(trace: Trace, state: ViewState) -> Response:
    moves, failure = trace.summary.moves, trace.summary.failure
    if state.is_secret([trace]):
        raise InputError("The answer is hidden. Go to the last step, or show the answer.", "format")
    if moves is None:
        ending = f"failed, as {failure}" if failure else "stopped at its limit"
        raise InputError(f"This run {ending}, so it has no path to draw.")
    return svg_download(draw_path(trace.puzzle.start, moves), f"{trace.options.algorithm}-path")


def _steps(form: str, puzzle: Puzzle, options: Options, state: ViewState) -> ResponseReturnValue:
    first, last = number("first", 1, 1, "The first step"), number("last", 0, 1, "The last step") or None
    is_open_ended = last is None
    if state.hide:
        last = min(last or state.step, state.step) or 1
        if first > last:  # The usual refusal names the length of the run.
            raise InputError(f"The answer is hidden, so this export ends at step {last:,}.", "first")
    trace = asking.service().trace(puzzle, options, last)
    if form in STEP_FORMATS:
        name = f"{options.algorithm}.{form}"
        return download(write_steps(trace, form, first, last), name, STEP_FORMATS[form].media_type)
    if is_open_ended:
        last = min(last or trace.steps, last_printable_step(trace, first))
    lists = open_and_closed(trace, step_range(trace, first, last, limits.LISTS))
    if form == "markdown":
        return download(lists.markdown(), f"{options.algorithm}-lists.md", "text/markdown")
    return render_template("export/lists.html", lists=lists, puzzle=puzzle, options=options, state=state)


@routes.get("/export")
def export() -> ResponseReturnValue:
    forms = (*STEP_FORMATS, *TREE_FORMATS, "map", "path", "html", "lists", "markdown")
    form, state = asking.choice("format", forms, "csv"), asked_view()
    if state.predict and form not in TREE_FORMATS:
        raise InputError(
            "That would give the answers away. While predicting, only the tree can be saved.", "format"
        )
    if form == "html":
        return offline_page.export_file(state)
    if "run" in request.args:
        raise InputError("A comparison can be saved as html only. Export each run by itself.", "format")
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    runs = asking.service()
    if form == "path":
        return _path(runs.trace(puzzle, options), state)
    if form not in (*TREE_FORMATS, "map"):
        return _steps(form, puzzle, options, state)
    # With no step, a picture is of the whole run.
    step = state.step if request.args.get("step") or state.predict or state.hide else None
    trace = runs.trace(puzzle, options, step)
    step = trace.steps if step is None else min(step, trace.steps)
    return _picture(form, trace, runs, state._replace(step=step))
