"""Tells whether some numbers are the tiles of a board. A cell of 0 or less is a blank."""

from collections.abc import Iterable, Iterator
from math import isqrt

from tilescope import limits
from tilescope.puzzle.board import Shape

_COUNTING = list(range(limits.BOARD_SIDE.most**2 + 1))


def is_permutation(cells: list[int], needs_blank: bool = False) -> bool:
    """Say whether the cells hold each tile once, and one blank, for which the highest tile may stand."""
    size = len(cells)
    if not 1 < size < len(_COUNTING):
        return False
    tiles = sorted(cells)
    if tiles[0] <= 0:
        return tiles[1:] == _COUNTING[1:size]
    return not needs_blank and tiles == _COUNTING[1 : size + 1]


def permutations_in(cells: list[int], size: int, needs_blank: bool) -> Iterator[int]:
    """Yield the index of each run of `size` cells that holds each tile once."""
    last_seen: dict[int, int] = {}
    first = 0  # From here on, no cell has come twice.
    for at, cell in enumerate(cells):
        if last_seen.get(cell, -1) >= first:
            first = last_seen[cell] + 1
        last_seen[cell] = at
        if at - first + 1 >= size and is_permutation(cells[at - size + 1 : at + 1], needs_blank):
            yield at - size + 1


def most_cells(cells: Iterable[int]) -> int:
    """Count the cells of the largest board that these could hold, which is the first missing tile."""
    present, tile = set(cells), 1
    while tile in present:
        tile += 1
    return tile


def flat_shape(size: int, known: Shape | None) -> Shape | None:
    """Choose a shape for tiles that come with no rows: the known one if it fits, or else a square."""
    if known and known.cells == size:
        return known
    side = isqrt(size)
    return Shape(side, side) if side * side == size and 2 <= side <= limits.BOARD_SIDE.most else None


def is_counting(numbers: list[int]) -> bool:
    """Say whether there are two or more numbers, and they count up from 0 or from 1."""
    return len(numbers) > 1 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
