"""Scores boards for the beam search. A score is no count of moves: it only has to order boards well.

It sums four things: each tile's distance, raised to a power so that stragglers are fetched early; pairs of
tiles that are reversed in their home line; neighbours that are bound different ways; and seams, where a tile
is home and its neighbour is not.
"""

from functools import lru_cache

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Shape, exits
from tilescope.searches.arrays import Array
from tilescope.searches.kernels.beam_loop import Scoring

_UNIT = 32  # The tables hold whole numbers, so the weights are scaled up before they are rounded.
_NO_TILE = 255
# The weights come from trials on random boards.
_POWER = 1.9
_STRAIGHTNESS = 0.55
"""This share of a distance is measured as the crow flies, and the rest by rows and columns."""
_PER_RING, _PER_EDGE = 0.03, 0.4
"""A tile counts this much more for each ring from the blank's home to its own, and each edge there."""
_CONFLICT, _MORE_ON_EDGE = 4.3, 1.2
_DRIFT, _DRIFT_POWER, _LENGTHWISE = 0.5, 0.7, 1.7
"""Neighbours cost more the further they must drift, above all along the line that joins them."""
_CROSSING = 1.4
"""Neighbours cost this much more again if they must pass each other."""
_SEAM = 0.65


@lru_cache(maxsize=16)
def _geometry(shape: Shape) -> tuple[Array, Array, Array]:
    """Make the `exits`, `keys` and `lines` of a `Scoring`, which are the same for every goal."""
    ways = np.array([[ways.get(move, -1) for move in MOVES] for ways in exits(shape)], np.int8)
    keys = np.random.default_rng(0).integers(1 << 63, size=(shape.cells, shape.cells))
    positions = [divmod(cell, shape.cols) for cell in range(shape.cells)]
    rows = [(row, row * shape.cols, 1, shape.cols) for row, _ in positions]
    cols = [(col, col, shape.cols, shape.rows) for _, col in positions]
    return ways, keys, np.array([rows, cols], np.uint8)


def scoring_for(goal: Board) -> Scoring:
    ways, keys, lines = _geometry(goal.shape)
    tiles = np.frombuffer(goal.tiles, np.uint8)
    positions = lines[:, :, 0].astype(int)
    homes = positions[:, np.argsort(tiles)]
    on_edge = (homes == 0) | (homes == positions.max(axis=1, keepdims=True))
    rings = abs(homes - homes[:, :1]).max(axis=0)
    weights = _UNIT * np.exp(_PER_RING * rings) * (1 + _PER_EDGE * on_edge.sum(axis=0))
    pairs = (weights[:, None] + weights) / 2
    weights[0] = pairs[0] = pairs[:, 0] = 0  # The blank is no tile.
    np.fill_diagonal(pairs, 0)  # A tile that slides is, for a moment, its own neighbour.

    # Each tile's distance from each cell
    apart = abs(homes[:, :, None] - positions[:, None, :])
    distances = apart.sum(axis=0) * (1 - _STRAIGHTNESS) + np.hypot(*apart) * _STRAIGHTNESS

    # Tiles that are reversed in their home line
    gaps = homes[:, :, None] - homes[:, None, :]
    conflicts = (gaps == 0) * pairs * _CONFLICT * (1 + _MORE_ON_EDGE * on_edge[:, :, None])

    # Neighbours, in each direction
    neighbours = []
    for axis, way in ((0, -1), (0, 1), (1, -1), (1, 1)):
        ahead, aside = -way * gaps[axis], gaps[1 - axis]
        drift = np.hypot(_LENGTHWISE * (ahead - 1), aside) ** _DRIFT_POWER
        neighbours.append(pairs * (_DRIFT * drift + _CROSSING * (ahead < 0)))
    seams = (ways >= 0) * pairs[tiles[:, None], tiles[ways]] * _SEAM
    return Scoring(
        exits=ways,
        keys=keys,
        around=np.where(ways < 0, len(tiles), ways).astype(np.uint8),
        goal=np.append(np.where(tiles, tiles, _NO_TILE), _NO_TILE).astype(np.uint8),
        distances=_whole(weights[:, None] * distances**_POWER),
        lines=lines,
        homes=np.ascontiguousarray(homes, np.uint8),
        conflicts=_whole(np.stack([conflicts * (gaps[::-1] > 0), conflicts * (gaps[::-1] < 0)], axis=2)),
        pairs=_whole(np.array(neighbours)),
        seams=_whole(np.stack([seams, -seams], axis=2)),
    )


def _whole(values: Array) -> Array:
    return np.ascontiguousarray(values.round(), np.int16)


def score(scoring: Scoring, board: Board) -> int:
    """Score a whole board. The kernel works out only the change that each move makes."""
    tiles = np.frombuffer(board.tiles, np.uint8)
    total = scoring.distances[tiles, np.arange(len(tiles))].sum()
    for axis in range(2):
        in_line = tiles[scoring.lines[axis, :, 0] == scoring.homes[axis, tiles]]
        total += np.triu(scoring.conflicts[axis, :, 0][np.ix_(in_line, in_line)]).sum()
    beside = np.append(tiles, 0)[scoring.around]
    total += scoring.pairs[np.arange(len(MOVES)), tiles[:, None], beside].sum() // 2
    is_home = tiles == scoring.goal[:-1]
    return int(total + (scoring.seams[:, :, 0] * (is_home[:, None] & ~is_home[scoring.exits])).sum())
