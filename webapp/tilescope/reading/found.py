"""Describes a board that was found in a text, and where it stands there."""

from typing import NamedTuple

from tilescope import limits
from tilescope.puzzle.board import Board, Shape
from tilescope.reading.lines import Line

LINES_PER_ROW = 3  # A row of a drawn board may have a border and padding.
TALLEST_BOARD = LINES_PER_ROW * limits.BOARD_SIDE.most


class Found(NamedTuple):
    board: Board
    first: int
    """This is the index of its first line."""
    spans: list[range]
    """For each of its lines, this gives the cells that belong to the board."""
    doubt: str = ""
    """This is a note for the user, if the reading rests on a guess."""

    @classmethod
    def of(cls, shape: Shape, cells: list[int], first: int, spans: list[range]) -> "Found":
        """Make a board from cells that hold each tile once. With no blank, the highest tile becomes it."""
        lowest = min(cells)
        if lowest == 0:
            return cls(Board(shape, bytes(cells)), first, spans)
        blank = lowest if lowest < 0 else len(cells)
        tiles = cells.copy()
        tiles[cells.index(blank)] = 0
        doubt = f"No blank was marked, so {blank} is read as the blank." if blank > 0 else ""
        return cls(Board(shape, bytes(tiles)), first, spans, doubt)

    @classmethod
    def on_lines(cls, shape: Shape, cells: list[int], taken: dict[int, range]) -> "Found":
        """Make a board from the cells `taken` on each line. The lines between may be drawn borders."""
        spans = [taken.get(at, range(0)) for at in range(min(taken), max(taken) + 1)]
        return cls.of(shape, cells, min(taken), spans)

    @property
    def end(self) -> int:
        return self.first + len(self.spans)


def texts_around(lines: list[Line], band: list[Found], in_plain_rows: bool = True) -> list[list[str]]:
    """List the text in front of each board of a band, and then behind the last, line by line.

    A band is the boards that stand side by side. A plain row has only spaces and brackets around it.
    """
    parts: list[list[str]] = [[] for _ in range(len(band) + 1)]
    for row, line in enumerate(lines[band[0].first : band[0].end]):
        if not in_plain_rows and line.plain and len(band[0].spans[row]) == len(line.cells):
            continue
        end = 0
        for part, found in zip(parts, band, strict=False):
            if span := found.spans[row]:
                part.append(line.text[end : line.tokens[span[0]].start])
                end = line.tokens[span[-1]].end
        parts[-1].append(line.text[end:])
    return parts
