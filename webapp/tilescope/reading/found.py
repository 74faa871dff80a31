"""A board that was found in a text. Wherever it stands, it is a window of cells that holds each tile once."""

from collections.abc import Iterable
from itertools import count
from math import isqrt
from typing import NamedTuple

from tilescope import limits
from tilescope.puzzle.board import Board, Shape

_NO_CELLS = range(0)


class Found(NamedTuple):
    board: Board
    first: int
    """Its first line, as an index into the lines."""
    places: list[range]
    """For each of its lines, which cells it takes."""
    doubt: str = ""

    @classmethod
    def of(cls, shape: Shape, cells: list[int], first: int, places: list[range]) -> "Found":
        lowest = min(cells)
        if lowest == 0:
            return cls(Board(shape, bytes(cells)), first, places)
        blank = lowest if lowest < 0 else len(cells)
        tiles = cells.copy()
        tiles[cells.index(blank)] = 0
        doubt = f"No blank was marked, so {blank} is read as the blank." if blank > 0 else ""
        return cls(Board(shape, bytes(tiles)), first, places, doubt)

    @classmethod
    def on_lines(cls, shape: Shape, cells: list[int], taken: dict[int, range]) -> "Found":
        """Drawn borders may lie between the lines that are `taken`."""
        places = [taken.get(at, _NO_CELLS) for at in range(min(taken), max(taken) + 1)]
        return cls.of(shape, cells, min(taken), places)

    @property
    def end(self) -> int:
        return self.first + len(self.places)


def most_cells(cells: Iterable[int]) -> int:
    """The size of the largest board that these cells could hold."""
    present = set(cells)
    return next(tile for tile in count(1) if tile not in present)


def flat_shape(size: int, known: Shape | None) -> Shape | None:
    """The shape of so many tiles that come with no rows."""
    if known and known.cells == size:
        return known
    side = isqrt(size)
    return Shape(side, side) if side * side == size and 2 <= side <= limits.BOARD_SIDE.most else None
