"""The record of a finished search: all that is needed to show any of its steps.

There are two writers. `recorder` runs a plain algorithm, and `frontier_search` runs a compiled loop.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.encoding import Encoding, move_letters
from tilescope.searches.values import Number, whole

Rows = Array | Sequence[int] | slice
AGE_BITS = 24
_MIXER = -0x61C8864680B583EB
"""This is 2⁶⁴ over the golden ratio. Multiplying by it mixes a word into its high bits."""
_FEW_BOARDS = 6
"""Up to this many boards are found sooner one by one than all at once."""
_BYTES_A_NOTE = 300


class StepColumns(NamedTuple):
    """These have an entry for each step from 0: the row taken (-1 at step 0), and the totals afterwards."""

    node: Array
    nodes: Array
    """This counts the rows that exist."""
    generated: Array
    frontier: Array
    visited: Array
    fates: Array
    """Each step has four fates, one for the child by each of the moves u, d, l and r."""


class Iteration(NamedTuple):
    number: int
    first_step: int
    bound: Number


@dataclass
class Events:
    """These are the facts of a search that belong to no row."""

    moves: str | None = None
    """The search found this path."""
    goal: int | None = None
    """This row ended the search."""
    failure: str | None = None
    """This says why the search gave up below its limit."""
    notes: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    """These are the algorithm's own notes, by step."""
    iterations: Sequence[tuple[int, Number]] = ()
    """Each iteration has its first step and its bound here."""
    lowest_cuts: Sequence[tuple[int, Number]] = ()
    """This lists each step that cut off a lower f than any before it in its iteration, with that f."""

    def iteration_at(self, step: int) -> Iteration:
        number = max(bisect_right(self.iterations, step, key=itemgetter(0)), 1)
        return Iteration(number, *self.iterations[number - 1])

    def lowest_cut(self, step: int) -> Number | None:
        """Give the lowest f that this step's iteration has cut off so far."""
        so_far = bisect_right(self.lowest_cuts, step, key=itemgetter(0))
        if not so_far or self.lowest_cuts[so_far - 1][0] < self.iteration_at(step).first_step:
            return None
        return self.lowest_cuts[so_far - 1][1]


class Record:
    """A record is a set of columns with a row for each node that was queued, oldest first.

    So a parent comes before its children, and the nodes that exist after any step are a prefix.
    """

    encoding: Encoding
    states: Array
    parent: Array
    """A root has -1 for its parent."""
    move: Array
    """This is an index into "udlr", or 4 for a root."""
    depth: Array
    g: Array
    h: Array
    """A search that uses no heuristic records Manhattan distance, for its map."""
    f: Array
    side: Array
    """This is 1 for the nodes that grow from the goal, and 0 for the others."""
    born: Array
    taken: Array
    dropped: Array
    """These three hold the step at which each happened to the node, or NEVER."""
    departure: Array
    """This index into DEPARTURES says why the node was dropped."""
    order: Array
    """Of two nodes that wait together, the one with the lower number here is taken first.

    The low AGE_BITS of a number tell apart the nodes that tie on all but age.
    """
    steps: StepColumns
    events: Events
    seconds: float

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def nbytes(self) -> int:
        columns = [column for column in (*vars(self).values(), *self.steps) if isinstance(column, np.ndarray)]
        return sum(column.nbytes for column in columns) + _BYTES_A_NOTE * len(self.events.notes)

    def places(self, rows: Array) -> Array:
        """Give the `order` of these rows."""
        return self.order.take(rows)

    def birth(self, row: int) -> int:
        return int(self.born[row])

    def f_of(self, row: int) -> Number:
        return whole(self.f[row].item())

    def count(self, step: int) -> int:
        """Say how many rows exist after this step."""
        return len(self) if step == len(self.steps.node) - 1 else int(self.steps.nodes[step])

    def waiting(self, step: int) -> Array:
        """List the rows on the frontier after this step, oldest first."""
        return np.flatnonzero(self._waits_until[: self.count(step)] > step)

    @cached_property
    def _waits_until(self) -> Array:
        steps: Array = np.minimum(self.taken, self.dropped)
        return steps

    def tiles(self, rows: Rows) -> Array:
        return self.encoding.tiles(self.states[rows])

    def boards(self, rows: Rows) -> list[Board]:
        return self.encoding.decode(self.states[rows])

    def lineage(self, row: int) -> Array:
        """List the rows from a root down to this one."""
        parents, rows = self.parent.data, []
        while row >= 0:
            rows.append(row)
            row = parents[row]
        return np.array(rows[::-1])

    def route(self, row: int) -> str:
        return move_letters(self.move[self.lineage(row)[1:]])

    def holding(self, boards: Iterable[Board]) -> dict[Board, list[int]]:
        """Find the rows that hold each of these boards, oldest first."""
        found: dict[Board, list[int]] = {board: [] for board in boards}
        if not found:
            return found
        wanted = self._digest(self.encoding.encode(list(found)))
        if len(found) <= _FEW_BOARDS:
            likely = np.logical_or.reduce([self._digests == digest for digest in wanted])
        else:
            is_wanted = np.isin(np.arange(1 << 16), wanted)
            likely = is_wanted.take(self._digests)
        rows = np.flatnonzero(likely)
        for row, board in zip(rows.tolist(), self.boards(rows), strict=True):
            if board in found:
                found[board].append(row)
        return found

    @cached_property
    def _digests(self) -> Array:
        return self._digest(self.states[: len(self)])

    def _digest(self, states: Array) -> Array:
        """Hash each board to sixteen bits, which are far quicker to look through than the boards."""
        if self.encoding.wide:
            words = self.encoding.board_words
            odd_factors = (2 * np.arange(words) + 1) ** 9
            states = states[:, :words] @ odd_factors
        digests: Array = (states * _MIXER).view("<u2")[3::4].copy()  # These are the highest bits of each.
        return digests
