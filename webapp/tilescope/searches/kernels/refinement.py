"""Works out what a sum over tiles leaves out of h: linear conflicts and pattern databases, on wide states."""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import at, count_ones, i64
from tilescope.searches.kernels.pattern_index import index_of, next_distance
from tilescope.searches.kernels.pattern_lookup import PATTERNS, Patterns, read_pattern
from tilescope.searches.kernels.states import State, wide_tile

TILE_SUM, LINEAR_CONFLICT, PATTERN_SUM = range(3)


class Refinement(NamedTuple):
    """A refinement holds what a heuristic needs beyond a sum over tiles."""

    kind: int
    rows: int
    cols: int
    homes: Array
    """`homes[tile]` gives a tile's goal row and goal column."""
    patterns: Patterns
    """A heuristic has two partitions, so each slot's distance is one byte of a state's last word."""


@inline
def line_conflicts(refinement: Refinement, state: Array, axis: int, line: int) -> int:
    """Count the fewest tiles that must leave this row (axis 0) or column, so that the rest can pass."""
    cols = refinement.cols
    first, stride, length = (line, cols, refinement.rows) if axis else (line * cols, 1, cols)
    at_home = ends = 0
    for offset in range(length):
        tile = at(wide_tile(state, first + offset * stride))
        if tile and refinement.homes[tile, at(axis)] == line:
            # Patience sorting in a bit set: the longest rising run is as long as `ends` has bits.
            bit = 1 << refinement.homes[tile, at(1 - axis)]
            above = ends & -bit
            ends ^= bit | (above & -above)
            at_home += 1
    return at_home - count_ones(ends)


@inline
def refined_change(
    states: Array, refinement: Refinement, parent: State, child: State, tile: int, cell: int, blank: int
) -> int:
    """Work out the change in h from parent to child that the sum over tiles misses."""
    if states.ndim == 1:
        return 0
    if refinement.kind == PATTERN_SUM:
        return _pattern_change(refinement.patterns, child, tile, cell)
    if refinement.kind == TILE_SUM:
        return 0
    # Only the tile's own goal line can change, and only if the tile enters or leaves it.
    axis = i64(abs(cell - blank) == 1)
    line = i64(refinement.homes[at(tile), at(axis)])
    cols = refinement.cols
    if line not in ((cell % cols, blank % cols) if axis else (cell // cols, blank // cols)):
        return 0
    return 2 * (
        line_conflicts(refinement, child, axis, line) - line_conflicts(refinement, parent, axis, line)
    )


@inline
def _pattern_change(patterns: Patterns, child: Array, tile: int, blank: int) -> int:
    """Update the distances that a child has copied from its parent, and return the change in h."""
    before = child[-1]
    for partition in range(2):
        slot = i64(patterns.slots[partition, at(tile)])
        table, distance = patterns.tables[at(slot)], (before >> (8 * slot)) & 255
        occupied, labels = read_pattern(patterns, slot, child)
        index = index_of(table, occupied, labels, i64(patterns.cells[at(slot), at(blank)]))
        child[-1] += (next_distance(table, index, distance) - distance) << (8 * slot)
    return _larger_sum(child[-1]) - _larger_sum(before)


@inline
def _larger_sum(distances: int) -> int:
    """Add up each partition's four bytes by one multiplication, and return the larger sum."""
    sums = distances * 0x01010101
    return max((sums >> 24) & 255, (((distances >> (8 * PATTERNS)) * 0x01010101) >> 24) & 255)
