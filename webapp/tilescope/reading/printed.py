"""Boards in what a program printed, each with the text around it."""

import re
from typing import NamedTuple

from tilescope import limits
from tilescope.puzzle.board import Board, Shape
from tilescope.reading.lines import normalise
from tilescope.reading.puzzles import blaming, require_shape
from tilescope.reading.reader import read_boards

_WORD = re.compile(r"[^\W\d_]{2,}")


class Printed(NamedTuple):
    """The texts are in lower case."""

    board: Board
    first_line: int
    last_line: int
    before: str
    """The lines between the previous board and this one."""
    beside: str
    """What else stands on its own lines, up to the next board on them."""
    after: str
    """The lines between this board and the next."""
    heading: str
    """The part of its lines that is about it. Text between two boards on a line is about the second."""

    @property
    def line_above(self) -> str:
        return self.before.strip().rpartition("\n")[2]

    @property
    def label(self) -> str:
        """The words in front of it, or else on the line above it."""
        return " ".join(_WORD.findall(self.heading.partition("\n")[0]) or _WORD.findall(self.line_above))


def read_printed(text: str, shape: Shape, field: str) -> list[Printed]:
    with blaming(field):
        limits.PASTED_TEXT.check_size(len(text))
        reading = read_boards(text, shape, printed=True)
        for found in reading.boards:
            require_shape(found.board, shape, reading.number(found))
    texts = normalise(text).splitlines()
    besides, headings = [], []
    for band in reading.bands():
        in_front, *behind = reading.beside(band)
        own = [in_front, *behind[:-1]]
        own[-1] = own[-1] + behind[-1]
        headings += ["\n".join(parts) for parts in own]
        behind[0] = in_front + behind[0]
        besides += ["\n".join(part.strip() for part in parts if part.strip()) for parts in behind]
    firsts = [reading.number(found) for found in reading.boards]
    lasts = [reading.lines[found.end - 1].number for found in reading.boards]
    between = [
        "\n".join(texts[last : first - 1])
        for last, first in zip([0, *lasts], [*firsts, len(texts) + 1], strict=True)
    ]
    boards = [found.board for found in reading.boards]
    return list(map(Printed, boards, firsts, lasts, between, besides, between[1:], headings))
