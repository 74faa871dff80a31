"""A breadth-first search from both ends in plain Python. It does a small job before numba could load."""

from typing import NamedTuple

from tilescope.puzzle.board import Puzzle, exits
from tilescope.solvers.outcome import ACTIVITY
from tilescope.work import Progress, Work


class Meeting(NamedTuple):
    moves: str | None
    boards: int
    """How many were reached."""


def meet_in_the_middle(puzzle: Puzzle, order: str, most_boards: int) -> Work[Meeting]:
    """The first in `order` of the shortest paths, unless it takes more boards than this to find."""
    ways = [[(move, out[move]) for move in order if move in out] for out in exits(puzzle.shape)]
    with_blank = [bytes.maketrans(bytes((0, tile)), bytes((tile, 0))) for tile in range(puzzle.shape.cells)]

    def next_level(level: dict[bytes, str], before: dict[bytes, str]) -> dict[bytes, str]:
        """Each board with its first path, in the order of those paths. No move stays within a level."""
        following = {}
        for tiles, moves in level.items():
            for move, cell in ways[tiles.index(0)]:
                child = tiles.translate(with_blank[tiles[cell]])
                if child not in before and child not in following:
                    following[child] = moves + move
        return following

    from_start: list[dict[bytes, str]] = [{}, {puzzle.start.tiles: ""}]
    from_goal: list[dict[bytes, str]] = [{}, {puzzle.goal.tiles: ""}]
    boards = 2
    while from_start[-1].keys().isdisjoint(from_goal[-1].keys()):
        if boards > most_boards or not from_start[-1]:
            return Meeting(None, boards)
        levels = min(from_start, from_goal, key=lambda side: len(side[-1]))
        levels.append(next_level(levels[-1], levels[-2]))
        boards += len(levels[-1])
        yield Progress(ACTIVITY, boards, "boards")
    tiles, moves = next(item for item in from_start[-1].items() if item[0] in from_goal[-1])
    for nearer in reversed(from_goal[1:-1]):
        tiles, moves = next(item for item in next_level({tiles: moves}, {}).items() if item[0] in nearer)
    return Meeting(moves, boards)
