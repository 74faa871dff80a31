"""A verdict for each file of a class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from webapp.errors import InputError
from webapp.puzzle.board import Board, Puzzle
from webapp.puzzle.files import decode
from webapp.puzzle.goals import GOALS
from webapp.puzzle.parity import solvable
from webapp.puzzle.printed import read_printed
from webapp.puzzle.puzzles import read_board, read_goal, read_puzzle, read_shape
from webapp.search.options import Options
from webapp.search.parsing import parse_options
from webapp.search.progress import Progress, Work, reporting_as
from webapp.study.answers import impossible
from webapp.study.check_trace import TraceCheck, check_trace
from webapp.study.submissions import Submission
from webapp.study.tables import Table
from webapp.wording import listed, plural

OUTCOMES = ("right", "unfinished", "wrong", "unjudged", "unreadable")


class Assignment(NamedTuple):
    start: Board | None
    """None where each student has a start of their own: the first board in their file."""
    goal: Board
    options: Options


def read_assignment(given: Mapping[str, str]) -> Assignment:
    start, goal = given.get("start", ""), given.get("goal", "").strip()
    if start.strip():
        puzzle = read_puzzle(start, goal)[0]
        if not solvable(puzzle):
            raise InputError(impossible(puzzle), "start")
        return Assignment(puzzle.start, puzzle.goal, parse_options(given, puzzle.shape))
    is_named = not goal or goal.lower() in GOALS
    board = read_goal(goal, read_shape("3x3")) if is_named else read_board(goal, None, "goal")
    return Assignment(None, board, parse_options(given, board.shape))


class Grade(NamedTuple):
    file: str
    check: TraceCheck | None
    fault: str | None = None

    @property
    def outcome(self) -> str:
        if self.check is None:
            return "unreadable"
        if self.check.right:
            return "right" if self.check.complete else "unfinished"
        return "wrong" if self.check.slip else "unjudged"

    @property
    def message(self) -> str:
        return self.check.message if self.check else self.fault or ""

    def as_json(self) -> dict[str, Any]:
        if self.check:
            return {"file": self.file, "start": str(self.check.puzzle.start)} | self.check.as_json()
        unknown = {"verdict": "unreadable", "complete": False, "first_mistake": None}
        return {"file": self.file, **unknown, "error": self.fault}


def _puzzle_of(assignment: Assignment, text: str) -> Puzzle:
    if assignment.start:
        return Puzzle(assignment.start, assignment.goal)
    boards = [printed.board for printed in read_printed(text, assignment.goal.shape, "expansions")]
    puzzle = Puzzle(next((board for board in boards if board != assignment.goal), boards[0]), assignment.goal)
    if not solvable(puzzle):
        raise InputError(f"Its first board, {puzzle.start}, cannot reach the goal.")
    return puzzle


def grade(assignment: Assignment, submission: Submission) -> Work[Grade]:
    if submission.fault:
        return Grade(submission.name, None, submission.fault)
    try:
        text = decode(submission.data)
        check = yield from check_trace(_puzzle_of(assignment, text), text, assignment.options)
    except InputError as error:
        if error.field == "heuristic":
            raise
        return Grade(submission.name, None, str(error))
    return Grade(submission.name, check)


def grade_class(assignment: Assignment, submissions: Sequence[Submission]) -> Work[list[Grade]]:
    grades: list[Grade] = []
    held = sum(len(submission.data) for submission in submissions)
    for submission in submissions:
        progress = Progress("Grading", len(grades), "files", len(submissions), nbytes=held)
        yield progress
        grades.append((yield from reporting_as(progress, grade(assignment, submission))))
    return grades


def tally(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.outcome for grade in grades)
    parts = [f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES if counts[outcome]]
    return f"{plural(len(grades), 'file')}: {listed(parts)}."


def grade_table(assignment: Assignment, grades: Sequence[Grade]) -> Table:
    headings = ["File", "Start", "Outcome", "Verdict", "Complete", "Steps", "First mistake", "Message"]
    rows = []
    for graded in grades:
        facts = graded.as_json()
        rows.append(
            [
                graded.file,
                facts.get("start"),
                graded.outcome,
                facts["verdict"],
                "yes" if facts["complete"] else "no",
                facts.get("steps"),
                facts["first_mistake"],
                graded.message,
            ]
        )
    if assignment.start:
        return Table([headings[0], *headings[2:]], [[row[0], *row[2:]] for row in rows])
    return Table(headings, rows)
