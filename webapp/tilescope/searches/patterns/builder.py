"""Builds one pattern table."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count, permutations, repeat
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Shape
from tilescope.searches.arrays import Array, zeros
from tilescope.searches.kernels import pattern_build
from tilescope.searches.patterns.geometry import Geometry, geometry, pack_labels

_WORDS_PER_TASK = 1 << 18


class TableSpec(NamedTuple):
    """This tells one table from all others."""

    shape: Shape
    homes: int
    """This has a bit set for each home cell of the pattern."""
    goal_block: int

    @classmethod
    def of(cls, shape: Shape, homes: list[int], blank: int) -> "TableSpec":
        occupied = sum(1 << home for home in homes)
        return cls(shape, occupied, geometry(shape, len(homes)).block(occupied, blank))

    @property
    def geometry(self) -> Geometry:
        return geometry(self.shape, self.homes.bit_count())

    @property
    def entries(self) -> int:
        return len(self.geometry.block_sets) * self.geometry.orders

    @property
    def nbytes(self) -> int:
        return 8 * self.geometry.orders * self.geometry.words_per_order


def build_table(spec: TableSpec, report: Callable[[int], None]) -> Array:
    """Build a table by searching from the goal, and `report` the entries reached as it goes."""
    by_block = _search_from_goal(spec, report)
    by_order = np.empty((spec.geometry.orders, spec.geometry.words_per_order), np.int64)
    pattern_build.transpose_bits(by_block, by_order, np.empty(64, np.int64))
    return by_order.reshape(-1).view(np.uint8)


def _tabulate_moves(spec: TableSpec) -> tuple[Array, Array, Array]:
    """Give each block's neighbours and parity, and the order that each rotation makes of each order."""
    space = spec.geometry
    table, blocks = space.descriptor(spec.homes), len(space.block_sets)
    edges, parities = np.empty((blocks, 4 * space.tiles + 1), np.int32), np.empty(blocks, np.uint8)
    pattern_build.list_edges(table, space.block_sets, edges, parities)
    rotations = np.empty((space.tiles**2, space.orders), np.uint16)
    labels = np.fromiter(map(pack_labels, permutations(range(space.tiles))), np.int64)
    pattern_build.fill_rotations(table, labels, rotations)
    return edges, parities, rotations


def _search_from_goal(spec: TableSpec, report: Callable[[int], None]) -> Array:
    """Search breadth first on all cores, and give a row of bits for each block."""
    edges, parities, rotations = _tabulate_moves(spec)
    blocks, words = len(edges), math.ceil(spec.geometry.orders / 64)
    settled, bits = zeros((blocks, words), np.int64), zeros((blocks, words), np.int64)
    flood = pattern_build.Flood(settled, bits, np.zeros((blocks, 2), np.int64))
    bits[spec.goal_block, 0] = flood.tallies[spec.goal_block] = reached = 1
    # The entries at one distance all lie in blocks of that distance's parity.
    task_count = 1 + bits.size // _WORDS_PER_TASK
    tasks = [np.array_split(np.flatnonzero(parities == parity), task_count) for parity in (0, 1)]

    def spread(some_blocks: Array, distance: int) -> int:
        marks = np.zeros(64 * words, np.uint8)
        return pattern_build.spread_wave(flood, some_blocks, edges, rotations, marks, distance)

    with ThreadPoolExecutor(os.cpu_count()) as workers:
        for distance in count(1):
            for found in workers.map(spread, tasks[distance % 2], repeat(distance)):
                reached += found
                report(reached)
            if not flood.tallies[:, 0].any():
                break
    return bits
