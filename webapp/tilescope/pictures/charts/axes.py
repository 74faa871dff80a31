"""Draws the axes of a plot, and maps values to positions along them."""

import math
from typing import NamedTuple

from tilescope.pictures.charts.svg import text


def compact(number: float) -> str:
    """Write a number in a short form for labels, such as 12k."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:  # From here on, three digits round up to the next unit.
            return f"{number / size:.3g}{suffix}"
    return f"{number:.3g}"


class Scale(NamedTuple):
    """A scale maps the values from `low` to `high` to the positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    log: bool = False

    def __call__(self, value: float) -> float:
        low, high = self.low, self.high
        if self.log:
            low, high, value = (math.log10(max(number, 1)) for number in (low, high, value))
        return self.start + (self.end - self.start) * (value - low) / (high - low or 1)

    def ticks(self, spacing: float) -> list[int]:
        """Choose round values that lie at least `spacing` apart on the page."""
        most = max(abs(self.end - self.start) / spacing, 1)
        if self.log:
            decades = int(math.log10(max(self.high, 1)))
            return [10**power for power in range(0, decades + 1, math.ceil((decades + 1) / (most + 1)))]
        strides = (digit * 10**power for power in range(14) for digit in (1, 2, 5))
        stride = next(stride for stride in strides if (self.high - self.low) / stride <= most)
        return list(range(math.ceil(self.low / stride) * stride, math.floor(self.high) + 1, stride))


def draw_axes(x: Scale, y: Scale, x_title: str, y_title: str) -> str:
    x_ticks, y_ticks = x.ticks(spacing=42), y.ticks(spacing=30)
    grid = [f"M{x.start:.0f} {y(tick):.1f}H{x.end:.0f}" for tick in y_ticks]
    middle = (y.start + y.end) / 2
    return "".join(
        [
            f'<path class="grid" d="{"".join(grid)}"/>',
            f'<path class="axis" d="M{x.start:.0f} {y.end:.0f}V{y.start:.0f}H{x.end:.0f}"/>',
            *(text(x(tick), y.start + 16, compact(tick), "tick") for tick in x_ticks),
            *(text(x.start - 6, y(tick) + 4, compact(tick), "tick end") for tick in y_ticks),
            text((x.start + x.end) / 2, y.start + 34, x_title, "title"),
            f'<g transform="translate(14 {middle:.0f}) rotate(-90)">{text(0, 0, y_title, "title")}</g>',
        ]
    )
