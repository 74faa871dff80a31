"""Finds the right run that is nearest to a trace with slips in it, so that each slip is counted once."""

from collections.abc import Sequence
from operator import ne
from typing import NamedTuple

from tilescope.checker.conventions import follower_with
from tilescope.checker.findings import Findings
from tilescope.checker.following.follow import follower_of
from tilescope.checker.following.follower import Follower
from tilescope.checker.following.frontier import FrontierFollower
from tilescope.checker.following.steps import ListedStep, has_figures
from tilescope.checker.following.task import Candidate, Task
from tilescope.searches.values import Number

_MOST_REPAIRS = 50  # Each repair sorts the whole frontier.
_MISCOPIED_CELLS = 3
"""A board with two tiles swapped differs in two cells from the one that was meant, and so does a child."""


class DueStep(NamedTuple):
    tiles: bytes
    figures: dict[str, list[Number]]
    """These are the values that its g, h and f may have."""
    is_in_turn: bool = True
    """This is false for a student's wrong choice, from which the run goes on."""


class NearestRun(NamedTuple):
    steps: list[DueStep]
    has_ended: bool


class _Repairer:
    """This builds a right run step by step. A strict one also obeys the set order and tie rule."""

    def __init__(self, findings: Findings, task: Task, is_strict: bool) -> None:
        self._task, self._is_strict = task, is_strict
        self.follower: Follower = (
            follower_with(task, findings.version, task.options.ties)
            if is_strict
            else follower_of(task, findings.version, has_figures(findings.steps))
        )
        self.steps: list[DueStep] = []
        self._overlooked: Candidate | None = None

    def _is_in_order(self, node: Candidate) -> bool:
        if not self._is_strict or node.tiles == self._task.goal:
            return True
        options = self._task.options
        order = options.order[::-1] if options.heeds("ties") and options.ties == "lifo" else options.order
        return order in self.follower.orders_taking(node)

    def allowed(self, step: ListedStep) -> list[Candidate]:
        """List the nodes that may be taken as this step, first those that have its figures."""
        nodes = filter(self._is_in_order, self.follower.holders(step.board.tiles))
        return sorted(nodes, key=lambda node: bool(self.follower.wrong_figure(step, node)))

    def waiting(self, step: ListedStep) -> list[Candidate]:
        return [node for node in self.follower.waiting() if node.tiles == step.board.tiles]

    def due(self, coming: Sequence[ListedStep]) -> Candidate | None:
        """Choose a node that may be taken now, and if possible one that looks like the next lines."""

        def unlikeness(node: Candidate) -> list[bool]:
            return [_are_unlike(node.tiles, step.board.tiles) for step in coming]

        due = self.follower.due() or self.follower.allowed(self._task.start)  # It may begin a new iteration.
        return min(filter(self._is_in_order, due), key=unlikeness, default=None)

    def take(self, node: Candidate, is_in_turn: bool = True) -> None:
        self.steps.append(DueStep(node.tiles, self.follower.right_figures(node), is_in_turn))
        if not self.has_ended:
            self.follower.take(node)

    def take_out_of_turn(self, node: Candidate) -> None:
        """Take a node while others are due. One node that stays overlooked is only one slip."""
        ahead = [other for other in self.follower.waiting() if other.rank < node.rank]
        if len(ahead) == 1 and not self._overlooked and isinstance(self.follower, FrontierFollower):
            self._overlooked = ahead[0]
            self.follower.remove(self._overlooked)
        self.take(node, is_in_turn=False)

    def recall(self, step: ListedStep) -> None:
        """Put the overlooked node back on the frontier, if the student takes it at last."""
        node = self._overlooked
        if node and node.tiles == step.board.tiles and isinstance(self.follower, FrontierFollower):
            self.follower.add(node)
            self._overlooked = None

    @property
    def has_ended(self) -> bool:
        return bool(self.steps) and self.follower.ends_at(self.steps[-1].tiles)


def _are_unlike(tiles: bytes, other: bytes) -> bool:
    """Say whether two boards differ too much for one to be a bad copy of the other."""
    return sum(map(ne, tiles, other)) > _MISCOPIED_CELLS


def nearest_run(findings: Findings, task: Task, is_strict: bool, follows_choices: bool) -> NearestRun:
    """Make the student's choices wherever they are right, and right ones elsewhere.

    A run that `follows_choices` also takes a board that was chosen out of turn, and goes on from there.
    """
    run, listed = _Repairer(findings, task, is_strict), findings.steps
    at = repairs = 0
    took_own_line, filled_in = False, set[bytes]()
    while at < len(listed) and not run.has_ended and repairs < _MOST_REPAIRS:
        line, *later = listed[at : at + 2]
        run.recall(line)
        nodes = run.allowed(line)
        took_own_line = bool(nodes)
        if nodes:
            run.take(nodes[0])
            at += 1
            continue
        repairs += 1
        waiting, due = run.waiting(line), run.due([line, *later])
        is_like_due = due and not _are_unlike(due.tiles, line.board.tiles)
        is_repeat = line.board.tiles in {*filled_in, *(step.tiles for step in run.steps[-1:])}
        next_line_fits = later and run.allowed(later[0])
        if waiting and follows_choices and task.options.discipline.spreads:
            run.take_out_of_turn(waiting[0])
            at += 1
        elif not due or is_repeat or (next_line_fits and (waiting or not is_like_due)):
            at += 1  # This line is one too many.
        else:
            run.take(due)
            filled_in.add(due.tiles)
            if not run.waiting(line) and all(map(run.waiting, later)):
                at += 1  # This line stood for the board that was due. Otherwise one was left out before it.
    return NearestRun(run.steps, run.has_ended or (took_own_line and run.follower.could_end()))


def first_out_of_order(findings: Findings, task: Task) -> int | None:
    """Find the first step that the order of children and the tie rule that were set do not give."""
    run = _Repairer(findings, task, is_strict=True)
    for number, step in enumerate(findings.steps, 1):
        if run.has_ended or not (nodes := run.allowed(step)):
            return number
        run.take(nodes[0])
    return None
