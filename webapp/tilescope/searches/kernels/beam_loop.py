"""Runs a beam search, which goes level by level and keeps only the boards that look best."""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, copy_row, i64

# A node is a row of words: four numbers, then its tiles at a byte each, and at least one byte of 0.
SCORE, KEY, BLANK, LAST_MOVE, TILES = range(5)
FIRST_TILE = 8 * TILES
BINS = 1024
_LAG_SHARE = 0.4  # `_choose` says why.
# A candidate is one word. From the low end: its move and its parent's row (its link), its blank, its score.
MOVE_BITS = 2
_BLANK_SHIFT, _SCORE_SHIFT = 24, 32
_LINK_MASK = (1 << _BLANK_SHIFT) - 1
_HIGHEST_SCORE = 1 << 30


class Scoring(NamedTuple):
    """These tables say how far from the goal a board looks. Only the goal scores 0."""

    exits: Array
    """A move takes the blank to `exits[cell][move]`, which is -1 past the edge."""
    keys: Array
    """A board's key is the exclusive or of the random words `keys[tile][cell]`."""
    around: Array
    """The next cell is `around[cell][direction]`. Past the edge, that is the 0 after the last tile."""
    goal: Array
    """This gives each cell's goal tile. No tile matches the blank's cell, or the one after the last."""
    distances: Array
    """A tile on a cell costs `distances[tile][cell]`."""
    lines: Array
    """`lines[axis][cell]` gives a cell's row or column: its number, first cell, stride and length."""
    homes: Array
    """A tile's home row or column is `homes[axis][tile]`."""
    conflicts: Array
    """Two tiles in their home line cost `conflicts[axis][tile][is_other_before][other]`."""
    pairs: Array
    """A tile with another next to it costs `pairs[direction][tile][other]`."""
    seams: Array
    """A tile that comes home changes the score by `seams[cell][direction][is_neighbour_home]`."""


class Beam(NamedTuple):
    nodes: Array
    """This holds two levels, which take turns as parents and children."""
    node_bytes: Array
    """This is the same memory as `nodes`, seen as bytes."""
    links: Array
    """`links[level][row]` holds a node's parent's row and its move."""
    candidates: Array
    bins: Array
    handicaps: Array
    """In the ranking, `handicaps[blank]` is taken off a board's score."""
    seen: Array
    """These are the keys of recent boards. One that is lost or mistaken only narrows the beam a little."""


@kernel
def advance_level(beam: Beam, scoring: Scoring, level: int, count: int) -> tuple[int, int]:
    """Make the next level from this one's `count` nodes. Return its size, and its best node's row."""
    side = level & 1
    nodes, children, child_bytes = beam.nodes[side], beam.nodes[1 - side], beam.node_bytes[1 - side]
    chosen = _choose(beam, _score_children(beam, scoring, side, count))
    kept, leader, lowest = 0, 0, _HIGHEST_SCORE
    for candidate in beam.candidates[:chosen]:
        row, cell = at((candidate & _LINK_MASK) >> MOVE_BITS), _blank_of(candidate)
        node, tile = nodes[row], beam.node_bytes[side, row, at(FIRST_TILE + cell)]
        score, blank, child = candidate >> _SCORE_SHIFT, node[BLANK], children[at(kept)]
        key = node[KEY] ^ scoring.keys[tile, at(cell)] ^ scoring.keys[tile, at(blank)]
        # Writing every child, new or not, leaves no branch to guess wrong.
        copy_row(child, node, len(node))
        child[SCORE], child[KEY], child[BLANK], child[LAST_MOVE] = score, key, cell, candidate & 3
        child_bytes[at(kept), at(FIRST_TILE + blank)] = tile
        child_bytes[at(kept), at(FIRST_TILE + cell)] = 0
        beam.links[level, at(kept)] = candidate & _LINK_MASK
        slot = at(key & (len(beam.seen) - 1))
        is_new = (score == 0) | (beam.seen[slot] != key >> 32)
        beam.seen[slot] = key >> 32
        if score < lowest and is_new:
            leader, lowest = kept, score
        kept += is_new
        if kept == len(children):
            break
    return kept, leader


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
    """Sum the part of the score that depends on this tile being on this cell, for a slide on this axis."""
    share = i64(scoring.distances[at(tile), at(cell)])
    for direction in range(4):
        share += scoring.pairs[direction, at(tile), tiles[scoring.around[at(cell), direction]]]
    line = scoring.lines[at(axis), at(cell)]
    if line[0] == scoring.homes[at(axis), at(tile)]:
        other = i64(line[1])
        for _ in range(line[3]):
            share += scoring.conflicts[at(axis), at(tile), at(i64(other < cell)), tiles[at(other)]]
            other += line[2]
        if scoring.goal[at(cell)] == tile:
            for direction in range(4):
                beside = scoring.around[at(cell), direction]
                share += scoring.seams[at(cell), direction, at(i64(tiles[beside] == scoring.goal[beside]))]
    return share


@inline
def _choose(beam: Beam, count: int) -> int:
    """Move the best candidates to the front, about as many as the beam is wide, and say how many.

    Boards whose blank lags behind elsewhere are let off a share of the lag. Otherwise the beam crowds into
    one spot, and never crosses finished ground to fetch a tile that was left behind.
    """
    candidates, bins, handicaps = beam.candidates[:count], beam.bins, beam.handicaps
    handicaps[:] = _HIGHEST_SCORE
    lowest, highest = _HIGHEST_SCORE, 0
    for candidate in candidates:
        score, blank = candidate >> _SCORE_SHIFT, at(_blank_of(candidate))
        handicaps[blank] = min(handicaps[blank], score)
        lowest, highest = min(lowest, score), max(highest, score)
    for cell in range(len(handicaps)):
        handicaps[cell] = lowest + i64((handicaps[cell] - lowest) * _LAG_SHARE)
    # Counting the scores in bins finds the cut without a sort.
    shift = 0
    while (highest - lowest) >> shift >= BINS:
        shift += 1
    bins[:] = 0
    for candidate in candidates:
        bins[at(_excess(candidate, handicaps) >> shift)] += 1
    full, room = 0, beam.nodes.shape[1]
    while full < BINS and room > 0:
        full, room = full + 1, room - bins[full]
    chosen = 0
    for candidate in candidates:
        candidates[at(chosen)] = candidate
        chosen += _excess(candidate, handicaps) >> shift < full
    return chosen


@inline
def _excess(candidate: int, handicaps: Array) -> int:
    return (candidate >> _SCORE_SHIFT) - handicaps[at(_blank_of(candidate))]
