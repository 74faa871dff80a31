"""Paints a poster as an image, with Pillow."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tilescope.pictures.poster.pens import BASELINE_DROP, Paint, Pen, Point, curve_points
from tilescope.searches.arrays import Array

_OVERSAMPLING = 2
_PLAIN_SIGNS = str.maketrans({"×": "x", "→": ">", "−": "-"})
"""These replace the signs that Pillow's own font lacks."""
_POINTS_A_CURVE = 17
_font = lru_cache(maxsize=64)(ImageFont.load_default)


class ImagePen(Pen):
    """This pen draws large and then shrinks the image, to smooth Pillow's hard edges. It has no dashes."""

    def __init__(self, width: float, height: float, scale: float) -> None:
        self._scale = scale * _OVERSAMPLING
        size = round(width * scale) * _OVERSAMPLING, round(height * scale) * _OVERSAMPLING
        self._image = Image.new("RGB", size, "white")
        self._draw = ImageDraw.Draw(self._image)

    def image(self) -> Image.Image:
        return self._image.reduce(_OVERSAMPLING)

    def _pixels(self, width: float) -> int:
        return max(round(width * self._scale), 1)

    def edges(self, ends: Array, colour: str, width: float, curved: bool = False) -> None:
        if curved:
            # Pillow has no Bézier curves, so each becomes a line through some of its points.
            t = np.linspace(0, 1, _POINTS_A_CURVE)[:, None]
            weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
            ends = (weights @ curve_points(ends).reshape(-1, 4, 2)).reshape(len(ends), 2 * len(t))
        pixels = self._pixels(width)
        for line in (ends * self._scale).tolist():
            self._draw.line(line, colour, pixels, "curve" if curved else None)

    def box(self, x: float, y: float, width: float, height: float, radius: float, paint: Paint) -> None:
        corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        scaled, outline = [edge * self._scale for edge in corners], self._pixels(paint.width)
        self._draw.rounded_rectangle(scaled, radius * self._scale, paint.fill, paint.stroke, outline)

    def polygon(self, points: Sequence[Point], paint: Paint) -> None:
        scaled = [(x * self._scale, y * self._scale) for x, y in points]
        self._draw.polygon(scaled, paint.fill)
        if paint.stroke:
            self._draw.line([*scaled, scaled[0]], paint.stroke, self._pixels(paint.width))

    def line(self, points: Array, paint: Paint) -> None:
        scaled = (points * self._scale).ravel().tolist()
        self._draw.line(scaled, paint.stroke, self._pixels(paint.width), "curve")

    def text(self, x: float, y: float, words: str, size: float, colour: str, left: bool = False) -> None:
        place = x * self._scale, (y + BASELINE_DROP * size) * self._scale
        anchor = "ls" if left else "ms"  # On the baseline, at the left or in the middle.
        self._draw.text(place, words.translate(_PLAIN_SIGNS), colour, _font(self._pixels(size)), anchor)
