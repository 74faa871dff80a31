"""Follows a search that takes a node of the lowest rank: the lowest f, or the least depth."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from copy import copy
from dataclasses import replace
from heapq import heappop, heappush
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Any

from tilescope.checker.following.follower import ALL_ORDERS, Follower, orders_with, told_apart
from tilescope.checker.following.task import Candidate, Task
from tilescope.checker.following.versions import Memory, Version

_NONE_AVOIDED = frozenset[bytes](), frozenset[bytes]()
Ranking = Callable[[bytes, int, int, int], Any]
"""This ranks a node by its board, its g, its depth and the step that made it. The lowest goes first."""


def by_depth(tiles: bytes, g: int, depth: int, step: int) -> int:
    return depth


def free_ranking(task: Task) -> Ranking:
    """Rank nodes by depth or by f alone, which leaves every tie open."""
    if task.options.discipline.takes_oldest:
        return by_depth
    f = task.f
    return lambda tiles, g, depth, step: f(g, tiles)


class FrontierFollower(Follower):
    def __init__(self, task: Task, version: Version, ranking: Ranking, g_is_printed: bool = False) -> None:
        super().__init__(task, version)
        self.pools = False
        """A follower that pools leaves open which copy of a board was taken, where forks are too many."""
        self._ranking = ranking
        self._g_matters = g_is_printed or version.compares_g
        self._copies: dict[bytes, tuple[Candidate, ...]] = {}
        """This is the frontier. It gives the nodes that hold each board, the oldest first."""
        self._uncertain: list[Candidate] = []
        self._count_at: dict[Any, int] = {}
        """This counts the nodes of each rank that certainly wait. `_ranks` is a heap of its keys."""
        self._ranks: list[Any] = []
        self.add(Candidate(task.start, rank=ranking(task.start, 0, 0, 0)))

    def allowed(self, tiles: bytes) -> list[Candidate]:
        """List the copies of this board that are due. Of those that would go on alike, list the oldest."""
        ranks = self._ranks
        while ranks and not self._count_at[ranks[0]]:
            del self._count_at[heappop(ranks)]
        due = []
        for node in self._copies.get(tiles, ()):
            if not ranks or node.rank <= ranks[0]:
                due.append(node)
        if len(due) < 2 or self.pools:
            return due
        unlike: dict[Hashable, Candidate] = {}
        for node in due:
            unlike.setdefault(self._likeness(node), node)
        return list(unlike.values())

    def orders_taking(self, node: Candidate) -> frozenset[str]:
        if self._count_at.get(node.rank, 0) < 2:
            return ALL_ORDERS
        tied = frozenset(
            sibling.move
            for child in self.task.children(node.parent)
            for sibling in self._copies.get(child.tiles, ())
            if sibling.rank == node.rank
        )
        return orders_with(node.move, tied)

    def take(self, node: Candidate) -> None:
        self.steps += 1
        self.remove(node)
        if self._uncertain:
            # Had these been waiting, they would have gone first.
            for absent in [other for other in self._uncertain if other.rank < node.rank]:
                self.remove(absent)
        # Most of the judge's time is spent here, so what the loop needs is looked up once.
        version, memory, copies, ranking = self.version, self.memory, self._copies, self._ranking
        parent, depth, cheapest, refuses = node.tiles, node.depth + 1, memory.cheapest, version.refuses
        if version.stale(memory, parent, node.g):
            return
        memory.taken[parent] = node.g
        if parent in copies:
            self._drop_stale(parent)
        avoids, may_avoid = _NONE_AVOIDED if version.avoids == "nothing" else self._avoided_below(node)
        for move, tiles, cost in self.task.children(parent):
            g = node.g + cost
            if tiles in node.avoids or refuses(memory, tiles, g):
                continue
            rank, certain = ranking(tiles, g, depth, self.steps), tiles not in node.may_avoid
            child = Candidate(tiles, g, depth, move, parent, rank, avoids, may_avoid, certain)
            if tiles == self.task.goal:
                self.note_made(child)
            if g < cheapest.get(tiles, inf):
                cheapest[tiles] = g
            if tiles in copies:
                self._drop_stale(tiles)
            self.add(child)

    def waiting(self) -> list[Candidate]:
        nodes = chain.from_iterable(self._copies.values())
        return sorted((node for node in nodes if node.certain), key=attrgetter("rank"))

    def objection(self, tiles: bytes) -> str | None:
        if tiles not in self._copies:
            return None
        yours, lowest = min(node.rank for node in self._copies[tiles]), self.waiting()[0].rank
        measure = "f" if self.task.options.informed else "g"
        if self._ranking is by_depth:
            measure = "depth"
        yours, lowest = told_apart(yours, lowest)
        return f"your board has {measure} {yours}, but one with {measure} {lowest} is waiting"

    def fork(self) -> "FrontierFollower":
        """Make a copy that can go on in another way."""
        twin = copy(self)
        twin.memory = Memory(self.memory.cheapest.copy(), self.memory.taken.copy(), set())
        twin._copies, twin._ranks = self._copies.copy(), self._ranks.copy()
        twin._count_at, twin._uncertain = self._count_at.copy(), self._uncertain.copy()
        return twin

    def same_as(self, other: "FrontierFollower") -> bool:
        """Say whether the two followers will go on alike."""
        if self._copies.keys() != other._copies.keys():
            return False
        if self.version.compares_g and self.memory != other.memory:
            return False
        return all(
            mine == theirs or self._tally(mine) == self._tally(theirs)
            for mine, theirs in zip(self._copies.values(), map(other._copies.get, self._copies), strict=True)
        )

    @property
    def can_pool(self) -> bool:
        return not self.version.remembers

    def take_any(self, nodes: list[Candidate]) -> None:
        """Take one of these copies without settling which: a child that only some would make may wait."""
        avoids = frozenset.intersection(*(node.avoids for node in nodes))
        may_avoid = frozenset().union(*(node.avoids | node.may_avoid for node in nodes)) - avoids
        pooled = [replace(node, avoids=avoids, may_avoid=may_avoid) for node in nodes]
        for node, blurred in zip(nodes, pooled, strict=True):
            self.remove(node)
            self.add(blurred)
        self.take(max(pooled, key=lambda node: node.certain))

    def _likeness(self, node: Candidate) -> Hashable:
        """Give all of a node that can change what follows. Copies that share it are as good as one."""
        return node.tiles, node.rank, node.avoids, node.g if self._g_matters else None

    def _tally(self, nodes: Collection[Candidate] | None) -> Counter[Hashable]:
        return Counter(map(self._likeness, nodes or ()))

    def _avoided_below(self, node: Candidate) -> tuple[frozenset[bytes], frozenset[bytes]]:
        """Give the `avoids` and the `may_avoid` of this node's children."""
        if self.version.avoids == "parent":
            return frozenset([node.tiles]), frozenset()
        return node.avoids | {node.tiles}, node.may_avoid

    def add(self, node: Candidate) -> None:
        tiles, rank = node.tiles, node.rank
        self._copies[tiles] = (*self._copies[tiles], node) if tiles in self._copies else (node,)
        if not node.certain:
            self._uncertain.append(node)
        elif rank in self._count_at:
            self._count_at[rank] += 1
        else:
            heappush(self._ranks, rank)
            self._count_at[rank] = 1

    def remove(self, node: Candidate) -> None:
        copies = self._copies.pop(node.tiles)
        if len(copies) > 1:
            index = copies.index(node)
            self._copies[node.tiles] = copies[:index] + copies[index + 1 :]
        if node.certain:
            self._count_at[node.rank] -= 1
        else:
            self._uncertain.remove(node)

    def _drop_stale(self, tiles: bytes) -> None:
        if not self.version.lists_stale:
            for node in filter(self.is_stale, self._copies[tiles]):
                self.remove(node)
