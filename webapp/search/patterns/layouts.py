"""Which tiles form a pattern."""

from webapp.puzzle.board import Shape

MOST_SMALL_PATTERN = 6

# The cells in an order that is cut into patterns of these sizes, once the blank's cell is left out.
# The blank is always in the top left quarter, so the last patterns serve every goal.
_CHOSEN: dict[tuple[str, Shape], tuple[list[int], list[int]]] = {
    ("pdb", Shape(4, 4)): ([0, 1, 4, 5, 2, 3, 6, 7, 10, 11, 8, 9, 12, 13, 14, 15], [3, 6, 6]),
    ("pdb-large", Shape(4, 4)): (list(range(16)), [7, 8]),
    ("pdb", Shape(5, 5)): (
        [12, 11, 10, 6, 5, 0, 1, 2, 7, 3, 8, 4, 9, 13, 14, 18, 19, 23, 24, 15, 16, 17, 20, 21, 22],
        [6, 6, 6, 6],
    ),
}


def partition(name: str, shape: Shape, blank: int) -> list[list[int]]:
    """The home cells of each pattern's tiles."""
    tiles = shape.cells - 1
    count = -(-tiles // MOST_SMALL_PATTERN)
    even_sizes = [(tiles + index) // count for index in range(count)]
    cells, sizes = _CHOSEN.get((name, shape), (list(range(shape.cells)), even_sizes))
    rest = (cell for cell in cells if cell != blank)
    return [sorted(next(rest) for _ in range(size)) for size in sizes]
