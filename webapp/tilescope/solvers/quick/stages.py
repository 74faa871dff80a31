"""Solves the puzzle as people do, a row or a column at a time. That is long-winded, but cannot fail."""

from heapq import heappop, heappush

from tilescope.puzzle.board import Board, Puzzle, exits

_LAST_SIDE = 2
_MOVES_A_CELL = 6
"""This is a little more than it takes to push a tile one cell on, going round it each time."""


def _lines_inward(goal: Board) -> list[list[int]]:
    """List the outer rows and columns to fill, the farthest from the goal's blank first, then a last 2×2."""
    shape = goal.shape
    rows, cols = list(range(shape.rows)), list(range(shape.cols))
    blank_row, blank_col = divmod(goal.blank, shape.cols)
    lines = []
    while max(len(rows), len(cols)) > _LAST_SIDE:
        if len(rows) >= len(cols):
            row = _take_farther_end(rows, blank_row)
            lines.append([row * shape.cols + col for col in cols])
        else:
            col = _take_farther_end(cols, blank_col)
            lines.append([row * shape.cols + col for row in rows])
    return [*lines, [row * shape.cols + col for row in rows for col in cols]]


def _take_farther_end(lines: list[int], blank_line: int) -> int:
    return lines.pop(0 if blank_line - lines[0] >= lines[-1] - blank_line else -1)


def solve_in_stages(puzzle: Puzzle) -> str:
    """Find some solution of a puzzle, which must be solvable."""
    board, goal = puzzle
    moves, free = [], set(range(goal.shape.cells))
    for cells in _stages(goal):
        homes = {goal.tiles[cell]: cell for cell in cells if goal.tiles[cell]}
        moves.append(_bring_home(board, homes, free))
        board = board.after(moves[-1])
        free -= set(cells)
    return "".join(moves)


def _stages(goal: Board) -> list[list[int]]:
    """List the cells to fill at each stage: one at a time, but a line's last two together.

    The last cell of a line cannot be filled without disturbing the one before it.
    """
    *lines, square = _lines_inward(goal)
    stages = []
    for line in lines:
        stages += [[cell] for cell in line[:-2]] + [line[-2:]]
    return [*stages, square]


def _bring_home(board: Board, homes: dict[int, int], free: set[int]) -> str:
    """Bring a few tiles home, by a best-first search of the free cells that sees only them and the blank."""
    distance, ways, wanted = board.shape.distance, exits(board.shape), tuple(homes.values())

    def estimate(blank: int, cells: tuple[int, ...]) -> int:
        astray = [(cell, home) for cell, home in zip(cells, wanted, strict=True) if cell != home]
        fetching = min((distance(blank, cell) for cell, _ in astray), default=0)
        return fetching + _MOVES_A_CELL * sum(distance(cell, home) for cell, home in astray)

    start = (board.blank, tuple(board.tiles.index(tile) for tile in homes))
    frontier, reached = [(0, "", start)], {start}
    while True:
        _, moves, (blank, cells) = heappop(frontier)
        if cells == wanted:
            return moves
        for move, target in ways[blank].items():
            child = (target, tuple(blank if cell == target else cell for cell in cells))
            if target in free and child not in reached:
                reached.add(child)
                heappush(frontier, (len(moves) + estimate(*child), moves + move, child))
