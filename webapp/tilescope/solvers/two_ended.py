"""A breadth-first search from both ends in plain Python. It does a small job before numba could load."""

from typing import NamedTuple

from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.levels import levels_around
from tilescope.solvers.outcome import ACTIVITY
from tilescope.work import Progress, Work


class Meeting(NamedTuple):
    moves: str | None
    boards: int
    """How many were reached."""


def meet_in_the_middle(puzzle: Puzzle, order: str, most_boards: int) -> Work[Meeting]:
    """The first in `order` of the shortest paths, unless it takes more boards than this to find."""
    sides = [levels_around(board, order) for board in puzzle]
    from_start, from_goal = found = [[next(side)] for side in sides]
    boards = 2
    while from_start[-1].keys().isdisjoint(from_goal[-1].keys()):
        if boards > most_boards or not from_start[-1]:
            return Meeting(None, boards)
        narrower = int(len(from_goal[-1]) < len(from_start[-1]))
        found[narrower].append(next(sides[narrower], {}))
        boards += len(found[narrower][-1])
        yield Progress(ACTIVITY, boards, "boards")

    moves = next(moves for tiles, moves in from_start[-1].items() if tiles in from_goal[-1])
    board = puzzle.start.after(moves)
    for nearer in reversed(from_goal[:-1]):
        moves += next(move for move in order if move in board.exits and board.slide(move).tiles in nearer)
        board = board.slide(moves[-1])
    return Meeting(moves, boards)
