"""Finding some boards among many, for a search that keeps no record."""

from webapp.search.kernels.jit import Array, kernel
from webapp.search.kernels.machine import at
from webapp.search.kernels.states import same, scramble


@kernel
def match_states(states: Array, wanted: Array, table: Array, matches: Array) -> None:
    """For each state, its row in `wanted`, or -1. `table` is zeroed scratch, a power of two long."""
    last = len(table) - 1
    for row in range(len(wanted)):
        slot = scramble(wanted, wanted[row]) & last
        while table[slot]:
            slot = (slot + 1) & last
        table[slot] = row + 1
    for row in range(len(states)):
        slot = scramble(states, states[row]) & last
        while table[at(slot)] and not same(states, states[row], wanted[table[at(slot)] - 1]):
            slot = (slot + 1) & last
        matches[row] = table[at(slot)] - 1
