"""Moves, true distances and heuristics, written apart from the product and sharing no code with it."""

from collections import deque
from functools import cache
from itertools import combinations

UNDO = {"u": "d", "d": "u", "l": "r", "r": "l", "": None}


def slide(tiles, cols, move):
    """The tiles after the blank moves, or None at the edge."""
    row, col = divmod(tiles.index(0), cols)
    row2, col2 = row + (move == "d") - (move == "u"), col + (move == "r") - (move == "l")
    if not (0 <= row2 < len(tiles) // cols and 0 <= col2 < cols):
        return None
    after = list(tiles)
    after[row * cols + col], after[row2 * cols + col2] = after[row2 * cols + col2], 0
    return tuple(after)


@cache
def distances(goal, cols):
    found, queue = {goal: 0}, deque([goal])
    while queue:
        tiles = queue.popleft()
        for move in "udlr":
            child = slide(tiles, cols, move)
            if child and child not in found:
                found[child] = found[tiles] + 1
                queue.append(child)
    return found


@cache
def fewest_to_remove(line):
    keep = next(
        n for n in range(len(line), -1, -1) if any(list(c) == sorted(c) for c in combinations(line, n))
    )
    return len(line) - keep


def estimate(name, tiles, goal, cols):
    with_blank = name.endswith("with-blank") or name == "index-distance"
    places = [(cell, goal.index(tile)) for cell, tile in enumerate(tiles) if tile or with_blank]
    if name == "zero":
        return 0
    if name == "index-distance":
        return sum(abs(cell - home) for cell, home in places)
    if name.startswith("misplaced"):
        return sum(cell != home for cell, home in places)
    total = sum(abs(cell // cols - home // cols) + abs(cell % cols - home % cols) for cell, home in places)
    if name == "linear-conflict":
        for row in range(len(tiles) // cols):
            total += 2 * fewest_to_remove(tuple(h % cols for c, h in places if c // cols == row == h // cols))
        for col in range(cols):
            total += 2 * fewest_to_remove(tuple(h // cols for c, h in places if c % cols == col == h % cols))
    return total
