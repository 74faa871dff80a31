"""Beam search: level by level, keeping only the boards that look best."""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, i64

# A node is a row of words: four numbers, then its tiles at a byte each.
SCORE, KEY, BLANK, LAST_MOVE, TILES = range(5)
FIRST_TILE = 8 * TILES
BINS = 1024
# A candidate is one word. From the low end: its move and its parent's row (its link), its blank, its score.
MOVE_BITS = 2
_BLANK_SHIFT, _SCORE_SHIFT = 24, 32
_LINK_MASK = (1 << _BLANK_SHIFT) - 1
_HIGHEST_SCORE = 1 << 30


class Scoring(NamedTuple):
    """What makes a board look far from the goal. Only the goal scores 0."""

    exits: Array
    """By the blank's cell and move: where it goes, or -1."""
    keys: Array
    """By tile and cell: random words, whose exclusive or stands for a board."""
    goal: Array
    """By cell: its tile in the goal. No tile matches the blank's cell."""
    distances: Array
    """By tile and cell: the cost of standing there."""
    lines: Array
    """By axis and cell: the number of its row or column, and that line's first cell, stride and length."""
    homes: Array
    """By axis and tile: its home row or column."""
    conflicts: Array
    """By axis, tile, whether another is before it in its home line, and that other: the cost."""
    seams: Array
    """By cell, direction and whether that neighbour is home: the change when the cell's own tile arrives."""


class Beam(NamedTuple):
    nodes: Array
    """Two levels, used in turn."""
    node_bytes: Array
    """The same memory."""
    links: Array
    """By level and row: the parent's row and the move."""
    candidates: Array
    ranked: Array
    bins: Array
    handicaps: Array
    """By the blank's cell: what is taken off a score in the ranking."""
    seen: Array
    """The keys of recent boards. One that is lost or mistaken costs only a little of the beam's width."""


@kernel
def advance_level(beam: Beam, scoring: Scoring, level: int, count: int) -> int:
    """Make the next level from this one's `count` nodes, and return its size. A goal comes first in it."""
    made = _score_children(beam, scoring, level & 1, count)
    _rank(beam, made)
    nodes, children = beam.nodes[level & 1], beam.nodes[1 - (level & 1)]
    child_bytes, kept = beam.node_bytes[1 - (level & 1)], 0
    for candidate in beam.ranked[:made]:
        row, cell = at((candidate & _LINK_MASK) >> MOVE_BITS), _blank_of(candidate)
        node, tile = nodes[row], beam.node_bytes[level & 1, row, at(FIRST_TILE + cell)]
        blank = node[BLANK]
        key = node[KEY] ^ scoring.keys[tile, at(cell)] ^ scoring.keys[tile, at(blank)]
        slot = at(key & (len(beam.seen) - 1))
        score = candidate >> _SCORE_SHIFT
        if score and beam.seen[slot] == key >> 32:
            continue
        beam.seen[slot] = key >> 32
        child = children[at(kept)]
        for word in range(TILES, len(node)):
            child[word] = node[word]
        child[SCORE], child[KEY], child[BLANK], child[LAST_MOVE] = score, key, cell, candidate & 3
        child_bytes[at(kept), at(FIRST_TILE + blank)] = tile
        child_bytes[at(kept), at(FIRST_TILE + cell)] = 0
        beam.links[level, at(kept)] = candidate & _LINK_MASK
        kept += 1
        if kept == len(children):
            break
    return kept


@inline
def _blank_of(candidate: int) -> int:
    return candidate >> _BLANK_SHIFT & 255


@inline
def _score_children(beam: Beam, scoring: Scoring, side: int, count: int) -> int:
    made = 0
    for row in range(count):
        node, tiles = beam.nodes[side, row], beam.node_bytes[side, row, FIRST_TILE:]
        blank, undo = node[BLANK], node[LAST_MOVE] ^ 1
        for move in range(4):
            cell = i64(scoring.exits[at(blank), move])
            if cell >= 0 and move != undo:
                tile, axis = i64(tiles[at(cell)]), move >> 1
                arriving = _share(scoring, tiles, axis, tile, blank)
                score = node[SCORE] + arriving - _share(scoring, tiles, axis, tile, cell)
                link = row << MOVE_BITS | move
                beam.candidates[at(made)] = score << _SCORE_SHIFT | cell << _BLANK_SHIFT | link
                made += 1
    return made


@inline
def _share(scoring: Scoring, tiles: Array, axis: int, tile: int, cell: int) -> int:
    """The part of the score that hangs on this tile standing on this cell, as it slides across this axis."""
    share = i64(scoring.distances[at(tile), at(cell)])
    line = scoring.lines[at(axis), at(cell)]
    if line[0] == scoring.homes[at(axis), at(tile)]:
        other = i64(line[1])
        for _ in range(line[3]):
            share += scoring.conflicts[at(axis), at(tile), at(i64(other < cell)), tiles[at(other)]]
            other += line[2]
        if scoring.goal[at(cell)] == tile:
            for direction in range(4):
                beside = at(max(i64(scoring.exits[at(cell), direction]), 0))
                is_home = tiles[beside] == scoring.goal[beside]
                share += scoring.seams[at(cell), direction, at(i64(is_home))]
    return share


@inline
def _rank(beam: Beam, count: int) -> None:
    """A counting sort into bins of nearly equal score.

    Boards whose blank lags behind elsewhere are let off half of the lag. Otherwise the beam crowds into one
    spot, and never crosses finished ground to fetch a tile that was left behind.
    """
    candidates, bins, handicaps = beam.candidates[:count], beam.bins, beam.handicaps
    handicaps[:] = _HIGHEST_SCORE
    lowest, highest = _HIGHEST_SCORE, 0
    for candidate in candidates:
        score, blank = candidate >> _SCORE_SHIFT, at(_blank_of(candidate))
        handicaps[blank] = min(handicaps[blank], score)
        lowest, highest = min(lowest, score), max(highest, score)
    shift = 0
    while (highest - lowest) >> shift >= BINS - 2:
        shift += 1
    for cell in range(len(handicaps)):
        # Rounding up leaves the first bin to the very best.
        handicaps[cell] = lowest + ((handicaps[cell] - lowest) >> 1) - ((1 << shift) - 1)
    bins[:] = 0
    for candidate in candidates:
        bins[at(_bin_of(candidate, handicaps, shift) + 1)] += 1
    for index in range(1, BINS):
        bins[index] += bins[index - 1]
    for candidate in candidates:
        index = _bin_of(candidate, handicaps, shift)
        beam.ranked[at(bins[at(index)])] = candidate
        bins[at(index)] += 1


@inline
def _bin_of(candidate: int, handicaps: Array, shift: int) -> int:
    return ((candidate >> _SCORE_SHIFT) - handicaps[at(_blank_of(candidate))]) >> shift
