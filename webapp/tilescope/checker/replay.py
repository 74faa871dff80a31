"""Turns a checked trace into a run that can be stepped through, and finds a correct run to set beside it."""

from dataclasses import replace
from itertools import islice

from tilescope import limits
from tilescope.checker.conventions import version_of
from tilescope.checker.findings import Findings
from tilescope.checker.following.follow import follow, follower_of
from tilescope.checker.following.steps import ListedStep, has_figures
from tilescope.checker.following.task import task_for
from tilescope.checker.record import trace_of_steps
from tilescope.searches.algorithms.base import Handiwork, StepFacts
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.work import Work

_INFERRED = (
    "Only the expanded boards and their figures are yours. The rest is what a correct program would have."
)
_STEPS_BEYOND = 10
"""The correct run may go on for this many steps after the student's has ended."""


def showing(findings: Findings, work: Handiwork, usual_reason: str) -> Options:
    """Give the options under which pages show this work. Each step but a mistake has the usual reason."""
    slip = findings.slip if work.is_theirs else None
    options = findings.matching[0] if findings.right and findings.matching else findings.options

    def why(facts: StepFacts) -> str:
        return f"The mistake: {slip.reason}" if slip and facts.step == slip.step else usual_reason

    row = options.algorithm_row._replace(why=why, then=lambda facts: None, compiled=False, work=work)
    return replace(options, own_algorithm=row, limit=None, goal_test="expand")


def _run_of(findings: Findings, steps: list[ListedStep], is_theirs: bool) -> Work[Trace]:
    """Record these steps, which are the student's or those of a correct run."""
    work = Handiwork(is_theirs=is_theirs, caveat=_INFERRED if is_theirs else "")
    reason = "Your trace takes this board" if is_theirs else "A correct search can take this board"
    task = yield from task_for(findings.puzzle, showing(findings, work, reason))
    is_complete = is_theirs and findings.complete
    ending = "your trace ends here" if is_theirs else "the rest is not shown"
    recording = trace_of_steps(
        task, findings.version, steps, sees_children=False, is_complete=is_complete, ending=ending
    )
    return (yield from recording)


def _corrected(findings: Findings, most: int) -> Work[list[ListedStep]]:
    """List the student's own choices for as long as they are right, and right ones from there on."""
    task = yield from task_for(findings.puzzle, findings.options)
    steps = findings.steps[: findings.slip.step - 1 if findings.slip else 0]
    follower = (yield from follow(follower_of(task, findings.version, has_figures(steps)), steps)).follower
    listed = [board.tiles for board in findings.boards]
    boards = listed[: len(steps)]
    while len(boards) < most and task.goal not in boards[-1:]:
        wanted = listed[len(boards)] if len(boards) < len(listed) else task.goal
        due = follower.allowed(wanted) or follower.due()
        if not due:
            break
        boards.append(due[0].tiles)
        follower.take(due[0])
    return [ListedStep(task.board(tiles)) for tiles in boards]


def can_replay(findings: Findings) -> bool:
    from_one_end = findings.options.discipline.has_one_frontier
    begins_right = findings.boards[:1] == [findings.puzzle.start]
    return from_one_end and begins_right and len(findings.steps) <= limits.REPLAY.most


def replays(findings: Findings, hide: bool = False) -> Work[tuple[Trace, Trace]]:
    """Give the student's run, and a correct one. To `hide` the answer, that stops where theirs errs."""
    theirs = yield from _run_of(findings, findings.steps, is_theirs=True)
    most = (findings.first_mistake or theirs.steps) if hide else theirs.steps + _STEPS_BEYOND
    if findings.slip:
        steps = yield from _corrected(findings, most)
        return theirs, (yield from _run_of(findings, steps, is_theirs=False))
    chosen = yield from task_for(findings.puzzle, findings.options)
    steps = [ListedStep(chosen.board(node.tiles)) for node in islice(chosen.run(), most)]
    as_chosen = replace(findings, matching=[], version=version_of(findings.options))
    return theirs, (yield from _run_of(as_chosen, steps, is_theirs=False))
