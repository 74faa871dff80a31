"""Retraces one lookup in the visited set, as the structure stood when only some nodes existed."""

import math
from typing import NamedTuple

from tilescope.puzzle.board import Board
from tilescope.searches.compiled.frontier_search import FrontierSearch
from tilescope.searches.kernels import avl, visited


class Lookup(NamedTuple):
    board: Board
    bucket: int | None
    """This is the bucket or the rank. The ordered set has neither."""
    passed: list[Board]
    """The board was compared with these, in order."""
    found: int | None
    """This is the first node with the board."""

    @property
    def rank_terms(self) -> list[tuple[int, int, int]]:
        """List each tile with how many smaller ones follow it, and what each of those is worth."""
        tiles = self.board.tiles
        return [
            (tile, sum(later < tile for later in tiles[cell:]), math.factorial(len(tiles) - 1 - cell))
            for cell, tile in enumerate(tiles)
        ]

    @property
    def number(self) -> int:
        """Read the board as one number."""
        base = max(len(self.board.tiles), 10)
        return sum(tile * base**power for power, tile in enumerate(reversed(self.board.tiles)))


def look_up(search: FrontierSearch, board: Board, node_count: int) -> Lookup:
    if search.visited.kind == visited.ORDERED_SET:
        return _descend(search, board, node_count)
    structure = search.visited
    bucket = visited.bucket_for(structure, search.tables.encode(search.encoding, [board]))
    passed, node = [], int(structure.buckets[bucket]) - 1
    while node >= 0:
        if node < node_count:
            passed.append(_board(search, node))
            if passed[-1] == board:
                return Lookup(board, bucket, passed, node)
        node = int(structure.chains[node]) - 1
    return Lookup(board, bucket, passed, None)


def _board(search: FrontierSearch, node: int) -> Board:
    return search.encoding.decode(search.ledger.states[node : node + 1])[0]


def _descend(search: FrontierSearch, board: Board, node_count: int) -> Lookup:
    """Go down the ordered set's tree, undoing the changes that later nodes made to it."""
    tree, journal = search.visited.tree, search.visited.journal

    def child(row: int, side: int) -> int:
        linked, change = int(tree[row, side]), journal[tree[row, avl.LAST_CHANGE]]
        pending = tree[row, avl.LAST_CHANGE] != 0
        while pending and change[avl.CAUSE] >= node_count:
            linked = int(change[avl.OLD_CHILD]) if change[avl.SIDE] == side else linked
            pending, change = change[avl.EARLIER] != 0, journal[change[avl.EARLIER]]
        return linked if linked <= node_count else 0

    passed, row = [], child(0, avl.RIGHT)
    while row:
        passed.append(_board(search, row - 1))
        if passed[-1] == board:
            return Lookup(board, None, passed, row - 1)
        row = child(row, avl.RIGHT if board.tiles > passed[-1].tiles else avl.LEFT)
    return Lookup(board, None, passed, None)
