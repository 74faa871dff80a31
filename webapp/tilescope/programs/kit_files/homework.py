"""Solve the 8-puzzle by search. Hand in this file.

A board is a tuple of nine numbers, row by row, with 0 for the blank: (1, 2, 3, 4, 5, 6, 7, 8, 0).
A move is "u", "d", "l" or "r": the way that the blank goes.
Each search returns a shortest list of moves from the start to the goal, or None if there is none.

To see your search step by step, with its first mistake:

    tilescope watch --algorithm astar --call "astar({start}, {goal})" homework.py
"""

Board = tuple[int, ...]


def children(board: Board) -> list[tuple[str, Board]]:
    """List each legal move with the board that it leads to."""
    raise NotImplementedError


def is_solvable(start: Board, goal: Board) -> bool:
    """Say whether any moves lead from the start to the goal. Count the inversions, and do not search."""
    raise NotImplementedError


def manhattan(board: Board, goal: Board) -> int:
    """Add up how many rows and columns each tile is from its place in the goal. The blank is no tile."""
    raise NotImplementedError


def bfs(start: Board, goal: Board) -> list[str] | None:
    """Search breadth first."""
    raise NotImplementedError


def astar(start: Board, goal: Board) -> list[str] | None:
    """Search by A*, with Manhattan distance."""
    raise NotImplementedError


def idastar(start: Board, goal: Board) -> list[str] | None:
    """Search by IDA*, with Manhattan distance."""
    raise NotImplementedError
