"""Defines what every solver reports."""

from typing import NamedTuple

ACTIVITY = "Finding the shortest path"


class Optimum(NamedTuple):
    """This holds a shortest path, or else None and the least length that one could have."""

    moves: str | None
    lower_bound: int
    generated: int = 0
