"""Answers and verdicts. They have the fields of their JSON, and a list of them goes straight into pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tilescope.library.boards import Grid


@dataclass(frozen=True)
class Solution:
    status: str
    """solved, unsolvable, limit or failed."""
    start: str
    goal: str
    length: int | None
    moves: str | None
    """The blank's moves, as u, d, l and r."""
    cost: int | None
    optimal: bool
    """True only where that is proven."""
    optimal_length: int | None
    steps: int | None
    expanded: int | None
    generated: int | None
    max_frontier: int | None
    max_depth: int | None
    lower_bound: int | None = None
    best_length: int | None = None
    best_moves: str | None = None
    failure: str | None = None
    expanded_range: Sequence[int] = ()
    """For A* with a consistent h, how few and how many boards other ties may make it expand."""
    reachable_goals: Sequence[str] = ()
    """Where there is no solution, the named goals that this start does reach."""
    notes: Sequence[str] = ()
    """How the boards were read, where that needs saying."""


@dataclass(frozen=True)
class MovesCheck:
    legal: bool
    reaches_goal: bool
    length: int
    optimal_length: int | None
    shortest: bool | None
    first_illegal: int | None
    first_detour: int | None
    works_as_tile_moves: bool
    message: str


@dataclass(frozen=True)
class TraceCheck:
    verdict: str
    """same, convention and tie-break are right; mistake is not."""
    complete: bool
    steps: int
    first_mistake: int | None
    line: int | None
    """The line of the text that holds the mistake."""
    likely_bug: str | None
    solution_path: bool
    """Whether the boards look like a path to the goal, and not like those that a search expands."""
    first_difference: int | None
    """From the run that the options name."""
    reason: str | None
    """For that difference."""
    solution: Mapping[str, Any] | None
    """The verdict on a path that is printed too, with the fields of a MovesCheck."""
    error: str | None
    """That with which the program ended."""
    parts: Mapping[str, str]
    """Of its steps, figures, answer and ending: right, wrong or unchecked."""
    matching: Sequence[Mapping[str, Any]]
    message: str


@dataclass(frozen=True)
class Examination:
    """A heuristic against every board that reaches the goal."""

    boards: int
    admissible: bool
    consistent: bool
    too_high: int
    """On how many boards."""
    overestimates: Grid | None
    """The nearest such board to the goal."""
    falls_too_fast: Grid | None
    """The nearest board from which one move lowers h by more than the move costs."""
