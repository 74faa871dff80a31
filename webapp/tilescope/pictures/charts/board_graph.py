"""Draws a few boards as a graph, with an edge wherever one move joins two of them."""

from collections.abc import Iterable, Mapping
from itertools import combinations, pairwise
from typing import NamedTuple

from tilescope.pictures.charts.svg import Picture, board_drawing, board_size, line, text
from tilescope.puzzle.board import Board
from tilescope.searches.values import shown
from tilescope.trace.base import Trace

Point = tuple[float, float]
Places = Mapping[Board, tuple[int, int]]
"""This gives each board's column and row on the page."""
_HEADINGS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_EDGE_LENGTH, _PADDING = 28, 3
_SIDE_MARGIN, _LINE_HEIGHT = 3, 16
_CAPTION_WIDTH = 66
"""This leaves room for the longest sum, such as 12+20=32."""


class NodeLook(NamedTuple):
    """This says how a board stands in a search, and which figures to write under it."""

    standing: str = ""
    caption: str = ""


def place_paths(origin: Board, paths: Mapping[str, str]) -> Places:
    """Lay out the boards along some paths from one board.

    `paths` gives each path's moves, and for each move the way that it goes on the page: n, e, s or w.
    """
    places = {origin: (0, 0)}
    for moves, headings in paths.items():
        for (before, after), heading in zip(pairwise(origin.walk(moves)), headings, strict=True):
            (column, row), (across, down) = places[before], _HEADINGS[heading]
            places[after] = column + across, row + down
    return places


def graph_picture(
    places: Places,
    names: Mapping[Board, str],
    paths: Mapping[str, Iterable[Board]] | None = None,
    looks: Mapping[Board, NodeLook] | None = None,
    has_costs: bool = False,
) -> Picture:
    """Draw the placed boards and their edges. Each of `paths` is traced in the CSS class that is its key."""
    width, height = (side + 2 * _PADDING for side in board_size(next(iter(places)).shape))
    if looks:
        width, height = max(width, _CAPTION_WIDTH), height + _LINE_HEIGHT
    centres = _centres(places, width, height)
    kinds = {frozenset(edge): kind for kind, path in (paths or {}).items() for edge in pairwise(path)}
    edges = [(one, other) for one, other in combinations(places, 2) if one.move_to(other)]
    parts = []
    for one, other in edges:
        cost = one.tiles[other.blank] if has_costs else None
        parts.append(_edge(centres[one], centres[other], cost, kinds.get(frozenset((one, other)), "")))
    for board, (x, y) in centres.items():
        parts.append(_node(board, looks[board] if looks else NodeLook(), (x, y), width, height))
        if board in names:
            has_edge_above = any(board.move_to(other) and centres[other][1] < y for other in places)
            baseline = y + height / 2 + 12 if has_edge_above else y - height / 2 - 5
            parts.append(text(x, baseline, names[board], "name"))
    right, bottom = (max(axis) for axis in zip(*centres.values(), strict=True))
    size = right + width / 2 + _SIDE_MARGIN, bottom + height / 2 + _LINE_HEIGHT
    return Picture("graph", *size, "".join(parts), f"A graph of {len(places)} boards and {len(edges)} moves")


def _centres(places: Places, width: int, height: int) -> dict[Board, Point]:
    left, top = (min(axis) for axis in zip(*places.values(), strict=True))
    return {
        board: (
            _SIDE_MARGIN + width / 2 + (column - left) * (width + _EDGE_LENGTH),
            _LINE_HEIGHT + height / 2 + (row - top) * (height + _EDGE_LENGTH),
        )
        for board, (column, row) in places.items()
    }


def _edge(one: Point, other: Point, cost: int | None, kind: str) -> str:
    drawing = line([one, other], "wire")
    if cost is not None:
        x, y = (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
        drawing += f'<circle cx="{x:.0f}" cy="{y:.0f}" r="8.5"/>{text(x, y + 4.5, cost, "cost")}'
    return f'<g class="link {kind}">{drawing}</g>'


def _node(board: Board, look: NodeLook, centre: Point, width: int, height: int) -> str:
    corner = f"{centre[0] - width / 2:.0f} {centre[1] - height / 2:.0f}"
    inset = (width - board_size(board.shape)[0]) / 2
    caption = text(width / 2, height - 5, look.caption, "score") if look.caption else ""
    return (
        f'<g class="node {look.standing}" data-board="{board}" transform="translate({corner})">'
        f'<rect class="frame" width="{width}" height="{height}" rx="6"/>'
        f'<g transform="translate({inset:.0f} {_PADDING})">{board_drawing(board, None)}</g>{caption}</g>'
    )


def search_picture(places: Places, trace: Trace, step: int, names: Mapping[Board, str]) -> Picture:
    """Draw how each placed board stands after this step, and the path to the node that the step took."""
    (start, goal), frame = trace.puzzle, trace.frame(step)
    paths = {}
    if frame.node:
        route = trace.locate(frame.node.board, step).route or ""
        paths["found" if frame.is_goal else "followed"] = start.walk(route)
    looks = {board: _look(board, trace, step) for board in places}
    return graph_picture(
        places, {start: "start", goal: "goal", **names}, paths, looks, trace.options.cost != "unit"
    )


def _look(board: Board, trace: Trace, step: int) -> NodeLook:
    status, options, h = trace.locate(board, step), trace.options, trace.heuristic(board)
    if status.standing == "unreached":
        return NodeLook(status.standing, f"h = {shown(h)}" if options.informed else "g = ?")
    g = trace.cost_of(status.route) or 0
    return NodeLook(status.standing, f"{g}+{shown(h)}={shown(g + h)}" if options.informed else f"g = {g}")
