"""Defines the heuristics that add up a cost for each tile."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import hypot
from operator import getitem
from typing import TYPE_CHECKING, NamedTuple

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.values import Number

if TYPE_CHECKING:
    from tilescope.searches.arrays import Array


class Way(NamedTuple):
    """A way says how far a tile's cell is from its home."""

    rows: int
    cols: int
    cells: int
    """This is how far apart they are when the board is read row by row."""


def manhattan(way: Way) -> Number:
    return way.rows + way.cols


def misplaced(way: Way) -> Number:
    return 1 if way.cells else 0


def euclidean(way: Way) -> Number:
    return hypot(way.rows, way.cols)


def index_distance(way: Way) -> Number:
    return way.cells


def zero(way: Way) -> Number:
    return 0


@cache
def ways(shape: Shape) -> list[list[Way]]:
    """Tabulate how far each cell is from each home, as `ways[cell][home]`."""
    positions = [divmod(cell, shape.cols) for cell in range(shape.cells)]
    return [
        [Way(abs(row - r), abs(col - c), abs(cell - home)) for home, (r, c) in enumerate(positions)]
        for cell, (row, col) in enumerate(positions)
    ]


class TileSum(Heuristic):
    def __init__(self, goal: Board, cost: str, share: Callable[[int, Way], Number]) -> None:
        """Tabulate `share`, which gives a tile's cost from its number and its way home. The blank is 0."""
        super().__init__(goal, cost)
        homes = [goal.tiles.index(tile) for tile in range(goal.shape.cells)]
        self.shares = [
            [share(tile, from_cell[home]) for tile, home in enumerate(homes)]
            for from_cell in ways(goal.shape)
        ]
        """A tile on a cell adds `shares[cell][tile]` to h."""

    def of_tiles(self, tiles: bytes) -> Number:
        total: Number = sum(map(getitem, self.shares, tiles))
        return total

    def of_all(self, tiles: Array) -> Array:
        import numpy as np

        shares = np.array(self.shares)
        total: Array = np.sum([shares[cell].take(tiles[:, cell]) for cell in range(len(shares))], axis=0)
        return total

    def tile_costs(self, board: Board) -> list[Number]:
        return list(map(getitem, self.shares, board.tiles))


def summing(distance: Callable[[Way], Number], with_blank: bool = False) -> Callable[[Board, str], TileSum]:
    """Give the maker of the heuristic that sums this distance, weighing each tile by what its move costs."""

    def make(goal: Board, cost: str) -> TileSum:
        def share(tile: int, way: Way) -> Number:
            price = tile if cost == "tile" else 1
            return price * distance(way) if tile or with_blank else 0

        return TileSum(goal, cost, share)

    return make
