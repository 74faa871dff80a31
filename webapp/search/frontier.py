"""The nodes that wait to be taken. A frontier tells the journal, so an algorithm need not."""

import heapq
from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any

from webapp.search.fates import NEVER, Departure
from webapp.search.journal import Journal
from webapp.search.problem import Node
from webapp.search.values import Number

Key = Callable[[Node], Any]


class Frontier:
    """The lowest key goes first. Among equal keys the oldest does, or the newest."""

    def __init__(self, journal: Journal, key: Key, newest_first: bool = False) -> None:
        self._journal, self._key, self._newest_first = journal, key, newest_first
        self._keys: list[Any] = []
        self._lines: dict[Any, tuple[Any, deque[Node]]] = {}

    def add(self, node: Node) -> None:
        key = self._key(node)
        if key not in self._lines:
            self._lines[key] = key, deque()
            heapq.heappush(self._keys, key)
        # The line's own key is kept, so that a million nodes do not hold a million equal keys.
        key, line = self._lines[key]
        if self._newest_first:
            line.appendleft(node)
        else:
            line.append(node)
        self._journal.enlist(node, key)

    def _first_line(self) -> deque[Node] | None:
        """Nodes that were replaced leave only once they come to the front."""
        while self._keys:
            line = self._lines[self._keys[0]][1]
            if not line:
                del self._lines[heapq.heappop(self._keys)]
            elif line[0].dropped == NEVER:
                return line
            else:
                line.popleft()
        return None

    def __bool__(self) -> bool:
        return self._first_line() is not None

    def peek(self) -> Node | None:
        line = self._first_line()
        return line[0] if line else None

    def pop(self) -> Node:
        line = self._first_line()
        if line is None:
            raise IndexError("pop from an empty frontier")
        return line.popleft()

    def lowest_f(self) -> Number:
        """The f of the next node; infinite if there is none."""
        node = self.peek()
        return node.f if node else inf

    def keep(self, count: int, why: Departure = "pruned") -> int:
        """Drop all but the first `count` nodes, and say how many that was."""
        lines = (self._lines[key][1] for key in sorted(self._keys))
        surplus = [node for line in lines for node in line if node.dropped == NEVER][count:]
        for node in surplus:
            self._journal.drop(node, why)
        return len(surplus)
