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
from tilescope.trace.words.explain import STANDINGS, why_beaten
from tilescope.views.common import asking
from tilescope.views.common.view_state import ViewState

_MOST_CELLS_FOR_DISTANCE = 12
"""On a larger board, finding a true distance could hold up the page."""
_ENDINGS = ("replaced", "stale", "pruned", "forgotten")


class Happening(NamedTuple):
    words: str
    """This says what happens, in the tense that fits the step on show."""
    step: int
    to_come: bool


class Inspection(NamedTuple):
    board: Board | None = None
    error: str | None = None
    status: NodeStatus | None = None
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


def _history(life: Life | None, step: int) -> tuple[Happening, ...]:
    if life is None:
        return ()
    ending = STANDINGS[life.ending] if life.ending in _ENDINGS else None
    events = [("generated", life.born), ("visited", life.taken), (ending, life.dropped)]
    return tuple(
        Happening(f"Will be {verb}" if when > step else verb.capitalize(), when, when > step)
        for verb, when in events
        if verb and when is not None
    )


def _node_at(trace: Trace, board: Board, status: NodeStatus, step: int) -> FrameNode | None:
    """Find a node's g, h and f: those that the search gave it, or else those of its route."""
    if status.life and status.life.taken and status.life.was_taken_by(step):
        return trace.frame(status.life.taken, Paging(length=1)).node
    if status.route is None or status.side:
        return None
    g, h = trace.path_costs(status.route)[-1], trace.heuristic(board)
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


def _status_before(trace: Trace, step: int, board: Board) -> NodeStatus | None:
    """Find how the board ended the iteration before this step's, or None if the search cannot tell yet."""
    end_of_previous = trace.iteration_at(step).first_step - 1
    return trace.locate(board, end_of_previous) if trace.can_place([board], end_of_previous) else None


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
    status = now = trace.locate(board, step)
    is_reached = now.standing != "unreached"
    if not name and is_reached and trace.options.duplicate_rule in ("keep", "path"):
        name = _name_on_path(trace.puzzle.start, board, paths)
    if name:
        status = trace.locate(board, step, name)
    elif not is_reached and trace.has_iterations and trace.iteration_at(step).first_step > 1:
        earlier = _status_before(trace, step, board)
        if earlier is None:
            return Inspection(board, pending=True)
        if earlier.life:
            status = earlier._replace(standing=earlier.life.standing(step))
    if secret and status.standing == "unreached":
        status = NodeStatus("unreached")
    life, heuristic = _life_in_memory(trace, status.life), trace.heuristic
    node, queue_place, beaten = _node_at(trace, board, status, step), None, ""
    if life and status.standing == "frontier" and (queued := trace.place_in_queue(board, life.born, step)):
        queue_place, node = queued
        current = trace.frame(step, Paging(length=1)).node
        if current and life.born < step and not trace.options.algorithm_row.work:
            beaten = why_beaten(node, current, trace.options)
    return Inspection(
        board,
        status=status,
        iteration=trace.iteration_at(life.taken or life.born) if life and trace.has_iterations else None,
        board_now=now.standing if now.standing != status.standing else None,
        history=tuple(event for event in _history(life, step) if not (secret and event.to_come)),
        node=node,
        queue_place=queue_place,
        beaten=beaten,
        h=heuristic(board),
        tile_costs=tuple(heuristic.tile_costs(board)),
        parts=tuple(heuristic.parts(board)),
    )


def _with_distance(
    found: Inspection, board: Board, puzzle: Puzzle, service: Service, optimal_path: str | None
) -> Inspection:
    """Add how many moves the board is from the goal, where that is quick to find."""
    path = [] if optimal_path is None else list(puzzle.start.walk(optimal_path))
    if board in path:
        return found._replace(distance=len(path) - 1 - path.index(board))
    if board.shape.cells > _MOST_CELLS_FOR_DISTANCE:
        return found
    try:
        moves = service.reference(Puzzle(board, puzzle.goal)).moves
    except StillRunningError:
        return found._replace(pending=True)
    return found._replace(distance=None if moves is None else len(moves))


def inspect(trace: Trace, state: ViewState, service: Service, optimal_path: str | None) -> Inspection | None:
    """Describe the board that the request asks to inspect, if there is one."""
    secret, name = state.is_secret([trace]), state.node.strip()
    try:
        board = asking.board("inspect", trace.puzzle)
        if board is None:
            return None
        own_path = None if secret or trace.running else trace.summary.moves
        paths = filter(None, [optimal_path, own_path])
        found = describe(trace, state.step, board, NodeName.read(name) if name else None, secret, paths)
    except InputError as error:
        return Inspection(error=str(error))
    is_choosing_a_child = state.predict and trace.options.discipline.keeps_one_child
    if is_choosing_a_child and any(child.node.board == board for child in trace.frame(state.step).children):
        return Inspection(board, status=NodeStatus("frontier"))  # Its true standing would be the answer.
    # With tile costs a distance in moves would be set beside an h that counts cost.
    if found.status is None or secret or trace.options.cost != "unit":
        return found
    return _with_distance(found, board, trace.puzzle, service, optimal_path)
