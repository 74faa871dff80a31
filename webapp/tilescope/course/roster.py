"""A class list, as course sites export it, and whose a handed-in file is."""

import csv
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tilescope import limits
from tilescope.errors import InputError

_HEADING = re.compile(r"(?i)name|student|\bid|mail|user|login|seed")
_NAME = re.compile(r"(?i)^(?:student|(?:full |student |first |given |last |family |sur)?_?name)$")
_ID = re.compile(r"(?i)\bid|_id|mail|user|login|number")
_NOT_STUDENTS = ("points possible", "student, test", "test student", "")
"""Canvas lists these among them."""


class Student(NamedTuple):
    name: str
    seed: int
    cells: tuple[str, ...]
    ids: frozenset[str]


class Roster(NamedTuple):
    headings: tuple[str, ...]
    students: tuple[Student, ...]

    def owner_of(self, file: str) -> Student | None:
        """The one student whose id the file's name holds, or else whose name it holds most fully."""
        words = _words(file)
        text, present = f" {' '.join(words)} ", set(words)

        def likeness(student: Student) -> tuple[bool, int]:
            own = _words(student.name)
            # Canvas runs the names together, with the last in front.
            joined = {"".join(own[at:] + own[:at]) for at in range(len(own))}
            has_name = present >= set(own) or not present.isdisjoint(joined)
            return any(f" {one} " in text for one in student.ids), len("".join(own)) * has_name

        ranked = sorted(((likeness(student), student) for student in self.students), key=lambda pair: pair[0])
        best, student = ranked[-1]
        return student if any(best) and all(other < best for other, _ in ranked[-2:-1]) else None


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> list[str]:
    letters = (
        sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign)
    )
    return re.findall(r"[^\W_]+", "".join(letters).replace("'", ""))


def _rows(text: str) -> list[list[str]]:
    lines = text.strip("\r\n").splitlines() or [""]
    has_header = bool(_HEADING.search(lines[0]))
    if not has_header:
        return [["Name"], *([line.strip()] for line in lines)]
    try:
        rows = csv.reader(
            text.strip("\r\n").splitlines(keepends=True), delimiter=max(",;\t", key=lines[0].count)
        )
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise InputError(f"The roster is no CSV file: {error}.", "roster") from None


def read_roster(text: str, first_seed: int) -> Roster:
    """Seeds go by the order of the rows, unless a column gives them."""
    headings, *rows = _rows(text)
    limits.WORKSHEETS.check(len(rows), "roster")
    if {"file", "outcome", "score"} <= set(headings):  # The grader's own CSV, whose marks will be made anew.
        old = [
            at for at, heading in enumerate(headings) if at >= headings.index("file") and heading != "seed"
        ]
        headings, *rows = (
            [cell for at, cell in enumerate(row) if at not in old] for row in [headings, *rows]
        )
    rows = [(row + [""] * len(headings))[: len(headings)] for row in rows]
    names = [at for at, heading in enumerate(headings) if _NAME.search(heading)] or [0]
    seeds = [at for at, heading in enumerate(headings) if heading.lower() == "seed"]
    ids = [at for at, heading in enumerate(headings) if _ID.search(heading)]
    uses = Counter(cell for row in rows for cell in {row[at] for at in ids})
    students: list[Student] = []
    for row in rows:
        name = " ".join(row[at] for at in names).strip()
        if name.lower() in _NOT_STUDENTS:
            continue
        seed = row[seeds[0]] if seeds else str(first_seed + len(students))
        if not seed.isdecimal() or len(seed) > 18:
            raise InputError(f"The seed of {name} in the roster is no whole number.", "roster")
        own = (row[at].partition("@")[0].removeprefix("Participant ") for at in ids if uses[row[at]] == 1)
        kept = tuple(cell for at, cell in enumerate(row) if at not in seeds)
        students.append(
            Student(name, int(seed), kept, frozenset(" ".join(_words(one)) for one in own if len(one) > 2))
        )
    if not students:
        raise InputError("The roster lists no student.", "roster")
    return Roster(tuple(heading for at, heading in enumerate(headings) if at not in seeds), tuple(students))
