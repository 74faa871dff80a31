"""Heuristics: the tables that kernels need, and h for a single board with its parts."""

from collections.abc import Callable
from functools import cache, lru_cache
from operator import getitem
from typing import NamedTuple

import numpy as np

from webapp.puzzle.board import Board, Shape
from webapp.search.encoding import MOST_PACKED_CELLS, Encoding, move_table
from webapp.search.kernels import refinement as refining
from webapp.search.kernels.children import WAYS_IN, Moves
from webapp.search.kernels.jit import Array
from webapp.search.kernels.pattern_lookup import SLOTS
from webapp.search.kernels.refinement import Refinement
from webapp.search.options import Options
from webapp.search.patterns.database import NO_PATTERNS, Database, open_database
from webapp.search.progress import Work


class Part(NamedTuple):
    """A share of h that belongs to a group of tiles."""

    name: str
    tiles: tuple[int, ...]
    cost: int


class TileCost(NamedTuple):
    between: Callable[[Array, Array, int], Array]
    """The cost of standing on a cell for a tile whose home is another, given the board's width."""
    counts_blank: bool = False


def _manhattan(cell: Array, home: Array, cols: int) -> Array:
    distance: Array = abs(cell // cols - home // cols) + abs(cell % cols - home % cols)
    return distance


_TILE_COSTS = {
    "manhattan": TileCost(_manhattan),
    "manhattan-with-blank": TileCost(_manhattan, counts_blank=True),
    "misplaced": TileCost(lambda cell, home, cols: cell != home),
    "misplaced-with-blank": TileCost(lambda cell, home, cols: cell != home, counts_blank=True),
    "index-distance": TileCost(lambda cell, home, cols: abs(cell - home), counts_blank=True),
    "zero": TileCost(lambda cell, home, cols: 0 * (cell - home)),
}


@cache
def _costs_by_home(name: str, shape: Shape) -> Array:
    cells = np.arange(shape.cells)
    return _TILE_COSTS[name].between(cells[:, None], cells[None, :], shape.cols).astype(np.int16)


class Heuristic:
    """A sum over tiles. Subclasses add what such a sum cannot say."""

    kind = refining.TILE_SUM
    spare_words = 0
    patterns = NO_PATTERNS

    def __init__(self, tile_cost: str, goal: Board) -> None:
        self.goal = goal
        homes = np.argsort(np.frombuffer(goal.tiles, np.uint8))
        self._homes = np.stack(np.divmod(homes, goal.shape.cols), axis=1)
        self._costs = _costs_by_home(tile_cost, goal.shape)[:, homes]
        self._costs[:, 0] *= _TILE_COSTS[tile_cost].counts_blank
        self._cost_rows: list[list[int]] = self._costs.tolist()

    def tile_costs(self, board: Board) -> list[int]:
        return list(map(getitem, self._cost_rows, board.tiles))

    def parts(self, board: Board) -> list[Part]:
        return []

    def __call__(self, board: Board) -> int:
        return sum(self.tile_costs(board)) + sum(part.cost for part in self.parts(board))

    def encoding(self, wide: bool = False) -> Encoding:
        shape = self.goal.shape
        wide = wide or shape.cells > MOST_PACKED_CELLS or self.kind != refining.TILE_SUM
        return Encoding(shape, wide, self.spare_words)

    def encode(self, encoding: Encoding, boards: list[Board]) -> Array:
        return encoding.encode(boards)

    def moves(self, order: str) -> Moves:
        table = move_table(self.goal.shape, order)
        blanks = np.arange(len(table.cells))[:, None] // WAYS_IN
        slid = self._costs[blanks] - self._costs[table.cells]
        return table._replace(h_changes=np.ascontiguousarray(slid - slid[:, :, :1]))

    def refinement(self) -> Refinement:
        rows, cols = self.goal.shape
        return Refinement(self.kind, rows, cols, self._homes, self.patterns, np.empty(SLOTS, np.int64))


class LinearConflict(Heuristic):
    kind = refining.LINEAR_CONFLICT

    def __init__(self, goal: Board) -> None:
        super().__init__("manhattan", goal)

    def parts(self, board: Board) -> list[Part]:
        rows, cols = board.shape
        leavers = np.empty(rows + cols, np.int64)
        refining.count_line_conflicts(self.refinement(), self.encoding().encode([board])[0], leavers)
        parts = []
        for index in np.flatnonzero(leavers).tolist():
            in_column = index >= rows
            line = index - rows * in_column
            tiles = board.tiles[line::cols] if in_column else board.rows[line]
            at_home = tuple(tile for tile in tiles if tile and self._homes[tile, int(in_column)] == line)
            name = f"conflict in {'column' if in_column else 'row'} {line + 1}"
            parts.append(Part(name, at_home, 2 * int(leavers[index])))
        return parts


class PatternSum(Heuristic):
    kind = refining.PATTERN_SUM
    spare_words = 1

    def __init__(self, database: Database) -> None:
        super().__init__("zero", database.goal)
        self._database = database
        self.patterns = database.patterns

    def parts(self, board: Board) -> list[Part]:
        views = self._database.shares(board)
        best = max(views, key=lambda shares: sum(cost for _, cost in shares))
        name = "pattern" if best is views[0] else "mirror pattern"
        return [Part(name, tiles, cost) for tiles, cost in best]

    def encode(self, encoding: Encoding, boards: list[Board]) -> Array:
        states = encoding.encode(boards)
        for state, board in zip(states, boards, strict=True):
            state[-1] = self._database.distances(board).astype(np.uint8).view("<i8")[0]
        return states


@lru_cache(maxsize=32)
def _without_tables(name: str, goal: Board) -> Heuristic:
    return LinearConflict(goal) if name == "linear-conflict" else Heuristic(name, goal)


def load_heuristic(name: str, goal: Board) -> Work[Heuristic]:
    if name.startswith("pdb"):
        return PatternSum((yield from open_database(name, goal)))
    return _without_tables(name, goal)


def heuristic_for(options: Options, goal: Board) -> Work[Heuristic]:
    """An unguided search still records Manhattan distance, at weight 0, for its map."""
    return load_heuristic(options.heuristic if options.guided else "manhattan", goal)
