"""Finds the rows of a record that stand in each list after a step, in the order in which they are shown."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.fates import DEPARTURES
from tilescope.searches.record.record import AGE_BITS, Record
from tilescope.trace.frame import Paging, Rivals

_FEW_LEVELS, _MOST_LEVELS = 6, 100_000
"""A few levels are counted fastest one by one. Past the most, they are not counted at all."""
_SAMPLED_PAGES = 32
"""A long frontier is first narrowed down with a sample, which is this many times as long as the page."""


class RowPage(NamedTuple):
    size: int
    offset: int
    rows: Array


def _page(rows: Array, offset: int, paging: Paging) -> RowPage:
    offset = paging.clamp(offset, len(rows))
    return RowPage(len(rows), offset, rows[offset : offset + paging.length])


class FrontierRows:
    """The frontier can hold a million nodes, so only the page that is asked for gets sorted."""

    def __init__(self, record: Record, step: int) -> None:
        self._record, self._step = record, step
        self._rows = record.waiting(step)
        self._places = record.places(self._rows)
        self._is_queue = self._places is self._rows
        """In a queue the oldest goes first, so the rows are in order already."""

    def page(self, offset: int, paging: Paging, side: int | None = None) -> RowPage:
        rows, places = self._rows, self._places
        if side is not None:
            on_side = self._record.side[rows] == side
            rows, places = rows[on_side], places[on_side]
        if self._is_queue:
            return _page(rows, offset, paging)
        size, offset = len(rows), paging.clamp(offset, len(rows))
        end = offset + paging.length
        if 2 * _SAMPLED_PAGES * end < size:
            # Whatever belongs on the page is among the first of any sample that is as long.
            sample = np.concatenate([places[:end], places[end :: size // (_SAMPLED_PAGES * end)]])
            near = np.flatnonzero(places <= np.partition(sample, end - 1)[end - 1])
            rows, places = rows[near], places[near]
        return RowPage(size, offset, rows[np.argsort(places)[offset:end]])

    @cached_property
    def _f(self) -> Array:
        values: Array = self._record.f.take(self._rows)
        return values

    def levels(self, by_depth: bool) -> list[tuple[int, int]]:
        """Count the frontier's nodes at each depth or f. A real value counts as its whole part."""
        rows, depth = self._rows, self._record.depth
        if not len(rows):
            return []
        if self._is_queue:  # It holds at most two depths, in order.
            least = int(depth[rows[0]])
            upper = bisect_right(rows, least, key=depth.__getitem__)
            return [level for level in ((least, upper), (least + 1, len(rows) - upper)) if level[1]]
        levels = depth[rows] if by_depth else self._f
        lowest, highest = int(levels.min()), int(levels.max())
        if highest - lowest > _MOST_LEVELS:
            return []
        if highest - lowest <= _FEW_LEVELS and levels.dtype.kind == "i":
            counts = [np.count_nonzero(levels == level) for level in range(lowest, highest + 1)]
        else:
            counts = np.bincount(levels.astype(np.intp) - lowest).tolist()
        return [(level, int(count)) for level, count in enumerate(counts, lowest) if count]

    def rivals(self, row: int) -> Rivals:
        """Count the nodes that tied with the one just taken, and still wait or were just replaced."""
        record, step = self._record, self._step
        older = record.count(step - 1)
        count = int(self._rows.searchsorted(older))
        f, places = self._f[:count], self._places[:count]
        if count + 1 < record.steps.frontier[step - 1]:  # Some others left the frontier in this step.
            left = np.flatnonzero(record.dropped[:older] == step)
            left = left[(record.taken[left] > step) & (record.departure[left] != DEPARTURES.index("stale"))]
            f, places = np.append(f, record.f[left]), np.append(places, record.places(left))
        tied = f == record.f[row]
        # The places that differ from this node's only in age lie in one range.
        lowest = record.places(np.array([row])).item() >> AGE_BITS << AGE_BITS
        alike = tied & (places >= lowest) & (places < lowest + (1 << AGE_BITS))
        return Rivals(int(np.count_nonzero(tied)), int(np.count_nonzero(alike)))


def visited(record: Record, step: int, offset: int, paging: Paging) -> RowPage:
    """Give a page of the visited nodes, newest first."""
    size, rows = int(record.steps.visited[step]), record.steps.node[step:0:-1]
    offset = paging.clamp(offset, size)
    if gone := step - size:  # So many were taken, but have been reopened or forgotten since.
        rows = rows[: offset + paging.length + gone]
        rows = rows[record.dropped[rows] > step]
    return RowPage(size, offset, rows[offset : offset + paging.length])


def count_stale(record: Record, step: int) -> int:
    return int(np.count_nonzero(record.departure[record.dropped == step] == DEPARTURES.index("stale")))


def pruned(record: Record, step: int, offset: int, paging: Paging) -> RowPage:
    """Give a page of the pruned nodes: the latest to be dropped first, and of those the best first."""
    rows = np.flatnonzero((record.dropped <= step) & (record.departure == DEPARTURES.index("pruned")))
    return _page(rows[np.lexsort((record.places(rows), -record.dropped[rows]))], offset, paging)
