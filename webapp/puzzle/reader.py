"""The board reader: paragraphs of rows, with their size and count lines, become boards.

One rule settles nearly everything: a reading counts only if it uses every row and gives valid boards.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from webapp.errors import InputError
from webapp.puzzle.board import Shape
from webapp.puzzle.grids import ReadBoard, boards_in, is_board, is_one_line_board
from webapp.puzzle.rows import EMPTY, Paragraph, Row, read_cell, split_paragraphs


@dataclass
class Reading:
    boards: list[ReadBoard] = field(default_factory=list)
    count: int | None = None
    """The number on a count line."""
    goal_name: str | None = None

    @property
    def notes(self) -> list[str]:
        sizes = {read.board.shape.cells for read in self.boards if read.highest_was_blank}
        return [f"No blank was marked, so {size} is read as the blank." for size in sorted(sizes)]


def read_boards(text: str, shape: Shape | None = None) -> Reading:
    """Every board in the text. A known `shape` settles tiles that come with no rows."""
    try:
        return _read(split_paragraphs(text), shape)
    except InputError as as_comment:
        if "#" not in text:
            raise
        try:
            return _read(split_paragraphs(text, hash_is_blank=True), shape)
        except InputError:
            raise as_comment from None


def _read(paragraphs: list[Paragraph], shape: Shape | None) -> Reading:
    reading = Reading(goal_name=next((p.goal_name for p in paragraphs if p.goal_name), None))
    for paragraph in _join_double_spaced([p for p in paragraphs if p.rows]):
        first = len(reading.boards)
        for size, rows in _under_size_lines(paragraph.rows):
            _read_section(size, rows, shape, reading)
        if paragraph.role and len(reading.boards) > first:
            reading.boards[first] = reading.boards[first]._replace(role=paragraph.role)
    if not reading.boards:
        raise InputError("There is no board here. Write its tiles row by row, such as 1,2,3/4,5,6/7,8,0.")
    if reading.count is not None and len(reading.boards) not in (reading.count, 2 * reading.count):
        found = len(reading.boards)
        raise InputError(
            f"The first line says {reading.count}, which is neither the size of the board nor the count: "
            f"{found} board{'s follow' if found > 1 else ' follows'}."
        )
    return reading


def _join_double_spaced(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """An empty line parts boards, unless what stands before it is a lone row or only numbers."""
    joined: list[Paragraph] = []
    unfinished = False
    for paragraph in paragraphs:
        only_numbers = all(_lone_number(row) is not None for row in paragraph.rows)
        if unfinished and not paragraph.role and not paragraph.titled:
            joined[-1].rows += paragraph.rows
        else:
            joined.append(paragraph)
        unfinished = only_numbers or len(paragraph.rows) == 1
    return joined


def _lone_number(row: Row) -> int | None:
    text = row.unspaced
    if text is None:
        # A spreadsheet pads a lone number to the width of the rows below.
        padded = len(row.cells) > 2 and row.cells[0] != EMPTY and set(row.cells[1:]) == {EMPTY}
        return row.cells[0] if padded else None
    return int(text) if text.isdecimal() and len(text) < 8 else None


def _under_size_lines(rows: list[Row]) -> Iterator[tuple[Row | None, list[Row]]]:
    """Cut in front of each line that gives a size or a count."""
    if len(rows) >= 4 and all(row.unspaced and len(row.unspaced) < 3 for row in rows):
        with suppress(InputError):
            column = Row(rows[0].line, [read_cell(row.unspaced or "", row.line) for row in rows])
            rows = [column] if is_one_line_board(column) else rows
    heads = [index for index in range(len(rows)) if _is_size_line(rows, index)]
    if not heads or heads[0]:
        yield None, rows[: heads[0] if heads else None]
    for head, end in zip(heads, [*heads[1:], len(rows)], strict=False):
        yield rows[head], rows[head + 1 : end]


def _is_size_line(rows: list[Row], index: int) -> bool:
    row, below = rows[index], rows[index + 1 : index + 3]
    if row.unspaced is None and len(row.cells) == 2 and EMPTY not in row.cells:
        height, width = row.cells
        if len(below) == 1 and len(below[0].cells) == height * width > 2:
            return True
        fits = len(rows) - index - 1 == height > 0 and len(below[0].cells) == width
        # In a board two cells wide, a row of tiles can look like a size.
        return fits and (width != 2 or (index == 0 and is_board(rows[1:])))
    if _lone_number(row) is None:
        return _size_by_sides(row) is not None
    width = len(row.unspaced or "")
    neighbours = [*below[:1], *rows[max(index - 1, 0) : index]]
    among_unspaced = any(width == len(other.unspaced or "") > 1 for other in neighbours)
    first_of_many = index == 0 and bool(below) and len(below[0].unspaced or "_" * 9) >= 9
    return not among_unspaced and (width < 3 or first_of_many)


def _size_by_sides(row: Row) -> Shape | None:
    rows, cross, cols = (row.unspaced or "").replace("×", "x").partition("x")
    sides = [int(side) for side in (rows, cols) if side.isdecimal() and len(side) == 1]
    return Shape(*sides) if cross and len(sides) == 2 and sides[0] == sides[1] else None


def _read_section(size: Row | None, rows: list[Row], shape: Shape | None, reading: Reading) -> None:
    number = _lone_number(size) if size else None
    if size and number is None:
        shape = _size_by_sides(size) or Shape(*size.cells)
    boards = boards_in([_spread(row) for row in rows], shape) if rows else []
    if size and not (boards and boards[0].board.shape == (shape if number is None else (number, number))):
        if number is None or reading.boards or reading.count is not None:
            raise InputError(
                f"Line {size.line}: this is not a row of tiles, nor the size of a board below it."
            )
        reading.count = number
    elif number is not None and len(boards) == number and not reading.boards:
        reading.count = number
    reading.boards += boards


def _spread(row: Row) -> Row:
    """Read a run of characters as one tile each."""
    if row.unspaced is None:
        return row
    text = row.unspaced
    if len(text) == 16 and all(letter in text for letter in "abcdef"):
        return Row(row.line, [int(c, 16) if c in "abcdef" else read_cell(c, row.line) for c in text])
    if len(text) > 10 and text.isdecimal():
        raise InputError(f"Line {row.line}: tiles above 9 need spaces or commas between them.")
    if sum(not character.isdecimal() for character in text) > 1 or len(text) > 10:
        return Row(row.line, [read_cell(text, row.line)])
    return Row(row.line, [int(c) if c.isdecimal() else read_cell(c, row.line) for c in text])
