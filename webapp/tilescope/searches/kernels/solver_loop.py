"""Runs IDA* with pattern databases, for when only the answer is wanted.

A lookup is a cache miss. This loop takes a batch of nodes at once, asks for all their children's entries,
and only then reads them, so the misses overlap. That changes the order of the search, which is why
it leaves no trace, but not what lies within a bound, which is why its answer is optimal.

Each partition of the tiles gives a sum, and a child must pass them all. They are tried in turn, so that
most children cost only the first. A table of recent boards cuts off the second route to each.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import GOLDEN, at, copy_row, i64, prefetch
from tilescope.searches.kernels.pattern_index import BITS, next_distance
from tilescope.searches.kernels.pattern_lookup import (
    PATTERNS,
    Patterns,
    after_slide,
    distance_in,
    with_distance,
)
from tilescope.searches.kernels.states import wide_slide, wide_tile

# A node is a row: a wide state, its moves at two bits each, two numbers, and a placement for each pattern.
STATE_WORDS, ROUTE_WORDS = 4, 6
LONGEST_ROUTE = 32 * ROUTE_WORDS
ROUTE = STATE_WORDS
ARRIVAL, G, PLACEMENTS = range(ROUTE + ROUTE_WORDS, ROUTE + ROUTE_WORDS + 3)
MOST_PARTITIONS = 6
# A candidate is a row too: its move, then by partition the placement that the move changes.
_PARENT, _ARRIVAL, _CELL, _BLANK, _TILE, _SLOT, _ENTRY, _CHANGED = range(8)
CANDIDATE_WORDS = _CHANGED + MOST_PARTITIONS
DEPTH, GENERATED = range(2)
BATCH = 16
STACK_ROWS = 3 * BATCH * LONGEST_ROUTE


class Bounds(NamedTuple):
    """These say which nodes one pass over the tree lets in."""

    deepest: Array
    """A node is let in if its g is at most `deepest[h]`."""
    thoroughness: int
    """Less a node's g, this says how well its subtree is searched. It rises from each pass to the next."""


class Workspace(NamedTuple):
    totals: Array
    stack: Array
    batch: Array
    candidates: Array
    alive: Array
    recent: Array
    """These boards were expanded lately. The last byte of each says how well its subtree was searched."""


@kernel
def sweep_tree(
    space: Workspace, patterns: Patterns, moves: Moves, sweep: Bounds, most_generated: int
) -> bool:
    """Search for a while, and say whether the goal was found. It is then the stack's top row."""
    totals, stack, batch, candidates, alive, _ = space
    depth, generated = totals[DEPTH], 0
    found = False
    while depth and generated < most_generated and not found:
        # One node at a time needs little room, so the stack cannot overflow.
        size = min(depth, BATCH if depth < STACK_ROWS - 4 * (BATCH + LONGEST_ROUTE) else 1)
        depth -= size
        count = _list_children(space, moves, depth, size, sweep.thoroughness)
        generated += count
        for partition in range(len(patterns.slots)):
            count = _keep_within(space, patterns, partition, count, sweep.deepest)
        for index in range(count):
            child, row = candidates[at(alive[index])], stack[at(depth)]
            _make_node(row, batch[at(child[_PARENT])], child, patterns)
            prefetch(i64(space.recent.ctypes.data) + 8 * STATE_WORDS * _recent_row(space.recent, row))
            depth += 1
            if not _sum(row, 0):
                found = True
                break
    totals[DEPTH], totals[GENERATED] = depth, generated
    return found


@inline
def _list_children(space: Workspace, moves: Moves, first: int, size: int, thoroughness: int) -> int:
    count = 0
    for parent in range(size):
        node = space.batch[parent]
        copy_row(node, space.stack[at(first + parent)], len(node))
        arrival, blank = at(node[ARRIVAL]), node[ARRIVAL] // WAYS_IN
        is_new = _remember(space.recent, node, thoroughness - node[G])
        # Writing every child, wanted or not, leaves no branch to guess wrong. Only the start has a fourth.
        for index in range(3 if node[G] else 4):
            child, cell = space.candidates[at(count + index)], i64(moves.cells[arrival, index])
            child[_PARENT], child[_ARRIVAL] = parent, moves.arrivals[arrival, index]
            child[_CELL], child[_BLANK], child[_TILE] = cell, blank, wide_tile(node, cell)
            space.alive[at(count + index)] = count + index
        count += moves.counts[arrival] * is_new
    return count


@inline
def _recent_row(recent: Array, node: Array) -> int:
    mixed = 0
    for word in range(STATE_WORDS):
        mixed = (mixed ^ node[word] ^ (node[word] >> 32)) * GOLDEN
    return (mixed >> 36) & (len(recent) - 1)


@inline
def _remember(recent: Array, node: Array, how_well: int) -> bool:
    """Note that this board is being searched, and return False if it was searched as well before."""
    entry = recent[at(_recent_row(recent, node))]
    # Whole boards are compared, since two with one hash would cost the answer its proof.
    differs = (entry[0] ^ node[0]) | (entry[1] ^ node[1]) | (entry[2] ^ node[2]) | ((entry[3] ^ node[3]) >> 8)
    before = 0 if differs else entry[3] & 255
    entry[0], entry[1], entry[2], entry[3] = node[0], node[1], node[2], node[3] | max(how_well, before)
    return how_well > before


@inline
def _keep_within(space: Workspace, patterns: Patterns, partition: int, count: int, deepest: Array) -> int:
    """Drop the candidates that this partition puts past the bound, and return how many are left."""
    candidates, alive = space.candidates, space.alive
    for index in range(count):
        child = candidates[at(alive[index])]
        slot = at(patterns.slots[partition, at(child[_TILE])])
        table, shown = patterns.tables[slot], patterns.cells[slot]
        placement = space.batch[at(child[_PARENT]), at(PLACEMENTS) + slot]
        placement, entry = after_slide(table, placement, shown[at(child[_CELL])], shown[at(child[_BLANK])])
        prefetch(table[BITS] + (entry >> 3))
        child[_SLOT], child[_ENTRY], child[_CHANGED + partition] = slot, entry, placement
    within = 0
    for index in range(count):
        child = candidates[at(alive[index])]
        node, slot = space.batch[at(child[_PARENT])], at(child[_SLOT])
        before = distance_in(node[at(PLACEMENTS) + slot])
        after = next_distance(patterns.tables[slot], child[_ENTRY], before)
        child[_CHANGED + partition] = with_distance(child[_CHANGED + partition], after)
        alive[at(within)] = alive[index]
        within += node[G] < deepest[at(_sum(node, partition) + after - before)]
    return within


@inline
def _sum(node: Array, partition: int) -> int:
    total = 0
    for pattern in range(PATTERNS):
        total += distance_in(node[at(PLACEMENTS + PATTERNS * partition + pattern)])
    return total


@inline
def _make_node(row: Array, parent: Array, child: Array, patterns: Patterns) -> None:
    copy_row(row, parent, len(parent))
    g, move = parent[G], child[_ARRIVAL] - child[_CELL] * WAYS_IN
    wide_slide(row, child[_TILE], child[_CELL], child[_BLANK])
    row[at(ROUTE + (g >> 5))] |= move << (2 * (g & 31))
    row[ARRIVAL], row[G] = child[_ARRIVAL], g + 1
    for partition in range(len(patterns.slots)):
        slot = patterns.slots[partition, at(child[_TILE])]
        row[at(PLACEMENTS + slot)] = child[_CHANGED + partition]
