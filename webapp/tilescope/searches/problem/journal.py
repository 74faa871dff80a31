"""What a plain algorithm has done so far. The recorder turns it into a record."""

from math import inf
from typing import Any

from tilescope.errors import InputError
from tilescope.puzzle.board import MOVES
from tilescope.searches.fates import NEVER, SEEN, Departure
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.values import Number

MOVE_NUMBERS = {move: number for number, move in enumerate((*MOVES, ""))}


class Journal:
    """A journal lists the nodes that were queued and taken, and what became of each child."""

    def __init__(self, start: SearchNode) -> None:
        self.step = 0
        self.most_between_steps = inf
        self._expanded_since_step = 0
        self.nodes: list[SearchNode] = []
        """These are the nodes that will have a row in the record."""
        self.taken: list[SearchNode] = []
        self.fates = bytearray(4)
        """There are four to a step, one for each move. The recorder adds NEW for each child with a row."""
        self.ranks: list[Any] = []
        """Each node's frontier orders it by its rank, which is None if it joined no frontier."""
        self.departures: dict[SearchNode, Departure] = {}
        # The rest become the record's `Events`, which says what they hold.
        self.notes: dict[int, dict[str, Any]] = {}
        self.iterations: list[tuple[int, Number]] = []
        self.lowest_cuts: list[tuple[int, Number]] = []
        self.moves: str | None = None
        self.failure: str | None = None
        self.enlist(start)

    def count_expansion(self) -> None:
        """Count an expansion, and stop an algorithm that makes too many without ever yielding a node."""
        self._expanded_since_step += 1
        if self._expanded_since_step > self.most_between_steps:
            raise InputError(
                f"The algorithm has expanded {self.most_between_steps:,} nodes without yielding one. "
                "It must yield each node that it takes.",
                "algorithm",
            )

    def judge(self, child: SearchNode, fate: int) -> None:
        """Note what became of a child."""
        self.fates[4 * child.born + MOVE_NUMBERS[child.move]] = fate

    def refuse(self, child: SearchNode) -> bool:
        """Note a duplicate, and answer whether it may join the frontier: no."""
        self.fates[4 * child.born + MOVE_NUMBERS[child.move]] = SEEN
        return False

    def enlist(self, node: SearchNode, rank: Any = None) -> None:
        """Give the node a row, which puts it on the frontier."""
        if node.row >= 0:
            self.ranks[node.row] = rank
            return
        node.row = len(self.nodes)
        self.nodes.append(node)
        self.ranks.append(rank)

    def take(self, node: SearchNode) -> None:
        """Begin the next step, which takes this node."""
        if node.taken != NEVER or node.dropped != NEVER:
            raise InputError(
                f"At step {self.step + 1} the algorithm takes a node that it has taken or dropped before. "
                "Use search.again(node) to come back to one.",
                "algorithm",
            )
        if node.row < 0:
            self.enlist(node)
        self.step = node.taken = self.step + 1
        self.taken.append(node)
        self._expanded_since_step = 0
        self.fates += b"\0\0\0\0"

    def drop(self, node: SearchNode, why: Departure, step: int | None = None) -> None:
        """Take the node off the frontier or out of the visited set, by default in the current step."""
        if node.row >= 0 and node.dropped == NEVER:
            node.dropped = self.step if step is None else step
            self.departures[node] = why
