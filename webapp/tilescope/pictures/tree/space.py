"""Every board that can be reached, on rings by its distance from the start, with a search's nodes on them."""

from typing import NamedTuple

import numpy as np

from tilescope.pictures.tree.layout import Layout, levels_of, spread
from tilescope.pictures.tree.nodes import NO_MOVE, NodeTable
from tilescope.puzzle.board import MOVES, Board, exits
from tilescope.searches.arrays import Array
from tilescope.work import Progress, Work


class BoardTree(NamedTuple):
    """The breadth-first tree of all boards. A board is a key with four bits to a cell."""

    keys: Array
    parent: Array
    move: Array
    depth: Array


def _shifts(cells: int) -> Array:
    return 4 * np.arange(cells, dtype=np.int64)


def _keys(tiles: Array) -> Array:
    keys: Array = tiles @ (1 << _shifts(tiles.shape[-1]))
    return keys


def _explore(start: Board) -> Work[BoardTree]:
    targets = np.array([[ways.get(move, -1) for move in MOVES] for ways in exits(start.shape)])
    keys, blanks = _keys(np.array([list(start.tiles)])), np.array([start.blank])
    levels = [BoardTree(keys, np.array([-1]), np.array([NO_MOVE]), np.array([0]))]
    first, before = 0, keys
    while len(keys):
        source, move = np.nonzero(targets[blanks] >= 0)
        cell = targets[blanks[source], move]
        tile = keys[source] >> 4 * cell & 15
        made = keys[source] - (tile << 4 * cell) + (tile << 4 * blanks[source])
        # Every move leads one ring out or one ring in.
        distinct, earliest = np.unique(made, return_index=True)
        new = np.sort(earliest[~np.isin(distinct, before, assume_unique=True)])
        levels.append(BoardTree(made[new], first + source[new], move[new], np.full(len(new), len(levels))))
        first, before, keys, blanks = first + len(keys), keys, made[new], cell[new]
        yield Progress("Drawing", first, "boards")
    return BoardTree(*map(np.concatenate, zip(*levels, strict=True)))


def _rings(space: BoardTree) -> Layout:
    across, width = spread(space.parent, levels_of(space.depth), np.ones(len(space.keys)))
    angle = 2 * np.pi * across / width[0]
    x, y = -space.depth * np.sin(angle), space.depth * np.cos(angle)
    # Boards stand upright all round, so each must fit the diagonal of its room.
    room = 0.75 * np.minimum(np.maximum(space.depth, 1) * 2 * np.pi * width / width[0], 1)
    return Layout("space", x.astype(np.float32), y.astype(np.float32), room.astype(np.float32), {})


def arc(start: tuple[float, float], end: tuple[float, float]) -> list[tuple[float, float]]:
    """The short way round from one board to another, for a move that is not one of the space's edges."""
    one, other = complex(*start), complex(*end)
    turn, shares = np.angle(other / one), np.linspace(0, 1, 48)
    points = (abs(one) + shares * (abs(other) - abs(one))) * np.exp(1j * (np.angle(one) + shares * turn))
    return [(round(point.real, 3), round(point.imag, 3)) for point in points.tolist()]


def in_space(nodes: NodeTable, start: Board) -> Work[tuple[NodeTable, Layout]]:
    """A row for each board, holding its first node if it has one, and then a row for each later node.

    Edges are the space's own, as a search's could lead right across the disc.
    """
    space = yield from _explore(start)
    by_key = space.keys.argsort()
    boards = by_key[space.keys.searchsorted(_keys(nodes.tiles(np.arange(len(nodes)))), sorter=by_key)]
    first = np.full(len(space.keys), -1)
    first[boards[::-1]] = np.arange(len(nodes))[::-1]
    later = np.flatnonzero(first[boards] != np.arange(len(nodes)))
    rows, places = np.concatenate([first, later]), np.concatenate([np.arange(len(first)), boards[later]])

    columns = {name: column[rows] for name, column in nodes.columns.items()}
    columns["parent"] = space.parent[places].astype(np.int32)
    columns["move"] = space.move[places].astype(np.uint8)
    columns["depth"] = np.where(rows < 0, space.depth[places], columns["depth"]).astype(np.int32)
    for name in ("born", "taken", "dropped"):
        columns[name][rows < 0] = nodes.never
    tiles = (space.keys[places, None] >> _shifts(start.shape.cells) & 15).astype(np.uint8)
    form, x, y, room, guides = _rings(space)
    return nodes.with_columns(columns, tiles), Layout(form, x[places], y[places], room[places], guides)
