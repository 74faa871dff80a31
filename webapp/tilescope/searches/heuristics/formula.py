"""Works out a heuristic that its user typed as a formula."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING, Any

from tilescope.puzzle.board import Board, Shape
from tilescope.searches.heuristics.base import Estimate, Heuristic, Part
from tilescope.searches.heuristics.built_in import HEURISTICS, make_heuristic
from tilescope.searches.heuristics.formula_text import TILE_NAMES, Term, read_formula, refuse
from tilescope.searches.heuristics.tile_sums import TileSum
from tilescope.searches.values import Number
from tilescope.work import Work

if TYPE_CHECKING:
    from tilescope.searches.arrays import Array

LARGEST_H = 1_000_000
_LARGEST_TERM = LARGEST_H**2
_FUNCTIONS: dict[str | Number, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "max": max,
    "min": min,
    "abs": abs,
    "sqrt": math.sqrt,
}


def _leaves(term: Term) -> Iterator[Term]:
    """Yield the terms that look at the board, which are the sums and the named heuristics."""
    if term.head == "sum" or term.head in HEURISTICS:
        yield term
    else:
        for argument in term.arguments:
            yield from _leaves(argument)


def _evaluate(text: str, term: Term, known: Mapping[Any, Number]) -> Number:
    """Work out a term. `known` has each leaf's value by its offset, or inside a sum, tile, dr and dc."""
    if not isinstance(term.head, str):
        return term.head
    if term.head not in _FUNCTIONS:
        return known[term.head if term.head in TILE_NAMES else term.offset]
    arguments = [_evaluate(text, argument, known) for argument in term.arguments]
    if term.head == "/" and arguments[1] == 0:
        refuse(text, term.offset, "this divides by zero on some boards")
    if term.head == "sqrt" and arguments[0] < 0:
        refuse(text, term.offset, "this takes the root of a negative number on some boards")
    value: Number = _FUNCTIONS[term.head](*arguments)
    if abs(value) > _LARGEST_TERM:
        refuse(text, term.offset, "this grows too large")
    return value


class Formula(Heuristic):
    """This h combines the values of its leaves, each a heuristic that is known by its offset in the text."""

    def __init__(self, goal: Board, cost: str, text: str, tree: Term, leaves: dict[int, Heuristic]) -> None:
        super().__init__(goal, cost)
        self._text, self._tree, self._leaves = text, tree, leaves
        self._estimates = [leaf.of_tiles for leaf in leaves.values()]
        # Few combinations of the leaves' values occur, so the tree is seldom walked.
        # Every kept search has such a cache, so it must fit in what the pool allows for a job.
        self._combined = lru_cache(maxsize=1 << 10)(self._combine)

    def _combine(self, *values: Number) -> Number:
        h = _evaluate(self._text, self._tree, dict(zip(self._leaves, values, strict=True)))
        if abs(h) > LARGEST_H:
            refuse(self._text, self._tree.offset, f"h passes {LARGEST_H:,} on some boards")
        return h

    def of_tiles(self, tiles: bytes) -> Number:
        return self._combined(*[estimate(tiles) for estimate in self._estimates])

    def combine_all(self, columns: list[Array], boards: int) -> Array:
        """Work out h for many boards, from a column of values for each leaf."""
        import numpy as np

        known = dict(zip(self._leaves, columns, strict=True))
        functions: dict[str | Number, Callable[..., Array]] = _FUNCTIONS | {
            "max": lambda *values: reduce(np.maximum, values),
            "min": lambda *values: reduce(np.minimum, values),
            "sqrt": np.sqrt,
        }

        def evaluate(term: Term) -> Array:
            """Work out the term for every board, with NaN wherever `_evaluate` would refuse."""
            if term.head not in functions:
                return np.full(boards, known[term.offset] if isinstance(term.head, str) else term.head, float)
            values = functions[term.head](*map(evaluate, term.arguments))
            return np.where(abs(values) <= _LARGEST_TERM, values, np.nan)

        with np.errstate(all="ignore"):
            h = evaluate(self._tree)
        is_sound = abs(h) <= LARGEST_H
        if not is_sound.all():
            faulty = is_sound.argmin()
            self._combine(*(column[faulty].item() for column in columns))  # It refuses, and says why.
        return h

    @property
    def leaves(self) -> list[Heuristic]:
        return list(self._leaves.values())

    def parts(self, board: Board) -> list[Part]:
        names = {term.offset: str(term.head) for term in _leaves(self._tree)}
        return [Part(names[offset], (), leaf(board)) for offset, leaf in self._leaves.items()]


def _tile_sum(text: str, term: Term, goal: Board, cost: str) -> TileSum:
    """Make the heuristic that sums this term over the tiles."""

    @cache
    def share(tile: int, rows: int, cols: int) -> Number:
        return _evaluate(text, term, {"tile": tile, "dr": rows, "dc": cols}) if tile else 0

    return TileSum(goal, cost, lambda tile, way: share(tile, way.rows, way.cols))


@lru_cache(maxsize=64)
def formula_estimate(text: str) -> Estimate:
    """Make the row for a formula that `tidy` has cleaned. It promises nothing until that is proven."""
    tree = read_formula(text, HEURISTICS)
    named = [HEURISTICS[str(term.head)] for term in _leaves(tree) if term.head != "sum"]

    def make(goal: Board, cost: str) -> Work[Heuristic]:
        leaves: dict[int, Heuristic] = {}
        for term in _leaves(tree):
            if term.head == "sum":
                leaves[term.offset] = _tile_sum(text, term.arguments[0], goal, cost)
            else:
                leaves[term.offset] = yield from make_heuristic(HEURISTICS[str(term.head)], goal, cost)
        # A formula that is just one sum needs no combining, unless it could grow too large.
        alone = leaves[tree.offset] if tree.head == "sum" else None
        if isinstance(alone, TileSum) and sum(max(map(abs, cell)) for cell in alone.shares) <= LARGEST_H:
            return alone
        return Formula(goal, cost, text, tree, leaves)

    def misfit(shape: Shape) -> str | None:
        return next(filter(None, (estimate.misfit(shape) for estimate in named)), None)

    return Estimate(text, "Your own formula.", make, misfit=misfit, provable=True)
