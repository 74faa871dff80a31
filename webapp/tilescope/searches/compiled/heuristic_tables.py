"""Turns a heuristic into the arrays that kernels read."""

import numpy as np

from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.encoding import MOST_PACKED_CELLS, Encoding, move_table
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.heuristics.pattern_sum import PatternSum
from tilescope.searches.heuristics.refined import LinearConflict
from tilescope.searches.heuristics.tile_sums import TileSum
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.refinement import LINEAR_CONFLICT, PATTERN_SUM, TILE_SUM, Refinement
from tilescope.searches.patterns.database import blank_patterns

_NO_PATTERNS = blank_patterns(0, 0)


class Tables:
    """This splits a heuristic into a sum over tiles, which `moves` tabulates, and a `refinement`."""

    def __init__(self, heuristic: Heuristic) -> None:
        self._goal, self._database = heuristic.goal, None
        cells = self._goal.shape.cells
        if isinstance(heuristic, TileSum):
            self._kind, shares = TILE_SUM, np.array(heuristic.shares)
        elif isinstance(heuristic, LinearConflict):
            self._kind, shares = LINEAR_CONFLICT, np.array(heuristic.manhattan.shares)
        elif isinstance(heuristic, PatternSum):
            self._kind, shares = PATTERN_SUM, np.zeros((cells, cells), int)
            self._database = heuristic.database
        else:
            raise TypeError(f"No kernel knows {type(heuristic).__name__}: its row must not say compiled.")
        self._shares = shares.astype(np.int16, casting="same_kind")  # This refuses to truncate reals.
        homes = np.argsort(np.frombuffer(self._goal.tiles, np.uint8))
        self._homes = np.stack(np.divmod(homes, self._goal.shape.cols), axis=1)

    def encoding(self, wide: bool = False) -> Encoding:
        shape = self._goal.shape
        wide = wide or shape.cells > MOST_PACKED_CELLS or self._kind != TILE_SUM
        return Encoding(shape, wide, spare_words=1 if self._database else 0)

    def encode(self, encoding: Encoding, boards: list[Board]) -> Array:
        """Turn boards into states. With a pattern database, a state's last word holds its distances."""
        states = encoding.encode(boards)
        if self._database:
            for state, board in zip(states, boards, strict=True):
                state[-1] = self._database.distances(board).astype(np.uint8).view("<i8")[0]
        return states

    def moves(self, order: str) -> Moves:
        table = move_table(self._goal.shape, order)
        blanks = np.arange(len(table.cells))[:, None] // WAYS_IN
        of_tile = self._shares[blanks] - self._shares[table.cells]
        of_blank = -of_tile[:, :, :1]  # It goes the other way, and some heuristics count it.
        return table._replace(h_changes=np.ascontiguousarray(of_tile + of_blank))

    def refinement(self) -> Refinement:
        rows, cols = self._goal.shape
        patterns = self._database.patterns if self._database else _NO_PATTERNS
        return Refinement(self._kind, rows, cols, self._homes, patterns)
