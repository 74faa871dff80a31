"""From a trace to its whole tree: every node, with a place that it keeps at every step."""

from typing import NamedTuple

import numpy as np

from webapp import limits
from webapp.errors import InputError
from webapp.pictures import space
from webapp.pictures.deepening_nodes import deepening_nodes
from webapp.pictures.layout import Layout, lay_out, lay_out_by_route
from webapp.pictures.nodes import Nodes, known_at, recorded_nodes, renumbered, sibling_ranks, with_rejected
from webapp.pictures.sampling import Sample, overview
from webapp.puzzle.board import OPPOSITE, Board
from webapp.search.fates import DEPARTURES
from webapp.search.kernels.jit import Array
from webapp.search.progress import Progress, Work
from webapp.trace.base import Trace
from webapp.trace.deepening_trace import DeepeningTrace

REJECTED_STEPS = limits.Limit("dropped children", 5000, "steps")
OVERVIEW_PIXELS = (1400, 700)
ON_PATH, END_OF_PATH = 1, 2
_WORKING_BYTES_PER_NODE = 50
_CHUNK = 1 << 17


class Wish(NamedTuple):
    """Which picture of a run is wanted."""

    space: bool = False
    rejected: bool = False
    """With the children that were dropped as duplicates or cut off."""
    until: int | None = None
    """The last step to hold, if not all."""
    predicting: bool = False


class Tree(NamedTuple):
    trace: Trace
    wish: Wish
    nodes: Nodes
    layout: Layout
    overview: Sample

    def holding(self, board: Board) -> Array:
        """The rows that hold this board."""
        if _shares_record(self.trace, self.wish):
            return np.array(self.trace.record.holding([board])[board], np.int64)
        wanted, rows = np.frombuffer(board.tiles, np.uint8), np.arange(len(self.nodes))
        found = [
            chunk[(self.nodes.tiles(chunk) == wanted).all(axis=1)]
            for chunk in np.split(rows, rows[_CHUNK::_CHUNK])
        ]
        return np.concatenate(found)

    def path_marks(self, path: str | None) -> dict[int, int]:
        """The rows along this path from the start to the goal, each with ON_PATH or END_OF_PATH."""
        if path is None or self.wish.predicting:
            return {}
        nodes = self.nodes
        if self.wish.space:
            lines = [[int(self.holding(board)[0]) for board in self.trace.puzzle.start.walk(path)]]
        else:
            roots = np.flatnonzero(nodes.parent < 0).tolist()
            lines = [nodes.along(root, _backward(path) if nodes.side[root] else path) for root in roots]
        marks = {row: ON_PATH for line in lines for row in line}
        ends = [line[0] if nodes.side[line[0]] else line[-1] for line in lines if _ends(nodes, line, path)]
        return marks | dict.fromkeys(ends, END_OF_PATH)


class Plan(NamedTuple):
    """What is worth keeping of a tree. It holds nothing of the trace, which may be dropped and run again."""

    wish: Wish
    own_nodes: Nodes | None
    layout: Layout
    overview: Sample

    @property
    def nbytes(self) -> int:
        nodes = 0 if self.own_nodes is None else self.own_nodes.nbytes
        return nodes + 3 * self.layout.x.nbytes + self.overview.rows.nbytes

    def tree(self, trace: Trace) -> Tree:
        nodes = recorded_nodes(trace.record) if self.own_nodes is None else self.own_nodes
        return Tree(trace, self.wish, nodes, self.layout, self.overview)


def _backward(path: str) -> str:
    return "".join(OPPOSITE[move] for move in reversed(path))


def _ends(nodes: Nodes, line: list[int], path: str) -> bool:
    return bool(nodes.side[line[0]]) or len(line) == len(path) + 1


def _shares_record(trace: Trace, wish: Wish) -> bool:
    return not isinstance(trace, DeepeningTrace) and wish == Wish()


def has_space(board: Board) -> bool:
    return board.shape.cells <= space.MOST_CELLS


def plan_tree(trace: Trace, wish: Wish) -> Work[Plan]:
    start = trace.puzzle.start
    if wish.space and not has_space(start):
        most = f"boards of up to {space.MOST_CELLS} cells"
        raise InputError(f"The whole space can be drawn for {most}, and this one is {start.shape}.", "view")
    last_step = trace.steps if wish.until is None else wish.until
    if isinstance(trace, DeepeningTrace):
        nodes = yield from deepening_nodes(trace, last_step)
    else:
        nodes = recorded_nodes(trace.record)
    if wish.predicting:
        nodes = known_at(nodes, last_step)
    if wish.rejected:
        nodes = yield from with_rejected(nodes, trace)
    working = Progress("Drawing", len(nodes), "nodes", nbytes=len(nodes) * _WORKING_BYTES_PER_NODE)
    yield working
    if wish.space:
        nodes, layout = yield from space.in_space(nodes, start)
    elif nodes.side.any():
        layout = _facing(nodes, None if wish.predicting else trace.summary.moves)
    elif _makes_nodes_again(trace):
        layout = lay_out_by_route(nodes.parent, nodes.depth, sibling_ranks(nodes.move, trace.options.order))
    else:
        layout = lay_out(np.ascontiguousarray(nodes.parent), nodes.depth)
    yield working
    own_nodes = None if _shares_record(trace, wish) else nodes
    return Plan(wish, own_nodes, layout, overview(nodes, layout, OVERVIEW_PIXELS))


def _makes_nodes_again(trace: Trace) -> bool:
    if isinstance(trace, DeepeningTrace):
        return True
    return bool((trace.record.departure == DEPARTURES.index("forgotten")).any())


def _facing(nodes: Nodes, moves: str | None) -> Layout:
    """The start's tree grows down and the goal's up, set so that the path runs straight between them."""
    x, y, room = (np.empty(len(nodes), np.float32) for _ in range(3))
    sides = [np.flatnonzero(nodes.side == side) for side in (0, 1)]
    for rows in sides:
        parents = renumbered(nodes.parent[rows], rows, len(nodes))
        _, x[rows], y[rows], room[rows], _ = lay_out(parents, nodes.depth[rows])
    upper, lower = sides
    turn = float(y[upper].max()) + 1
    y[lower] = turn + y[lower].max() - y[lower]
    if moves is None:
        return Layout("tree", x, y, room, {"turn": turn})
    down, up = nodes.along(upper[0], moves), nodes.along(lower[0], _backward(moves))
    ends = down[-1], up[min(len(moves) + 1 - len(down), len(up) - 1)]
    if x[ends[0]] * x[ends[1]] < 0:
        x[lower] *= -1
    x[lower] += x[ends[0]] - x[ends[1]]
    meeting = [(float(x[row]), float(y[row])) for row in ends]
    return Layout("tree", x, y, room, {"turn": turn, "meeting": meeting})
