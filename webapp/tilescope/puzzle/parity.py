"""Decides whether a start can reach a goal, and what to offer when it cannot."""

from typing import NamedTuple

from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.goals import named_goals


class Parity(NamedTuple):
    """This counts a board's inversions. A move never changes whether `total` is even or odd."""

    tiles: bytes
    inversions_by_tile: list[int]
    blank_row: int | None
    """This counts from 0 at the top. It is None on a board of odd width, where it does not matter."""

    @property
    def inversions(self) -> int:
        return sum(self.inversions_by_tile)

    @property
    def total(self) -> int:
        return self.inversions + (self.blank_row or 0)


def parity(board: Board) -> Parity:
    tiles = board.tiles.replace(b"\0", b"")
    unread = (1 << len(board.tiles)) - 2  # Bit t is set while tile t is still to come.
    smaller_after = []
    for tile in tiles:
        unread ^= 1 << tile
        smaller_after.append((unread % (1 << tile)).bit_count())
    cols = board.shape.cols
    return Parity(tiles, smaller_after, None if cols % 2 else board.blank // cols)


def solvable(puzzle: Puzzle) -> bool:
    return (parity(puzzle.start).total - parity(puzzle.goal).total) % 2 == 0


def reachable_goals(start: Board) -> dict[str, Board]:
    return {name: goal for name, goal in named_goals(start.shape).items() if solvable(Puzzle(start, goal))}


def mending_swap(puzzle: Puzzle) -> tuple[int, int]:
    """Choose two tiles whose swap makes the puzzle solvable. Any would; these come nearest to the goal."""
    start, goal = puzzle
    cell = {tile: index for index, tile in enumerate(start.tiles)}
    home = {tile: index for index, tile in enumerate(goal.tiles)}
    distance = puzzle.shape.distance

    def change(pair: tuple[int, int]) -> int:
        return sum(distance(cell[b], home[a]) - distance(cell[a], home[a]) for a, b in (pair, pair[::-1]))

    last = puzzle.shape.cells - 1
    return min(((low, high) for high in range(last, 1, -1) for low in range(high - 1, 0, -1)), key=change)
