"""Marks one file: finds which puzzle it answers, judges it, and scores it."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from tilescope import limits
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import task_for
from tilescope.checker.judge import judge
from tilescope.checker.printed_work import check_text
from tilescope.course import scoring
from tilescope.course.assignment import Assignment, Sheets
from tilescope.course.hand_in import HandIn, is_hand_in, read_hand_in
from tilescope.course.own_puzzle import own_puzzles
from tilescope.course.roster import Student
from tilescope.course.submissions import Submission
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle, neighbours
from tilescope.reading.output.output import likely_start
from tilescope.reading.output.printed import find_printed
from tilescope.wording import listed
from tilescope.work import Work

_LONGEST_LINKED = limits.ADDRESS.most // 2
_OPENING_BOARDS = 50


class Grade(NamedTuple):
    """A grade keeps only what a row of the table needs, since a class may hold millions of boards."""

    file: str
    outcome: str
    message: str
    score: float | None = None
    """This is None if a person has to look at the work."""
    seed: int | None = None
    student: Student | None = None
    puzzle: Puzzle | None = None
    details: Mapping[str, Any] = {}
    """These are the fields of the checker's JSON."""
    link: Mapping[str, Any] | None = None
    """`/check` gives the same verdict from these parameters. They are None if too long for an address."""
    typed_id: str = ""
    """A homework was worked under this ID."""

    def as_json(self) -> dict[str, Any]:
        unread = {"verdict": self.outcome, "complete": False, "first_mistake": None, "error": self.message}
        start = {"start": str(self.puzzle.start)} if self.puzzle else {}
        marks = {"outcome": self.outcome, "message": self.message, "seed": self.seed, "score": self.score}
        name = self.student.name if self.student else self.typed_id
        student = {"student": name} if name else {}
        return {"file": self.file, **student, **start, **(self.details or unread), **marks}


def _scored(name: str, text: str, findings: Findings, assignment: Assignment, is_sheet: bool) -> Work[Grade]:
    task, demands = (yield from task_for(findings.puzzle, findings.options)), assignment.demands(is_sheet)
    findings = scoring.held_strictly(findings, task) if demands.is_strict else findings
    # A text that is too long for a link gives the same verdict with its steps up to the mistake.
    is_in_steps = findings.slip and not findings.slip.child
    text = findings.as_text(findings.first_mistake) if len(text) > _LONGEST_LINKED and is_in_steps else text
    link = {
        "expansions": text,
        "graded": "sheet" if is_sheet else 1,
        "strict": 1 if demands.is_strict else None,
    }
    grade = Grade(name, "unjudged", findings.message, puzzle=findings.puzzle, details=findings.as_json())
    grade = grade._replace(link=link if len(text) <= _LONGEST_LINKED else None)
    if not (findings.slip or findings.has_right_steps):
        return grade
    parts, is_another_method = scoring.tallies(findings, task, demands)
    score = scoring.score(parts, is_another_method)
    if findings.verdict == "mistake":
        outcome = "wrong"
    else:
        outcome = "right" if score == 1 and not findings.crash else "unfinished"
    if score < 1:
        counts = (f"{tally.right:,} of {tally.asked:,} for the {part}" for part, tally in parts.items())
        grade = grade._replace(message=f"{grade.message} It earns {listed(counts)}.")
    return grade._replace(outcome=outcome, score=score)


def _graded(
    name: str, text: str, puzzle: Puzzle, assignment: Assignment, is_sheet: bool = False
) -> Work[Grade]:
    checked = yield from check_text(
        puzzle, text, assignment.options, advise=assignment.advises, forgives=True, is_trace=is_sheet
    )
    return (yield from _scored(name, text, checked.findings, assignment, is_sheet))


def _as_homework(
    name: str, text: str, hand_in: HandIn, assignment: Assignment, sheets: Sheets
) -> Work[Grade]:
    """Grade a homework. Its puzzle is made anew from the ID or the seed, so the file need not be trusted."""
    is_personal = bool(hand_in.student)
    puzzle = assignment.puzzle or (yield from sheets.puzzle_of(hand_in.seed, is_personal))
    if hand_in.puzzle != puzzle:
        message = (
            f"Its puzzle is not the one that these settings give. It says that it is {hand_in.method}, from "
            f"{hand_in.puzzle.start}. Was the homework set otherwise?"
        )
        return Grade(name, "misplaced", message, typed_id=hand_in.student)
    findings = yield from judge(hand_in.account, assignment.options)
    grade = yield from _scored(name, text, findings, assignment, is_sheet=True)
    return grade._replace(seed=hand_in.seed, typed_id=hand_in.student)


def _seeds_answered(text: str, exercises: Mapping[int, Puzzle]) -> tuple[list[int], list[int]]:
    """Find the exercises whose start a text begins with, and those whose start it may have lost."""
    shape = next(iter(exercises.values())).shape
    output = find_printed(text, shape)
    opening = [board.tiles for board in output.boards[:_OPENING_BOARDS]]
    shown = {board.tiles for board in output.boards}
    begun, lost = [], []
    for seed, (start, goal) in sorted(exercises.items(), key=lambda item: item[1].goal.tiles not in shown):
        is_first = start.tiles in opening[:1]
        if is_first or (start.tiles in opening and likely_start(output, shape, goal.tiles) == start):
            begun.append(seed)
        elif any(board in neighbours(start.tiles, shape) for board in opening[:2]):
            lost.append(seed)
    return begun, lost


def _as_exercise(
    name: str, text: str, assignment: Assignment, exercises: Mapping[int, Puzzle], own: int | None
) -> Work[Grade | None]:
    """Grade a text as the exercise that it answers best. Exercises may share a start: `own` goes first."""
    begun, lost = _seeds_answered(text, exercises)
    seeds, grades = begun + (lost if assignment.seeds else []), []
    for seed in sorted(seeds, key=lambda seed: seed != own):
        try:
            grade = yield from _graded(name, text, exercises[seed], assignment, is_sheet=True)
        except InputError:
            if seeds == [seed]:
                raise
            continue
        # One exercise's start may be another's second step. Only right steps show that it is meant so.
        if seed in begun or not begun or grade.details["parts"]["steps"] == "right":
            grades.append(grade._replace(seed=seed))
        if grade.score == 1:
            break
    best = max(grades, key=lambda grade: grade.score or 0, default=None)
    if best and own not in (None, best.seed):
        message = f"It answers exercise {best.seed}, but this student's is {own}."
        return Grade(name, "misplaced", message, 0, best.seed, puzzle=best.puzzle)
    return best


def _with_own_start(name: str, text: str, assignment: Assignment) -> Work[Grade]:
    puzzles, is_goal_known = own_puzzles(text, assignment.goal)
    if not puzzles:
        return Grade(name, "unjudged", "It holds one board, and nothing says which puzzle was set.")
    grades = []
    for puzzle in puzzles:
        grades.append((yield from _graded(name, text, puzzle, assignment)))
        if is_goal_known or (grades[-1].outcome == "right" and puzzle.goal != puzzles[-1].goal):
            return grades[-1]
    best = max(grades, key=lambda grade: grade.score or 0)
    if grades[0].outcome == "unfinished" and best.outcome != "right":
        return grades[0]
    if not assignment.options.guided and best.outcome == "wrong":
        return best  # No goal would make these steps right.
    message = f"Nothing says what its goal is. If that is {best.puzzle and best.puzzle.goal}: {best.message}"
    return Grade(name, "unjudged", message, puzzle=best.puzzle, link=best.link)


def _marked(name: str, text: str, assignment: Assignment, sheets: Sheets, own: int | None) -> Work[Grade]:
    if is_hand_in(text):
        return (yield from _as_homework(name, text, read_hand_in(text), assignment, sheets))
    if assignment.puzzle:
        return (yield from _graded(name, text, assignment.puzzle, assignment))
    exercises = yield from sheets.exercises()
    if exercises and (grade := (yield from _as_exercise(name, text, assignment, exercises, own))):
        return grade
    if not assignment.seeds:
        return (yield from _with_own_start(name, text, assignment))
    shape = assignment.spec.goal.shape
    if not (start := likely_start(find_printed(text, shape), shape)):
        raise InputError(f"There is no {shape} board here.")
    return Grade(name, "misplaced", f"It answers none of these exercises: it begins with {start}.", 0)


def mark(
    assignment: Assignment, sheets: Sheets, submission: Submission, student: Student | None
) -> Work[Grade]:
    try:
        own_seed = student.seed if student else None
        return (yield from _marked(submission.name, submission.text(), assignment, sheets, own_seed))
    except InputError as error:
        if error.field in ("heuristic", "distance"):  # That is a fault of the settings.
            raise
        return Grade(submission.name, "unreadable", str(error))
    except Exception:  # No file may stop the class.
        logging.getLogger(__name__).exception("A file could not be graded.")
        return Grade(submission.name, "unreadable", "Tilescope failed on this file.")
