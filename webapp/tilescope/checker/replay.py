"""Turns a checked trace into a run that can be stepped through, and finds a correct run to set beside it."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from tilescope import limits
from tilescope.checker.following import versions
from tilescope.checker.following.follow import follow, follower_of
from tilescope.checker.following.stack import first_bound
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.verdict import ExpansionsReport
from tilescope.searches.algorithms.base import StepFacts, Steps
from tilescope.searches.fates import NEVER
from tilescope.searches.options.options import Options
from tilescope.searches.problem.frontier import Frontier
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.values import Number
from tilescope.trace.base import Trace
from tilescope.trace.tracing import run_plain
from tilescope.work import Work

_INFERRED = (
    "Only the expanded boards are yours. Their children, figures and lists are inferred: "
    "they are what a correct program would have."
)
_STEPS_BEYOND = 10
"""How far the correct run may go on after the student's has ended."""


def is_waiting(node: SearchNode) -> bool:
    return node.row >= 0 and node.taken == NEVER and node.dropped == NEVER


class Replay:
    """Takes the boards that it is given, right or wrong, for as long as each has been made."""

    def __init__(self, boards: Sequence[bytes], task: Task, version: versions.Version, ending: str) -> None:
        self._boards, self._task, self._version, self._ending = boards, task, version, ending

    def run(self, search: Search) -> Steps:
        self._search, self._reached = search, search.reached()
        self._begin(first_bound(self._task, self._version))
        for tiles in self._boards:
            node = self._node_for(tiles)
            if node is None:
                search.give_up("your next board is no child of any expanded board")
                return None
            self._reached.is_stale(node)  # This marks it as visited.
            yield node  # take
            if search.is_goal(node):  # goal test
                return node  # found
            if goal := self._expand(node):  # child
                return goal
        search.give_up(self._ending)
        return None

    def _expand(self, node: SearchNode) -> SearchNode | None:
        """Gives the goal, if the search ends on making it."""
        search = self._search
        if not search.options.heeds("depth") or node.depth < search.options.depth:
            for child in search.children(node):
                self._offer(child)
        return None

    def _begin(self, bound: Number) -> None:
        search, self._bound, self._lowest_cut = self._search, bound, inf
        self._made: dict[bytes, list[SearchNode]] = {}
        discipline = self._task.options.discipline
        self._frontier: Frontier
        if discipline.deepens:
            self._frontier = search.begin_iteration(self._bound)
        else:
            self._frontier = (discipline.new_frontier or Search.queue)(search)
            self._frontier.add(search.start)
        self._made[search.start.tiles] = [search.journal.nodes[-1]]

    def _offer(self, child: SearchNode) -> None:
        self._made.setdefault(child.tiles, []).append(child)
        if not self._reached.admits(child):
            return
        if self._task.options.discipline.deepens and child.f > self._bound:
            self._search.cut_off(child)
            self._lowest_cut = min(self._lowest_cut, child.f)
        else:
            self._frontier.add(child)

    def _node_for(self, tiles: bytes) -> SearchNode | None:
        search, copies = self._search, self._made.get(tiles, [])
        if waiting := [node for node in copies if is_waiting(node)]:
            return min(waiting, key=lambda node: search.journal.ranks[node.row])
        if self._task.options.discipline.deepens and tiles == search.start.tiles:
            for nodes in self._made.values():
                for node in filter(is_waiting, nodes):
                    search.forget(node)
            by_one = self._version.raises_bound_by_one or self._lowest_cut == inf
            self._begin(self._bound + 1 if by_one else self._lowest_cut)
            return self._made[tiles][0]
        if not copies:
            return None
        node = search.again(copies[-1])
        node.born += 1  # It was never on the frontier.
        return node


def conventions_of(check: ExpansionsReport) -> Options:
    """The options whose frontier is nearest to the one that the student keeps."""
    version, options = check.version, check.options
    if check.right and check.matching:
        return replace(check.matching[0], goal_test="expand")
    rules: dict[versions.Test, str] = {
        versions.no_cheaper: "best",
        versions.known: "first",
        versions.taken: "visited",
    }
    unlisted = "path" if version.avoids == "ancestors" else "best" if version.compares_g else "keep"
    makes_undo = version.avoids == "nothing" and version.refuses is versions.never
    duplicates = rules.get(version.refuses, unlisted)
    return replace(options, duplicates=duplicates, undo="make" if makes_undo else "skip", goal_test="expand")


def _run_of(check: ExpansionsReport, boards: Sequence[bytes], is_theirs: bool) -> Work[Trace]:
    slip, options = check.slip, conventions_of(check)

    def why(facts: StepFacts) -> str:
        if slip and facts.step == slip.step:
            return f"The mistake: {slip.reason}" if is_theirs else "A correct search can take this board"
        if is_theirs:
            return "Your trace takes this board"
        return (
            "Your choice is right, so this run makes it too"
            if slip and facts.step < slip.step
            else "It is due"
        )

    task = yield from task_for(check.puzzle, options)
    ending = "your trace ends here" if is_theirs else "the rest is not shown"
    replay = Replay(boards, task, check.version, ending)
    row = options.algorithm_row._replace(
        run=replay.run,
        why=why,
        then=lambda facts: None,
        compiled=False,
        inferred=_INFERRED if is_theirs else "",
        infers_frontier=is_theirs,
    )
    return (yield from run_plain(check.puzzle, replace(options, own_algorithm=row), task.heuristic))


def _corrected(check: ExpansionsReport, slip_step: int, most: int) -> Work[list[bytes]]:
    """The student's own choices up to the mistake, and right ones from there on."""
    task, steps = (yield from task_for(check.puzzle, check.options)), check.steps[: slip_step - 1]
    follower = (yield from follow(follower_of(task, check.version, steps), steps)).follower
    listed = [board.tiles for board in check.boards]
    boards = listed[: len(steps)]
    while len(boards) < most and task.goal not in boards[-1:]:
        wanted = listed[len(boards)] if len(boards) < len(listed) else task.goal
        due = follower.allowed(wanted) or follower.due()
        if not due:
            break
        boards.append(due[0].tiles)
        follower.take(due[0])
    return boards


def can_replay(check: ExpansionsReport) -> bool:
    from_one_end = check.options.discipline.has_one_frontier
    return from_one_end and len(check.steps) <= limits.REPLAY.most and check.boards[0] == check.puzzle.start


def replays(check: ExpansionsReport, hide: bool = False) -> Work[tuple[Trace, Trace]]:
    """The student's run, and a correct one. To `hide` the answer, that stops where theirs errs."""
    theirs = yield from _run_of(check, [board.tiles for board in check.boards], is_theirs=True)
    most = (check.first_mistake or theirs.steps) if hide else theirs.steps + _STEPS_BEYOND
    if check.slip:
        corrected = yield from _corrected(check, check.slip.step, most)
        return theirs, (yield from _run_of(check, corrected, is_theirs=False))
    return theirs, (yield from run_plain(check.puzzle, replace(check.options, limit=most), theirs.heuristic))
