"""Where an arrangement of a pattern's tiles stands in its table.

An entry's index is its block times a stride, plus its order. The block is the set of occupied cells
with the blank's connected region; the order is the rank of the tiles as read row by row. A move changes
the order only by carrying one tile past a few others, which a small table of rotations gives.

An entry is one bit: bit 1 of its distance. Neighbours differ by exactly 1, so that bit tells a step up
from a step down, and a walk downhill recovers the whole distance.
"""

from webapp.search.kernels.jit import Array, inline, kernel
from webapp.search.kernels.machine import count_ones, lowest_one, peek8, peek16, peek32
from webapp.search.kernels.states import rank_step

# A descriptor is a row of numbers and addresses that describes one table.
COLS, CELLS, TILES, ORDERS, STRIDE, LOW_RANKS, HIGH_RANKS, BLOCKS, ROTATIONS, BITS, GOAL, GOAL_SET = range(12)
DESCRIPTOR_SIZE = 12
LOW_BITS = 13


@inline
def set_rank(table: Array, occupied: int) -> int:
    low = peek16(table[LOW_RANKS], occupied & ((1 << LOW_BITS) - 1))
    return peek32(table[HIGH_RANKS], occupied >> LOW_BITS) + low


@inline
def block_of(table: Array, occupied: int, blank: int) -> int:
    return peek32(table[BLOCKS], set_rank(table, occupied) * table[CELLS] + blank)


@inline
def index_of(table: Array, occupied: int, order: int, blank: int) -> int:
    return block_of(table, occupied, blank) * table[STRIDE] + order


@inline
def slide(table: Array, occupied: int, source: int, target: int) -> tuple[int, int]:
    """The occupied cells after a tile slides, and the rotation that this applies to the order."""
    others = occupied ^ (1 << source)
    before, after = count_ones(others & ((1 << source) - 1)), count_ones(others & ((1 << target) - 1))
    return others | (1 << target), before * table[TILES] + after


@inline
def rotate(table: Array, rotation: int, order: int) -> int:
    return peek16(table[ROTATIONS], rotation * table[ORDERS] + order)


@inline
def next_distance(table: Array, index: int, distance: int) -> int:
    """The distance of the entry at `index`, a neighbour of one at `distance`."""
    bit = peek8(table[BITS], index >> 3) >> (index & 7)
    return distance + 1 - 2 * ((bit ^ ((distance + 1) >> 1)) & 1)


@inline
def neighbour(table: Array, cell: int, direction: int) -> int:
    """The cell above, below, left or right of this one, or -1 past the edge."""
    cols = table[COLS]
    if direction < 2:
        other = cell + (2 * direction - 1) * cols
        return other if 0 <= other < table[CELLS] else -1
    col = cell % cols + 2 * direction - 5
    return cell + 2 * direction - 5 if 0 <= col < cols else -1


@inline
def opening(table: Array, occupied: int, block: int, cell: int, direction: int) -> int:
    """Where the tile on `cell` can slide in this direction, or -1 if the blank cannot get there."""
    target = neighbour(table, cell, direction)
    if target < 0 or occupied >> target & 1 or block_of(table, occupied, target) != block:
        return -1
    return target


@inline
def distance_parity(table: Array, occupied: int) -> int:
    parity, moved = 0, occupied ^ table[GOAL_SET]
    while moved:
        cell = lowest_one(moved)
        parity ^= cell // table[COLS] + cell % table[COLS]
        moved &= moved - 1
    return parity & 1


@kernel
def distance_of(table: Array, occupied: int, order: int, blank: int) -> int:
    """Walk downhill to the goal and count the moves; -1 if the goal cannot be reached."""
    index = index_of(table, occupied, order, blank)
    residue = 2 * (peek8(table[BITS], index >> 3) >> (index & 7) & 1) + distance_parity(table, occupied)
    for moves in range(255):
        if index == table[GOAL]:
            return moves
        block, tiles, downhill = index // table[STRIDE], occupied, False
        while tiles and not downhill:
            cell = lowest_one(tiles)
            tiles &= tiles - 1
            for direction in range(4):
                target = opening(table, occupied, block, cell, direction)
                if target < 0:
                    continue
                after, rotation = slide(table, occupied, cell, target)
                reordered = rotate(table, rotation, order)
                index = index_of(table, after, reordered, cell)
                if next_distance(table, index, residue) < residue:
                    occupied, order, residue, downhill = after, reordered, residue - 1, True
                    break
    return -1


@inline
def order_of(labels: int, tiles: int) -> int:
    """The rank of a sequence of labels that is packed in nibbles, the first highest."""
    rank = seen = 0
    for left in range(tiles, 1, -1):
        rank, seen = rank_step(rank, seen, (labels >> (4 * left - 4)) & 15, left)
    return rank
