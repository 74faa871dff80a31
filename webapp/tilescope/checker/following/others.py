"""Follows hill climbing, beam search, RBFS, bidirectional search, and searches whose rule is not known."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from tilescope.checker.following.follower import Follower, told_apart
from tilescope.checker.following.frontier import FrontierFollower, by_depth
from tilescope.checker.following.task import Candidate, Task
from tilescope.checker.following.versions import Version
from tilescope.puzzle.board import Puzzle
from tilescope.searches.values import Number, shown


class Descent(Follower):
    """Follows hill climbing, which moves to a child with the lowest h for as long as h falls."""

    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version)
        self._h: Number = inf
        self._children = [Candidate(task.start, rank=task.h(task.start))]

    def allowed(self, tiles: bytes) -> list[Candidate]:
        better = self.waiting()
        return [node for node in better if node.tiles == tiles and node.rank == better[0].rank]

    def take(self, node: Candidate) -> None:
        self._h = node.rank
        self._children = [
            node.child(child, self.task.h(child.tiles)) for child in self.task.children(node.tiles)
        ]

    def waiting(self) -> list[Candidate]:
        return sorted((node for node in self._children if node.rank < self._h), key=lambda node: node.rank)

    def objection(self, tiles: bytes) -> str | None:
        if not self.waiting():
            return f"no child has an h below {shown(self._h)}, so the climb is over"
        if all(node.tiles != tiles for node in self._children):
            return "your board is not a child of the last one"
        yours, lowest = told_apart(self.task.h(tiles), self.waiting()[0].rank)
        return f"your board has h {yours}, but another child has h {lowest}"


class BeamFollower(FrontierFollower):
    """Follows beam search, which takes the few nodes of each level with the lowest h, in any order."""

    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version, by_depth, g_is_printed=True)
        self._beam: tuple[Number, ...] = (task.h(task.start),)
        """This holds the h of each node of this level that is still to be taken."""

    def allowed(self, tiles: bytes) -> list[Candidate]:
        return super().allowed(tiles) if self.task.h(tiles) in self._beam else []

    def take(self, node: Candidate) -> None:
        super().take(node)
        at = self._beam.index(self.task.h(node.tiles))
        self._beam = self._beam[:at] + self._beam[at + 1 :]
        if not self._beam:
            for dropped in [other for other in self.waiting() if other.depth == node.depth]:
                self.remove(dropped)
                if self.version.forgets_dropped:
                    del self.memory.cheapest[dropped.tiles]
            estimates = sorted(self.task.h(other.tiles) for other in self.waiting())
            self._beam = tuple(estimates[: self.task.options.width])

    def waiting(self) -> list[Candidate]:
        return sorted(super().waiting(), key=lambda node: (node.depth, self.task.h(node.tiles)))

    def objection(self, tiles: bytes) -> str | None:
        if not self._beam:
            return "the beam is empty, so the search is over"
        if not super().allowed(tiles):
            return super().objection(tiles)
        yours, lowest = told_apart(self.task.h(tiles), self._beam[0])
        return f"your board has h {yours}, but the beam is full of better ones, such as one with h {lowest}"

    def right_g_and_f(self, node: Candidate) -> dict[str, list[Number]]:
        h = self.task.h(node.tiles)
        return {"g": [node.g], "f": [h, node.g + h]}

    @property
    def can_pool(self) -> bool:
        return False


class _Call(NamedTuple):
    node: Candidate
    limit: Number
    children: list[Candidate]
    """Each child's rank is its backed-up f."""

    @property
    def lowest(self) -> Number:
        return min((child.rank for child in self.children), default=inf)


class Recursion(Follower):
    """Follows recursive best-first search, with a stack of its calls."""

    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version)
        self._calls = [_Call(Candidate(b""), inf, [Candidate(task.start, rank=task.f(0, task.start))])]

    def allowed(self, tiles: bytes) -> list[Candidate]:
        call = self._calls[-1]
        return [node for node in call.children if node.tiles == tiles and node.rank == call.lowest]

    def take(self, node: Candidate) -> None:
        task, caller = self.task, self._calls[-1]
        caller.children.remove(node)
        ancestors = [call.node.tiles for call in self._calls]
        avoided = {"nothing": [], "parent": [node.parent], "ancestors": ancestors}[self.version.avoids]
        was_expanded = node.rank > task.f(node.g, node.tiles)
        floor = node.rank if self.version.inherits_f or was_expanded else -inf
        children = [
            node.child(child, max(floor, task.f(node.g + child.cost, child.tiles)))
            for child in task.children(node.tiles)
            if child.tiles not in avoided
        ]
        self._calls.append(_Call(node, min(caller.limit, caller.lowest), children))
        while self._calls[-1].lowest > self._calls[-1].limit:
            ended = self._calls.pop()
            self._calls[-1].children.append(replace(ended.node, rank=ended.lowest))

    def waiting(self) -> list[Candidate]:
        return [node for call in self._calls[::-1] for node in sorted(call.children, key=lambda n: n.rank)]

    def objection(self, tiles: bytes) -> str | None:
        call = self._calls[-1]
        for node in call.children:
            if node.tiles == tiles:
                yours, lowest = told_apart(node.rank, call.lowest)
                return f"your board has a backed-up f of {yours}, but one beside it has {lowest}"
        depth = len(self._calls) - 1
        return f"the search goes on with a node at depth {depth:,}, whose f is {shown(call.lowest)}"

    def right_g_and_f(self, node: Candidate) -> dict[str, list[Number]]:
        return {"g": [node.g], "f": [node.rank, self.task.f(node.g, node.tiles)]}


class TwoEnds(Follower):
    """Follows two breadth-first searches, which may take turns in any way once both have begun."""

    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version)
        backward = Task(Puzzle(task.puzzle.goal, task.puzzle.start), task.options, task.heuristic)
        self._sides = [FrontierFollower(side, version, by_depth) for side in (task, backward)]
        self._have_met = task.start == task.goal

    def allowed(self, tiles: bytes) -> list[Candidate]:
        due = [node for side in self._sides for node in side.allowed(tiles) if not self._runs_ahead(node)]
        if not due and self._have_met and any(tiles in side.memory.cheapest for side in self._sides):
            # Programs notice the meeting at different moments, and by then a board can belong to either side.
            return [Candidate(tiles, certain=False)]
        return due[:1]

    def _runs_ahead(self, node: Candidate) -> bool:
        """Say whether the node is two moves from its end while the other search has not even begun."""
        return node.depth > 1 and not all(side.steps for side in self._sides)

    def take(self, node: Candidate) -> None:
        for side, other in (self._sides, self._sides[::-1]):
            if node in side.allowed(node.tiles):
                side.take(node)
                children = self.task.children(node.tiles)
                self._have_met |= any(child.tiles in other.memory.cheapest for child in children)

    def waiting(self) -> list[Candidate]:
        return sorted((node for side in self._sides for node in side.waiting()), key=lambda node: node.rank)

    def objection(self, tiles: bytes) -> str | None:
        if any(self._runs_ahead(node) for side in self._sides for node in side.allowed(tiles)):
            return "your board is two moves from one end, and the search from the other end has not begun"
        reasons = [side.objection(tiles) for side in self._sides]
        return next((f"{reason} on its side" for reason in reasons if reason), None)

    def ends_at(self, tiles: bytes) -> bool:
        return False

    def could_end(self) -> bool:
        return self._have_met

    def right_g_and_f(self, node: Candidate) -> dict[str, list[Number]]:
        return {} if self._have_met else {"g": [node.g]}


class AnyOrder(Follower):
    """Asks only what holds for any search: that each board is the start, or a child of one taken."""

    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version)
        self._made = {task.start}

    def allowed(self, tiles: bytes) -> list[Candidate]:
        return [Candidate(tiles)] if tiles in self._made or self.task.options.own_algorithm else []

    def take(self, node: Candidate) -> None:
        self._made.update(child.tiles for child in self.task.children(node.tiles))

    def waiting(self) -> list[Candidate]:
        return []

    def objection(self, tiles: bytes) -> str | None:
        return None

    def ends_at(self, tiles: bytes) -> bool:
        return tiles == self.task.goal and not self.task.options.own_algorithm

    def could_end(self) -> bool:
        return False

    def right_g_and_f(self, node: Candidate) -> dict[str, list[Number]]:
        return {}
