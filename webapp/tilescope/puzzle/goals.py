"""Defines the goals that have names."""

from collections.abc import Callable
from functools import cache

from tilescope.puzzle.board import Board, Shape

DEFAULT_GOAL = "blank-last"


def _spiral(shape: Shape) -> list[int]:
    """Number the cells clockwise from the top left, by peeling off the top row and turning the rest."""
    grid = [list(range(first, first + shape.cols)) for first in range(0, shape.cells, shape.cols)]
    cells: list[int] = []
    while grid:
        cells += grid.pop(0)
        grid = [list(column) for column in zip(*grid, strict=True)][::-1]
    return [(cells.index(cell) + 1) % shape.cells for cell in range(shape.cells)]


GOALS: dict[str, Callable[[Shape], list[int]]] = {
    "blank-last": lambda shape: [*range(1, shape.cells), 0],
    "blank-first": lambda shape: list(range(shape.cells)),
    "spiral": _spiral,
}


@cache
def named_goal(name: str, shape: Shape) -> Board:
    return Board.of(shape, GOALS[name](shape))


def named_goals(shape: Shape) -> dict[str, Board]:
    return {name: named_goal(name, shape) for name in GOALS}


def name_of_goal(goal: Board) -> str | None:
    return next((name for name in GOALS if named_goal(name, goal.shape) == goal), None)
