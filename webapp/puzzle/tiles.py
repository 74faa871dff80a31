"""From a grid of cells to a board, or to the reason why it is none."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from webapp import limits
from webapp.puzzle.board import Board, Shape
from webapp.puzzle.rows import BLANK, EMPTY


@cache
def _tile_sets(count: int) -> tuple[list[int], list[int]]:
    return list(range(count)), list(range(1, count + 1))


def shape_fault(shape: Shape) -> str | None:
    if min(shape) < 2:
        return f"a board needs at least 2 rows and 2 columns, and this is {shape}"
    if max(shape) > limits.BOARD_SIDE.most:
        return f"this is {shape}: {limits.BOARD_SIDE.refusal(max(shape)).rstrip('.')}"
    return None


def highest_is_blank(cells: list[int]) -> bool:
    return min(cells) > BLANK


def as_board(shape: Shape, cells: list[int]) -> Board | None:
    tiles = [BLANK if cell == EMPTY else cell for cell in cells] if EMPTY in cells else cells
    with_blank, without_blank = _tile_sets(shape.cells)
    ordered = sorted(tiles)
    if ordered == without_blank:
        return Board.of(shape, (tile % shape.cells for tile in tiles))
    return Board.of(shape, tiles) if ordered == with_blank else None


def tile_faults(shape: Shape, cells: list[int]) -> list[str]:
    """What is wrong with these tiles, each cause with its place."""
    tiles = [max(cell, BLANK) for cell in cells]
    counts = Counter(tiles)

    def places(tile: int) -> str:
        found = [divmod(cell, shape.cols) for cell, other in enumerate(tiles) if other == tile]
        return _listed(f"row {row + 1} column {col + 1}" for row, col in found)

    def name(tile: int) -> str:
        return str(tile) if tile else "the blank"

    repeated = [tile for tile, count in counts.items() if count > 1 and tile < shape.cells]
    strangers = [tile for tile in counts if tile >= shape.cells]
    missing = [tile for tile in range(shape.cells) if tile not in counts]
    faults = [
        f"{name(tile)} appears {'twice' if counts[tile] == 2 else f'{counts[tile]} times'}"
        for tile in repeated[:3]
    ]
    faults += [f"{tile} is too large for a {shape} board" for tile in strangers[:3]]
    if missing:
        faults.append(f"{_listed(map(name, missing))} {'is' if len(missing) == 1 else 'are'} missing")
    suspects = [*repeated, *strangers]
    if suspects:
        faults[-1] += f" (look at {places(suspects[0])})"
    return faults


def _listed(items: Iterable[str]) -> str:
    names = list(items)
    if len(names) > 5:
        names[4:] = [f"{len(names) - 4} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
