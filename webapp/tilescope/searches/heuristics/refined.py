"""Adds linear conflicts, or Nilsson's sequence score, to Manhattan distance."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Shape
from tilescope.searches.heuristics.base import Heuristic, Part
from tilescope.searches.heuristics.tile_sums import manhattan, summing
from tilescope.searches.values import Number

if TYPE_CHECKING:
    from tilescope.searches.arrays import Array

_RIM = (0, 1, 2, 5, 8, 7, 6, 3, 0)
_CENTRE = 4
_NILSSON_NEEDS = "nilsson serves 3×3 boards whose goal has the blank in the centre, such as spiral."


class AboveManhattan(Heuristic):
    """This h is Manhattan distance plus the `parts` that a subclass finds."""

    def __init__(self, goal: Board, cost: str) -> None:
        super().__init__(goal, cost)
        self.manhattan = summing(manhattan)(goal, cost)

    def of_tiles(self, tiles: bytes) -> Number:
        parts = self.parts(Board(self.goal.shape, tiles))
        return self.manhattan.of_tiles(tiles) + sum(part.cost for part in parts)

    def tile_costs(self, board: Board) -> list[Number]:
        return self.manhattan.tile_costs(board)


@lru_cache(maxsize=1 << 15)
def _conflict(name: str, tiles: bytes, wanted: bytes, cost: str) -> Part:
    """Price the detours of the tiles that must leave this row or column so that the others can pass.

    All searches share the cache, as no budget of memory would count one for each.
    """
    at_home = tuple(tile for tile in tiles if tile and tile in wanted)
    prices = {tile: tile if cost == "tile" else 1 for tile in at_home}
    # The tiles that stay are in order. Find the dearest such set that ends with each tile.
    staying: dict[int, int] = {}
    for tile in at_home:
        before = (total for other, total in staying.items() if wanted.index(other) < wanted.index(tile))
        staying[tile] = prices[tile] + max(before, default=0)
    leaving = sum(prices.values()) - max(staying.values(), default=0)
    return Part(f"conflict in {name}", at_home, 2 * leaving)


class LinearConflict(AboveManhattan):
    """Tiles in their home line cannot pass each other, so some must step out and back: two more moves."""

    def __init__(self, goal: Board, cost: str) -> None:
        super().__init__(goal, cost)
        rows, cols = goal.shape
        lines = {f"row {row + 1}": slice(row * cols, (row + 1) * cols) for row in range(rows)}
        lines |= {f"column {col + 1}": slice(col, None, cols) for col in range(cols)}
        self._lines = [(name, line, goal.tiles[line]) for name, line in lines.items()]

    def of_tiles(self, tiles: bytes) -> Number:
        total = self.manhattan.of_tiles(tiles)
        for name, line, wanted in self._lines:
            total += _conflict(name, tiles[line], wanted, self.cost).cost
        return total

    def parts(self, board: Board) -> list[Part]:
        conflicts = (
            _conflict(name, board.tiles[line], wanted, self.cost) for name, line, wanted in self._lines
        )
        return [conflict for conflict in conflicts if conflict.cost]


class Nilsson(AboveManhattan):
    """This adds 6 for each tile on the rim that the wrong tile follows, and 3 for a tile in the centre."""

    def __init__(self, goal: Board, cost: str) -> None:
        super().__init__(goal, cost)
        if goal.blank != _CENTRE:
            raise InputError(_NILSSON_NEEDS, "heuristic")
        self._follower = {goal.tiles[cell]: goal.tiles[following] for cell, following in pairwise(_RIM)}

    def parts(self, board: Board) -> list[Part]:
        rim, centre = [board.tiles[cell] for cell in _RIM], board.tiles[_CENTRE]
        astray = tuple(tile for tile, after in pairwise(rim) if tile and after != self._follower[tile])
        parts = [Part("wrongly followed", astray, 6 * sum(self.prices[tile] for tile in astray))]
        if centre:
            parts.append(Part("in the centre", (centre,), 3 * self.prices[centre]))
        return [part for part in parts if part.cost]

    def of_all(self, tiles: Array) -> Array:
        import numpy as np

        prices = np.array([0, *self.prices[1:]])
        followers = np.array([self._follower.get(tile, 0) for tile in range(len(prices))])
        rim, after = tiles[:, _RIM[:-1]], tiles[:, _RIM[1:]]
        astray = (prices[rim] * (after != followers[rim])).sum(axis=1)
        total: Array = self.manhattan.of_all(tiles) + 6 * astray + 3 * prices[tiles[:, _CENTRE]]
        return total


def nilsson_misfit(shape: Shape) -> str | None:
    return None if shape == (3, 3) else _NILSSON_NEEDS
