"""Finds the boards that stand on several lines."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise

from tilescope import limits
from tilescope.puzzle.board import Shape
from tilescope.reading.found import TALLEST_BOARD, Found
from tilescope.reading.lines import EMPTY, MARK, WORD, Line, delimiter
from tilescope.reading.tiles import flat_shape, is_permutation, most_cells

_LONGEST_SIDE = limits.BOARD_SIDE.most

AlignedRow = list[int]
"""This gives the index of a line's cell in each column of a grid, or EMPTY or WORD where it has none."""


def _possible_rows(lines: list[Line], index: int) -> Iterator[tuple[int, Line]]:
    """Yield the lines from here on that could be the rows of one grid, each with its index."""
    for at, line in enumerate(lines[index : index + TALLEST_BOARD], index):
        if line.cells:
            yield at, line
        elif line.is_prose:
            return


def board_of_whole_lines(lines: list[Line], index: int) -> list[Found]:
    """Find the tallest board that begins on this line and has whole lines for its rows."""
    top, width = lines[index], len(lines[index].cells)
    if not 2 <= width <= _LONGEST_SIDE:
        return []
    cells: list[int] = []
    taken, found = {}, []
    for at, line in islice(_possible_rows(lines, index), _LONGEST_SIDE):
        if len(line.cells) != width or line.cells[0] in cells:
            break
        if line is not top and any(line.gaps()) != any(top.gaps()):
            break  # "12" is two tiles or one, but not both in one board.
        cells += line.cells
        taken[at] = range(width)
        if len(taken) > 1 and is_permutation(cells):
            found = [Found.on_lines(Shape(len(taken), width), cells, taken)]
    return found


def boards_in_columns(
    lines: list[Line], index: int, heights: Sequence[int], fewest_cells: int = 4
) -> list[Found]:
    """Find the grids that begin on this line and share their lines with margins, labels or each other."""
    possible = list(islice(_possible_rows(lines, index), min(max(heights), _LONGEST_SIDE)))
    # most[n] is the size of the largest board that the first n + 1 lines could hold.
    most = [most_cells(cells) for cells in accumulate(line.cells for _, line in possible)]
    for height in heights:
        widest = most[height - 1] // height if height <= len(possible) else 0
        if height * widest < fewest_cells:
            continue
        rows = dict(possible[:height])
        # One row may lack its blank, and the numbers of the rows can look like one more column of tiles.
        most_cols = min(_LONGEST_SIDE, min(len(line.cells) for line in rows.values()) + 1)
        widths = [cols for cols in (widest, widest - 1) if 2 <= cols <= most_cols]
        shapes = [Shape(height, cols) for cols in widths if height * cols >= fewest_cells]
        if not shapes or ("" in possible[0][1].gaps()) != ("" in possible[1][1].gaps()):
            continue
        for columns in _alignments(list(rows.values())):
            for shape in shapes:
                if found := _grids(rows, columns, shape):
                    return found
    return []


def _alignments(rows: list[Line]) -> Iterator[list[AlignedRow]]:
    """Yield each way to line the cells up: in order, by position, and flush left or right."""
    if len({len(line.cells) for line in rows}) == 1:
        yield [list(range(len(line.cells))) for line in rows]
    yield _by_position(rows)
    for least in (MARK, 0):
        solid = [[at for at, cell in enumerate(line.cells) if cell >= least] for line in rows]
        width = min(map(len, solid))
        yield [row[:width] for row in solid]
        yield [row[len(row) - width :] for row in solid]


def _by_position(rows: list[Line]) -> list[AlignedRow]:
    """Line the cells up by field if the lines have fields, or else by the characters that they cover."""
    fields = [_fields(line) for line in rows]
    if all(fields):
        return [[row.get(field, WORD) for field in range(max(map(max, fields)) + 1)] for row in fields]
    columns: list[range] = []  # Tokens that overlap are in one column.
    for start, end, _ in sorted(token for line in rows for token in line.tokens):
        if columns and start < columns[-1].stop:
            columns[-1] = range(columns[-1].start, max(end, columns[-1].stop))
        else:
            columns.append(range(start, max(end, start + 1)))
    column_at = {x: column for column in columns for x in column}
    aligned = []
    for line in rows:
        row = {
            column: EMPTY if line.text[column.start : column.stop].isspace() else WORD for column in columns
        }
        row |= {column_at[token.start]: at for at, token in enumerate(line.tokens)}
        aligned.append(list(row.values()))
    return aligned


def _fields(line: Line) -> dict[int, int]:
    """Map each field's number to the cell in it. The map is empty unless a delimiter parts all the cells."""
    bar = delimiter(line.text)
    steps = [gap.count(bar) for gap in line.gaps()]
    fields = accumulate(steps, initial=line.text.count(bar, 0, line.tokens[0].start))
    return {field: at for at, field in enumerate(fields)} if bar in line.text and all(steps) else {}


def _grids(rows: dict[int, Line], columns: list[AlignedRow], shape: Shape) -> list[Found]:
    """Slide a window of this shape along the aligned rows, and collect the boards that it finds."""
    lines = list(rows.values())
    table = [
        [line.cells[at] if at >= 0 else at for at in row] for line, row in zip(lines, columns, strict=True)
    ]
    has_blank = any(0 in line.cells or MARK in line.cells for line in lines)
    spare = [
        {at for at, cell in enumerate(line.cells) if cell >= 0 or line.is_surely_blank(at)} for line in lines
    ]
    found, left = [], 0
    while left + shape.cols <= len(table[0]):
        cells = [cell for row in table for cell in row[left : left + shape.cols]]
        if WORD in cells or not is_permutation(cells, needs_blank=has_blank):
            left += 1
            continue
        taken = [[at for at in row[left : left + shape.cols] if at >= 0] for row in columns]
        spans = {at: range(row[0], row[-1] + 1) for at, row in zip(rows, taken, strict=True)}
        found.append(Found.on_lines(shape, cells, spans))
        for unused, row in zip(spare, taken, strict=True):
            unused.difference_update(row)
        left += shape.cols
    are_few_spare = 2 * sum(map(len, spare)) <= shape.cells
    return found if are_few_spare and _are_labels(lines, spare) else []


def _are_labels(rows: list[Line], spare: list[set[int]]) -> bool:
    """Say whether the cells that a grid leaves over, given by their indexes in each row, are no tiles."""
    if all(unused == {0} for unused in spare):  # They may number the rows.
        return all(below.cells[0] == above.cells[0] + 1 for above, below in pairwise(rows))
    if spare[0] == {0} and not any(spare[1:]) and all(line.cells[0] == EMPTY for line in rows[1:]):
        return True  # It numbers the grid, in a column of its own.
    return all(map(_are_set_apart, rows, spare))


def _are_set_apart(line: Line, spare: set[int]) -> bool:
    """Say whether the spare cells of a row belong to a word, or stand further off than its tiles do."""
    if not spare or (spare == {0} and line.follows_word()):
        return True
    gaps = line.gaps()
    tiles = [at for at, cell in enumerate(line.cells) if cell != EMPTY and at not in spare]
    usual = gaps[tiles[0]] if len(tiles) > 1 else " "
    beside_tiles = [at for at in range(len(gaps)) if at in tiles or at + 1 in tiles]
    edges = [gaps[at] for at in beside_tiles if at in spare or at + 1 in spare]
    return bool(edges) and all(_is_wider(gap, usual) for gap in edges)


def _is_wider(gap: str, usual: str) -> bool:
    return gap.replace(" ", "") not in usual.replace(" ", "") or len(gap) > len(usual) + 1


def boards_in_stream(lines: list[Line], index: int, known: Shape | None) -> list[Found]:
    """Read a board whose lines may end anywhere. With no shape known, each line must hold one tile."""
    cells: list[int] = []
    taken: dict[int, range] = {}
    largest: list[Found] = []
    for at, line in enumerate(lines[index : index + _LONGEST_SIDE**2], index):
        number = line.lone_number  # Alone on its line, "12" was split into two cells.
        row = [number] if number is not None and len(line.cells) < 3 else line.cells
        if line.words or not row or (len(row) > 1 and not known) or not set(row).isdisjoint(cells):
            break
        cells += row
        taken[at] = range(len(line.cells))
        shape = flat_shape(len(cells), known)
        if shape and (shape == known or len(cells) == len(taken)) and is_permutation(cells):
            largest = [Found.on_lines(shape, cells, taken)]
    return largest


def same_again(lines: list[Line], last: Found) -> Iterator[Found]:
    """Yield the boards that follow `last` in the very same layout, which spares a large batch any search."""
    shape, height, width = last.board.shape, len(last.spans), len(last.spans[0])
    slashes = lines[last.first].text.count("/")
    # The top rows of a taller board could pass for one that is not square.
    if shape.rows != shape.cols or last.spans != [range(width)] * height:
        return
    for first in range(last.end, len(lines) - height + 1, height):
        cells: list[int] = []
        for line in lines[first : first + height]:
            if not line.plain or len(line.cells) != width or line.text.count("/") != slashes:
                return
            cells += line.cells
        below = lines[first + height].cells if first + height < len(lines) else None
        may_be_taller = below and below[0] > len(cells)
        if may_be_taller or not is_permutation(cells):
            return
        yield Found.of(shape, cells, first, last.spans)
