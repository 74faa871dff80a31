"""Decides which tiles form each pattern."""

from functools import cache
from math import ceil

from tilescope.puzzle.board import Shape

MOST_SMALL_PATTERN = 6
MANY = "pdb-many"
"""This names the partitions of `pdb` and more, which only the solver of the 24-puzzle uses."""

# Each order of cells is cut into patterns of these sizes, once the blank's cell is left out.
# The blank is always in the top left quarter, so the last patterns serve every goal.
_CHOSEN: dict[tuple[str, Shape], tuple[list[int], list[int]]] = {
    ("pdb", Shape(4, 4)): ([0, 1, 4, 5, 2, 3, 6, 7, 10, 11, 8, 9, 12, 13, 14, 15], [3, 6, 6]),
    ("pdb-large", Shape(4, 4)): (list(range(16)), [7, 8]),
    ("pdb", Shape(5, 5)): (
        [12, 11, 10, 6, 5, 0, 1, 2, 7, 3, 8, 4, 9, 13, 14, 18, 19, 23, 24, 15, 16, 17, 20, 21, 22],
        [6, 6, 6, 6],
    ),
}
# Each letter is a pattern, drawn row by row. Of all compact partitions, these added most on random boards.
_MORE = [".aaaa aabbc bbbbc dddcc dddcc", ".aabb aabbb aacdb cccdd ccddd"]


def partition(name: str, shape: Shape, blank: int) -> list[list[int]]:
    """List the home cells of each pattern's tiles, for a blank in the top left quarter."""
    tiles = shape.cells - 1
    count = ceil(tiles / MOST_SMALL_PATTERN)
    even_sizes = [(tiles + index) // count for index in range(count)]
    heuristic = "pdb" if name == MANY else name
    cells, sizes = _CHOSEN.get((heuristic, shape), (list(range(shape.cells)), even_sizes))
    rest = (cell for cell in cells if cell != blank)
    return [sorted(next(rest) for _ in range(size)) for size in sizes]


def _drawn(drawing: str, blank: int) -> list[list[int]]:
    """Read a drawing as patterns. It has the blank first, so that cell is swapped with the real blank's."""
    letters = list(drawing.replace(" ", ""))
    letters[0], letters[blank] = letters[blank], letters[0]
    return [[cell for cell, letter in enumerate(letters) if letter == wanted] for wanted in "abcd"]


def views(shape: Shape, blank: int) -> list[tuple[Shape, list[int]]]:
    """Flip the board until its blank is in the top left quarter, and give that view and its mirror image.

    Each is a shape, with the cell of the board itself that each of its cells shows.
    """
    rows, cols = range(shape.rows), range(shape.cols)
    blank_row, blank_col = divmod(blank, shape.cols)
    rows = rows[::-1] if 2 * blank_row >= shape.rows else rows
    cols = cols[::-1] if 2 * blank_col >= shape.cols else cols
    return [
        (shape, [row * shape.cols + col for row in rows for col in cols]),
        (Shape(shape.cols, shape.rows), [row * shape.cols + col for col in cols for row in rows]),
    ]


@cache
def turnings(shape: Shape) -> list[tuple[Shape, list[int]]]:
    """List the ways to turn or mirror a board, each as a shape and where each cell appears in it."""
    corners = (0, shape.cols - 1, shape.cells - shape.cols, shape.cells - 1)
    return [
        (turned, [sources.index(cell) for cell in range(shape.cells)])
        for corner in corners
        for turned, sources in views(shape, corner)
    ]


def partitions(name: str, shape: Shape, blank: int) -> list[list[list[int]]]:
    """List the partitions, each followed by its mirror image, as the home cells of their patterns."""
    found = []
    for drawing in [None, *_MORE] if name == MANY else [None]:
        for turned, sources in views(shape, blank):
            seen_at = sources.index(blank)
            patterns = _drawn(drawing, seen_at) if drawing else partition(name, turned, seen_at)
            found.append([[sources[cell] for cell in pattern] for pattern in patterns])
    return found


@cache
def largest_pattern(name: str, shape: Shape) -> int:
    return max(map(len, partition(name, shape, 0)))
