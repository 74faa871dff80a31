"""Is this trace a correct run of the method that was set, and if not, where does it first go wrong?"""

from collections.abc import Sequence
from dataclasses import replace

from tilescope import limits
from tilescope.checker.conventions import CONVENTIONS, agreement, leaves_the_queue, matching_runs
from tilescope.checker.diagnosis import Diagnosis, diagnose
from tilescope.checker.following.follow import Followed, furthest, has_known_rule
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.following.versions import correct_versions, needs_cheaper_paths
from tilescope.checker.output import OutputReading, readings
from tilescope.checker.slips import find_slip
from tilescope.checker.verdict import ExpansionsReport, Verdict
from tilescope.puzzle.board import Puzzle
from tilescope.reading.printed import read_printed
from tilescope.searches.options.options import Options
from tilescope.work import Work


def _reach(reading: OutputReading, followed: Followed, puzzle: Puzzle) -> tuple[bool, int]:
    """Whether the reading is right, or else the line at which it goes wrong."""
    steps, done = reading.steps, followed.steps
    if done == len(steps):
        return True, 0
    stumbles_on_echo = done and all(step.board in puzzle for step in steps[: done + 1])
    return False, 0 if stumbles_on_echo else steps[done].line


def _best_reading(task: Task, text: str) -> Work[tuple[OutputReading, Followed]]:
    """The reading that is right and complete, or else right, or else right for the most lines."""
    printed = read_printed(text, task.puzzle.shape, "expansions")
    limits.TRACE.check_size(len(printed), "expansions")
    tried = []
    for reading in readings(printed, task.puzzle):
        followed = yield from furthest(task, correct_versions(task.options), reading.steps)
        if followed.complete:
            return reading, followed
        if not reading.must_be_complete:
            tried.append((reading, followed))
    return max(tried, key=lambda attempt: _reach(attempt[0], attempt[1], task.puzzle))


def _is_another_method(options: Options, chosen: Options) -> bool:
    return options.duplicates == "first" and needs_cheaper_paths(chosen)


def _nearest_first(matching: Sequence[Options], chosen: Options) -> list[Options]:
    def distance(options: Options) -> tuple[bool, int]:
        changes = sum(getattr(options, name) != getattr(chosen, name) for name in CONVENTIONS)
        return _is_another_method(options, chosen), changes

    return sorted(matching, key=distance)


def _verdict_on_possible_trace(chosen: Options, is_same: bool, matching: list[Options]) -> Verdict:
    if is_same:
        return "same"
    if matching and not _is_another_method(matching[0], chosen):
        return "convention"
    return "tie-break" if has_known_rule(chosen) else "unjudged"


def check_expansions(puzzle: Puzzle, text: str, chosen: Options) -> Work[ExpansionsReport]:
    """`text` is any text that holds the boards. The puzzle must be solvable."""
    chosen = replace(chosen, limit=None, visited="auto")
    task = yield from task_for(puzzle, chosen)
    reading, followed = yield from _best_reading(task, text)
    steps, boards = reading.steps, [step.board.tiles for step in reading.steps]
    slip = find_slip(followed, steps)
    diagnosis = (yield from diagnose(task, followed, slip, steps)) if slip else Diagnosis()

    matching = list(diagnosis.matching)
    if not slip or (slip.wrong_figure and not matching):
        matching = yield from matching_runs(task, boards)
    matching = _nearest_first(matching, chosen)
    agreed, instead = yield from agreement(task, chosen, boards)
    verdict: Verdict = (
        "mistake" if slip else _verdict_on_possible_trace(chosen, agreed == len(steps), matching)
    )

    complete = task.goal in boards[1:] if slip else followed.complete
    if matching and not slip and not has_known_rule(chosen):
        complete = (yield from agreement(task, matching[0], boards)).instead in (None, task.goal)
    by_levels = verdict == "tie-break" and chosen.discipline.takes_oldest
    return ExpansionsReport(
        puzzle,
        chosen,
        reading,
        verdict,
        complete,
        first_difference=agreed + 1 if agreed < len(steps) else None,
        chosen_takes=task.board(instead) if instead else None,
        matching=matching,
        version=followed.follower.version,
        slip=slip,
        diagnosis=diagnosis,
        leaves_the_queue=(yield from leaves_the_queue(task, steps)) if by_levels else None,
    )
