"""Runs the beam loop, and reads the path back."""

import numpy as np

from tilescope.puzzle.board import MOVES, Puzzle
from tilescope.searches.arrays import zeros
from tilescope.searches.kernels import beam_loop as loop
from tilescope.searches.kernels.beam_loop import Beam
from tilescope.searches.kernels.children import NO_MOVE
from tilescope.solvers.quick.scoring import score, scoring_for
from tilescope.work import Progress, Work

ACTIVITY = "Shortening the path"
_PATIENCE = 60
"""A beam counts as stuck after this many levels without a better board."""
_SLICE_NODES = 400_000
_LEVELS_SEEN = 8  # There is room to remember the boards of at least this many levels.
_MOST_BYTES = 120_000_000
_BYTES_A_NODE = 200
"""A node takes this much memory, apart from its tiles and its links."""


def widest_beam(cells: int, levels: int) -> int:
    """Give the greatest width at which a beam of this many levels fits in its memory."""
    return _MOST_BYTES // (_BYTES_A_NODE + 2 * cells + 4 * levels)


def beam_path(puzzle: Puzzle, width: int, most_moves: int) -> Work[str]:
    """Find the moves to the goal, or else to the best board that the beam comes to."""
    start, goal = puzzle
    scoring, beam = scoring_for(goal), _empty_beam(start.shape.cells, width, most_moves)
    best_score, best_level, best_row = score(scoring, start), 0, 0
    beam.nodes[0, 0, : loop.TILES] = best_score, -1, start.blank, NO_MOVE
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
    nodes = zeros((2, width, loop.TILES + cells // 8 + 1), np.int64)
    return Beam(
        nodes=nodes,
        node_bytes=nodes.view(np.uint8),
        links=zeros((levels, width), np.uint32),
        candidates=zeros((len(MOVES) * width,), np.int64),
        bins=np.empty(loop.BINS, np.int32),
        handicaps=np.empty(cells, np.int64),
        seen=zeros((1 << (_LEVELS_SEEN * width).bit_length(),), np.int32),
    )


def _path_to(beam: Beam, level: int, row: int) -> str:
    moves = []
    for links in beam.links[:level][::-1]:
        row, move = divmod(int(links[row]), 1 << loop.MOVE_BITS)
        moves.append(MOVES[move])
    return "".join(reversed(moves))
