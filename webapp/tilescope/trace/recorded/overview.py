"""Sums up a recorded run: its levels, its timeline, and its nodes counted by g and h."""

from functools import cached_property
from math import ceil

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.searches.options.options import Options
from tilescope.searches.record.record import Record
from tilescope.searches.values import whole
from tilescope.trace.frame import Census, Timeline

_MAP_BINS = 64
"""A census has this many bins each way, which is more than a map can show."""


class Overview:
    def __init__(self, record: Record, options: Options) -> None:
        self._record, self._options = record, options

    def _levels(self, rows: Array) -> Array:
        """Give the depth or the f of each row, whichever the algorithm goes by."""
        column = self._record.depth if self._options.algorithm_row.level_name == "depth" else self._record.f
        levels: Array = column[rows]
        return levels

    @cached_property
    def _rises(self) -> tuple[Array, Array]:
        """Give the steps that reach a new level, and those levels."""
        record = self._record
        if record.events.iterations:
            first_steps, bounds = zip(*record.events.iterations, strict=True)
            return np.array(first_steps), np.array(bounds)
        levels = self._levels(record.steps.node[1:])
        # Where f is h alone, progress is a fall.
        best = np.maximum.accumulate(levels if self._options.g_weight else -levels)
        rising = np.concatenate([[0], np.flatnonzero(np.diff(best)) + 1])
        return rising + 1, levels[rising]

    def next_level(self, step: int) -> int | None:
        steps, _ = self._rises
        index = np.searchsorted(steps, step, side="right")
        return int(steps[index]) if index < len(steps) else None

    def timeline(self, steps: list[int]) -> Timeline:
        record, options = self._record, self._options
        rows = np.maximum(record.steps.node[steps], 0)
        frontier, visited = record.steps.frontier[steps], record.steps.visited[steps]
        if record.events.iterations:
            levels = [record.events.iteration_at(step).bound for step in steps]
        else:
            levels = [whole(level) for level in self._levels(rows).tolist()]
        held = frontier + (record.depth[rows] + 1 if options.holds_only_path else visited)
        stride = 1 + len(self._rises[0]) // len(steps)  # It keeps no more rises than steps.
        rising, reached = (column[::stride].tolist() for column in self._rises)
        rises = list(zip(rising, map(whole, reached), strict=True))
        return Timeline(steps, frontier.tolist(), visited.tolist(), levels, held.tolist(), rises)

    @cached_property
    def extent(self) -> tuple[int, int]:
        return int(self._record.g.max()), max(ceil(self._record.h.max()), 0)

    @property
    def _binning(self) -> list[int]:
        return [(most // _MAP_BINS).bit_length() for most in self.extent]

    @cached_property
    def _bins(self) -> Array:
        """Number the bin of the census in which each row is counted."""
        g_binning, h_binning = self._binning
        heights = np.maximum(self._record.h, 0).astype(np.int32) >> h_binning
        bins: Array = ((self._record.g >> g_binning) * _MAP_BINS + heights).astype(np.uint16)
        return bins

    def census(self, step: int) -> Census:
        record, taken = self._record, self._record.steps.node[1 : step + 1]
        if record.steps.visited[step] < step:
            taken = taken[record.dropped[taken] > step]
        visited, frontier = (
            np.bincount(self._bins[rows], minlength=_MAP_BINS**2).reshape(_MAP_BINS, _MAP_BINS)
            for rows in (taken, record.waiting(step))
        )
        return Census(visited, frontier, *self._binning)
