"""IDA* with a pattern database, for when only the answer is wanted.

A lookup is a cache miss. This loop takes a batch of nodes at once, asks for all their children's entries,
and only then reads them, so the misses overlap. That changes the order of the search, which is why
it leaves no trace, but not what lies within a bound, which is why its answer is optimal.
"""

from typing import NamedTuple

from webapp.search.kernels.children import WAYS_IN, Moves
from webapp.search.kernels.jit import Array, kernel
from webapp.search.kernels.machine import at, copy_row, i64, prefetch
from webapp.search.kernels.pattern_index import BITS, next_distance
from webapp.search.kernels.pattern_lookup import (
    SLOT,
    SLOTS,
    VIEWS,
    Patterns,
    distance_in,
    move_place,
    with_distance,
)
from webapp.search.kernels.states import wide_slide, wide_tile

# A node is a row: a wide state, its pattern places, its moves at two bits each, and four small numbers.
PLACES, ROUTE = 4, 4 + SLOTS
ROUTE_WORDS = 4
LONGEST_ROUTE = 32 * ROUTE_WORDS
ARRIVAL, G, SUM = ROUTE + ROUTE_WORDS, ROUTE + ROUTE_WORDS + 1, ROUTE + ROUTE_WORDS + 2
NODE_WORDS = SUM + VIEWS
# A candidate is a row too: its parent in the batch, and by view its slot, place, table index and sum.
_PARENT, _ARRIVAL, _SLOT, _PLACE, _INDEX, _SUM = 0, 1, 2, 4, 6, 8
CANDIDATE_WORDS = 10
DEPTH, GENERATED = range(2)
BATCH = 12
STACK_ROWS = 3 * BATCH * LONGEST_ROUTE


class Workspace(NamedTuple):
    totals: Array
    stack: Array
    batch: Array
    candidates: Array
    kept: Array


@kernel
def sweep_bound(space: Workspace, patterns: Patterns, moves: Moves, bound: int, most_generated: int) -> bool:
    """Search within the bound for a while. True if the goal was found: it is then the stack's top row."""
    totals, stack, batch, candidates, kept = space
    depth, generated = totals[DEPTH], totals[GENERATED]
    found = False
    while depth and generated < most_generated and not found:
        # One node at a time needs little room, so the stack cannot overflow.
        size = min(depth, BATCH if depth < STACK_ROWS - 4 * (BATCH + LONGEST_ROUTE) else 1)
        depth -= size
        count = 0
        for parent in range(size):
            node = batch[parent]
            copy_row(node, stack[at(depth + parent)], NODE_WORDS)
            arrival, blank = at(node[ARRIVAL]), node[ARRIVAL] // WAYS_IN
            for index in range(moves.counts[arrival]):
                child, cell = candidates[at(count)], i64(moves.cells[arrival, index])
                child[_PARENT], child[_ARRIVAL] = parent, moves.arrivals[arrival, index]
                tile = at(wide_tile(node, cell))
                for view in range(VIEWS):
                    slot = i64(patterns.views[view, SLOT, tile])
                    place, entry = move_place(patterns, view, slot, node[at(PLACES + slot)], cell, blank)
                    prefetch(patterns.tables[at(slot), BITS] + (entry >> 3))
                    child[_SLOT + view], child[_PLACE + view], child[_INDEX + view] = slot, place, entry
                count += 1
        generated += count

        within = 0
        for index in range(count):
            child = candidates[index]
            node = batch[at(child[_PARENT])]
            for view in range(VIEWS):
                slot = child[_SLOT + view]
                before = distance_in(node[at(PLACES + slot)])
                after = next_distance(patterns.tables[at(slot)], child[_INDEX + view], before)
                child[_PLACE + view] = with_distance(child[_PLACE + view], after)
                child[_SUM + view] = node[SUM + view] + after - before
            kept[at(within)] = index
            within += node[G] + max(child[_SUM], child[_SUM + 1]) < bound

        for index in range(within):
            child = candidates[at(kept[index])]
            node, row = batch[at(child[_PARENT])], stack[at(depth)]
            copy_row(row, node, NODE_WORDS)
            cell, g = at(child[_ARRIVAL]) // at(WAYS_IN), node[G]
            wide_slide(row, wide_tile(node, i64(cell)), i64(cell), node[ARRIVAL] // WAYS_IN)
            row[at(ROUTE + (g >> 5))] |= (child[_ARRIVAL] - i64(cell) * WAYS_IN) << (2 * (g & 31))
            row[ARRIVAL], row[G] = child[_ARRIVAL], g + 1
            for view in range(VIEWS):
                row[at(PLACES + child[_SLOT + view])], row[SUM + view] = (
                    child[_PLACE + view],
                    child[_SUM + view],
                )
            depth += 1
            if not child[_SUM]:
                found = True
                break
    totals[DEPTH], totals[GENERATED] = depth, generated
    return found
