"""A verdict for each file of a class."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tilescope import limits
from tilescope.answers.answers import impossible
from tilescope.checker.printed_work import check_expansions
from tilescope.checker.verdict import ExpansionsReport
from tilescope.course.submissions import Submission, unpack
from tilescope.errors import InputError
from tilescope.export.tables import Cell, Table
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.goals import GOALS
from tilescope.puzzle.parity import solvable
from tilescope.reading.files import decode
from tilescope.reading.labels import GOAL, role_of
from tilescope.reading.output.output import likely_start
from tilescope.reading.output.places import label_above
from tilescope.reading.output.printed import find_printed
from tilescope.reading.puzzles import read_board, read_goal, read_puzzle, read_shape
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.wording import listed, plural
from tilescope.work import Progress, Work, reporting_as

OUTCOMES = ("right", "unfinished", "wrong", "unjudged", "unreadable")


class Assignment(NamedTuple):
    start: Board | None
    """None where each student has a start of their own: the first board in their file."""
    goal: Board
    options: Options
    has_own_goals: bool = False
    """Whether a board that a file labels as its goal comes before `goal`."""


def read_assignment(given: Mapping[str, str]) -> Assignment:
    start, goal = given.get("start", ""), given.get("goal", "").strip()
    if start.strip():
        puzzle = read_puzzle(start, goal)[0]
        if not solvable(puzzle):
            raise InputError(impossible(puzzle), "start")
        return Assignment(puzzle.start, puzzle.goal, parse_options(given, puzzle.shape))
    is_named = not goal or goal.lower() in GOALS
    board = read_goal(goal, read_shape("3x3")) if is_named else read_board(goal, None, "goal")
    return Assignment(None, board, parse_options(given, board.shape), has_own_goals=not goal)


class Grade(NamedTuple):
    """Only what a row needs, since a class may hold millions of boards."""

    file: str
    outcome: str
    message: str
    verdict: str = "unreadable"
    complete: bool = False
    steps: int | None = None
    first_mistake: int | None = None
    puzzle: Puzzle | None = None
    excerpt: str | None = None
    """The steps, or those up to the mistake, if they are few enough for a link."""


class Marked(NamedTuple):
    file: str
    check: ExpansionsReport | None
    fault: str = ""

    @property
    def outcome(self) -> str:
        if self.check is None:
            return "unreadable"
        if self.check.right:
            return "right" if self.check.complete else "unfinished"
        return "wrong" if self.check.verdict == "mistake" else "unjudged"

    def as_json(self) -> dict[str, Any]:
        if self.check:
            return {"file": self.file, "start": str(self.check.puzzle.start)} | self.check.as_json()
        unknown = {"verdict": "unreadable", "complete": False, "first_mistake": None}
        return {"file": self.file, **unknown, "error": self.fault}

    def as_grade(self) -> Grade:
        if (check := self.check) is None:
            return Grade(self.file, self.outcome, self.fault)
        texts = check.as_text(), check.as_text(check.first_mistake)
        return Grade(
            self.file,
            self.outcome,
            check.message,
            check.verdict,
            check.complete,
            len(check.steps),
            check.first_mistake,
            check.puzzle,
            next((text for text in texts if len(text) < limits.ADDRESS.most * 3 // 4), None),
        )


def _puzzle_of(assignment: Assignment, text: str) -> Puzzle:
    if assignment.start:
        return Puzzle(assignment.start, assignment.goal)
    output, shape = find_printed(text, assignment.goal.shape), assignment.goal.shape
    labels = [board.before.strip() or label_above(output, at) for at, board in enumerate(output.boards[:4])]
    labelled = [board for board, label in zip(output.boards, labels, strict=False) if role_of(label) == GOAL]
    goal = Board(shape, labelled[0].tiles) if labelled and assignment.has_own_goals else assignment.goal
    start = likely_start(output, shape, goal.tiles)
    if start is None:
        raise InputError("It holds no board but the goal.")
    puzzle = Puzzle(start, goal)
    if not solvable(puzzle):
        raise InputError(f"Its first board, {puzzle.start}, cannot reach the goal.")
    return puzzle


def mark(assignment: Assignment, submission: Submission) -> Work[Marked]:
    if submission.fault:
        return Marked(submission.name, None, submission.fault)
    try:
        text = decode(submission.data)
        check = yield from check_expansions(_puzzle_of(assignment, text), text, assignment.options)
    except InputError as error:
        if error.field == "heuristic":
            raise
        return Marked(submission.name, None, str(error))
    return Marked(submission.name, check)


def grade_class(assignment: Assignment, files: Iterable[Submission]) -> Work[list[Grade]]:
    submissions = unpack(files)
    grades: list[Grade] = []
    held = sum(len(submission.data) for submission in submissions)
    for submission in submissions:
        progress = Progress("Grading", len(grades), "files", len(submissions), nbytes=held)
        yield progress
        grades.append((yield from reporting_as(progress, mark(assignment, submission))).as_grade())
    return grades


def tally(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.outcome for grade in grades)
    parts = [f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES if counts[outcome]]
    return f"{plural(len(grades), 'file')}: {listed(parts)}."


def grade_table(assignment: Assignment, grades: Sequence[Grade]) -> Table:
    columns: dict[str, list[Cell]] = {
        "File": [grade.file for grade in grades],
        "Start": [str(grade.puzzle.start) if grade.puzzle else None for grade in grades],
        "Goal": [str(grade.puzzle.goal) if grade.puzzle else None for grade in grades],
        "Outcome": [grade.outcome for grade in grades],
        "Verdict": [grade.verdict for grade in grades],
        "Complete": ["yes" if grade.complete else "no" for grade in grades],
        "Steps": [grade.steps for grade in grades],
        "First mistake": [grade.first_mistake for grade in grades],
        "Message": [grade.message for grade in grades],
    }
    if assignment.start:
        del columns["Start"]
    if not assignment.has_own_goals:
        del columns["Goal"]
    return Table(list(columns), list(zip(*columns.values(), strict=True)))
