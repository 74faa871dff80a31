"""Shows a search that a kernel recorded, and how the kernel looked up its duplicates."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tilescope.puzzle.board import Board
from tilescope.searches.compiled.frontier_search import FrontierSearch
from tilescope.searches.kernels import avl, visited
from tilescope.searches.kernels.frontier_loop import KEEP, PROBES
from tilescope.trace.frame import Frame, FrameChild, Summary
from tilescope.trace.recorded.record_trace import RecordTrace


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


class CompiledTrace(RecordTrace):
    def __init__(self, search: FrontierSearch) -> None:
        super().__init__(search.puzzle, search.options, search.heuristic, search.record())
        self._search = search

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._search.structure_bytes(self._search.node_count)

    def _summary(self) -> Summary:
        search, summary = self._search, super()._summary()
        if search.rules.duplicates == KEEP:
            return summary
        return summary._replace(probes=int(search.ledger.totals[PROBES]), visited_bytes=search.visited_bytes)

    def lookups(self, frame: Frame) -> list[tuple[FrameChild, Lookup]]:
        """Retrace how the visited set was searched for each child of this step."""
        if self._search.rules.duplicates == KEEP:
            return []
        lookups, count = [], self.record.count(max(frame.step - 1, 0))
        for child in frame.children:
            if child.fate != "goal":
                lookups.append((child, self._look_up(child.node.board, count)))
                if child.fate != "seen":
                    count += 1
        return lookups

    def _look_up(self, board: Board, count: int) -> Lookup:
        """Look for a board as the search did when it had only its first `count` nodes."""
        search = self._search
        if search.visited.kind == visited.ORDERED_SET:
            bucket, nodes = None, self._down_the_tree(board, count)
        else:
            bucket = visited.bucket_for(search.visited, search.tables.encode(search.encoding, [board]))
            nodes = self._along_the_chain(bucket, count)
        passed = []
        for node in nodes:
            passed += self.record.boards(slice(node, node + 1))
            if passed[-1] == board:
                return Lookup(board, bucket, passed, node)
        return Lookup(board, bucket, passed, None)

    def _along_the_chain(self, bucket: int, count: int) -> Iterator[int]:
        link = int(self._search.visited.buckets[bucket])  # A link is a node plus one, so that 0 means none.
        while link:
            if link <= count:
                yield link - 1
            link = int(self._search.visited.chains[link - 1])

    def _down_the_tree(self, board: Board, count: int) -> Iterator[int]:
        """Yield the nodes on the way down the ordered set's tree, undoing what later nodes changed in it."""
        tree, journal = self._search.visited.tree, self._search.visited.journal
        row, side = 0, avl.RIGHT
        while True:
            link, change = int(tree[row, side]), tree[row, avl.LAST_CHANGE]
            while change and journal[change, avl.CAUSE] >= count:
                if journal[change, avl.SIDE] == side:
                    link = int(journal[change, avl.OLD_CHILD])
                change = journal[change, avl.EARLIER]
            if not 0 < link <= count:
                return
            yield link - 1
            (other,) = self.record.boards(slice(link - 1, link))
            row, side = link, avl.RIGHT if board.tiles > other.tiles else avl.LEFT
