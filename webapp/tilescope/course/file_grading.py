"""Grades one file: finds which puzzle it answers, and has it judged and scored."""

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
from tilescope.course.hand_in import is_hand_in, read_hand_in
from tilescope.course.roster import Student
from tilescope.course.submissions import Submission
from tilescope.course.which_puzzle import own_puzzles, seeds_answered
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.reading.output.output import likely_start
from tilescope.reading.output.printed import find_printed
from tilescope.wording import listed
from tilescope.work import Work

_LONGEST_LINKED = limits.ADDRESS.most // 2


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


class _FileGrader:
    def __init__(self, name: str, text: str, assignment: Assignment, sheets: Sheets) -> None:
        self._name, self._text, self._assignment, self._sheets = name, text, assignment, sheets

    def grade(self, own_seed: int | None) -> Work[Grade]:
        """Grade the file as a homework, the set puzzle, an exercise or its own puzzle, whichever it is."""
        assignment = self._assignment
        if is_hand_in(self._text):
            return (yield from self._as_homework())
        if assignment.puzzle:
            return (yield from self._as_answer_to(assignment.puzzle))
        exercises = yield from self._sheets.exercises()
        if exercises and (grade := (yield from self._as_exercise(exercises, own_seed))):
            return grade
        if not assignment.seeds:
            return (yield from self._as_its_own_puzzle())
        shape = assignment.spec.goal.shape
        if not (start := likely_start(find_printed(self._text, shape), shape)):
            raise InputError(f"There is no {shape} board here.")
        return Grade(
            self._name, "misplaced", f"It answers none of these exercises: it begins with {start}.", 0
        )

    def _as_homework(self) -> Work[Grade]:
        """Grade a homework. Its puzzle is made anew from the ID or the seed, so the file is not trusted."""
        hand_in = read_hand_in(self._text)
        is_personal = bool(hand_in.student)
        puzzle = self._assignment.puzzle or (yield from self._sheets.puzzle_of(hand_in.seed, is_personal))
        if hand_in.puzzle != puzzle:
            message = (
                f"Its puzzle is not the one that these settings give. It says that it is {hand_in.method}, "
                f"from {hand_in.puzzle.start}. Was the homework set otherwise?"
            )
            return Grade(self._name, "misplaced", message, typed_id=hand_in.student)
        findings = yield from judge(hand_in.account, self._assignment.options)
        grade = yield from self._scored(findings, is_sheet=True)
        return grade._replace(seed=hand_in.seed, typed_id=hand_in.student)

    def _as_exercise(self, exercises: Mapping[int, Puzzle], own_seed: int | None) -> Work[Grade | None]:
        """Grade the file as the exercise that it answers best. Of equals, the student's own goes first."""
        begun, lost = seeds_answered(self._text, exercises)
        seeds, grades = begun + (lost if self._assignment.seeds else []), []
        for seed in sorted(seeds, key=lambda seed: seed != own_seed):
            try:
                grade = yield from self._as_answer_to(exercises[seed], is_sheet=True)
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
        if best and own_seed not in (None, best.seed):
            message = f"It answers exercise {best.seed}, but this student's is {own_seed}."
            return Grade(self._name, "misplaced", message, 0, best.seed, puzzle=best.puzzle)
        return best

    def _as_its_own_puzzle(self) -> Work[Grade]:
        """Grade a file for which no puzzle was set. A goal that is only guessed never makes it wrong."""
        puzzles, is_goal_known = own_puzzles(self._text, self._assignment.goal)
        if not puzzles:
            return Grade(self._name, "unjudged", "It holds one board, and nothing says which puzzle was set.")
        grades = []
        for puzzle in puzzles:
            grade = yield from self._as_answer_to(puzzle)
            if is_goal_known or (grade.outcome == "right" and puzzle.goal != puzzles[-1].goal):
                return grade
            grades.append(grade)
        best = max(grades, key=lambda grade: grade.score or 0)
        if grades[0].outcome == "unfinished" and best.outcome != "right":
            return grades[0]
        if not self._assignment.options.guided and best.outcome == "wrong":
            return best  # No goal would make these steps right.
        goal = best.puzzle and best.puzzle.goal
        message = f"Nothing says what its goal is. If that is {goal}: {best.message}"
        return Grade(self._name, "unjudged", message, puzzle=best.puzzle, link=best.link)

    def _as_answer_to(self, puzzle: Puzzle, is_sheet: bool = False) -> Work[Grade]:
        method, advise = self._assignment.options, self._assignment.advises
        checked = yield from check_text(
            puzzle, self._text, method, 0, advise, forgives=True, is_trace=is_sheet
        )
        return (yield from self._scored(checked.findings, is_sheet))

    def _scored(self, findings: Findings, is_sheet: bool) -> Work[Grade]:
        task = yield from task_for(findings.puzzle, findings.options)
        demands = self._assignment.demands(is_sheet)
        if demands.is_strict:
            findings = scoring.held_strictly(findings, task)
        outcome, message, score = "unjudged", findings.message, None
        if findings.slip or findings.has_right_steps:
            score, tallies = scoring.score(findings, task, demands)
            outcome = "right" if score == 1 and not findings.crash else "unfinished"
            if findings.verdict == "mistake":
                outcome = "wrong"
            if score < 1:
                earned = (
                    f"{right:,} of {asked:,} for the {part}" for part, (right, asked) in tallies.items()
                )
                message += f" It earns {listed(earned)}."
        grade = Grade(self._name, outcome, message, score, puzzle=findings.puzzle, details=findings.as_json())
        return grade._replace(link=self._link(findings, is_sheet))

    def _link(self, findings: Findings, is_sheet: bool) -> dict[str, Any] | None:
        text = self._text
        if len(text) > _LONGEST_LINKED and findings.slip and not findings.slip.child:
            text = findings.as_text(findings.slip.step)  # These steps alone give the same verdict.
        if len(text) > _LONGEST_LINKED:
            return None
        strict = 1 if self._assignment.is_strict else None
        return {"expansions": text, "graded": "sheet" if is_sheet else 1, "strict": strict}


def grade_file(
    assignment: Assignment, sheets: Sheets, submission: Submission, student: Student | None
) -> Work[Grade]:
    try:
        grader = _FileGrader(submission.name, submission.text(), assignment, sheets)
        return (yield from grader.grade(student.seed if student else None))
    except InputError as error:
        if error.field in ("heuristic", "distance"):  # That is a fault of the settings.
            raise
        return Grade(submission.name, "unreadable", str(error))
    except Exception:  # No file may stop the class.
        logging.getLogger(__name__).exception("A file could not be graded.")
        return Grade(submission.name, "unreadable", "Tilescope failed on this file.")
