"""Finds the solution among the boards of an output: it leads from the start to the goal by single moves."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tilescope.puzzle.board import Board, Puzzle, neighbours
from tilescope.reading.directions import NOT_A_MOVE


def _from_start(boards: Sequence[bytes], puzzle: Puzzle) -> Iterator[Board]:
    """Give a drawn path from its start on. Its boards may run in either direction, and lack the start."""
    start, goal = puzzle.start.tiles, puzzle.goal.tiles
    if boards[0] == goal or (boards[-1] == start and boards[0] != start):
        boards = boards[::-1]
    return (Board(puzzle.shape, tiles) for tiles, _ in groupby([start, *boards]))


def moves_along(boards: Sequence[bytes], puzzle: Puzzle) -> str:
    """Give the moves of a path that is drawn."""
    pairs = pairwise(_from_start(boards, puzzle))
    return "".join(board.move_to(following) or NOT_A_MOVE for board, following in pairs)


def is_solution(boards: Sequence[bytes], puzzle: Puzzle) -> bool:
    """Say whether the boards are a path from the start to the goal, but perhaps for the goal itself."""
    end = puzzle.start
    for board, following in pairwise(_from_start(boards, puzzle)):
        if board.move_to(following) is None:
            return False
        end = following
    return end == puzzle.goal or end.move_to(puzzle.goal) is not None


def is_faulty_path(boards: Sequence[bytes], puzzle: Puzzle) -> bool:
    """Say whether the boards are a path that stops short or has a gap. The steps of a search would branch."""
    earlier, gaps = {puzzle.start.tiles}, 0
    for before, board in pairwise([puzzle.start.tiles, *boards]):
        near = neighbours(board, puzzle.shape)
        if board != before and before not in near:
            if not earlier.isdisjoint(near):
                return False
            gaps += 1
        earlier.add(board)
    return len(earlier) > 2 and 2 * gaps < len(earlier)
