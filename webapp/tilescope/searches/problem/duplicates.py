"""The rules for a board that is reached again. Each says whether a child may join the frontier."""

from tilescope.searches.fates import BETTER, NEVER, REOPENED
from tilescope.searches.problem.journal import Journal
from tilescope.searches.problem.node import SearchNode


class Reached:
    """Under the rule `keep`, nothing is remembered, as in tree search. The other rules build on this one."""

    def __init__(self, journal: Journal, start: SearchNode) -> None:
        self._journal = journal
        self._nodes = {start.tiles: start}

    def admits(self, child: SearchNode) -> bool:
        return True

    def is_stale(self, node: SearchNode) -> bool:
        """Say whether a node that has come off the frontier is to be skipped."""
        return False


class FirstPath(Reached):
    """Under the rule `first`, the first path to a board stays."""

    def admits(self, child: SearchNode) -> bool:
        if child.tiles in self._nodes:
            return self._journal.refuse(child)
        self._nodes[child.tiles] = child
        return True


class CheapestPath(Reached):
    """Under the rule `best`, a cheaper path replaces a queued node, and reopens a visited one."""

    def admits(self, child: SearchNode) -> bool:
        twin = self._nodes.get(child.tiles)
        if twin:
            if twin.g <= child.g:
                return self._journal.refuse(child)
            self._journal.judge(child, BETTER if twin.taken == NEVER else REOPENED)
            self._journal.drop(twin, "replaced")
        self._nodes[child.tiles] = child
        return True


class VisitedOnly(Reached):
    """Under the rule `visited`, only the boards that were taken are remembered, so a board may wait twice."""

    def admits(self, child: SearchNode) -> bool:
        return self._journal.refuse(child) if child.tiles in self._nodes else True

    def is_stale(self, node: SearchNode) -> bool:
        if self._nodes.setdefault(node.tiles, node) is node:
            return False
        # It is skipped on the way to the next step's node.
        self._journal.drop(node, "stale", self._journal.step + 1)
        return True


class OwnPath(Reached):
    """Under the rule `path`, only a node's own ancestors are avoided."""

    def admits(self, child: SearchNode) -> bool:
        self._follow(child.parent)
        return self._journal.refuse(child) if child.tiles in self._nodes else True

    def _follow(self, node: SearchNode | None) -> None:
        """Hold the path to this node, changing only what differs: a path can be 100,000 nodes long."""
        missing = []
        while node and self._nodes.get(node.tiles) is not node:
            missing.append(node)
            node = node.parent
        while len(self._nodes) > (node.depth + 1 if node else 0):
            self._nodes.popitem()
        self._nodes.update((ancestor.tiles, ancestor) for ancestor in reversed(missing))


RULES: dict[str, type[Reached]] = {
    "best": CheapestPath,
    "first": FirstPath,
    "keep": Reached,
    "visited": VisitedOnly,
    "path": OwnPath,
}
