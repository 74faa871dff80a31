"""Describes a board that was found in a text, and where it stands there."""

from collections.abc import Iterable
from itertools import count
from math import isqrt
from typing import NamedTuple

from tilescope import limits
from tilescope.puzzle.board import Board, Shape

LINES_PER_ROW = 3  # A row of a drawn board may have a border and padding.
TALLEST_BOARD = LINES_PER_ROW * limits.BOARD_SIDE.most
_NO_CELLS = range(0)


class Found(NamedTuple):
    board: Board
    first: int
    """This is the index of its first line."""
    spans: list[range]
    """For each of its lines, this gives the cells that belong to the board."""
    doubt: str = ""

    @classmethod
    def of(cls, shape: Shape, cells: list[int], first: int, spans: list[range]) -> "Found":
        """Make a board from cells that hold each tile once. With no blank, the highest tile becomes it."""
        lowest = min(cells)
        if lowest == 0:
            return cls(Board(shape, bytes(cells)), first, spans)
        blank = lowest if lowest < 0 else len(cells)
        tiles = cells.copy()
        tiles[cells.index(blank)] = 0
        doubt = f"No blank was marked, so {blank} is read as the blank." if blank > 0 else ""
        return cls(Board(shape, bytes(tiles)), first, spans, doubt)

    @classmethod
    def on_lines(cls, shape: Shape, cells: list[int], taken: dict[int, range]) -> "Found":
        """Make a board from the cells `taken` on each line. The lines between may be drawn borders."""
        spans = [taken.get(at, _NO_CELLS) for at in range(min(taken), max(taken) + 1)]
        return cls.of(shape, cells, min(taken), spans)

    @property
    def end(self) -> int:
        return self.first + len(self.spans)


def most_cells(cells: Iterable[int]) -> int:
    """Count the cells of the largest board that these could hold, which is the first missing tile."""
    present = set(cells)
    return next(tile for tile in count(1) if tile not in present)


def flat_shape(size: int, known: Shape | None) -> Shape | None:
    """Choose a shape for tiles that come with no rows: the known one if it fits, or else a square."""
    if known and known.cells == size:
        return known
    side = isqrt(size)
    return Shape(side, side) if side * side == size and 2 <= side <= limits.BOARD_SIDE.most else None
