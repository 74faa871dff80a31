"""Presents what the frontier loop wrote as a record.

The loop stores only what it needs itself. The other columns follow from those, and are made when first read.
"""

from functools import cached_property

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.encoding import Encoding, move_letters
from tilescope.searches.fates import DEPARTURES, NEVER
from tilescope.searches.kernels.children import WAYS_IN
from tilescope.searches.kernels.frontier_loop import GOAL_NODE, STEPS, Ledger
from tilescope.searches.kernels.queue import Ranking
from tilescope.searches.options.options import Options
from tilescope.searches.record.record import AGE_BITS, Events, Record, StepColumns
from tilescope.searches.values import TENTHS, Number


class CompiledRecord(Record):
    def __init__(
        self, ledger: Ledger, encoding: Encoding, options: Options, ranking: Ranking, seconds: float
    ) -> None:
        self.encoding, self.seconds = encoding, seconds
        self._options, self._ranking = options, ranking
        steps, goal = ledger.steps[: ledger.totals[STEPS] + 1], int(ledger.totals[GOAL_NODE])
        # A goal that was made but not queued lies just past the others.
        count = max(int(steps["nodes"][-1]), goal + 1)
        self._nodes, self.states = ledger.nodes[:count], ledger.states[:count]
        self._ledger_bytes = self._nodes.nbytes + self.states.nbytes + steps.nbytes
        self.parent, self.taken, self.h = (self._nodes[name] for name in ("parent", "taken", "h"))
        self.g = self.depth = self._nodes["g"]
        self.side = np.broadcast_to(np.uint8(0), count)
        totals = (steps[name] for name in ("node", "nodes", "generated", "frontier", "visited"))
        self.steps = StepColumns._make([*totals, steps["fates"][:, None].view("u1")])
        self.events = Events() if goal < 0 else Events(self.route(goal), goal)

    @property
    def nbytes(self) -> int:
        # A copy, since another thread may be making a column.
        made = [column for column in vars(self).copy().values() if isinstance(column, np.ndarray)]
        return self._ledger_bytes + sum(column.nbytes for column in made if column.base is None)

    # These three read one row, so that an answer need not wait for a whole column to be made.

    def route(self, row: int) -> str:
        return move_letters(self._nodes["arrival"][self.lineage(row)[1:]] % WAYS_IN)

    def birth(self, row: int) -> int:
        return int(self.taken[self.parent[row]]) if row else 0

    def f_of(self, row: int) -> Number:
        return self._options.f(int(self.g[row]), int(self.h[row]))

    @cached_property
    def _rows(self) -> Array:
        return np.arange(len(self), dtype=np.int32)

    def waiting(self, step: int) -> Array:
        if self._options.discipline.takes_oldest:  # It takes every row, and in order.
            return self._rows[step : step + self.steps.frontier[step]]
        return super().waiting(step)

    def places(self, rows: Array) -> Array:
        return rows if self._options.discipline.takes_oldest else super().places(rows)

    @cached_property
    def order(self) -> Array:  # type: ignore[override]
        per_g, per_h, age_flip = self._ranking
        order: Array = self.g * np.int64(per_g << AGE_BITS)
        order += self.h * np.int64(per_h << AGE_BITS)
        order += self._rows ^ age_flip
        return order

    @cached_property
    def move(self) -> Array:  # type: ignore[override]
        moves: Array = (self._nodes["arrival"] % WAYS_IN).astype(np.uint8)
        return moves

    @cached_property
    def f(self) -> Array:  # type: ignore[override]
        per_g, per_h = self._options.g_weight, self._options.h_weight
        if per_g and not per_h:
            return self.g
        if per_h % TENTHS:
            return np.asarray((self.g * per_g + self.h * np.int32(per_h)) / TENTHS)
        return np.asarray(self.g * (per_g // TENTHS) + self.h * np.int32(per_h // TENTHS))

    @cached_property
    def born(self) -> Array:  # type: ignore[override]
        born: Array = self.taken[self.parent]
        born[0] = 0
        return born

    @property
    def _goal_was_only_made(self) -> bool:
        return len(self) > int(self.steps.nodes[-1])

    @cached_property
    def dropped(self) -> Array:  # type: ignore[override]
        last = len(self.steps.node) - 1
        if len(self) == self.steps.frontier[last] + self.steps.visited[last]:  # No node was dropped.
            return np.broadcast_to(np.int32(NEVER), len(self))
        dropped, replacements = np.full(len(self), NEVER, np.int32), self._nodes["replacement"]
        rows = np.flatnonzero(replacements != NEVER)
        dropped[rows] = self.taken[self.parent[replacements[rows]]]
        if self._goal_was_only_made:
            dropped[-1] = last
        return dropped

    @cached_property
    def departure(self) -> Array:  # type: ignore[override]
        departures = np.zeros(len(self), np.uint8)
        if self._goal_was_only_made:
            departures[-1] = DEPARTURES.index("goal")
        return departures
