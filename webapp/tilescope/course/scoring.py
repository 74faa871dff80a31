"""Turns the findings on a trace into a score from 0 to 1.

The score is a sum over the things that were asked for, each of which is right or is not.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from tilescope.checker.diagnosis import Diagnosis
from tilescope.checker.findings import Findings
from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.following.versions import correct_versions
from tilescope.checker.nearest_run import DueStep, NearestRun, first_out_of_order, nearest_run
from tilescope.checker.rivals import rivals_of
from tilescope.checker.slips import Slip
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.work import finish

WEIGHTS = {"steps": 60, "figures": 25, "moves": 15}
RULE = (
    "The steps count for 60, their figures for 25 and the moves for 15, as far as they are asked for. "
    "A step that is wrong, missing or one too many costs one step. Another method's work gets under half."
)
_MOST_FOR_ANOTHER_METHOD = 0.45  # RULE promises under half.
_MOST_MISSING = 20
"""A trace that stops early is measured against a run of at most this many times its length."""


class Demands(NamedTuple):
    """This is what a sheet asks for."""

    parts: Collection[str]
    most_steps: int | None = None
    """Only this many steps are asked for, or all of them if it is None."""
    wants_shortest: bool = False
    is_strict: bool = False
    """The order of children and the tie rule are not the student's to choose."""


class Tally(NamedTuple):
    right: int
    asked: int


class _Counts(NamedTuple):
    steps: Tally
    figures: Tally
    slips: int
    """This counts the steps that are wrong, missing, too many, or wrongly scored."""


def figure_names(options: Options) -> str:
    return "ghf" if options.informed else "g"


def held_strictly(findings: Findings, task: Task) -> Findings:
    """Judge again, with the order of children and the tie rule no longer the student's to choose."""
    options = findings.options
    obeys = any((run.order, run.ties) == (options.order, options.ties) for run in findings.matching)
    if obeys or findings.verdict in ("same", "unjudged") or not findings.steps:
        return findings
    has_order = options.discipline.has_one_frontier
    number = first_out_of_order(findings, task) if has_order else findings.first_difference
    if number is None or (findings.slip and findings.slip.step <= number):
        return findings
    step, reason = findings.steps[number - 1], "the order and the tie rule that were set expand another board"
    slip = Slip(number, step.line, step.board, reason)
    return replace(findings, verdict="mistake", slip=slip, diagnosis=Diagnosis())


@lru_cache(maxsize=256)
def _length_of_run(puzzle: Puzzle, options: Options, most: int) -> int:
    return sum(1 for _ in islice(finish(task_for(puzzle, options)).run(), most))


def _steps_asked(task: Task, known: int, has_ended: bool, most_steps: int | None) -> int:
    """Count the steps that a right answer has. The first `known` of them have been worked out."""
    if not has_ended:
        most = _MOST_MISSING * known
        # It is rounded up, so that traces of like length share one run.
        length = _length_of_run(task.puzzle, task.options, 1 << most.bit_length())
        known = max(min(length, most), known + 1)
    return min(known, most_steps or known)


def _right_figures(step: ListedStep, due: DueStep, names: str) -> int:
    return sum(
        name in step.figures and any(map(step.figures[name].fits, due.figures.get(name, ())))
        for name in names
    )


def _aligned(
    due: Sequence[DueStep], listed: Sequence[ListedStep]
) -> tuple[list[tuple[DueStep, ListedStep]], int]:
    """Pair each due step with its line, and count the lines that stand for none of them."""
    wanted, written = [step.tiles for step in due], [step.board.tiles for step in listed]
    edits = SequenceMatcher(None, wanted, written, autojunk=False).get_opcodes()
    missed = {tiles for kind, first, end, _, _ in edits if kind != "equal" for tiles in wanted[first:end]}
    pairs: list[tuple[DueStep, ListedStep]] = []
    surplus = 0
    for kind, first, end, first_line, end_line in edits:
        if kind == "equal":
            pairs += zip(due[first:end], listed[first_line:end_line], strict=True)
        else:
            # A line that is only out of place has been charged where it is missing.
            strangers = sum(tiles not in missed for tiles in written[first_line:end_line])
            surplus += max(strangers - (end - first), 0)
    return [(step, line) for step, line in pairs if step.is_in_turn], surplus


def _counts(listed: Sequence[ListedStep], run: NearestRun, task: Task, most_steps: int | None) -> _Counts:
    """Count what the lines of a trace have right, against a right run."""
    asked, names = _steps_asked(task, len(run.steps), run.has_ended, most_steps), figure_names(task.options)
    pairs, surplus = _aligned(run.steps[:asked], listed[:most_steps])
    figures = [_right_figures(line, step, names) for step, line in pairs]
    wrongly_scored = sum(right < len(line.figures) for right, (_, line) in zip(figures, pairs, strict=True))
    # The start is given, so only its figures are work.
    steps = Tally(max(len(pairs) - surplus - 1, 0), asked - 1)
    scored = Tally(max(sum(figures) - surplus * len(names), 0), asked * len(names))
    return _Counts(steps, scored, steps.asked - steps.right + wrongly_scored)


def _counts_while_right(findings: Findings, task: Task, most_steps: int | None) -> _Counts:
    """Count only the steps before the first mistake, which the judge has checked already."""
    right = findings.steps[: findings.slip.step - 1 if findings.slip else None][:most_steps]
    has_ended = findings.complete and not findings.slip
    asked, names = _steps_asked(task, max(len(right), 1), has_ended, most_steps), figure_names(task.options)
    figures = sum(name in step.figures for step in right for name in names)
    return _Counts(Tally(max(len(right) - 1, 0), asked - 1), Tally(figures, asked * len(names)), 0)


def _has_right_moves(findings: Findings, wants_shortest: bool) -> bool:
    solution = findings.solution
    if solution is None or not solution.accepted:
        return False
    return bool(solution.is_shortest) or not (wants_shortest or findings.options.doubt is None)


def _is_of_another_method(findings: Findings) -> bool:
    """Say whether the trace is right for another method, or its boards are, whatever figures they have."""
    if findings.diagnosis.fits:
        return True
    bare = [ListedStep(board) for board in findings.boards]
    rivals = rivals_of(findings.options) if findings.slip and findings.slip.kind == "order" else []
    tasks = (finish(task_for(findings.puzzle, rival)) for rival in rivals)
    return any(finish(furthest(task, correct_versions(task.options)[:1], bare)).complete for task in tasks)


def _is_one_line_from_the_key(findings: Findings, task: Task, demands: Demands) -> bool:
    """Say whether one slip explains the trace, as it can turn one method's trace into another's."""
    lines = len(findings.steps)
    if not demands.most_steps and _length_of_run(task.puzzle, task.options, lines + 2) > lines + 1:
        return False
    key = nearest_run(findings, task, task.options.discipline.has_one_frontier, follows_choices=False)
    return _counts(findings.steps, key, task, demands.most_steps).slips <= 1


def _nearest_runs(usual: Findings, findings: Findings, task: Task, is_strict: bool) -> list[NearestRun]:
    """Repair the trace in two ways: by putting right each wrong choice, and by going on from it."""
    going_on = nearest_run(findings, task, is_strict, follows_choices=True)
    if usual is findings and all(step.is_in_turn for step in going_on.steps):
        return [going_on]  # It has met no wrong choice, so the other way is the same.
    return [nearest_run(usual, task, is_strict, follows_choices=False), going_on]


def _tallies(findings: Findings, task: Task, demands: Demands) -> tuple[dict[str, Tally], bool]:
    """Count what is right of each part that is asked for, and say whether the work is another method's."""
    is_another, slip = False, findings.slip
    counts = _counts_while_right(findings, task, demands.most_steps)
    if slip and slip.step <= (demands.most_steps or len(findings.steps)):
        # A habit that few programs have explains a hand trace no better than a slip does.
        commonest = correct_versions(task.options)[0]
        usual = replace(findings, version=commonest) if findings.version.unusual else findings
        is_another = _is_of_another_method(findings) and not _is_one_line_from_the_key(usual, task, demands)
        can_repair = task.options.discipline.has_one_frontier or not demands.is_strict
        if can_repair and not is_another:
            for run in _nearest_runs(usual, findings, task, demands.is_strict):
                counts = max(counts, _counts(findings.steps, run, task, demands.most_steps), key=_worth)
        if slip.kind == "order":  # It costs a step, even where no run can show which.
            right, asked = counts.steps
            counts = counts._replace(steps=Tally(max(min(right, asked - 1), 0), max(asked, 1)))
    moves = Tally(_has_right_moves(findings, demands.wants_shortest), 1)
    parts = {"steps": counts.steps, "figures": counts.figures, "moves": moves}
    return {name: tally for name, tally in parts.items() if name in demands.parts}, is_another


def _share(tally: Tally) -> float:
    return tally.right / tally.asked if tally.asked else 1


def _worth(counts: _Counts) -> tuple[float, float]:
    return _share(counts.steps), _share(counts.figures)


def score(findings: Findings, task: Task, demands: Demands) -> tuple[float, dict[str, Tally]]:
    """Give the score, and the tally of each part that it is made from."""
    parts, is_another_method = _tallies(findings, task, demands)
    earned = sum(WEIGHTS[name] * _share(tally) for name, tally in parts.items())
    share = earned / sum(WEIGHTS[name] for name in parts)
    most = 1 if share == 1 else 0.999  # Only flawless work may be rounded to 1.
    return min(round(share, 3), _MOST_FOR_ANOTHER_METHOD if is_another_method else most), parts
