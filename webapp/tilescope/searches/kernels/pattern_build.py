"""Builds pattern tables by a breadth-first search that moves whole blocks of entries at a time."""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline, kernel
from tilescope.searches.kernels.machine import at, count_ones, lowest_one
from tilescope.searches.kernels.pattern_index import (
    CELLS,
    COLS,
    TILES,
    block_of,
    carry,
    distance_parity,
    opening,
    order_of,
    slide,
)

# A rotation is the change of order when a tile goes from one position in the reading to another.
ROTATION_BITS = 6


@kernel
def find_pockets(table: Array, sets: Array, pocket_cells: Array, pockets: Array, counts: Array) -> None:
    """For each set of occupied cells, number the regions of free cells, leaving out the largest."""
    cols, everywhere = table[COLS], (1 << table[CELLS]) - 1
    first_column = everywhere // ((1 << cols) - 1)
    for rank in range(len(sets)):
        free, largest, count = everywhere & ~sets[rank], 0, 0
        while free:
            region, before = free & -free, 0
            while region != before:
                sideways = ((region << 1) & ~first_column) | ((region & ~first_column) >> 1)
                region, before = free & (region | sideways | region << cols | region >> cols), region
            free ^= region
            if count_ones(region) > count_ones(largest):
                region, largest = largest, region
            pocket_cells[rank] |= region
            count += region != 0
            while region:
                pockets[rank, lowest_one(region)] = count - 1
                region &= region - 1
        counts[rank] = count


@kernel
def block_number(table: Array, occupied: int, blank: int) -> int:
    return block_of(table, occupied, blank)


@kernel
def fill_rotations(table: Array, labels_by_order: Array, rotations: Array) -> None:
    for rotation in range(len(rotations)):
        before, after = divmod(rotation, table[TILES])
        for order in range(len(labels_by_order)):
            rotations[rotation, order] = order_of(table, carry(labels_by_order[order], before, after))


@kernel
def list_edges(table: Array, block_sets: Array, edges: Array, parities: Array) -> None:
    """List each block's neighbours, with the rotation that leads back from each. A row ends with -1."""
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
                    moved, before, after = slide(occupied, cell, target)
                    back = 0 if before == after else after * table[TILES] + before
                    edges[block, count] = (block_of(table, moved, cell) << ROTATION_BITS) | back
                    count += 1
        edges[block, count] = -1


class Flood(NamedTuple):
    """A flood is a search in two bits an entry. An unsettled entry's bit says whether it is in the wave."""

    settled: Array
    bits: Array
    tallies: Array
    """For each block, this counts its entries in the wave, and all that have been reached."""


@kernel
def spread_wave(
    flood: Flood, blocks: Array, edges: Array, rotations: Array, marks: Array, distance: int
) -> int:
    """Settle these blocks' last wave, find their entries at this distance, and return how many.

    A move always changes a block's parity, so the blocks that are read are never among those written.
    `marks` is zeroed scratch, a byte an order.
    """
    settled, bits, tallies = flood
    mark_words = marks.view(bits.dtype)
    words, total = bits.shape[1], 0
    for block in blocks:
        if tallies[block, 0]:
            for word in range(words):
                wave = bits[block, word] & ~settled[block, word]
                settled[block, word] |= wave
                # That wave lay 2 moves nearer, so its bit 1 is the opposite of this distance's.
                bits[block, word] ^= wave * (distance >> 1 & 1)
        tallies[block, 0] = 0
        touched = False
        for edge in edges[block]:
            if edge < 0 or tallies[block, 1] == rotations.shape[1]:
                break
            source, rotation = edge >> ROTATION_BITS, edge & ((1 << ROTATION_BITS) - 1)
            if not tallies[source, 0]:
                continue
            touched = True
            if rotation:
                _mark_rotated(rotations[rotation], bits[source], settled[source], marks)
            else:
                for word in range(words):
                    bits[block, word] |= bits[source, word] & ~(settled[source, word] | settled[block, word])
        found = 0
        for word in range(words * touched):
            bits[block, word] |= _take_marks(mark_words, word) & ~settled[block, word]
            found += count_ones(bits[block, word] & ~settled[block, word])
        tallies[block, 0] = found
        tallies[block, 1] += found
        total += found
    return total


@inline
def _mark_rotated(rotated: Array, bits: Array, settled: Array, marks: Array) -> None:
    for word in range(len(bits)):
        wave = bits[word] & ~settled[word]
        while wave:
            marks[at(rotated[at(64 * word + lowest_one(wave))])] = 1
            wave &= wave - 1


@inline
def _take_marks(mark_words: Array, word: int) -> int:
    """Squeeze 64 marks into the bits of one word, and clear them."""
    packed = 0
    for byte in range(8):
        packed |= (((mark_words[at(8 * word + byte)] * 0x0102040810204080) >> 56) & 255) << (8 * byte)
        mark_words[at(8 * word + byte)] = 0
    return packed


@kernel
def transpose_bits(source: Array, target: Array, square: Array) -> None:
    """Turn a row for each block into a row for each order, 64 by 64 bits at a time in `square`."""
    for band in range(target.shape[1]):
        for word in range(source.shape[1]):
            for row in range(64):
                square[row] = source[64 * band + row, word] if 64 * band + row < len(source) else 0
            span, low = 32, 0xFFFFFFFF
            while span:
                for row in range(64):
                    if not row & span:
                        swapped = ((square[row] >> span) ^ square[at(row + span)]) & low
                        square[row] ^= swapped << span
                        square[at(row + span)] ^= swapped
                span >>= 1
                low ^= low << span
            for row in range(min(64, len(target) - 64 * word)):
                target[64 * word + row, band] = square[row]
