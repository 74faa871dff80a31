"""Keeps the structures that find duplicates. Each maps a board to the first node that held it.

All but the ordered set are buckets with chains, and differ in how a board picks its bucket.
A Cantor rank is a bucket that no two boards share. Entries are node + 1, and 0 ends a chain.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels import avl
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64, prefetch
from tilescope.searches.kernels.states import State, cantor_rank, same, scramble, tile_at

AUTO, CANTOR, CHAINED_HASH, ORDERED_SET = range(4)
HASH_MODULUS = 1_000_003


class VisitedSet(NamedTuple):
    kind: int
    cells: int
    buckets: Array
    chains: Array
    tree: Array
    journal: Array


@inline
def _as_number(states: Array, state: State, cells: int) -> int:
    """Read the board as one number, or as something with the same remainder by HASH_MODULUS."""
    if states.ndim == 1:  # noqa: SIM102 (numba drops a branch only on a plain test)
        if cells <= 10:
            # Decimal digits, a nibble each, are joined in twos, then fours, then eights.
            digits = (state >> (64 - 4 * cells)) & ((1 << (4 * cells)) - 1)
            digits -= (2**4 - 10) * ((digits >> 4) & 0x0F0F0F0F0F)
            digits -= (2**8 - 10**2) * ((digits >> 8) & 0x00FF00FF)
            digits -= (2**16 - 10**4) * ((digits >> 16) & 0xFFFF)
            return digits - (2**32 - 10**8) * (digits >> 32)
    number, base = 0, max(cells, 10)
    for cell in range(cells):
        number = number * base + tile_at(states, state, cell)
        if number >> 55:
            number %= HASH_MODULUS
    return number


@inline
def bucket_of(visited: VisitedSet, states: Array, state: State) -> int:
    if visited.kind == AUTO:
        return (scramble(states, state) * len(visited.buckets)) >> 31
    if visited.kind == CANTOR:
        # With the usual size as a constant, the loop is unrolled.
        if visited.cells == 9:
            return cantor_rank(states, state, 9)
        return cantor_rank(states, state, visited.cells)
    return i64(at(_as_number(states, state, visited.cells)) % at(HASH_MODULUS))


@inline
def expect(visited: VisitedSet, states: Array, node: int) -> None:
    """Start fetching the bucket of a board that will be looked up soon."""
    prefetch(i64(visited.buckets.ctypes.data) + 4 * bucket_of(visited, states, states[at(node)]))


@inline
def find_or_insert(visited: VisitedSet, states: Array, node: int) -> tuple[int, int]:
    """Return the first node with this node's board, inserting it if it is new, and the probes made."""
    if visited.kind == ORDERED_SET:
        return avl.find_or_insert(visited.tree, visited.journal, states, node)
    state = states[at(node)]
    bucket = at(bucket_of(visited, states, state))
    entry, probes = visited.buckets[bucket], 1
    if visited.kind == CANTOR and entry:
        return entry - 1, probes
    while entry:
        probes += 1
        if same(states, state, states[at(entry - 1)]):
            return entry - 1, probes
        entry = visited.chains[at(entry - 1)]
    visited.chains[at(node)] = visited.buckets[bucket]
    visited.buckets[bucket] = node + 1
    return node, probes


@kernel
def insert_nodes(visited: VisitedSet, states: Array, count: int) -> None:
    for node in range(count):
        find_or_insert(visited, states, node)


@kernel
def bucket_for(visited: VisitedSet, states: Array) -> int:
    return bucket_of(visited, states, states[0])
