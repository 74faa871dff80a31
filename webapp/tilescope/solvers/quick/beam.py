"""Runs the beam loop, and reads the path back."""

import numpy as np

from tilescope.puzzle.board import MOVES, Puzzle
from tilescope.searches.arrays import zeros
from tilescope.searches.kernels import beam_loop as loop
from tilescope.searches.kernels.beam_loop import Beam
from tilescope.solvers.quick.scoring import score, scoring_for
from tilescope.work import Progress, Work

ACTIVITY = "Shortening the path"
_PATIENCE = 60
"""A beam counts as stuck after this many levels without a better board."""
_SLICE_NODES = 400_000
_NO_MOVE = len(MOVES)
_MOST_BYTES = 120_000_000
_BYTES_A_NODE = 200
"""A node takes this much memory, apart from its tiles and its links."""


def widest_beam(cells: int, levels: int) -> int:
    return _MOST_BYTES // (_BYTES_A_NODE + 2 * cells + 4 * levels)


def beam_path(puzzle: Puzzle, width: int, most_moves: int) -> Work[str]:
    """Find the moves to the goal, or else to the best board that the beam comes to."""
    start, goal = puzzle
    scoring, beam = scoring_for(goal), _empty_beam(start.shape.cells, width, most_moves)
    best_score, best_level, best_row = score(scoring, start), 0, 0
    beam.nodes[0, 0, : loop.TILES] = best_score, -1, start.blank, _NO_MOVE
    beam.node_bytes[0, 0, loop.FIRST_TILE :][: len(start.tiles)] = list(start.tiles)
    nbytes = sum(array.nbytes for array in beam) - beam.node_bytes.nbytes
    level, count, unreported = 0, 1, 0
    while best_score and count and level < min(most_moves, best_level + _PATIENCE):
        count, row = loop.advance_level(beam, scoring, level, count)
        level += 1
        if count and (leader := beam.nodes[level % 2, row, loop.SCORE]) < best_score:
            best_score, best_level, best_row = leader, level, row
        unreported += count
        if unreported >= _SLICE_NODES:
            unreported = 0
            yield Progress(ACTIVITY, level, "moves", most_moves, nbytes=nbytes)
    return _path_to(beam, best_level, best_row)


def _empty_beam(cells: int, width: int, levels: int) -> Beam:
    words = loop.TILES + cells // 8 + 1
    nodes = zeros(2 * width * words, np.dtype(np.int64)).reshape(2, width, words)
    return Beam(
        nodes,
        nodes.view(np.uint8),
        zeros(levels * width, np.dtype(np.uint32)).reshape(levels, width),
        zeros(4 * width, np.dtype(np.int64)),
        np.empty(loop.BINS, np.int32),
        np.empty(cells, np.int64),
        zeros(1 << (8 * width).bit_length(), np.dtype(np.int32)),
    )


def _path_to(beam: Beam, level: int, row: int) -> str:
    moves = []
    for links in beam.links[:level][::-1]:
        row, move = divmod(int(links[row]), 1 << loop.MOVE_BITS)
        moves.append(MOVES[move])
    return "".join(reversed(moves))
