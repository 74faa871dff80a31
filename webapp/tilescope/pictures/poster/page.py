"""Works out the size of a poster, and where on it each node stands."""

from typing import NamedTuple

import numpy as np

from tilescope.pictures.constants import BOARD_HEIGHT, BOARD_WIDTH, LABELLED_CELL, LEAST_CELL
from tilescope.pictures.tree.tree import Tree
from tilescope.searches.arrays import Array

_FULL_CELL = 22
"""A cell of a board is never drawn wider than this."""
_SLIDE_WIDTH, _SLIDE_HEIGHT, _DISC_WIDTH = 1600, 820, 1100
_LEAST_WIDTH, _MOST_WIDTH_TO_HEIGHT = 500, 3.2
_LEAST_TYPE_SIZE, _TYPE_SIZES_ACROSS, _TYPE_SIZES_DOWN = 13, 80, 55
"""Words grow with the page, so that they can be read when the whole of it is shown."""
_LEAST_SHARE_OF_BOARDS = 0.9
"""If fewer nodes have room for a board, the tiny boards are only clutter among the dots, and are dots too."""


class Spots(NamedTuple):
    x: Array
    y: Array
    room: Array
    board: Array
    """This is the width of each node's board, or 0 if it is drawn as a dot."""


def _fitted(width: float, height: float, widest: float) -> tuple[float, float]:
    """Fit a tree that wants this width and height. One that is far too large gets the size of a slide."""
    if width > 2 * widest or height > widest:
        return _SLIDE_WIDTH, min(height, _SLIDE_HEIGHT)
    width = min(width, widest)
    return width, max(height, width / _MOST_WIDTH_TO_HEIGHT)


class Page:
    """A page has full-size boards if it is then no wider than `widest`, and shrinks them if it must."""

    def __init__(self, tree: Tree, rows: Array, widest: float) -> None:
        self._layout, shape = tree.layout, tree.trace.puzzle.shape
        x, y, room = (
            column[rows].astype(float) for column in (tree.layout.x, tree.layout.y, tree.layout.room)
        )
        full_board, levels = _FULL_CELL * shape.cols, np.ptp(y) + 1
        if tree.layout.form == "space":
            width, height = float(_DISC_WIDTH), _DISC_WIDTH * levels / (np.ptp(x) + 1)
        else:
            full_width = max((np.ptp(x) / room.min() + 1) * full_board / BOARD_WIDTH, _LEAST_WIDTH)
            width, height = _fitted(full_width, levels * _FULL_CELL * shape.rows / BOARD_HEIGHT, widest)

        self.scale_y = height / levels
        self._largest = min(self.scale_y * BOARD_HEIGHT * shape.cols / shape.rows, full_board)
        self.scale_x = min((width - self._largest) / max(np.ptp(x), 1e-9), 2 * full_board / room.min())
        if tree.layout.form == "space":
            self.scale_x = self.scale_y

        # The margins hold the title, the depths, the key and a thread's turns, so they go by the type size.
        self.type_size = max(width / _TYPE_SIZES_ACROSS, height / _TYPE_SIZES_DOWN, _LEAST_TYPE_SIZE)
        turns = 2 * self.type_size if tree.layout.form == "thread" else 0
        self.width, self.height = width + 5 * self.type_size, height + 6.5 * self.type_size + 1.5 * turns
        self._left = (self.width + self.type_size - self.scale_x * (x.min() + x.max())) / 2
        self._top = 3.4 * self.type_size + turns + self.scale_y * (0.45 - y.min())

        self._least = LEAST_CELL * shape.cols
        if (self.spots(rows).board > 0).mean() < _LEAST_SHARE_OF_BOARDS:
            self._least = LABELLED_CELL * shape.cols

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Turn points of the layout into points on the page."""
        return self._left + self.scale_x * x.astype(float), self._top + self.scale_y * y.astype(float)

    def spots(self, rows: Array) -> Spots:
        x, y = self.place(self._layout.x[rows], self._layout.y[rows])
        room = np.minimum(self._layout.room[rows].astype(float) * self.scale_x * BOARD_WIDTH, self._largest)
        return Spots(x, y, room, np.where(room < self._least, 0, room))
