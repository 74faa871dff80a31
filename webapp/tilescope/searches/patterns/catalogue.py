"""Opens the fastest solver's pattern databases: several partitions of the tiles, each of which gives a sum.

Patterns that are turned or mirrored copies of each other share one table. Tiles are numbered as they stand
in the goal, so one catalogue serves every goal whose blank is on the same cell.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.arrays import Array
from tilescope.searches.kernels.pattern_lookup import PATTERNS
from tilescope.searches.kernels.solver_loop import Catalogue
from tilescope.searches.patterns import files, store
from tilescope.searches.patterns.builder import TableSpec, unsaved_tables
from tilescope.searches.patterns.database import describe, table_specs
from tilescope.searches.patterns.layouts import heuristic_of, largest_pattern, partitions, turnings
from tilescope.work import Work


class _CataloguePlan(NamedTuple):
    specs: dict[int, TableSpec]
    """This names each slot's table."""
    cells: Array
    slots: Array
    labels: Array


@lru_cache(maxsize=256)
def _plan(name: str, shape: Shape, blank: int) -> _CataloguePlan:
    chosen = partitions(name, shape, blank)
    goal = Board.of(shape, [*range(1, blank + 1), 0, *range(blank + 1, shape.cells)])
    usual = set(table_specs(heuristic_of(name), goal))
    slots, labels = np.zeros((2, len(chosen), shape.cells), np.uint8)
    plan = _CataloguePlan({}, np.zeros((PATTERNS * len(chosen), shape.cells), np.uint8), slots, labels)
    for index, patterns in enumerate(chosen):
        for slot, homes in enumerate(patterns, index * PATTERNS):
            plan.specs[slot], shown = _shared_table(shape, homes, blank, usual)
            tiles = [home + (home < blank) for home in sorted(homes, key=shown.__getitem__)]
            plan.cells[slot], slots[index, tiles], labels[index, tiles] = shown, slot, range(len(tiles))
    return plan


def _shared_table(
    shape: Shape, homes: list[int], blank: int, usual: set[TableSpec]
) -> tuple[TableSpec, list[int]]:
    """Choose one table for all turned copies of a pattern, a usual one if possible, with its map of cells."""
    copies = [
        (TableSpec.of(turned, [shown[home] for home in homes], shown[blank]), shown)
        for turned, shown in turnings(shape)
    ]
    return min(copies, key=lambda copy: (copy[0] not in usual, copy[0]))


class OpenCatalogue:
    def __init__(self, goal: Board, plan: _CataloguePlan, tables: dict[TableSpec, Array]) -> None:
        self.renumbering = bytes.maketrans(goal.tiles.replace(b"\0", b""), bytes(range(1, len(goal.tiles))))
        descriptors, self._owners = describe(len(plan.cells), plan.specs, tables)
        self.arrays = Catalogue(descriptors, plan.cells, plan.slots, plan.labels)


def narrowed(catalogue: Catalogue, kept: list[int]) -> Catalogue:
    """Copy the catalogue with only these of its partitions."""
    if len(kept) == len(catalogue.slots):
        return catalogue
    slots = [PATTERNS * partition + pattern for partition in kept for pattern in range(PATTERNS)]
    renumbered = catalogue.slots[kept] % PATTERNS + PATTERNS * np.arange(len(kept), dtype=np.uint8)[:, None]
    return Catalogue(catalogue.tables[slots], catalogue.cells[slots], renumbered, catalogue.labels[kept])


def open_catalogue(name: str, goal: Board) -> Work[OpenCatalogue]:
    plan = _plan(name, goal.shape, goal.blank)
    return OpenCatalogue(goal, plan, (yield from store.open_tables(list(plan.specs.values()))))


def unsaved_catalogue(name: str, goal: Board) -> OpenCatalogue:
    plan = _plan(name, goal.shape, goal.blank)
    return OpenCatalogue(goal, plan, unsaved_tables(plan.specs.values()))


# Planning takes some milliseconds, so both of these first look for any table of the right kind.
def is_open(name: str, goal: Board) -> bool:
    specs, tiles = store.open_specs(), largest_pattern(name, goal.shape)
    likely = any(spec.shape.cells == goal.shape.cells and spec.homes.bit_count() == tiles for spec in specs)
    return likely and specs.issuperset(_plan(name, goal.shape, goal.blank).specs.values())


def is_built(name: str, goal: Board) -> bool:
    """Say whether the tables' files exist. They are checked only when they are opened."""
    likely = files.any_table(goal.shape, largest_pattern(name, goal.shape))
    return likely and all(map(files.file_stamp, _plan(name, goal.shape, goal.blank).specs.values()))
