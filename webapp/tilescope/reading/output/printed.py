"""Finds the boards of a known shape in a program's output. Whatever is no board is skipped, never refused."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tilescope import limits
from tilescope.puzzle.board import Shape
from tilescope.reading.found import LINES_PER_ROW, Found, texts_around
from tilescope.reading.in_grids import board_of_whole_lines, boards_in_columns, boards_in_stream
from tilescope.reading.in_line import boards_in_line
from tilescope.reading.lines import EMPTY, Line, clean_lines, is_rule
from tilescope.reading.tiles import is_permutation, permutations_in

_DIGITS_ALIKE = str.maketrans("123456789", "000000000")
_PATIENCE, _BOARDS_OF_CREDIT = 3000, 10
"""After this many numbers in no board, the slow finders rest. Each board found earns some credit back."""
_TILES = {str(tile): tile for tile in range(100)} | dict.fromkeys("_x*", 0)
_TILE = re.compile(r"\d+|[_x*]")


class Printed(NamedTuple):
    """This is a board of an output, with the text that stands beside it."""

    tiles: bytes
    first: int
    last: int
    """These are its first and last lines, counted from 0."""
    before: str = ""
    after: str = ""
    """These hold the rest of its lines. Text between two boards on a line is in front of the second."""
    position: int = 0
    """This many boards stand to its left."""


class Output(NamedTuple):
    lines: list[str]
    """The lines are normalised, and so in lower case."""
    boards: list[Printed]
    unread: list[int]
    """These lines hold tiles, but no board."""

    @property
    def tiles(self) -> list[bytes]:
        return [board.tiles for board in self.boards]

    def above(self, index: int) -> range:
        """Give the lines between this board and the one before, or past the last board the final lines."""
        first = self.boards[index - 1].last + 1 if index else 0
        return range(first, self.boards[index].first if index < len(self.boards) else len(self.lines))

    def texts(self, lines: range) -> list[str]:
        """List the texts of these lines, without the empty ones."""
        return list(filter(str.strip, self.lines[lines.start : lines.stop]))


def masked(text: str) -> str:
    """Replace every digit by 0, so that the lines of one print statement look alike."""
    return text.translate(_DIGITS_ALIKE)


@lru_cache(maxsize=1 << 13)  # The rows of small boards come again and again.
def _line(text: str) -> Line:
    return Line(0, text[: limits.LINE.most], after_gap=False)


@cache
def _usual_board(shape: Shape) -> re.Pattern[str]:
    """Compile a pattern for a board on one line: spaced, as 1,2/3,0, as 1.2.3.0, or as 1230."""
    cells, row = shape.cells, ",".join([r"\d\d?"] * shape.cols)
    in_rows = "/".join([row] * shape.rows)
    spaced = rf"(?:\d\d?|[_x*])(?:[ ,;|/\t\[\]()']{{1,7}}(?:\d\d?|[_x*])){{{cells - 1}}}"
    dotted = rf"\d\d?(?:\.\d\d?){{{cells - 1}}}\.?"
    spellings = rf"{spaced}(?![ ,]+\d)|{in_rows}|{dotted}|[\d_x]{{{cells}}}"
    return re.compile(rf"(?=[\d_x*])(?<![\w.=-])(?:{spellings})(?![\w.])")


def _usual_boards(text: str, at: int, shape: Shape) -> list[Printed]:
    """Read a line's boards if they are spelt in a usual way, which a pattern does twenty times as fast."""
    boards: list[Printed] = []
    size, end = shape.cells, 0
    matches = list(_usual_board(shape).finditer(text))
    for found in matches:
        cells = found[0] if len(found[0]) == size else _TILE.findall(found[0])
        tiles = bytes([_TILES.get(cell, size) for cell in cells])
        if sorted(tiles) != list(range(size)):
            return []
        after = text[found.end() :] if found is matches[-1] else ""
        boards.append(Printed(tiles, at, at, text[end : found.start()], after, len(boards)))
        end = found.end()
    return boards


def _windows(line: Line, shape: Shape) -> Iterator[Found]:
    """Yield each run of cells that holds every tile once, whatever stands around it."""
    solid = [at for at, cell in enumerate(line.cells) if cell != EMPTY]
    cells, end = [line.cells[at] for at in solid], 0
    for at in permutations_in(cells, shape.cells, needs_blank=min(cells, default=0) <= 0):
        if at >= end:
            end = at + shape.cells
            yield Found.of(shape, cells[at:end], 0, [range(solid[at], solid[end - 1] + 1)])


def _any_boards(texts: list[str], at: int, shape: Shape) -> list[Printed]:
    """Read the boards that begin on this line in any layout, with the slower finders of typed boards."""
    first = _line(texts[at])
    reach = shape.cells if len(first.cells) == 1 else LINES_PER_ROW * shape.rows
    numbers = [n for n, text in enumerate(texts[at : at + reach], at) if text.strip() and not is_rule(text)]
    lines = [_line(texts[number]) for number in numbers]

    def attempts() -> Iterator[list[Found]]:
        yield board_of_whole_lines(lines[: shape.rows], 0)
        if shape.cells - 1 <= len(first.cells):
            yield boards_in_line(lines, 0, shape) if len(first.cells) < 2 * shape.cells else []
            yield list(_windows(first, shape))
        yield boards_in_columns(lines, 0, [shape.rows])
        yield boards_in_stream(lines, 0, shape) if len(first.cells) == 1 else []

    band = next((found for found in attempts() if found and found[0].board.shape == shape), [])
    if not band:
        return []
    *in_front, behind = map("\n".join, texts_around(lines, band))
    last = numbers[band[0].end - 1]
    return [
        Printed(
            found.board.tiles, at, last, in_front[position], behind if found is band[-1] else "", position
        )
        for position, found in enumerate(band)
    ]


def _plain_grid(texts: list[str], at: int, shape: Shape) -> list[Printed]:
    """Read a grid with nothing beside its rows, which is the commonest kind and needs no search."""
    if len(_line(texts[at]).cells) != shape.cols:
        return []
    rows = [_line(text) for text in texts[at : at + shape.rows]]
    cells = [cell for row in rows if len(row.cells) == shape.cols and not row.words for cell in row.cells]
    if len(cells) != shape.cells or not is_permutation(cells, needs_blank=True):
        return []
    indent = texts[at][: rows[0].tokens[0].start]
    return [Printed(bytes([max(cell, 0) for cell in cells]), at, at + shape.rows - 1, indent)]


def _never_holds_tiles(form: str, shape: Shape) -> bool:
    """Say whether a masked line has too few digits to be a board or a row without spaces."""
    return not form.lstrip().startswith("0" * shape.cols) and form.count("0") < shape.cells - 1


def find_printed(text: str, shape: Shape) -> Output:
    """Find every board of this shape in the text, trying the quickest finder first."""
    lines = clean_lines(text)
    output, at, patience = Output(lines, [], []), 0, _PATIENCE
    prose = {""}  # These are masked lines, such as "step 00:", that have been seen to hold no tiles.
    while at < len(lines):
        line = lines[at]
        found = _usual_boards(line, at, shape) if len(line) >= shape.cells else []
        if not found and (form := masked(line)) not in prose:
            if _line(line).cells and not is_rule(line):
                found = _plain_grid(lines, at, shape) or (
                    _any_boards(lines, at, shape) if patience > 0 else []
                )
                if not found:
                    output.unread.append(at)
                    patience -= len(_line(line).cells)
            elif _never_holds_tiles(form, shape):
                prose.add(form)
        output.boards.extend(found)
        if found and patience < _PATIENCE:
            patience = min(max(patience, 0) + _BOARDS_OF_CREDIT * shape.cells, _PATIENCE)
        at = found[-1].last + 1 if found else at + 1
    return output
