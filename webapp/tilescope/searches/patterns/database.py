"""Opens a pattern database for one goal.

Tiles are relabelled by their home cells and the board is flipped until the goal's blank lies in the top
left quarter, so a few tables serve every goal of a shape.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.encoding import Encoding
from tilescope.searches.kernels import pattern_lookup as lookup
from tilescope.searches.kernels.pattern_index import DESCRIPTOR_SIZE
from tilescope.searches.kernels.pattern_lookup import PATTERNS, SLOTS, VIEWS, Patterns
from tilescope.searches.patterns import store
from tilescope.searches.patterns.builder import TableSpec, unsaved_tables
from tilescope.searches.patterns.layouts import partition, views
from tilescope.work import Work

NO_PATTERNS = Patterns(np.zeros((0, DESCRIPTOR_SIZE), np.int64), np.zeros((0, 4, 0), np.uint8))


class _Plan(NamedTuple):
    views: Array
    specs: dict[int, TableSpec]
    groups: dict[int, tuple[int, ...]]
    """These two give each slot's table, and its tiles."""


@lru_cache(maxsize=256)
def _plan(name: str, goal: Board) -> _Plan:
    plan = _Plan(np.zeros((VIEWS, 4, goal.shape.cells), np.uint8), {}, {})
    for view, (shape, sources) in enumerate(views(goal.shape, goal.blank)):
        maps = plan.views[view]
        maps[lookup.SOURCE], maps[lookup.CELL] = sources, np.argsort(sources)
        blank = int(maps[lookup.CELL, goal.blank])
        for slot, cells in enumerate(partition(name, shape, blank), view * PATTERNS):
            tiles = [goal.tiles[sources[cell]] for cell in cells]
            maps[lookup.SLOT, tiles], maps[lookup.LABEL, tiles] = slot, range(len(tiles))
            plan.specs[slot] = TableSpec.of(shape, cells, blank)
            plan.groups[slot] = tuple(sorted(tiles))
    return plan


def describe(slots: int, specs: dict[int, TableSpec], tables: dict[TableSpec, Array]) -> tuple[Array, object]:
    """Make each slot's descriptor. These hold raw addresses, so the caller must keep their owners too."""
    owners = {spec: (spec.geometry, bits) for spec, bits in tables.items()}
    descriptors = np.zeros((slots, DESCRIPTOR_SIZE), np.int64)
    for slot, spec in specs.items():
        space, bits = owners[spec]
        descriptors[slot] = space.descriptor(spec.homes, spec.goal_block, bits)
    return descriptors, owners


class Database:
    def __init__(self, goal: Board, plan: _Plan, tables: dict[TableSpec, Array]) -> None:
        self.goal = goal
        self._groups = plan.groups
        descriptors, self._owners = describe(SLOTS, plan.specs, tables)
        self.patterns = Patterns(descriptors, plan.views)

    def places(self, board: Board) -> Array:
        placements = np.empty(SLOTS, np.int64)
        state = Encoding(board.shape, wide=True).encode([board])[0]
        lookup.measure_placements(self.patterns, state, board.shape.cells, board.blank, placements)
        return placements

    def distances(self, board: Board) -> Array:
        return self.places(board) >> lookup.DISTANCE_SHIFT

    def shares(self, board: Board) -> list[list[tuple[tuple[int, ...], int]]]:
        """List, for each view, each pattern's tiles with the moves that they need."""
        distances = self.distances(board).tolist()
        return [
            [(tiles, distances[slot]) for slot, tiles in self._groups.items() if slot // PATTERNS == view]
            for view in range(VIEWS)
        ]


def table_specs(name: str, goal: Board) -> list[TableSpec]:
    return list(_plan(name, goal).specs.values())


def open_database(name: str, goal: Board) -> Work[Database]:
    return Database(goal, _plan(name, goal), (yield from store.open_tables(table_specs(name, goal))))


def unsaved_database(name: str, goal: Board) -> Database:
    return Database(goal, _plan(name, goal), unsaved_tables(table_specs(name, goal)))
