"""Keyword arguments as options. A heuristic may be a Python function, and an algorithm a generator."""

from collections.abc import Callable, Mapping
from inspect import signature
from numbers import Real
from typing import Any

from tilescope.errors import InputError
from tilescope.library.boards import Grid
from tilescope.puzzle.board import Board, Shape
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.heuristics import Estimate, Heuristic
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.values import Number
from tilescope.wording import listed

HeuristicFunction = Callable[[Grid, Grid], float]


class FunctionHeuristic(Heuristic):
    def __init__(self, goal: Board, cost: str, function: HeuristicFunction) -> None:
        super().__init__(goal, cost)
        self._function, self._goal_grid = function, Grid.of(goal)

    def of_tiles(self, tiles: bytes) -> Number:
        board = Grid.of(Board(self.goal.shape, tiles))
        h: Any = self._function(board, self._goal_grid)
        if type(h) is int and abs(h) < 2**53:
            return h
        if not isinstance(h, Real) or not abs(float(h)) < 2**53:
            raise InputError(
                f"The heuristic must give a finite number, but gives {h!r} for {board}.", "heuristic"
            )
        return float(h)


def _name_of(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    return "your function" if name == "<lambda>" else name


def function_estimate(function: HeuristicFunction) -> Estimate:
    try:
        signature(function).bind("board", "goal")
    except (TypeError, ValueError):
        raise InputError("A heuristic is a function of two arguments: (board, goal).", "heuristic") from None
    return Estimate(
        _name_of(function), "Your own function.", lambda goal, cost: FunctionHeuristic(goal, cost, function)
    )


def as_text(given: Mapping[str, Any]) -> dict[str, str]:
    """The options that can be written in an address."""
    if unknown := [name for name in given if name not in OPTIONS and name != "preset"]:
        raise InputError(f"There is no option {unknown[0]}. The options are {listed([*OPTIONS, 'preset'])}.")
    return {
        name: str(value) for name, value in given.items() if value is not None and not _is_own(name, value)
    }


def _is_own(name: str, value: Any) -> bool:
    return name in ("algorithm", "heuristic") and (callable(value) or isinstance(value, Algorithm))


def options_from(
    given: Mapping[str, Any], texts: Mapping[str, str], shape: Shape, number: int = 1
) -> Options:
    """`number` tells apart the runs of one comparison, whose functions may share a name."""
    own: dict[str, Any] = {}
    if _is_own("heuristic", heuristic := given.get("heuristic")):
        own |= {"heuristic": f"function-{number}", "own_estimate": function_estimate(heuristic)}  # type: ignore[arg-type]
    if _is_own("algorithm", algorithm := given.get("algorithm")):
        own |= {"algorithm": f"generator-{number}", "own_algorithm": _algorithm_row(algorithm)}
    return parse_options(texts, shape, **own)


def _algorithm_row(given: Any) -> Algorithm:
    if isinstance(given, Algorithm):
        return given._replace(compiled=False)
    return Algorithm(_name_of(given), "Your own algorithm.", given)
