"""Reads a class list as a table. Its header and the meaning of each column are decided once, for all rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import mode
from typing import NamedTuple

from tilescope import limits
from tilescope.errors import InputError
from tilescope.wording import plural

_NAME_HEADING = re.compile(
    r"(?:(?:full|student|first|given|last|family|sur|fore|vor|nach|familien)\W?)?names?|first|last|students?"
    r"|(?:pré)?nome?|nombres?|apellidos?|cognome|sobrenome|(?:voor|achter)?naam|alumn[oa]s?|étudiants?"
    r"|имя|фамилия|фио|姓名|氏名|이름"
)
_ID_HEADING = re.compile(
    r"(?:.*[\W_])?s?id(?:\W?num\w+)?|.*identifi\w+|e?-?mail(?:\W?ad+res+e?)?|user\W?name|user|login|netid"
    r"|(?:student|roll)\W?(?:number|no\.?|id)|matri[ck]\w*|学号|学籍番号|학번"
)
_SEED, _SECTION, _ROLE = re.compile("seed"), re.compile("section"), re.compile("role")
_ID = re.compile(r"(?:participant |[a-z]{0,8})\d{3,}[a-z]?|\S+@\S+")
_NOT_A_STUDENT = re.compile(r"points possible|student,? test|test student|(?:class )?(?:average|total)s?")
"""Canvas and spreadsheets list these among the students."""
_STAFF = re.compile(r"instructor|teacher|ta|teaching assistant|grader|reader|designer|observer")
_MOST_NAME_COLUMNS, _LONGEST_SEED, _LONGEST_QUOTE = 2, 18, 40


class Student(NamedTuple):
    name: str
    seed: int
    ids: tuple[str, ...]
    cells: tuple[str, ...]


class Roster(NamedTuple):
    headings: tuple[str, ...]
    students: tuple[Student, ...]
    identity: tuple[int, ...]
    """These columns say who a student is, and hold no marks."""
    passed_over: tuple[str, ...]
    """These describe the lines that are neither the header nor a student."""

    @property
    def summary(self) -> str:
        first, last = self.students[0], self.students[-1]
        span = f"from {first.name} to {last.name}" if first is not last else first.name
        others = f" Passed over: {'; '.join(self.passed_over)}." if self.passed_over else ""
        return f"The roster has {plural(len(self.students), 'student')}, {span}.{others}"

    def cell(self, student: Student, heading: str) -> str:
        """Give a student's cell under this heading, or nothing if the roster has no such column."""
        lowered = [one.lower() for one in self.headings]
        return student.cells[lowered.index(heading.lower())] if heading.lower() in lowered else ""


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def _tidied(cell: str) -> str:
    """Even out the spaces, and undo a data frame's writing of the ID 4101 as 4101.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split()))


def _rows(text: str) -> list[_Row]:
    lines = text.splitlines(keepends=True)
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, list(map(_tidied, cells))) for cells in reader]
    except csv.Error as error:
        raise InputError(f"The roster is no CSV file: {error}.", "roster") from None
    rows = [row for row in rows if row.filled]
    limits.WORKSHEETS.check(len(rows) - 1, "roster")
    width = max((len(row.cells) for row in rows), default=0)
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows]


def _is_id(cell: str) -> bool:
    return bool(_ID.fullmatch(cell.lower()))


def _is_known_heading(cell: str) -> bool:
    return any(pattern.fullmatch(cell.lower()) for pattern in (_NAME_HEADING, _ID_HEADING))


def _columns_where(test: Callable[[str], bool], rows: Sequence[_Row]) -> list[int]:
    """Find the columns in which most cells pass the test."""
    return [at for at, cells in enumerate(_columns(rows)) if 2 * sum(map(test, cells)) > len(cells)]


def _header_of(rows: list[_Row]) -> _Row | None:
    """Find the header. It has known headings, or in any language, words above columns of IDs."""
    id_columns = _columns_where(_is_id, rows[1:])
    for row in rows[:-1] or rows:
        if any(_is_id(row.cells[at]) for at in id_columns):
            break
        is_above_ids = row.filled > 1 and id_columns and all(row.cells[at] for at in id_columns)
        has_known_heading = any(map(_is_known_heading, row.cells))
        if is_above_ids or (has_known_heading and row.filled >= min(_usual_width(rows), 2)):
            return row
    return None


def _columns(rows: Sequence[_Row]) -> list[tuple[str, ...]]:
    return list(zip(*(row.cells for row in rows), strict=True))


def _usual_width(rows: Sequence[_Row]) -> int:
    return mode(row.filled for row in reversed(rows))


def _headed(headings: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    """Find the columns whose headings match."""
    return [at for at, heading in enumerate(headings) if pattern.fullmatch(heading.lower())]


def _names_and_ids(headings: Sequence[str], rows: list[_Row]) -> tuple[list[int], list[int]]:
    """Choose the columns of names and those of IDs, by their headings or else by what they hold."""
    columns, seeds = _columns(rows), _headed(headings, _SEED)
    ids = _headed(headings, _ID_HEADING) or [at for at in _columns_where(_is_id, rows) if at not in seeds]
    ids += [at for at in _columns_where(lambda cell: "@" in cell and _is_id(cell), rows) if at not in ids]
    varied = [at for at, cells in enumerate(columns) if 2 * len(set(cells)) > len(cells) and at not in ids]
    worded = [at for at in _columns_where(lambda cell: cell[:1].isalpha(), rows) if at in varied]
    single_words = _columns_where(lambda cell: " " not in cell, rows)
    names = [at for at in _headed(headings, _NAME_HEADING) if any(columns[at])]
    # Beside a column of single words stands the rest of each name, whatever its heading is.
    if len(names) == 1 and names[0] in single_words and names[0] + 1 in worded:
        names.append(names[0] + 1)
    return names or worded[:_MOST_NAME_COLUMNS] or ids[:1] or [0], ids


def _is_student(row: _Row, names: list[int], ids: list[int], rows: list[_Row]) -> bool:
    """Tell a student from a title, a total, or one of the rows that a course site adds."""
    name = " ".join(row.cells[at] for at in names).strip().lower()
    if not name or _NOT_A_STUDENT.fullmatch(name) or all(map(_is_known_heading, filter(None, row.cells))):
        return False
    if any(row.cells[at] for at in ids):
        return True
    if _has_digits(name) and 2 * sum(_has_digits(one.cells[names[0]]) for one in rows) <= len(rows):
        return False
    is_at_an_end = row is rows[0] or row is rows[-1]
    return not (ids and row.filled == 1 and is_at_an_end)


def _has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_staff(row: _Row, headings: Sequence[str]) -> bool:
    return any(_STAFF.fullmatch(row.cells[at].lower()) for at in _headed(headings, _ROLE))


def read_roster(text: str, first_seed: int) -> Roster:
    """Read the students. Seeds go by the order of the rows, unless a column gives them."""
    rows = _rows(text)
    header = _header_of(rows) if rows else None
    body = [row for row in rows if not header or row.line > header.line]
    if not body:
        raise InputError("The roster lists no student.", "roster")
    headings = header.cells if header else [""] * len(body[0].cells)
    names, ids = _names_and_ids(headings, body)
    kept = [row for row in body if _is_student(row, names, ids, body) and not _is_staff(row, headings)]
    if not kept:
        raise InputError("The roster lists no student.", "roster")
    uses = Counter(cell for row in kept for cell in {row.cells[at] for at in ids})
    students = []
    for turn, row in enumerate(kept):
        name = (" " if header else ", ").join(filter(None, (row.cells[at] for at in names)))
        own_ids = tuple(row.cells[at] for at in ids if row.cells[at] and uses[row.cells[at]] == 1)
        students.append(Student(name, _seed_of(row, headings, first_seed + turn), own_ids, tuple(row.cells)))
    sections = _headed(headings, _SECTION)
    headings = [heading or ("ID" if at in ids else "Name") for at, heading in enumerate(headings)]
    lines = {row.line for row in kept} | {header and header.line}
    unread = (row for row in rows if row.line not in lines)
    others = [f"line {row.line}, “{next(filter(None, row.cells))[:_LONGEST_QUOTE]}”" for row in unread]
    return Roster(tuple(headings), tuple(students), tuple(sorted({*names, *ids, *sections})), tuple(others))


def _seed_of(row: _Row, headings: Sequence[str], usual: int) -> int:
    seed = next((row.cells[at] for at in _headed(headings, _SEED)), "") or str(usual)
    if not seed.isdecimal() or len(seed) > _LONGEST_SEED:
        raise InputError(f"The seed on line {row.line} of the roster is no whole number.", "roster")
    return int(seed)
