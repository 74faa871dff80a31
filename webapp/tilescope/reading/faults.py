"""Explains why some lines of tiles are no board, assuming the layout that the writer most likely meant."""

import re
from collections import Counter
from math import isqrt

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.reading.lines import (
    EMPTY,
    FEWEST_UNSPACED,
    MOST_UNSPACED,
    SPREADSHEET_ERROR,
    Line,
    unspaced_cells,
)
from tilescope.reading.tiles import is_permutation
from tilescope.wording import listed, plural

_NEARLY_ALL = 0.7
"""A line with over this share of a board's tiles is taken for a whole board with a slip, and no row."""


def shape_fault(shape: Shape) -> str | None:
    """Say why no board can have this shape, or return None if one can."""
    if min(shape) < 2:
        return f"a board needs at least 2 rows and 2 columns, and this is {shape}"
    if max(shape) > limits.BOARD_SIDE.most:
        return f"this is {shape}: {limits.BOARD_SIDE.refusal(max(shape)).rstrip('.')}"
    return None


def tile_faults(shape: Shape, cells: list[int]) -> str:
    """Say which tiles are repeated, too large or missing, and where to look."""
    tiles = [max(cell, 0) for cell in cells]
    counts = Counter(tiles)

    def name(tile: int) -> str:
        return str(tile) if tile else "the blank"

    repeated = [tile for tile, count in counts.items() if count > 1 and tile < shape.cells]
    strangers = [tile for tile in counts if tile >= shape.cells]
    missing = [name(tile) for tile in range(shape.cells) if tile not in counts]
    faults = [
        f"{name(tile)} appears {'twice' if counts[tile] == 2 else f'{counts[tile]} times'}"
        for tile in repeated[:3]
    ]
    faults += [f"{tile} is too large for a {shape} board" for tile in strangers[:3]]
    if missing:
        faults.append(f"{_first_few(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    if repeated or strangers:
        suspect = (repeated or strangers)[0]
        where = [divmod(cell, shape.cols) for cell, tile in enumerate(tiles) if tile == suspect]
        faults[-1] += f" (look at {_first_few([f'row {row + 1} column {col + 1}' for row, col in where])})"
    return "; ".join(faults) or "these tiles do not stand as one board does"


def _first_few(names: list[str]) -> str:
    return listed(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])


def word_fault(line: Line, word: str, shape: Shape | None) -> InputError:
    """Make the error for a word that stands where a tile or a board should."""
    cells = unspaced_cells(word)
    if SPREADSHEET_ERROR.fullmatch(word):
        return InputError(f"Line {line.number}: “{word.upper()}” is a spreadsheet's error, not a tile.")
    if word.isdecimal() and len(word) > MOST_UNSPACED:
        return InputError(f"Line {line.number}: tiles above 9 need spaces or commas between them.")
    if word.isdecimal() and len(cells) >= FEWEST_UNSPACED:
        return _error(_flat_fault(line, cells, shape), line.number)
    if re.fullmatch(r"[-−–]\d[\d.]*", word):
        fault = "is negative; tiles count from 1, and the blank is 0"
    elif re.fullmatch(r"\d*\.\d+", word):
        fault = "is not a whole number"
    else:
        fault = "is not a tile or a mark for the blank"
    return InputError(f"Line {line.number}: “{word[:24]}” {fault}.")


def explain(block: list[Line], shape: Shape | None, is_among_others: bool) -> InputError:
    """Make the error for a broken board, from the first line at fault and those under it.

    `shape` is that of the other boards in the text.
    """
    first = block[0]
    is_one_line = _is_meant_as_whole_board(block, shape)
    block = [first] if is_one_line else block[: shape.rows if shape else None]
    full = (shape or Shape(3, 3)).cells if is_one_line else max(len(line.cells) for line in block)
    for line in block:
        if len(_without_margins(line)) != full and (word := _word_for_a_tile(line)):
            return word_fault(line, word, shape)
    if not is_one_line:
        named_rows = {f"line {line.number}": _trimmed_row(line, block) for line in block if line.cells}
        fault = _grid_fault(named_rows, shape)
    elif len(rows := _rows_within(first)) > 1:
        fault = _grid_fault({f"row {number}": row for number, row in enumerate(rows, 1)}, shape)
    else:
        fault = _flat_fault(first, _without_margins(first), shape)
    return _error(fault, first.number if is_among_others or first.number > 1 else None)


def _error(fault: str, line: int | None) -> InputError:
    """Make a sentence of the fault, with the line's number in front unless it names a line itself."""
    if line and not fault.startswith("line"):
        fault = f"line {line}: {fault}"
    return InputError(f"{fault[:1].upper()}{fault[1:]}.")


def _is_meant_as_whole_board(block: list[Line], shape: Shape | None) -> bool:
    """Say whether the first line is a board on its own, and not the top row of one."""
    cells, below = _without_margins(block[0]), [line for line in block[1:] if line.cells]
    if not cells or not below or len(_rows_within(block[0])) > 1:
        return True
    if shape and len(cells) > max(shape.cols + 1, _NEARLY_ALL * shape.cells):
        return True
    # The rows of one board share no tiles, where two boards share them all.
    return len(cells) > 4 and len(set(cells) & set(below[0].cells)) > _NEARLY_ALL * len(cells)


def _word_for_a_tile(line: Line) -> str | None:
    """Find the word that seems to stand for a tile, and is no label or remark."""
    words = [word for word in line.words if word not in ":=+"]
    numbers = [word for word in words if re.match(r"-?\d", word)]
    is_label = len(words) < len(line.words) or len(words) > 2
    return next(iter(numbers if is_label else numbers + words), None)


def _trimmed_row(line: Line, block: list[Line]) -> list[int]:
    """Drop the columns that are empty in every row. If the rows are uneven, drop this line's margins."""
    rows = [other.cells for other in block if other.cells]
    if len(set(map(len, rows))) > 1:
        return _without_margins(line)
    columns = zip(*rows, strict=True)
    return [cell for cell, column in zip(line.cells, columns, strict=True) if set(column) != {EMPTY}]


def _without_margins(line: Line) -> list[int]:
    filled = [at for at, cell in enumerate(line.cells) if cell != EMPTY]
    return line.cells[filled[0] : filled[-1] + 1] if filled else []


def _rows_within(line: Line) -> list[list[int]]:
    """Split a board on one line into its rows, at slashes or closing brackets."""
    rows: list[list[int]] = [[]]
    for cell, gap in zip(line.cells, ["", *line.gaps()], strict=False):
        if "/" in gap or ("]" in gap and "," in gap and cell != EMPTY):
            rows.append([])
        rows[-1].append(cell)
    return rows


def _flat_fault(line: Line, cells: list[int], shape: Shape | None) -> str:
    """Say what is wrong with a board whose tiles come with no rows."""
    side = isqrt(len(cells))
    if shape and len(cells) > shape.cells:
        cells = _likeliest_board(cells, shape.cells)
    elif not shape and side > 1 and side * side == len(cells):
        shape = Shape(side, side)
    if shape and shape.cells == len(cells):
        return shape_fault(shape) or tile_faults(shape, cells)
    counted = f"line {line.number} has {plural(len(cells), 'tile')}, and"
    if sorted(cells) == list(range(1, 9)):
        return f"{counted} no blank. A spreadsheet drops a leading 0 unless the cell is formatted as text"
    if shape:
        return f"{counted} a {shape} board has {shape.cells}"
    advice = "If none is missing or extra, part the rows with / or with line ends"
    return f"{counted} no square board has that many. {advice}"


def _likeliest_board(cells: list[int], size: int) -> list[int]:
    """Cut the cells into boards, after any ids, and return the first broken one, or else all the cells."""
    windows = [cells[at : at + size] for at in range(len(cells) % size, len(cells), size)]
    return next((window for window in windows if not is_permutation(window)), cells)


def _grid_fault(rows: dict[str, list[int]], others: Shape | None) -> str:
    """Say what is wrong with a board in rows. Each row's key is its name in the message, such as "line 3"."""
    widths = Counter(map(len, rows.values()))
    usual = max(rows, key=lambda name: (widths[len(rows[name])], len(rows[name]) == len(rows)))
    width = len(rows[usual])
    for name, row in rows.items():
        if len(row) != width:
            advice = "Rows must be equally long; mark the blank with 0"
            return f"{name} has {plural(len(row), 'cell')}, but {usual} has {width}. {advice}"
    if others and width == others.cols and len(rows) < others.rows:
        return f"this board has {plural(len(rows), 'row')}, and a {others} board has {others.rows}"
    shape, cells = Shape(len(rows), width), [cell for row in rows.values() for cell in row]
    # If three quarters of the tiles fit a square board, these are several such, stacked or side by side.
    side = min(shape)
    if side > 1 and max(shape) % side == 0 and sorted(cells)[len(cells) * 3 // 4] < side * side:
        columns = range(0, width, side)
        squares = [cell for left in columns for row in rows.values() for cell in row[left : left + side]]
        shape = Shape(side, side)
        cells = _likeliest_board(squares, shape.cells)[: shape.cells]
    return shape_fault(shape) or tile_faults(shape, cells)
