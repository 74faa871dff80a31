"""Where boards stand in lines of cells: a board is a window that holds each tile once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, pairwise
from math import isqrt
from typing import NamedTuple

from webapp import limits
from webapp.puzzle.board import Board, Shape
from webapp.puzzle.lines import EMPTY, MARK, WORD, Line, delimiter, is_permutation

_MOST = limits.BOARD_SIDE.most
_NEIGHBOURS = 3
_NO_CELLS = range(0)

Row = list[int]
"""For each column of a grid, which of a line's cells stands in it, or else one of these two."""
_GAP, _TEXT = EMPTY, WORD


class Found(NamedTuple):
    board: Board
    first: int
    """Its first line, as an index into the lines."""
    places: list[range]
    """For each of its lines, which cells it takes."""
    doubt: str = ""

    @property
    def end(self) -> int:
        return self.first + len(self.places)


def boards_at(lines: list[Line], index: int, shape: Shape | None, is_settled: bool = False) -> list[Found]:
    """The boards that begin on this line.

    `shape` is for tiles that come with no rows. Once it `is_settled`, it is for grids among other cells too.
    """
    if len(lines[index].cells) < 2 and not lines[index].text.startswith(" "):
        return []
    if found := _whole_lines(lines, index):
        return found
    in_line = _in_line(lines, index, shape)
    if in_line and in_line[0].board.shape.cells > 4:
        return in_line
    # A row of larger boards can pass for a 2×2 board.
    heights = [shape.rows] if shape and is_settled else range(_MOST, 1, -1)
    in_columns = _in_columns(lines, index, heights)
    if in_columns and not (in_line and in_columns[0].board.shape.cells == 4):
        return in_columns
    return in_line


def same_again(lines: list[Line], index: int, last: Found) -> list[Found]:
    """A board on plain lines, laid out just as the last one. This spares a large batch all searching."""
    cells: list[int] = []
    for at, place in enumerate(last.places):
        if index + at == len(lines):
            return []
        line, model = lines[index + at], lines[last.first + at]
        if not (line.plain and len(line.cells) == len(place) and place.start == 0):
            return []
        if (at and line.after_gap != model.after_gap) or line.text.count("/") != model.text.count("/"):
            return []
        cells += line.cells
    shape, end = last.board.shape, index + len(last.places)
    may_go_on = shape.rows != shape.cols or (
        end < len(lines) and max(lines[end].cells, default=0) >= len(cells)
    )
    return [_found(shape, cells, index, last.places)] if not may_go_on and is_permutation(cells) else []


def _found(shape: Shape, cells: list[int], first: int, places: list[range], doubt: str = "") -> Found:
    lowest = min(cells)
    if lowest > 0:
        doubt = f"No blank was marked, so {len(cells)} is read as the blank."
    if lowest != 0:
        cells = [cell if 0 < cell < len(cells) else 0 for cell in cells]
    return Found(Board(shape, bytes(cells)), first, places, doubt)


def _tiles_present(cells: list[int]) -> int:
    """The size of the largest board that these cells could hold."""
    present = set(cells)
    return next(tile for tile in count(1) if tile not in present)


def _band(lines: list[Line], index: int) -> Iterator[int]:
    """The lines that can be rows of one grid: evenly spaced, with only drawn borders between them."""
    rows, spaced = 0, None
    for at in range(index, min(index + 3 * _MOST, len(lines))):
        line = lines[at]
        if not line.cells:
            if line.is_prose:
                return
            continue
        if rows == 1:
            spaced = line.after_gap
        if rows == _MOST or (rows > 1 and line.after_gap != spaced):
            return
        rows += 1
        yield at


def _places(taken: dict[int, range]) -> list[range]:
    return [taken.get(at, _NO_CELLS) for at in range(min(taken), max(taken) + 1)]


def _whole_lines(lines: list[Line], index: int) -> list[Found]:
    """The tallest board whose rows are whole lines."""
    width = len(lines[index].cells)
    cells: list[int] = []
    rows: list[int] = []
    height = 0
    if not 2 <= width <= _MOST or (
        index + 1 < len(lines) and lines[index].cells[0] in lines[index + 1].cells
    ):
        return []
    for at in _band(lines, index):
        row = lines[at].cells
        if len(row) != width or (cells and row[0] in cells):
            break
        cells += row
        rows.append(at)
        if len(rows) > 1 and is_permutation(cells):
            height = len(rows)
    if not height:
        return []
    places = _places(dict.fromkeys(rows[:height], range(width)))
    return [_found(Shape(height, width), cells[: height * width], index, places)]


def _in_line(lines: list[Line], index: int, shape: Shape | None) -> list[Found]:
    """Boards that each stand within the line, with perhaps an id or scores beside them."""
    line = lines[index]
    if line.plain and is_permutation(line.cells) and (fitting := _shape_by_gaps(tuple(line.gaps()), shape)):
        return [_found(fitting, line.cells, index, [range(len(line.cells))])]
    most = _tiles_present(line.cells)
    sizes = {*range(most - 3, most + 1), isqrt(most) ** 2, shape.cells if shape else 0}
    for size in sorted((size for size in sizes if 4 <= size <= most), reverse=True):
        if found := _windows_of_size(lines, index, size, shape):
            return found
    return []


def _flat_shape(size: int, shape: Shape | None) -> Shape | None:
    if shape and shape.cells == size:
        return shape
    side = isqrt(size)
    return Shape(side, side) if side * side == size and 2 <= side <= _MOST else None


def _solid(line: Line) -> list[int]:
    """Which cells count. Beside a written blank, empty fields are margins; beside a 0, so are signs."""
    cells = line.cells
    least = EMPTY
    if cells.count(0) + cells.count(MARK) >= cells.count(1) - 1 and (0 in cells or MARK in cells):
        least = 0 if 0 in cells and cells.count(0) >= cells.count(2) else MARK
    return [at for at, cell in enumerate(cells) if cell >= least]


def _offsets(cells: list[int], size: int) -> list[int]:
    has_blank = any(cell in (0, MARK) for cell in cells) and len(cells) > size
    windows = ((at, cells[at : at + size]) for at in range(len(cells) - size + 1))
    return [at for at, window in windows if is_permutation(window) and not (has_blank and min(window) > 0)]


def _windows_of_size(lines: list[Line], index: int, size: int, shape: Shape | None) -> list[Found]:
    line = lines[index]
    solid = _solid(line)
    cells = [line.cells[at] for at in solid]
    gaps = tuple(line.text[line.tokens[a].end : line.tokens[b].start] for a, b in pairwise(solid))
    edges = ["|", *gaps, "|"]
    shapes = {
        at: fitting
        for at in _offsets(cells, size)
        if edges[at] and edges[at + size] and (fitting := _shape_by_gaps(gaps[at : at + size - 1], shape))
    }
    if not shapes:
        return []
    # The lines of a table keep their boards in the same columns.
    alike = _lines_alike(lines, index, len(cells)) if len(cells) % size else []
    ballots = [offsets for other in alike if (offsets := _offsets(other, size))]
    votes = Counter(at for offsets in ballots for at in offsets)

    def rank(at: int) -> tuple[int, int, bool]:
        follows_id = (at - min(len(cells) % size, 1)) % size == 0
        return -votes[at], len(set(gaps[at : at + size - 1])), not follows_id

    taken: set[int] = set()
    chosen = []
    for at in sorted(shapes, key=rank):
        if 2 * votes[at] >= len(ballots) and taken.isdisjoint(range(at, at + size)):
            taken.update(range(at, at + size))
            chosen.append(at)
    spare = [at for at, cell in enumerate(cells) if at not in taken and cell >= 0]
    if not chosen or len(spare) >= size - 2:
        return []
    inner, row_end = gaps[chosen[0]], gaps[chosen[0] + shapes[chosen[0]].cols - 1]
    if len(spare) > 1 and row_end != inner and row_end in (edges[chosen[0]], edges[chosen[0] + size]):
        return []  # These are rows of a larger board.
    is_size = spare == [0] and cells[0] ** 2 == size
    set_apart = any(edges[at] != inner for at in (chosen[0], chosen[0] + size) if 0 < at < len(cells))
    has_header = index > 0 and lines[index - 1].is_prose and delimiter(line.text) in lines[index - 1].text
    if spare and not is_size:
        if not (set_apart or has_header or line.words or len(ballots) > 1):
            return []
        if all(map(is_permutation, alike)) and alike and (len(spare) > 1 or not set_apart):
            return []

    def found(at: int) -> Found:
        return _found(shapes[at], cells[at : at + size], index, [range(solid[at], solid[at + size - 1] + 1)])

    boards = [found(at) for at in sorted(chosen)]
    rivals = [at for at in shapes if at != chosen[0] and rank(at)[:2] == rank(chosen[0])[:2]]
    if len(boards) == 1 and rivals and not is_size:
        doubt = f"Line {line.number} is read as {boards[0].board}, but could be {found(rivals[0]).board}."
        return [boards[0]._replace(doubt=doubt)]
    return boards


def _lines_alike(lines: list[Line], index: int, width: int) -> list[list[int]]:
    near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    rows = ([line.cells[at] for at in _solid(line)] for line in near)
    return [row for row in rows if len(row) == width]


@lru_cache(256)
def _shape_by_gaps(gaps: tuple[str, ...], shape: Shape | None) -> Shape | None:
    """Rows end where something else than usual parts two cells."""
    size = len(gaps) + 1
    kinds = [gap.strip(" \"'") if gap.strip(" \"'") else gap[:1] and " " for gap in gaps]
    if mark := next((mark for mark in "/;|" if mark in kinds and mark != kinds[0]), None):
        kinds = [kind if kind == mark else "," for kind in kinds]
    ends = [at for at, kind in enumerate(kinds, 1) if kind != kinds[0]]
    is_regular = len({re.sub(r"\d", "", kinds[at - 1]) for at in ends}) == 1
    if (
        is_regular
        and not kinds[ends[0] - 1].strip(" ,;|\t").isalpha()
        and size % ends[0] == 0
        and ends == list(range(ends[0], size, ends[0]))
    ):
        rows, cols = size // ends[0], ends[0]
        return Shape(rows, cols) if max(rows, cols) <= _MOST else None
    is_ragged = ends and any(kind.strip(" ,;|\t") for kind in kinds)
    return None if is_ragged else _flat_shape(size, shape)


def _in_columns(lines: list[Line], index: int, heights: Iterable[int]) -> list[Found]:
    """Grids that share their lines with margins, labels or each other."""
    band = list(_band(lines, index))
    for height in heights:
        rows = [lines[at] for at in band[:height]]
        most = _tiles_present([cell for line in rows for cell in line.cells])
        # The numbers of the rows can look like further tiles.
        for width in (most // height, most // height - 1) if len(rows) == height else ():
            if 2 <= width <= min(_MOST, *(len(line.cells) + 1 for line in rows)):
                for columns in _alignments(rows):
                    if found := _grids(rows, band, columns, Shape(height, width)):
                        return found
    return []


def _alignments(rows: list[Line]) -> Iterator[list[Row]]:
    """The ways to put the cells of these lines under each other."""
    if len({len(line.cells) for line in rows}) == 1:
        yield [list(range(len(line.cells))) for line in rows]
    spans = [_spans(line) for line in rows]
    columns: list[tuple[int, int]] = []
    for start, end in sorted(span for row in spans for span in row):
        if columns and start < columns[-1][1]:
            columns[-1] = columns[-1][0], max(end, columns[-1][1])
        else:
            columns.append((start, end))
    column_of = {x: at for at, column in enumerate(columns) for x in range(*column)}
    placed = [{column_of[start]: at for at, (start, _) in enumerate(row)} for row in spans]
    if all(len(row) == len(line.cells) for row, line in zip(placed, rows, strict=True)):
        yield [
            [row.get(at, _GAP if _is_gap(line, *column) else _TEXT) for at, column in enumerate(columns)]
            for row, line in zip(placed, rows, strict=True)
        ]
    for least in (MARK, 0):
        solid: list[Row] = [[at for at, cell in enumerate(line.cells) if cell >= least] for line in rows]
        width = min(map(len, solid))
        yield [row[:width] for row in solid]
        yield [row[len(row) - width :] for row in solid]


def _is_gap(line: Line, start: int, end: int) -> bool:
    return not _has_fields(line) and line.text[start:end].isspace()


def _has_fields(line: Line) -> bool:
    bar = delimiter(line.text)
    return bar in line.text and all(bar in gap for gap in line.gaps())


def _spans(line: Line) -> list[tuple[int, int]]:
    """Where each cell stands: in which field if the line has fields, or else in which characters."""
    bar = delimiter(line.text)
    if not _has_fields(line):
        return [(token.start, max(token.end, token.start + 1)) for token in line.tokens]
    field, spans = line.text.count(bar, 0, line.tokens[0].start), []
    for gap in ["", *line.gaps()]:
        field += gap.count(bar)
        spans.append((field, field + 1))
    return spans


def _grids(rows: list[Line], band: list[int], columns: list[Row], shape: Shape) -> list[Found]:
    table = [
        [line.cells[at] if at >= 0 else at for at in row] for line, row in zip(rows, columns, strict=True)
    ]
    has_blank = any(cell in (0, MARK) for row in table for cell in row)
    found, left = [], 0
    spare = [{at for at, cell in enumerate(line.cells) if cell >= 0} for line in rows]
    while left + shape.cols <= min(map(len, table)):
        cells = [cell for row in table for cell in row[left : left + shape.cols]]
        if WORD in cells or not is_permutation(cells) or (has_blank and min(cells) > 0):
            left += 1
            continue
        taken = [[at for at in row[left : left + shape.cols] if at >= 0] for row in columns]
        places = [range(row[0], row[-1] + 1) for row in taken]
        found.append(_found(shape, cells, band[0], _places(dict(zip(band, places, strict=False)))))
        for unused, place in zip(spare, places, strict=True):
            unused.difference_update(place)
        left += shape.cols
    return found if found and 2 * sum(map(len, spare)) <= shape.cells and _are_labels(rows, spare) else []


def _are_labels(rows: list[Line], spare: list[set[int]]) -> bool:
    """Numbers beside a grid must number its rows, or be few and set apart from its tiles."""
    if all(unused == {0} for unused in spare):
        return all(below.cells[0] == above.cells[0] + 1 for above, below in pairwise(rows))
    in_fields = len({len(line.cells) for line in rows}) == 1 and spare[0] == {0} and not any(spare[1:])
    return all(
        not unused or (len(unused) <= 3 and (in_fields or len(set(line.gaps())) > 1 or line.is_prose))
        for line, unused in zip(rows, spare, strict=True)
    )


def boards_in_stream(lines: list[Line], index: int, shape: Shape | None) -> list[Found]:
    """Boards with line ends anywhere, as a judge's program reads them. With no shape, a tile a line."""
    cells: list[int] = []
    owners: list[tuple[int, int]] = []
    found: list[Found] = []
    square: list[Found] = []
    for at in range(index, len(lines)):
        line, number = lines[at], lines[at].lone_number
        row = [number] if number is not None and number <= _MOST**2 and len(line.cells) < 3 else line.cells
        if line.words or not row or (len(row) > 1 and not shape):
            break
        for place, cell in enumerate(row):
            if cell in cells or len(cells) > _MOST**2:
                return square
            cells.append(cell)
            owners.append((at, place))
            fitting = _flat_shape(len(cells), shape)
            if fitting and fitting == (shape or fitting) and is_permutation(cells):
                square = [_found(fitting, cells, owners[0][0], _streamed(lines, owners, len(row) == 1))]
                if shape:
                    found, square, cells, owners = [*found, *square], [], [], []
        if not cells:
            return found
    return square


def _streamed(lines: list[Line], owners: list[tuple[int, int]], a_tile_a_line: bool) -> list[range]:
    taken: dict[int, range] = {}
    for at, place in owners:
        end = len(lines[at].cells) if a_tile_a_line else place + 1
        taken[at] = range(taken[at].start if at in taken else place, end)
    return _places(taken)
