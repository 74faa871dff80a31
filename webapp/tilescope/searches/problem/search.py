"""An algorithm is handed a `Search`, which has the problem, frontiers, and ways to say what it does."""

from operator import attrgetter
from random import Random
from typing import Any

from tilescope.puzzle.board import OPPOSITE, Puzzle
from tilescope.searches.fates import CUTOFF, GOAL, MET
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.problem.duplicates import RULES, Reached
from tilescope.searches.problem.frontier import Key, PriorityQueue, Queue
from tilescope.searches.problem.node import FROM_GOAL, FROM_START, SearchNode
from tilescope.searches.problem.problem import Problem
from tilescope.searches.problem.settings import Settings
from tilescope.searches.values import Number

_TIE_BREAKS: dict[str, Key] = {
    "low-h": attrgetter("h"),
    "low-g": attrgetter("g"),
    "low-board": attrgetter("tiles"),
}


class Search(Problem):
    """This has all that an algorithm needs. The algorithm only has to yield each node that it takes."""

    def __init__(self, puzzle: Puzzle, options: Settings, heuristic: Heuristic) -> None:
        super().__init__(puzzle, options, heuristic)
        self.end = self.root(puzzle.goal, FROM_GOAL)
        """The goal as a root, for a search that also grows from there."""
        self.random = Random(options.seed)
        self._tests_early = options.goal_test == "generate"
        self._iteration_began = 0

    # Frontiers

    def queue(self) -> Queue:
        return Queue(self.journal)

    def stack(self) -> PriorityQueue:
        """Make a stack. Of the children of one node, the first made comes off first."""
        return PriorityQueue(self.journal, lambda node: -node.depth)

    def priority_queue(self, key: Key) -> PriorityQueue:
        """Make a queue that gives the lowest key first. Ties go by the `ties` option, if it is heeded."""
        ties = self.options.ties if self.options.heeds("ties") else "fifo"
        return PriorityQueue(self.journal, key, _TIE_BREAKS.get(ties), newest=ties == "lifo")

    def reached(self) -> Reached:
        """Make the memory of boards that the `duplicates` option asks for."""
        return RULES[self.options.duplicate_rule](self.journal, self.start)

    # Children

    def random_child(self, node: SearchNode) -> SearchNode:
        move, cell = self.random.choice(list(self.moves(node).items()))
        return next(self.children(node, {move: cell}))

    def is_early_goal(self, child: SearchNode) -> bool:
        """Say whether this child is the goal, in a run that tests children as they are made."""
        if self._tests_early and child.parent and self.is_goal(child):
            self.journal.judge(child, GOAL)
            return True
        return False

    def keep(self, node: SearchNode) -> SearchNode:
        """Say that the node is next, in an algorithm that has no frontier."""
        self.journal.enlist(node)
        return node

    def reject(self, child: SearchNode) -> None:
        """Say that the child is a duplicate."""
        self.journal.refuse(child)

    def cut_off(self, child: SearchNode) -> None:
        """Say that the child lies beyond the bound."""
        journal = self.journal
        journal.judge(child, CUTOFF)
        step, lowest = journal.lowest_cuts[-1] if journal.lowest_cuts else (-1, 0)
        if step < self._iteration_began or child.f < lowest:
            journal.lowest_cuts.append((journal.step, child.f))

    # Coming back

    def again(self, node: SearchNode, f: Number | None = None) -> SearchNode:
        """Make a new node with the same path, for an algorithm that returns to one. Its f may change."""
        f = node.f if f is None else f
        return SearchNode(node.tiles, node.parent, node.move, node.g, node.h, f, node.side, self.journal.step)

    def forget(self, node: SearchNode) -> None:
        """Say that the algorithm no longer holds the node."""
        self.journal.drop(node, "forgotten")

    def begin_iteration(self, bound: Number) -> PriorityQueue:
        """Forget every node, and give a stack that holds the start."""
        journal, stack, start = self.journal, self.stack(), self.start
        if journal.iterations:
            for node in journal.taken[self._iteration_began - 1 :]:
                journal.drop(node, "forgotten", journal.step + 1)
            start = self.again(start)
            start.born += 1  # It appears with the new iteration's first step.
        self._iteration_began = journal.step + 1
        journal.iterations.append((self._iteration_began, bound))
        stack.add(start)
        return stack

    # Words and endings

    def note(self, **values: Any) -> None:
        """Keep these with the current step, for its sentence and its JSON."""
        self.journal.notes.setdefault(self.journal.step, {}).update(values)

    def meet(self, child: SearchNode, other: SearchNode) -> SearchNode:
        """Join the paths of two nodes that hold one board, one from each side."""
        self.journal.judge(child, MET)
        forward, backward = (child, other) if child.side == FROM_START else (other, child)
        self.journal.moves = forward.route + "".join(OPPOSITE[move] for move in reversed(backward.route))
        return child

    def give_up(self, reason: str) -> None:
        """Say why the search ends without the goal, as a clause: "no child is better"."""
        self.journal.failure = reason
