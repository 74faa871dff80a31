"""Finds the boards in a text, and accounts for every line that is in none.

Such a line is a size or a count, or is refused because it holds tiles, or is passed over.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tilescope import limits
from tilescope.errors import InputError, TooLargeError
from tilescope.puzzle.board import Shape
from tilescope.reading.faults import shape_fault
from tilescope.reading.found import TALLEST_BOARD, Found
from tilescope.reading.in_grids import board_of_whole_lines, boards_in_columns, boards_in_stream, same_again
from tilescope.reading.in_line import boards_in_line
from tilescope.reading.lines import FEWEST_UNSPACED, Line, split_lines
from tilescope.reading.numbering import renumberings
from tilescope.reading.tiles import is_counting
from tilescope.reading.unread_lines import refuse_stray_tiles
from tilescope.wording import plural

_LONGEST_PREAMBLE = 200
"""After so many lines with no board, grids among other cells are no longer tried in every height."""
_PATIENCE = 1000
"""After so many numbers outside the boards, a text that will be refused is not searched to its end."""
_EVERY_HEIGHT = range(limits.BOARD_SIDE.most, 1, -1)
_USUAL_HEIGHTS = (3, 4, 5)
_SIDES = re.compile(r"(?:size)?\W{0,9}(\d\d?)(?: ?[x×*] ?|[\s,;\"]{1,9})(\d\d?)[\s,;\")\]]*")


@dataclass
class Reading:
    """This is a text with the boards that were found in it."""

    text: str
    lines: list[Line]
    boards: list[Found] = field(default_factory=list)
    others: list[int] = field(default_factory=list)
    """These are the indexes of the lines that hold no board, size or count."""
    count: int | None = None
    """This is the number of puzzles, if a line above the boards gives it."""

    def line_number(self, found: Found) -> int:
        return self.lines[found.first].number

    @property
    def is_only_boards(self) -> bool:
        """Say whether the text holds nothing but tiles from its first board on, as a large batch does."""
        lines = self.lines[self.boards[0].first :]
        if self.others or not all(line.plain for line in lines):
            return False
        return sum(len(line.cells) for line in lines) == sum(len(found.board.tiles) for found in self.boards)


def read_boards(text: str, shape: Shape | None = None, limit: limits.Limit | None = None) -> Reading:
    """Read every board in the text. A known `shape` settles tiles that come with no rows."""
    lines = split_lines(text)
    try:
        return _read_lines(text, lines, shape, limit)
    except TooLargeError:
        raise
    except InputError:
        # The numbering is one for the whole text, so that a slip in one board never passes for another.
        for renumbered, note in renumberings(text, lines):
            with suppress(InputError):
                reading = _read_lines(text, renumbered, shape, limit)
                if not any(found.doubt for found in reading.boards):
                    reading.boards = [found._replace(doubt=note) for found in reading.boards]
                    return reading
        raise


def _read_lines(text: str, lines: list[Line], shape: Shape | None, limit: limits.Limit | None) -> Reading:
    reading = _find_boards(text, lines, shape, limit)
    wrong_count = _take_lone_numbers(reading)
    # A broken board makes the count wrong too, so it is blamed first.
    refuse_stray_tiles(lines, reading.boards, reading.others, shape)
    if not reading.boards:
        raise InputError("There is no board here. Write its tiles row by row, such as 1,2,3/4,5,6/7,8,0.")
    if wrong_count:
        place = f"Line {wrong_count.number}" if wrong_count.number > 1 else "The first line"
        raise InputError(
            f"{place} says {wrong_count.lone_number}, which is neither the size of the board nor the count: "
            f"{plural(len(reading.boards), 'board follows', 'boards follow')}."
        )
    return reading


def _find_boards(text: str, lines: list[Line], given: Shape | None, limit: limits.Limit | None) -> Reading:
    """Find the boards and the other lines. The `limit` is on puzzles, of up to two boards each."""
    reading, shape, index = Reading(text, lines), given, 0
    strays, stray_cells, patience = [], 0, _PATIENCE
    while index < len(lines):
        heights: Sequence[int] = _EVERY_HEIGHT
        if reading.boards or len(reading.others) > _LONGEST_PREAMBLE:
            heights = [*dict.fromkeys([shape.rows, *_USUAL_HEIGHTS])] if shape else _USUAL_HEIGHTS
        found = (
            _under_size_line(lines, index)
            or _boards_at(lines, index, shape, heights)
            or boards_in_stream(lines, index, given)
        )
        if found:
            reading.boards += [*found, *same_again(lines, found[-1])]
            shape, index = found[-1].board.shape, reading.boards[-1].end
            if limit and index < len(lines) and len(reading.boards) > 2 * limit.most:
                raise TooLargeError(f"At least {limit.refusal((len(reading.boards) + 1) // 2)}", "start")
            continue
        # A number alone may be a size or a count, but not two in a row.
        follows_number = reading.others[-1:] == [index - 1] and lines[index - 1].plain
        if len(lines[index].cells) > 1 or follows_number:
            strays.append(index)
            stray_cells += len(lines[index].cells)
        reading.others.append(index)
        index += 1
        if stray_cells > patience:
            refuse_stray_tiles(lines[: index + TALLEST_BOARD], reading.boards, strays, given)
            patience *= 4  # The strays were harmless, so they are looked at less and less often.
    return reading


def _boards_at(lines: list[Line], index: int, shape: Shape | None, heights: Sequence[int]) -> list[Found]:
    """Find the boards that begin on this line. `shape` settles tiles that come with no rows."""
    if not lines[index].cells:
        return []
    if found := board_of_whole_lines(lines, index):
        # The top rows of 1 2 3 / 4 5 6 / 7 8 _ are a board too, with 6 for its blank.
        if shape and found[0].doubt and found[0].board.shape.rows < shape.rows:
            return boards_in_columns(lines, index, [shape.rows]) or found
        return found
    in_line = boards_in_line(lines, index, shape)
    if in_line and in_line[0].board.shape.cells > 4:
        return in_line
    # A row of larger boards can pass for a 2×2 board.
    return boards_in_columns(lines, index, heights, fewest_cells=5 if in_line else 4) or in_line


def _under_size_line(lines: list[Line], index: int) -> list[Found]:
    """Find the boards below this line, if the line gives their size."""
    line = lines[index]
    if (line.plain and len(line.cells) > 3) or index + 1 == len(lines) or not lines[index + 1].cells:
        return []
    if sides := _SIDES.fullmatch(line.text):
        shape = Shape(int(sides[1]), int(sides[2]))
    elif index == 0 and (side := line.lone_number) and len(lines) == side * side + 1:
        shape = Shape(side, side)  # The side stands above a column of tiles.
    else:
        return []
    if shape_fault(shape):
        return []
    found = _boards_at(lines, index + 1, shape, [shape.rows]) or boards_in_stream(lines, index + 1, shape)
    if not found or found[0].board.shape != shape:
        return []
    # Above narrow boards, a row of tiles can look like a size.
    end = found[-1].end
    rows_go_on = end < len(lines) and len(lines[end].cells) == len(line.cells)
    return [] if rows_go_on and board_of_whole_lines(lines, index) else found


def _take_lone_numbers(reading: Reading) -> Line | None:
    """Take each number alone on its line as the count, the size of the board below, or the number of a case.

    Return the line that stands where a count does, if it is none of these.
    """
    lines, boards, wrong_count = reading.lines, reading.boards, None
    if not boards:
        # A count above a broken board is not to be blamed for it.
        if len(lines) > 1 and _may_be_count(lines[0]) and len(lines[1].cells) > len(lines[0].cells):
            reading.others.remove(0)
        return None
    above_last = (at for at in reading.others if at < boards[-1].first)
    numbers = {at: number for at in above_last if (number := lines[at].lone_number) is not None}
    taken = set(numbers)
    if not is_counting(list(numbers.values())):
        for at, number in numbers.items():
            shape = boards[bisect(boards, at, key=lambda found: found.first)].board.shape
            is_side, is_first = (number, number) == shape, at < boards[0].first and reading.count is None
            if is_first and (len(boards) == number or (len(boards) == 2 * number and not is_side)):
                reading.count = number
            elif is_side or number in (shape.cells - 1, shape.cells):
                continue
            elif is_first and _may_be_count(lines[at]):
                wrong_count = wrong_count or lines[at]
            else:
                taken.remove(at)
    reading.others = [at for at in reading.others if at not in taken]
    return wrong_count


def _may_be_count(line: Line) -> bool:
    """Say whether the line is one number, and too short to be a board without spaces."""
    return line.lone_number is not None and len(line.cells) < FEWEST_UNSPACED
