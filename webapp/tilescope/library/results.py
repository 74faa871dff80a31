"""Defines answers and verdicts. They have the fields of their JSON, so a list of them suits pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tilescope.library.boards import Grid


@dataclass(frozen=True)
class Solution:
    status: str
    """This is solved, unsolvable, limit or failed."""
    start: str
    goal: str
    length: int | None
    moves: str | None
    """These are the blank's moves, as u, d, l and r."""
    cost: int | None
    optimal: bool
    """This is true only where it is proven."""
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
    """For A* with a consistent h, this says how few and how many boards other ties may make it expand."""
    reachable_goals: Sequence[str] = ()
    """If there is no solution, these are the named goals that the start does reach."""
    notes: Sequence[str] = ()
    """These say how the boards were read, where that needs saying."""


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
    """The verdicts same, convention and tie-break are right, and mistake is not."""
    complete: bool
    steps: int
    first_mistake: int | None
    line: int | None
    """This line of the text holds the mistake."""
    likely_bug: str | None
    solution_path: bool
    """This says that the boards look like a path to the goal, and not like a search's steps."""
    first_difference: int | None
    reason: str | None
    """These give the first step that differs from the run that the options name, and why it does."""
    solution: Mapping[str, Any] | None
    """This is the verdict on a path that is printed too, with the fields of a MovesCheck."""
    error: str | None
    """The program ended with this error, if any."""
    parts: Mapping[str, str]
    """This says of the steps, figures, answer and ending that each is right, wrong or unchecked."""
    matching: Sequence[Mapping[str, Any]]
    message: str


@dataclass(frozen=True)
class Examination:
    """This is the result of trying a heuristic on every board that reaches the goal."""

    boards: int
    admissible: bool
    consistent: bool
    too_high: int
    """This counts the boards on which h is above the true distance."""
    overestimates: Grid | None
    """This is the nearest such board to the goal."""
    falls_too_fast: Grid | None
    """This is the nearest board from which one move lowers h by more than the move costs."""
