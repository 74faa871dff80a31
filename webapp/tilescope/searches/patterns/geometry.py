"""Makes the small tables that index every pattern of one size on one shape of board."""

import math
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np

from tilescope.puzzle.board import Shape
from tilescope.searches.arrays import Array
from tilescope.searches.kernels import pattern_build
from tilescope.searches.kernels import pattern_index as index


def pack_labels(labels: tuple[int, ...]) -> int:
    return sum(label << index.LABEL_BITS * position for position, label in enumerate(labels))


class Geometry:
    """Descriptors point into the arrays that a geometry holds, so it must outlive them."""

    def __init__(self, shape: Shape, tiles: int) -> None:
        self.tiles, self.orders = tiles, math.factorial(tiles)
        self._arrays: dict[int, Array] = {}
        self._descriptor = np.zeros(index.DESCRIPTOR_SIZE, np.int64)
        self._descriptor[[index.COLS, index.CELLS, index.TILES]] = shape.cols, shape.cells, tiles
        self._rank_orders()
        self.block_sets = self._number_blocks(self._rank_sets(shape.cells), shape.cells)
        self.words_per_order = math.ceil(len(self.block_sets) / 64)
        self._descriptor[index.STRIDE] = 64 * self.words_per_order
        self._descriptor[list(self._arrays)] = [array.ctypes.data for array in self._arrays.values()]

    def _rank_orders(self) -> None:
        """Make the two tables that sum to the lexicographic rank of a sequence of labels."""
        labels, in_head = range(self.tiles), min(self.tiles, index.HEAD_LABELS)
        heads, tails = np.zeros((2, 1 << index.LABEL_BITS * index.HEAD_LABELS), np.uint16)
        for rank, head in enumerate(permutations(labels, in_head)):
            heads[pack_labels(head)] = rank * math.factorial(self.tiles - in_head)
        for chosen in combinations(labels, self.tiles - in_head):
            for rank, tail in enumerate(permutations(chosen)):
                tails[pack_labels(tail)] = rank
        self._arrays |= {index.HEAD_ORDERS: heads, index.TAIL_ORDERS: tails}

    def _rank_sets(self, cells: int) -> Array:
        """List the sets of cells in ascending order, and make the two tables that sum to a set's rank."""
        lows = np.arange(1 << min(cells, index.LOW_CELLS))
        by_size = [lows[np.bitwise_count(lows) == size] for size in range(self.tiles + 1)]
        low_ranks = np.zeros(len(lows), np.uint16)
        for group in by_size:
            low_ranks[group] = np.arange(len(group))
        # Each set of high cells has a run of sets, one for each way to place the other tiles on low cells.
        runs = [
            by_size[self.tiles - high.bit_count()] | (high << index.LOW_CELLS)
            if high.bit_count() <= self.tiles
            else lows[:0]
            for high in range(1 << max(cells - index.LOW_CELLS, 0))
        ]
        high_ranks = np.cumsum([0, *map(len, runs)]).astype(np.uint32)
        self._arrays |= {index.LOW_RANKS: low_ranks, index.HIGH_RANKS: high_ranks}
        return np.concatenate(runs)

    def _number_blocks(self, sets: Array, cells: int) -> Array:
        """List each block's set of cells: first one block a set, then one for each pocket of a set."""
        pocket_cells, counts = np.zeros(len(sets), np.uint32), np.empty(len(sets), np.int64)
        pockets = np.zeros((len(sets), cells), np.uint8)
        pattern_build.find_pockets(self._descriptor, sets, pocket_cells, pockets, counts)
        self._arrays |= {
            index.POCKET_CELLS: pocket_cells,
            index.FIRST_POCKETS: (len(sets) + counts.cumsum() - counts).astype(np.uint32),
            index.POCKETS: pockets,
        }
        return np.concatenate([sets, np.repeat(sets, counts)])

    def block(self, occupied: int, blank: int) -> int:
        return pattern_build.block_number(self._descriptor, occupied, blank)

    def descriptor(self, goal_set: int, goal_block: int = 0, bits: Array | None = None) -> Array:
        table = self._descriptor.copy()
        table[index.GOAL_SET], table[index.GOAL] = goal_set, goal_block
        table[index.BITS] = 0 if bits is None else bits.ctypes.data
        return table


geometry = lru_cache(maxsize=8)(Geometry)
