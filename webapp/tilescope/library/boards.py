"""Converts boards on their way into and out of the library."""

from collections.abc import Iterable
from typing import Any

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import Board

BoardLike = str | Iterable[Any]
"""A board may be any text that the reader knows, a list of rows, a flat list, or an array."""


class Grid(tuple[tuple[int, ...], ...]):
    """A grid is a board as a tuple of row tuples, with 0 for the blank. It prints as 1,2,3/4,5,6/7,8,0."""

    __slots__ = ()

    @classmethod
    def of(cls, board: Board) -> "Grid":
        return cls(map(tuple, board.rows))

    def __str__(self) -> str:
        return "/".join(",".join(map(str, row)) for row in self)


def _items(given: Any, field: str) -> list[Any] | None:
    """List the items of a list, an array or a data frame, or return None for a single value."""
    if hasattr(given, "to_numpy"):
        given = given.to_numpy()
    if hasattr(given, "tolist"):
        given = given.tolist()
    if not isinstance(given, list | tuple | range | bytes):
        return None
    limits.BOARD_TEXT.check_size(len(given), field)
    return list(given)


def board_text(given: BoardLike | None, field: str) -> str:
    """Write a board in any form as text for the reader. An error names the `field`."""
    if given is None or isinstance(given, str):
        return given or ""
    items = _items(given, field)
    if items is None:
        raise InputError(f"{field} must be text, a list or an array, not {type(given).__name__}.", field)
    rows = [_items(item, field) for item in items]
    if all(row is None for row in rows):
        is_rows_of_text = all(isinstance(item, str) and len(item.strip()) > 2 for item in items)
        return "\n".join(items) if is_rows_of_text else _row_text(items)
    return "/".join(_row_text([item] if row is None else row) for item, row in zip(items, rows, strict=True))


def _row_text(cells: list[Any]) -> str:
    return ",".join(str(cell).strip() or "0" for cell in cells)


def lines_of(given: str | Iterable[Any], field: str) -> str:
    """Turn a list of moves or boards into text with one on each line. Text stays as it is."""
    if isinstance(given, str):
        return given
    if not isinstance(given, Iterable):
        raise InputError(f"{field} must be text or a list, not {type(given).__name__}.", field)
    return "\n".join(board_text(item, field) if isinstance(item, Iterable) else str(item) for item in given)
