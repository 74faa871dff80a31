"""Writes what a function returned as a program would print it, so that one reader serves both."""

from collections import deque
from enum import Enum
from typing import Any

from tilescope.programs.inside.forms import board_of, part_at, parts_of, routes_to_boards

_DEEPEST = 4
"""Containers are opened only this deep, since they may hold themselves."""


def as_text(value: Any) -> str:
    return "\n".join(_lines(value, 0))


def _lines(value: Any, depth: int) -> list[str]:
    """Write a value as lines of text. A node becomes the boards of the path that leads to it."""
    if board := board_of(value):
        return [" ".join(map(str, board))]
    if isinstance(value, Enum):
        return [value.name]
    if isinstance(value, list | tuple | deque):
        # The nodes in a list are a path already, so they count as too deep to have their parents followed.
        deeper = depth + (1 if isinstance(value, tuple) else 2)
        return [line for item in value for line in _lines(item, deeper)] if depth < _DEEPEST else []
    route = next(routes_to_boards(value), None)
    if route and not isinstance(value, dict):
        path = _ancestors(value) if depth <= 1 else [value]
        return [line for node in path for line in _lines(part_at(node, route), _DEEPEST)]
    if (parts := parts_of(value)) and depth < _DEEPEST:
        return [line for name, part in parts.items() for line in _labelled(name, _lines(part, depth + 1))]
    is_plain = value is None or isinstance(value, str | int | float) or type(value).__module__ == "numpy"
    return [str(value)] if is_plain else []


def _labelled(name: Any, lines: list[str]) -> list[str]:
    return [f"{name}: {lines[0]}"] if len(lines) == 1 else [f"{name}:", *lines]


def _ancestors(node: Any) -> list[Any]:
    """List the nodes from the root down to this one. Its parent is the part that is a node too."""
    path: dict[int, Any] = {}
    while node is not None and id(node) not in path:
        path[id(node)] = node
        node = next((part for part in parts_of(node).values() if type(part) is type(node)), None)
    return list(reversed(path.values()))
