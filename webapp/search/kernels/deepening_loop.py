"""IDA* and IDDFS: one loop over an explicit stack, which can stop and go on after any step.

The stack holds the children within the bound that are still to be tried, which is the frontier.
All but a node's board is packed in one word, its tag, with f highest: one addition makes a child's tag,
and one comparison tests it against the bound.
"""

from typing import NamedTuple

import numpy as np

from webapp.search.kernels.children import WAYS_IN, Moves
from webapp.search.kernels.jit import Array, kernel
from webapp.search.kernels.machine import at, i64
from webapp.search.kernels.refinement import Refinement, begin_expansion, refined_change
from webapp.search.kernels.states import same, store, store_child, tile_at

# A tag, from the low end: the arrival, the last move, h, g, and f in tenths.
MOVE_SHIFT, H_SHIFT, G_SHIFT, F_SHIFT = 9, 11, 24, 41
ARRIVAL_MASK, H_MASK, G_MASK = (1 << MOVE_SHIFT) - 1, (1 << 13) - 1, (1 << 17) - 1
NO_CHILD = 1 << 61
"""A rise in the tag that no bound admits."""
STEPS, DEPTH, PREVIEWED, OVERSHOOT, FOUND, PEAK = range(6)
NO_GOAL, GOAL_ENTERED, GOAL_ON_STACK = range(3)
TALLY_SIDE = 128


class Cursor(NamedTuple):
    """Where a search stands."""

    totals: Array
    """STEPS so far, the stack's DEPTH and PEAK, children PREVIEWED, a tag's least OVERSHOOT, and FOUND."""
    states: Array
    tags: Array
    trail: Array
    """By g and move: the step that last entered such a node, and its tag. The current path is in here."""
    tally: Array
    """The nodes entered in this iteration, binned by g and h."""


class Log(NamedTuple):
    """The latest nodes entered, in a ring whose length is a power of two."""

    states: Array
    tags: Array


class Sweep(NamedTuple):
    """What is fixed for one iteration."""

    rises: Array
    """By arrival, child and tile: what is added to the tag."""
    h_unit: int
    """What one more of h adds to a tag."""
    ceiling: int
    """The first tag past the bound."""
    g_binning: int
    h_binning: int
    test_on_generation: bool


@kernel
def search_depth_first(
    cursor: Cursor, log: Log, moves: Moves, refinement: Refinement, sweep: Sweep, goal: Array, last_step: int
) -> None:
    """Go on until the goal, `last_step`, or the end of the iteration."""
    totals, states, tags, trail, tally = cursor
    step, depth, previewed, peak = totals[STEPS], totals[DEPTH], totals[PREVIEWED], totals[PEAK]
    overshoot, found = np.uint64(totals[OVERSHOOT]), NO_GOAL
    early = states.ndim == 2 and sweep.test_on_generation
    while depth and step < last_step:
        depth, step = depth - 1, step + 1
        tag, entry = tags[at(depth)], step & (len(log.tags) - 1)
        store(log.states, entry, states[at(depth)])
        state = log.states[at(entry)]
        log.tags[at(entry)] = tag
        arrival, g, h = at(tag & ARRIVAL_MASK), (tag >> G_SHIFT) & G_MASK, (tag >> H_SHIFT) & H_MASK
        mark = at(8 * g + 2 * ((tag >> MOVE_SHIFT) & 3))
        trail[mark], trail[mark + at(1)] = step, tag
        tally[at((g >> (sweep.g_binning & 63)) * TALLY_SIDE + (h >> (sweep.h_binning & 63)))] += 1
        if same(states, state, goal[0]):
            found = GOAL_ENTERED
            break
        previewed += moves.counts[arrival]
        begin_expansion(states, refinement, state)

        # Every child is written to the top of the stack, which grows only if the child is within the bound.
        # That leaves the packed loop no branch to guess wrong. Only the start can have a fourth child.
        blank = (tag & ARRIVAL_MASK) // WAYS_IN
        for index in range(3, -1, -1):
            if (index == 3 and g) or (states.ndim == 2 and index >= moves.counts[arrival]):
                continue
            cell = i64(moves.cells[arrival, index])
            tile = tile_at(states, state, cell)
            store_child(states, depth, state, tile, cell, blank)
            child = tag + sweep.rises[arrival, index, at(tile)]
            made = states[at(depth)]
            child += sweep.h_unit * refined_change(states, refinement, state, made, tile, cell, blank)
            wanted = early and same(states, made, goal[0])
            tags[at(depth)] = child
            overshoot = min(overshoot, np.uint64(child - sweep.ceiling))
            depth += wanted | (child < sweep.ceiling)

        peak = max(peak, depth)
        if early and depth and same(states, states[depth - 1], goal[0]):
            found = GOAL_ON_STACK
            break
    totals[STEPS], totals[DEPTH], totals[PREVIEWED] = step, depth, previewed
    totals[OVERSHOOT], totals[FOUND], totals[PEAK] = overshoot, found, peak
