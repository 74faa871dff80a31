"""Draws line plots and bars, with one colour and one dash for each run."""

from collections.abc import Sequence
from typing import NamedTuple

from tilescope.pictures.charts.axes import Scale, draw_axes
from tilescope.pictures.charts.svg import Picture, line, text

_WIDTH, _LETTER_WIDTH = 460, 7
_MOST_DOTTED_POINTS, _MOST_DOTTED_SERIES = 40, 4
"""Each point gets a dot, unless there are so many that the dots would hide the lines."""


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]


def _legend(names: list[str], width: float) -> tuple[str, float]:
    """Draw the names in rows, each beside its line, and say where the plot can begin below them."""
    parts, x, y = [], 16.0, 16.0
    for index, name in enumerate(names):
        length = 44 + _LETTER_WIDTH * len(name)
        if x + length > width and x > 16:
            x, y = 16, y + 19
        parts += [line([(x, y - 4), (x + 24, y - 4)], f"series s{index}"), text(x + 30, y, name, "start")]
        x += length
    return "".join(parts), y + 16


def _titled(title: str, log: bool) -> str:
    return f"{title} (log scale)" if log else title


def line_plot(
    series: list[Series], x_title: str, y_title: str, log: bool, width: int = _WIDTH, log_x: bool = False
) -> Picture:
    legend, top = _legend([one.name for one in series], width)
    height = top + 0.5 * width + 42
    xs, ys = ([point[axis] for one in series for point in one.points] or [0] for axis in (0, 1))
    x = Scale(1 if log_x else min(xs), max(xs), 60, width - 16, log_x)
    y = Scale(1 if log else 0, max(*ys, 1) * (1.5 if log else 1.04), height - 42, top, log)
    parts = [legend, draw_axes(x, y, _titled(x_title, log_x), _titled(y_title, log))]
    for index, (_, points) in enumerate(series):
        placed = [(x(across), y(up)) for across, up in points]
        parts.append(line(placed, f"series s{index}"))
        if len(placed) <= _MOST_DOTTED_POINTS and len(series) <= _MOST_DOTTED_SERIES:
            parts += [f'<circle class="fill s{index}" cx="{a:.1f}" cy="{b:.1f}" r="2.6"/>' for a, b in placed]
    return Picture("plot", width, height, "".join(parts), f"{y_title} against {x_title}")


def bar_groups(names: list[str], groups: dict[str, list[int]]) -> Picture:
    """Draw a group of bars for each total. A group whose values differ twentyfold gets a log scale."""
    left = min(24 + _LETTER_WIDTH * max(map(len, names)), _WIDTH // 2)
    letters = (left - 24) // _LETTER_WIDTH
    parts, y = [], 0
    for title, values in groups.items():
        log = max(values) >= 20 * max(min(values), 1)
        x = Scale(1 if log else 0, max(*values, 1), left, _WIDTH - 100, log)
        parts.append(text(12, y + 20, _titled(title, log), "title start"))
        y += 28
        for index, (name, value) in enumerate(zip(names, values, strict=True)):
            shortened = name if len(name) <= letters else f"…{name[1 - letters :]}"
            length = max(x(value) - left, 2)
            parts += [
                text(left - 8, y + 12, shortened, "end"),
                f'<rect class="fill s{index}" x="{left}" y="{y}" width="{length:.1f}" height="15" rx="3"/>',
                text(left + length + 6, y + 12, f"{value:,}", "start"),
            ]
            y += 21
    return Picture("plot", _WIDTH, y + 8, "".join(parts), f"Totals of each run: {', '.join(groups).lower()}")
