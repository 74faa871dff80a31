"""Judges whether a trace is a correct run of the method that was set, and finds where it first goes wrong."""

from collections.abc import Sequence
from dataclasses import replace

from tilescope import limits
from tilescope.checker.account import Account
from tilescope.checker.conventions import CONVENTIONS, agreement, leaves_the_queue, matching_runs, version_of
from tilescope.checker.diagnosis import Diagnosis, diagnose
from tilescope.checker.findings import Findings, Verdict
from tilescope.checker.following.follow import Followed, follower_of, furthest, has_known_rule
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task
from tilescope.checker.following.versions import correct_versions, needs_cheaper_paths
from tilescope.checker.slips import find_slip
from tilescope.puzzle.board import neighbours
from tilescope.searches.options.options import Options
from tilescope.trace.tracing import run_search
from tilescope.work import Work

_FIRST_STEPS, _MOST_RUNS = 2_000, 4  # Following is slow, so beyond these steps a few runs take over.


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


def _matching(task: Task, boards: list[bytes]) -> Work[list[Options]]:
    """Find the runs that take these boards. A long trace's first steps suggest a few to run to the end."""
    matching = _nearest_first((yield from matching_runs(task, boards[:_FIRST_STEPS])), task.options)
    if len(boards) <= _FIRST_STEPS:
        return matching
    runs = list(dict.fromkeys(replace(run, duplicates=run.duplicate_rule) for run in matching))
    for run in sorted(runs, key=lambda run: not run.compiled)[:_MOST_RUNS]:
        trace = yield from run_search(task.puzzle, replace(run, limit=len(boards)))
        if trace.taken_tiles(1, trace.steps).tobytes() == b"".join(boards):
            return [next(one for one in matching if replace(one, duplicates=one.duplicate_rule) == run)]
    return []


def _follow_by_running(task: Task, steps: Sequence[ListedStep], run: Options) -> Work[Followed | None]:
    """Check the figures against a run that takes the same boards, which is faster than following them."""
    trace = yield from run_search(task.puzzle, replace(run, limit=len(steps) + 1))
    for step, (_, _, _, _, *values) in zip(steps, trace.records(1, len(steps)), strict=False):
        true = dict(zip("ghf", values, strict=False))
        if any(true[name] is None or not figure.fits(true[name]) for name, figure in step.figures.items()):
            return None
    follower = follower_of(task, version_of(run), [])
    ends_by_making = task.goal in neighbours(steps[-1].board.tiles, task.puzzle.shape)
    return Followed(follower, len(steps), trace.summary.moves is not None or ends_by_making)


def _follow(task: Task, steps: Sequence[ListedStep], matching: list[Options] | None) -> Work[Followed]:
    followed = None
    if matching and not _is_another_method(matching[0], task.options):
        followed = yield from _follow_by_running(task, steps, matching[0])
    return followed or (yield from furthest(task, correct_versions(task.options), steps))


def judge_order(task: Task, account: Account) -> Work[Findings]:
    """Judge the order of the steps, and the figures on them."""
    chosen, steps, remarks = task.options, account.steps[: limits.TRACE.most], list(account.notes)
    if len(account.steps) > len(steps):
        remarks.append(f"Only the first {len(steps):,} steps are judged.")
    boards = [step.board.tiles for step in steps]
    is_long = len(steps) > _FIRST_STEPS
    matching = (yield from _matching(task, boards)) if is_long else None
    followed = yield from _follow(task, steps, matching)
    slip, diagnosis = find_slip(followed, steps), Diagnosis()
    if slip:
        diagnosis = yield from diagnose(task, followed, slip, steps[: slip.step + _FIRST_STEPS])
    if slip and (diagnosis.matching or not slip.wrong_figure):
        matching = _nearest_first(diagnosis.matching, chosen)
    elif matching is None:
        matching = yield from _matching(task, boards)
    is_chosen = is_long and matching[:1] == [chosen]
    agreed, instead = (len(steps), None) if is_chosen else (yield from agreement(task, chosen, boards))
    is_same = agreed == len(steps)
    verdict: Verdict = "mistake" if slip else _verdict_on_possible_trace(chosen, is_same, matching)
    complete = task.goal in boards[1:] if slip else followed.complete
    if matching and not slip and not has_known_rule(chosen):
        complete = (yield from agreement(task, matching[0], boards)).instead in (None, task.goal)
    by_levels = verdict == "tie-break" and chosen.discipline.takes_oldest
    return Findings(
        account._replace(steps=steps),
        chosen,
        verdict,
        complete,
        first_difference=agreed + 1 if agreed < len(steps) else None,
        chosen_takes=task.board(instead) if instead else None,
        matching=matching,
        version=followed.follower.version,
        slip=slip,
        diagnosis=diagnosis,
        leaves_the_queue=(yield from leaves_the_queue(task, steps[:_FIRST_STEPS])) if by_levels else None,
        notes=remarks,
    )
