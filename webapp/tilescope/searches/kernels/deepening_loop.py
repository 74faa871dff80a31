"""Runs IDA* and IDDFS as a loop over an explicit stack, which can stop and go on after any step.

The stack holds the children within the bound that are still to be tried, which is the frontier.
All but a node's board is packed in one word, its tag, with f highest: one addition makes a child's tag,
and one comparison tests it against the bound.
"""

from typing import NamedTuple

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64
from tilescope.searches.kernels.refinement import Refinement, refined_change
from tilescope.searches.kernels.states import same, store, store_child, wide_tile

# From its low end, a tag holds the arrival, the last move, h, g, and f in tenths.
MOVE_SHIFT, H_SHIFT, G_SHIFT, F_SHIFT = 9, 11, 24, 41
ARRIVAL_MASK, H_MASK, G_MASK = (1 << MOVE_SHIFT) - 1, (1 << 13) - 1, (1 << 17) - 1
NO_CHILD = 1 << 61
"""A child that does not exist raises the tag by this, which no bound admits."""
STEPS, WAITING, PREVIEWED, OVERSHOOT, FOUND, PEAK = range(6)
NO_GOAL, GOAL_ENTERED, GOAL_ON_STACK = range(3)
TALLY_SIDE = 128
TRAIL_WORDS = 8  # Each depth has a step and a tag for each of the four moves.
COUNT_SHIFT = 32
SHIFTS, SLIDER, CHILD_WORDS = 16, 17, 18


class Cursor(NamedTuple):
    """A cursor holds all that a search needs in order to go on from where it stands."""

    totals: Array
    """This counts the STEPS, the nodes WAITING and their PEAK, and the children PREVIEWED. It also has the
    least OVERSHOOT of a tag past the ceiling, and says how the goal was FOUND."""
    states: Array
    tags: Array
    trail: Array
    """For each g and move, this holds the last such node's step and tag. The current path is among them."""
    tally: Array
    """This counts the nodes entered in this iteration, in bins by g and h."""


class Log(NamedTuple):
    """A log holds the latest nodes entered down to some depth, in a ring whose length is a power of two.

    A call's first entry goes where its first step falls in the ring, and the others follow.
    """

    states: Array
    tags: Array
    steps: Array
    depth: int


class Shortcuts(NamedTuple):
    """These tables speed up packed states, by shortening a step's longest chain of loads from memory."""

    shifts: Array
    """`shifts[arrival]` has a byte for each child, the shift that reads its tile, and then their count."""
    children: Array
    """For each arrival and child in turn, this has the tag's rise by tile, the child's shifts and its slider.

    A tile times the slider is that tile on both of its cells, so one exclusive or makes the slide.
    """
    stack: Array
    """This is scratch space for the shifts of each node on the stack."""


class Sweep(NamedTuple):
    """A sweep holds what stays fixed during one iteration."""

    rises: Array
    """A child's tag is its parent's plus `rises[arrival][child][tile]`."""
    h_unit: int
    """Raising h by 1 adds this to a tag."""
    ceiling: int
    """This is the lowest tag that is past the bound."""
    g_binning: int
    h_binning: int
    """The tally leaves out this many low bits of g and of h."""
    test_on_generation: bool


@kernel
def search_depth_first(
    cursor: Cursor, log: Log, shortcuts: Shortcuts, sweep: Sweep, goal: int, last_step: int
) -> int:
    """Search packed states until the goal, `last_step` or the iteration's end. Return the last log entry."""
    totals, states, tags, _, _ = cursor
    step, waiting, previewed, peak = totals[STEPS], totals[WAITING], totals[PREVIEWED], totals[PEAK]
    overshoot, found, logged = np.uint64(totals[OVERSHOOT]), NO_GOAL, step
    shifts, children = shortcuts.stack, shortcuts.children
    for row in range(waiting):
        shifts[row] = shortcuts.shifts[tags[row] & ARRIVAL_MASK]
    while waiting and step < last_step:
        waiting, step = waiting - 1, step + 1
        state, tag, shift = states[at(waiting)], tags[at(waiting)], shifts[at(waiting)]
        if (tag >> G_SHIFT) & G_MASK <= log.depth:
            logged += 1
            entry = at(logged & (len(log.tags) - 1))
            log.states[entry], log.tags[entry], log.steps[entry] = state, tag, step
        _note_entry(cursor, sweep, step, tag)
        if state == goal:
            found = GOAL_ENTERED
            break
        previewed += shift >> COUNT_SHIFT
        first_child, room = 4 * CHILD_WORDS * (tag & ARRIVAL_MASK), sweep.ceiling - tag
        # Every child is written to the top of the stack, which grows only if the child is within the bound.
        # That leaves no branch to guess wrong. Only the start can have a fourth child.
        for index in range(3, -1, -1):
            if index == 3 and shift >> COUNT_SHIFT < 4:
                continue
            child, tile = first_child + CHILD_WORDS * index, (state >> ((shift >> 8 * index) & 63)) & 15
            rise = children[at(child + tile)]
            states[at(waiting)] = state ^ tile * children[at(child + SLIDER)]
            tags[at(waiting)], shifts[at(waiting)] = tag + rise, children[at(child + SHIFTS)]
            overshoot = min(overshoot, np.uint64(rise - room))  # Unsigned, one within the bound is huge.
            waiting += rise < room
        peak = max(peak, waiting)
    totals[STEPS], totals[WAITING], totals[PREVIEWED] = step, waiting, previewed
    totals[OVERSHOOT], totals[FOUND], totals[PEAK] = overshoot, found, peak
    return logged


@kernel
def search_wide_depth_first(
    cursor: Cursor, log: Log, moves: Moves, refinement: Refinement, sweep: Sweep, goal: Array, last_step: int
) -> int:
    """Do as `search_depth_first` does, but for wide states, any heuristic and either goal test."""
    totals, states, tags, _, _ = cursor
    step, waiting, previewed, peak = totals[STEPS], totals[WAITING], totals[PREVIEWED], totals[PEAK]
    overshoot, found, logged = np.uint64(totals[OVERSHOOT]), NO_GOAL, step
    while waiting and step < last_step:
        waiting, step = waiting - 1, step + 1
        tag, entry = tags[at(waiting)], (logged + 1) & (len(log.tags) - 1)
        store(log.states, entry, states[at(waiting)])
        state, log.tags[at(entry)], log.steps[at(entry)] = log.states[at(entry)], tag, step
        logged += (tag >> G_SHIFT) & G_MASK <= log.depth
        _note_entry(cursor, sweep, step, tag)
        if same(states, state, goal):
            found = GOAL_ENTERED
            break
        arrival, blank = at(tag & ARRIVAL_MASK), (tag & ARRIVAL_MASK) // WAYS_IN
        previewed += moves.counts[arrival]
        for index in range(i64(moves.counts[arrival]) - 1, -1, -1):
            cell = i64(moves.cells[arrival, at(index)])
            tile, made = wide_tile(state, cell), states[at(waiting)]
            store_child(states, waiting, state, tile, cell, blank)
            child = tag + sweep.rises[arrival, at(index), at(tile)]
            child += sweep.h_unit * refined_change(states, refinement, state, made, tile, cell, blank)
            wanted = sweep.test_on_generation and same(states, made, goal)
            tags[at(waiting)] = child
            overshoot = min(overshoot, np.uint64(child - sweep.ceiling))
            waiting += wanted | (child < sweep.ceiling)
        peak = max(peak, waiting)
        if sweep.test_on_generation and waiting and same(states, states[waiting - 1], goal):
            found = GOAL_ON_STACK
            break
    totals[STEPS], totals[WAITING], totals[PREVIEWED] = step, waiting, previewed
    totals[OVERSHOOT], totals[FOUND], totals[PEAK] = overshoot, found, peak
    return logged


@inline
def _note_entry(cursor: Cursor, sweep: Sweep, step: int, tag: int) -> None:
    """Put a node that is entered on the trail, and count it in the tally."""
    g, h = (tag >> G_SHIFT) & G_MASK, (tag >> H_SHIFT) & H_MASK
    mark = at(TRAIL_WORDS * g + 2 * ((tag >> MOVE_SHIFT) & 3))
    cursor.trail[mark], cursor.trail[mark + at(1)] = step, tag
    cursor.tally[at((g >> (sweep.g_binning & 63)) * TALLY_SIDE + (h >> (sweep.h_binning & 63)))] += 1
