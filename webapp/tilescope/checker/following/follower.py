"""Defines what every follower can do: say whether a board may be taken now, and take it."""

from abc import ABC, abstractmethod
from functools import cache

from tilescope.checker.following.steps import ListedStep, WrongFigure
from tilescope.checker.following.task import Candidate, Task
from tilescope.checker.following.versions import Memory, Version
from tilescope.searches.options.choices import ORDERS
from tilescope.searches.values import Number, shown

ALL_ORDERS = frozenset(ORDERS)


@cache
def orders_with(move: str, ahead_of: frozenset[str]) -> frozenset[str]:
    """Find the orders of children in which this move comes before all of those. The start has no move."""
    if not move:
        return ALL_ORDERS
    return frozenset(order for order in ORDERS if all(order.index(move) <= order.index(m) for m in ahead_of))


def told_apart(value: Number, other: Number) -> tuple[str, str]:
    """Write two unequal values, with more decimals than usual if they would otherwise look the same."""
    if shown(value) != shown(other):
        return shown(value), shown(other)
    return f"{value:.6f}", f"{other:.6f}"


class Follower(ABC):
    """A follower runs one version of a search, and leaves every free choice to the trace that it follows."""

    def __init__(self, task: Task, version: Version) -> None:
        self.task, self.version = task, version
        self.memory = Memory({task.start: 0}, {}, set())
        self.steps = 0
        self._compares_g = version.compares_g
        self.orders = ALL_ORDERS
        """These fixed orders of children would have made the same choices."""
        self.oddities = 0
        """This counts how often it has done what only an unusual version does."""
        self.first_goal: tuple[int, Candidate] | None = None
        """The goal was first made at this step, where a search that tests its children would end."""

    @abstractmethod
    def allowed(self, tiles: bytes) -> list[Candidate]:
        """List the waiting nodes that hold this board and may be taken now."""

    @abstractmethod
    def take(self, node: Candidate) -> None:
        """Make this node the next step, and expand it."""

    @abstractmethod
    def waiting(self) -> list[Candidate]:
        """List the frontier, beginning with the nodes that are due first."""

    @abstractmethod
    def objection(self, tiles: bytes) -> str | None:
        """Say why this board may not be taken now, if the search has come across it."""

    def holders(self, tiles: bytes) -> list[Candidate]:
        """List the nodes with this board that may be the next step. A goal may as soon as it is made."""
        if tiles == self.task.goal and (goal := self.goal_just_made):
            return [goal]
        return self.allowed(tiles)

    def orders_taking(self, node: Candidate) -> frozenset[str]:
        """Find the fixed orders of children under which this allowed node is the next."""
        return ALL_ORDERS

    def due(self) -> list[Candidate]:
        """List every node that may be taken now, the lowest h first."""
        boards = dict.fromkeys(node.tiles for node in self.waiting())
        return [node for tiles in sorted(boards, key=self.task.h) for node in self.allowed(tiles)]

    def ends_at(self, tiles: bytes) -> bool:
        return tiles == self.task.goal

    def could_end(self) -> bool:
        """Say whether a trace may stop here: the goal was just made or is due, or nothing is waiting."""
        if self.goal_just_made or self.allowed(self.task.goal):
            return True
        return not self.version.unusual and not self.waiting()

    def right_g_and_f(self, node: Candidate) -> dict[str, list[Number]]:
        """List the values of g and f that a correct program could print for this node, the usual first."""
        costs: list[Number] = [node.g]
        # A program that keeps g in a table prints the cheapest so far, even for an older entry.
        if self._compares_g and (cheapest := self.memory.cheapest.get(node.tiles, node.g)) != node.g:
            costs.append(cheapest)
        return {"g": costs, "f": [self.task.f(g, node.tiles) for g in costs]}

    def right_figures(self, node: Candidate) -> dict[str, list[Number]]:
        """List the values that a correct program could print for this node's g, f and h."""
        right = self.right_g_and_f(node)
        if self.task.options.informed:
            right["h"] = self.task.right_h(node.tiles)
        return right

    def wrong_figure(self, step: ListedStep, node: Candidate) -> WrongFigure | None:
        """Find a figure of the step that is wrong, if the step takes this node."""
        if not step.figures:
            return None
        right = self.right_figures(node)
        if "h" not in right and "h" in step.figures and "f" in right:
            # A search that has no use for h may still print one, and add it in.
            right["f"].append(node.g + step.figures["h"].value)
        return WrongFigure.among(step.figures, right)

    def is_stale(self, node: Candidate) -> bool:
        return self.version.stale(self.memory, node.tiles, node.g)

    def note_made(self, child: Candidate) -> None:
        if child.tiles == self.task.goal and self.first_goal is None:
            self.first_goal = self.steps, child

    @property
    def goal_just_made(self) -> Candidate | None:
        return self.first_goal[1] if self.first_goal and self.first_goal[0] == self.steps else None
