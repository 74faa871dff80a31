"""Why lines of tiles are no board, said under the layout that the writer most likely meant."""

import re
from collections import Counter
from math import isqrt

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import Shape
from webapp.puzzle.lines import EMPTY, SPREADSHEET_ERROR, Line, is_permutation, unspaced_cells
from webapp.wording import listed, plural


def shape_fault(shape: Shape) -> str | None:
    if min(shape) < 2:
        return f"a board needs at least 2 rows and 2 columns, and this is {shape}"
    if max(shape) > limits.BOARD_SIDE.most:
        return f"this is {shape}: {limits.BOARD_SIDE.refusal(max(shape)).rstrip('.')}"
    return None


def tile_faults(shape: Shape, cells: list[int]) -> str:
    """What is wrong with these tiles, each cause with its place."""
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
        faults.append(f"{_some(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    for suspect in [*repeated, *strangers][:1]:
        places = [divmod(cell, shape.cols) for cell, tile in enumerate(tiles) if tile == suspect]
        faults[-1] += f" (look at {_some([f'row {row + 1} column {col + 1}' for row, col in places])})"
    return "; ".join(faults) or "these tiles do not stand as one board does"


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])


def word_fault(line: Line, word: str, shape: Shape | None) -> InputError:
    cells = unspaced_cells(word)
    if SPREADSHEET_ERROR.fullmatch(word):
        return InputError(f"Line {line.number}: “{word.upper()}” is a spreadsheet's error, not a tile.")
    if word.isdecimal() and len(word) > 10:
        return InputError(f"Line {line.number}: tiles above 9 need spaces or commas between them.")
    if word.isdecimal() and len(cells) > 5:
        return InputError(_flat_fault(line, cells, shape))
    if re.fullmatch(r"[-−–]\d[\d.]*", word):
        fault = "is negative; tiles count from 1, and the blank is 0"
    elif re.fullmatch(r"\d*\.\d+", word):
        fault = "is not a whole number"
    else:
        fault = "is not a tile or a mark for the blank"
    return InputError(f"Line {line.number}: “{word[:24]}” {fault}.")


def explain(block: list[Line], shape: Shape | None) -> InputError:
    """`block` is the first line at fault and those right under it. `shape` is that of the other boards."""
    first = block[0]
    cells = _without_margins(first)
    rows = _rows_within(first)
    below = [line for line in block[1:] if line.cells]
    stands_alone = (
        len(rows) > 1
        or not below
        or (shape is not None and len(cells) > shape.cols + 1 and len(cells) > 0.7 * shape.cells)
        or (len(cells) > 4 and len(set(cells) & set(below[0].cells)) > 0.7 * len(cells))
    )
    if stands_alone:
        block = [first]
    elif shape:
        block = block[: shape.rows]
    widest = max(len(line.cells) for line in block)
    for line in block:
        strange = [word for word in line.words if word not in ":=+"]
        is_label = any(word in ":=" for word in line.words) or len(strange) > 2
        errors = [word for word in strange if SPREADSHEET_ERROR.fullmatch(word) or re.match(r"-?\d", word)]
        is_short = len(line.cells) < widest or (stands_alone and len(cells) != (shape or Shape(3, 3)).cells)
        if strange and is_short and (errors or not is_label):
            return word_fault(line, (errors or strange)[0], shape)
    if stands_alone and len(rows) == 1:
        return InputError(_flat_fault(first, cells, shape))
    if stands_alone:
        return InputError(_grid_fault(first, [(f"row {n}", row) for n, row in enumerate(rows, 1)]))
    named = [(f"line {line.number}", line.cells) for line in block if line.cells]
    if len({len(row) for _, row in named}) > 1 or any(row.count(EMPTY) > 1 for _, row in named):
        named = [(f"line {line.number}", _without_margins(line)) for line in block if line.cells]
    if shape and len(named) < shape.rows and all(len(row) == shape.cols for _, row in named):
        return InputError(
            f"Line {first.number}: this board has {len(named)} rows, and a {shape} board has {shape.rows}."
        )
    return InputError(_grid_fault(first, named))


def _without_margins(line: Line) -> list[int]:
    filled = [at for at, cell in enumerate(line.cells) if cell != EMPTY]
    return line.cells[filled[0] : filled[-1] + 1] if filled else []


def _rows_within(line: Line) -> list[list[int]]:
    rows: list[list[int]] = [[]]
    for cell, gap in zip(line.cells, ["", *line.gaps()], strict=False):
        if "/" in gap or ("]" in gap and "," in gap and cell != EMPTY):
            rows.append([])
        rows[-1].append(cell)
    return rows


def _flat_fault(line: Line, cells: list[int], shape: Shape | None) -> str:
    side = isqrt(len(cells))
    if shape and len(cells) > shape.cells:
        cells = _likeliest_board(cells, shape.cells)
    elif side > 1 and side * side == len(cells) and not (shape and shape.cells == len(cells)):
        shape = shape or Shape(side, side)
    if shape and shape.cells == len(cells):
        return _placed(line, shape_fault(shape) or tile_faults(shape, cells))
    counted = f"Line {line.number} has {plural(len(cells), 'tile')}, and "
    if sorted(cells) == list(range(1, 9)):
        return counted + "no blank. A spreadsheet drops a leading 0 unless the cell is formatted as text."
    if shape:
        return counted + f"a {shape} board has {shape.cells}."
    return (
        counted + "no square board has that many. If none is missing or extra, "
        "part the rows with / or with line ends."
    )


def _likeliest_board(cells: list[int], size: int) -> list[int]:
    """The broken board among ids and whole boards, or all the cells if there is none."""
    windows = [cells[at : at + size] for at in range(len(cells) % size, len(cells), size)]
    return next((window for window in windows if not is_permutation(window)), cells)


def _grid_fault(first: Line, rows: list[tuple[str, list[int]]]) -> str:
    widths = Counter(len(row) for _, row in rows)
    there, usual = max(rows, key=lambda row: (widths[len(row[1])], len(row[1]) == len(rows)))
    width = len(usual)
    for here, row in rows:
        if len(row) != width:
            place = (
                f"Line {first.number}: {here}"
                if here.startswith("row") and first.number > 1
                else here.capitalize()
            )
            return (
                f"{place} has {plural(len(row), 'cell')}, but {there} has {width}. "
                "Rows must be equally long; mark the blank with 0."
            )
    cells = [cell for _, row in rows for cell in row]
    shape, usual_tile = Shape(len(rows), width), sorted(cells)[len(cells) * 3 // 4]
    if shape.rows > width > 1 and shape.rows % width == 0 and usual_tile < width * width:
        shape = Shape(width, width)
        cells = _likeliest_board(cells, shape.cells)[: shape.cells]
    elif width == 2 * shape.rows and usual_tile < shape.rows**2:
        shape = Shape(shape.rows, shape.rows)
        halves = [
            cell for left in (0, shape.cols) for _, row in rows for cell in row[left : left + shape.cols]
        ]
        cells = _likeliest_board(halves, shape.cells)[: shape.cells]
    return _placed(first, shape_fault(shape) or tile_faults(shape, cells))


def _placed(line: Line, fault: str) -> str:
    return f"Line {line.number}: {fault}." if line.number > 1 else f"{fault[:1].upper()}{fault[1:]}."
