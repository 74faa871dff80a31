"""Reads a batch as a browser would, with nothing of the product's but its format."""

import json
from collections import Counter

import numpy as np

from tilescope.pictures.constants import FRONTIER
from tilescope.pictures.tree.node_batch import overview_batch
from tilescope.pictures.tree.tree import PictureRequest, plan_tree
from tilescope.work import finish


def tree_of(trace, **asked):
    return finish(plan_tree(trace, PictureRequest(**asked))).tree(trace)


def batch_of(trace, path=None, **asked):
    return NodeBatch(overview_batch(tree_of(trace, **asked), path))


class NodeBatch:
    def __init__(self, data):
        length = int.from_bytes(data[:4], "little")
        self.about = json.loads(data[4 : 4 + length])
        for name, (kind, offset, count) in self.about["columns"].items():
            column = np.frombuffer(data, "u1", count * np.dtype(kind).itemsize, 4 + length + offset)
            column = column.reshape(np.dtype(kind).itemsize, count).T.copy().view(kind).ravel()
            is_step = name in ("born", "taken", "dropped")
            setattr(self, name, np.where(column < 0, np.inf, column) if is_step else column)
        cols, sent = self.about["cols"], iter(self.tiles.reshape(-1, self.about["rows"] * self.about["cols"]))
        self.boards = []
        for parent, move in zip(self.parent.tolist(), self.move.tolist(), strict=True):
            if parent < 0:
                self.boards.append(bytes(next(sent).tolist()))
                continue
            tiles = bytearray(self.boards[parent])
            blank = tiles.index(0)
            target = blank + (-cols, cols, -1, 1)[move]
            tiles[blank], tiles[target] = tiles[target], 0
            self.boards.append(bytes(tiles))

    def __len__(self):
        return len(self.boards)

    def _held(self, step):
        return (self.born <= step) & (self.dropped > step)

    def visited(self, step):
        return self.nodes(self._held(step) & (self.taken <= step))

    def frontier(self, step):
        return self.nodes(self._held(step) & (self.taken > step) & (self.kind == FRONTIER))

    def nodes(self, chosen):
        rows = np.flatnonzero(chosen).tolist()
        return Counter((self.boards[row], self.g[row].item(), np.float32(self.f[row])) for row in rows)


def counted(nodes):
    """A frame's nodes, as `NodeBatch.nodes` gives a batch's."""
    return Counter((node.board.tiles, node.g, np.float32(node.f)) for node in nodes)
