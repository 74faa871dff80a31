"""What a heuristic is: a function of a board, and a row that says what can be trusted of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.values import Number
from tilescope.work import Work

if TYPE_CHECKING:  # Plain searches start without NumPy.
    from tilescope.searches.arrays import Array


class Part(NamedTuple):
    """A share of h that belongs to a group of tiles."""

    name: str
    tiles: tuple[int, ...]
    cost: Number


class Heuristic:
    """h for one goal. A subclass gives `of_tiles`; all else has a default."""

    def __init__(self, goal: Board, cost: str = "unit") -> None:
        self.goal, self.cost = goal, cost
        cells = goal.shape.cells
        self.prices = list(range(cells)) if cost == "tile" else [1] * cells
        """By tile, what one move of it costs."""

    def of_tiles(self, tiles: bytes) -> Number:
        raise NotImplementedError

    def __call__(self, board: Board) -> Number:
        return self.of_tiles(board.tiles)

    def of_all(self, tiles: Array) -> Array:
        """h for each row of tiles."""
        import numpy as np

        data, cells = tiles.tobytes(), tiles.shape[1]
        return np.array([self.of_tiles(data[first : first + cells]) for first in range(0, len(data), cells)])

    def tile_costs(self, board: Board) -> list[Number]:
        """By cell, the share of h that belongs to its tile alone; empty if h is not made up that way."""
        return []

    def parts(self, board: Board) -> list[Part]:
        """The other shares."""
        return []


def _fits_all(shape: Shape) -> str | None:
    return None


class Estimate(NamedTuple):
    """A row of the table of heuristics. Unless it says otherwise, nothing is taken on trust."""

    label: str
    help: str
    make: Callable[[Board, str], Heuristic | Work[Heuristic]]
    """From the goal and the `cost` option."""
    admissible: bool = False
    consistent: bool = False
    sees_last_move: bool = False
    """Whether h is above 0 on every board but the goal."""
    flaw: str = "its h is not known to be admissible"
    compiled: bool = False
    """Whether the kernels can follow it. They hold whole numbers only."""
    misfit: Callable[[Shape], str | None] = _fits_all
    """Why it cannot serve boards of this shape."""
    provable: bool = False
    """Whether to find out what it guarantees, by trying every board of a small puzzle."""
