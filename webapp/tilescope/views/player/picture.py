"""Serves the data behind the picture of a whole search."""

import gzip
import math
from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, Response, request

from tilescope import limits
from tilescope.errors import InputError
from tilescope.jobs.service import Service, StillRunningError
from tilescope.pictures.tree import node_batch
from tilescope.pictures.tree.sampling import Window
from tilescope.pictures.tree.tree import PictureRequest, Tree, has_space, plan_tree
from tilescope.puzzle.board import Puzzle
from tilescope.trace.base import Trace
from tilescope.views.common import asking
from tilescope.views.common.asking import flag, number
from tilescope.views.common.view_state import ViewState, asked_view
from tilescope.work import Progress, finish

routes = Blueprint("picture", __name__)
_REJECTED_UNASKED_STEPS = 100
"""A deepening run this short has room to show its cut-off children from the first."""
_FIRST_HORIZON, _HORIZON_GROWTH = 2**21, 4
_MOST_PIXELS = 2400
"""No window is sampled more finely than this along either side, which bounds the size of a reply."""
_LARGEST_COORDINATE = 1e12
_SECONDS_A_NODE = 5e-8
"""Packing a batch takes this long. Past a million nodes, that is long work."""


class Offer(NamedTuple):
    """This says what a page's picture can show. templates/player/picture.html draws its toolbar from it."""

    views: list[str]
    can_show_rejected: bool
    shows_rejected: bool
    """The dropped children are shown unless the address says otherwise."""


def picture_offer(
    puzzle: Puzzle, traces: Sequence[Trace | None], *, predicting: bool = False, saved_on: str | None = None
) -> Offer:
    """Decide what the picture can show. A run that cannot be shown yet has None for its trace.

    A saved file holds the space only if it is saved on that view.
    """
    views = ["tree"]
    if has_space(puzzle.start) and saved_on in (None, "space"):
        views.append("space")
    # The map sorts the frontier by g and h, which is what a prediction asks for.
    if saved_on is None and not predicting:
        views.append("map")
    steps = max(trace.steps if trace and not trace.running else math.inf for trace in traces)
    deepening = all(trace and trace.options.discipline.deepens for trace in traces)
    return Offer(views, steps <= limits.REJECTED_STEPS.most, deepening and steps <= _REJECTED_UNASKED_STEPS)


class SavedPicture(NamedTuple):
    files: dict[str, bytes]
    """These are the replies that the canvas needs when there is no server, by address."""
    shortfall: str | None
    """This says what it lacks of the whole tree."""


def saved_picture(trace: Trace, path: str | None, view: str, carried: range) -> SavedPicture:
    offer, wanted_by_query = picture_offer(trace.puzzle, [trace], saved_on=view), {"": PictureRequest()}
    if offer.can_show_rejected:
        wanted_by_query["&rejected=1"] = PictureRequest(rejected=True)
    if "space" in offer.views:
        wanted_by_query["&view=space"] = PictureRequest(space=True)
    files, shortfall = {}, None
    for query, wanted in wanted_by_query.items():
        address = asking.address("picture", trace.puzzle, trace.options) + query
        tree = finish(plan_tree(trace, wanted)).tree(trace)
        nodes, drawn = len(tree.nodes), len(tree.overview.rows)
        files[address] = node_batch.overview_batch(tree, path)
        if drawn < nodes <= limits.SAVED_NODES.most:
            files[f"{address}&detail"] = node_batch.whole_batch(tree, path)
        elif drawn < nodes:
            files[f"{address}&detail"] = node_batch.carried_batch(tree, path, carried)
            shortfall = shortfall or f"{drawn:,} of its {nodes:,} nodes, and those of the steps listed"
        if any(iteration.cut_at is not None for iteration in tree.nodes.iterations):
            shortfall = "only the upper levels of its largest iterations"
    return SavedPicture(files, shortfall)


def _horizon(trace: Trace, step: int) -> int | None:
    """Decide how far to draw a search that still runs. It seldom changes, as each change moves the nodes."""
    if not trace.running:
        return None
    horizon = _FIRST_HORIZON
    while horizon < step:
        horizon *= _HORIZON_GROWTH
    last_power_of_two = 2 ** trace.steps.bit_length() // 2
    return min(horizon, max(step, last_power_of_two))


def asked_tree(trace: Trace, service: Service, state: ViewState, rejected: bool) -> Tree:
    if rejected:
        limits.REJECTED_STEPS.check(trace.steps, "rejected")
    space, step = state.view == "space", min(state.step, trace.steps)
    until = step if state.predict else _horizon(trace, step)
    wanted = PictureRequest(space, rejected and not space, until, state.predict)
    plan = service.result(("tree", trace.puzzle, trace.options, wanted), lambda: plan_tree(trace, wanted))
    return plan.tree(trace)


def _numbers(name: str, count: int) -> list[float]:
    try:
        numbers = [float(text) for text in request.args.get(name, "").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(abs(value) < _LARGEST_COORDINATE for value in numbers):
        raise InputError(f"{name} must be {count} numbers with commas between them.", name)
    return numbers


def _asked_batch(tree: Tree, path: str | None, provisional: bool) -> bytes:
    if "window" in request.args:
        across, down = (min(max(int(side), 1), _MOST_PIXELS) for side in _numbers("pixels", 2))
        return node_batch.window_batch(tree, path, Window(*_numbers("window", 4)), (across, down))
    if "around" in request.args:
        return node_batch.steps_batch(tree, path, min(number("around"), tree.nodes.last_step))
    if board := asking.board("board", tree.trace.puzzle):
        return node_batch.board_batch(tree, path, board)
    return node_batch.overview_batch(tree, path, provisional)


@routes.get("/picture")
def data() -> Response:
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    service, state = asking.service(), asked_view()
    run = service.run(puzzle, options, state.step, state.paused)
    if run.trace is None:
        raise StillRunningError(run.progress or Progress("Searching"))
    tree = asked_tree(run.trace, service, state, flag("rejected"))
    _, path, provisional = service.known_result(run.trace)
    headers = {"Content-Encoding": "gzip"} if request.accept_encodings["gzip"] else {}

    def packed() -> bytes:
        batch = _asked_batch(tree, None if state.hide else path, provisional)
        return gzip.compress(batch, compresslevel=1) if headers else batch

    body = service.in_turn(packed, len(tree.nodes) * _SECONDS_A_NODE, asking.client_watch())
    return Response(body, mimetype="application/octet-stream", headers=headers)
