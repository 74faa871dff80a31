"""The part of h that a sum over tiles cannot give: linear conflicts and pattern databases.

Both use wide states.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import at, count_ones, i64
from tilescope.searches.kernels.pattern_index import next_distance
from tilescope.searches.kernels.pattern_lookup import PATTERNS, SLOT, VIEWS, Patterns, move_place, read_places
from tilescope.searches.kernels.states import State, wide_tile

TILE_SUM, LINEAR_CONFLICT, PATTERN_SUM = range(3)


class Refinement(NamedTuple):
    """What a heuristic needs beyond a sum over tiles."""

    kind: int
    rows: int
    cols: int
    homes: Array
    """By tile, its goal row and its goal column."""
    patterns: Patterns
    places: Array
    """Scratch: the pattern places of the node being expanded."""


@inline
def line_conflicts(refinement: Refinement, state: Array, axis: int, line: int) -> int:
    """The fewest tiles that must leave this row (axis 0) or column, so that the rest can pass."""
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
def begin_expansion(states: Array, refinement: Refinement, parent: State) -> None:
    if states.ndim == 1:
        return
    if refinement.kind == PATTERN_SUM:
        read_places(refinement.patterns, parent, refinement.rows * refinement.cols, refinement.places)


@inline
def refined_change(
    states: Array, refinement: Refinement, parent: State, child: State, tile: int, cell: int, blank: int
) -> int:
    """The change in h that the sum over tiles misses."""
    if states.ndim == 1:
        return 0
    if refinement.kind == PATTERN_SUM:
        return _pattern_change(refinement, parent, child, tile, cell, blank)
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
def _pattern_change(
    refinement: Refinement, parent: Array, child: Array, tile: int, cell: int, blank: int
) -> int:
    """A state's last word holds its slots' distances, a byte each."""
    patterns, last = refinement.patterns, len(parent) - 1
    for view in range(VIEWS):
        slot = i64(patterns.views[view, SLOT, at(tile)])
        _, index = move_place(patterns, view, slot, refinement.places[at(slot)], cell, blank)
        distance = (parent[last] >> (8 * slot)) & 255
        child[last] += (next_distance(patterns.tables[at(slot)], index, distance) - distance) << (8 * slot)
    return _larger_sum(child[last]) - _larger_sum(parent[last])


@inline
def _larger_sum(distances: int) -> int:
    sums = distances * 0x01010101
    return max((sums >> 24) & 255, (((distances >> (8 * PATTERNS)) * 0x01010101) >> 24) & 255)
