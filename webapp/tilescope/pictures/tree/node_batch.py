"""A batch is some of a tree's nodes, packed for static/js/picture/node-batch.js.

It holds the length of a JSON header in four bytes, that header, and then one array for each column.
An array has the first bytes of all its numbers, then their second bytes, and so on: that packs far better.
"""

import json
from typing import Any

import numpy as np

from tilescope.pictures.constants import CUTOFF, DUPLICATE
from tilescope.pictures.tree.nodes import NodeTable, renumbered
from tilescope.pictures.tree.sampling import Sample, Window, bounds_of, in_window, with_ancestors
from tilescope.pictures.tree.tree import Tree
from tilescope.puzzle.board import Board
from tilescope.searches.algorithms.disciplines import FROM_BOTH_ENDS
from tilescope.searches.arrays import Array
from tilescope.searches.values import tenths

_STEPS_BEFORE, _STEPS_AFTER = 16, 64
"""A step's nodes come with those of the steps around it, so that stepping seldom has to ask again."""
_MOST_HOLDERS = 256
"""Of all the nodes that hold one board, only so many of the latest are sent."""
_MOST_BANDS = 12
"""The key lists each f if there are no more than this."""


def overview_batch(tree: Tree, path: str | None, provisional: bool = False) -> bytes:
    """Pack the thinned tree. It is `provisional` if the search, or that for a shortest path, goes on."""
    return _batch(tree, tree.overview, path, provisional=provisional)


def window_batch(tree: Tree, path: str | None, window: Window, pixels: tuple[int, int]) -> bytes:
    return _batch(tree, in_window(tree.nodes, tree.layout, window, pixels), path, window=window)


def whole_batch(tree: Tree, path: str | None) -> bytes:
    return _batch(tree, Sample(np.arange(len(tree.nodes))), path)


def _of_steps(nodes: NodeTable, first: int, last: int) -> Array:
    """Find the rows that these steps take and make."""
    latest = nodes.taken.max(where=nodes.taken <= first, initial=0)
    near = ((first <= nodes.taken) & (nodes.taken <= last)) | ((first <= nodes.born) & (nodes.born <= last))
    return np.flatnonzero(near | (nodes.taken == latest))


def steps_batch(tree: Tree, path: str | None, step: int) -> bytes:
    first, last = step - _STEPS_BEFORE, step + _STEPS_AFTER
    return _batch(tree, Sample(_of_steps(tree.nodes, first, last)), path, steps=(first, last))


def carried_batch(tree: Tree, path: str | None, steps: range) -> bytes:
    """Pack the overview together with the nodes of these steps and of the last step."""
    nodes, end = tree.nodes, tree.nodes.last_step
    rows = [tree.overview.rows, _of_steps(nodes, steps[0], steps[-1]), _of_steps(nodes, end, end)]
    return _batch(tree, tree.overview._replace(rows=np.concatenate(rows)), path)


def board_batch(tree: Tree, path: str | None, board: Board) -> bytes:
    rows = np.array(tree.holding([board])[board][-_MOST_HOLDERS:], np.int64)
    return _batch(tree, Sample(rows), path, board=str(board))


def _about(tree: Tree, sample: Sample) -> dict[str, Any]:
    """Gather what the browser needs to know of the tree as a whole, for the header."""
    trace, asked, nodes, layout, _ = tree
    options, f_levels, rows = trace.options, tree.f_levels(), sample.rows
    has = {
        "ghost": nodes.holds_only_path | (nodes.dropped[rows] < nodes.never),
        "duplicate": nodes.kind[rows] == DUPLICATE,
        "cutoff": nodes.kind[rows] == CUTOFF,
        "copy": nodes.born[rows] > nodes.taken[np.maximum(nodes.parent[rows], 0)],
    }
    return {
        "form": layout.form,
        **layout.guides,
        **bounds_of(layout, tree.overview.rows)._asdict(),
        **trace.puzzle.shape._asdict(),
        "leastRoom": float(layout.room[tree.overview.rows].min()),
        "whole": len(rows) == len(nodes) and not any(sample.grain),
        "wholeUntil": sample.whole_until,
        "grain": sample.grain,
        "since": asked.until if asked.predicting else 0,
        "until": asked.until,
        "lastStep": nodes.last_step,
        "runSteps": None if asked.predicting else trace.steps,
        "iterations": nodes.first_steps,
        "cutShort": any(iteration.cut_at is not None for iteration in nodes.iterations),
        "notes": tree.notes(),
        "weights": [tenths(options.g_weight), tenths(options.weight)] if options.informed else None,
        "gIsDepth": options.cost == "unit",
        "fRange": (f_levels[0], f_levels[-1]),
        "fLevels": f_levels if len(f_levels) <= _MOST_BANDS else [],
        "fromBothEnds": options.discipline == FROM_BOTH_ENDS,
        "holdsOnlyPath": nodes.holds_only_path,
        "has": [name for name, is_one in has.items() if is_one.any()],
    }


def _batch(tree: Tree, sample: Sample, path: str | None, **more: Any) -> bytes:
    nodes, layout, (path_rows, marks, leaps) = tree.nodes, tree.layout, tree.path(path)
    rows = with_ancestors(nodes, layout, np.concatenate([sample.rows, path_rows]))
    columns = {name: column[rows] for name, column in nodes.columns.items()}
    columns["parent"] = renumbered(columns["parent"], rows, len(nodes))
    for name in ("born", "taken", "dropped"):
        columns[name] = np.where(columns[name] == nodes.never, -1, columns[name])
    columns |= {"x": layout.x[rows], "y": layout.y[rows], "room": layout.room[rows]}
    columns["onPath"] = np.zeros(len(rows), np.uint8)
    columns["onPath"][rows.searchsorted(path_rows)] = marks
    columns["tiles"] = nodes.tiles(rows[columns["parent"] < 0]).ravel()
    return _packed(_about(tree, sample) | {"leaps": leaps} | more, columns)


def _narrowest(column: Array) -> Array:
    """Give a column the smallest type that JavaScript has for its numbers."""
    if column.dtype.kind == "f" and not (column == column.round()).all():
        return column.astype("<f4")
    low, high = column.min(initial=0), column.max(initial=0)
    for kind in ("i1", "<i2", "<i4"):
        if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max:
            return column.astype(kind)
    return column.astype("<f8")


def _packed(about: dict[str, Any], columns: dict[str, Array]) -> bytes:
    body, places = bytearray(), {}
    for name, column in columns.items():
        narrow = _narrowest(column)
        places[name] = (narrow.dtype.name, len(body), len(narrow))
        body += narrow.view(np.uint8).reshape(-1, narrow.itemsize).T.tobytes()
    header = json.dumps(about | {"columns": places}).encode()
    return len(header).to_bytes(4, "little") + header + body
