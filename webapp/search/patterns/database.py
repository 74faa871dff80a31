"""A pattern database for one goal.

Tiles are relabelled by their home cells and the board is flipped until the goal's blank lies in the top
left quarter, so a few tables serve every goal of a shape.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from webapp.puzzle.board import Board, Shape
from webapp.search.encoding import Encoding
from webapp.search.kernels import pattern_lookup as lookup
from webapp.search.kernels.jit import Array
from webapp.search.kernels.pattern_index import DESCRIPTOR_SIZE
from webapp.search.kernels.pattern_lookup import PATTERNS, SLOTS, VIEWS, Patterns
from webapp.search.patterns import files, store
from webapp.search.patterns.builder import TableSpec, build_table
from webapp.search.patterns.geometry import geometry
from webapp.search.patterns.layouts import partition
from webapp.search.progress import Work

NO_PATTERNS = Patterns(np.zeros((0, DESCRIPTOR_SIZE), np.int64), np.zeros((0, 4, 0), np.uint8))


class _Plan(NamedTuple):
    views: Array
    specs: dict[int, TableSpec]
    """By slot."""
    groups: dict[int, tuple[int, ...]]
    """The tiles of each slot."""


@lru_cache(maxsize=256)
def _plan(name: str, goal: Board) -> _Plan:
    rows, cols = goal.shape
    grid = np.arange(goal.shape.cells).reshape(rows, cols)
    blank_row, blank_col = divmod(goal.blank, cols)
    grid = grid[:: -1 if 2 * blank_row >= rows else 1, :: -1 if 2 * blank_col >= cols else 1]
    plan = _Plan(np.zeros((VIEWS, 4, goal.shape.cells), np.uint8), {}, {})
    for view, shown in enumerate((grid, grid.T)):
        shape, sources, maps = Shape(*shown.shape), shown.ravel(), plan.views[view]
        maps[lookup.SOURCE], maps[lookup.CELL] = sources, np.argsort(sources)
        blank = int(maps[lookup.CELL, goal.blank])
        for slot, cells in enumerate(partition(name, shape, blank), view * PATTERNS):
            tiles = [goal.tiles[sources[cell]] for cell in cells]
            maps[lookup.SLOT, tiles], maps[lookup.LABEL, tiles] = slot, range(len(tiles))
            homes = sum(1 << cell for cell in cells)
            plan.specs[slot] = TableSpec(shape, homes, geometry(shape, len(cells)).block(homes, blank))
            plan.groups[slot] = tuple(sorted(tiles))
    return plan


class Database:
    def __init__(self, goal: Board, plan: _Plan, tables: dict[TableSpec, Array]) -> None:
        self.goal = goal
        self._groups = plan.groups
        # The descriptors hold raw addresses of these.
        self._owners = {spec: (spec.geometry, bits) for spec, bits in tables.items()}
        descriptors = np.zeros((SLOTS, DESCRIPTOR_SIZE), np.int64)
        for slot, spec in plan.specs.items():
            space, bits = self._owners[spec]
            descriptors[slot] = space.descriptor(spec.homes, spec.goal_block, bits)
        self.patterns = Patterns(descriptors, plan.views)

    def places(self, board: Board) -> Array:
        places = np.empty(SLOTS, np.int64)
        state = Encoding(board.shape, wide=True).encode([board])[0]
        lookup.measure_places(self.patterns, state, board.shape.cells, board.blank, places)
        return places

    def distances(self, board: Board) -> Array:
        return self.places(board) >> lookup.DISTANCE_SHIFT

    def shares(self, board: Board) -> list[list[tuple[tuple[int, ...], int]]]:
        """For each view, each pattern's tiles with the moves that they need."""
        distances = self.distances(board).tolist()
        return [
            [(tiles, distances[slot]) for slot, tiles in self._groups.items() if slot // PATTERNS == view]
            for view in range(VIEWS)
        ]


def open_database(name: str, goal: Board) -> Work[Database]:
    plan = _plan(name, goal)
    return Database(goal, plan, (yield from store.open_tables(list(plan.specs.values()))))


def unsaved_database(name: str, goal: Board) -> Database:
    plan = _plan(name, goal)
    return Database(
        goal, plan, {spec: build_table(spec, lambda reached: None) for spec in plan.specs.values()}
    )


def _largest_pattern(name: str, shape: Shape) -> int:
    return max(map(len, partition(name, shape, 0)))


# Planning takes some milliseconds, so both of these first look for any table of the right kind.
def is_open(name: str, goal: Board) -> bool:
    specs, tiles = store.open_specs(), _largest_pattern(name, goal.shape)
    likely = any(spec.shape == goal.shape and spec.homes.bit_count() == tiles for spec in specs)
    return likely and specs.issuperset(_plan(name, goal).specs.values())


def is_built(name: str, goal: Board) -> bool:
    """Whether the files are there. Opening them still checks them."""
    likely = files.any_table(goal.shape, _largest_pattern(name, goal.shape))
    return likely and all(map(files.file_stamp, _plan(name, goal).specs.values()))
