"""The nodes of a compiled IDA* or IDDFS, which keeps none: it is run again, and noted as deep as fits."""

from itertools import pairwise

import numpy as np

from webapp.pictures.layout import levels_of
from webapp.pictures.nodes import MADE_GOAL, NO_MOVE, QUEUED, Addition, Iteration, Nodes, with_children
from webapp.search.deepening_search import DeepeningSearch
from webapp.search.kernels import deepening_loop as loop
from webapp.search.kernels.jit import Array
from webapp.search.progress import Progress, Work
from webapp.search.values import TENTHS, tenths
from webapp.trace.deepening_trace import DeepeningTrace
from webapp.trace.frame import Paging

MOST_NODES = 400_000
_NEVER = 2**53
_BYTES_PER_NODE = 150
_CHUNK = 1 << 16


def _depths(tags: Array) -> Array:
    depths: Array = tags >> loop.G_SHIFT & loop.G_MASK
    return depths


class _Sweep:
    """The nodes that one iteration entered, down to a depth that shrinks as they grow too many."""

    def __init__(self, first: int, bound: int) -> None:
        self.first, self.bound = first, bound
        self.depth = loop.G_MASK
        self.count = 0
        self.parts: list[tuple[Array, ...]] = []

    @property
    def iteration(self) -> Iteration:
        return Iteration(self.first, tenths(self.bound), self.depth if self.depth < loop.G_MASK else None)

    def note(self, first: int, states: Array, tags: Array) -> None:
        kept = np.flatnonzero(_depths(tags) <= self.depth)
        self.parts.append((first + kept, states[kept], tags[kept]))
        self.count += len(kept)

    def drop_deepest_level(self) -> None:
        steps, states, tags = map(np.concatenate, zip(*self.parts, strict=True))
        self.depth = int(_depths(tags).max()) - 1
        kept = _depths(tags) <= self.depth
        self.parts, self.count = [(steps[kept], states[kept], tags[kept])], int(kept.sum())


def _sweeps(search: DeepeningSearch, last_step: int, most: int) -> Work[list[_Sweep]]:
    sweeps: list[_Sweep] = []
    for iteration in [iteration for iteration in search.iterations if iteration.first_step <= last_step]:
        sweep = _Sweep(iteration.first_step, iteration.bound)
        sweeps.append(sweep)
        for first, states, tags in search.entered(
            sweep.first, min(search.last_step(iteration), last_step), _CHUNK
        ):
            sweep.note(first, states, tags)
            while (count := sum(one.count for one in sweeps)) > max(most, len(sweeps)):
                max(sweeps, key=lambda one: one.count).drop_deepest_level()
            yield Progress("Drawing", first, total=last_step, nbytes=count * _BYTES_PER_NODE)
    return sweeps


def _parents(depths: Array) -> Array:
    """In depth-first order, a node's parent is the last one before it that is one level up."""
    parents, levels = np.full(len(depths), -1, np.int32), levels_of(depths)
    for above, level in pairwise(levels):
        parents[level] = above[above.searchsorted(level) - 1]
    return parents


def _never_entered(trace: DeepeningTrace, nodes: Nodes, step: int, deepest: int) -> list[Addition]:
    """The frontier at the last step, and a goal that ended the search as it was made."""
    frame = trace.frame(step, Paging(length=4 * int(nodes.depth.max()) + 4096))
    children = {(c.node.depth, c.node.move): (c.node, MADE_GOAL) for c in frame.children if c.fate == "goal"}
    children |= {(node.depth, node.move): (node, QUEUED) for node in frame.frontier.items}
    latest = [int(level[-1]) for level in levels_of(nodes.depth)]
    return [Addition(latest[depth - 1], *child) for (depth, _), child in children.items() if depth <= deepest]


def deepening_nodes(trace: DeepeningTrace, last_step: int, most: int = MOST_NODES) -> Work[Nodes]:
    """Each iteration is a tree of its own, whose nodes are dropped when the next begins."""
    last_step = max(last_step, 1)
    sweeps = yield from _sweeps(trace.search, last_step, most)
    parts = [part for sweep in sweeps for part in sweep.parts]
    taken, states, tags = map(np.concatenate, zip(*parts, strict=True))
    depth = _depths(tags).astype(np.int32)
    parent = _parents(depth)
    born = np.where(parent < 0, taken, taken[parent])
    born[0] = 0
    entered = Nodes(
        parent=parent,
        move=np.where(parent < 0, NO_MOVE, tags >> loop.MOVE_SHIFT & 3).astype(np.uint8),
        depth=depth,
        side=np.zeros(len(tags), np.uint8),
        kind=np.full(len(tags), QUEUED, np.uint8),
        g=depth,
        h=(tags >> loop.H_SHIFT & loop.H_MASK).astype(np.int16),
        f=(tags >> loop.F_SHIFT) / TENTHS,
        born=born,
        taken=taken,
        dropped=np.repeat(
            [*(sweep.first for sweep in sweeps[1:]), _NEVER], [sweep.count for sweep in sweeps]
        ),
        tiles=trace.encoding.tiles(states).__getitem__,
        never=_NEVER,
        last_step=last_step,
        iterations=tuple(sweep.iteration for sweep in sweeps),
    )
    additions = _never_entered(trace, entered, last_step, sweeps[-1].depth)
    return with_children(entered, additions, trace.options.order)
