"""Follows a depth-first search: plain, to a depth limit, or under a bound that rises."""

from math import inf

from tilescope.checker.following.follower import Follower, orders_with, told_apart
from tilescope.checker.following.task import Candidate, Task
from tilescope.checker.following.versions import Memory, Version
from tilescope.searches.values import Number, shown


def first_bound(task: Task, version: Version) -> Number:
    if version.skips_depth_zero:
        return min(child.cost for child in task.children(task.start))
    return task.f(0, task.start)


class StackFollower(Follower):
    def __init__(self, task: Task, version: Version) -> None:
        super().__init__(task, version)
        options = task.options
        self._deepens = options.discipline.deepens
        self._deepest = options.depth if options.heeds("depth") else inf
        self.bound = first_bound(task, version) if self._deepens else inf
        self.last: Candidate | None = None
        """This node was expanded most recently."""
        self.has_cut_off_goal = False
        self._repeats_iteration = False
        """The bound has risen too little to let in any new node."""
        self._begin()

    def _begin(self) -> None:
        self.memory = Memory({self.task.start: 0}, {}, set())
        self._cut_off: dict[bytes, Candidate] = {}
        self._began, self._next_bound = self.steps, inf
        self._path: list[bytes] = []
        self._on_path: set[bytes] = set()
        self._untried = [[Candidate(self.task.start)]]
        """This holds the start, and then the untried children of each node on the path."""

    def allowed(self, tiles: bytes) -> list[Candidate]:
        return [node for node in self._untried[-1] if node.tiles == tiles]

    def orders_taking(self, node: Candidate) -> frozenset[str]:
        return orders_with(node.move, frozenset(sibling.move for sibling in self._untried[-1]))

    def take(self, node: Candidate) -> None:
        self.steps += 1
        self.orders &= self.orders_taking(node)
        self._untried[-1].remove(node)
        closes_cycle = self.version.lists_cycles and node.tiles in self._on_path
        if closes_cycle or self.is_stale(node) or self._is_over_bound(node):
            self.oddities += 1
        else:
            self._expand(node)
        self._back_up()

    def waiting(self) -> list[Candidate]:
        return [node for level in reversed(self._untried) for node in self._live(level)]

    def objection(self, tiles: bytes) -> str | None:
        measure = self.task.options.measure
        if any(node.tiles == tiles for node in self.waiting()):
            return "your board must wait until the search finishes the branch that it is on"
        if self._deepens and not self._path:
            return "nothing more lies within the bound, so a new iteration begins at the start"
        if self._deepens and tiles == self.task.start:
            return f"the iteration with bound {shown(self.bound)} still has boards to expand"
        if tiles not in self._cut_off:
            return None
        node = self._cut_off[tiles]
        if not self._deepens:
            return f"your board lies at depth {node.depth:,}, beyond the limit of {self._deepest:,}"
        yours, bound = told_apart(self.task.f(node.g, tiles), self.bound)
        return f"your board has {measure} {yours}, which is over the bound of {bound}"

    def _is_over_bound(self, node: Candidate) -> bool:
        return self._deepens and self.task.f(node.g, node.tiles) > self.bound

    def _is_avoided(self, child: Candidate, node: Candidate) -> bool:
        if self.version.avoids == "ancestors":
            return child.tiles in self._on_path
        return self.version.avoids == "parent" and child.tiles == node.parent

    def _expand(self, node: Candidate) -> None:
        self.last, self.memory.taken[node.tiles] = node, node.g
        self.memory.taken_with_g.add((node.tiles, node.g))
        self._path.append(node.tiles)
        self._on_path.add(node.tiles)
        self._untried.append([])
        for child in map(node.child, self.task.children(node.tiles)):
            is_avoided = self._is_avoided(child, node)
            if not is_avoided and not self.version.refuses(self.memory, child.tiles, child.g):
                self._offer(child)

    def _offer(self, child: Candidate) -> None:
        """Put a child among the untried ones, unless it lies beyond the limit or the bound."""
        if child.depth > self._deepest:
            self._cut_off[child.tiles] = child
            return
        self.note_made(child)
        if self._is_over_bound(child):
            self._cut_off[child.tiles] = child
            self.has_cut_off_goal |= child.tiles == self.task.goal
            self._next_bound = min(self._next_bound, self.task.f(child.g, child.tiles))
            if self.version.lists_cutoffs:
                self._untried[-1].append(child)
            return
        cheapest = self.memory.cheapest
        cheapest[child.tiles] = min(child.g, cheapest.get(child.tiles, child.g))
        if self.version.hides_leaves and child.depth == self._deepest:
            self.memory.taken[child.tiles] = child.g
            self.oddities += 1
        else:
            self._untried[-1].append(child)

    def _live(self, level: list[Candidate]) -> list[Candidate]:
        """Leave out the stale nodes, unless this version takes them too."""
        return level if self.version.lists_stale else [node for node in level if not self.is_stale(node)]

    def _back_up(self) -> None:
        """Back up to the deepest node that has a child left to try, or else begin the next iteration."""
        self._untried[-1] = self._live(self._untried[-1])
        while self._path and not self._untried[-1]:
            self._on_path.discard(self._path.pop())
            self._untried.pop()
            self._untried[-1] = self._live(self._untried[-1])
        if not self._untried[-1] and self._next_bound < inf:
            if self._repeats_iteration:
                self.oddities += self.steps - self._began
            self.bound = self.bound + 1 if self.version.raises_bound_by_one else self._next_bound
            self._repeats_iteration = self.bound < self._next_bound
            self._begin()
