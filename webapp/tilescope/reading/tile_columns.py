"""Reads tables with a tile in each cell, by joining the columns of each board into one cell."""

import re
from collections import Counter
from itertools import chain, groupby
from math import isqrt
from typing import NamedTuple

from tilescope.puzzle.board import Shape
from tilescope.reading.labels import is_heading
from tilescope.reading.lines import WORD, cell_value
from tilescope.reading.tiles import is_permutation, most_cells, permutations_in

_FEWEST_TILES = 6
"""Fewer numbers in a row than this are too often a board by chance."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class TileSpans(NamedTuple):
    """A span is a run of columns that holds a board. A table whose boards are whole cells has none."""

    spans: list[range]
    are_grids: bool = False
    header: Row | None = None

    def join(self, rows: list[Row]) -> list[Row]:
        """Put each board's tiles into one cell."""
        blocks = _named_blocks(rows) if self.are_grids else ([row] for row in rows)
        return [_joined(block, self.spans, is_header=block[0] == self.header) for block in blocks]


def tile_spans(rows: list[Row], shape: Shape | None) -> TileSpans:
    """Decide from a table's first rows where its tiles stand."""
    if spans := _spans_of_flat_boards(rows, shape):
        return TileSpans(spans, header=_heading_row(rows, spans[0]))
    if spans := _spans_of_named_grids(rows):
        first, *below = _named_blocks(rows)[0]
        is_header = not below and all(map(first.cell, spans[0]))
        return TileSpans(spans, are_grids=True, header=first if is_header else None)
    return TileSpans([])


def _values(row: Row, span: range) -> list[int]:
    return [cell_value(row.cell(at)) for at in span]


def _joined(block: list[Row], spans: list[range], is_header: bool) -> Row:
    """Make one row of these, in which each span of columns is one cell."""
    cells = block[0].cells.copy()
    for span in reversed(spans):
        tiles = "/".join(" ".join(row.cell(at) or "_" for at in span) for row in block)
        text = "columns" if is_header else tiles
        cells[span.start : span.stop] = [text if text.strip("_ /") else ""]
    return Row(block[0].line, cells)


def _spans_of_flat_boards(rows: list[Row], shape: Shape | None) -> list[range]:
    """Find the runs of columns that hold a board in most rows, if other columns hold words."""
    # A column that is empty in every row is a margin, and holds no blank.
    width = max((at + 1 for row in rows for at, cell in enumerate(row.cells) if cell), default=0)
    as_written = [_values(row, range(width)) for row in rows]
    one_higher = [[value + 1 if value >= 0 else value for value in values] for values in as_written]
    # The tiles may count from 0 beside a marked blank, if more rows hold a board that way.
    ballots = max(_ballots(as_written, shape), _ballots(one_higher, shape), key=len)
    votes = Counter(chain(*ballots))

    def merit(span: range) -> tuple[int, int, int]:
        # Of two spans that fit as many rows, the board is under the headings that are alike, as t1 to t9 are.
        headings = {len(rows[0].cell(at).rstrip("0123456789")) for at in span}
        return votes[span], -len(headings), span.start

    spans: list[range] = []
    for span in sorted(votes, key=merit, reverse=True):
        if 2 * votes[span] >= len(ballots) and set(span).isdisjoint(chain(*spans)):
            spans.append(span)
    taken = set(chain(*spans))
    others = (cell for row in rows for at, cell in enumerate(row.cells) if at not in taken)
    has_words = any(re.search(r"[^\W\d_]", cell) for cell in others)
    return sorted(spans, key=min) if has_words else []


def _ballots(rows: list[list[int]], shape: Shape | None) -> list[list[range]]:
    """List the possible spans of each row that has any. The row votes for all of them."""
    return [spans for values in rows if (spans := _board_spans(values, shape))]


def _board_spans(values: list[int], shape: Shape | None) -> list[range]:
    """List the runs of a row's cells that could be a board."""
    most = most_cells(values)
    size = shape.cells if shape else isqrt(most) ** 2
    # An id and a score can look like two more tiles. Any more are the rest of a larger board.
    if size < _FEWEST_TILES or most > size + 2:
        return []
    spans = (range(at, at + size) for at in permutations_in(values, size, needs_blank=0 in values))
    return [span for span in spans if WORD not in values[span.start : span.stop]]


def _heading_row(rows: list[Row], span: range) -> Row | None:
    """Find the row that names or numbers the columns of tiles. Numbers alone can look like a board."""
    filled = [row for row in rows if sum(bool(row.cell(at)) for at in span) >= len(span) - 1]
    first, *body = filled
    values = _values(first, span)
    have_blanks = any(is_permutation(_values(row, span), needs_blank=True) for row in body)
    if have_blanks and values == list(range(1, len(span) + 1)):
        return first
    counts_up = values == list(range(values[0], values[0] + len(span)))
    has_heading = not first.cells[0] or any(map(is_heading, first.cells))
    return first if max(values) < 0 or (counts_up and has_heading) else None


def _named_blocks(rows: list[Row]) -> list[list[Row]]:
    """Group each row that has a name in its first cell with the nameless rows under it."""
    blocks: list[list[Row]] = []
    for row in rows:
        if row.cells[0] or not blocks:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def _spans_of_named_grids(rows: list[Row]) -> list[range]:
    """Find the runs of columns that hold a grid beside most names."""
    grids = [block for block in _named_blocks(rows) if len(block) > 1]
    body = list(chain(*grids))
    if 2 * len(body) <= len(rows):
        return []

    def holds_tiles(column: int) -> bool:
        return 2 * sum(row.cell(column).isdecimal() for row in body) >= len(body)

    def holds_boards(span: range) -> bool:
        boards = ([value for row in grid for value in _values(row, span)] for grid in grids)
        return len(span) > 1 and 2 * sum(map(is_permutation, boards)) >= len(grids)

    runs = (list(run) for is_tiles, run in groupby(range(len(body[0].cells)), holds_tiles) if is_tiles)
    spans = [range(run[0], run[-1] + 1) for run in runs]
    return spans if all(span.start and holds_boards(span) for span in spans) else []
