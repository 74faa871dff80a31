"""Finds the boards that each stand within one line, perhaps with an id or scores beside them."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import isqrt

from tilescope import limits
from tilescope.puzzle.board import Shape
from tilescope.reading.found import Found, flat_shape, most_cells
from tilescope.reading.lines import EMPTY, MARK, Line, delimiter, is_permutation, permutations_in

_NEIGHBOURS = 3
"""This many lines above a line, and as many below, vote on which columns hold its boards."""
_SEPARATORS = " ,;|\t"


def boards_in_line(lines: list[Line], index: int, known: Shape | None) -> list[Found]:
    line = lines[index]
    if line.plain and is_permutation(line.cells) and (shape := _shape_by_gaps(tuple(line.gaps()), known)):
        return [Found.of(shape, line.cells, index, [range(len(line.cells))])]
    # An id or a score can look like one more tile.
    most = most_cells(line.cells)
    sizes = {*range(most - 3, most + 1), isqrt(most) ** 2, known.cells if known else 0}
    for size in sorted((size for size in sizes if 4 <= size <= most), reverse=True):
        if _window_starts(line, size) and (found := _Windows(lines, index, size, known).boards()):
            return found
    return []


class _Windows:
    """A window is a run of a line's cells that could be a board. This chooses among those of one size."""

    def __init__(self, lines: list[Line], index: int, size: int, known: Shape | None) -> None:
        self.lines, self.index, self.size = lines, index, size
        line = self.line = lines[index]
        self.counted = _counted_cells(line)
        self.cells = [line.cells[at] for at in self.counted]
        tokens = [line.tokens[at] for at in self.counted]
        self.gaps = (" ", *(line.text[left.end : right.start] for left, right in pairwise(tokens)), " ")
        """These are the texts in front of each cell, and behind the last."""
        self.shapes = {
            at: shape
            for at in _window_starts(line, size)
            if self.gaps[at] and self.gaps[at + size] and (shape := _shape_by_gaps(self._inner(at), known))
        }
        # The lines of a table keep their boards in the same columns, so its other lines have a vote.
        near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        has_spare_cells = len(self.cells) % size
        alike = [other for other in near if len(_counted_cells(other)) == len(self.cells) and has_spare_cells]
        self.alike = [[other.cells[at] for at in _counted_cells(other)] for other in alike]
        self.ballots = [starts for other in alike if (starts := _window_starts(other, size))]
        self.votes = Counter(at for starts in self.ballots for at in starts)

    def _inner(self, at: int) -> tuple[str, ...]:
        return self.gaps[at + 1 : at + self.size]

    def _merit(self, at: int) -> tuple[int, int]:
        """Rank a window by its votes, and then by how evenly its cells are spaced."""
        return self.votes[at], -len(set(self._inner(at)))

    def _found(self, at: int) -> Found:
        span = range(self.counted[at], self.counted[at + self.size - 1] + 1)
        return Found.of(self.shapes[at], self.cells[at : at + self.size], self.index, [span])

    def boards(self) -> list[Found]:
        """Choose the best windows that do not overlap, provided that what they leave over is no tile."""
        ids = min(len(self.cells) % self.size, 1)
        free, chosen = set(range(len(self.cells))), []
        for at in sorted(self.shapes, key=lambda at: (self._merit(at), at % self.size == ids), reverse=True):
            if 2 * self.votes[at] >= len(self.ballots) and free.issuperset(range(at, at + self.size)):
                free.difference_update(range(at, at + self.size))
                chosen.append(at)
        spare = [at for at in free if self.cells[at] != EMPTY]
        is_side = spare == [0] and self.cells[0] ** 2 == self.size
        if not chosen or (spare and not is_side and not self._may_spare(spare, chosen)):
            return []
        boards = [self._found(at) for at in sorted(chosen)]
        if len(boards) > 1 or is_side:
            return boards
        if rivals := [
            at for at in self.shapes if at not in chosen and self._merit(at) == self._merit(chosen[0])
        ]:
            other = self._found(rivals[0]).board
            doubt = f"Line {self.line.number} is read as {boards[0].board}, but could be {other}."
            return [boards[0]._replace(doubt=doubt)]
        return boards

    def _may_spare(self, spare: list[int], chosen: list[int]) -> bool:
        """Say whether the numbers outside the chosen boards are plainly no tiles."""
        first, end = min(chosen), max(chosen) + self.size
        is_quoted = '"' in self.gaps[first] and '"' in self.gaps[end]
        if is_quoted and self.size > 8 and '"' not in "".join(self._inner(first)):
            return True  # It is one field of a table.
        inner, row_end = self.gaps[first + 1], self.gaps[first + self.shapes[first].cols]
        edges = [self.gaps[first]] if min(spare) < first else []
        edges += [self.gaps[end]] if max(spare) >= end else []
        are_more_rows = spare != [0] and row_end.strip() not in inner and any(row_end in gap for gap in edges)
        are_more_tiles = (
            len(spare) > 1 and is_permutation(self.cells) and all(map(is_permutation, self.alike))
        )
        is_untidy = row_end == inner and len({gap.strip(" ") for gap in self._inner(first)}) > 1
        if len(spare) >= self.size - 2 or are_more_rows or are_more_tiles or is_untidy:
            return False
        if all(gap != inner for gap in edges) or (spare == [0] and self.line.follows_word()):
            return True
        above, bar = self.lines[self.index - 1], delimiter(self.line.text)
        has_header = (
            self.index > 0 and above.is_prose and 0 < above.text.count(bar) == self.line.text.count(bar)
        )
        return has_header or (len(self.ballots) > 1 and not all(map(is_permutation, self.alike)))


# Each line is asked again by its neighbours.
@lru_cache(4 * _NEIGHBOURS)
def _counted_cells(line: Line) -> list[int]:
    """List the cells that may be tiles: no sign if each board has a 0, and no empty field beside signs."""
    cells = line.cells
    boards = max(min(cells.count(tile) for tile in (1, 2, 3)), 1)
    least = 0 if cells.count(0) >= boards else MARK if cells.count(MARK) >= boards else EMPTY
    return [at for at, cell in enumerate(cells) if cell >= least or line.is_surely_blank(at)]


@lru_cache(16 * _NEIGHBOURS)
def _window_starts(line: Line, size: int) -> list[int]:
    cells = [line.cells[at] for at in _counted_cells(line)]
    has_blank = 0 in cells or MARK in cells
    return list(permutations_in(cells, size, needs_blank=has_blank))


@lru_cache(256)
def _shape_by_gaps(gaps: tuple[str, ...], known: Shape | None) -> Shape | None:
    """Work out a board's shape from the texts between its cells: a row ends at an unusual separator."""
    size = len(gaps) + 1
    kinds = [re.sub(r"[\d\"' ]", "", gap.replace("\\n", "/")) or (" " if gap else "") for gap in gaps]
    if mark := next((mark for mark in "/;|" if mark in kinds and mark != kinds[0]), None):
        kinds = [kind if kind == mark else "," for kind in kinds]
    ends = {at: kind for at, kind in enumerate(kinds, 1) if kind != kinds[0]}
    if not ends:
        return flat_shape(size, known)
    cols = min(ends)
    is_stray_word = re.search(r"[^\W_]", ends[cols]) and not re.search(r"[:=(\[]", ends[cols])
    if size % cols == 0 and ends == dict.fromkeys(range(cols, size, cols), ends[cols]) and not is_stray_word:
        shape = Shape(size // cols, cols)
        return shape if max(shape) <= limits.BOARD_SIDE.most else None
    follows_id = kinds.count(kinds[0]) == 1 and len(set(kinds)) == 2
    is_only_untidy = not follows_id and not "".join(kinds).strip(_SEPARATORS)
    return flat_shape(size, known) if is_only_untidy else None
