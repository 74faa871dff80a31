"""The fewest moves that a puzzle could take, as far as can be told without a search."""

from bisect import bisect, insort
from collections.abc import Sequence

from tilescope.puzzle.board import Puzzle


def least_moves(puzzle: Puzzle) -> int:
    """Vertical and horizontal moves are counted apart. It has the parity of every solution."""
    start, goal = (board.rows for board in puzzle)
    return _least_vertical(start, goal) + _least_vertical(_columns(start), _columns(goal))


def _columns(rows: Sequence[bytes]) -> list[bytes]:
    return [bytes(column) for column in zip(*rows, strict=True)]


def _least_vertical(start: Sequence[bytes], goal: Sequence[bytes]) -> int:
    """A vertical move takes one tile one row on, and past width - 1 others in the row-by-row reading.

    The second count is Takahashi's inversion distance. It is by far the larger on a thin board.
    """
    width, wanted = len(goal[0]), b"".join(goal)
    rows_away = inversions = 0
    homes_read: list[int] = []
    for cell, tile in enumerate(b"".join(start)):
        if tile:
            home = wanted.index(tile)
            rows_away += abs(cell // width - home // width)
            inversions += len(homes_read) - bisect(homes_read, home)
            insort(homes_read, home)
    least = max(rows_away, -(-inversions // (width - 1)))
    return least + (least - rows_away) % 2
