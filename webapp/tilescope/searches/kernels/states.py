"""Reads, writes and compares boards inside kernels, where they are called states.

An array of states is packed (one word a board, 4 bits a tile) or wide (a row of words, 8 bits a tile).
numba drops the branch on `ndim` that does not apply, so each caller is compiled for both.
The first cell is the most significant, which makes word order the lexicographic order of boards.
"""

from typing import Any

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import GOLDEN, at

State = Any


@inline
def wide_tile(state: Array, cell: int) -> int:
    return (state[at(cell >> 3)] >> (56 - 8 * (cell & 7))) & 255


@inline
def wide_slide(state: Array, tile: int, cell: int, blank: int) -> None:
    state[at(cell >> 3)] ^= tile << (56 - 8 * (cell & 7))
    state[at(blank >> 3)] ^= tile << (56 - 8 * (blank & 7))


@inline
def tile_at(states: Array, state: State, cell: int) -> int:
    if states.ndim == 1:
        return (state >> ((60 - 4 * cell) & 63)) & 15
    return wide_tile(state, cell)


@inline
def store(states: Array, row: int, state: State) -> None:
    if states.ndim == 1:
        states[at(row)] = state
    else:
        for word in range(states.shape[1]):
            states[at(row), word] = state[word]


@inline
def store_child(states: Array, row: int, parent: State, tile: int, cell: int, blank: int) -> None:
    """Write the board that follows when `tile` slides from `cell` into the blank."""
    if states.ndim == 1:
        states[at(row)] = parent ^ (tile << ((60 - 4 * cell) & 63)) ^ (tile << ((60 - 4 * blank) & 63))
    else:
        store(states, row, parent)
        wide_slide(states[at(row)], tile, cell, blank)


@inline
def _first_difference(state: Array, other: Array) -> int:
    word = 0
    while word < len(state) - 1 and state[word] == other[word]:
        word += 1
    return word


@inline
def same(states: Array, state: State, other: State) -> bool:
    if states.ndim == 1:
        return state == other
    word = _first_difference(state, other)
    return state[word] == other[word]


@inline
def follows(states: Array, state: State, other: State) -> Any:
    """Say whether this board comes after the other in lexicographic order."""
    if states.ndim == 1:
        return np.uint64(state) > np.uint64(other)
    word = _first_difference(state, other)
    return state[word] > other[word]


@inline
def _mix(word: int) -> int:
    return (word ^ (word >> 29)) * GOLDEN


@inline
def scramble(states: Array, state: State) -> int:
    """Hash a state to 31 well-mixed bits."""
    if states.ndim == 1:
        mixed = _mix(state)
    else:
        mixed = 0
        for word in range(len(state)):
            mixed = _mix(mixed + state[word])
    return (mixed >> 33) & 0x7FFFFFFF


@inline
def cantor_rank(states: Array, state: State, cells: int) -> int:
    """Rank the board in lexicographic order. Nibble i of `seen` counts the tiles below i read so far."""
    rank = seen = 0
    for cell in range(cells - 1):
        tile = tile_at(states, state, cell)
        rank = rank * (cells - cell) + tile - ((seen >> (4 * tile)) & 15)
        seen += 0x1111111111111110 << (4 * tile)
    return rank
