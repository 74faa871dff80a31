"""A puzzle as a search problem: a start, a goal test, and the children of a node."""

from collections.abc import Iterator
from functools import cache

from tilescope.puzzle.board import SLIDES, Board, Puzzle, child_moves
from tilescope.searches.fates import PASSED
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.problem.journal import MOVE_NUMBERS, Journal
from tilescope.searches.problem.node import FROM_START, SearchNode
from tilescope.searches.problem.settings import Settings
from tilescope.searches.values import Values


class Problem:
    def __init__(self, puzzle: Puzzle, options: Settings, heuristic: Heuristic) -> None:
        self.puzzle, self.options = puzzle, options
        self._goal_tiles = puzzle.goal.tiles
        self._moves = child_moves(puzzle.shape, options.order, options.undo)
        self._estimate = heuristic.of_tiles if options.guided else None
        self._prices = heuristic.prices
        self._counts_g = options.g_weight > 0
        self._scores = cache(Values(options.g_weight, options.h_weight).h_and_f)
        self.start = self.root(puzzle.start, FROM_START)
        self.journal = Journal(self.start)

    def root(self, board: Board, side: int) -> SearchNode:
        h, f = self._scores(0, self._estimate(board.tiles) if self._estimate else 0)
        return SearchNode(board.tiles, None, "", 0, h, f, side, 0)

    def is_goal(self, node: SearchNode) -> bool:
        return node.tiles == self._goal_tiles and node.side == FROM_START

    def moves(self, node: SearchNode) -> dict[str, int]:
        """Give the moves that make a node's children, each with the cell that the blank goes to."""
        return self._moves[node.tiles.index(0)][node.move]

    def children(self, node: SearchNode, moves: dict[str, int] | None = None) -> Iterator[SearchNode]:
        """Make a node's children, by all the moves that the options allow, or by those given."""
        self.journal.count_expansion()
        step, fates, estimate = self.journal.step, self.journal.fates, self._estimate
        for move, cell in (moves or self._moves[node.tiles.index(0)][node.move]).items():
            tile = node.tiles[cell]
            tiles, g = node.tiles.translate(SLIDES[tile]), node.g + self._prices[tile]
            h, f = self._scores(g, estimate(tiles)) if estimate else (0, g if self._counts_g else 0)
            fates[4 * step + MOVE_NUMBERS[move]] = PASSED  # Until the algorithm does something with it.
            yield SearchNode(tiles, node, move, g, h, f, node.side, step)
