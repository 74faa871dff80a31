"""Makes random boards that can reach a goal."""

from random import Random

from tilescope.puzzle.board import OPPOSITE, Board, Puzzle, Shape
from tilescope.puzzle.parity import solvable

_MOST_EASY_CELLS, _USUAL_MOVES = 10, 30


def random_board(goal: Board, random: Random) -> Board:
    """Pick a board at random. Every board that can reach the goal is equally likely."""
    board = Board.of(goal.shape, random.sample(goal.tiles, len(goal.tiles)))
    return board if solvable(Puzzle(board, goal)) else board.swap(1, 2)


def wander(goal: Board, moves: int, random: Random) -> Board:
    """Make this many random moves from the goal, never undoing the last one."""
    board, undo = goal, ""
    for _ in range(moves):
        move = random.choice([move for move in board.exits if move != undo])
        board, undo = board.slide(move), OPPOSITE[move]
    return board


def usual_shuffle_moves(shape: Shape) -> int | None:
    """Say how far to shuffle, or return None if the default search can solve any board of this shape."""
    return None if shape.cells <= _MOST_EASY_CELLS else _USUAL_MOVES
