"""Draws a poster: edges, the path, nodes, marks, and the words around them."""

import math

import numpy as np

from tilescope.pictures import constants
from tilescope.pictures.constants import CURRENT, CUTOFF, DUPLICATE, FRONTIER, GHOST, UNREACHED, VISITED
from tilescope.pictures.poster import stamps
from tilescope.pictures.poster.page import Page, Spots
from tilescope.pictures.poster.palette import WHITE, Look, Palette, standings_at
from tilescope.pictures.poster.pens import Paint, Pen
from tilescope.pictures.tree.tree import Tree
from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.values import shown, whole
from tilescope.trace.frame import FrameNode
from tilescope.trace.words.explain import caption

_MOST_NAMED = 5000
"""A tree of up to this many nodes has an element for each, which names its board."""
_KEY = {
    VISITED: "visited",
    FRONTIER: "frontier",
    CUTOFF: "cut off",
    DUPLICATE: "duplicate",
    GHOST: "no longer held",
    UNREACHED: "not reached",
}
_ROOMY = 6
"""A node with this much room gets a dot and a bold, curved edge even in a crowd."""
_MOST_UNCROWDED = 1500
"""In a tree of up to this many nodes, every node counts as having that room."""
_FINE_EDGE, _BOLD_EDGE, _PATH_EDGE, _PATH_HALO, _THREAD_WIDTH = 0.9, 1.5, 4, 6.5, 7
_DEPTH_STRIDES = (1, 2, 5, 10, 20, 50, 100)
_WIDEST_STRIDE = 500
"""Depths are written at the first of these intervals that keeps their numbers apart."""
_STANDINGS = list(constants.STANDING_COLOURS)


class Poster:
    """A poster has room for the `rows` that exist at step `framed`, and draws any step up to that one."""

    def __init__(self, tree: Tree, rows: Array, framed: int, look: Look, widest: float = 2600) -> None:
        self._tree, self._nodes, self._form, self._look = tree, tree.nodes, tree.layout.form, look
        self._shape, self._path = tree.trace.puzzle.shape, tree.path(look.path)
        rows = np.union1d(rows, self._path.rows)
        self._rows = rows if self._form == "space" else rows[tree.nodes.born[rows] <= framed]
        self._palette, self.page = Palette(tree, look, framed), Page(tree, self._rows, widest)
        self._is_far_thread = self._form == "thread" and self.page.scale_y < constants.FAR_THREAD_LEVEL

    def title(self, step: int) -> str:
        return f"{self._tree.trace.options.label}: step {step:,}"

    def draw(self, pen: Pen, step: int) -> None:
        rows = self._showing(step)
        standings = standings_at(self._nodes, rows, step)
        colours = self._palette.of(rows, standings)
        roomy = (self.page.spots(rows).room >= _ROOMY) | (len(rows) <= _MOST_UNCROWDED)
        faint = standings <= GHOST
        for layer in (faint, ~faint):  # The faint edges go underneath.
            for colour in np.unique(colours[layer]).tolist():
                alike = layer & (colours == colour)
                self._edges(pen, rows[alike & ~roomy], colour, _FINE_EDGE, curved=False)
                self._edges(pen, rows[alike & roomy], colour, _BOLD_EDGE, curved=True)
        if self._form == "thread":
            self._thread(pen, rows[standings == VISITED], colours[standings == VISITED])
        self._optimal_path(pen, step)
        named = (roomy & (standings != UNREACHED)) | (len(rows) <= _MOST_NAMED)
        self._each_node(pen, rows[named], standings[named], colours[named])
        self._marks(pen, step, rows[standings == CURRENT])
        self._words(pen, step)
        self._key(pen, set(standings.tolist()), step < self._look.secret_until)

    def _showing(self, step: int) -> Array:
        """Choose the nodes to draw at this step.

        Several nodes can have the same spot. The current node hides all others there, and a ghost, which is a
        node that the search no longer holds, is hidden by any later node.
        """
        rows, x, y = self._rows, self._tree.layout.x, self._tree.layout.y
        if self._form != "space":
            rows = rows[self._nodes.born[rows] <= step]
        for current in rows[self._nodes.taken[rows] == step].tolist():
            rows = rows[(rows == current) | (x[rows] != x[current]) | (y[rows] != y[current])]
        ghosts = standings_at(self._nodes, rows, step) == GHOST
        if ghosts.any():
            newest_first = np.flatnonzero(self._nodes.born[rows] <= step)[::-1]
            spots = x[rows[newest_first]] + 1j * y[rows[newest_first]]  # One number each, for `unique`.
            _, newest_at_each_spot = np.unique(spots, return_index=True)
            ghosts[newest_first[newest_at_each_spot]] = False
        showing: Array = rows[~ghosts]
        return showing

    def _caption_size(self, board: Array | float) -> Array:
        """Give the type size of the caption under a board this wide, or 0 if it is too small for one."""
        return np.where(
            board >= constants.LABELLED_CELL * self._shape.cols,
            np.minimum(constants.LABEL_SHARE * board, constants.LARGEST_LABEL),
            0,
        )

    def _half_height(self, board: Array) -> Array:
        return np.asarray(board * self._shape.rows / self._shape.cols / 2)

    def _edge_end(self, nodes: Spots, other_y: Array) -> Array:
        """Give the y at which an edge meets each node: below the upper one's caption, or atop the lower."""
        way, half = np.sign(other_y - nodes.y), self._half_height(nodes.board)
        y: Array = nodes.y + way * np.where(way > 0, half + 1.25 * self._caption_size(nodes.board), half)
        return y

    def _edges(self, pen: Pen, rows: Array, colour: str, width: float, curved: bool) -> None:
        """Draw the edge to each of these nodes from its parent."""
        rows = rows[self._nodes.parent[rows] >= 0]
        if self._is_far_thread:  # Its winding line makes the turns.
            rows = rows[self._tree.layout.y[rows] != self._tree.layout.y[self._nodes.parent[rows]]]
        start, end = self.page.spots(self._nodes.parent[rows]), self.page.spots(rows)
        start_y, end_x, end_y = start.y, end.x, end.y
        if self._form == "tree":
            start_y, end_y = self._edge_end(start, end.y), self._edge_end(end, start.y)
        if self._is_far_thread:  # The winding line would hide a shorter edge.
            across = end.x - start.x
            end_x = start.x + np.sign(across) * np.maximum(np.abs(across), constants.SHORTEST_FRINGE)
        ends = np.stack([start.x, start_y, end_x, end_y], axis=1)
        pen.edges(ends, colour, width, curved and self._form == "tree")

    def _thread(self, pen: Pen, taken: Array, colours: Array) -> None:
        """Write the depth over every second lane of a long branch. Seen from far, draw it as one line."""
        page, layout = self.page, self._tree.layout
        levels, pitch = layout.guides["lanes"]["levels"], layout.guides["lanes"]["pitch"]
        lanes = self._nodes.depth[taken] // levels
        bend = np.linspace(0, np.pi, 17)
        for lane in np.unique(lanes).tolist():
            along = np.flatnonzero((lanes == lane) & (layout.x[taken] == lane * pitch))
            if not len(along):
                continue
            first, last, way = (levels - 1, 0, -1) if lane % 2 else (0, levels - 1, 1)
            reached = layout.y[taken[along[-1]]]
            across, down = page.place(np.full(2, lane * pitch), np.array([first, reached]))
            if not lane % 2:
                self._label(pen, across[0], down[0] - 1.7 * page.type_size, f"{lane * levels:,}")
            if not self._is_far_thread:
                continue
            if lane < lanes.max():
                turn_x, turn_y = page.place((lane + 0.5 - np.cos(bend) / 2) * pitch, np.full(len(bend), last))
                across = np.append(across, turn_x)
                down = np.append(down, turn_y + way * page.type_size * np.sin(bend))
            pen.line(np.stack([across, down], axis=1), Paint(None, colours[along[-1]], _THREAD_WIDTH))

    def _live_path(self, step: int) -> tuple[Array, Array]:
        """Give the rows and marks of the optimal path's nodes that may be shown at this step."""
        live = standings_at(self._nodes, self._path.rows, step) > GHOST
        live &= step >= self._look.secret_until
        return self._path.rows[live], self._path.marks[live]

    def _optimal_path(self, pen: Pen, step: int) -> None:
        (rows, marks), colour = self._live_path(step), self._look.colours["path"]
        for ink, width in ((WHITE, _PATH_HALO), (colour, _PATH_EDGE)):
            self._edges(pen, rows[marks & constants.BY_ITS_EDGE > 0], ink, width, curved=True)
        leap = Paint(None, colour, 2, dashed=True)
        for since, points in self._path.leaps:
            if max(since, self._look.secret_until) <= step:
                pen.line(np.stack(self.page.place(*np.array(points).T), axis=1), leap)

    def _each_node(self, pen: Pen, rows: Array, standings: Array, colours: Array) -> None:
        """Draw each node as a dot, or as a board with its caption and the step that took it."""
        columns = (rows, *self.page.spots(rows), standings, colours, self._nodes.tiles(rows))
        nodes = zip(*(column.tolist() for column in columns), strict=True)
        for row, x, y, room, width, standing, ink, tiles in nodes:
            board = Board.of(self._shape, tiles)
            with pen.group({"board": str(board), "state": _STANDINGS[standing]}):
                if not width:
                    stamps.dot(pen, x, y, min(max(0.8 * room, 2), 8), standing, ink)
                    continue
                stamps.board(pen, x, y, width, board, standing, ink, self._look)
                size, half = float(self._caption_size(width)), float(self._half_height(width))
                if size and standing > GHOST and (score := self._score(row, board, standing)):
                    colour = ink if standing == CUTOFF else self._look.colours["ink"]
                    pen.text(x, y + half + 0.75 * size, score, min(size, 1.8 * width / len(score)), colour)
                if size and standing in (VISITED, CURRENT):
                    taken = f"{self._nodes.taken[row]:,}"
                    stamps.badge(pen, x - width / 2 - 2, y - half + 2, taken, 0.85 * size, ink)

    def _score(self, row: int, board: Board, standing: int) -> str:
        """Write the caption under a node's board."""
        nodes = self._nodes
        if standing == DUPLICATE:
            return "seen"
        if math.isnan(nodes.f[row]):
            return ""
        h, f = whole(float(nodes.h[row])), whole(float(nodes.f[row]))
        return caption(FrameNode(board, int(nodes.g[row]), h, f, ""), self._tree.trace.options)

    def _marks(self, pen: Pen, step: int, current: Array) -> None:
        """Put a diamond on the current node, and stars on the optimal path."""
        for x, y, _, board in zip(*self.page.spots(current), strict=True):
            stamps.diamond(pen, x - board / 2, y + float(self._half_height(board)), 9, self._look)
        rows, marks = self._live_path(step)
        for x, y, _, board, mark in zip(*self.page.spots(rows), marks, strict=True):
            if board or mark & constants.AT_GOAL:
                radius = min(board / 6 + 1, 11) if board else 15
                stamps.star(pen, x + board / 2, y - float(self._half_height(board)), radius, self._look)

    def _label(self, pen: Pen, x: float, y: float, words: str, left: bool = False) -> None:
        pen.text(x, y, words, 0.85 * self.page.type_size, self._look.colours["muted"], left)

    def _words(self, pen: Pen, step: int) -> None:
        """Write the title, the latest note on the search, and the depths down the left side."""
        size, title = self.page.type_size, self.title(step)
        fitted = min(1.15 * size, 1.6 * self.page.width / len(title))
        pen.text(size, 1.4 * size, title, fitted, self._look.colours["ink"], left=True)
        if notes := [words for first_step, words in self._tree.notes() if first_step <= step]:
            self._label(pen, size, 2.8 * size, notes[-1], left=True)
        if self._form == "tree":
            self._depths(pen)

    def _depths(self, pen: Pen) -> None:
        size = self.page.type_size
        _, one_of_each_level = np.unique(self._tree.layout.y[self._rows], return_index=True)
        rows = self._rows[one_of_each_level]
        stride = next((n for n in _DEPTH_STRIDES if n * self.page.scale_y > 2 * size), _WIDEST_STRIDE)
        rows = rows[self._nodes.depth[rows] % stride == 0]
        for depth, y in zip(self._nodes.depth[rows].tolist(), self.page.spots(rows).y, strict=True):
            self._label(pen, 1.4 * size, y, str(depth))

    def _key(self, pen: Pen, standings: set[int], secret: bool) -> None:
        """Explain the marks and colours in a row along the bottom. A `secret` key gives away no numbers."""
        size = 0.85 * self.page.type_size
        x, y = 1.6 * size, self.page.height - 1.5 * size

        def say(words: str) -> float:
            """Write the words beside the latest symbol, and return where the next symbol goes."""
            self._label(pen, x + 0.8 * size, y, words, left=True)
            return x + size * (2.4 + 0.58 * len(words))

        stamps.diamond(pen, x, y, 0.55 * size, self._look)
        x = say("current")
        if len(self._path.rows) and not secret:
            stamps.star(pen, x, y, 0.65 * size, self._look)
            x = say("optimal path")
        if self._look.colouring == "state":
            for standing in (standing for standing in _KEY if standing in standings):
                stamps.dot(pen, x, y, 0.8 * size, standing, self._palette.states[standing])
                x = say(_KEY[standing])
            return
        for tone in self._palette.ramp:
            pen.box(x, y, size / 2, 0.7 * size, 0, Paint(tone))
            x += size / 3
        say(self._meaning_of_tones(secret))

    def _meaning_of_tones(self, secret: bool) -> str:
        if self._look.colouring != "f":
            return "expanded " + (
                "from first to last" if secret else f"at step 1 to {self._nodes.last_step:,}"
            )
        lowest, highest = ("low", "high") if secret else map(shown, self._tree.f_range())
        return f"{self._tree.trace.options.measure} from {lowest} to {highest}"
