"""Finds where an arrangement of a pattern's tiles stands in its table.

An entry's index is its order times a stride, plus its block. The block is the set of occupied cells
with the blank's connected region; the order is the rank of the tiles' labels as read row by row.
Both come from tables small enough to stay in the processor's cache. Most moves keep the order, so most
lookups fall near the one before.

An entry is one bit: bit 1 of its distance. Neighbours differ by exactly 1, so that bit tells a step up
from a step down, and a walk downhill recovers the whole distance.
"""

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import count_ones, lowest_one, peek8, peek16, peek32

# A descriptor is a row of numbers and addresses that describes one table.
COLS, CELLS, TILES, STRIDE, GOAL, GOAL_SET = range(6)
BITS, LOW_RANKS, HIGH_RANKS, POCKET_CELLS, FIRST_POCKETS, POCKETS, HEAD_ORDERS, TAIL_ORDERS = range(6, 14)
DESCRIPTOR_SIZE = 14
LOW_CELLS = 13  # A set of up to 25 cells is ranked in two halves, which keeps both tables small.
# Labels are packed in a word, the first lowest. The head is the first four.
LABEL_BITS, HEAD_LABELS = 3, 4
_HEAD_BITS = LABEL_BITS * HEAD_LABELS


@inline
def block_of(table: Array, occupied: int, blank: int) -> int:
    """Number the block of these cells and this blank.

    With the blank in the largest free region, that is the set's rank. Any other region is called a pocket.
    """
    low = peek16(table[LOW_RANKS], occupied & ((1 << LOW_CELLS) - 1))
    rank = peek32(table[HIGH_RANKS], occupied >> LOW_CELLS) + low
    # A branch here would often be guessed wrong. Without a pocket, the first entries are read and ignored.
    in_pocket = -(peek32(table[POCKET_CELLS], rank) >> blank & 1)
    pocket = peek32(table[FIRST_POCKETS], rank & in_pocket)
    pocket += peek8(table[POCKETS], (rank * table[CELLS] + blank) & in_pocket)
    return rank + ((pocket - rank) & in_pocket)


@inline
def order_of(table: Array, labels: int) -> int:
    head = peek16(table[HEAD_ORDERS], labels & ((1 << _HEAD_BITS) - 1))
    return head + peek16(table[TAIL_ORDERS], labels >> _HEAD_BITS)


@inline
def index_of(table: Array, occupied: int, labels: int, blank: int) -> int:
    return order_of(table, labels) * table[STRIDE] + block_of(table, occupied, blank)


@inline
def slide(occupied: int, source: int, target: int) -> tuple[int, int, int]:
    """Give the occupied cells after a tile slides, and its position in the reading before and after."""
    others = occupied ^ (1 << source)
    before, after = count_ones(others & ((1 << source) - 1)), count_ones(others & ((1 << target) - 1))
    return others | (1 << target), before, after


@inline
def carry(labels: int, before: int, after: int) -> int:
    """Take the label at one position out, and put it in at another."""
    below, beneath = (1 << (LABEL_BITS * before)) - 1, (1 << (LABEL_BITS * after)) - 1
    label = (labels >> (LABEL_BITS * before)) & ((1 << LABEL_BITS) - 1)
    others = (labels & below) | ((labels >> LABEL_BITS) & ~below)
    return (others & beneath) | (label << (LABEL_BITS * after)) | ((others & ~beneath) << LABEL_BITS)


@inline
def next_distance(table: Array, index: int, distance: int) -> int:
    """Work out the distance of the entry at `index`, given the `distance` of a neighbour."""
    bit = peek8(table[BITS], index >> 3) >> (index & 7)
    return distance + 1 - 2 * ((bit ^ ((distance + 1) >> 1)) & 1)


@inline
def neighbour(table: Array, cell: int, direction: int) -> int:
    """Give the cell above, below, left or right of this one, or -1 past the edge."""
    cols = table[COLS]
    if direction < 2:
        other = cell + (2 * direction - 1) * cols
        return other if 0 <= other < table[CELLS] else -1
    col = cell % cols + 2 * direction - 5
    return cell + 2 * direction - 5 if 0 <= col < cols else -1


@inline
def opening(table: Array, occupied: int, block: int, cell: int, direction: int) -> int:
    """Give the cell that a tile slides to in this direction, or -1 if the blank cannot get there."""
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


@inline
def _step_down(table: Array, occupied: int, labels: int, blank: int, distance: int) -> tuple[int, int, int]:
    """Find a neighbour that is one move nearer to the goal. The distance is needed only modulo 4."""
    block, tiles = block_of(table, occupied, blank), occupied
    while tiles:
        cell = lowest_one(tiles)
        tiles &= tiles - 1
        for direction in range(4):
            target = opening(table, occupied, block, cell, direction)
            if target >= 0:
                moved, before, after = slide(occupied, cell, target)
                carried = carry(labels, before, after)
                if next_distance(table, index_of(table, moved, carried, cell), distance) < distance:
                    return moved, carried, cell
    return occupied, labels, blank


@inline
def distance_of(table: Array, occupied: int, labels: int, blank: int) -> int:
    """Walk downhill to the goal and count the moves; -1 if the goal cannot be reached."""
    index = index_of(table, occupied, labels, blank)
    residue = 2 * (peek8(table[BITS], index >> 3) >> (index & 7) & 1) + distance_parity(table, occupied)
    for moves in range(255):
        if index_of(table, occupied, labels, blank) == table[GOAL]:
            return moves
        occupied, labels, blank = _step_down(table, occupied, labels, blank, residue - moves)
    return -1
