"""What the text around the boards says: which are goals, and what is left over unread."""

import re
from typing import NamedTuple

from webapp.errors import InputError
from webapp.puzzle.board import Board, Shape
from webapp.puzzle.goals import GOALS, named_goal
from webapp.puzzle.labels import GOAL, START, column_roles, goal_named_in, is_only_label, role_of
from webapp.puzzle.layouts import Found
from webapp.puzzle.lines import Line
from webapp.puzzle.reader import Reading
from webapp.wording import listed, plural

_QUOTED = 4
_SAYS_SOMETHING = re.compile(r"[^\W_]")
_TABLE_ROW = re.compile(r"[ \"|]*\d+[ \"]*[,;|\t]")
_ASKS_FOR_GOAL = re.compile(r"[\s,;\"\]]*(?:goal|target|目标)[\w ]{0,8}\"?(?:[:=]|$)")


class Entry(NamedTuple):
    """A board, or a goal that is given by its `name`."""

    board: Board
    line: int
    role: str | None = None
    name: str | None = None


class Roles:
    """Reads the text from top to bottom. A label holds for the next board, a header for all below it."""

    def __init__(self, reading: Reading) -> None:
        self.entries: list[Entry] = []
        self.is_table = False
        self._reading = reading
        self._passed: dict[int, str] = {}
        self._columns: list[str] = []
        self._announced: str | None = None
        others = reading.others[::-1]
        for band in reading.bands():
            while others and others[-1] < band[0].first:
                self._read_line(reading.lines[others.pop()])
            self._read_band(band)
        for index in reversed(others):
            self._read_line(reading.lines[index])
        if len(self.entries) == 1 and self._announced == GOAL:
            raise InputError(f"A goal is announced, but no board follows, nor one of {', '.join(GOALS)}.")

    @property
    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(found.doubt for found in self._reading.boards if found.doubt))[:_QUOTED]
        sizes: dict[Shape, int] = {}
        for entry in self.entries:
            if not entry.name:
                sizes.setdefault(entry.board.shape, entry.line)
        if len(sizes) > 1:
            firsts = (f"{shape} on line {line}" for shape, line in sizes.items())
            notes.append(f"The boards differ in size: {listed(firsts)}.")
        if self._passed:
            first = list(self._passed.items())[:_QUOTED]
            quoted = [f"“{_shortened(text)}” on line {number}" for number, text in first]
            if len(self._passed) > _QUOTED:
                quoted.append(f"text on {plural(len(self._passed) - _QUOTED, 'more line')}")
            notes.append(f"Passed over {listed(quoted)}.")
        return notes

    def _read_line(self, line: Line) -> None:
        if columns := column_roles(line.text):
            self._columns, self._announced = columns, None
            if not is_only_label(line.text):
                self._pass_over(line.text, line.number)
        elif self.is_table and _TABLE_ROW.match(line.text):
            raise InputError(f"Line {line.number}: this row of the table holds no board.")
        else:
            self._read_words(line.text, line.number)

    def _read_words(self, text: str, number: int) -> None:
        if not _SAYS_SOMETHING.search(text):
            return
        if name := goal_named_in(text):
            self.entries.append(Entry(named_goal(name, Shape(3, 3)), number, GOAL, name))
            self._announced = START if role_of(text.rpartition(name)[2]) == START else None
            return
        role = role_of(text)
        is_after_all = len(self.entries) >= len(self._reading.boards)
        if role and (not is_after_all or _ASKS_FOR_GOAL.match(text)):
            self._announced = role
        if not (role and is_only_label(text)):
            self._pass_over(text, number)

    def _read_band(self, band: list[Found]) -> None:
        number = self._reading.number(band[0])
        if len(band) == 1 and not self._columns and self._reading.fills_its_lines(band[0]):
            self.entries.append(Entry(band[0].board, number, self._announced))
            self._announced = None
            return
        *in_front, behind = (" ".join(parts) for parts in self._reading.beside(band))
        columns: list[str | None] = [None] * len(band)
        if self._columns and (len(band) == 2 or (len(band) == 1 and self._is_row(band[0]))):
            columns, self.is_table = [*self._columns], True
        for found, text, column in zip(band, in_front, columns, strict=False):
            if text:
                self._read_words(text, number)
            role = self._announced or (column if len(band) == 2 else column and START)
            if len(band) == 1 and behind and not role and is_only_label(behind) and not goal_named_in(behind):
                role = role_of(behind)
                behind = "" if role else behind
            self.entries.append(Entry(found.board, number, role))
            self._announced = None
        if behind:
            self._read_words(behind, number)
            if len(self._reading.boards) > 1:
                self._announced = None

    def _is_row(self, found: Found) -> bool:
        """Whether a board under a header has a field beside it, where the other board should be."""
        fields = "".join(part for parts in self._reading.beside([found]) for part in parts)
        return len(found.places) == 1 and (self.is_table or bool(re.search(r"[,;|\t]", fields)))

    def _pass_over(self, text: str, number: int) -> None:
        self._passed[number] = f"{self._passed[number]} … {text}" if number in self._passed else text


def _shortened(text: str) -> str:
    text = " ".join(text.strip(" \t,;|\"'[]()").split())
    return text if len(text) <= 40 else f"{text[:39]}…"
