"""How the beam search ranks boards. A score is no count of moves: it only has to order boards well.

It sums three things: each tile's distance, raised to a power so that stragglers are fetched early; pairs of
tiles that are reversed in their home line; and seams, where a tile is home and its neighbour is not.
"""

from functools import lru_cache

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Shape, exits
from tilescope.searches.arrays import Array
from tilescope.searches.kernels.beam_loop import Scoring

_UNIT = 64
_NO_TILE = 255
# The weights come from trials on random boards.
_POWER = 1.8
_STRAIGHTNESS = 0.55
"""How much of a distance is taken as the crow flies, and not by rows and columns."""
_PER_RING, _PER_EDGE = 0.04, 0.2
"""How much more a tile counts for each ring between its home and the blank's, and each edge at its home."""
_CONFLICT, _MORE_ON_EDGE = 3.9, 0.65
_SEAM = 0.55


@lru_cache(maxsize=16)
def _geometry(shape: Shape) -> tuple[Array, Array, Array]:
    ways = np.array([[ways.get(move, -1) for move in MOVES] for ways in exits(shape)], np.int8)
    keys = np.random.default_rng(0).integers(1 << 63, size=(shape.cells, shape.cells))
    places = [divmod(cell, shape.cols) for cell in range(shape.cells)]
    rows = [(row, row * shape.cols, 1, shape.cols) for row, _ in places]
    cols = [(col, col, shape.cols, shape.rows) for _, col in places]
    return ways, keys, np.array([rows, cols], np.uint8)


def scoring_for(goal: Board) -> Scoring:
    ways, keys, lines = _geometry(goal.shape)
    tiles = np.frombuffer(goal.tiles, np.uint8)
    places = lines[:, :, 0].astype(int)
    homes = places[:, np.argsort(tiles)]
    on_edge = (homes == 0) | (homes == places.max(axis=1, keepdims=True))
    rings = abs(homes - homes[:, :1]).max(axis=0)
    weights = _UNIT * np.exp(_PER_RING * rings) * (1 + _PER_EDGE * on_edge.sum(axis=0))
    pairs = (weights[:, None] + weights) / 2
    weights[0] = pairs[0] = pairs[:, 0] = 0  # The blank is no tile.

    apart = abs(homes[:, :, None] - places[:, None, :])
    distances = apart.sum(axis=0) * (1 - _STRAIGHTNESS) + np.hypot(*apart) * _STRAIGHTNESS

    same_line = homes[:, :, None] == homes[:, None, :]
    conflicts = same_line * pairs * _CONFLICT * (1 + _MORE_ON_EDGE * on_edge[:, :, None])
    along = homes[::-1, :, None] - homes[::-1, None, :]

    seams = (ways >= 0) * pairs[tiles[:, None], tiles[ways]] * _SEAM
    return Scoring(
        ways,
        keys,
        np.where(tiles, tiles, _NO_TILE).astype(np.uint8),
        _whole(weights[:, None] * distances**_POWER),
        lines,
        np.ascontiguousarray(homes, np.uint8),
        _whole(np.stack([conflicts * (along > 0), conflicts * (along < 0)], axis=2)),
        _whole(np.stack([seams, -seams], axis=2)),
    )


def _whole(values: Array) -> Array:
    return np.ascontiguousarray(values.round(), np.int32)


def score(scoring: Scoring, board: Board) -> int:
    tiles = np.frombuffer(board.tiles, np.uint8)
    total = scoring.distances[tiles, np.arange(len(tiles))].sum()
    for axis in range(2):
        in_line = tiles[scoring.lines[axis, :, 0] == scoring.homes[axis, tiles]]
        total += np.triu(scoring.conflicts[axis, :, 0][np.ix_(in_line, in_line)]).sum()
    is_home = tiles == scoring.goal
    return int(total + (scoring.seams[:, :, 0] * (is_home[:, None] & ~is_home[scoring.exits])).sum())
