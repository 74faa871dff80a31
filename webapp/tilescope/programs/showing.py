"""Turns a judged program into an algorithm, so that every page can show its search."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tilescope.checker.findings import Findings
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.record import trace_of_steps
from tilescope.checker.replay import showing
from tilescope.programs.causes import Cause
from tilescope.programs.inside.log import Location
from tilescope.programs.judging import Judged
from tilescope.programs.sources import source_of
from tilescope.searches.algorithms.base import Handiwork
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.trace.frame import Frame, FrameNode
from tilescope.trace.words.explain import caption
from tilescope.work import Work, finish


class ShownVerdict(NamedTuple):
    """The page of a watched program shows this beside its search."""

    findings: Findings
    cause: Cause | None
    traceback: str
    location: Location | None
    """The source opens at this line."""
    lines: list[str]
    task: Task
    """This gives the children and figures of a correct run."""

    def right_children(self, trace: Trace, frame: Frame) -> dict[str, str]:
        """Say what a right run has for each child that the program gets wrong, by its move."""
        node, slip, options = frame.node, self.findings.slip, self.task.options
        if node is None:
            return {}
        g = trace.path_costs(trace.record.route(trace.record.steps.node[frame.step]))[-1]
        made, said = frame.children_by_move, {}
        for move, tiles, cost in self.task.children(node.board.tiles):
            right = FrameNode(
                self.task.board(tiles), g + cost, self.task.h(tiles), self.task.f(g + cost, tiles), move
            )
            is_at_fault = slip and slip.step == frame.step and slip.child == right.board
            if move in made and caption(made[move].node, options) != caption(right, options):
                said[move] = f"should be {caption(right, options)}"
            elif is_at_fault:
                said[move] = f"should be queued: {caption(right, options)}"
        return said


def options_for(judged: Judged) -> Options:
    """Make options whose algorithm replays the program's steps, and carries the verdict on them."""
    findings, cause, analysis = judged.findings, judged.cause, judged.analysis
    taking_location = analysis.taking_location if analysis else None
    location = cause.location if cause else taking_location
    taking = (
        f"The program takes this board, on line {taking_location.line}"
        if taking_location
        else "It is the start"
    )

    def trace() -> Work[Trace]:
        """Write the record. This runs only later, when `options` has its final value."""
        return trace_of_steps(
            finish(task_for(findings.puzzle, options)),
            findings.version,
            findings.steps or [ListedStep(findings.puzzle.start)],
            sees_children=findings.account.shows_children or not findings.steps,
            is_complete=findings.complete or (bool(findings.slip) and findings.account.is_whole),
            ending="the program makes no search" if not findings.steps else "the program's search ends here",
        )

    lines = source_of(location.file).expandtabs(4).splitlines() if location else []
    right = finish(task_for(findings.puzzle, findings.options))
    verdict = ShownVerdict(
        findings, cause, judged.watched.log.events.get("error") or "", location, lines, right
    )
    options = showing(findings, Handiwork(trace=trace, verdict=verdict), taking)
    row = options.algorithm_row._replace(
        label=Path(location.file).name if location and Path(location.file).is_file() else "Your program",
        doubts=lambda options: ["it is a program that was only watched"],
    )
    options = replace(options, own_algorithm=row)
    return options
