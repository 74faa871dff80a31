"""Building pattern tables: a breadth-first search that moves whole blocks of entries at a time."""

from webapp.search.kernels.jit import Array, inline, kernel
from webapp.search.kernels.machine import at, count_ones, lowest_one, peek16
from webapp.search.kernels.pattern_index import (
    CELLS,
    COLS,
    ORDERS,
    ROTATIONS,
    TILES,
    block_of,
    distance_parity,
    neighbour,
    opening,
    order_of,
    slide,
)

ROTATION_BITS = 6


@kernel
def number_blocks(table: Array, sets: Array, blocks: Array, block_sets: Array) -> int:
    """Give a number to each region of free cells that each set of occupied cells leaves."""
    count = 0
    for rank in range(len(sets)):
        free = ~sets[rank] & ((1 << table[CELLS]) - 1)
        while free:
            pending = free & -free
            free ^= pending
            while pending:
                cell = lowest_one(pending)
                pending &= pending - 1
                blocks[rank, cell] = count
                for direction in range(4):
                    other = neighbour(table, cell, direction)
                    if other >= 0 and free >> other & 1:
                        free ^= 1 << other
                        pending |= 1 << other
            block_sets[count] = sets[rank]
            count += 1
    return count


@inline
def _without(labels: int, shift: int) -> int:
    return ((labels >> (shift + 4)) << shift) | (labels & ((1 << shift) - 1))


@kernel
def fill_rotations(table: Array, rotations: Array) -> None:
    tiles = table[TILES]
    for order in range(table[ORDERS]):
        labels, unused, rest, radix = 0, 0x76543210, order, table[ORDERS]
        for left in range(tiles, 0, -1):
            radix //= left
            digit, rest = rest // radix, rest % radix
            labels = (labels << 4) | ((unused >> (4 * digit)) & 15)
            unused = _without(unused, 4 * digit)
        for before in range(tiles):
            shift = 4 * (tiles - 1 - before)
            label, others = (labels >> shift) & 15, _without(labels, shift)
            for after in range(max(before - table[COLS] + 1, 0), min(before + table[COLS], tiles)):
                shift = 4 * (tiles - 1 - after)
                moved = ((((others >> shift) << 4) | label) << shift) | (others & ((1 << shift) - 1))
                rotations[before * tiles + after, order] = order_of(moved, tiles)


@kernel
def list_edges(table: Array, block_sets: Array, edges: Array, parities: Array) -> None:
    """For each block, its neighbours with the rotation that leads back from each; -1 ends a row."""
    tiles = table[TILES]
    for block in range(len(block_sets)):
        occupied = rest = block_sets[block]
        parities[block] = distance_parity(table, occupied)
        count = 0
        while rest:
            cell = lowest_one(rest)
            rest &= rest - 1
            for direction in range(4):
                target = opening(table, occupied, block, cell, direction)
                if target >= 0:
                    after, rotation = slide(table, occupied, cell, target)
                    back = rotation % tiles * tiles + rotation // tiles
                    edges[block, count] = (block_of(table, after, cell) << ROTATION_BITS) | back
                    count += 1
        edges[block, count] = -1


@kernel
def spread_wave(
    table: Array,
    blocks: Array,
    edges: Array,
    planes: Array,
    tallies: Array,
    bits: Array,
    marks: Array,
    bit: int,
) -> int:
    """Find the entries of these blocks that lie one move beyond the wave, and return how many.

    A move always changes a block's parity, so the old wave and the new one share a plane.
    `tallies` counts each block's entries in the wave and seen; `marks` is scratch, a byte an order.
    """
    wave, seen = planes[0], planes[1]
    words, tiles, total = wave.shape[1], table[TILES], 0
    mark_words = marks.view(wave.dtype)
    for block in blocks:
        tallies[block, 0] = 0
        if tallies[block, 1] == table[ORDERS]:
            continue
        touched = False
        for edge in edges[block]:
            if edge < 0:
                break
            source, rotation = edge >> ROTATION_BITS, edge & ((1 << ROTATION_BITS) - 1)
            if not tallies[source, 0]:
                continue
            if not touched:
                wave[block, :] = 0
                touched = True
            if rotation % (tiles + 1):
                _mark_rotated(table, rotation, wave[source], marks)
            else:
                for word in range(words):
                    wave[block, word] |= wave[source, word]
        if not touched:
            continue
        found = 0
        for word in range(words):
            fresh = (wave[block, word] | _take_marks(mark_words, word)) & ~seen[block, word]
            wave[block, word] = fresh
            seen[block, word] |= fresh
            bits[block, word] |= fresh * bit
            found += count_ones(fresh)
        tallies[block, 0] = found
        tallies[block, 1] += found
        total += found
    return total


@inline
def _mark_rotated(table: Array, rotation: int, orders: Array, marks: Array) -> None:
    rotated = table[ROTATIONS] + 2 * rotation * table[ORDERS]
    for word in range(len(orders)):
        rest = orders[word]
        while rest:
            marks[at(peek16(rotated, 64 * word + lowest_one(rest)))] = 1
            rest &= rest - 1


@inline
def _take_marks(mark_words: Array, word: int) -> int:
    """Squeeze 64 marks into the bits of one word, and clear them."""
    packed = 0
    for byte in range(8):
        packed |= (((mark_words[at(8 * word + byte)] * 0x0102040810204080) >> 56) & 255) << (8 * byte)
        mark_words[at(8 * word + byte)] = 0
    return packed
