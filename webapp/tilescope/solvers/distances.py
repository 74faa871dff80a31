"""Finds the true distance of every board of a small puzzle, by one breadth-first search from the goal."""

import math
from functools import lru_cache

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Shape, exits
from tilescope.searches.arrays import Array
from tilescope.searches.kernels.children import NO_MOVE

_UNSEEN = -1


def _rank(tiles: bytes) -> int:
    """Give a board's place in lexicographic order."""
    rank, unused = 0, list(range(len(tiles)))
    for tile in tiles:
        rank = rank * len(unused) + unused.index(tile)
        unused.remove(tile)
    return rank


def _ranks(tiles: Array) -> Array:
    """Rank many rows of tiles at once."""
    cells, ranks = np.ascontiguousarray(tiles.T), np.zeros(tiles.shape[:-1], np.int32)
    for cell, tile in enumerate(cells):
        smaller_after = (cells[cell + 1 :] < tile).sum(axis=0, dtype=np.uint8)
        ranks = ranks * (len(cells) - cell) + smaller_after
    return ranks


def _children(tiles: Array, shape: Shape) -> Array:
    """Make four rows from each row of tiles, one for each move. An illegal move leaves the board as it is."""
    targets = np.array([[ways.get(move, cell) for move in MOVES] for cell, ways in enumerate(exits(shape))])
    blanks, children = tiles.argmin(axis=1), tiles.repeat(len(MOVES), axis=0).ravel()
    row_starts = np.arange(0, len(children), shape.cells)
    slid = row_starts + targets.take(blanks, axis=0).ravel()
    children[row_starts + blanks.repeat(len(MOVES))] = children.take(slid)
    children[slid] = 0
    return children.reshape(-1, shape.cells)


class _AllBoards:
    """This lists all the boards that reach one goal, whose tiles are in order around a given blank.

    A board's index is its place in the order in which breadth-first search meets them.
    """

    def __init__(self, shape: Shape, blank: int) -> None:
        self.goal = Board.of(shape, [*range(1, blank + 1), 0, *range(blank + 1, shape.cells)])
        self.index_by_rank = np.full(math.factorial(shape.cells), _UNSEEN, np.int32)
        self.index_by_rank[_rank(self.goal.tiles)] = 0
        levels = [np.array([list(self.goal.tiles)], np.uint8)]
        parents, moves, neighbours = [np.array([-1])], [np.array([NO_MOVE])], []
        count = 1
        while len(level := levels[-1]):
            children = _children(level, shape)
            ranks = _ranks(children)
            unseen = np.flatnonzero(self.index_by_rank.take(ranks) == _UNSEEN)
            # Several children can be one board. Written backwards, the first of them is the one that stays.
            self.index_by_rank[ranks[unseen[::-1]]] = unseen[::-1]
            new = unseen[self.index_by_rank.take(ranks[unseen]) == unseen]
            self.index_by_rank[ranks[new]] = count + np.arange(len(new))
            levels.append(children.take(new, axis=0))
            parents.append(count - len(level) + new // len(MOVES))
            moves.append(new % len(MOVES))
            neighbours.append(self.index_by_rank.take(ranks))
            count += len(new)
        self.tiles = np.concatenate(levels)
        self.depths = np.arange(len(levels), dtype=np.uint8).repeat([len(level) for level in levels])
        self.parents = np.concatenate(parents).astype(np.int32)
        self.moves = np.concatenate(moves).astype(np.uint8)
        self.neighbours = np.concatenate(neighbours).reshape(-1, len(MOVES))


_all_boards = lru_cache(maxsize=12)(_AllBoards)


class Distances:
    """This knows every board that can reach a goal, and how far it is.

    Goals with the blank on the same cell differ only in the tiles' labels, so they share one table. Tiles are
    relabelled on their way in and out.
    """

    def __init__(self, goal: Board) -> None:
        self._all_boards = _all_boards(goal.shape, goal.blank)
        self._inward = bytes.maketrans(goal.tiles, self._all_boards.goal.tiles)
        self._outward = bytes.maketrans(self._all_boards.goal.tiles, goal.tiles)
        self._shape = goal.shape
        self.depths = self._all_boards.depths
        """This has the distance of each board, nearest first."""
        self.tree = self._all_boards.parents, self._all_boards.moves
        """This has each board's parent in a breadth-first tree, by index, and the move from there."""

    def indices(self, tiles: Array) -> Array:
        """Find the index of each row of tiles."""
        inward = np.frombuffer(self._inward, np.uint8)
        indices: Array = self._all_boards.index_by_rank[_ranks(inward[tiles])]
        return indices

    def boards(self, indices: Array | slice) -> list[Board]:
        rows = self._all_boards.tiles[indices]
        return [Board(self._shape, row.tobytes().translate(self._outward)) for row in rows]

    def tiles(self) -> Array:
        """Give a row of tiles for each board."""
        tiles: Array = np.frombuffer(self._outward, np.uint8)[self._all_boards.tiles]
        return tiles

    def at_distance(self, distance: int) -> range:
        """Give the indices of the boards exactly this far from the goal."""
        first, end = np.searchsorted(self.depths, [distance, distance + 1]).tolist()
        return range(first, end)

    def neighbours(self) -> Array:
        """Give, by move and board, the index of the board that follows: its own if the move is illegal."""
        return np.ascontiguousarray(self._all_boards.neighbours.T)

    def shortest_path(self, board: Board, order: str = MOVES) -> str:
        """Find the first in `order` of the shortest paths from a board that can reach the goal."""
        index = self._all_boards.index_by_rank.item(_rank(board.tiles.translate(self._inward)))
        neighbours, path = self._all_boards.neighbours.data, ""
        columns = {move: MOVES.index(move) for move in order}
        while index:
            for move in order:
                neighbour = neighbours[index, columns[move]]
                if neighbour < index:  # A neighbour with a lower index is one move nearer.
                    break
            index, path = neighbour, path + move
        return path
