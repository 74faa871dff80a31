"""The nodes that wait to be taken. A frontier tells the journal, so an algorithm need not."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any

from tilescope.searches.fates import NEVER, Departure
from tilescope.searches.problem.journal import Journal
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.values import Number

Key = Callable[[SearchNode], Any]


class Queue:
    """A queue hands out the node that has waited longest."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._line: deque[SearchNode] = deque()

    def add(self, node: SearchNode) -> None:
        self._line.append(node)
        self._journal.enlist(node, (0, 0))

    def __bool__(self) -> bool:
        # A node that was replaced or dropped leaves only once it comes to the front.
        while self._line and self._line[0].dropped != NEVER:
            self._line.popleft()
        return bool(self._line)

    def pop(self) -> SearchNode:
        while (node := self._line.popleft()).dropped != NEVER:
            pass
        return node


class PriorityQueue:
    """The lowest key goes first, then the lowest tie-break, then the oldest or the newest node."""

    def __init__(
        self, journal: Journal, key: Key, tie_break: Key | None = None, newest: bool = False
    ) -> None:
        self._journal, self._key, self._tie_break = journal, key, tie_break
        self._ages = count(0, -1 if newest else 1)
        self._heap: list[tuple[Any, Any, int, SearchNode]] = []

    def add(self, node: SearchNode) -> None:
        key, tie = self._key(node), self._tie_break(node) if self._tie_break else 0
        heappush(self._heap, (key, tie, next(self._ages), node))
        self._journal.enlist(node, (key, tie))

    def __bool__(self) -> bool:
        while self._heap and self._heap[0][-1].dropped != NEVER:
            heappop(self._heap)
        return bool(self._heap)

    def peek(self) -> SearchNode | None:
        return self._heap[0][-1] if self else None

    def pop(self) -> SearchNode:
        while (node := heappop(self._heap)[-1]).dropped != NEVER:
            pass
        return node

    def lowest_f(self) -> Number:
        """Give the f of the next node, or infinity if there is none."""
        node = self.peek()
        return node.f if node else inf

    def keep(self, how_many: int, why: Departure = "pruned") -> int:
        """Drop all but the first few nodes, and say how many were dropped."""
        entries = sorted(entry for entry in self._heap if entry[-1].dropped == NEVER)
        self._heap, surplus = entries[:how_many], entries[how_many:]
        for *_, node in surplus:
            self._journal.drop(node, why)
        return len(surplus)


Frontier = Queue | PriorityQueue
