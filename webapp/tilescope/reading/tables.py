"""Reads a table of puzzles, in which one or two columns hold a whole board in most rows."""

import csv
import re
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.reading.files import on_one_line
from tilescope.reading.found import Found
from tilescope.reading.labels import GOAL, START, goal_name, goal_named_in, is_heading, is_only_label, role_of
from tilescope.reading.lines import SPREADSHEET_ERROR, normalise
from tilescope.reading.reader import read_boards
from tilescope.reading.tile_columns import Row, tile_spans
from tilescope.reading.unread_lines import with_later_lines

_FIRST_ROWS, _FIRST_COLUMNS, _FIRST_CHARACTERS = 30, 50, 20_000
"""Only this much of a table decides how it is laid out, so that a large one stays quick."""
# A cell is worth reading if it has five digits, a row that ends in a slash, or tiles that are letters.
_MAY_BE_BOARD = re.compile(r"(?:\D{0,6}\d){5}|\D*\d\D+\d\D*/|(?:[\W_]{0,6}[A-Z]\b){5}|(?i:[a-hx0_]{9}$)")


class TablePuzzle(NamedTuple):
    start: Board
    goal: Board | None
    name: str
    doubt: str


class PuzzleTable(NamedTuple):
    puzzles: list[TablePuzzle]
    has_header: bool
    other_lines: list[int]
    """These lines were not read: titles, totals, and a header that could be a row without its board."""


def _board(cell: str, shape: Shape | None) -> Found | None:
    """Read a cell that holds one board, and at most one more number."""
    try:
        reading = read_boards(cell, shape) if _MAY_BE_BOARD.match(cell) else None
    except InputError:
        return None
    if not reading or len(reading.boards) > 1 or reading.others:
        return None
    (found,) = reading.boards
    return found if len(found.spans[0]) >= len(reading.lines[0].cells) - 1 else None


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(text.splitlines(keepends=True), delimiter=delimiter, skipinitialspace=True)
    rows = (Row(reader.line_num, list(map(on_one_line, cells))) for cells in reader)
    return [row for row in rows if any(cell.strip("-: ") for cell in row.cells)]


def _board_columns(rows: list[Row], shape: Shape | None) -> list[int]:
    """Find the columns in which most rows have a board, or the name of a goal."""
    body = []
    for row in rows:
        if own := [at for at, cell in enumerate(row.cells[:_FIRST_COLUMNS]) if _board(cell, shape)]:
            body.append((row, own))
    # Boards beside labels, such as "goal,123804765", are typed puzzles.
    if not body or any(len(row.cells) < 2 or any(map(_is_label, row.cells)) for row, _ in body):
        return []
    columns = range(max(len(row.cells) for row, _ in body))
    counts = [sum(at in own or bool(goal_name(row.cell(at))) for row, own in body) for at in columns]
    return [at for at in columns if 2 * counts[at] >= len(body)]


def _is_label(cell: str) -> bool:
    return bool(role_of(cell)) and is_only_label(cell) and not re.search(r"\d", cell)


def _header_and_body(rows: list[Row], first: int, columns: list[int]) -> tuple[Row | None, int]:
    """Find the header, and where the body begins. `first` is the first row that holds a board."""
    model, top = rows[first], first
    while top and _is_like(rows[top - 1], model, columns):
        top -= 1
    possible = [at for at in range(top, first) if _may_be_header(rows[at], model, columns)]
    known = [at for at in possible if _is_known_header(rows[at])]
    header = next(iter(known[-1:] or possible), None)
    return (None, top) if header is None else (rows[header], header + 1)


def _is_like(row: Row, model: Row, columns: list[int]) -> bool:
    """Say whether the row has the table's columns, as a title does not."""
    return len(row.cells) == len(model.cells) and any(map(row.cell, columns))


def _may_be_header(row: Row, model: Row, columns: list[int]) -> bool:
    """Say whether the row has words above the boards, and no id or spoilt board as a row of the body has."""
    headings = [row.cell(at) for at in columns]
    pairs = zip(row.cells, model.cells, strict=False)
    return (
        all(re.search(r"[^\W\d_]", cell) and not _MAY_BE_BOARD.match(cell) for cell in headings)
        and not any(own.isdecimal() and other.isdecimal() for own, other in pairs)
        and not any(SPREADSHEET_ERROR.match(cell.lower()) for cell in row.cells)
    )


def _is_known_header(row: Row) -> bool:
    return any(is_heading(cell) or _is_label(cell) for cell in row.cells)


def _start_and_goal_columns(header: Row | None, columns: list[int]) -> tuple[int, int | None]:
    """Choose the columns by their headings, or failing that take the start from the left."""
    roles = [role_of(normalise(cell)) for cell in header.cells] if header else []
    goal = roles.index(GOAL) if GOAL in roles and columns != [roles.index(GOAL)] else None
    others = [at for at in columns if at != goal]
    start = roles.index(START) if START in roles else others[0]
    return start, goal if goal is not None else next((at for at in others if at != start), None)


def _required_board(row: Row, column: int, shape: Shape | None, lack: str) -> Found:
    """Read the board in this column, or say what is wrong with it. If it has no tiles, name the `lack`."""
    cell = row.cell(column)
    if found := _board(cell, shape):
        return found
    try:
        read_boards(cell, shape)
    except InputError as error:
        if re.search(r"\d.*\d|#", cell):
            fault = re.sub(r"^Line 1:? ?", "", str(error))
            joint = " " if fault.startswith("has") else ": "
            raise InputError(f"Line {row.line}{joint}{fault}") from None
    raise InputError(f"Line {row.line}: this row of the table holds {lack}.")


def _puzzle(row: Row, start: int, goal: int | None, shape: Shape | None, name: str) -> TablePuzzle:
    """Read one row. `start` and `goal` are columns."""
    found = _required_board(row, start, shape, "no board")
    shape, end = found.board.shape, None
    if goal is not None and (named := goal_name(row.cell(goal))):
        end = named_goal(named, shape)
    elif goal is not None:
        end = _required_board(row, goal, shape, "one board, not two").board
    if end and end.shape != shape:
        raise InputError(f"Line {row.line}: the start is {shape} and the goal {end.shape}.")
    return TablePuzzle(found.board, end, name, found.doubt)


def _puzzles(
    body: list[Row], header: Row | None, columns: list[int], shape: Shape | None
) -> list[TablePuzzle]:
    """Read every row by the same rule, or refuse the table by the lines that do not follow it."""
    start, goal = _start_and_goal_columns(header, columns)
    puzzles, faults = {}, {}
    for row in body:
        others = [cell for at, cell in enumerate(row.cells) if cell and at not in (start, goal)]
        name = " ".join(cell for cell in row.cells[: min(columns)] if cell) or next(iter(others), "")
        try:
            puzzles[row.line] = _puzzle(row, start, goal, shape, name)
        except InputError as error:
            faults[row.line] = error
    doubted = [line for line, puzzle in puzzles.items() if puzzle.doubt]
    for line in doubted if 2 * len(doubted) <= len(puzzles) else ():
        faults[line] = InputError(f"Line {line}: the tiles are not numbered as those of the other rows are.")
    if faults:
        first, *later = sorted(faults)
        raise with_later_lines(faults[first], later)
    return list(puzzles.values())


def _table(rows: list[Row], columns: list[int], shape: Shape | None) -> PuzzleTable | None:
    """Read the table whose boards are in these columns, or return None if the rows are no table."""
    first = next(at for at, row in enumerate(rows) if any(_board(row.cell(c), shape) for c in columns))
    header, top = _header_and_body(rows, first, columns)
    body, start = rows[top:], _start_and_goal_columns(header, columns)[0]
    while not body[-1].cell(start) and not body[-1].cells[0].isdecimal() and len(body) > 1:
        body.pop()  # A total, or a remark.
    if not header and any(len(row.cells) != len(rows[first].cells) for row in body):
        return None
    used = {row.line for row in body}
    if header and _is_known_header(header):
        used.add(header.line)
    others = [row for row in rows if row.line not in used]
    if any(_board(cell, shape) or goal_named_in(cell.lower()) for row in others for cell in row.cells):
        return None  # A board or a goal outside the table is no title.
    puzzles = _puzzles(body, header, columns, shape)
    return PuzzleTable(puzzles, header is not None, [row.line for row in others])


def read_table(text: str, shape: Shape | None) -> PuzzleTable | None:
    """Read the text as a table of puzzles, or return None if it is no such table."""
    text = text.lstrip("\ufeff")
    opening = "\n".join(text[:_FIRST_CHARACTERS].splitlines()[:_FIRST_ROWS])
    for delimiter in filter(opening.__contains__, "\t;|,"):
        try:
            sample = _rows(opening, delimiter)
            spans = tile_spans(sample, shape)
            columns = _board_columns(spans.join(sample), shape)
            if not 0 < len(columns) <= 2:
                continue
            table = _table(spans.join(_rows(text, delimiter)), columns, shape)
            # Any line can have a delimiter beside its board, so one such line is no table.
            if table and (table.has_header or spans.spans or len(table.puzzles) > 1):
                return table
        except csv.Error:
            continue
    return None
