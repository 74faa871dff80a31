"""Lists the nodes of a compiled IDA* or IDDFS. It keeps no record, only the top levels of each iteration."""

from itertools import pairwise

import numpy as np

from tilescope.pictures.constants import FRONTIER, GOAL
from tilescope.pictures.tree.layout import levels_of
from tilescope.pictures.tree.nodes import NO_MOVE, Addition, DrawnIteration, NodeTable, with_children
from tilescope.puzzle.board import MOVES, Board
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.top_levels import depths_of
from tilescope.searches.kernels import deepening_loop as loop
from tilescope.searches.kernels.children import WAYS_IN
from tilescope.searches.values import TENTHS, tenths
from tilescope.trace.base import Trace
from tilescope.trace.deepening.deepening_trace import DeepeningTrace
from tilescope.trace.frame import Paging

_NEVER = 2**53
"""This step lies past the end of any run, and JavaScript can still hold it."""
_SPARE_FRONTIER = 4096
"""The stack may be deeper than the levels that are drawn, so this many more of its nodes are asked for."""


def _parents(depths: Array) -> Array:
    """Find each node's parent. In depth-first order, that is the last node before it one level up."""
    parents, levels = np.full(len(depths), -1, np.int32), levels_of(depths)
    for above, level in pairwise(levels):
        parents[level] = above[above.searchsorted(level) - 1]
    return parents


def _tiles(start: Board, parent: Array, depths: Array, blanks: Array) -> Array:
    """Work out each node's board from its parent's, by sliding one tile into the blank."""
    tiles = np.tile(np.frombuffer(start.tiles, np.uint8), (len(parent), 1))
    for level in levels_of(depths)[1:]:
        above = parent[level]
        tiles[level] = tiles[above]
        tiles[level, blanks[above]] = tiles[above, blanks[level]]
        tiles[level, blanks[level]] = 0
    return tiles


def _never_entered(
    trace: DeepeningTrace, nodes: NodeTable, step: int, deepest: int, found: bool
) -> list[Addition]:
    """List the nodes that no step took: the last frontier, and a goal that was noticed as it was made."""
    frame = trace.frame(step, Paging(length=len(MOVES) * int(nodes.depth.max()) + _SPARE_FRONTIER))
    children = {(c.node.depth, c.node.move): (c.node, GOAL) for c in frame.children if c.fate == "goal"}
    children |= {(node.depth, node.move): (node, FRONTIER) for node in frame.frontier.items}
    latest = [int(level[-1]) for level in levels_of(nodes.depth)]
    return [
        Addition(latest[node.depth - 1], node, kind)
        for node, kind in children.values()
        if node.depth <= deepest or (found and node.board == trace.puzzle.goal)
    ]


def deepening_nodes(trace: Trace, last_step: int) -> NodeTable:
    """List the nodes up to a step. Each iteration is a tree of its own, which the next one drops."""
    assert isinstance(trace, DeepeningTrace)
    last_step, search = max(last_step, 1), trace.search
    begun = search.iterations[: search.iteration_at(last_step).number]
    top_levels = search.top_levels.iterations[: len(begun)]
    first_steps = [iteration.first_step for iteration in begun]
    held = np.hstack([levels.joined() for levels in top_levels])
    found = search.path is not None and last_step == search.steps
    if found:
        # The path that was found is drawn all the way to the goal.
        held = np.hstack([held, search.replay(last_step).line[top_levels[-1].depth + 1 :].T])
    taken, tags = held[:, held[0] <= last_step]
    depth = depths_of(tags).astype(np.int32)
    parent = _parents(depth)
    born = np.where(parent < 0, taken, taken[parent])
    born[0] = 0
    entered = NodeTable(
        parent=parent,
        move=np.where(parent < 0, NO_MOVE, tags >> loop.MOVE_SHIFT & 3).astype(np.uint8),
        depth=depth,
        side=np.zeros(len(tags), np.uint8),
        kind=np.full(len(tags), FRONTIER, np.uint8),
        g=depth,
        h=(tags >> loop.H_SHIFT & loop.H_MASK).astype(np.int16),
        f=(tags >> loop.F_SHIFT) / TENTHS,
        born=born,
        taken=taken,
        dropped=np.array([*first_steps, _NEVER])[np.searchsorted(first_steps, taken, "right")],
        tiles=_tiles(trace.puzzle.start, parent, depth, (tags & loop.ARRIVAL_MASK) // WAYS_IN).__getitem__,
        never=_NEVER,
        last_step=last_step,
        iterations=tuple(
            DrawnIteration(iteration.first_step, tenths(iteration.bound), levels.cut_at)
            for iteration, levels in zip(begun, top_levels, strict=True)
        ),
    )
    additions = _never_entered(trace, entered, last_step, top_levels[-1].depth, found)
    return with_children(entered, additions, trace.options.order)
