"""Looks a whole board up in a pattern database.

A database has several partitions of the tiles. Each gives a sum of its patterns' distances, and h is the
largest sum. Each partition has four slots for its patterns, some of which may be unused.
A slot's placement is one word that holds its occupied cells, its labels and its distance.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64, peek8
from tilescope.searches.kernels.pattern_index import LABEL_BITS, TILES, carry, distance_of, index_of, slide

PATTERNS = 4
"""A partition has this many slots."""
_LABELS_SHIFT, DISTANCE_SHIFT = 32, 56


class Patterns(NamedTuple):
    """These arrays are a pattern database as kernels read it."""

    tables: Array
    """This holds each slot's descriptor."""
    cells: Array
    """A cell appears at `cells[slot][cell]` when the board is turned to suit that slot's table."""
    sources: Array
    """This is the reverse map, from the cells of the turned board to those of the board itself."""
    labels: Array
    """A tile has the label `labels[slot][tile]`, or -1 if it is not in that slot's pattern."""
    slots: Array
    """A tile's pattern is in the slot `slots[partition][tile]`."""


@inline
def placement_of(occupied: int, labels: int) -> int:
    return (labels << _LABELS_SHIFT) | occupied


@inline
def distance_in(placement: int) -> int:
    return placement >> DISTANCE_SHIFT


@inline
def with_distance(placement: int, distance: int) -> int:
    return placement | (distance << DISTANCE_SHIFT)


@inline
def read_pattern(patterns: Patterns, slot: int, state: Array) -> tuple[int, int]:
    """Find the cells that a pattern's tiles occupy on the turned board, and their labels in that order."""
    sources, label_of = patterns.sources[at(slot)], patterns.labels[at(slot)]
    occupied = labels = 0
    for cell in range(len(sources) - 1, -1, -1):
        # Reading a byte is quicker than `wide_tile`. In memory, a word's eight tiles stand in reverse.
        tile = peek8(i64(state.ctypes.data), i64(sources[at(cell)]) ^ 7)
        label = label_of[at(tile)]
        occupied = occupied << 1 | (label >= 0)
        labels = labels << LABEL_BITS | label if label >= 0 else labels
    return occupied, labels


@inline
def after_slide(table: Array, placement: int, source: int, target: int) -> tuple[int, int]:
    """Give a pattern's placement, with distance 0, and its index in the table after a tile slides."""
    source, target = i64(source) & 31, i64(target) & 31
    occupied, before, after = slide(placement & ((1 << _LABELS_SHIFT) - 1), source, target)
    labels = carry((placement & ((1 << DISTANCE_SHIFT) - 1)) >> _LABELS_SHIFT, before, after)
    return placement_of(occupied, labels), index_of(table, occupied, labels, source)


@kernel
def measure_placements(patterns: Patterns, state: Array, blank: int, placements: Array) -> None:
    """Fill in the placement of each slot that is in use, distance included."""
    for slot, table in enumerate(patterns.tables):
        if table[TILES]:
            occupied, labels = read_pattern(patterns, slot, state)
            distance = distance_of(table, occupied, labels, i64(patterns.cells[slot, blank]))
            placements[slot] = with_distance(placement_of(occupied, labels), distance)
