"""Renumbers from 1 the tiles that count from A, or from 0 beside a marked blank."""

import re
from collections.abc import Iterator
from itertools import takewhile
from string import ascii_lowercase

from tilescope.reading.lines import MARK, Line, split_lines

_FROM_A = "The tiles are letters, so A is read as 1, B as 2, and so on."
_FROM_ZERO = "The tiles count from 0 beside a marked blank, so 0 is read as 1, 1 as 2, and so on."
_FEWEST_TILES = 3  # The smallest board has this many.
_LETTERED = re.compile(r"(?<![^\W_])(?:[a-zA-Z]|[A-HX0_]{2,9}|[a-hx0_]{9})(?![^\W_])")


def renumberings(text: str, lines: list[Line]) -> Iterator[tuple[list[Line], str]]:
    """Yield the lines under each other numbering that they could have, with a note that says which."""
    present = set("".join(_LETTERED.findall(text)).lower())
    letters = list(takewhile(present.__contains__, ascii_lowercase))
    if len(letters) >= _FEWEST_TILES:
        numbers = {ord(letter): str(number) for number, letter in enumerate(letters, 1)}
        numbered = _LETTERED.sub(lambda cells: cells[0].lower().translate(numbers), text)
        yield split_lines(numbered), _FROM_A
    cells = {cell for line in lines for cell in line.cells}
    if cells >= {MARK, *range(_FEWEST_TILES)}:
        yield [line.with_tiles_one_higher() for line in lines], _FROM_ZERO
