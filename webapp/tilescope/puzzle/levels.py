"""Lists the boards around a board by breadth-first search, one distance at a time."""

from collections.abc import Iterator

from tilescope.puzzle.board import MOVES, SLIDES, Board, exits

Level = dict[bytes, str]
"""A level maps the tiles of each board at one distance to the first path to it, in the paths' order."""


def levels_around(board: Board, order: str = MOVES) -> Iterator[Level]:
    ways = [[(move, out[move]) for move in order if move in out] for out in exits(board.shape)]
    before: Level = {}
    level = {board.tiles: ""}
    while level:
        yield level
        following: Level = {}
        for tiles, moves in level.items():
            for move, cell in ways[tiles.index(0)]:
                child = tiles.translate(SLIDES[tiles[cell]])
                # A move leads one level out or one level back, and never along a level.
                if child not in before and child not in following:
                    following[child] = moves + move
        before, level = level, following
