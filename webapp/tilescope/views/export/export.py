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
from tilescope.pictures.poster.files import TREE_FORMATS, slide_png_file
from tilescope.pictures.poster.palette import Look
from tilescope.pictures.tree.tree import PictureRequest, plan_tree
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.views.common import asking
from tilescope.views.common.asking import flag, number
from tilescope.views.common.attachments import download, file_styles, svg_download
from tilescope.views.common.view_state import ViewState, asked_view
from tilescope.views.export import offline_page
from tilescope.views.player.picture import asked_tree, picture_offer
from tilescope.work import finish

routes = Blueprint("export", __name__)


def _picture(kind: str, trace: Trace, service: Service, state: ViewState) -> Response:
    secret, step, name = state.is_secret([trace]), state.step, trace.options.algorithm
    path = None if secret else service.known_result(trace).optimal_path
    if kind == "map":
        scale = scale_so_far(trace, step) if secret else map_scale([trace], path)
        return svg_download(draw_map(trace, trace.frame(step), scale, path), f"{name}-map")
    offer = picture_offer(trace.puzzle, [trace])
    rejected = offer.can_show_rejected and flag("rejected") if state.rejected else offer.shows_rejected
    tree = asked_tree(trace, service, state, rejected)
    look = Look(file_styles().tokens, state.colour, path, secret_until=trace.steps if state.hide else 0)
    file_format = TREE_FORMATS[kind]
    key = (kind, trace.puzzle, trace.options, tree.asked, step, look[1:])
    file = service.result(key, lambda: file_format.write(tree, step, look))
    return download(bytes(file), f"{name}-tree.{file_format.suffix}", file_format.media_type)


def tree_file(trace: Trace, kind: str, step: int, path: str | None, small: bool = False) -> bytes:
    """Draw the tree as a file with no request in hand, in the usual colours."""
    rejected = picture_offer(trace.puzzle, [trace]).shows_rejected
    tree = finish(plan_tree(trace, PictureRequest(rejected=rejected))).tree(trace)
    write = slide_png_file if small else TREE_FORMATS[kind].write
    return bytes(finish(write(tree, step, Look(file_styles().tokens, "state", path))))


def _path(trace: Trace, state: ViewState) -> Response:
    moves, failure = trace.summary.moves, trace.summary.failure
    if state.is_secret([trace]):
        raise InputError("The answer is hidden. Go to the last step, or show the answer.", "format")
    if moves is None:
        ending = f"failed, as {failure}" if failure else "stopped at its limit"
        raise InputError(f"This run {ending}, so it has no path to draw.")
    return svg_download(draw_path(trace.puzzle.start, moves), f"{trace.options.algorithm}-path")


def _steps(kind: str, puzzle: Puzzle, options: Options, state: ViewState) -> ResponseReturnValue:
    first, last = number("first", 1, 1, "The first step"), number("last", 0, 1, "The last step") or None
    is_open_ended = last is None
    if state.hide:
        last = min(last or state.step, state.step) or 1
        if first > last:  # The usual refusal names the length of the run.
            raise InputError(f"The answer is hidden, so this export ends at step {last:,}.", "first")
    trace = asking.service().trace(puzzle, options, last)
    if kind in STEP_FORMATS:
        name = f"{options.algorithm}.{kind}"
        return download(write_steps(trace, kind, first, last), name, STEP_FORMATS[kind].media_type)
    if is_open_ended:
        last = min(last or trace.steps, last_printable_step(trace, first))
    lists = open_and_closed(trace, step_range(trace, first, last, limits.LISTS))
    if kind == "markdown":
        return download(lists.markdown(), f"{options.algorithm}-lists.md", "text/markdown")
    return render_template("export/lists.html", lists=lists, puzzle=puzzle, options=options, state=state)


@routes.get("/export")
def export() -> ResponseReturnValue:
    kinds = (*STEP_FORMATS, *TREE_FORMATS, "map", "path", "html", "lists", "markdown")
    kind, state = asking.choice("format", kinds, "csv"), asked_view()
    if state.predict and kind not in TREE_FORMATS:
        raise InputError(
            "That would give the answers away. While predicting, only the tree can be saved.", "format"
        )
    if kind == "html":
        return offline_page.export_file(state)
    if "run" in request.args:
        raise InputError("A comparison can be saved as html only. Export each run by itself.", "format")
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    service = asking.service()
    if kind == "path":
        return _path(service.trace(puzzle, options), state)
    if kind not in (*TREE_FORMATS, "map"):
        return _steps(kind, puzzle, options, state)
    # With no step, a picture is of the whole run.
    step = state.step if request.args.get("step") or state.predict or state.hide else None
    trace = service.trace(puzzle, options, step)
    step = trace.steps if step is None else min(step, trace.steps)
    return _picture(kind, trace, service, state._replace(step=step))
