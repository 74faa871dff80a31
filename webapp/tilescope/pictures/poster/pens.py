"""Defines the strokes that every pen can draw, and the pen that writes them as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np
from markupsafe import escape

from tilescope.pictures.charts.svg import SVG_NAMESPACE
from tilescope.pictures.constants import EDGE_BEND
from tilescope.searches.arrays import Array

Point = tuple[float, float]
BASELINE_DROP = 0.36
"""Text is centred on a height by putting its baseline this share of the type size lower."""


class Paint(NamedTuple):
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    dashed: bool = False


class Pen(Protocol):
    def edges(self, ends: Array, colour: str, width: float, curved: bool = False) -> None:
        """Draw an edge for each row of `ends`, which holds x and y of one end, and x and y of the other."""

    def box(self, x: float, y: float, width: float, height: float, radius: float, paint: Paint) -> None:
        """Draw a rectangle with rounded corners, centred on this point."""

    def polygon(self, points: Sequence[Point], paint: Paint) -> None: ...

    def line(self, points: Array, paint: Paint) -> None: ...

    def text(self, x: float, y: float, words: str, size: float, colour: str, left: bool = False) -> None:
        """Write words that are centred on this point, or that begin there if `left` is set."""

    @contextmanager
    def group(self, data: Mapping[str, str]) -> Iterator[None]:
        """Attach data to all that is drawn inside the block, if the format can hold any."""
        yield


class SvgPen(Pen):
    """This pen styles each shape by its attributes, as slide programs know no style sheets."""

    def __init__(self, width: float, height: float, title: str, font: str) -> None:
        self._parts = [
            f'<svg xmlns="{SVG_NAMESPACE}" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="{escape(font)}" font-weight="600">'
            f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="#fff"/>'
        ]

    def document(self) -> str:
        return "".join(self._parts) + "</svg>"

    def _add(self, shape: str, paint: Paint) -> None:
        stroke = f' stroke="{paint.stroke}" stroke-width="{paint.width:.2g}"' if paint.stroke else ""
        dashes = f' stroke-dasharray="{2.5 * paint.width:.2g}"' if paint.dashed else ""
        self._parts.append(f'<{shape} fill="{paint.fill or "none"}"{stroke}{dashes}/>')

    def edges(self, ends: Array, colour: str, width: float, curved: bool = False) -> None:
        pattern = "M%g %gC%g %g %g %g %g %g" if curved else "M%g %gL%g %g"
        points = curve_points(ends) if curved else ends
        if len(points):
            path = "".join(pattern % tuple(row) for row in points.round(2).tolist())
            self._add(f'path d="{path}" stroke-linecap="round"', Paint(None, colour, width))

    def box(self, x: float, y: float, width: float, height: float, radius: float, paint: Paint) -> None:
        corner = f'x="{x - width / 2:.1f}" y="{y - height / 2:.1f}"'
        self._add(f'rect {corner} width="{width:.1f}" height="{height:.1f}" rx="{radius:.1f}"', paint)

    def polygon(self, points: Sequence[Point], paint: Paint) -> None:
        self._add(f'polygon points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"', paint)

    def line(self, points: Array, paint: Paint) -> None:
        self._add(f'polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"', paint)

    def text(self, x: float, y: float, words: str, size: float, colour: str, left: bool = False) -> None:
        anchor = "start" if left else "middle"
        place = f'x="{x:.1f}" y="{y + BASELINE_DROP * size:.1f}" text-anchor="{anchor}"'
        self._parts.append(f'<text {place} font-size="{size:.1f}" fill="{colour}">{escape(words)}</text>')

    @contextmanager
    def group(self, data: Mapping[str, str]) -> Iterator[None]:
        attributes = " ".join(f'data-{name}="{escape(value)}"' for name, value in data.items())
        self._parts.append(f"<g {attributes}>")
        yield
        self._parts.append("</g>")


def curve_points(ends: Array) -> Array:
    """Give the four Bézier points of each edge, which leaves one end and reaches the other vertically."""
    from_x, from_y, to_x, to_y = ends.T
    bend = EDGE_BEND * (to_y - from_y)
    return np.stack([from_x, from_y, from_x, from_y + bend, to_x, to_y - bend, to_x, to_y], axis=1)
