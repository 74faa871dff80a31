"""Reads the text around the boards, to learn which of them are goals and what is left unread."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Shape
from tilescope.puzzle.goals import GOALS, named_goal
from tilescope.reading.found import Found, texts_around
from tilescope.reading.labels import GOAL, START, column_roles, goal_named_in, is_only_label, role_of
from tilescope.reading.lines import Line, delimiter
from tilescope.reading.reader import Reading
from tilescope.wording import listed, plural

PASSED_OVER = "Passed over"
_MOST_QUOTES, _LONGEST_QUOTE = 4, 40
_FIRST_LINES = 40  # A large batch is not searched to its end for labels.
_SAYS_SOMETHING = re.compile(r"[^\W_]")
_INITIAL = re.compile(r"\s*(s0?|s?g) ?[:=][\s\[(]*")
_LEFT_ARROW = re.compile("<[-=](?![-=]*>)|←")
_ASKS_FOR_GOAL = re.compile(r"[\s,;\"\]]*(?:goal|target|目标)[\w ]{0,8}\"?(?:[:=]|$)")


class Entry(NamedTuple):
    """An entry is a board of the text, or a goal that is given by its `name`, and so fits any shape."""

    board: Board
    line: int
    role: str | None = None
    name: str | None = None
    title: str = ""
    """This is the id that stands in front of the board in a batch."""


class Roles:
    """This gives each board its role, from the top down.

    A label holds for the next board, and a header for all the boards below it.
    """

    def __init__(self, reading: Reading) -> None:
        self.entries: list[Entry] = []
        self.is_table = False
        self._reading = reading
        self._typed = reading.text.splitlines()
        self._passed: dict[int, str] = {}  # The text that is passed over, by its line number.
        self._columns: list[str] = []  # The roles in the latest header.
        self._row = 0  # The line number of the latest boards.
        self._announced: str | None = None  # The role of the next board.
        if reading.is_only_boards:
            self.entries = [Entry(found.board, reading.line_number(found)) for found in reading.boards]
            return
        others = deque(reading.lines[at] for at in reading.others)
        # In a batch, "Easy (near goal)" is a title. Between a start and a goal it would be a label.
        roles = {role_of(line.text) for line in islice(others, _FIRST_LINES)}
        self._is_pair = len(reading.boards) <= 2 or {START, GOAL} <= roles
        for first, band in groupby(reading.boards, lambda found: found.first):
            while others and others[0].number < reading.lines[first].number:
                self._read_line(others.popleft())
            self._read_band(list(band))
        for line in others:
            self._read_line(line)
        if others and len(self.entries) == 2:
            self._heed_labels_below(others[0].text)
        self._pair_rows()
        if len(self.entries) == 1 and self._announced == GOAL:
            raise InputError(f"A goal is announced, but no board follows, nor one of {', '.join(GOALS)}.")

    @property
    def notes(self) -> list[str]:
        """List what the user should be told: guesses, boards of different sizes, and unread text."""
        doubts = dict.fromkeys(found.doubt for found in self._reading.boards if found.doubt)
        notes = list(doubts)[:_MOST_QUOTES]
        sizes: dict[Shape, int] = {}
        for entry in self.entries:
            if not entry.name:
                sizes.setdefault(entry.board.shape, entry.line)
        if len(sizes) > 1:
            firsts = (f"{shape} on line {line}" for shape, line in sizes.items())
            notes.append(f"The boards differ in size: {listed(firsts)}.")
        return notes + passed_over(self._passed, self._typed)

    def _heed_labels_below(self, last_line: str) -> None:
        """Give each of two boards the label under it, if the text ends with a label and begins with none."""
        first, second = self.entries
        if first.role or not is_only_label(last_line):
            return
        roles: Sequence[str | None] = column_roles(last_line) or [second.role, role_of(last_line)]
        if set(roles) == {START, GOAL}:
            self.entries = [
                entry._replace(role=role) for entry, role in zip(self.entries, roles, strict=True)
            ]

    def _pair_rows(self) -> None:
        """Pair each start with the goal under it, if the text is a row of starts and a row of goals."""
        half = len(self.entries) // 2
        upper, lower = self.entries[:half], self.entries[half:]
        if half < 2 or len(upper) != len(lower) or {upper[0].role, lower[0].role} != {START, GOAL}:
            return
        if all(entry.line == row[0].line and not entry.role for row in (upper, lower) for entry in row[1:]):
            rows = [[entry._replace(role=row[0].role) for entry in row] for row in (upper, lower)]
            self.entries, self.is_table = [entry for pair in zip(*rows, strict=True) for entry in pair], True

    def _read_line(self, line: Line) -> None:
        """Read a line that holds no board, and may be a header."""
        if columns := column_roles(line.text):
            self._columns, self._announced = columns, None
            if delimiter(line.text) not in line.text and not is_only_label(line.text):
                self._pass_over(line.text, line.number)
        else:
            self._read_words(line.text, line.number)

    def _read_words(self, text: str, number: int) -> None:
        """Read text outside the boards as a goal's name, or a label for the next board, or pass over it."""
        if not _SAYS_SOMETHING.search(text):
            return
        if name := goal_named_in(text):
            self.entries.append(Entry(named_goal(name, Shape(3, 3)), number, GOAL, name))
            self._announced = START if role_of(text.rpartition(name)[2]) == START else None
            return
        role = role_of(text) if self._is_pair or is_only_label(text) else None
        letter = _INITIAL.fullmatch(text)
        if letter and len(self._reading.boards) == 2:
            role = GOAL if "g" in letter[1] else START
        # Below the last board, "END" is no label, but "goal:" still promises a goal.
        is_below_all = len(self.entries) >= len(self._reading.boards)
        if role and (not is_below_all or _ASKS_FOR_GOAL.match(text)):
            self._announced = role
        if not (role and (letter or is_only_label(text))):
            self._pass_over(text, number)

    def _read_band(self, band: list[Found]) -> None:
        """Make an entry of each of the boards that stand side by side, and read the text around them."""
        number = self._row = self._reading.line_number(band[0])
        *in_front, behind = map(" ".join, texts_around(self._reading.lines, band, in_plain_rows=False))
        columns = self._roles_by_layout(band, in_front, behind)
        for found, text, column in zip(band, in_front, columns, strict=True):
            title = ""
            begins_row_of_batch = len(self._reading.boards) > 2 and found is band[0]
            if text and begins_row_of_batch and not role_of(text) and not goal_named_in(text):
                title = _quoted(text.strip(" \t:.)=(|,;"), self._typed[number - 1])
            elif text:
                self._read_words(text, number)
            role = self._announced or column
            if len(band) == 1 and behind and not role and is_only_label(behind) and not goal_named_in(behind):
                role = role_of(behind)
                behind = "" if role else behind
            self.entries.append(Entry(found.board, number, role, title=title))
            self._announced = None
        if behind:
            self._read_words(behind, number)
            if len(self._reading.boards) > 1:
                self._announced = None

    def _roles_by_layout(self, band: list[Found], in_front: list[str], behind: str) -> Sequence[str | None]:
        """Give the boards of a band the roles that a header above them, or an arrow between them, implies."""
        if self._columns and len(band) == 2:
            self.is_table = True
            return self._columns
        if self._columns and len(band) == 1 and self._is_row(band[0], in_front[0] + behind):
            if not (goal_named_in(in_front[0]) or goal_named_in(behind)):
                raise InputError(f"Line {self._row}: this row of the table holds one board, not two.")
            self.is_table = True
            return [START]
        return [GOAL, START] if len(band) == 2 and _LEFT_ARROW.search(in_front[1]) else [None] * len(band)

    def _is_row(self, found: Found, beside: str) -> bool:
        """Say whether a board under a header has a field beside it, where the other board should be."""
        return len(found.spans) == 1 and (self.is_table or bool(re.search(r"[,;|\t]", beside)))

    def _pass_over(self, text: str, number: int) -> None:
        if self.is_table and number == self._row:
            return  # A table's other columns need no note.
        earlier = self._passed.get(number, "")[:_LONGEST_QUOTE]
        self._passed[number] = f"{earlier.strip(' ,;|')} … {text.strip(' ,;|')}" if earlier else text


def passed_over(texts: dict[int, str], typed: list[str]) -> list[str]:
    """Write the note that quotes the first few texts that were not read. Their keys are line numbers."""
    first = list(texts.items())[:_MOST_QUOTES]
    quoted = [f"“{_quoted(text, typed[number - 1])}” on line {number}" for number, text in first]
    if len(texts) > _MOST_QUOTES:
        quoted.append(f"text on {plural(len(texts) - _MOST_QUOTES, 'more line')}")
    return [f"{PASSED_OVER} {listed(quoted)}."] if quoted else []


def _quoted(text: str, typed: str) -> str:
    """Shorten a piece of a line for quoting, and restore the case in which it was typed."""
    text = text.strip(" \t,;|\"'[]")
    if (at := typed.lower().find(text)) >= 0:
        text = typed[at : at + len(text)]
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
