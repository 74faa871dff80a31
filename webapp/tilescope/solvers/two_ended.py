"""Searches breadth first from both ends in plain Python, to do a small job before numba could load."""

from typing import NamedTuple

from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.levels import levels_around
from tilescope.solvers.outcome import ACTIVITY
from tilescope.work import Progress, Work


class Meeting(NamedTuple):
    moves: str | None
    boards: int
    """The search reached this many boards."""


def meet_in_the_middle(puzzle: Puzzle, order: str, most_boards: int) -> Work[Meeting]:
    """Find the first in `order` of the shortest paths, or give up after reaching `most_boards`."""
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

    # The start's side gives the moves up to the meeting. Each later move goes one level nearer the goal.
    moves = next(moves for tiles, moves in from_start[-1].items() if tiles in from_goal[-1])
    board = puzzle.start.after(moves)
    for nearer in reversed(from_goal[:-1]):
        moves += next(move for move in order if move in board.exits and board.slide(move).tiles in nearer)
        board = board.slide(moves[-1])
    return Meeting(moves, boards)
