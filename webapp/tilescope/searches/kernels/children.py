"""Defines the tables from which kernels make children.

An arrival is the blank's cell with the move that brought it there. It fixes a node's children, with the
undo move already left out, and the change that each makes to a heuristic that sums over tiles.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array

WAYS_IN = 5
"""An arrival is numbered `cell * WAYS_IN + move`, where the start's move is NO_MOVE."""
NO_MOVE = 4


class Moves(NamedTuple):
    counts: Array
    """A node has `counts[arrival]` children."""
    cells: Array
    """The tile on `cells[arrival][child]` slides to make the child."""
    arrivals: Array
    """The child's own arrival is `arrivals[arrival][child]`."""
    h_changes: Array
    """The sum over tiles changes by `h_changes[arrival][child][tile]`."""
