"""Chooses the nodes to draw when there are more than pixels: for each pixel, the first that is made there."""

from typing import NamedTuple

import numpy as np

from tilescope.pictures.tree.layout import Layout
from tilescope.pictures.tree.nodes import NodeTable
from tilescope.searches.arrays import Array

_MOST_SENT = 40_000
"""A browser is sent about this many nodes at most, and draws them all at each step."""
_EARLY_NODES = 2000
"""So many of the first nodes are always kept, so that the first steps are shown in full."""


class Window(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float


class Sample(NamedTuple):
    rows: Array
    grain: tuple[float, float] = (0, 0)
    """One node stands for this width and height. They are 0 where no node is left out."""
    whole_until: int = -1
    """Up to this step nothing is left out, whatever the grain."""


def bounds_of(layout: Layout, rows: Array | slice) -> Window:
    x, y = layout.x[rows], layout.y[rows]
    return Window(float(x.min()), float(x.max()), float(y.min()), float(y.max()))


def overview(
    nodes: NodeTable,
    layout: Layout,
    pixels: tuple[int, int],
    most: int = _MOST_SENT,
    rows: Array | None = None,
) -> Sample:
    """Choose the nodes to draw at this size, from the given rows or else from the whole tree."""
    bounds = bounds_of(layout, slice(None) if rows is None else rows)
    rows = np.arange(len(nodes), dtype=np.int32) if rows is None else rows
    if len(rows) <= most:
        return Sample(rows, whole_until=nodes.last_step)
    rows = _oldest_first(nodes, layout, rows)
    if layout.form == "space":
        # Rings are thinned like the levels of a tree, so that a chosen node's parent is mostly chosen too.
        rings = np.hypot(layout.x, layout.y).round()
        unrolled = layout._replace(form="tree", x=np.arctan2(layout.y, layout.x), y=rings)
        chosen = _thinned(nodes, unrolled, rows, bounds_of(unrolled, rows), pixels, most).rows
        grain = (1.5 * (bounds.right - bounds.left) / pixels[0],) * 2
    else:
        chosen, grain, _ = _thinned(nodes, layout, rows, bounds, pixels, most)
    early = rows[: min(_EARLY_NODES, most)]
    whole_until = -1 if layout.form == "space" else int(nodes.born[early[-1]]) - 1
    return Sample(with_ancestors(nodes, layout, np.concatenate([chosen, early])), grain, whole_until)


def in_window(nodes: NodeTable, layout: Layout, window: Window, pixels: tuple[int, int]) -> Sample:
    """Choose the nodes in the window, and those whose edges may cross it."""
    x, y = layout.x, layout.y
    beyond = (x < window.left, x > window.right, y < window.top, y > window.bottom)
    # Each node gets a bit for each side that it lies beyond. An edge misses the window if its ends share one.
    sides = sum(outside.view(np.uint8) << bit for bit, outside in enumerate(beyond))
    rows = np.flatnonzero((np.take(sides, nodes.parent) & sides == 0) | (nodes.parent < 0))
    sample = Sample(rows)
    if len(rows) > _MOST_SENT // 2:  # Their ancestors need room too.
        rows = _oldest_first(nodes, layout, rows)
        sample = _thinned(nodes, layout, rows, window, pixels, _MOST_SENT * 2 // 3)
    return sample._replace(rows=with_ancestors(nodes, layout, sample.rows))


def with_ancestors(nodes: NodeTable, layout: Layout, rows: Array) -> Array:
    """Add the ancestors of these rows, and sort them all.

    A thread's ancestors are nearly all its nodes, so it gets only those that show.
    """
    chosen = np.zeros(len(nodes), bool)
    chosen[rows] = True
    if layout.form == "thread":
        parents = np.maximum(nodes.parent[rows], 0)
        turns = layout.y[parents] == layout.y[rows]
        chosen[parents if len(rows) <= _MOST_SENT // 2 else parents[turns]] = True
        return np.flatnonzero(chosen)
    while len(rows):
        parents = nodes.parent[rows]
        rows = np.unique(parents[(parents >= 0) & ~chosen[parents]])
        chosen[rows] = True
    return np.flatnonzero(chosen)


def _oldest_first(nodes: NodeTable, layout: Layout, rows: Array) -> Array:
    return rows[nodes.born[rows].argsort(kind="stable")] if layout.form == "space" else rows


def _thinned(
    nodes: NodeTable, layout: Layout, rows: Array, window: Window, pixels: tuple[int, int], most: int
) -> Sample:
    """Keep the first of these rows in each pixel, with ever larger pixels until at most `most` are left."""
    width, height = max(window.right - window.left, 1e-6), max(window.bottom - window.top, 1e-6)
    across, down = pixels
    keeps_levels = layout.form != "space" and height < down
    grain = (width / across, 0 if keeps_levels else height / down)
    while True:
        down = int(height) + 1 if keeps_levels else down
        column = ((layout.x[rows] - window.left) * (across / width)).clip(0, across).astype(np.int32)
        line = ((layout.y[rows] - window.top) * (down / height)).clip(0, down).astype(np.int32)
        cells = line * (across + 1) + column
        # Each iteration has a sample of its own, or the first would hide all the others.
        starts = nodes.born[rows].searchsorted(np.array(nodes.first_steps[1:], nodes.born.dtype))
        rows = np.concatenate(list(map(_first_in_each, np.split(rows, starts), np.split(cells, starts))))
        if len(rows) <= most or across == 1:
            return Sample(rows, grain)
        across, down = max(across * 2 // 3, 1), max(down * 2 // 3, 1)


def _first_in_each(rows: Array, cells: Array) -> Array:
    first = np.full(cells.max(initial=0) + 1, len(rows), np.int32)
    np.minimum.at(first, cells, np.arange(len(rows), dtype=np.int32))
    chosen: Array = rows[np.sort(first[first < len(rows)])]
    return chosen
