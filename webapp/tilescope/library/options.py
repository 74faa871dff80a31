"""Gives the keyword options their types, for editors and type checkers."""

from collections.abc import Callable, Generator
from typing import Any, Literal, TypedDict

from tilescope.library.boards import Grid
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.problem.search import Search

HeuristicFunction = Callable[[Grid], float] | Callable[[Grid, Grid], float]
"""A heuristic takes a board, or a board and the goal."""
AlgorithmFunction = Callable[[Search], Generator[Any, None, Any]]


class SearchOptions(TypedDict, total=False):
    """None, like a missing option, means the default."""

    algorithm: str | AlgorithmFunction | Algorithm | None
    heuristic: str | HeuristicFunction | None
    weight: float | None
    depth: int | None
    width: int | None
    seed: int | None
    cost: Literal["unit", "tile"] | None
    order: str | None
    ties: Literal["low-h", "low-g", "fifo", "lifo", "low-board"] | None
    goal_test: Literal["expand", "generate"] | None
    duplicates: Literal["best", "first", "keep", "visited", "path"] | None
    undo: Literal["skip", "make"] | None
    visited: Literal["auto", "cantor", "chained-hash", "ordered-set"] | None
    limit: int | None
    preset: str | None
