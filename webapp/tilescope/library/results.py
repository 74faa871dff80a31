"""Answers and verdicts. They have the fields of their JSON, and a list of them goes straight into pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from tilescope.library.boards import Grid

T = TypeVar("T")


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
    first_mistake: int | None
    first_difference: int | None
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


def from_json(kind: type[T], body: Mapping[str, Any]) -> T:
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: body[name] for name in names if name in body})
