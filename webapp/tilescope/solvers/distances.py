"""The true distance of every board of a small puzzle, from one BFS out of the goal."""

import math
from functools import cached_property, lru_cache

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Puzzle, Shape, exits
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.frontier_search import FrontierSearch
from tilescope.searches.encoding import move_letters, move_table
from tilescope.searches.heuristics import Heuristic, load_heuristic
from tilescope.searches.kernels import ranks
from tilescope.searches.options.options import Options
from tilescope.work import finish

_LONGER_THAN_ANY = 64


def survey(heuristic: Heuristic) -> FrontierSearch:
    """A record of every board with its h, nearest to the goal first and always in the same order."""
    unreachable = heuristic.goal.swap(1, 2)
    search = FrontierSearch(Puzzle(heuristic.goal, unreachable), Options("bfs"), heuristic)
    finish(search.run())
    return search


class _AllBoards:
    """All boards around the goal whose tiles are in order and whose blank is on a given cell."""

    def __init__(self, shape: Shape, blank: int) -> None:
        self.goal = Board.of(shape, [*range(1, blank + 1), 0, *range(blank + 1, shape.cells)])
        search = survey(finish(load_heuristic("zero", self.goal)))
        self.encoding, record = search.encoding, search.record()
        self.states = search.ledger.states[: search.steps]
        self.depths = search.ledger.nodes["g"][: search.steps].astype(np.uint8)
        self.parents, self.moves = (column[: search.steps].copy() for column in (record.parent, record.move))
        self.distances = np.zeros(math.factorial(shape.cells), np.uint8)
        self.distances[self.ranks(self.states)] = self.depths

    def indices(self, states: Array) -> Array:
        found: Array = self._index_by_rank[self.ranks(states)]
        return found

    @cached_property
    def _index_by_rank(self) -> Array:
        index = np.empty(len(self.distances), np.int32)
        index[self.ranks(self.states)] = np.arange(len(self.states))
        return index

    def ranks(self, states: Array) -> Array:
        found = np.empty(len(states), np.int32)
        ranks.rank_states(states, self.goal.shape.cells, found)
        return found


_all_boards = lru_cache(maxsize=16)(_AllBoards)


class Distances:
    def __init__(self, goal: Board) -> None:
        self._all_boards = _all_boards(goal.shape, goal.blank)
        self._inward = bytes.maketrans(goal.tiles, self._all_boards.goal.tiles)
        self._goal = goal

    @property
    def depths(self) -> Array:
        """The distance of each board, nearest first."""
        return self._all_boards.depths

    @property
    def tree(self) -> tuple[Array, Array]:
        """For each board, the index of its parent in a breadth-first tree, and the move from there."""
        return self._all_boards.parents, self._all_boards.moves

    def indices(self, tiles: Array) -> Array:
        """The index of each row of tiles."""
        inward = np.frombuffer(self._inward, np.uint8)
        return self._all_boards.indices(self._all_boards.encoding.pack(inward[tiles]))

    def boards(self, indices: Array | slice) -> list[Board]:
        outward = bytes.maketrans(self._all_boards.goal.tiles, self._goal.tiles)
        boards = self._all_boards.encoding.decode(self._all_boards.states[indices])
        return [Board(board.shape, board.tiles.translate(outward)) for board in boards]

    def tiles(self) -> Array:
        """A row for each board."""
        outward = np.frombuffer(bytes.maketrans(self._all_boards.goal.tiles, self._goal.tiles), np.uint8)
        tiles: Array = outward[self._all_boards.encoding.tiles(self._all_boards.states)]
        return tiles

    def at_distance(self, distance: int) -> range:
        """The indices of the boards exactly this far from the goal."""
        first, end = np.searchsorted(self.depths, [distance, distance + 1]).tolist()
        return range(first, end)

    def neighbours(self) -> Array:
        """For each move and board, the index of the board that follows; its own where the move is illegal."""
        tiles, found = self.tiles(), []
        everyone, blanks = np.arange(len(tiles)), tiles.argmin(axis=1)
        for move in MOVES:
            targets = np.array([ways.get(move, cell) for cell, ways in enumerate(exits(self._goal.shape))])
            moved = tiles.copy()
            moved[everyone, blanks] = tiles[everyone, targets[blanks]]
            moved[everyone, targets[blanks]] = 0
            found.append(self.indices(moved))
        return np.array(found)

    def shortest_path(self, board: Board, order: str = MOVES) -> str:
        """The first in `order` of the shortest paths from a board that can reach the goal."""
        shape = board.shape
        state = self._all_boards.encoding.encode([Board(shape, board.tiles.translate(self._inward))])
        route = np.empty(_LONGER_THAN_ANY, np.uint8)
        moves = move_table(shape, order)
        length = ranks.walk_downhill(
            self._all_boards.distances, moves, state, shape.cells, board.blank, route
        )
        return move_letters(route[:length])
