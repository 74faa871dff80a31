"""Finds the routes by which an iteration of IDA* comes to some boards.

It runs the iteration again, in the same order, but with a second heuristic, the guide. That one
estimates the way to a target board, and leaves out every subtree that cannot get there in time.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64
from tilescope.searches.kernels.refinement import Refinement, refined_change
from tilescope.searches.kernels.states import same, scramble, store, store_child, wide_tile

ARRIVAL, G = range(2)
WAITING, ENTERED, HITS = range(3)


class Pruning(NamedTuple):
    """This holds a heuristic with its bound, and its part of the stack."""

    moves: Moves
    refinement: Refinement
    deepest: Array
    """A node is let in if its g is at most `deepest[h]`."""
    states: Array
    """These are wide states. The last row holds the node being expanded."""
    h: Array


class Walk(NamedTuple):
    """A walk holds all that the search needs in order to go on, and the routes that it has found."""

    totals: Array
    """This counts the nodes WAITING and ENTERED, and the HITS on wanted boards."""
    stack: Array
    """This holds the ARRIVAL and G of each waiting node."""
    route: Array
    """This is the current node's route, with each move as its rank in the order of children."""
    ranks: Array
    """A move's rank in the order of children is `ranks[move]`."""
    wanted: Array
    slots: Array
    """This is a hash table of the rows of `wanted`, each plus one, so that 0 means empty."""
    hit_boards: Array
    hit_routes: Array


@kernel
def index_states(wanted: Array, slots: Array) -> None:
    for row in range(len(wanted)):
        slots[_slot(wanted, slots, wanted[row])] = row + 1


@inline
def _slot(wanted: Array, slots: Array, state: Array) -> int:
    """Find the slot that holds this state, or else the empty one where it would go."""
    slot = scramble(wanted, state) & (len(slots) - 1)
    while slots[at(slot)] and not same(wanted, state, wanted[slots[at(slot)] - 1]):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def walk_routes(walk: Walk, own: Pruning, guide: Pruning, until: Array, most_nodes: int) -> bool:
    """Search on for a while, or until the hits are full. Say whether all routes up to `until` are seen."""
    totals, stack, route = walk.totals, walk.stack, walk.route
    for _ in range(most_nodes):
        top = totals[WAITING] - 1
        if top < 0:
            return True
        arrival, g = stack[top, ARRIVAL], stack[top, G]
        if g:
            route[g - 1] = walk.ranks[arrival % WAYS_IN]
        if _comes_after(route[:g], until):
            return True
        if totals[HITS] == len(walk.hit_boards):
            break
        found = walk.slots[_slot(walk.wanted, walk.slots, own.states[top])]
        if found:
            walk.hit_boards[totals[HITS]] = found - 1
            for depth in range(len(route)):
                walk.hit_routes[totals[HITS], depth] = route[depth] if depth < g else 0
            totals[HITS] += 1
        own_h, guide_h = _take(own, top), _take(guide, top)
        for child in range(i64(own.moves.counts[arrival]) - 1, -1, -1):
            if _make(own, top, arrival, child, own_h) > g and _make(guide, top, arrival, child, guide_h) > g:
                stack[top, ARRIVAL], stack[top, G] = own.moves.arrivals[arrival, child], g + 1
                top += 1
        totals[WAITING] = top
        totals[ENTERED] += 1
    return False


@inline
def _comes_after(route: Array, other: Array) -> bool:
    for depth in range(min(len(route), len(other))):
        if route[depth] != other[depth]:
            return route[depth] > other[depth]
    return len(route) > len(other)


@inline
def _take(pruning: Pruning, row: int) -> int:
    """Copy a node to the last row, since its children will overwrite it, and return its h."""
    store(pruning.states, len(pruning.states) - 1, pruning.states[at(row)])
    return pruning.h[at(row)]


@inline
def _make(pruning: Pruning, row: int, arrival: int, child: int, parent_h: int) -> int:
    """Write a child to this row, and return the highest g at which it is let in."""
    states, parent = pruning.states, pruning.states[-1]
    cell, blank = i64(pruning.moves.cells[at(arrival), at(child)]), arrival // WAYS_IN
    tile = wide_tile(parent, cell)
    store_child(states, row, parent, tile, cell, blank)
    h = parent_h + pruning.moves.h_changes[at(arrival), at(child), at(tile)]
    h += refined_change(states, pruning.refinement, parent, states[at(row)], tile, cell, blank)
    pruning.h[at(row)] = h
    return pruning.deepest[at(h)]
