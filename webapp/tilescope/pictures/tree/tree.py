"""Turns a trace into its whole tree, in which every node keeps one place at every step."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.pictures.constants import AT_GOAL, BY_ITS_EDGE, GOAL, ON_PATH
from tilescope.pictures.tree import space
from tilescope.pictures.tree.layout import Layout, has_tidy_rows, lay_out, lay_out_by_route
from tilescope.pictures.tree.nodes import (
    NodeTable,
    known_at,
    recorded_nodes,
    sibling_ranks,
    with_all_choices,
    with_rejected,
)
from tilescope.pictures.tree.sampling import Sample, overview
from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.values import Number, shown, whole
from tilescope.trace.base import Trace
from tilescope.trace.recorded.record_trace import RecordTrace
from tilescope.work import Progress, Work

_OVERVIEW_PIXELS = (1400, 700)
_WORKING_BYTES_PER_NODE = 45
_MOST_MARKS = 5000
"""An algorithm may make a path's nodes again and again. Only so many of the latest are marked."""


class PictureRequest(NamedTuple):
    """This says which picture of a run is wanted."""

    space: bool = False
    rejected: bool = False
    """If set, it also shows the children that were dropped as duplicates or cut off."""
    until: int | None = None
    """If set, it holds no step after this one."""
    predicting: bool = False


class Path(NamedTuple):
    """This is the optimal path, as far as a tree holds it."""

    rows: Array
    marks: Array
    """Each row has ON_PATH, plus BY_ITS_EDGE if the path comes from its parent, plus AT_GOAL."""
    leaps: list[tuple[int, list[tuple[float, float]]]]
    """These moves are no edge of the tree. Each has the step from which it shows, and a line to draw."""


class Tree(NamedTuple):
    trace: Trace
    asked: PictureRequest
    nodes: NodeTable
    layout: Layout
    overview: Sample

    def holding(self, boards: list[Board]) -> dict[Board, list[int]]:
        """Find the rows that hold each of these boards."""
        if _shares_record(self.trace, self.asked):
            return self.trace.record.holding(boards)
        found: dict[Board, list[int]] = {board: [] for board in boards}
        tiles, shape = self.nodes.tiles(slice(None)), self.trace.puzzle.shape
        # Only the few rows that begin and end like one of the boards are read in full.
        likely = np.isin(_glimpses(tiles), _glimpses(np.array([list(board.tiles) for board in boards])))
        for row in np.flatnonzero(likely).tolist():
            found.get(Board(shape, tiles[row].tobytes()), []).append(row)
        return found

    def path(self, moves: str | None) -> Path:
        if moves is None or self.asked.predicting:
            return Path(np.zeros(0, int), np.zeros(0, int), [])
        if self.asked.space:
            return self._path_in_space(moves)
        rows = self.nodes.along(moves)[-_MOST_MARKS:]
        return Path(rows, self._marks(rows) + BY_ITS_EDGE, [])

    def _path_in_space(self, moves: str) -> Path:
        nodes, x, y = self.nodes, self.layout.x, self.layout.y
        holders = list(self.holding(list(self.trace.puzzle.start.walk(moves))).values())
        stops = np.array([rows[0] for rows in holders])
        by_edge = nodes.parent[stops] == np.append(-1, stops[:-1])
        leaps = [
            (int(nodes.born[[before, row]].max()), space.arc((x[before], y[before]), (x[row], y[row])))
            for before, row in pairwise(stops)
            if nodes.parent[row] != before
        ]
        rows, edge_marks = np.concatenate(holders), np.where(by_edge, BY_ITS_EDGE, 0)
        return Path(rows, self._marks(rows) + np.repeat(edge_marks, list(map(len, holders))), leaps)

    def _marks(self, rows: Array) -> Array:
        at_goal = (self.nodes.tiles(rows) == list(self.trace.puzzle.goal.tiles)).all(axis=1)
        return np.where(at_goal, ON_PATH + AT_GOAL, ON_PATH)

    def f_levels(self) -> list[Number]:
        """List the values of f in the overview, lowest first."""
        rows = self.overview.rows
        known = self.nodes.f[rows[self.nodes.born[rows] < self.nodes.never]].astype(float)
        return list(map(whole, np.unique(known[~np.isnan(known)].round(2)).tolist())) or [0]

    def f_range(self) -> tuple[Number, Number]:
        levels = self.f_levels()
        return levels[0], levels[-1]

    def notes(self) -> list[tuple[int, str]]:
        """List the picture's captions, each with the step from which it shows."""
        notes = []
        for number, (first_step, bound, cut_at) in enumerate(self.nodes.iterations, 1):
            cut = "" if cut_at is None else f": too large to hold, so drawn to depth {cut_at:,}"
            notes.append((first_step, f"Iteration {number}, bound {shown(whole(bound))}{cut}"))
        return notes


class Plan(NamedTuple):
    """A plan is what is cached of a tree. It does not hold the trace, which may be dropped and run again."""

    asked: PictureRequest
    own_nodes: NodeTable | None
    layout: Layout
    overview: Sample

    @property
    def nbytes(self) -> int:
        nodes = 0 if self.own_nodes is None else self.own_nodes.nbytes
        return nodes + 3 * self.layout.x.nbytes + self.overview.rows.nbytes

    def tree(self, trace: Trace) -> Tree:
        nodes = recorded_nodes(trace.record) if self.own_nodes is None else self.own_nodes
        nodes = replace(nodes, holds_only_path=trace.options.holds_only_path and not self.asked.space)
        return Tree(trace, self.asked, nodes, self.layout, self.overview)


def _glimpses(tiles: Array) -> Array:
    """Make one number of the first three and the last three tiles of each board."""
    glimpses: Array = tiles[:, [0, 1, 2, -3, -2, -1]] @ (100 ** np.arange(6))
    return glimpses


def _shares_record(trace: Trace, asked: PictureRequest) -> bool:
    return isinstance(trace, RecordTrace) and asked == PictureRequest()


def has_space(board: Board) -> bool:
    return board.shape.cells <= MOST_LISTED_CELLS


def plan_tree(trace: Trace, asked: PictureRequest) -> Work[Plan]:
    start = trace.puzzle.start
    if asked.space and not has_space(start):
        most = f"boards of up to {MOST_LISTED_CELLS} cells"
        raise InputError(f"The whole space can be drawn for {most}, and this one is {start.shape}.", "view")
    last_step = trace.steps if asked.until is None else asked.until
    if isinstance(trace, RecordTrace):
        nodes = recorded_nodes(trace.record)
    else:
        from tilescope.pictures.tree.deepening_nodes import deepening_nodes  # It needs the kernels.

        nodes = deepening_nodes(trace, last_step)
    if asked.predicting:
        nodes = known_at(with_all_choices(nodes, trace, last_step), last_step)
    if asked.rejected:
        nodes = yield from with_rejected(nodes, trace)
    working = Progress("Drawing", len(nodes), "nodes", nbytes=len(nodes) * _WORKING_BYTES_PER_NODE)
    yield working
    if asked.space:
        nodes, layout = space.in_space(nodes, start)
    elif nodes.side.any():
        layout = yield from _facing(nodes, trace.options.order)
    else:
        layout = yield from _hanging(nodes, trace.options.order)
    yield working
    own_nodes = None if _shares_record(trace, asked) else nodes
    return Plan(asked, own_nodes, layout, overview(nodes, layout, _OVERVIEW_PIXELS))


def _hanging(nodes: NodeTable, order: str) -> Work[Layout]:
    """Lay out a tree downward from its root."""
    parent, ranks = np.ascontiguousarray(nodes.parent), sibling_ranks(nodes.move, order)
    if has_tidy_rows(parent, ranks):
        return lay_out(parent, nodes.depth)
    return (yield from lay_out_by_route(parent, nodes.depth, ranks))


def _facing(nodes: NodeTable, order: str) -> Work[Layout]:
    """Lay out the start's tree downward and the goal's upward, so that they touch where they meet."""
    x, y, room = (np.empty(len(nodes), np.float32) for _ in range(3))
    sides = [np.flatnonzero(nodes.side == side) for side in (0, 1)]
    for rows in sides:
        _, x[rows], y[rows], room[rows], _ = yield from _hanging(nodes.chosen(rows), order)
    upper, lower = sides
    turn = float(y[upper].max()) + 1
    y[lower] = turn + y[lower].max() - y[lower]
    for met in np.flatnonzero((nodes.kind == GOAL) & (nodes.parent >= 0)).tolist():
        holders = np.flatnonzero((nodes.tiles(slice(None)) == nodes.tiles(slice(met, met + 1))).all(axis=1))
        twin = holders[nodes.side[holders] != nodes.side[met]][0]
        if x[met] * x[twin] < 0:  # Mirrored, the lower tree has less far to move.
            x[lower] *= -1
        x[lower] += (x[met] - x[twin]) * (1 if nodes.side[twin] else -1)
        y[met], room[met] = y[twin], room[twin]
    return Layout("tree", x, y, room, {"turn": turn})
