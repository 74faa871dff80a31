"""How rows of cells can be cut into boards, and what to say when they cannot."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, NoReturn

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import Board, Shape
from webapp.puzzle.rows import BLANK, EMPTY, Row
from webapp.puzzle.tiles import as_board, highest_is_blank, shape_fault, tile_faults


class ReadBoard(NamedTuple):
    board: Board
    line: int
    role: str | None = None
    highest_was_blank: bool = False


class _Grid(NamedTuple):
    line: int
    shape: Shape
    cells: list[int]


def boards_in(rows: list[Row], shape: Shape | None) -> list[ReadBoard]:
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
        if len(rows) % height == 0 and is_board(rows[:height]):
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


def is_board(rows: list[Row]) -> bool:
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


def is_one_line_board(row: Row) -> bool:
    return bool(_first_valid(iter([_one_line_grid(row, None)])))
