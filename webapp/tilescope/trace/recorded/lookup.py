"""Retraces one lookup in the visited set, as the structure stood when only some nodes existed."""

import math
from collections.abc import Iterator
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
    """Look for a board among the first `node_count` nodes, as the search did."""
    if search.visited.kind == visited.ORDERED_SET:
        bucket, nodes = None, _down_the_tree(search, board, node_count)
    else:
        bucket = visited.bucket_for(search.visited, search.tables.encode(search.encoding, [board]))
        nodes = _along_the_chain(search, bucket, node_count)
    passed = []
    for node in nodes:
        passed.append(_board(search, node))
        if passed[-1] == board:
            return Lookup(board, bucket, passed, node)
    return Lookup(board, bucket, passed, None)


def _board(search: FrontierSearch, node: int) -> Board:
    return search.encoding.decode(search.ledger.states[node : node + 1])[0]


def _along_the_chain(search: FrontierSearch, bucket: int, node_count: int) -> Iterator[int]:
    link = int(search.visited.buckets[bucket])  # A link is a node plus one, so that 0 means none.
    while link:
        if link <= node_count:
            yield link - 1
        link = int(search.visited.chains[link - 1])


def _down_the_tree(search: FrontierSearch, board: Board, node_count: int) -> Iterator[int]:
    """Yield the nodes on the way down the ordered set's tree, undoing the changes that later nodes made."""
    tree, journal = search.visited.tree, search.visited.journal
    row, side = 0, avl.RIGHT
    while True:
        child, change = int(tree[row, side]), tree[row, avl.LAST_CHANGE]
        while change and journal[change, avl.CAUSE] >= node_count:
            if journal[change, avl.SIDE] == side:
                child = int(journal[change, avl.OLD_CHILD])
            change = journal[change, avl.EARLIER]
        if not 0 < child <= node_count:
            return
        yield child - 1
        row, side = child, avl.RIGHT if board.tiles > _board(search, child - 1).tiles else avl.LEFT
