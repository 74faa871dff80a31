"""A tree at one step, drawn for a slide or a page as the canvas draws it for the screen."""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from webapp.pictures.pens import Paint, Pen
from webapp.pictures.sheet import f_range
from webapp.pictures.tree import END_OF_PATH, Tree
from webapp.puzzle.board import Board
from webapp.search.kernels.jit import Array
from webapp.search.values import whole
from webapp.trace.explain import caption
from webapp.trace.frame import Node

# The standings. Those from FRONTIER to GOAL are what a waiting node of each kind is.
STANDINGS = ("unreached", "ghost", "frontier", "duplicate", "cutoff", "goal", "visited", "current")
UNREACHED, GHOST, FRONTIER, DUPLICATE, CUTOFF, GOAL, VISITED, CURRENT = range(len(STANDINGS))
MOST_NAMED = 5000
"""A tree of up to this many nodes has an element for each, which names its board."""
_TOKENS = ("ground", "ghost", "frontier", "ghost", "cutoff", "path", "visited", "current")
_KEY = {VISITED: "visited", FRONTIER: "frontier", CUTOFF: "cut off", DUPLICATE: "duplicate"}
_TONES = 24
_BOARD_WIDTH, _BOARD_HEIGHT = 0.86, 0.54
_LEAST_CELL, _LABELLED_CELL, _FULL_CELL = 5, 10, 22


class Look(NamedTuple):
    colours: Mapping[str, str]
    """The style sheets' tokens."""
    colouring: str = "state"
    path: str | None = None


@cache
def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(one + share * (two - one)):02x}" for one, two in pairs)


def _tones(stops: list[str]) -> list[str]:
    places = np.linspace(0, len(stops) - 1.001, _TONES).tolist()
    return [_mixed(stops[int(place)], stops[int(place) + 1], place % 1) for place in places]


class Poster:
    """It frames those of `rows` that exist at the step `framed`, and can be drawn at any step up to that."""

    def __init__(self, tree: Tree, rows: Array, framed: int, look: Look, widest: float = 2600) -> None:
        self._tree, self._framed, self._look = tree, framed, look
        self._marks = tree.path_marks(look.path)
        self._is_space = tree.layout.form == "space"
        rows = np.union1d(rows, np.array(list(self._marks), np.int64))
        self._rows = rows if self._is_space else rows[tree.nodes.born[rows] <= framed]
        self._shape = tree.trace.puzzle.shape
        self._fit(widest)
        colours = look.colours
        self._ramp = _tones([colours[f"ramp{index}"] for index in range(5)])
        ages = _tones([colours[name] for name in ("visited-early", "visited", "visited-late")])
        self._inks = [*(colours[token] for token in _TOKENS), *self._ramp, *ages]

    def _fit(self, widest: float) -> None:
        """Boards are full size where that makes a page no wider than `widest`."""
        (rows, cols), layout = self._shape, self._tree.layout
        x, y, room = (column[self._rows].astype(float) for column in (layout.x, layout.y, layout.room))
        board = _FULL_CELL * cols
        slots, levels = np.ptp(x) / room.min() + 1, np.ptp(y) + 1
        width, height = slots * board / _BOARD_WIDTH, levels * _FULL_CELL * rows / _BOARD_HEIGHT
        if self._is_space:
            width, height = 1100, 1100 * levels / (np.ptp(x) + 1)
        elif width > 2 * widest or height > widest:
            width, height = min(width, 1600), min(height, 820)
        else:
            width = min(width, widest)
            height = max(height, width / 3.2)
        self._scale_y = height / levels
        self._largest = min(self._scale_y * _BOARD_HEIGHT * cols / rows, board)
        self._scale_x = self._scale_y if self._is_space else (width - self._largest) / max(np.ptp(x), 1e-9)
        self._scale_x = min(self._scale_x, 2 * board / room.min())
        self._type = max(width / 80, 13)
        self.width, self.height = max(width + 5 * self._type, 44 * self._type), height + 6.5 * self._type
        self._left = (self.width + self._type - self._scale_x * (x.min() + x.max())) / 2
        self._top = 3.4 * self._type + self._scale_y * (0.45 - y.min())

    def _spots(self, rows: Array) -> tuple[Array, Array, Array]:
        """x, y and the width of the board; 0 for a node that is too small to be one."""
        _, x, y, room, _ = self._tree.layout
        size = np.minimum(room[rows].astype(float) * self._scale_x * _BOARD_WIDTH, self._largest)
        size[size < _LEAST_CELL * self._shape.cols] = 0
        across, down = x[rows].astype(float), y[rows].astype(float)
        return self._left + self._scale_x * across, self._top + self._scale_y * down, size

    def _standings(self, rows: Array, step: int) -> Array:
        nodes = self._tree.nodes
        taken = nodes.taken[rows]
        cases = [nodes.born[rows] > step, taken == step, nodes.dropped[rows] <= step, taken < step]
        return np.select(cases, [UNREACHED, CURRENT, GHOST, VISITED], FRONTIER + nodes.kind[rows].astype(int))

    def _ink_numbers(self, rows: Array, standings: Array) -> Array:
        nodes, ramp = self._tree.nodes, len(_TOKENS)

        def tones(values: Array, low: float, high: float) -> Array:
            shares = np.nan_to_num((values - low) / (high - low or 1))
            return (shares * _TONES).clip(0, _TONES - 1).astype(int)

        if self._look.colouring == "f":
            coloured = np.isin(standings, (FRONTIER, GOAL, VISITED, CURRENT)) & ~np.isnan(nodes.f[rows])
            return np.where(coloured, ramp + tones(nodes.f[rows], *f_range(self._tree)), standings)
        if self._look.colouring == "step":
            by_step = ramp + tones(nodes.taken[rows], 0, nodes.last_step)
            return np.where(standings >= VISITED, by_step, np.minimum(standings, GHOST))
        first = max((start for start in nodes.first_steps if start <= self._framed), default=0)
        by_age = ramp + _TONES + tones(nodes.taken[rows], first, self._framed)
        return np.where((standings == VISITED) & (self._framed - first > 200), by_age, standings)

    def title(self, step: int) -> str:
        return f"{self._tree.trace.options.label}: step {step:,}"

    def draw(self, pen: Pen, step: int) -> None:
        rows, standings = self._rows, self._standings(self._rows, step)
        shown = self._unhidden(rows, (standings != UNREACHED) | self._is_space, standings)
        rows, standings = rows[shown], standings[shown]
        inks = self._ink_numbers(rows, standings)
        sparse = len(rows) <= 1500
        for ink in np.unique(inks).tolist():
            self._edges(pen, rows[inks == ink], self._inks[ink], 1.5 if sparse else 0.9, sparse)
        on_path = rows[np.isin(rows, list(self._marks)) & (standings > GHOST)]
        self._path(pen, on_path, step)
        if len(rows) <= MOST_NAMED:
            self._nodes(pen, rows, standings, inks)
        else:
            large = (self._spots(rows)[2] > 0) & (standings != UNREACHED)
            self._nodes(pen, rows[large], standings[large], inks[large])
        self._signs(pen, on_path, rows[standings == CURRENT])
        self._captions(pen, step, set(standings.tolist()))

    def _unhidden(self, rows: Array, shown: Array, standings: Array) -> Array:
        """The indices of the rows to draw. A ghost is left out where a later node stands in its place."""
        indices = np.flatnonzero(shown)
        if not (standings == GHOST).any():
            return indices
        places = self._tree.layout.x[rows[indices]] + 1j * self._tree.layout.y[rows[indices]]
        is_last = np.zeros(len(indices), bool)
        is_last[len(indices) - 1 - np.unique(places[::-1], return_index=True)[1]] = True
        unhidden: Array = indices[is_last | (standings[indices] != GHOST)]
        return unhidden

    def _edges(self, pen: Pen, rows: Array, colour: str, width: float, curved: bool) -> None:
        parents = self._tree.nodes.parent[rows]
        rows, parents = rows[parents >= 0], parents[parents >= 0]
        (from_x, from_y, from_size), (to_x, to_y, to_size) = self._spots(parents), self._spots(rows)
        if self._tree.layout.form == "tree":
            half, down = self._shape.rows / self._shape.cols / 2, np.sign(to_y - from_y)
            from_y += down * (half * from_size + (down > 0) * 1.25 * self._caption_size(from_size))
            to_y -= down * (half * to_size + (down < 0) * 1.25 * self._caption_size(to_size))
        curved = curved and self._tree.layout.form == "tree"
        pen.edges(np.stack([from_x, from_y, to_x, to_y], axis=1), colour, width, curved)

    def _caption_size(self, size: Array | float) -> Array:
        return np.where(size >= _LABELLED_CELL * self._shape.cols, np.minimum(0.25 * size, 15), 0)

    def _path(self, pen: Pen, rows: Array, step: int) -> None:
        colour, guides = self._look.colours["path"], self._tree.layout.guides
        self._edges(pen, rows, "#ffffff", 6.5, True)
        self._edges(pen, rows, colour, 4, True)
        if "meeting" in guides and step == self._tree.nodes.last_step and self._marks:
            ends = np.array(guides["meeting"]) * (self._scale_x, self._scale_y) + (self._left, self._top)
            pen.edges(ends.reshape(1, 4), colour, 4)

    def _nodes(self, pen: Pen, rows: Array, standings: Array, inks: Array) -> None:
        dots = np.clip(self._tree.layout.room[rows] * self._scale_x * 0.8, 2, 9).tolist()
        spots = zip(*(column.tolist() for column in self._spots(rows)), strict=True)
        tiles = self._tree.nodes.tiles(rows)
        for index, (x, y, size) in enumerate(spots):
            board, standing = Board(self._shape, tiles[index].tobytes()), int(standings[index])
            ink = self._inks[inks[index]]
            with pen.group({"board": str(board), "state": STANDINGS[standing]}):
                if size:
                    self._board(pen, board, x, y, size, standing, ink)
                    self._labels(pen, board, int(rows[index]), x, y, size, standing, ink)
                else:
                    self._dot(pen, x, y, dots[index], standing, ink)

    def _dot(self, pen: Pen, x: float, y: float, width: float, standing: int, ink: str) -> None:
        if standing == CUTOFF:
            pen.box(x, y, width, width / 4, 0, Paint(ink))
        elif standing in (FRONTIER, DUPLICATE) and width > 5:
            pen.box(x, y, width, width, width / 2, Paint("#ffffff", ink, width / 6))
        else:
            pen.box(x, y, width, width, width / 2, Paint(ink))

    def _board(
        self, pen: Pen, board: Board, x: float, y: float, size: float, standing: int, ink: str
    ) -> None:
        rows, cols = board.shape
        cell, faint = size / cols, standing in (UNREACHED, GHOST, DUPLICATE, CUTOFF)
        line = min(0.6 + cell / 16, 2) * (2 if standing in (CURRENT, GOAL) else 1)
        wash = "#ffffff" if faint else _mixed(ink, "#ffffff", 0.82)
        pen.box(x, y, size, rows * cell, cell / 4, Paint(wash, ink, line, FRONTIER <= standing <= CUTOFF))
        digits = ink if standing <= GHOST else self._look.colours["muted" if faint else "ink"]
        for index, tile in enumerate(board.tiles):
            across, down = (
                x + cell * (index % cols - (cols - 1) / 2),
                y + cell * (index // cols - (rows - 1) / 2),
            )
            if tile:
                pen.text(across, down, str(tile), cell * (0.6 if rows * cols > 10 else 0.78), digits)
            else:
                pen.box(across, down, 0.66 * cell, 0.66 * cell, 0, Paint(_mixed(ink, "#ffffff", 0.55)))

    def _labels(
        self, pen: Pen, board: Board, row: int, x: float, y: float, size: float, standing: int, ink: str
    ) -> None:
        nodes, type_size = self._tree.nodes, float(self._caption_size(size))
        if not type_size or standing <= GHOST:
            return
        half = size * self._shape.rows / self._shape.cols / 2
        if not math.isnan(nodes.f[row]):
            g, h, f = (whole(float(column[row])) for column in (nodes.g, nodes.h, nodes.f))
            node = Node(board, int(g), h, f, "", int(nodes.depth[row]))
            score = "seen" if standing == DUPLICATE else caption(node, self._tree.trace.options)
            colour = ink if standing == CUTOFF else self._look.colours["ink"]
            pen.text(x, y + half + 0.75 * type_size, score, min(type_size, 1.8 * size / len(score)), colour)
        if standing >= VISITED:
            order, digit = f"{nodes.taken[row]:,}", 0.85 * type_size
            width = digit * (0.62 * len(order) + 0.7)
            across, down = x - size / 2 + width / 2 - 2, y - half - 0.45 * digit
            pen.box(across, down, width, 1.25 * digit, 0.62 * digit, Paint(ink))
            pen.text(across, down, order, digit, "#ffffff")

    def _signs(self, pen: Pen, on_path: Array, current: Array) -> None:
        half = self._shape.rows / self._shape.cols / 2
        for x, y, size in zip(*self._spots(current), strict=True):
            self._diamond(pen, x - size / 2 - (3 if size else 0), y, 8)
        for row, x, y, size in zip(on_path.tolist(), *self._spots(on_path), strict=True):
            if size or self._marks[row] == END_OF_PATH:
                self._star(pen, x + size / 2, y - half * size, min(size / 6 + 1, 11) if size else 14)

    def _sign(self, pen: Pen, x: float, y: float, radii: list[float], token: str) -> None:
        angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
        points = list(zip(x + np.sin(angles) * radii, y - np.cos(angles) * radii, strict=True))
        pen.polygon(points, Paint(self._look.colours[token], "#ffffff", 0.8))

    def _diamond(self, pen: Pen, x: float, y: float, radius: float) -> None:
        self._sign(pen, x, y, [radius] * 4, "current")

    def _star(self, pen: Pen, x: float, y: float, radius: float) -> None:
        self._sign(pen, x, y, [radius, 0.45 * radius] * 5, "path")

    def _captions(self, pen: Pen, step: int, standings: set[int]) -> None:
        size, colours, (_, _, nodes, layout, _) = self._type, self._look.colours, self._tree
        notes = [words for first_step, words in self._tree.notes() if first_step <= step]
        pen.text(size, 1.4 * size, self.title(step), 1.15 * size, colours["ink"], left=True)
        for words in notes[-1:]:
            pen.text(size, 2.8 * size, words, 0.8 * size, colours["muted"], left=True)
        if layout.form == "tree":
            rows = self._rows[np.unique(layout.y[self._rows], return_index=True)[1]]
            stride = next(
                n for n in (1, 2, 5, 10, 20, 50, 100, 500) if n * self._scale_y > 2 * size or n == 500
            )
            rows = rows[nodes.depth[rows] % stride == 0]
            for depth, y in zip(nodes.depth[rows].tolist(), self._spots(rows)[1], strict=True):
                pen.text(1.4 * size, y, str(depth), 0.8 * size, colours["muted"])
        self._key(pen, standings)

    def _key(self, pen: Pen, standings: set[int]) -> None:
        size, x, y = 0.9 * self._type, 1.4 * self._type, self.height - 1.3 * self._type

        def say(words: str) -> float:
            pen.text(x + 0.8 * size, y, words, size, self._look.colours["muted"], left=True)
            return x + size * (2.4 + 0.58 * len(words))

        self._diamond(pen, x, y, 0.55 * size)
        x = say("current")
        if self._marks:
            self._star(pen, x, y, 0.65 * size)
            x = say("optimal path")
        if self._look.colouring == "state":
            for standing, words in (_KEY | {GHOST: "no longer held"}).items():
                if standing in standings:
                    self._dot(pen, x, y, 0.75 * size, standing, self._inks[standing])
                    x = say(words)
            return
        by_f = self._look.colouring == "f"
        low, high = f_range(self._tree) if by_f else (1, self._tree.nodes.last_step)
        for tone in self._ramp:
            pen.box(x, y, size / 2, 0.7 * size, 0, Paint(tone))
            x += size / 3
        say(f"{'f' if by_f else 'taken at step'} from {low:,.10g} to {high:,.10g}")
