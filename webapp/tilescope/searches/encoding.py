"""Turns boards into the arrays that kernels use, and back. A board in such an array is called a state."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Shape, child_moves
from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import NO_MOVE, WAYS_IN, Moves

MOST_PACKED_CELLS = 16
_FROM_HEX = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))
_TO_LETTERS = bytes.maketrans(bytes(range(4)), MOVES.encode())


class Encoding(NamedTuple):
    """An encoding is packed, with a board in one word, or wide, with a byte a tile and maybe spare words."""

    shape: Shape
    wide: bool
    spare_words: int = 0

    @property
    def board_words(self) -> int:
        return ceil(self.shape.cells / 8)

    def empty(self, rows: int) -> Array:
        return np.empty((rows, self.board_words + self.spare_words) if self.wide else rows, np.int64)

    def encode(self, boards: Sequence[Board]) -> Array:
        tiles = np.frombuffer(b"".join(board.tiles for board in boards), np.uint8)
        return self.pack(tiles.reshape(-1, self.shape.cells))

    def pack(self, tiles: Array) -> Array:
        """Turn each row of tiles into a state."""
        cells = 8 * (self.board_words + self.spare_words) if self.wide else MOST_PACKED_CELLS
        padded = np.zeros((len(tiles), cells), np.uint8)
        padded[:, : self.shape.cells] = tiles
        if self.wide:
            return padded.view(">i8").astype(np.int64)
        return (padded[:, ::2] << 4 | padded[:, 1::2]).view(">i8").astype(np.int64).ravel()

    def tiles(self, states: Array) -> Array:
        """Turn each state into a row of tiles."""
        data, stride = self._unpacked(states)
        return np.frombuffer(data, np.uint8).reshape(-1, stride)[:, : self.shape.cells]

    def decode(self, states: Array) -> list[Board]:
        (data, stride), cells = self._unpacked(states), self.shape.cells
        return [Board(self.shape, data[first : first + cells]) for first in range(0, len(data), stride)]

    def _unpacked(self, states: Array) -> tuple[bytes, int]:
        """Give a byte for each tile, and say how many bytes a state takes with its padding."""
        data = states.astype(">i8").tobytes()
        if self.wide:
            return data, 8 * states.shape[1]
        return data.hex().encode().translate(_FROM_HEX), MOST_PACKED_CELLS


def wide_state(board: Board) -> Array:
    """Turn one board into a wide state, sooner than an `Encoding` can."""
    padding = bytes(-len(board.tiles) % 8)
    return np.frombuffer(board.tiles + padding, ">i8").astype(np.int64)


def start_arrival(board: Board) -> int:
    return board.blank * WAYS_IN + NO_MOVE


def arrival_move(arrival: int) -> str:
    """Give the move that led here, or nothing for the start."""
    return MOVES[arrival % WAYS_IN : arrival % WAYS_IN + 1]


def move_letters(numbers: Array) -> str:
    """Spell a path whose moves are given as indices into "udlr"."""
    return numbers.astype(np.uint8).tobytes().translate(_TO_LETTERS).decode()


@lru_cache(maxsize=128)
def move_table(shape: Shape, order: str) -> Moves:
    """Tabulate the children of each arrival, with no heuristic. Unused entries leave the blank in place."""
    rows = shape.cells * WAYS_IN
    counts, arrivals = np.zeros(rows, np.uint8), np.zeros((rows, 4), np.uint16)
    cells = np.repeat(np.arange(shape.cells, dtype=np.uint8), 4 * WAYS_IN).reshape(rows, 4)
    for arrival in range(rows):
        targets = child_moves(shape, order, "skip")[arrival // WAYS_IN][arrival_move(arrival)]
        counts[arrival] = len(targets)
        for index, move in enumerate(targets):
            cells[arrival, index] = targets[move]
            arrivals[arrival, index] = targets[move] * WAYS_IN + MOVES.index(move)
    return Moves(counts, cells, arrivals, np.zeros((0, 0, 0), np.int16))
