"""Defines a heuristic as a function of a board, with a row that says what can be trusted of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.values import Number
from tilescope.work import Work

if TYPE_CHECKING:  # Plain searches start without NumPy.
    from tilescope.searches.arrays import Array


class Part(NamedTuple):
    """A part is a share of h that belongs to a group of tiles."""

    name: str
    tiles: tuple[int, ...]
    cost: Number


class Heuristic:
    """A heuristic works out h for one goal. A subclass must define `of_tiles`, and all else has a default."""

    def __init__(self, goal: Board, cost: str = "unit") -> None:
        self.goal, self.cost = goal, cost
        cells = goal.shape.cells
        self.prices = list(range(cells)) if cost == "tile" else [1] * cells
        """One move of a tile costs `prices[tile]`."""

    def of_tiles(self, tiles: bytes) -> Number:
        raise NotImplementedError

    def __call__(self, board: Board) -> Number:
        return self.of_tiles(board.tiles)

    def of_all(self, tiles: Array) -> Array:
        """Work out h for many boards, one in each row of the array."""
        import numpy as np

        data, cells = tiles.tobytes(), tiles.shape[1]
        return np.array([self.of_tiles(data[first : first + cells]) for first in range(0, len(data), cells)])

    def tile_costs(self, board: Board) -> list[Number]:
        """List the share of h that each cell's tile has alone, or nothing if h is not made up that way."""
        return []

    def parts(self, board: Board) -> list[Part]:
        """List the shares of h that belong to no single tile."""
        return []


def _fits_all(shape: Shape) -> str | None:
    return None


class Estimate(NamedTuple):
    """An estimate is a row of the table of heuristics. It promises nothing that it does not state."""

    label: str
    help: str
    make: Callable[[Board, str], Heuristic | Work[Heuristic]]
    """This makes the heuristic, from the goal and the `cost` option."""
    admissible: bool = False
    consistent: bool = False
    sees_last_move: bool = False
    """This promises that h is above 0 on every board but the goal."""
    flaw: str = "its h is not known to be admissible"
    """Where it is not admissible, this says why a path is not called optimal."""
    compiled: bool = False
    """This says that the kernels can work h out. They hold whole numbers only."""
    misfit: Callable[[Shape], str | None] = _fits_all
    """This says why the heuristic cannot serve boards of a shape, if it cannot."""
    provable: bool = False
    """This asks for its guarantees to be found out, by trying every board of a small puzzle."""
