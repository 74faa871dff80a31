"""A puzzle as a search problem: a start, a goal test, and the children of a node."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from webapp.puzzle.board import OPPOSITE, Board, Puzzle, Shape, exits
from webapp.search.fates import NEVER
from webapp.search.values import Number, Values

if TYPE_CHECKING:
    from webapp.search.heuristics.base import Heuristic
    from webapp.search.options import Options

FROM_START, FROM_GOAL = 0, 1
# A board is bytes, so a move is a translation that swaps the blank with one tile.
_SLIDES = [bytes.maketrans(bytes((0, tile)), bytes((tile, 0))) for tile in range(100)]


class Node:
    """A board, with the way to it."""

    __slots__ = ("born", "depth", "dropped", "f", "g", "h", "move", "parent", "row", "side", "taken", "tiles")

    def __init__(
        self, tiles: bytes, parent: "Node | None", move: str, g: int, h: Number, f: Number, side: int
    ) -> None:
        self.tiles, self.parent, self.move, self.side = tiles, parent, move, side
        self.depth: int = parent.depth + 1 if parent else 0
        self.g, self.h, self.f = g, h, f
        # The journal fills these in.
        self.born, self.taken, self.dropped, self.row = 0, NEVER, NEVER, -1

    @property
    def route(self) -> str:
        """The moves from the root."""
        node, moves = self, []
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return "".join(reversed(moves))


@cache
def child_moves(shape: Shape, order: str, undo: str) -> list[dict[str, dict[str, int]]]:
    """By the blank's cell and the last move: each move that makes a child, with the cell that it leads to."""

    def ways_on(ways: dict[str, int], last: str) -> dict[str, int]:
        skipped = OPPOSITE.get(last) if undo == "skip" else None
        return {move: ways[move] for move in order if move in ways and move != skipped}

    return [{last: ways_on(ways, last) for last in ("", *order)} for ways in exits(shape)]


class Problem:
    def __init__(self, puzzle: Puzzle, options: "Options", heuristic: "Heuristic") -> None:
        self.puzzle, self.options = puzzle, options
        self._goal_tiles = puzzle.goal.tiles
        self._moves = child_moves(puzzle.shape, options.order, options.undo)
        self._estimate = heuristic.of_tiles if options.guided else _no_estimate
        self._by_tile = options.cost == "tile"
        self._scores = cache(Values(options.g_weight, options.h_weight).h_and_f)
        self.start = self.root(puzzle.start, FROM_START)

    def root(self, board: Board, side: int) -> Node:
        h, f = self._scores(0, self._estimate(board.tiles))
        return Node(board.tiles, None, "", 0, h, f, side)

    def is_goal(self, node: Node) -> bool:
        return node.tiles == self._goal_tiles and node.side == FROM_START

    def moves(self, node: Node) -> dict[str, int]:
        return self._moves[node.tiles.index(0)][node.move]

    def child(self, node: Node, move: str, cell: int) -> Node:
        """The node that follows when the tile on `cell` slides into the blank."""
        tile = node.tiles[cell]
        tiles, g = node.tiles.translate(_SLIDES[tile]), node.g + (tile if self._by_tile else 1)
        h, f = self._scores(g, self._estimate(tiles))
        return Node(tiles, node, move, g, h, f, node.side)

    def children(self, node: Node) -> Iterator[Node]:
        for move, cell in self.moves(node).items():
            yield self.child(node, move, cell)


def _no_estimate(tiles: bytes) -> Number:
    return 0
