"""Holds a drawing for a page or a file, and draws the shapes that several charts share."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree import ElementTree

from markupsafe import Markup, escape

from tilescope.pictures.charts.styles import Styles
from tilescope.puzzle.board import Board, Shape

SVG_NAMESPACE = "http://www.w3.org/2000/svg"


class Picture(NamedTuple):
    kind: str
    width: float
    height: float
    body: str
    label: str
    """This says in words what the picture shows."""
    attributes: str = 'role="img"'

    def _element(self, attributes: str, body: str) -> str:
        box = f"0 0 {self.width:.0f} {self.height:.0f}"
        return f'<svg class="picture {self.kind}" viewBox="{box}" {attributes}>{body}</svg>'

    def __html__(self) -> Markup:
        return Markup(self._element(f'{self.attributes} aria-label="{escape(self.label)}"', self.body))

    def standalone(self, styles: Styles) -> str:
        """Write the picture as an SVG file of its own, on white and in the light colours."""
        head = f'<title>{escape(self.label)}</title><rect width="100%" height="100%" fill="#fff"/>'
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        root = ElementTree.fromstring(self._element(size, head + self.body))
        styles.write_into(root)
        # A halo is a stroke behind the letters. Slide programs would paint it over them.
        for haloed in root.iterfind(".//text[@paint-order]"):
            haloed.set("stroke", "none")
        root.set("xmlns", SVG_NAMESPACE)
        return ElementTree.tostring(root, encoding="unicode")


def text(x: float, y: float, words: object, kind: str = "") -> str:
    style = f' class="{kind}"' if kind else ""
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def line(points: Iterable[tuple[float, float]], kind: str) -> str:
    return f'<polyline class="{kind}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'


def diamond(x: float, y: float, radius: float) -> str:
    corners = f"m0 {-radius}l{radius} {radius} {-radius} {radius} {-radius} {-radius}z"
    return f'<path class="mark-current" d="M{x:.1f} {y:.1f}{corners}"/>'


def star(x: float, y: float) -> str:
    points = "m0-8 2.2 5.2 5.6.4-4.3 3.7 1.4 5.5-4.9-3-4.9 3 1.4-5.5-4.3-3.7 5.6-.4z"
    return f'<path class="mark-path" d="M{x:.1f} {y:.1f}{points}"/>'


CELL = 18


def board_size(shape: Shape) -> tuple[int, int]:
    return CELL * shape.cols, CELL * shape.rows


def board_drawing(board: Board, moved_tile: int | None) -> str:
    """Draw a board with its top left corner at the origin."""
    (width, height), cols = board_size(board.shape), board.shape.cols
    parts = [f'<rect class="face" width="{width}" height="{height}" rx="4"/>']
    for kind, tile in (("gap", 0), ("moved", moved_tile)):
        if tile is not None:
            row, col = divmod(board.tiles.index(tile), cols)
            square = f'width="{CELL - 4}" height="{CELL - 4}" rx="3"'
            parts.append(f'<rect class="{kind}" x="{CELL * col + 2}" y="{CELL * row + 2}" {square}/>')
    parts.append(f'<g class="{"tiles" if board.shape.cells <= 10 else "tiles narrow"}">')
    parts += [
        f'<text x="{CELL * (cell % cols) + CELL // 2}" y="{CELL * (cell // cols) + 13}">{tile}</text>'
        for cell, tile in enumerate(board.tiles)
        if tile
    ]
    return "".join(parts) + "</g>"
