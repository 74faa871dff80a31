"""Looks a whole board up in a pattern database.

The board is seen in two views, itself and its mirror image, and h is the larger of their sums.
Each view has up to four patterns, which makes eight slots. A slot's placement is one word that holds its
occupied cells, its labels and its distance.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64
from tilescope.searches.kernels.pattern_index import LABEL_BITS, TILES, carry, distance_of, index_of, slide
from tilescope.searches.kernels.states import wide_tile

VIEWS, PATTERNS = 2, 4
SLOTS = VIEWS * PATTERNS
CELL, SOURCE, SLOT, LABEL = range(4)
_LABELS_SHIFT, DISTANCE_SHIFT = 32, 56


class Patterns(NamedTuple):
    tables: Array
    """This holds each slot's descriptor."""
    views: Array
    """Each view has four maps: where each CELL appears, its SOURCE, and each tile's SLOT and LABEL."""


@inline
def placement_of(occupied: int, labels: int) -> int:
    return (labels << _LABELS_SHIFT) | occupied


@inline
def _cells_in(placement: int) -> int:
    return placement & ((1 << _LABELS_SHIFT) - 1)


@inline
def _labels_in(placement: int) -> int:
    return (placement & ((1 << DISTANCE_SHIFT) - 1)) >> _LABELS_SHIFT


@inline
def distance_in(placement: int) -> int:
    return placement >> DISTANCE_SHIFT


@inline
def with_distance(placement: int, distance: int) -> int:
    return placement | (distance << DISTANCE_SHIFT)


@inline
def read_placements(patterns: Patterns, state: Array, cells: int, placements: Array) -> None:
    """Fill in each slot's cells and labels, with distance 0."""
    placements[:] = 0
    for view in range(VIEWS):
        maps = patterns.views[view]
        for cell in range(cells - 1, -1, -1):
            tile = at(wide_tile(state, i64(maps[SOURCE, cell])))
            if tile:
                slot = at(maps[SLOT, tile])
                labels = (_labels_in(placements[slot]) << LABEL_BITS) | maps[LABEL, tile]
                placements[slot] = placement_of(_cells_in(placements[slot]) | (1 << cell), labels)


@inline
def move_in_view(
    patterns: Patterns, view: int, slot: int, placement: int, cell: int, blank: int
) -> tuple[int, int]:
    """Do as `after_slide` does, for a slide that is given in the cells of the board itself."""
    shown = patterns.views[view, CELL]
    return after_slide(patterns.tables[at(slot)], placement, shown[at(cell)], shown[at(blank)])


@inline
def after_slide(table: Array, placement: int, source: int, target: int) -> tuple[int, int]:
    """Give a pattern's placement, with distance 0, and its index in the table after a tile slides."""
    source, target = i64(source) & 31, i64(target) & 31
    occupied, before, after = slide(_cells_in(placement), source, target)
    labels = carry(_labels_in(placement), before, after)
    return placement_of(occupied, labels), index_of(table, occupied, labels, source)


@kernel
def measure_placements(patterns: Patterns, state: Array, cells: int, blank: int, placements: Array) -> None:
    """Fill in each slot's placement, distance included."""
    read_placements(patterns, state, cells, placements)
    for slot in range(SLOTS):
        table, placement = patterns.tables[slot], placements[slot]
        if table[TILES]:
            seen_at = i64(patterns.views[slot // PATTERNS, CELL, blank])
            distance = distance_of(table, _cells_in(placement), _labels_in(placement), seen_at)
            placements[slot] = with_distance(placement, distance)
