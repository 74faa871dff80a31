"""The tables from which kernels make children.

An arrival is the blank's cell with the move that brought it there. It fixes a node's children, with the
undo move already left out, and the change that each makes to a heuristic that sums over tiles.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array

WAYS_IN = 5
"""arrival = cell * WAYS_IN + move, where move 4 is the start's."""
NO_MOVE = 4


class Moves(NamedTuple):
    counts: Array
    """By arrival, the number of children."""
    cells: Array
    """By arrival and child, the cell whose tile slides."""
    arrivals: Array
    """By arrival and child, the child's arrival."""
    h_changes: Array
    """By arrival, child and tile, the change in the sum over tiles."""
