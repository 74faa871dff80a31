"""A whole board against a pattern database.

The board is seen in two views, itself and its mirror image, and h is the larger of their sums.
Each view has up to four patterns, which makes eight slots. A slot's place word holds its occupied cells,
its labels and its distance.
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
    """A descriptor for each slot."""
    views: Array
    """By view: where each CELL appears, each cell's SOURCE, and each tile's SLOT and its LABEL there."""


@inline
def place_of(occupied: int, labels: int) -> int:
    return (labels << _LABELS_SHIFT) | occupied


@inline
def _cells_in(place: int) -> int:
    return place & ((1 << _LABELS_SHIFT) - 1)


@inline
def _labels_in(place: int) -> int:
    return (place & ((1 << DISTANCE_SHIFT) - 1)) >> _LABELS_SHIFT


@inline
def distance_in(place: int) -> int:
    return place >> DISTANCE_SHIFT


@inline
def with_distance(place: int, distance: int) -> int:
    return place | (distance << DISTANCE_SHIFT)


@inline
def read_places(patterns: Patterns, state: Array, cells: int, places: Array) -> None:
    """Fill in each slot's cells and labels, with distance 0."""
    places[:] = 0
    for view in range(VIEWS):
        maps = patterns.views[view]
        for cell in range(cells - 1, -1, -1):
            tile = at(wide_tile(state, i64(maps[SOURCE, cell])))
            if tile:
                slot = at(maps[SLOT, tile])
                labels = (_labels_in(places[slot]) << LABEL_BITS) | maps[LABEL, tile]
                places[slot] = place_of(_cells_in(places[slot]) | (1 << cell), labels)


@inline
def move_place(
    patterns: Patterns, view: int, slot: int, place: int, cell: int, blank: int
) -> tuple[int, int]:
    """As `moved_place`, for a tile that slides from `cell` into the blank on the board itself."""
    shown = patterns.views[view, CELL]
    return moved_place(patterns.tables[at(slot)], place, shown[at(cell)], shown[at(blank)])


@inline
def moved_place(table: Array, place: int, source: int, target: int) -> tuple[int, int]:
    """The place, with distance 0, and the table index after a tile slides."""
    source, target = i64(source) & 31, i64(target) & 31
    occupied, before, after = slide(_cells_in(place), source, target)
    labels = carry(_labels_in(place), before, after)
    return place_of(occupied, labels), index_of(table, occupied, labels, source)


@kernel
def measure_places(patterns: Patterns, state: Array, cells: int, blank: int, places: Array) -> None:
    """Fill in each slot's place, distance included."""
    read_places(patterns, state, cells, places)
    for slot in range(SLOTS):
        table, place = patterns.tables[slot], places[slot]
        if table[TILES]:
            seen_at = i64(patterns.views[slot // PATTERNS, CELL, blank])
            distance = distance_of(table, _cells_in(place), _labels_in(place), seen_at)
            places[slot] = with_distance(place, distance)
