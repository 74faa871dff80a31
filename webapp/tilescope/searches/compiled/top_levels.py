"""Notes the upper levels of each iteration while a compiled IDA* runs, for its picture."""

from typing import NamedTuple

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.kernels import deepening_loop as loop

MOST_NODES = 400_000
_NODE_BYTES = 16


def depths_of(tags: Array) -> Array:
    depths: Array = tags >> loop.G_SHIFT & loop.G_MASK
    return depths


class Levels(NamedTuple):
    """These are the nodes that one iteration entered, down to some depth."""

    depth: int
    parts: list[Array]
    """Each part is an array with a row of steps above a row of tags."""

    def joined(self) -> Array:
        return np.hstack(list(self.parts))  # The search may add a part meanwhile.

    @property
    def cut_at(self) -> int | None:
        """Give the deepest level that is kept, or None if they all are."""
        return self.depth if self.depth < loop.G_MASK else None


class TopLevels:
    """This keeps each iteration's levels. When full, it cuts the largest iterations' deepest levels off."""

    def __init__(self, wanted: bool) -> None:
        self._first_depth = loop.G_MASK if wanted else -1
        self.iterations: list[Levels] = []
        self._sizes: list[int] = []

    @property
    def nbytes(self) -> int:
        return _NODE_BYTES * sum(self._sizes)

    def begin_iteration(self) -> None:
        self.iterations.append(Levels(self._first_depth, []))
        self._sizes.append(0)

    def add(self, steps: Array, tags: Array) -> None:
        self.iterations[-1].parts.append(np.array([steps, tags]))
        self._sizes[-1] += len(steps)
        if sum(self._sizes) > MOST_NODES:
            self._prune()

    def _prune(self) -> None:
        """Cut the deepest level off whichever iteration is largest, until half of the room is free."""
        sizes, pruned = self._sizes, {}
        while sum(sizes) > max(MOST_NODES // 2, len(sizes)):
            largest = sizes.index(max(sizes))
            if largest not in pruned:
                nodes = self.iterations[largest].joined()
                depths = depths_of(nodes[1])
                pruned[largest] = nodes, depths, np.bincount(depths).tolist()
            *_, level_sizes = pruned[largest]
            sizes[largest] -= level_sizes.pop()
        for index, (nodes, depths, level_sizes) in pruned.items():
            deepest = len(level_sizes) - 1
            self.iterations[index] = Levels(deepest, [nodes.compress(depths <= deepest, axis=1)])
