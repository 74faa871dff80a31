"""The size of a poster, and where on it each node stands."""

from typing import NamedTuple

import numpy as np

from tilescope.pictures.constants import BOARD_HEIGHT, BOARD_WIDTH, LABELLED_CELL, LEAST_CELL
from tilescope.pictures.tree.tree import Tree
from tilescope.searches.arrays import Array

_FULL_CELL = 22
_SLIDE_WIDTH, _SLIDE_HEIGHT, _DISC = 1600, 820, 1100
_LEAST_WIDTH = 500


class Spots(NamedTuple):
    x: Array
    y: Array
    room: Array
    board: Array
    """The width of the node's board; 0 if it is drawn as a dot."""


class Page:
    """Boards are full size where that makes a page no wider than `widest`. A larger tree fills a slide."""

    def __init__(self, tree: Tree, rows: Array, widest: float) -> None:
        self._layout, shape = tree.layout, tree.trace.puzzle.shape
        _, x, y, room, _ = tree.layout
        x, y, room = (column[rows].astype(float) for column in (x, y, room))
        full_board, levels = _FULL_CELL * shape.cols, np.ptp(y) + 1
        width = max((np.ptp(x) / room.min() + 1) * full_board / BOARD_WIDTH, _LEAST_WIDTH)
        height = levels * _FULL_CELL * shape.rows / BOARD_HEIGHT
        if tree.layout.form == "space":
            width, height = _DISC, _DISC * levels / (np.ptp(x) + 1)
        elif width > 2 * widest or height > widest:
            width, height = _SLIDE_WIDTH, min(height, _SLIDE_HEIGHT)
        else:
            width = min(width, widest)
            height = max(height, width / 3.2)

        self.scale_y = height / levels
        self._largest = min(self.scale_y * BOARD_HEIGHT * shape.cols / shape.rows, full_board)
        self.scale_x = min((width - self._largest) / max(np.ptp(x), 1e-9), 2 * full_board / room.min())
        if tree.layout.form == "space":
            self.scale_x = self.scale_y
        self.type_size = max(width / 80, height / 55, 13)
        turns = 2 * self.type_size if tree.layout.form == "thread" else 0
        self.width, self.height = width + 5 * self.type_size, height + 6.5 * self.type_size + 1.5 * turns
        self._left = (self.width + self.type_size - self.scale_x * (x.min() + x.max())) / 2
        self._top = 3.4 * self.type_size + turns + self.scale_y * (0.45 - y.min())

        # A few tiny boards among many dots are only clutter, so they are dots too.
        self._least = LEAST_CELL * shape.cols
        if (self.spots(rows).board > 0).mean() < 0.9:
            self._least = LABELLED_CELL * shape.cols

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        return self._left + self.scale_x * x.astype(float), self._top + self.scale_y * y.astype(float)

    def spots(self, rows: Array) -> Spots:
        _, x, y, room, _ = self._layout
        room = np.minimum(room[rows].astype(float) * self.scale_x * BOARD_WIDTH, self._largest)
        return Spots(*self.place(x[rows], y[rows]), room, np.where(room < self._least, 0, room))
