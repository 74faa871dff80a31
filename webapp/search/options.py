"""The options of a search. The form, the flags, the help and the validation all follow from these tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations
from typing import Any, NamedTuple

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import MOVES, Shape

TENTHS = 10
"""Weights and f are whole numbers of tenths, so that they compare exactly."""
MOST_CANTOR_CELLS = 10
MOST_PATTERN_CELLS = 25


class Choice(NamedTuple):
    label: str
    help: str


class Algorithm(NamedTuple):
    label: str
    help: str
    ignores: tuple[str, ...] = ()
    counts_g: bool = True
    deepening: bool = False


class HeuristicChoice(NamedTuple):
    label: str
    help: str
    admissible: bool = True


_UNINFORMED = ("heuristic", "weight", "ties")
ALGORITHMS = {
    "astar": Algorithm("A*", "Takes the node with the lowest f = g + h."),
    "bfs": Algorithm("BFS", "Takes the oldest node, so it goes level by level.", _UNINFORMED),
    "idastar": Algorithm(
        "IDA*",
        "Goes depth first under a bound on f, and raises the bound each time.",
        ("ties", "duplicates", "visited"),
        deepening=True,
    ),
    "dfs": Algorithm("DFS", "Takes the newest node, so it dives.", (*_UNINFORMED, "duplicates")),
    "iddfs": Algorithm(
        "IDDFS",
        "Goes depth first to depth 0, then 1, then 2, and so on.",
        (*_UNINFORMED, "duplicates", "visited"),
        deepening=True,
    ),
    "greedy": Algorithm("Greedy", "Takes the node that looks nearest: f = h.", ("weight",), counts_g=False),
}
HEURISTICS = {
    "manhattan": HeuristicChoice("Manhattan", "Each tile's rows and columns from home, summed."),
    "misplaced": HeuristicChoice("Misplaced tiles", "How many tiles are not at home."),
    "linear-conflict": HeuristicChoice(
        "Linear conflict", "Manhattan, plus 2 for each tile that must leave its line to let others pass."
    ),
    "pdb": HeuristicChoice("Pattern database", "Exact costs for groups of up to 6 tiles, summed."),
    "pdb-large": HeuristicChoice("Large pattern database", "Groups of 7 and 8 tiles; 4×4 only."),
    "zero": HeuristicChoice("Zero", "No estimate at all."),
    "misplaced-with-blank": HeuristicChoice("Misplaced with blank", "Counts the blank as a tile.", False),
    "manhattan-with-blank": HeuristicChoice("Manhattan with blank", "Adds the blank's distance.", False),
    "index-distance": HeuristicChoice(
        "Index distance", "Each cell's distance from home in row-major order, blank included.", False
    ),
}
TIES = {
    "low-h": Choice("ties to the lower h", "Among equal f, the lowest h, then the oldest."),
    "low-g": Choice("ties to the lower g", "Among equal f, the lowest g, then the oldest."),
    "fifo": Choice("ties to the oldest", "Among equal f, the first queued."),
    "lifo": Choice("ties to the newest", "Among equal f, the last queued."),
}
GOAL_TESTS = {
    "expand": Choice("goal test when taken", "The search ends when the goal comes off the frontier."),
    "generate": Choice("goal test on generation", "The search ends as soon as the goal is made."),
}
DUPLICATES = {
    "best": Choice("the cheaper path wins", "It replaces a queued state and reopens a visited one."),
    "first": Choice("the first path stays", "A state is never queued twice."),
    "keep": Choice("duplicates kept", "Tree search: nothing is looked up."),
}
VISITED = {
    "auto": Choice("fastest", "A hash table sized to the search."),
    "cantor": Choice("Cantor ranks", "A table with one slot for each permutation."),
    "chained-hash": Choice("chained hash", "The board as a number, modulo 1,000,003."),
    "ordered-set": Choice("ordered set", "A balanced (AVL) tree of boards."),
}
ORDERS = {"".join(order): Choice("".join(order), "") for order in permutations(MOVES)}


class Option(NamedTuple):
    label: str
    help: str
    choices: Mapping[str, Choice | Algorithm | HeuristicChoice] | None = None


OPTIONS = {
    "algorithm": Option("Algorithm", "Which node is taken next.", ALGORITHMS),
    "heuristic": Option("Heuristic", "h, the estimate of the moves left.", HEURISTICS),
    "weight": Option("Weight", "f = g + weight·h, from 1 to 10 in tenths."),
    "order": Option("Order of children", "The blank's moves in the order tried, such as udlr.", ORDERS),
    "ties": Option("Ties", "Which of the nodes with equal f goes first.", TIES),
    "goal_test": Option("Goal test", "When the goal is noticed.", GOAL_TESTS),
    "duplicates": Option("Duplicates", "What happens to a state that is reached again.", DUPLICATES),
    "visited": Option("Visited set", "The structure that finds duplicates.", VISITED),
    "limit": Option("Step limit", "The most steps to run."),
}


@dataclass(frozen=True)
class Options:
    algorithm: str = "astar"
    heuristic: str = "manhattan"
    weight: int = TENTHS
    order: str = MOVES
    ties: str = "low-h"
    goal_test: str = "expand"
    duplicates: str = "best"
    visited: str = "auto"
    limit: int | None = None

    @property
    def kind(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def informed(self) -> bool:
        return "heuristic" not in self.kind.ignores

    @property
    def guided(self) -> bool:
        """Whether h can differ from 0."""
        return self.informed and self.heuristic != "zero"

    @property
    def g_weight(self) -> int:
        return TENTHS * self.kind.counts_g

    @property
    def h_weight(self) -> int:
        return self.weight * self.guided

    def step_budget(self, shape: Shape) -> limits.StepBudget:
        table = limits.DEEPENING_STEPS if self.kind.deepening else limits.FRONTIER_STEPS
        return next(budget for budget in table if shape.cells <= budget.cells)

    def step_limit(self, shape: Shape) -> int:
        return self.limit or self.step_budget(shape).default

    @property
    def doubt(self) -> str | None:
        """Why a path found with these options may not be the shortest; None if it must be."""
        if self.algorithm == "dfs":
            return "DFS returns the first path that it stumbles on"
        if self.algorithm == "greedy":
            return "greedy search ignores the moves already made"
        if not self.guided:
            return None
        heuristic = HEURISTICS[self.heuristic]
        reasons = {
            "its h is inadmissible (it can overestimate)": not heuristic.admissible,
            f"a weight of {tenths(self.weight)} inflates h": self.weight > TENTHS,
            "a cheaper path to a known state is dropped": self.duplicates == "first",
        }
        return ", and ".join(reason for reason, holds in reasons.items() if holds) or None

    def values(self) -> dict[str, Any]:
        """The options that this algorithm heeds, as users write them."""
        written = {name: getattr(self, name) for name in OPTIONS} | {"weight": tenths(self.weight)}
        return {k: v for k, v in written.items() if k not in self.kind.ignores and v is not None}

    def changes(self) -> dict[str, Any]:
        """The algorithm, and what differs from the defaults."""
        usual = Options(self.algorithm).values()
        return {k: v for k, v in self.values().items() if k == "algorithm" or v != usual.get(k)}

    @property
    def title(self) -> str:
        return self.kind.label + (f" · {HEURISTICS[self.heuristic].label}" if self.informed else "")

    @property
    def conventions(self) -> list[str]:
        """In words, what differs from the defaults beyond the title."""
        words = []
        for name, value in self.changes().items():
            choices = OPTIONS[name].choices
            if name in ("order", "weight", "limit"):
                words.append(f"{name} {value:,}" if name == "limit" else f"{name} {value}")
            elif choices and name not in ("algorithm", "heuristic"):
                words.append(choices[value].label)
        return words

    @property
    def label(self) -> str:
        return ", ".join([self.title, *self.conventions])


def tenths(value: int) -> int | float:
    return value // TENTHS if value % TENTHS == 0 else value / TENTHS


def whole_number(text: str, field: str, least: int = 0) -> int:
    digits = re.sub(r"(?<=\d)[,_ ](?=\d{3})", "", text.strip())
    if not re.fullmatch(r"\d{1,30}", digits) or int(digits) < least:
        raise InputError(f"{field} must be a whole number from {least} up, not “{text[:24]}”.", field)
    return int(digits)


def _parse_value(name: str, text: str) -> str | int:
    choices = OPTIONS[name].choices
    if name == "limit":
        return whole_number(text, name, least=1)
    if choices is None:
        if not re.fullmatch(r"\d{1,2}(\.\d?0*)?", text) or not 1 <= Decimal(text) <= 10:
            raise InputError(f"weight must be from 1 to 10, in tenths, not “{text[:24]}”.", name)
        return int(Decimal(text) * TENTHS)
    if text not in choices:
        allowed = "u, d, l and r in some order" if name == "order" else f"one of {', '.join(choices)}"
        raise InputError(f"{name} must be {allowed}, not “{text[:24]}”.", name)
    return text


def parse_options(given: Mapping[str, str], shape: Shape) -> Options:
    """Options that the algorithm ignores are checked, then dropped, so equal searches compare equal."""
    texts = {name: given.get(name, "").strip().lower() for name in OPTIONS}
    values: dict[str, Any] = {name: _parse_value(name, text) for name, text in texts.items() if text}
    options = Options(**values)
    options = replace(options, **{name: getattr(Options(), name) for name in options.kind.ignores})
    _check_fit(options, shape)
    return options


def named_options(given: Mapping[str, str], shape: Shape) -> Options | None:
    """None if no option is given at all, which asks for the fastest means."""
    return parse_options(given, shape) if any(given.get(name, "").strip() for name in OPTIONS) else None


def _check_fit(options: Options, shape: Shape) -> None:
    if options.heuristic == "pdb-large" and shape != (4, 4):
        raise InputError(f"pdb-large serves 4×4 boards only, and this one is {shape}. Try pdb.", "heuristic")
    if options.heuristic == "pdb" and shape.cells > MOST_PATTERN_CELLS:
        raise InputError(
            f"pdb serves boards of up to 25 cells (5×5), and this one is {shape}. Try linear-conflict.",
            "heuristic",
        )
    if options.visited == "cantor" and shape.cells > MOST_CANTOR_CELLS:
        raise InputError(
            f"A Cantor table has a slot for every permutation, and {shape.cells}! slots do not fit in "
            f"memory: it serves up to {MOST_CANTOR_CELLS} cells. Try chained-hash or ordered-set.",
            "visited",
        )
    most = options.step_budget(shape).most
    limits.Limit(f"{options.kind.label} step", most, "steps").check(
        options.step_limit(shape), "limit", "" if options.kind.deepening else "IDA* goes much further."
    )
