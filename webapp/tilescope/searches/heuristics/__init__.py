"""Provides the heuristics, which estimate the cost that is left. `built_in` has the table of their names."""

from tilescope.puzzle.board import Board
from tilescope.searches.heuristics.base import Estimate, Heuristic
from tilescope.searches.heuristics.built_in import HEURISTICS, make_heuristic
from tilescope.work import Work

__all__ = ["HEURISTICS", "Estimate", "Heuristic", "find_estimate", "load_heuristic", "make_heuristic"]


def find_estimate(name: str) -> Estimate:
    """Look a heuristic up by its name, or else read the name as a formula."""
    if name in HEURISTICS:
        return HEURISTICS[name]
    from tilescope.searches.heuristics.formula import formula_estimate  # Few commands need its parser.

    return formula_estimate(name)


def load_heuristic(name: str, goal: Board, cost: str = "unit") -> Work[Heuristic]:
    return make_heuristic(find_estimate(name), goal, cost)
