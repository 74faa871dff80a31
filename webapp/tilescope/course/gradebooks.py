"""Writes the files that Canvas and Moodle import: who each student is, and one mark in points."""

from collections.abc import Sequence

from tilescope.course.file_grading import Grade
from tilescope.course.roster import Roster, Student
from tilescope.errors import InputError
from tilescope.export.tables import Cell, Table
from tilescope.searches.values import whole

Marks = list[tuple[Student, Cell]]
"""A mark is a score in the points of the course."""
_CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_MOODLE_DATE = "Last modified (grade)"
_USUAL_POINTS = 100


def in_points(score: float | None, points: float) -> float | None:
    return None if score is None else whole(round(score * points, 2))


def _canvas(roster: Roster, marks: Marks, points: float) -> Table:
    """Lay the marks out for Canvas, which wants its own five columns first and in this order."""
    # In another list, "ID" is not Canvas's own number, and Canvas would take it for somebody else's.
    is_from_canvas = {"ID", "Section"} <= set(roster.headings)
    rows: list[list[Cell]] = [["Points Possible", "", "", "", "", whole(points)]]
    for student, mark in marks:
        ids = [roster.cell(student, heading) for heading in _CANVAS_COLUMNS[1:]]
        own_id = student.ids[0] if student.ids else ""
        rows.append([student.name, *(ids if is_from_canvas else ["", own_id, "", ""]), mark])
    return Table([*_CANVAS_COLUMNS, "Tilescope"], rows)


def _moodle(roster: Roster, marks: Marks, points: float) -> Table:
    """Lay the marks out as Moodle's grading worksheet. By its date, Moodle spares any newer mark."""
    rows: list[list[Cell]] = [
        [*(student.cells[at] for at in roster.identity), mark, roster.cell(student, _MOODLE_DATE) or "-"]
        for student, mark in marks
    ]
    return Table([*(roster.headings[at] for at in roster.identity), "Grade", _MOODLE_DATE], rows)


GRADEBOOKS = {"canvas": _canvas, "moodle": _moodle}


def gradebook(site: str, roster: Roster | None, grades: Sequence[Grade], points: float | None) -> Table:
    if site not in GRADEBOOKS:
        raise InputError("The gradebook must be canvas or moodle.", "gradebook")
    if roster is None:
        raise InputError("A gradebook needs the roster, to say who each student is.", "roster")
    most = roster.cell(roster.students[0], "Maximum grade").replace(",", ".")
    points = points or (float(most) if most.replace(".", "", 1).isdecimal() else _USUAL_POINTS)
    marks: Marks = [(grade.student, in_points(grade.score, points)) for grade in grades if grade.student]
    table = GRADEBOOKS[site](roster, marks, points)
    return table._replace(given_columns=len(table.headings))
