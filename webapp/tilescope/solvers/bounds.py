"""Works out the fewest moves that a puzzle could take, as far as can be told without a search."""

from bisect import bisect, insort
from collections.abc import Sequence
from math import ceil

from tilescope.puzzle.board import Puzzle


def least_moves(puzzle: Puzzle) -> int:
    """Add up the fewest vertical and horizontal moves. The sum has the parity of every solution."""
    start, goal = (board.rows for board in puzzle)
    return _least_vertical(start, goal) + _least_vertical(_columns(start), _columns(goal))


def _columns(rows: Sequence[bytes]) -> list[bytes]:
    return [bytes(column) for column in zip(*rows, strict=True)]


def _least_vertical(start: Sequence[bytes], goal: Sequence[bytes]) -> int:
    """Count the vertical moves that are needed, in two ways, and take the larger count.

    Each such move takes one tile one row on, so the tiles' rows from home are one count. Read row by row, it
    also takes that tile past width - 1 others, and so mends at most that many inversions. That count is
    Takahashi's inversion distance, and is by far the larger on a thin board.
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
    least = max(rows_away, ceil(inversions / (width - 1)))
    return least + (least - rows_away) % 2  # A move away from home must be undone, so spare moves pair up.
