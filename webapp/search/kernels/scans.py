"""Passes over recorded nodes, which recover how a search stood after any step."""

from webapp.search.kernels.children import WAYS_IN
from webapp.search.kernels.jit import Array, kernel
from webapp.search.kernels.machine import at
from webapp.search.kernels.queue import Ranking, key_of, priority_of
from webapp.search.kernels.states import same, scramble

VISITED, FRONTIER = range(2)


@kernel
def take_census(nodes: Array, step: int, g_binning: int, h_binning: int, bins: Array) -> None:
    """Count the VISITED and FRONTIER nodes by g and h."""
    for node in nodes:
        live = node.replacement >= len(nodes)
        bins[at(node.taken > step), at(node.g >> g_binning), at(node.h >> h_binning)] += live


@kernel
def list_frontier(
    nodes: Array, step: int, ranking: Ranking, keys: Array, f_rule: Ranking, older: int, taken: int
) -> tuple[int, int]:
    """Fill `keys`, which has one entry to spare, with the frontier's keys.

    Also count the rivals of the node `taken`, among the `older` nodes: those that tied with it on f,
    and those that tied on all but age.
    """
    g, h = nodes[taken].g, nodes[taken].h
    f, priority = priority_of(f_rule, g, h), priority_of(ranking, g, h)
    size = same_f = same_priority = 0
    for index in range(len(nodes)):
        node = nodes[index]
        keys[at(size)] = key_of(ranking, node.g, node.h, index)
        size += (node.taken > step) & (node.replacement >= len(nodes))
        rival = (node.taken > step) & (node.replacement >= older) & (index < older)
        same_f += rival & (priority_of(f_rule, node.g, node.h) == f)
        same_priority += rival & (priority_of(ranking, node.g, node.h) == priority)
    return same_f, same_priority


@kernel
def count_descendants(nodes: Array, below: Array) -> None:
    for index in range(len(nodes) - 1, 0, -1):
        below[at(nodes[index].parent)] += below[index] + 1


@kernel
def trace_ancestry(nodes: Array, node: int, moves: Array) -> None:
    """Fill in the move into each node from the start down to this one."""
    for depth in range(len(moves) - 1, -1, -1):
        moves[depth] = nodes[node].arrival % WAYS_IN
        node = nodes[node].parent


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
