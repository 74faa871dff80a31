"""Turns keyword arguments into options. A heuristic may be a function, and an algorithm a generator."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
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

_EXACT_IN_A_FLOAT = 2**53


class FunctionHeuristic(Heuristic):
    def __init__(self, goal: Board, cost: str, function: Callable[..., Any], takes_goal: bool) -> None:
        super().__init__(goal, cost)
        self._function, self._more_arguments = function, [Grid.of(goal)] if takes_goal else []

    def of_tiles(self, tiles: bytes) -> Number:
        board = Grid.of(Board(self.goal.shape, tiles))
        try:
            h = self._function(board, *self._more_arguments)
        except Exception as error:
            call = f"{_name_of(self._function)}({', '.join(map(repr, [board, *self._more_arguments]))})"
            error.add_note(f"Tilescope called {call}. A board is a tuple of row tuples, and 0 is the blank.")
            raise
        if type(h) is int and abs(h) < _EXACT_IN_A_FLOAT:
            return h
        if not isinstance(h, Real) or not abs(float(h)) < _EXACT_IN_A_FLOAT:
            raise InputError(
                f"The heuristic must give a finite number, but gives {h!r} for {board}.", "heuristic"
            )
        return float(h)


def _name_of(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    return "your function" if name == "<lambda>" else name


def _takes_goal(function: Callable[..., Any]) -> bool:
    for arguments in (["board", "goal"], ["board"]):
        with suppress(TypeError, ValueError):
            signature(function).bind(*arguments)
            return "goal" in arguments
    raise InputError("A heuristic is a function of (board), or of (board, goal).", "heuristic")


def _function_estimate(function: Any) -> Estimate:
    make = partial(FunctionHeuristic, function=function, takes_goal=_takes_goal(function))
    return Estimate(_name_of(function), "Your own function.", make)


def as_text(given: Mapping[str, Any]) -> dict[str, str]:
    """Write the options as text, leaving out the user's own functions, which have no such form."""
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
    """Make a run's options. `number` tells apart compared runs, whose functions may share a name."""
    own: dict[str, Any] = {}
    if _is_own("heuristic", heuristic := given.get("heuristic")):
        own |= {"heuristic": f"function-{number}", "own_estimate": _function_estimate(heuristic)}
    if _is_own("algorithm", algorithm := given.get("algorithm")):
        own |= {"algorithm": f"generator-{number}", "own_algorithm": _algorithm_row(algorithm, texts)}
    return parse_options(texts, shape, **own)


def _algorithm_row(given: Any, texts: Mapping[str, str]) -> Algorithm:
    """Make the row for a user's algorithm. Nothing tells which options it reads, so it gets all given."""
    row = given if isinstance(given, Algorithm) else Algorithm(_name_of(given), "Your own algorithm.", given)
    return row._replace(compiled=False, options=(*row.options, *sorted(OPTIONS.keys() & texts.keys())))
