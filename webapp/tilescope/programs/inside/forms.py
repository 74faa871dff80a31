"""Recognises a board in any form that a program may hold it in, alone or inside a tuple, dict or object."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from types import ModuleType
from typing import Any, cast

Route = tuple[Any, ...]
"""A route is the keys that lead from a value to a part of it."""
SIZES = frozenset({4, 6, 8, 9, 10, 12, 15, 16, 20, 25})
_MOST_ROWS = 5
_TOO_MANY_CELLS = max(SIZES) + 1
"""Only this much of a long list is copied, which is enough to show that it is no board."""
_TILES: dict[Any, int] = {form: n for n in range(1, _TOO_MANY_CELLS) for form in (n, str(n), f"{n:02}")}
_HEX_TILES = _TILES | {letter: int(letter, 16) for letter in "abcdefABCDEF"}
_SEQUENCES = (list, tuple, bytes, bytearray)
_TOKEN = re.compile(r"[^\s,;|/\[\]()']+")
_LONGEST_TEXT = 200
"""A 5×5 board fits in this, even as a printed list of lists."""
_LARGEST = 10**7
"""A larger number is no cost, but a hash, a packed board or a stand-in for infinity."""
_MOST_PARTS, _DEEPEST = 12, 3
"""A node is a small thing, and its board is not buried deep in it."""


@lru_cache(maxsize=1 << 16)  # A breadth-first search meets a board again within some 50,000 others.
def tiles_of(cells: tuple[Any, ...] | str) -> bytes | None:
    """Read cells as a board, if they hold each tile once and one other thing, which is the blank."""
    size = len(cells)
    if size not in SIZES:
        return None
    names = _HEX_TILES if size == 16 else _TILES
    tiles = bytes([names.get(cell, 0) for cell in cells])
    if 0 not in tiles:  # Then the highest tile stands for the blank.
        tiles = tiles.replace(bytes([size]), b"\0")
    return tiles if len(set(tiles)) == size and max(tiles) < size else None


def cells_of_text(text: str) -> tuple[str, ...]:
    """Split a text into the cells of a board, in the first way that works. If none does, give no cells."""
    for cells in (text, _TOKEN.findall(text), "".join(_TOKEN.findall(text)), text.replace("\n", "")):
        if tiles_of(tuple(cells)):
            return tuple(cells)
    return ()


def _board_of_sequence(items: Any) -> bytes | None:
    """Read a sequence of rows, of lines of text, or of cells."""
    if not items:
        return None
    if type(items[0]) in (list, tuple) or hasattr(type(items[0]), "tolist"):
        is_grid = len(items) <= _MOST_ROWS and hasattr(type(items[-1]), "__len__")
        return tiles_of(tuple(chain.from_iterable(items)) if is_grid else tuple(items[:_TOO_MANY_CELLS]))
    if type(items[0]) is str and len(items) <= _MOST_ROWS and len(items[0]) > 1:
        return tiles_of("".join(items))
    # Some programs keep the moves so far behind the tiles of a 3×3 or a 4×4.
    cells = tuple(items[:_TOO_MANY_CELLS])
    return tiles_of(cells) or tiles_of(cells[:9]) or tiles_of(cells[:16])


def board_of(value: Any) -> bytes | None:
    """Read a value as a board's tiles, or return None if it is no board."""
    try:
        if isinstance(value, _SEQUENCES):
            return _board_of_sequence(value)
        if isinstance(value, str):
            return tiles_of(value) or (tiles_of(cells_of_text(value)) if len(value) < _LONGEST_TEXT else None)
        if type(value) is int:  # A 3×3 has nine digits, or eight if the blank comes first.
            return tiles_of(f"{value:09}") if 10**7 < value < 10**9 else None
        if isinstance(value, dict) and len(value) in SIZES:  # It maps cells to tiles, or tiles to cells.
            by_cell = tiles_of(tuple(value[cell] for cell in sorted(value, key=str)))
            return by_cell or tiles_of(tuple(sorted(value, key=value.__getitem__)))
        if type(value).__module__ in ("numpy", "array") and len(value) <= max(SIZES):
            return _board_of_sequence(value.tolist())
    except Exception:  # The program's own objects can fail in any way when they are hashed or compared.
        pass
    return None


def parts_of(value: Any) -> dict[Any, Any]:
    """List a value's items or attributes, without running any of the program's own code."""
    if isinstance(value, dict):
        parts = value
    elif isinstance(value, list | deque) and value:
        # In a path, the last board is the node's own.
        parts = {-1: value[-1], **dict(enumerate(islice(value, min(len(value), _MOST_PARTS) - 1)))}
    elif isinstance(value, tuple):
        parts = dict(zip(getattr(type(value), "_fields", range(_MOST_PARTS + 1)), value, strict=False))
    elif slots := getattr(type(value), "__slots__", None):
        parts = {}
        for name in slots:
            with suppress(AttributeError):
                parts[name] = object.__getattribute__(value, name)
    elif type(value).__dictoffset__ and not callable(value) and not isinstance(value, ModuleType):
        with suppress(AttributeError):  # A proxy may have a dict that it does not show.
            return cast(dict[str, Any], object.__getattribute__(value, "__dict__"))
        return {}
    else:
        return {}
    return parts if len(parts) <= _MOST_PARTS else {}


def routes_to_boards(value: Any, route: Route = ()) -> Iterator[Route]:
    """Yield the route to each board inside a value, without going on into a node's parent."""
    if board_of(value):
        yield route
    elif len(route) < _DEEPEST:
        for key, part in list(parts_of(value).items()):
            is_parent = type(part) is type(value) and not isinstance(value, list | tuple)
            if not is_parent:
                yield from routes_to_boards(part, (*route, key))


def part_at(value: Any, route: Route) -> Any:
    for key in route:
        is_item = type(value) is tuple and type(key) is int and key < len(value)
        value = value[key] if is_item else parts_of(value).get(key)
    return value


def queues_in(value: Any, attributes: Sequence[str], depth: int = 0) -> Iterator[Any]:
    """Find the lists, deques and sets in a value, following only these attributes and a `queue.Queue`'s."""
    if isinstance(value, list | deque | set):
        if not board_of(value):
            yield value
    elif depth < _DEEPEST and not isinstance(value, tuple):
        for name, part in parts_of(value).items():
            if name in attributes or name == "queue":
                yield from queues_in(part, attributes, depth + 1)


def as_number(value: Any) -> float | None:
    """Read a value as a number that could be a cost, or return None if it is none."""
    is_number = type(value) in (int, float, bool) or _is_numpy_number(value)
    return float(value) if is_number and -_LARGEST < value < _LARGEST else None


def _is_numpy_number(value: Any) -> bool:
    is_array = type(value).__module__ == "numpy" and hasattr(type(value), "dtype")
    return bool(is_array and value.shape == () and value.dtype.kind in "iufb")


def numbers_along(value: Any, route: Route) -> dict[str, float]:
    """Collect the numbers that are kept beside a board. One with no name is known by its position."""
    numbers = {}
    for depth, key in enumerate(route):
        parts = parts_of(value)
        for name, part in parts.items():
            if (number := as_number(part)) is not None:
                numbers[name if type(name) is str else f"#{depth}.{name}"] = number
        value = parts.get(key)
    return numbers
