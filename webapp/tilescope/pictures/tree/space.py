"""Puts every reachable board on a ring by its distance from the start, with a search's nodes on them."""

import numpy as np

from tilescope.pictures.tree.layout import Layout, levels_of, spread
from tilescope.pictures.tree.nodes import NodeTable
from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.solvers.distances import Distances


def _rings(parent: Array, depth: Array) -> Layout:
    across, width = spread(parent, levels_of(depth), np.ones(len(parent)))
    angle = 2 * np.pi * across / width[0]
    x, y = -depth * np.sin(angle), depth * np.cos(angle)
    # Boards stand upright all round, so each must fit the diagonal of its room.
    room = 0.75 * np.minimum(np.maximum(depth, 1) * 2 * np.pi * width / width[0], 1)
    return Layout("space", x.astype(np.float32), y.astype(np.float32), room.astype(np.float32), {})


def arc(start: tuple[float, float], end: tuple[float, float]) -> list[tuple[float, float]]:
    """List points on the short way round between two boards, for a move that is no edge of the space."""
    one, other = complex(*start), complex(*end)
    turn, shares = np.angle(other / one), np.linspace(0, 1, 48)
    points = (abs(one) + shares * (abs(other) - abs(one))) * np.exp(1j * (np.angle(one) + shares * turn))
    return [(round(point.real, 3), round(point.imag, 3)) for point in points.tolist()]


def in_space(nodes: NodeTable, start: Board) -> tuple[NodeTable, Layout]:
    """Make a row for each board, holding its first node if it has one, and then a row for each later node.

    Edges are the space's own, as a search's could lead right across the disc.
    """
    known = Distances(start)
    (parent, move), depth = known.tree, known.depths.astype(np.int32)
    boards = known.indices(nodes.tiles(np.arange(len(nodes))))
    first = np.full(len(depth), -1)
    first[boards[::-1]] = np.arange(len(nodes))[::-1]  # The last one written stays, so go backwards.
    later = np.flatnonzero(first[boards] != np.arange(len(nodes)))
    rows, places = np.concatenate([first, later]), np.concatenate([np.arange(len(first)), boards[later]])

    columns = {name: column[rows] for name, column in nodes.columns.items()}
    columns["parent"] = parent[places].astype(np.int32)
    columns["move"] = move[places].astype(np.uint8)
    columns["depth"] = np.where(rows < 0, depth[places], columns["depth"]).astype(np.int32)
    for name in ("born", "taken", "dropped"):
        columns[name][rows < 0] = nodes.never
    tiles = known.tiles()[places]
    form, x, y, room, guides = _rings(parent, depth)
    return nodes.with_columns(columns, tiles), Layout(form, x[places], y[places], room[places], guides)
