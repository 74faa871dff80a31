"""The board reader: find the boards in a text, and account for every line that is in none.

Such a line is a size or a count, or is refused because it holds tiles, or is passed over.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from webapp.errors import InputError
from webapp.puzzle.board import Shape
from webapp.puzzle.faults import shape_fault
from webapp.puzzle.layouts import Found, boards_at, boards_in_stream, same_again
from webapp.puzzle.lines import Line, split_lines
from webapp.puzzle.strays import refuse_stray_tiles
from webapp.wording import plural

_LONGEST_PREAMBLE = 200
"""After so many lines with no board, grids among other cells are no longer tried in every height."""
_SIDES = re.compile(r"(?:size)?\W{0,9}(\d\d?)(?: ?[x×*] ?|[\s,;\"]{1,9})(\d\d?)[\s,;\")\]]*")


@dataclass
class Reading:
    lines: list[Line]
    boards: list[Found] = field(default_factory=list)
    others: list[int] = field(default_factory=list)
    """The lines, by index, that hold no board, size or count."""
    count: int | None = None
    """The number on a count line."""

    def number(self, found: Found) -> int:
        return self.lines[found.first].number

    def bands(self) -> Iterator[list[Found]]:
        """The boards, those that stand side by side together."""
        return (list(band) for _, band in groupby(self.boards, lambda found: found.first))

    def fills_its_lines(self, found: Found) -> bool:
        for at, place in enumerate(found.places, found.first):
            if not self.lines[at].plain or len(place) != len(self.lines[at].cells):
                return False
        return True

    def beside(self, band: list[Found]) -> list[list[str]]:
        """The text in front of each board of the band, and then behind the last, line by line."""
        parts: list[list[str]] = [[] for _ in range(len(band) + 1)]
        if self.fills_its_lines(band[0]):
            return parts
        for row, line in enumerate(self.lines[band[0].first : band[0].end]):
            end = 0
            for part, found in zip(parts, band, strict=False):
                if row < len(found.places) and (place := found.places[row]):
                    part.append(line.text[end : line.tokens[place[0]].start])
                    end = line.tokens[place[-1]].end
            parts[-1].append(line.text[end:])
        return parts


def read_boards(text: str, shape: Shape | None = None, printed: bool = False) -> Reading:
    """Every board in the text. A known `shape` settles tiles that come with no rows.

    What a program `printed` may also hold bare counters and scores.
    """
    reading = find_boards(text, shape, printed)
    if reading.boards and not printed:
        _take_numbers(reading)
    refuse_stray_tiles(reading.lines, reading.boards, reading.others, shape, printed)
    if not reading.boards:
        raise InputError("There is no board here. Write its tiles row by row, such as 1,2,3/4,5,6/7,8,0.")
    return reading


def find_boards(text: str, given: Shape | None, printed: bool) -> Reading:
    """The boards and the other lines, with no account of those."""
    lines = split_lines(text)
    reading, shape, index = Reading(lines), given, 0
    while index < len(lines):
        found = same_again(lines, index, reading.boards[-1]) if reading.boards else []
        found = found or _under_size_line(lines, index)
        if not found and lines[index].cells:
            if len(reading.others) > _LONGEST_PREAMBLE:
                shape = shape or Shape(3, 3)
            is_settled = printed or bool(reading.boards) or len(reading.others) > _LONGEST_PREAMBLE
            found = boards_at(lines, index, shape, is_settled) or boards_in_stream(lines, index, given)
        if printed and found and found[0].board.shape != given and lines[index].is_prose:
            found = []  # "Choose 1, 2, 3, 4" is no 2×2 board.
        if found:
            reading.boards += found
            shape, index = found[-1].board.shape, found[-1].end
        else:
            reading.others.append(index)
            index += 1
    return reading


def _under_size_line(lines: list[Line], index: int) -> list[Found]:
    """The boards below this line, if it gives their rows and columns, or the side of a column of tiles."""
    line = lines[index]
    if (line.plain and len(line.cells) > 3) or index + 1 == len(lines) or not lines[index + 1].cells:
        return []
    if sides := _SIDES.fullmatch(line.text):
        shape = Shape(int(sides[1]), int(sides[2]))
    elif index == 0 and (side := line.lone_number) and len(lines) == side * side + 1:
        shape = Shape(side, side)
    else:
        return []
    if shape_fault(shape):
        return []
    found = boards_at(lines, index + 1, shape) or boards_in_stream(lines, index + 1, shape)
    if not found or found[0].board.shape != shape:
        return []
    # Above narrow boards, a row of tiles can look like a size.
    end = found[-1].end
    rows_go_on = end < len(lines) and len(lines[end].cells) == len(line.cells)
    return [] if rows_go_on and boards_at(lines, index, None) else found


def _take_numbers(reading: Reading) -> None:
    """A number alone on its line is the count, the size of the board below, or the number of a case."""
    lines, boards = reading.lines, reading.boards
    above_last = (at for at in reading.others if at < boards[-1].first)
    numbers = {at: number for at in above_last if (number := lines[at].lone_number) is not None}
    counting = list(numbers.values())
    are_cases = len(counting) > 1 and counting in ([*range(len(counting))], [*range(1, len(counting) + 1)])
    taken = set(numbers) if are_cases else set()
    for at, number in () if are_cases else numbers.items():
        shape = boards[bisect(boards, at, key=lambda found: found.first)].board.shape
        is_side, is_first = (number, number) == shape, at < boards[0].first and reading.count is None
        if is_first and (len(boards) == number or (len(boards) == 2 * number and not is_side)):
            reading.count = number
        elif not is_side and number not in (shape.cells - 1, shape.cells):
            if is_first and len(lines[at].cells) < 6:
                place = f"Line {lines[at].number}" if at else "The first line"
                raise InputError(
                    f"{place} says {number}, which is neither the size of the board nor the count: "
                    f"{plural(len(boards), 'board follows', 'boards follow')}."
                )
            continue
        taken.add(at)
    reading.others = [at for at in reading.others if at not in taken]
