"""Runs BFS, DFS, uniform cost, greedy search and A* in one loop, which records all that it does.

Nodes are numbered in the order in which they are queued, so the nodes that exist after any step are a prefix.
"""

from typing import NamedTuple

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.fates import BETTER, GOAL, NEVER, NEW, REOPENED, SEEN
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64
from tilescope.searches.kernels.queue import NodeQueue, Ranking, peek, pop, push
from tilescope.searches.kernels.refinement import Refinement, refined_change
from tilescope.searches.kernels.states import same, store_child, tile_at
from tilescope.searches.kernels.visited import AUTO, CHAINED_HASH, VisitedSet, expect, find_or_insert

NODE = np.dtype(
    [
        ("parent", "i4"),
        ("g", "i4"),
        ("taken", "i4"),  # The step that took it off the frontier.
        ("replacement", "i4"),  # The cheaper node with the same board that replaced it.
        ("h", "i2"),
        ("arrival", "u2"),
    ],
    align=True,
)
# A step's row holds the node that it took, the totals after it, and its children's fates at a byte a move.
STEP = np.dtype(
    [(name, "i4") for name in ("node", "nodes", "generated", "frontier", "visited", "fates")], align=True
)
BEST, FIRST, KEEP = range(3)
STEPS, GOAL_NODE, PROBES = range(3)


class Ledger(NamedTuple):
    """A ledger holds the arrays that become the record."""

    states: Array
    nodes: Array
    steps: Array
    totals: Array
    """This holds the STEPS so far, the GOAL_NODE or -1, and the visited set's PROBES."""


class Rules(NamedTuple):
    ranking: Ranking
    duplicates: int
    test_on_generation: bool


@kernel
def search_frontier(
    ledger: Ledger,
    queue: NodeQueue,
    visited: VisitedSet,
    moves: Moves,
    refinement: Refinement,
    rules: Rules,
    goal: Array,
    last_step: int,
) -> None:
    """Go on until the goal, `last_step`, or the end of the ledger's room."""
    states, nodes, steps, totals = ledger
    step, probes = totals[STEPS], totals[PROBES]
    count, generated = i64(steps[step].nodes), i64(steps[step].generated)
    frontier, closed = i64(steps[step].frontier), i64(steps[step].visited)
    goal_node = -1
    looks_ahead = rules.duplicates != KEEP and visited.kind in (AUTO, CHAINED_HASH)
    while goal_node < 0 and frontier and step < last_step and count + 4 < len(nodes):
        node = pop(queue, rules.ranking)
        parent = nodes[at(node)]
        if parent.replacement != NEVER:
            continue
        step, frontier, closed = step + 1, frontier - 1, closed + 1
        parent.taken = step
        state, arrival, g = states[at(node)], at(parent.arrival), parent.g + 1
        blank, children = parent.arrival // WAYS_IN, i64(moves.counts[arrival])
        if same(states, state, goal[0]):
            goal_node, children = node, 0
        if looks_ahead and frontier:
            _expect_children(ledger, visited, moves, peek(queue, rules.ranking), count)

        fates = 0
        for index in range(children):
            cell = i64(moves.cells[arrival, index])
            tile = tile_at(states, state, cell)
            store_child(states, count, state, tile, cell, blank)
            h = parent.h + moves.h_changes[arrival, index, at(tile)]
            h += refined_change(states, refinement, state, states[at(count)], tile, cell, blank)
            _write_node(nodes, count, node, g, h, moves.arrivals[arrival, index])
            generated += 1
            move = moves.arrivals[arrival, index] - cell * WAYS_IN
            fate, shift = NEW, 8 * move & 31
            if rules.test_on_generation and same(states, states[at(count)], goal[0]):
                goal_node, fates = count, fates | GOAL << shift
                break
            if rules.duplicates != KEEP:
                twin, cost = find_or_insert(visited, states, count)
                probes += cost
                if twin != count:
                    while rules.duplicates == BEST and nodes[at(twin)].replacement != NEVER:
                        twin = nodes[at(twin)].replacement
                    if rules.duplicates == FIRST or nodes[at(twin)].g <= g:
                        fates |= SEEN << shift
                        continue
                    nodes[at(twin)].replacement = count
                    reopened = nodes[at(twin)].taken != NEVER
                    closed, frontier = closed - reopened, frontier - (not reopened)
                    fate = REOPENED if reopened else BETTER
            push(queue, rules.ranking, g, h, count)
            count, frontier, fates = count + 1, frontier + 1, fates | fate << shift

        row = steps[at(step)]
        row.node, row.nodes, row.generated = node, count, generated
        row.frontier, row.visited, row.fates = frontier, closed, fates
    totals[STEPS], totals[GOAL_NODE], totals[PROBES] = step, goal_node, probes


@inline
def _expect_children(ledger: Ledger, visited: VisitedSet, moves: Moves, node: int, spare_row: int) -> None:
    """Start fetching the hash buckets of the likely next node's children, as each is a cache miss."""
    states, arrival = ledger.states, ledger.nodes[at(node)].arrival
    for index in range(moves.counts[at(arrival)]):
        state, cell = states[at(node)], i64(moves.cells[at(arrival), index])
        store_child(states, spare_row, state, tile_at(states, state, cell), cell, arrival // WAYS_IN)
        expect(visited, states, spare_row)


@inline
def _write_node(nodes: Array, node: int, parent: int, g: int, h: int, arrival: int) -> None:
    row = nodes[at(node)]
    row.parent, row.g, row.h, row.arrival = parent, g, h, arrival
    row.taken = row.replacement = NEVER
