"""A table of puzzles: cells in rows, where some columns hold a whole board in most rows."""

import csv
import re
from collections.abc import Callable
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.reading.labels import GOAL, START, goal_name, is_only_label, role_of
from tilescope.reading.lines import normalise
from tilescope.reading.reader import read_boards
from tilescope.reading.unread_lines import with_later_lines

_FIRST_ROWS = 30
_MAY_BE_BOARD = re.compile(r"(?:\D{0,6}\d){5}|\D*\d\D+\d\D*/")


class Row(NamedTuple):
    line: int
    cells: list[str]


class TablePuzzle(NamedTuple):
    start: Board
    goal: Board | None
    name: str


class PuzzleTable(NamedTuple):
    puzzles: list[TablePuzzle]
    has_header: bool
    other_lines: list[int]
    """Titles and totals."""


def _board(cell: str, shape: Shape | None) -> Board | None:
    try:
        reading = read_boards(cell, shape) if _MAY_BE_BOARD.match(cell) else None
    except InputError:
        return None
    if not reading or len(reading.boards) > 1 or reading.others:
        return None
    (found,) = reading.boards
    return found.board if len(found.places[0]) >= len(reading.lines[0].cells) - 1 else None


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True)
    rows = (Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if any(cell.strip("-: ") for cell in row.cells)]


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _board_columns(rows: list[Row], read: Callable[[str], Board | None]) -> list[int]:
    places = [[at for at, cell in enumerate(row.cells[:50]) if read(cell)] for row in rows[:_FIRST_ROWS]]
    body = [(row, columns) for row, columns in zip(rows, places, strict=False) if columns]
    # Boards beside labels, such as "goal,123804765", are typed puzzles.
    if not body or any(len(row.cells) < 2 or any(map(_is_label, row.cells)) for row, _ in body):
        return []
    columns = range(max(len(row.cells) for row, _ in body))
    counts = [sum(at in own or bool(goal_name(_cell(row, at))) for row, own in body) for at in columns]
    return [at for at in columns if 2 * counts[at] >= len(body)]


def _is_label(cell: str) -> bool:
    return bool(role_of(cell)) and is_only_label(cell) and not re.search(r"\d", cell)


def _header(above: Row | None, first: Row, columns: list[int]) -> Row | None:
    """The row above the first board, unless it is a title, or a row of the body with its board missing."""
    if above is None or not all(re.search(r"[^\W\d_]", _cell(above, at)) for at in columns):
        return None
    pairs = zip(above.cells, first.cells, strict=False)
    is_numbered = any(own.isdecimal() and other.isdecimal() for own, other in pairs)
    return (
        None if is_numbered or any(cell.startswith("#") and len(cell) > 3 for cell in above.cells) else above
    )


def _roles(header: Row | None, columns: list[int]) -> tuple[int, int | None]:
    """The columns of the starts and of the goals."""
    roles = [role_of(normalise(cell)) for cell in header.cells] if header else []
    goal = roles.index(GOAL) if GOAL in roles and columns != [roles.index(GOAL)] else None
    others = [at for at in columns if at != goal]
    start = roles.index(START) if START in roles else others[0]
    return start, goal if goal is not None else next((at for at in others if at != start), None)


def _puzzle(row: Row, start: int, goal: int | None, shape: Shape | None, name: str) -> TablePuzzle:
    def board(column: int, like: Shape | None) -> Board:
        if found := _board(cell := _cell(row, column), like):
            return found
        try:
            read_boards(cell, like)
        except InputError as error:
            if re.search(r"\d.*\d|#", cell):
                fault = re.sub(r"^Line 1:? ?", "", str(error))
                raise InputError(
                    f"Line {row.line}{' ' if fault.startswith('has') else ': '}{fault}"
                ) from None
        lack = "one board, not two" if column == goal else "no board"
        raise InputError(f"Line {row.line}: this row of the table holds {lack}.")

    first = board(start, shape)
    if goal is not None and (named := goal_name(_cell(row, goal))):
        return TablePuzzle(first, named_goal(named, first.shape), name)
    last = None if goal is None else board(goal, first.shape)
    if last and last.shape != first.shape:
        raise InputError(f"Line {row.line}: the start is {first.shape} and the goal {last.shape}.")
    return TablePuzzle(first, last, name)


def _table(rows: list[Row], shape: Shape | None) -> PuzzleTable | None:
    columns = _board_columns(rows, lambda cell: _board(cell, shape))
    if not 0 < len(columns) <= 2:
        return None
    first = next(at for at, row in enumerate(rows) if any(_board(_cell(row, c), shape) for c in columns))
    model, header = rows[first], None
    while first and len(rows[first - 1].cells) == len(model.cells) and not header:
        header = _header(rows[first - 1], model, columns)
        if not header and not any(_cell(rows[first - 1], at) for at in columns):
            break
        first -= not header
    start, goal = _roles(header, columns)
    body = rows[first:]
    while not _cell(body[-1], start) and not body[-1].cells[0].isdecimal() and len(body) > 1:
        body.pop()  # A total, or a remark.
    if not header and (len(body) < 2 or any(len(row.cells) != len(model.cells) for row in body)):
        return None
    puzzles, faults = [], []
    for row in body:
        others = [cell for at, cell in enumerate(row.cells) if cell and at not in (start, goal)]
        name = " ".join(cell for cell in row.cells[: min(columns)] if cell) or next(iter(others), "")
        try:
            puzzles.append(_puzzle(row, start, goal, shape, name))
        except InputError as error:
            faults.append((row.line, error))
    if faults:
        raise with_later_lines(faults[0][1], [line for line, _ in faults[1:]])
    used = {row.line for row in [*body, header] if row}
    return PuzzleTable(puzzles, header is not None, [row.line for row in rows if row.line not in used])


def read_table(text: str, shape: Shape | None) -> PuzzleTable | None:
    """None if the text is no such table."""
    opening = "\n".join(text[:20_000].splitlines()[:_FIRST_ROWS])
    for delimiter in "\t;|,":
        try:
            is_likely = delimiter in opening and _board_columns(
                _rows(opening, delimiter), lambda c: _board(c, shape)
            )
            if is_likely and (table := _table(_rows(text.lstrip("\ufeff"), delimiter), shape)):
                return table
        except csv.Error:
            continue
    return None
