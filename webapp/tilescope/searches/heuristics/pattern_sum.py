"""Turns a pattern database into a heuristic."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tilescope.host import require_install
from tilescope.puzzle.board import Board, Shape
from tilescope.searches.heuristics.base import Heuristic, Part
from tilescope.searches.heuristics.tile_sums import manhattan, summing
from tilescope.searches.values import Number
from tilescope.work import Work

if TYPE_CHECKING:
    from tilescope.searches.patterns.database import Database

MOST_PATTERN_CELLS = 25


class PatternSum(Heuristic):
    """This h sums its patterns' costs, for the board and for its mirror image, and takes the larger sum."""

    def __init__(self, database: Database, cost: str) -> None:
        super().__init__(database.goal, cost)
        self.database = database
        self._manhattan = summing(manhattan)(database.goal, "unit")

    def of_tiles(self, tiles: bytes) -> Number:
        return sum(part.cost for part in self.parts(Board(self.goal.shape, tiles)))

    def parts(self, board: Board) -> list[Part]:
        views = [
            [Part(name, tiles, self._priced(board, tiles, moves)) for tiles, moves in shares]
            for name, shares in zip(("pattern", "mirror pattern"), self.database.shares(board), strict=True)
        ]
        return max(views, key=lambda parts: sum(part.cost for part in parts))

    def _priced(self, board: Board, tiles: tuple[int, ...], moves: int) -> Number:
        """Turn a pattern's moves into a bound on their cost.

        Each tile must at least go home. The pattern's other moves could all be its cheapest tile's.
        """
        if self.cost == "unit":
            return moves
        way_home = dict(zip(board.tiles, self._manhattan.tile_costs(board), strict=True))
        detours = moves - sum(way_home[tile] for tile in tiles)
        return sum(tile * way_home[tile] for tile in tiles) + min(tiles) * detours


def pattern_sum(name: str) -> Callable[[Board, str], Work[Heuristic]]:
    def make(goal: Board, cost: str) -> Work[Heuristic]:
        require_install("A pattern database", "heuristic")
        from tilescope.searches.patterns.database import open_database

        return PatternSum((yield from open_database(name, goal)), cost)

    return make


def small_misfit(shape: Shape) -> str | None:
    if shape.cells <= MOST_PATTERN_CELLS:
        return None
    return f"pdb serves boards of up to 25 cells (5×5), and this one is {shape}. Try linear-conflict."


def large_misfit(shape: Shape) -> str | None:
    if shape == (4, 4):
        return None
    return f"pdb-large serves 4×4 boards only, and this one is {shape}. Try pdb."
