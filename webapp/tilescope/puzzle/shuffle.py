"""Random boards that can reach a goal."""

from random import Random

from tilescope.puzzle.board import OPPOSITE, Board, Puzzle, Shape
from tilescope.puzzle.parity import solvable


def random_board(goal: Board, random: Random) -> Board:
    """Every board that can reach the goal is equally likely."""
    board = Board.of(goal.shape, random.sample(goal.tiles, len(goal.tiles)))
    return board if solvable(Puzzle(board, goal)) else board.swap(1, 2)


def wander(goal: Board, moves: int, random: Random) -> Board:
    """A board at most this many moves from the goal."""
    board, undo = goal, ""
    for _ in range(moves):
        move = random.choice([move for move in board.exits if move != undo])
        board, undo = board.slide(move), OPPOSITE[move]
    return board


def usual_shuffle_moves(shape: Shape) -> int | None:
    """None where any board at all is within reach of the default search."""
    return None if shape.cells <= 10 else 30
