"""What every solver reports."""

from typing import NamedTuple

ACTIVITY = "Finding the shortest path"


class Optimum(NamedTuple):
    """A shortest path, or None with the least length that one could have."""

    moves: str | None
    lower_bound: int
    generated: int = 0
