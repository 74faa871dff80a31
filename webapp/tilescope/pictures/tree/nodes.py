"""Holds the nodes of a search as a table, with all that a picture needs but their places."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tilescope.pictures.constants import CUTOFF, DUPLICATE, FRONTIER, GOAL
from tilescope.puzzle.board import MOVES, OPPOSITE
from tilescope.searches.arrays import Array
from tilescope.searches.fates import NEVER as NEVER_IN_A_RECORD
from tilescope.searches.record.record import Record
from tilescope.searches.values import Number
from tilescope.trace.base import Trace
from tilescope.trace.frame import MOVE_LETTERS, FrameNode
from tilescope.work import Progress, Work

NO_MOVE = len(MOVES)
_KINDS = {"seen": DUPLICATE, "cutoff": CUTOFF, "passed": CUTOFF}
_COLUMNS = ("parent", "move", "depth", "side", "kind", "g", "h", "f", "born", "taken", "dropped")
_FRAMES_IN_A_SLICE = 50


class DrawnIteration(NamedTuple):
    first_step: int
    bound: Number
    cut_at: int | None = None
    """An iteration that is too large to hold is held only down to this depth."""


class Addition(NamedTuple):
    """An addition is a child that is not in the table yet."""

    parent: int
    node: FrameNode
    kind: int


@dataclass(frozen=True)
class NodeTable:
    """The table has a row for each node, oldest first. The columns mean what they do in a `Record`."""

    parent: Array
    move: Array
    depth: Array
    side: Array
    kind: Array
    """A node is born on the frontier, or else as a duplicate, a cut-off or a goal."""
    g: Array
    h: Array
    f: Array
    born: Array
    taken: Array
    dropped: Array
    tiles: Callable[[Array | slice], Array]
    never: int
    """This stands for the step of something that does not happen."""
    last_step: int
    iterations: tuple[DrawnIteration, ...] = ()
    holds_only_path: bool = False
    """If set, a branch that the search has left is no longer in its memory."""

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in _COLUMNS}

    @property
    def nbytes(self) -> int:
        tiles = len(self) * self.tiles(np.arange(1)).size
        return tiles + sum(column.nbytes for column in self.columns.values())

    @property
    def first_steps(self) -> list[int]:
        return [iteration.first_step for iteration in self.iterations]

    def with_columns(self, columns: dict[str, Any], tiles: Array) -> "NodeTable":
        return replace(self, **columns, tiles=tiles.__getitem__)

    def chosen(self, rows: Array) -> "NodeTable":
        """Make a table of only these rows, in this order. Their parents must be among them."""
        columns = {name: column[rows] for name, column in self.columns.items()}
        columns["parent"] = renumbered(columns["parent"], rows, len(self))
        return self.with_columns(columns, self.tiles(rows))

    def along(self, moves: str) -> Array:
        """Find the rows on this path from the start to the goal, whichever end they have grown from."""
        backward = "".join(OPPOSITE[move] for move in reversed(moves))
        # A node on the path was made by the move `wanted[side][depth]`. Past the end, no move will do.
        wanted = np.array([[NO_MOVE, *map(MOVES.index, way), -1] for way in (moves, backward)], np.int8)
        on_path = np.append(self.move == wanted[self.side, np.minimum(self.depth, len(moves) + 1)], True)
        # The spare True is where a root's parent of -1 leads. A node is off the path if its parent is.
        rows = np.flatnonzero(on_path[:-1])
        while (off_path := ~on_path[self.parent[rows]]).any():
            on_path[rows[off_path]] = False
            rows = rows[~off_path]
        return rows


def renumbered(links: Array, rows: Array, count: int) -> Array:
    """Turn each link to a row into that row's index in `rows`, or into -1 if it is not there."""
    index = np.full(count + 1, -1, np.int32)  # The spare entry is where a link of -1 leads.
    index[rows] = np.arange(len(rows))
    found: Array = index[links]
    return found


def recorded_nodes(record: Record) -> NodeTable:
    """Make a table that shares its columns with a record."""
    kind, dropped, goal = np.full(len(record), FRONTIER, np.uint8), record.dropped, record.events.goal
    if goal is not None and dropped[goal] == record.born[goal]:
        kind[goal], dropped = GOAL, dropped.copy()
        dropped[goal] = NEVER_IN_A_RECORD
    shared = {name: getattr(record, name) for name in _COLUMNS if name not in ("kind", "dropped")}
    return NodeTable(
        **shared,
        kind=kind,
        dropped=dropped,
        tiles=record.tiles,
        never=NEVER_IN_A_RECORD,
        last_step=len(record.steps.node) - 1,
        iterations=tuple(DrawnIteration(*iteration) for iteration in record.events.iterations),
    )


def known_at(nodes: NodeTable, step: int) -> NodeTable:
    """Keep only what someone who predicts the next step may know: no future, and no f on the frontier."""
    nodes = nodes.chosen(np.flatnonzero(nodes.born <= step))
    waiting = (nodes.taken > step) & (nodes.kind == FRONTIER)
    return replace(
        nodes,
        h=np.where(waiting, np.nan, nodes.h),
        f=np.where(waiting, np.nan, nodes.f),
        taken=np.where(nodes.taken > step, nodes.never, nodes.taken),
        dropped=np.where(nodes.dropped > step, nodes.never, nodes.dropped),
        last_step=step,
        iterations=tuple(iteration for iteration in nodes.iterations if iteration.first_step <= step),
    )


def with_children(nodes: NodeTable, additions: list[Addition], order: str) -> NodeTable:
    """Add these children. The rows are then put oldest first, with siblings in the order of their moves."""
    parents = np.array([addition.parent for addition in additions], np.int32)
    children = [addition.node for addition in additions]
    added = {
        "parent": parents,
        "move": [MOVES.index(child.move) for child in children],
        "depth": nodes.depth[parents] + 1,
        "side": nodes.side[parents],
        "kind": [addition.kind for addition in additions],
        "g": [child.g for child in children],
        "h": [child.h or 0 for child in children],
        "f": [child.f for child in children],
        "born": nodes.taken[parents],
        "taken": [nodes.never] * len(children),
        "dropped": np.maximum(nodes.dropped[parents], nodes.taken[parents] + 1),
    }
    columns = {
        name: np.concatenate([column, np.array(added[name], column.dtype)])
        for name, column in nodes.columns.items()
    }
    old_tiles = nodes.tiles(np.arange(len(nodes)))
    new_tiles = np.frombuffer(b"".join(child.board.tiles for child in children), np.uint8)
    tiles = np.concatenate([old_tiles, new_tiles.reshape(-1, old_tiles.shape[1])])
    # A replayed trace can make a node and its children in one step, so depth keeps the parent first.
    by_age = np.lexsort((sibling_ranks(columns["move"], order), columns["depth"], columns["born"]))
    return nodes.with_columns(columns, tiles).chosen(by_age)


def sibling_ranks(moves: Array, order: str) -> Array:
    """Rank the moves from 1 to 4, in the order in which children are made. A root gets 0."""
    ranks: Array = np.array([order.index(move) + 1 for move in MOVES] + [0], np.uint8)[moves]
    return ranks


def with_all_choices(nodes: NodeTable, trace: Trace, step: int) -> NodeTable:
    """Add the children that a climb passes over in this step, for someone who has to predict its choice."""
    if not (step and trace.options.discipline.keeps_one_child):
        return nodes
    row = int(np.flatnonzero(nodes.taken == step)[0])
    others = [Addition(row, c.node, FRONTIER) for c in trace.children(step) if c.fate == "passed"]
    return with_children(nodes, others, trace.options.order)


def with_rejected(nodes: NodeTable, trace: Trace) -> Work[NodeTable]:
    """Add the children that were dropped as duplicates or cut off, as each step's frame lists them."""
    additions = []
    held = {(up, MOVE_LETTERS[move]) for up, move in zip(nodes.parent.tolist(), nodes.move, strict=True)}
    for count, row in enumerate(np.flatnonzero(nodes.taken <= nodes.last_step).tolist(), 1):
        children = [c for c in trace.children(int(nodes.taken[row])) if (row, c.node.move) not in held]
        additions += [Addition(row, c.node, _KINDS[c.fate]) for c in children if c.fate in _KINDS]
        if count % _FRAMES_IN_A_SLICE == 0:
            yield Progress("Drawing", count, total=nodes.last_step)
    return with_children(nodes, additions, trace.options.order)
