"""Writes the record of somebody's search straight from its account, so that every page can show it.

What the account lacks, such as the frontier of a printed trace, is what a correct program would have.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from tilescope.checker.following.stack import first_bound
from tilescope.checker.following.steps import ListedStep, ShownChild, given_h
from tilescope.checker.following.task import Task
from tilescope.checker.following.versions import Memory, Version, never
from tilescope.puzzle.board import OPPOSITE
from tilescope.searches.algorithms.disciplines import FROM_BOTH_ENDS
from tilescope.searches.fates import GOAL, NOT_MADE, PASSED, SEEN
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.problem.node import FROM_GOAL, SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.record.recorder import write_record
from tilescope.searches.values import Number, whole
from tilescope.trace.base import Trace
from tilescope.trace.recorded.record_trace import RecordTrace
from tilescope.work import Progress, Work

_SLICE_STEPS = 500
_LARGEST_SHOWN = 10_000
"""The charts have a bin for each value, so a wilder figure is shown only in the verdict."""


class TheirHeuristic(Heuristic):
    """This gives the h that somebody gave each board, and the right one where they gave none."""

    def __init__(self, right: Heuristic, given: dict[bytes, float]) -> None:
        super().__init__(right.goal, right.cost)
        self._right, self._given = right, given

    def of_tiles(self, tiles: bytes) -> Number:
        return whole(self._given[tiles]) if tiles in self._given else self._right.of_tiles(tiles)


def _heuristic_of(task: Task, steps: Sequence[ListedStep]) -> Heuristic:
    """Give the heuristic to show. It has the work's own h wherever that is wrong."""
    wrong = {
        tiles: h.value for tiles, h in given_h(steps) if not h.fits(task.h(tiles)) and _can_show(h.value)
    }
    is_weighted = task.options.h_weight != task.options.g_weight > 0
    if wrong and task.options.guided and not is_weighted:
        return TheirHeuristic(task.heuristic, wrong)
    return task.heuristic


def _can_show(value: float) -> bool:
    return 0 <= value <= _LARGEST_SHOWN


class _Writer:
    """This takes and expands the boards of somebody's steps, and notes it all in a search's journal."""

    def __init__(
        self, task: Task, version: Version, steps: Sequence[ListedStep], sees_children: bool
    ) -> None:
        self._task, self._version, self._sees_children = task, version, sees_children
        self.heuristic = _heuristic_of(task, steps)
        self.search = Search(task.puzzle, replace(task.options, undo="make"), self.heuristic)
        self._journal = self.search.journal
        self._still_to_take = Counter(step.board.tiles for step in steps)
        self.makes_undo = False
        self._begin(first_bound(task, version))

    def _begin(self, bound: Number) -> None:
        if self._task.options.discipline.deepens:
            self.search.begin_iteration(bound)
        start = self._journal.nodes[-1]
        self._bound, self._lowest_cut = bound, inf
        self._memory = Memory({start.tiles: 0}, {}, set())
        self.waiting: dict[bytes, list[SearchNode]] = {start.tiles: [start]}
        self._made: dict[bytes, SearchNode] = {start.tiles: start}

    def take(self, step: ListedStep) -> SearchNode | None:
        """Take the step's board. Return None if no legal move has led to it."""
        tiles, node = step.board.tiles, self._node_for(step)
        if node is None:
            return None
        self._journal.take(node)
        self._give_figures(node, ShownChild(figures=step.figures))
        self._memory.taken[tiles] = node.g
        self._memory.taken_with_g.add((tiles, node.g))
        self._still_to_take[tiles] -= 1
        self._drop_stale(tiles)
        return node

    def _node_for(self, step: ListedStep) -> SearchNode | None:
        """Find the waiting node that this step takes, or else make one that never waited."""
        tiles, discipline = step.board.tiles, self._task.options.discipline
        if discipline.deepens and tiles == self._task.start and not self.waiting.get(tiles):
            for node in (node for copies in self.waiting.values() for node in copies):
                self.search.forget(node)
            by_one = self._version.raises_bound_by_one or self._lowest_cut == inf
            self._begin(self._bound + 1 if by_one else self._lowest_cut)
        if copies := self.waiting.get(tiles):
            same_g = [node for node in copies if "g" in step.figures and step.figures["g"].fits(node.g)]
            node = min(same_g or copies, key=self.rank)
            copies.remove(node)
            return node
        if tiles == self._task.goal and discipline is FROM_BOTH_ENDS and tiles not in self._made:
            self._made[tiles] = self.search.root(step.board, FROM_GOAL)
        if tiles not in self._made:
            return None
        node = self.search.again(self._made[tiles])
        node.born += 1  # It was never on the frontier.
        self.makes_undo |= bool(node.parent and node.move == OPPOSITE.get(node.parent.move))
        return node

    def rank(self, node: SearchNode) -> Number:
        discipline = self._task.options.discipline
        if discipline.takes_lowest_f:
            return node.f
        return -node.depth if discipline.takes_newest else 0

    def expand(self, node: SearchNode, step: ListedStep, ends_at_goal: bool) -> SearchNode | None:
        """Make the node's children. If the search `ends_at_goal` as it makes that, return the goal."""
        options, version, journal = self._task.options, self._version, self._journal
        is_leaf = options.heeds("depth") and node.depth >= options.depth
        infers_undo = version.avoids == "nothing" and version.refuses is never
        for child in self.search.children(node):
            self._made[child.tiles], is_undo = child, child.move == OPPOSITE.get(node.move)
            is_inferred = not self._sees_children and not is_leaf and (infers_undo or not is_undo)
            if not is_inferred and child.tiles not in step.children:
                journal.judge(child, NOT_MADE)
                continue
            self.makes_undo |= is_undo
            shown = step.children.get(child.tiles, ShownChild())
            self._give_figures(child, shown)
            if ends_at_goal and self.search.is_goal(child):
                journal.judge(child, GOAL)
                return child
            self._offer(child, shown.is_kept)
        return None

    def _offer(self, child: SearchNode, is_kept: bool | None) -> None:
        """Queue a child, refuse it or cut it off. The version decides where `is_kept` was not seen."""
        memory, tiles = self._memory, child.tiles
        if is_kept is None:
            is_kept = not self._version.refuses(memory, tiles, child.g) and not self._is_avoided(child)
        if not is_kept:
            self._journal.judge(child, SEEN if tiles in memory.cheapest else PASSED)
        elif self._task.options.discipline.deepens and child.f > self._bound:
            self.search.cut_off(child)
            self._lowest_cut = min(self._lowest_cut, child.f)
        else:
            self._journal.enlist(child)
            memory.cheapest[tiles] = min(child.g, memory.cheapest.get(tiles, child.g))
            self._drop_stale(tiles)
            self.waiting.setdefault(tiles, []).append(child)

    def _is_avoided(self, child: SearchNode) -> bool:
        ancestor = child.parent
        while ancestor and self._version.avoids == "ancestors" and ancestor.tiles != child.tiles:
            ancestor = ancestor.parent
        if ancestor and self._version.avoids == "parent":
            ancestor = ancestor.parent
        return ancestor is not None and ancestor.tiles == child.tiles

    def _drop_stale(self, tiles: bytes) -> None:
        """Drop the copies of a board that are not worth taking, but for those that are taken all the same."""
        copies = sorted(self.waiting.get(tiles, ()), key=self.rank)
        for node in copies[self._still_to_take[tiles] :]:
            if self._version.stale(self._memory, tiles, node.g):
                self.waiting[tiles].remove(node)
                self._journal.drop(node, "stale" if tiles in self._memory.taken else "replaced")

    def _give_figures(self, node: SearchNode, shown: ShownChild) -> None:
        """Put the work's own g and f on a node, where they differ from the true ones."""
        g, f = shown.figures.get("g"), shown.figures.get("f", shown.priority)
        if g and _can_show(g.value) and not g.fits(node.g):
            node.f += int(g.value) - node.g if self._task.options.g_weight else 0
            node.g = int(g.value)
        if f and _can_show(f.value) and not f.fits(node.f):
            node.f = whole(f.value)


def trace_of_steps(
    task: Task,
    version: Version,
    steps: Sequence[ListedStep],
    *,
    sees_children: bool,
    is_complete: bool,
    ending: str,
) -> Work[Trace]:
    """Record these steps as a trace. `ending` says why they end, if that is not at the goal."""
    writer, found = _Writer(task, version, steps, sees_children), None
    journal = writer.search.journal
    for number, step in enumerate(steps, 1):
        node = writer.take(step)
        if node is None:
            ending = f"its next board, {step.board}, is not a legal child of any before it"
            break
        if writer.search.is_goal(node):
            found = node
            break
        found = writer.expand(node, step, ends_at_goal=is_complete and number == len(steps))
        if number % _SLICE_STEPS == 0:
            yield Progress("Recording", number, total=len(steps))
    if is_complete and not found:
        found = min(writer.waiting.get(task.goal, ()), key=writer.rank, default=None)
    journal.failure = None if found else ending
    journal.ranks[:] = [(writer.rank(node), node.taken) for node in journal.nodes]
    options = replace(task.options, undo="make" if writer.makes_undo else "skip")
    record = yield from write_record(writer.search, writer.heuristic, found)
    return RecordTrace(task.puzzle, options, writer.heuristic, record)
