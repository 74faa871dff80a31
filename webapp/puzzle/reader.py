"""The second half of reading boards: from rows of cells to the boards that they spell.

One rule settles nearly everything: a reading counts only if it uses every row and gives valid boards.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, NoReturn

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import Board, Shape
from webapp.puzzle.rows import BLANK, EMPTY, Paragraph, Row, read_cell, split_paragraphs
from webapp.puzzle.tiles import as_board, highest_is_blank, shape_fault, tile_faults


class ReadBoard(NamedTuple):
    board: Board
    line: int
    role: str | None = None
    highest_was_blank: bool = False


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


class _Grid(NamedTuple):
    line: int
    shape: Shape
    cells: list[int]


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
            rows = [column] if _first_valid(iter([_one_line_grid(column, None)])) else rows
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
        return fits and (width != 2 or (index == 0 and _starts_with_board(rows[1:])))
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
    boards = _boards([_spread(row) for row in rows], shape) if rows else []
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


def _boards(rows: list[Row], shape: Shape | None) -> list[ReadBoard]:
    rows = _without_margins(rows)
    runs = [list(run) for _, run in groupby(rows, key=lambda row: len(row.cells))]
    readings = [_first_valid(_layouts(run, shape)) for run in runs]
    if all(readings):
        return [read for boards in readings for read in boards]
    return (shape and _first_valid(iter([_stream(rows, shape)]))) or _explain(rows, runs, readings, shape)


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop the empty cells that borders and trailing commas leave, and keep those that are the blank."""
    if not any(EMPTY in row.cells for row in rows):
        return rows
    marked = any(BLANK in row.cells for row in rows)
    spans = [[index for index, cell in enumerate(row.cells) if cell != EMPTY] or [0] for row in rows]
    if marked:
        return [
            Row(row.line, row.cells[span[0] : span[-1] + 1]) for row, span in zip(rows, spans, strict=True)
        ]
    first, end = min(span[0] for span in spans), max(span[-1] for span in spans) + 1
    if len(rows) == 1 and not _one_line_grid(Row(0, rows[0].cells[first:end]), None):
        return rows
    return [Row(row.line, row.cells[first:end]) for row in rows]


def _layouts(rows: list[Row], shape: Shape | None) -> Iterator[list[_Grid]]:
    """The ways in which rows of one width can be boards, the tallest boards first."""
    width = len(rows[0].cells)
    for height in range(min(len(rows), limits.BOARD_SIDE.most), 1, -1):
        if len(rows) % height == 0 and _starts_with_board(rows[:height]):
            yield _stacked(rows, height)
    yield [
        grid for row in rows for grid in _one_line_grid(row, shape) or [_Grid(row.line, Shape(1, width), [])]
    ]
    height, cols = shape or (len(rows), width // 2)
    if 2 <= cols < width and width % cols == 0 and len(rows) % height == 0:
        bands = [rows[top : top + height] for top in range(0, len(rows), height)]
        yield [
            _stacked([Row(row.line, row.cells[left : left + cols]) for row in band], height)[0]
            for band in bands
            for left in range(0, width, cols)
        ]


def _starts_with_board(rows: list[Row]) -> bool:
    grid = _stacked(rows, len(rows))[0]
    return as_board(grid.shape, grid.cells) is not None


def _stacked(rows: list[Row], height: int) -> list[_Grid]:
    shape = Shape(height, len(rows[0].cells))
    return [
        _Grid(rows[top].line, shape, [cell for row in rows[top : top + height] for cell in row.cells])
        for top in range(0, len(rows), height)
    ]


def _one_line_grid(row: Row, shape: Shape | None) -> list[_Grid]:
    """The board that a line holds, going by the number of its cells alone."""
    cells = row.cells
    side = math.isqrt(len(cells))
    if shape and len(cells) == shape.cells:
        return [_Grid(row.line, shape, cells)]
    if side > 1 and len(cells) == side * side:
        return [_Grid(row.line, Shape(side, side), cells)]
    if side > 1 and len(cells) == side * side + 1 and cells[0] == side:
        return [_Grid(row.line, Shape(side, side), cells[1:])]
    return []


def _stream(rows: list[Row], shape: Shape) -> list[_Grid]:
    """Boards of a known shape with line ends anywhere, as a judge's program reads them."""
    cells = [cell for row in rows for cell in row.cells]
    lines = [row.line for row in rows for _ in row.cells]
    return [
        _Grid(lines[first], shape, cells[first : first + shape.cells])
        for first in range(0, len(cells), shape.cells)
    ]


def _first_valid(layouts: Iterator[list[_Grid]]) -> list[ReadBoard]:
    for grids in layouts:
        boards = []
        for line, shape, cells in grids:
            board = None if shape_fault(shape) else as_board(shape, cells)
            if board is None:
                break
            boards.append(ReadBoard(board, line, None, highest_is_blank(cells)))
        else:
            return boards
    return []


def _explain(
    rows: list[Row], runs: list[list[Row]], readings: list[list[ReadBoard]], shape: Shape | None
) -> NoReturn:
    """Name the fault under the layout that the writer most likely meant."""
    run = runs[readings.index([])]
    width = len(run[0].cells)
    highest = sorted(cell for row in run for cell in row.cells)[len(run) * width * 3 // 4]
    one_a_line = bool(_one_line_grid(run[0], shape)) and (len(run) == 1 or highest <= width)
    if len(runs) > 1 and not (one_a_line and len(run) == 1 and width > 4):
        _refuse_ragged(rows)
    if len(run) == 1 and not one_a_line:
        needed = f"a {shape} board has {shape.cells}" if shape else "no square board has that many"
        raise InputError(
            f"Line {run[0].line} has {width} tile{'s' * (width != 1)}, and {needed}."
            + " If none is missing or extra, part the rows with / or with line ends." * (shape is None)
        )
    if one_a_line:
        grids = [grid for row in run for grid in _one_line_grid(row, shape)]
    else:
        height = shape.rows if shape else width
        stacked = len(run) > height and len(run) % height == 0 and highest < height * width
        grids = _stacked(run, height if stacked else len(run))
    grid = next((g for g in grids if shape_fault(g.shape) or not as_board(g.shape, g.cells)), grids[0])
    fault = shape_fault(grid.shape) or "; ".join(tile_faults(grid.shape, grid.cells))
    raise InputError(f"Line {grid.line}: {fault}." if grid.line > 1 else f"{fault[:1].upper()}{fault[1:]}.")


def _refuse_ragged(rows: list[Row]) -> NoReturn:
    widths = Counter(len(row.cells) for row in rows)
    usual = max(rows, key=lambda row: (widths[len(row.cells)], len(row.cells) == len(rows)))
    odd = next(row for row in rows if len(row.cells) != len(usual.cells))
    on_one_line = rows[0].line == rows[-1].line
    here, there = (
        f"row {rows.index(row) + 1}" if on_one_line else f"line {row.line}" for row in (odd, usual)
    )
    raise InputError(
        f"{here.capitalize()} has {len(odd.cells)} cell{'s' * (len(odd.cells) != 1)}, but {there} has "
        f"{len(usual.cells)}. Rows must be equally long; mark the blank with 0."
    )
