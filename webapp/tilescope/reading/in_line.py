"""Finds the boards that each stand within one line, perhaps with an id or scores beside them."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import isqrt

from tilescope import limits
from tilescope.puzzle.board import Shape
from tilescope.reading.found import Found
from tilescope.reading.lines import EMPTY, MARK, Line, delimiter
from tilescope.reading.tiles import flat_shape, is_permutation, most_cells, permutations_in

_NEIGHBOURS = 3
"""This many lines above a line, and as many below, vote on which columns hold its boards."""
_MOST_LOOKALIKES = 3
"""Ids and scores beside a board can pass for this many more of its tiles."""


def boards_in_line(lines: list[Line], index: int, known: Shape | None) -> list[Found]:
    """Find the largest boards that stand within this line. `known` settles tiles that come with no rows."""
    line = lines[index]
    if is_permutation(line.cells) and (shape := _shape_by_gaps(tuple(line.gaps()), known)):
        return [Found.of(shape, line.cells, index, [range(len(line.cells))])]
    most = most_cells(line.cells)
    sizes = {*range(most - _MOST_LOOKALIKES, most + 1), isqrt(most) ** 2, known.cells if known else 0}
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
        tokens = map(line.tokens.__getitem__, self.counted)
        self.gaps = (" ", *[line.text[left.end : right.start] for left, right in pairwise(tokens)], " ")
        """These are the texts in front of each cell, and behind the last."""
        self.shapes = {
            at: shape
            for at in _window_starts(line, size)
            if self.gaps[at] and self.gaps[at + size] and (shape := _shape_by_gaps(self._inner(at), known))
        }
        # The lines of a table keep their boards in the same columns, so where cells are left over, they vote.
        near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1] if len(self.cells) % size else []
        alike = [other for other in near if len(_counted_cells(other)) == len(self.cells)]
        self.alike = [[other.cells[at] for at in _counted_cells(other)] for other in alike]
        self.ballots = [starts for other in alike if (starts := _window_starts(other, size))]
        self.votes = Counter(at for starts in self.ballots for at in starts)

    def _inner(self, at: int) -> tuple[str, ...]:
        """Give the gaps inside the window that begins here."""
        return self.gaps[at + 1 : at + self.size]

    def _found(self, at: int) -> Found:
        span = range(self.counted[at], self.counted[at + self.size - 1] + 1)
        return Found.of(self.shapes[at], self.cells[at : at + self.size], self.index, [span])

    def boards(self) -> list[Found]:
        """Choose the best windows that do not overlap, provided that what they leave over is no tile."""
        # The best has most votes, and then the most even gaps. Failing that, a first cell is an id.
        merits = {at: (self.votes.get(at, 0), -len(set(self._inner(at)))) for at in self.shapes}
        ids = min(len(self.cells) % self.size, 1)
        free, chosen = set(range(len(self.cells))), []
        for at in sorted(merits, key=lambda at: (merits[at], at % self.size == ids), reverse=True):
            window = range(at, at + self.size)
            if at in free and free.issuperset(window) and 2 * merits[at][0] >= len(self.ballots):
                free.difference_update(window)
                chosen.append(at)
        spare = [at for at in free if self.cells[at] != EMPTY]
        is_side = spare == [0] and self.cells[0] ** 2 == self.size
        if not chosen or (spare and not is_side and not self._are_no_tiles(spare, chosen)):
            return []
        boards = [self._found(at) for at in sorted(chosen)]
        if len(boards) == 1 and not is_side:
            best = merits.pop(chosen[0])
            if rivals := [self._found(at).board for at in merits if merits[at] == best]:
                doubt = f"Line {self.line.number} is read as {boards[0].board}, but could be {rivals[0]}."
                return [boards[0]._replace(doubt=doubt)]
        return boards

    def _are_no_tiles(self, spare: list[int], chosen: list[int]) -> bool:
        """Say whether the `spare` cells, outside the chosen windows, are plainly ids or scores."""
        first, end = min(chosen), max(chosen) + self.size
        is_quoted = '"' in self.gaps[first] and '"' in self.gaps[end]
        if is_quoted and self.size > 8 and '"' not in "".join(self._inner(first)):
            return True  # The board is one field of a table.
        usual, row_end = self.gaps[first + 1], self.gaps[first + self.shapes[first].cols]
        edges = [self.gaps[first]] if min(spare) < first else []
        edges += [self.gaps[end]] if max(spare) >= end else []
        are_nearly_a_board = len(spare) >= self.size - 2
        are_more_rows = spare != [0] and row_end.strip() not in usual and any(row_end in gap for gap in edges)
        are_all_tiles = len(spare) > 1 and all(map(is_permutation, [self.cells, *self.alike]))
        is_untidy = row_end == usual and len({gap.strip(" ") for gap in self._inner(first)}) > 1
        if are_nearly_a_board or are_more_rows or are_all_tiles or is_untidy:
            return False
        stand_apart = usual not in edges or (spare == [0] and self.line.follows_word())
        are_a_column = len(self.ballots) > 1 and not all(map(is_permutation, self.alike))
        return stand_apart or are_a_column or self._is_under_header()

    def _is_under_header(self) -> bool:
        above, bar = self.lines[self.index - 1], delimiter(self.line.text)
        return self.index > 0 and above.is_prose and 0 < above.text.count(bar) == self.line.text.count(bar)


# Each line is asked again by its neighbours.
@lru_cache(4 * _NEIGHBOURS)
def _counted_cells(line: Line) -> list[int]:
    """List by index the cells that may be tiles. A sign or an empty field is one only for want of a blank."""
    cells = line.cells
    boards = max(min(cells.count(tile) for tile in (1, 2, 3)), 1)
    least = next((blank for blank in (0, MARK) if cells.count(blank) >= boards), EMPTY)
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
    # Gaps are of one kind if they differ only in spaces, quotes and digits.
    kinds = [re.sub(r"[\d\"' ]", "", gap.replace("\\n", "/")) or (" " if gap else "") for gap in gaps]
    # Where one of these marks ends the rows, all other gaps are alike.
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
    # The gaps make no rows. Mixed separators are forgiven, unless the odd one sets off an id.
    follows_id = kinds.count(kinds[0]) == 1 and len(set(kinds)) == 2
    is_only_untidy = not follows_id and not "".join(kinds).strip(" ,;|\t")
    return flat_shape(size, known) if is_only_untidy else None
