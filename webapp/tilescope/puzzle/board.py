"""Defines a board, and the moves of its blank."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

MOVES = "udlr"
OPPOSITE = {"u": "d", "d": "u", "l": "r", "r": "l"}
DIRECTION = {"u": "up", "d": "down", "l": "left", "r": "right"}
SLIDES = [bytes.maketrans(bytes((0, tile)), bytes((tile, 0))) for tile in range(100)]
"""A board is bytes, so a move is a translation that swaps the blank with one tile."""


class Shape(NamedTuple):
    rows: int
    cols: int

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def distance(self, cell: int, other: int) -> int:
        return abs(cell // self.cols - other // self.cols) + abs(cell % self.cols - other % self.cols)

    def __str__(self) -> str:
        return f"{self.rows}×{self.cols}"


@cache
def exits(shape: Shape) -> tuple[dict[str, int], ...]:
    """Tabulate where each legal move takes the blank from each cell, as `exits(shape)[cell][move]`."""
    offsets = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}
    return tuple(
        {
            move: (row + down) * shape.cols + col + right
            for move, (down, right) in offsets.items()
            if 0 <= row + down < shape.rows and 0 <= col + right < shape.cols
        }
        for row in range(shape.rows)
        for col in range(shape.cols)
    )


def by_columns(tiles: bytes, shape: Shape) -> bytes:
    """Reorder tiles that are listed column by column into the usual order, row by row."""
    return b"".join(tiles[row :: shape.rows] for row in range(shape.rows))


def neighbours(tiles: bytes, shape: Shape) -> list[bytes]:
    return [tiles.translate(SLIDES[tiles[cell]]) for cell in exits(shape)[tiles.index(0)].values()]


@cache
def child_moves(shape: Shape, order: str, undo: str) -> list[dict[str, dict[str, int]]]:
    """Tabulate the moves that make children, as `table[blank][last_move][move] = new_blank`."""

    def ways_on(ways: dict[str, int], last: str) -> dict[str, int]:
        skipped = OPPOSITE.get(last) if undo == "skip" else None
        return {move: ways[move] for move in order if move in ways and move != skipped}

    return [{last: ways_on(ways, last) for last in ("", *order)} for ways in exits(shape)]


@cache
def _text_template(shape: Shape) -> str:
    return "/".join([",".join(["%d"] * shape.cols)] * shape.rows)


class Board(NamedTuple):
    """A board holds its tiles row by row, with 0 for the blank."""

    shape: Shape
    tiles: bytes

    @classmethod
    def of(cls, shape: Shape, tiles: Iterable[int]) -> "Board":
        return cls(shape, bytes(tiles))

    @property
    def blank(self) -> int:
        return self.tiles.index(0)

    @property
    def rows(self) -> list[bytes]:
        cols = self.shape.cols
        return [self.tiles[first : first + cols] for first in range(0, len(self.tiles), cols)]

    @property
    def exits(self) -> dict[str, int]:
        return exits(self.shape)[self.tiles.index(0)]

    def swap(self, tile: int, other: int) -> "Board":
        exchange = bytes.maketrans(bytes((tile, other)), bytes((other, tile)))
        return Board(self.shape, self.tiles.translate(exchange))

    def moved_tile(self, move: str) -> int:
        """Give the tile that slides when the blank goes this way."""
        return self.tiles[self.exits[move]]

    def slide(self, move: str) -> "Board":
        return Board(self.shape, self.tiles.translate(SLIDES[self.tiles[self.exits[move]]]))

    def move_to(self, other: "Board") -> str | None:
        """Find the single move that turns this board into the other, if there is one."""
        return next((move for move in self.exits if self.slide(move) == other), None)

    def walk(self, moves: str) -> Iterator["Board"]:
        """Yield this board, and then the board after each move."""
        board = self
        yield board
        for move in moves:
            board = board.slide(move)
            yield board

    def after(self, moves: str) -> "Board":
        tiles, blank, table = bytearray(self.tiles), self.blank, exits(self.shape)
        for move in moves:
            target = table[blank][move]
            tiles[blank] = tiles[target]
            blank = target
        tiles[blank] = 0
        return Board.of(self.shape, tiles)

    def __str__(self) -> str:
        return _text_template(self.shape) % tuple(self.tiles)


class Puzzle(NamedTuple):
    start: Board
    goal: Board

    @property
    def shape(self) -> Shape:
        return self.start.shape


def describe_move(board: Board, move: str) -> str:
    """Word a move of the blank for the tile that slides, as in "slide 8 right"."""
    return f"slide {board.moved_tile(move)} {DIRECTION[OPPOSITE[move]]}"
