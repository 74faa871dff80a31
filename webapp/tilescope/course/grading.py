"""Grades a whole class, with a row for each file, or with a roster a row for each student."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from tilescope.course.assignment import Assignment, Sheets
from tilescope.course.file_grading import Grade, grade_file
from tilescope.course.gradebooks import in_points
from tilescope.course.owners import SHORTEST_ID, Match, has_id, owner_of, words_of
from tilescope.course.roster import Roster, Student
from tilescope.course.submissions import Submission, unpack
from tilescope.export.tables import Cell, Table
from tilescope.wording import listed, plural
from tilescope.work import Progress, Work, reporting_as

OUTCOMES = (
    "right",
    "unfinished",
    "wrong",
    "shared",
    "misplaced",
    "unmatched",
    "unjudged",
    "unreadable",
    "missing",
)
_MOST_NAMED = 3


def _with_shared_named(grades: list[Grade]) -> list[Grade]:
    """Flag all the files that answer the same exercise, since none is known to be the copy."""
    files = defaultdict(list)
    for grade in grades:
        if grade.seed is not None:
            files[grade.seed].append(grade.file)

    def named(grade: Grade) -> Grade:
        if grade.seed is None or len(files[grade.seed]) < 2:
            return grade
        others = [file for file in files[grade.seed] if file != grade.file] or [grade.file]
        message = f"It answers the same exercise as {listed(others[:_MOST_NAMED])}. {grade.message}"
        return grade._replace(outcome="shared", message=message)

    return list(map(named, grades))


def _with_shared_ids(rows: list[Grade]) -> list[Grade]:
    """Withhold the marks of students whose homework was worked under one ID, as only one can own it."""
    uses = Counter(words_of(row.typed_id) for row in rows if row.typed_id and row.student)

    def checked(row: Grade) -> Grade:
        if not row.student or uses[words_of(row.typed_id)] < 2:
            return row
        message = f"Another student's homework was worked under the ID {row.typed_id} too. {row.message}"
        return row._replace(outcome="shared", score=None, message=message)

    return list(map(checked, rows))


def _with_owner(grade: Grade, match: Match, roster: Roster) -> Grade:
    """Give a file to its student. A homework names its student too, and the two must agree."""
    owner, perhaps = match
    if grade.typed_id:
        typists = [one for one in roster.students if has_id(one, grade.typed_id)]
        if typists and (owner in typists or (owner is None and len(typists) == 1)):
            return grade._replace(student=owner or typists[0])
        if owner and (typists or owner.ids):
            question = f"It is handed in by {owner.name}, but was worked under the ID {grade.typed_id}."
            return _as_question(grade, question)
        owner = owner or owner_of(roster, grade.typed_id).owner
    if owner:
        return grade._replace(student=owner)
    names = [one.name for one in perhaps] or [one.name for one in roster.students if one.seed == grade.seed]
    guess = f" Is it that of {listed(names[:_MOST_NAMED], 'or')}?" if names else ""
    advice = f"Put the student's full name in it, or an ID of at least {SHORTEST_ID} characters."
    return _as_question(grade, f"Its name does not say whose it is.{guess} {advice}")


def _as_question(grade: Grade, question: str) -> Grade:
    """Withhold the score of a file until a person has said whose it is."""
    return grade._replace(outcome="unmatched", score=None, message=f"{question} {grade.message}")


def _row_of(student: Student, own: list[Grade], has_unmatched: bool) -> Grade:
    """Choose a student's best file. Nobody gets 0 while a file that may be theirs has not been judged."""
    if not own:
        doubt = " Perhaps one of the unmatched files is theirs." if has_unmatched else ""
        return Grade("", "missing", f"Nothing was handed in.{doubt}", None if doubt else 0, student=student)
    best = max(own, key=lambda grade: (grade.score or 0, grade.score is None, grade.outcome != "unreadable"))
    unjudged = [grade.file for grade in own if grade.score is None and grade is not best]
    more = f" This is the best of {len(own)} files." if own[1:] else ""
    more += f" Not judged: {listed(unjudged[:_MOST_NAMED])}." if unjudged else ""
    return best._replace(message=best.message + more)


def _by_student(grades: list[Grade], roster: Roster) -> list[Grade]:
    """Make a row for each student, and then one for each file that belongs to none."""
    own: dict[Student | None, list[Grade]] = defaultdict(list)
    for grade in grades:
        own[grade.student].append(grade)
    return [*(_row_of(student, own[student], bool(own[None])) for student in roster.students), *own[None]]


def _shared_folder(submissions: Sequence[Submission]) -> str:
    """Find the folder that holds several files. It says nothing of whose each is."""
    folders = PurePath(submissions[0].name).parents if submissions[1:] else ()
    shared = (one for one in folders if all(PurePath(file.name).is_relative_to(one) for file in submissions))
    return str(next(shared, ""))


def grade_class(
    assignment: Assignment, files: Iterable[Submission], whole: bool = False
) -> Work[list[Grade]]:
    """Grade each file. Unless the rows are wanted `whole`, they leave out the long list of matching runs."""
    submissions, roster = unpack(files), assignment.roster
    sheets = Sheets(assignment, len(submissions))
    assignment = assignment._replace(advises=len(submissions) == 1)
    held = sum(len(submission.data) for submission in submissions)
    folder = _shared_folder(submissions)
    grades: list[Grade] = []
    for submission in submissions:
        progress = Progress("Grading", len(grades), "files", len(submissions), nbytes=held)
        yield progress
        label = submission.sender or submission.name.removeprefix(folder)
        match = owner_of(roster, label) if roster else Match(None, [])
        grade = yield from reporting_as(progress, grade_file(assignment, sheets, submission, match.owner))
        if grade.details and not whole:
            grade = grade._replace(details={**grade.details, "matching": []})
        grades.append(_with_owner(grade, match, roster) if roster else grade)
    return _with_shared_ids(_by_student(grades, roster)) if roster else _with_shared_named(grades)


def doubtful_first(grades: Sequence[Grade]) -> list[Grade]:
    """Put first the work that a person has to look at."""
    unscored = sorted((grade for grade in grades if grade.score is None), key=lambda grade: not grade.file)
    return unscored + [grade for grade in grades if grade.score is not None]


def tally(grades: Sequence[Grade]) -> str:
    """Say in a sentence how many rows have each outcome."""
    counts = Counter(grade.outcome for grade in grades)
    parts = [f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES if counts[outcome]]
    unit = "row" if any(grade.student for grade in grades) else "file"
    return f"{plural(len(grades), unit)}: {listed(parts)}."


def grade_table(assignment: Assignment, grades: Sequence[Grade], is_for_terminal: bool = False) -> Table:
    grades, roster, points = doubtful_first(grades), assignment.roster, assignment.points
    rows = [grade.as_json() for grade in grades]
    columns: dict[str, list[Cell]] = {
        "File": [grade.file for grade in grades],
        "Student": [grade.typed_id for grade in grades],
        "Start": [str(grade.puzzle.start) if grade.puzzle else None for grade in grades],
        "Goal": [str(grade.puzzle.goal) if grade.puzzle else None for grade in grades],
        "Outcome": [grade.outcome for grade in grades],
        "Verdict": [row["verdict"] for row in rows],
        "Complete": ["yes" if row["complete"] else "no" for row in rows],
        "Steps": [row.get("steps") for row in rows],
        "First mistake": [row["first_mistake"] for row in rows],
        "Message": [grade.message for grade in grades],
        # Beside a student stands the seed that was set, so that the file can serve as the roster again.
        "Seed": [grade.student.seed if grade.student else grade.seed for grade in grades],
        "Score": [grade.score for grade in grades],
        "Points": [in_points(grade.score, points or 0) for grade in grades],
    }
    unused = {
        "Student": roster or not any(columns["Student"]),
        "Start": assignment.puzzle,
        "Goal": assignment.puzzle or assignment.goal,
        "Seed": not any(seed is not None for seed in columns["Seed"]),
        "Points": not points,
    }
    columns = {name: cells for name, cells in columns.items() if not unused.get(name)}
    if is_for_terminal:  # The long message would push the score out of sight.
        columns["Message"] = columns.pop("Message")
    identity = roster.identity if roster else ()
    who = [[grade.student.cells[at] if grade.student else "" for at in identity] for grade in grades]
    body = [(*cells, *marks) for cells, *marks in zip(who, *columns.values(), strict=True)]
    headings = [roster.headings[at] for at in identity] if roster else []
    return Table([*headings, *columns], body, given_columns=len(identity))
