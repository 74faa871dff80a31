"""Opens a pattern database for one goal.

A table knows tiles only by their home cells, and patterns that are turned or mirrored copies of each other
share one. So a few tables serve every goal of a shape.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.arrays import Array
from tilescope.searches.encoding import wide_state
from tilescope.searches.kernels.pattern_index import DESCRIPTOR_SIZE
from tilescope.searches.kernels.pattern_lookup import DISTANCE_SHIFT, PATTERNS, Patterns, measure_placements
from tilescope.searches.patterns import files, store
from tilescope.searches.patterns.builder import TableSpec, build_table
from tilescope.searches.patterns.layouts import largest_pattern, partitions, turnings
from tilescope.work import Work


def blank_patterns(count: int, cells: int) -> Patterns:
    """Make the arrays for this many partitions, with every slot unused."""
    slots = PATTERNS * count
    return Patterns(
        tables=np.zeros((slots, DESCRIPTOR_SIZE), np.int64),
        cells=np.zeros((slots, cells), np.uint8),
        sources=np.zeros((slots, cells), np.uint8),
        labels=np.full((slots, cells), -1, np.int8),
        slots=np.zeros((count, cells), np.uint8),
    )


class _Plan(NamedTuple):
    """A plan is the part of a database that is the same for all goals with the blank on one cell."""

    specs: dict[int, TableSpec]
    """This names each slot's table."""
    patterns: Patterns
    """These arrays have no tables yet, and go by a tile's home cell in place of its number."""


@lru_cache(maxsize=256)
def _plan(name: str, shape: Shape, blank: int) -> _Plan:
    chosen = partitions(name, shape, blank)
    specs, patterns = {}, blank_patterns(len(chosen), shape.cells)
    for number, partition in enumerate(chosen):
        for slot, homes in enumerate(partition, number * PATTERNS):
            specs[slot], shown = _shared_table(shape, homes, blank)
            patterns.cells[slot], patterns.sources[slot] = shown, np.argsort(shown)
            patterns.labels[slot, sorted(homes, key=shown.__getitem__)] = range(len(homes))
            patterns.slots[number, homes] = slot
    return _Plan(specs, patterns)


def _shared_table(shape: Shape, homes: list[int], blank: int) -> tuple[TableSpec, list[int]]:
    """Choose one table for all turned copies of a pattern, and give it with where each cell appears in it."""
    return min(
        (TableSpec.of(turned, [shown[home] for home in homes], shown[blank]), shown)
        for turned, shown in turnings(shape)
    )


class Database:
    """A database holds the open tables of some partitions of the tiles, for one goal."""

    def __init__(self, goal: Board, plan: _Plan, tables: dict[TableSpec, Array]) -> None:
        self.goal = goal
        # Descriptors hold raw addresses, which keep nothing alive.
        self._owners = {spec: (spec.geometry, bits) for spec, bits in tables.items()}
        described = {
            spec: geometry.descriptor(spec.homes, spec.goal_block, bits)
            for spec, (geometry, bits) in self._owners.items()
        }
        descriptors = plan.patterns.tables.copy()
        for slot, spec in plan.specs.items():
            descriptors[slot] = described[spec]
        homes = np.frombuffer(goal.tiles, np.uint8).argsort()
        labels, slots = plan.patterns.labels.take(homes, axis=1), plan.patterns.slots.take(homes, axis=1)
        self.patterns = plan.patterns._replace(tables=descriptors, labels=labels, slots=slots)

    @cached_property
    def _tiles_by_slot(self) -> list[tuple[int, ...]]:
        return [tuple(np.flatnonzero(labels >= 0).tolist()) for labels in self.patterns.labels]

    def distances(self, board: Board) -> Array:
        """Give the moves that the tiles of each slot need."""
        placements = np.zeros(len(self.patterns.tables), np.int64)
        measure_placements(self.patterns, wide_state(board), board.blank, placements)
        return placements >> DISTANCE_SHIFT

    def shares(self, board: Board) -> list[list[tuple[tuple[int, ...], int]]]:
        """List, for each partition, each pattern's tiles with the moves that they need."""
        slots = list(zip(self._tiles_by_slot, self.distances(board).tolist(), strict=True))
        return [
            [(tiles, moves) for tiles, moves in slots[first : first + PATTERNS] if tiles]
            for first in range(0, len(slots), PATTERNS)
        ]


def open_database(name: str, goal: Board) -> Work[Database]:
    plan = _plan(name, goal.shape, goal.blank)
    return Database(goal, plan, (yield from store.open_tables(list(plan.specs.values()))))


def unsaved_database(name: str, goal: Board) -> Database:
    """Build a database in memory, and leave the disk alone."""
    plan = _plan(name, goal.shape, goal.blank)
    tables = {spec: build_table(spec, lambda reached: None) for spec in set(plan.specs.values())}
    return Database(goal, plan, tables)


# Planning takes some milliseconds, so both of these first look for any table of the right kind.
def is_open(name: str, goal: Board) -> bool:
    specs, tiles = store.open_specs(), largest_pattern(name, goal.shape)
    likely = any(spec.shape.cells == goal.shape.cells and spec.homes.bit_count() == tiles for spec in specs)
    return likely and specs.issuperset(_plan(name, goal.shape, goal.blank).specs.values())


def is_built(name: str, goal: Board) -> bool:
    """Say whether the tables' files exist. They are checked only when they are opened."""
    turned = Shape(*sorted(goal.shape))  # The table that `_shared_table` chooses has the fewest rows.
    likely = files.any_table(turned, largest_pattern(name, goal.shape))
    return likely and all(map(files.file_stamp, _plan(name, goal.shape, goal.blank).specs.values()))
