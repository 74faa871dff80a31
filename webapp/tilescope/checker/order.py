"""Judges whether a trace is a correct run of the method that was set, and finds where it first goes wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tilescope import limits
from tilescope.checker.account import Account
from tilescope.checker.conventions import CONVENTIONS, agreement, leaves_the_queue, matching_runs, version_of
from tilescope.checker.diagnosis import Diagnosis, diagnose
from tilescope.checker.findings import Findings, Verdict
from tilescope.checker.following.follow import Followed, follower_of, furthest, has_known_rule
from tilescope.checker.following.steps import ListedStep, has_figures
from tilescope.checker.following.task import Task
from tilescope.checker.following.versions import correct_versions, needs_cheaper_paths
from tilescope.checker.slips import find_slip
from tilescope.puzzle.board import neighbours
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.trace.tracing import run_search
from tilescope.work import Work

_FIRST_STEPS, _MOST_RUNS = 2_000, 4
"""Following is slow, so a longer trace is compared with a few of the runs that match its first steps."""


def _is_another_method(options: Options, chosen: Options) -> bool:
    """Say whether a matching run keeps the first path to a board, where that is a fault."""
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
    return _nearest_first((yield from matching_runs(task, boards)), task.options)


def _true_figures(trace: Trace, last: int) -> Iterable[Sequence[Any]]:
    """List the g, h and f of a run's steps, up to this one."""
    if trace.options.discipline.deepens:  # It may have no record.
        return ((g, h, f) for _, _, _, _, g, h, f, *_ in trace.records(1, last))
    record, rows = trace.record, trace.record.steps.node[1 : last + 1]
    estimates = map(trace.shown_h, record.h[rows].tolist())
    return zip(record.g[rows].tolist(), estimates, record.f[rows].tolist(), strict=True)


def _figures_agree(trace: Trace, steps: Sequence[ListedStep]) -> bool:
    """Say whether every figure on the steps is the one that this run has."""
    if not has_figures(steps):
        return True
    for step, values in zip(steps, _true_figures(trace, len(steps)), strict=True):
        for name, figure in step.figures.items():
            true = values["ghf".index(name)]
            if true is None or not figure.fits(true):
                return False
    return True


def _match_long_trace(task: Task, steps: Sequence[ListedStep]) -> Work[tuple[list[Options], Followed | None]]:
    """Find one run that takes all the boards. If it also shows that the trace is right, say how it ends."""
    boards = [step.board.tiles for step in steps]
    distinct: dict[Options, Options] = {}
    for run in (yield from _matching(task, boards[:_FIRST_STEPS])):
        distinct.setdefault(replace(run, duplicates=run.duplicate_rule), run)
    for run in sorted(distinct.values(), key=lambda run: not run.compiled)[:_MOST_RUNS]:
        trace = yield from run_search(task.puzzle, replace(run, limit=len(steps) + 1))
        if trace.taken_tiles(1, min(trace.steps, len(steps))).tobytes() != b"".join(boards):
            continue
        if _is_another_method(run, task.options) or not _figures_agree(trace, steps):
            return [run], None
        makes_goal = task.goal in neighbours(boards[-1], task.puzzle.shape)
        follower = follower_of(task, version_of(run))
        return [run], Followed(follower, len(steps), trace.summary.moves is not None or makes_goal)
    return [], None


def judge_order(task: Task, account: Account) -> Work[Findings]:
    """Judge the order of the steps, and the figures on them."""
    chosen, steps, notes = task.options, account.steps[: limits.TRACE.most], list(account.notes)
    if len(account.steps) > len(steps):
        notes.append(f"Only the first {len(steps):,} steps are judged.")
    boards, is_long = [step.board.tiles for step in steps], len(steps) > _FIRST_STEPS
    matching, followed = (yield from _match_long_trace(task, steps)) if is_long else ([], None)
    followed = followed or (yield from furthest(task, correct_versions(chosen), steps))

    slip, diagnosis = find_slip(followed, steps), Diagnosis()
    if slip:
        diagnosis = yield from diagnose(task, followed, slip, steps[: slip.step + _FIRST_STEPS])
    if slip and (diagnosis.matching or not slip.wrong_figure):
        matching = _nearest_first(diagnosis.matching, chosen)
    elif not is_long:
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
        first_difference=None if is_same else agreed + 1,
        chosen_takes=task.board(instead) if instead else None,
        matching=matching,
        version=followed.follower.version,
        slip=slip,
        diagnosis=diagnosis,
        leaves_the_queue=(yield from leaves_the_queue(task, steps[:_FIRST_STEPS])) if by_levels else None,
        notes=notes,
    )
