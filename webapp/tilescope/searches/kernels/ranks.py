"""Tables over a whole small puzzle, indexed by Cantor rank."""

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import NO_MOVE, WAYS_IN, Moves
from tilescope.searches.kernels.jit import kernel
from tilescope.searches.kernels.machine import i64
from tilescope.searches.kernels.states import cantor_rank, store_child, tile_at


@kernel
def rank_states(states: Array, cells: int, ranks: Array) -> None:
    for row in range(len(states)):
        ranks[row] = cantor_rank(states, states[row], cells)


@kernel
def walk_downhill(distances: Array, moves: Moves, state: Array, cells: int, blank: int, route: Array) -> int:
    """Fill `route` with the first shortest path in the order of `moves`, and return its length."""
    length = i64(distances[cantor_rank(state, state[0], cells)])
    arrival = blank * WAYS_IN + NO_MOVE
    for made in range(length):
        parent = state[0]
        for index in range(moves.counts[arrival]):
            cell = i64(moves.cells[arrival, index])
            store_child(state, 0, parent, tile_at(state, parent, cell), cell, arrival // WAYS_IN)
            if distances[cantor_rank(state, state[0], cells)] < length - made:
                arrival = moves.arrivals[arrival, index]
                break
        route[made] = arrival % WAYS_IN
    return length
