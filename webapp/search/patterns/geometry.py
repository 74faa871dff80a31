"""The small tables that index every pattern of one size on one shape of board."""

import math
from functools import lru_cache

import numpy as np

from webapp.puzzle.board import Shape
from webapp.search.kernels import pattern_build
from webapp.search.kernels import pattern_index as index
from webapp.search.kernels.jit import Array


class Geometry:
    """Descriptors point into this object's arrays, so it must outlive them."""

    def __init__(self, shape: Shape, tiles: int) -> None:
        self.shape, self.tiles = shape, tiles
        self.orders = math.factorial(tiles)
        self.words = -(-self.orders // 64)
        sets = self._rank_sets()
        self._blocks = np.zeros((len(sets), shape.cells), np.uint32)
        self._rotations = np.zeros((tiles * tiles, self.orders), np.uint16)
        block_sets = np.empty(len(sets) * (shape.cells - tiles), np.int64)
        count = pattern_build.number_blocks(self.descriptor(), sets, self._blocks, block_sets)
        self.block_sets = block_sets[:count].copy()
        pattern_build.fill_rotations(self.descriptor(), self._rotations)

    def _rank_sets(self) -> Array:
        """List the sets of cells in ascending order, and make the two tables that sum to a set's rank."""
        lows = np.arange(1 << min(self.shape.cells, index.LOW_BITS))
        by_size = [lows[np.bitwise_count(lows) == size] for size in range(self.tiles + 1)]
        self._low_ranks = np.zeros(len(lows), np.uint16)
        for group in by_size:
            self._low_ranks[group] = np.arange(len(group))
        runs = [
            by_size[self.tiles - high.bit_count()] | (high << index.LOW_BITS)
            if high.bit_count() <= self.tiles
            else lows[:0]
            for high in range(1 << max(self.shape.cells - index.LOW_BITS, 0))
        ]
        self._high_ranks = np.cumsum([0, *map(len, runs)]).astype(np.uint32)
        return np.concatenate(runs)

    def block(self, occupied: int, blank: int) -> int:
        high, low = divmod(occupied, 1 << index.LOW_BITS)
        return int(self._blocks[self._high_ranks[high] + self._low_ranks[low], blank])

    def descriptor(self, goal_set: int = 0, goal_block: int = 0, bits: Array | None = None) -> Array:
        fields = {
            index.COLS: self.shape.cols,
            index.CELLS: self.shape.cells,
            index.TILES: self.tiles,
            index.ORDERS: self.orders,
            index.STRIDE: 64 * self.words,
            index.LOW_RANKS: self._low_ranks.ctypes.data,
            index.HIGH_RANKS: self._high_ranks.ctypes.data,
            index.BLOCKS: self._blocks.ctypes.data,
            index.ROTATIONS: self._rotations.ctypes.data,
            index.BITS: 0 if bits is None else bits.ctypes.data,
            index.GOAL: goal_block * 64 * self.words,
            index.GOAL_SET: goal_set,
        }
        return np.array([fields[field] for field in range(index.DESCRIPTOR_SIZE)], np.int64)


geometry = lru_cache(maxsize=8)(Geometry)
