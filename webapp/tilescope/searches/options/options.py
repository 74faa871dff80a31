"""Holds the options of one search, and works out what follows from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tilescope import limits
from tilescope.host import IS_INSTALLED
from tilescope.puzzle.board import MOVES, Board, Shape
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.algorithms.disciplines import Discipline
from tilescope.searches.heuristics import HEURISTICS, Estimate, Heuristic, find_estimate, make_heuristic
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.values import TENTHS, Number, tenths
from tilescope.work import Work

_COMPILED_RULES = ("best", "first", "keep")


@dataclass(frozen=True)
class Options:
    algorithm: str = "astar"
    heuristic: str = "manhattan"
    weight: int = TENTHS
    """This counts tenths, so that f is compared exactly."""
    order: str = MOVES
    ties: str = "low-h"
    goal_test: str = "expand"
    duplicates: str = "best"
    visited: str = "auto"
    limit: int | None = None
    undo: str = "skip"
    cost: str = "unit"
    depth: int = 20
    width: int = 10
    seed: int = 1
    own_algorithm: Algorithm | None = None
    """This replaces the named algorithm with one that is in no table, such as a user's generator."""
    own_estimate: Estimate | None = None
    """This replaces the named heuristic with a user's, or with a formula whose guarantees are now proven."""

    @property
    def algorithm_row(self) -> Algorithm:
        return self.own_algorithm or ALGORITHMS[self.algorithm]

    @cached_property
    def discipline(self) -> Discipline:
        return self.algorithm_row.discipline

    @property
    def estimate(self) -> Estimate:
        return self.own_estimate or find_estimate(self.heuristic)

    @cached_property
    def informed(self) -> bool:
        """Say whether the algorithm takes a heuristic."""
        return self.algorithm_row.heeds("heuristic")

    @cached_property
    def guided(self) -> bool:
        """Say whether h can differ from 0."""
        return self.informed and self.heuristic != "zero"

    @cached_property
    def g_weight(self) -> int:
        """Give the weight of g in f. Like that of h, it is in tenths."""
        return TENTHS if self.algorithm_row.counts_g else 0

    @cached_property
    def h_weight(self) -> int:
        return self.weight if self.guided else 0

    def f(self, g: int, h: Number) -> Number:
        return tenths(self.g_weight * g + self.h_weight * h)

    def heeds(self, option: str) -> bool:
        return self.algorithm_row.heeds(option)

    @property
    def measure(self) -> str:
        """Give the name that f goes by in this run."""
        if self.informed:
            return "f"
        return "depth" if self.cost == "unit" else "g"

    @property
    def duplicate_rule(self) -> str:
        """Give the rule that is really followed: the chosen one if the algorithm has it, or else its own."""
        rules = self.algorithm_row.duplicate_rules
        return self.duplicates if self.duplicates in rules else rules[0]

    @property
    def holds_only_path(self) -> bool:
        """Say whether the search forgets each branch as it leaves it, as depth-first tree search does."""
        return self.discipline.takes_newest and self.duplicate_rule in ("keep", "path")

    @property
    def compiled(self) -> bool:
        """Say whether a kernel can run this search, which otherwise runs in plain Python."""
        return (
            IS_INSTALLED
            and self.algorithm_row.compiled
            and (self.estimate.compiled or not self.informed)
            and (self.undo, self.cost) == ("skip", "unit")
            and self.duplicate_rule in _COMPILED_RULES
            and self.ties != "low-board"
        )

    def step_budget(self, shape: Shape) -> limits.StepBudget:
        table = limits.DEEPENING_STEPS if self.discipline.deepens else limits.FRONTIER_STEPS
        budgets = table if self.compiled else limits.PLAIN_STEPS
        return next(budget for budget in budgets if shape.cells <= budget.cells)

    def step_limit(self, shape: Shape) -> int:
        return self.limit or self.step_budget(shape).default

    @property
    def doubt(self) -> str | None:
        """Say why a path found with these options may not be optimal, or return None if it must be."""
        return ", and ".join(self.algorithm_row.doubts(self)) or None

    def values(self) -> dict[str, Any]:
        """Give the options that this algorithm heeds, as users write them."""
        written = {name: getattr(self, name) for name in OPTIONS} | {"weight": tenths(self.weight)}
        return {name: value for name, value in written.items() if self.heeds(name) and value is not None}

    def changes(self) -> dict[str, Any]:
        """Give the algorithm, and the options that differ from their defaults."""
        usual = Options(self.algorithm, own_algorithm=self.own_algorithm).values()
        values = self.values().items()
        return {name: value for name, value in values if name == "algorithm" or value != usual.get(name)}

    @property
    def name(self) -> str:
        """Name the algorithm with any number that sets it apart, as in "Beam (width 5)"."""
        label = self.algorithm_row.label
        if self.weight != TENTHS:
            return f"Weighted {label} (×{tenths(self.weight)})"
        sizes = [f"{name} {getattr(self, name):,}" for name in ("depth", "width") if self.heeds(name)]
        return f"{label} ({', '.join(sizes)})" if sizes else label

    @property
    def title(self) -> str:
        """Name the algorithm and its heuristic."""
        return f"{self.name} · {self.estimate.label}" if self.informed else self.name

    @property
    def conventions(self) -> list[str]:
        """Describe the options that differ from the defaults and are not in the title."""
        words = []
        for name, value in self.changes().items():
            choices = OPTIONS[name].choices
            if name in ("order", "seed", "limit"):
                words.append(f"{name} {value:,}" if name == "limit" else f"{name} {value}")
            elif choices and name not in ("algorithm", "heuristic"):
                words.append(choices[value].label)
        return words

    @property
    def label(self) -> str:
        """Describe the whole run: its title, and then its conventions."""
        return ", ".join([self.title, *self.conventions])


def heuristic_for(options: Options, goal: Board) -> Work[Heuristic]:
    """Prepare the search's heuristic. One that has none gets Manhattan at weight 0, to draw its map by."""
    return make_heuristic(options.estimate if options.guided else HEURISTICS["manhattan"], goal, options.cost)
