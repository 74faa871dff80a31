"""Finds the solution among the boards of an output: it leads from the start to the goal by single moves."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from tilescope.puzzle.board import Board, Puzzle, neighbours
from tilescope.reading.directions import NOT_A_MOVE


def moves_along(boards: Sequence[bytes], puzzle: Puzzle) -> str:
    """The boards may run in either direction, and lack their ends."""
    start, goal = (board.tiles for board in puzzle)
    if boards[0] == goal or (boards[-1] == start and boards[0] != start):
        boards = boards[::-1]
    ending = [goal] if boards[-1] in neighbours(goal, puzzle.shape) and goal not in boards else []
    path = [Board(puzzle.shape, tiles) for tiles, _ in groupby([start, *boards, *ending])]
    return "".join(board.move_to(following) or NOT_A_MOVE for board, following in pairwise(path))


def is_solution(boards: Sequence[bytes], puzzle: Puzzle) -> bool:
    moves = moves_along(boards, puzzle)
    return NOT_A_MOVE not in moves and puzzle.start.after(moves) == puzzle.goal


def is_faulty_path(boards: Sequence[bytes], puzzle: Puzzle) -> bool:
    """It stops short or leaves a gap. A second search would only branch."""
    earlier, gaps = {puzzle.start.tiles}, 0
    for before, board in pairwise([puzzle.start.tiles, *boards]):
        near = neighbours(board, puzzle.shape)
        if board != before and before not in near and not earlier.isdisjoint(near):
            return False
        gaps += board != before and before not in near
        earlier.add(board)
    return len(earlier) > 2 and 2 * gaps < len(earlier)
