"""Everything that is known of one node, or one board, at one step."""

from collections.abc import Iterable
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.jobs.service import Service, StillRunningError
from tilescope.puzzle.board import MOVES, Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.heuristics.base import Part
from tilescope.searches.record.record import Iteration
from tilescope.searches.values import Number
from tilescope.trace.base import Trace
from tilescope.trace.frame import FrameNode, Paging
from tilescope.trace.node_status import Life, NodeName, NodeStatus
from tilescope.trace.words.explain import why_beaten
from tilescope.views.common import asking
from tilescope.views.common.view_state import ViewState

_MOST_CELLS_FOR_DISTANCE = 12
_ENDINGS = {
    "replaced": "replaced by a cheaper path",
    "stale": "skipped as stale",
    "pruned": "dropped from the beam",
    "forgotten": "forgotten",
}


class Happening(NamedTuple):
    words: str
    """This says what happens, in the tense that fits the step on show."""
    step: int
    to_come: bool


class Inspection(NamedTuple):
    board: Board | None = None
    error: str | None = None
    place: NodeStatus | None = None
    """This is None if the board cannot be reached at all."""
    iteration: Iteration | None = None
    """This is the node's iteration, in a search that has them."""
    board_now: str | None = None
    """This says how the board stands, if that differs from how the node on show stands."""
    history: tuple[Happening, ...] = ()
    h: Number = 0
    tile_costs: tuple[Number, ...] = ()
    parts: tuple[Part, ...] = ()
    distance: int | None = None
    pending: bool = False
    node: FrameNode | None = None
    """This has the node's g, h and f."""
    queue_place: int | None = None
    beaten: str = ""


def history(life: Life | None, step: int) -> tuple[Happening, ...]:
    if life is None:
        return ()
    events = [("generated", life.born), ("visited", life.taken), (_ENDINGS.get(life.ending), life.dropped)]
    return tuple(
        Happening(f"Will be {verb}" if when > step else verb.capitalize(), when, when > step)
        for verb, when in events
        if verb and when is not None
    )


def _node_at(trace: Trace, board: Board, place: NodeStatus, step: int) -> FrameNode | None:
    """Find a node's g, h and f: those that the search gave it, or else those of its route."""
    if place.life and place.life.taken and place.life.was_taken_by(step):
        return trace.frame(place.life.taken, Paging(length=1)).node
    if place.route is None or place.side:
        return None
    g, h = trace.path_costs(place.route)[-1], trace.heuristic(board)
    return FrameNode(board, g, trace.shown_h(h), trace.options.f(g, h), "")


def _life_in_memory(trace: Trace, life: Life | None) -> Life | None:
    """End a node's life at the step that backs out of it, if the search holds only its current path."""
    if not (life and life.taken and trace.options.holds_only_path):
        return life
    frame = trace.frame(life.taken, Paging(length=len(MOVES) + 1))
    children = {child.node.name for child in frame.children}
    following = next((node for node in frame.frontier.items if node.name not in children), None)
    if following is None:
        return life
    # That node lies under this one's children on the stack, so it is the first to be taken after them all.
    later = trace.locate(following.board, life.taken, NodeName.read(following.name)).life
    return life._replace(dropped=later and later.taken, ending="forgotten")


def _name_on_path(start: Board, board: Board, paths: Iterable[str]) -> NodeName | None:
    """Name the node that reaches this board along the first of these paths that passes through it."""
    for moves in paths:
        for made, stop in enumerate(start.walk(moves)):
            if stop == board:
                return NodeName(None, moves[:made])
    return None


def describe(
    trace: Trace,
    step: int,
    board: Board,
    name: NodeName | None,
    secret: bool = False,
    paths: Iterable[str] = (),
) -> Inspection:
    """Tell the story of the named node, or else of the board's own node.

    A tree search also reaches a board by detours, so there its own node is the one on any of the `paths`.
    With a `secret` answer, nothing is told of what is still to come.
    """
    if not solvable(Puzzle(board, trace.puzzle.goal)):
        return Inspection(board)
    if not trace.can_place([board], step):
        return Inspection(board, pending=True)
    now = trace.locate(board, step)
    if not name and now.standing != "unreached" and trace.options.duplicate_rule in ("keep", "path"):
        name = _name_on_path(trace.puzzle.start, board, paths)
    place = trace.locate(board, step, name) if name else now
    is_new = trace.has_iterations and not name and now.standing == "unreached"
    if is_new and (before := trace.iteration_at(step).first_step - 1):
        if not trace.can_place([board], before):
            return Inspection(board, pending=True)
        earlier = trace.locate(board, before)
        if earlier.life:
            place = earlier._replace(standing=earlier.life.standing(step))
    if secret and place.standing == "unreached":
        place = NodeStatus("unreached")
    life, heuristic = _life_in_memory(trace, place.life), trace.heuristic
    node, queue_place, beaten = _node_at(trace, board, place, step), None, ""
    if life and place.standing == "frontier" and (queued := trace.place_in_queue(board, life.born, step)):
        queue_place, node = queued
        current = trace.frame(step, Paging(length=1)).node
        if current and life.born < step and not trace.options.algorithm_row.work:
            beaten = why_beaten(node, current, trace.options)
    return Inspection(
        board,
        place=place,
        iteration=trace.iteration_at(life.taken or life.born) if life and trace.has_iterations else None,
        board_now=now.standing if now.standing != place.standing else None,
        history=tuple(event for event in history(life, step) if not (secret and event.to_come)),
        node=node,
        queue_place=queue_place,
        beaten=beaten,
        h=heuristic(board),
        tile_costs=tuple(heuristic.tile_costs(board)),
        parts=tuple(heuristic.parts(board)),
    )


def inspect(trace: Trace, state: ViewState, runs: Service, moves: str | None) -> Inspection | None:
    secret, name = state.is_secret([trace]), state.node.strip()
    try:
        board = asking.board("inspect", trace.puzzle)
        if board is None:
            return None
        own_moves = None if secret or trace.running else trace.summary.moves
        paths = filter(None, [moves, own_moves])
        found = describe(trace, state.step, board, NodeName.read(name) if name else None, secret, paths)
        if state.predict and trace.options.discipline.keeps_one_child and trace.frame(state.step).children:
            is_child = any(child.node.board == board for child in trace.frame(state.step).children)
            found = Inspection(board, place=NodeStatus("frontier")) if is_child else found
    except InputError as error:
        return Inspection(error=str(error))
    # With tile costs a distance in moves would be set beside an h that counts cost.
    if found.place is None or secret or trace.options.cost != "unit":
        return found
    path = [] if moves is None else list(trace.puzzle.start.walk(moves))
    if board in path:
        return found._replace(distance=len(path) - 1 - path.index(board))
    if board.shape.cells > _MOST_CELLS_FOR_DISTANCE:
        return found
    try:
        moves = runs.reference(Puzzle(board, trace.puzzle.goal)).moves
    except StillRunningError:
        return found._replace(pending=True)
    return found._replace(distance=None if moves is None else len(moves))
