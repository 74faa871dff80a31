"""Draws a whole search as nodes binned by g and h, at a cost that does not grow with the search."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilescope.pictures.charts.axes import Scale, compact, draw_axes
from tilescope.pictures.charts.svg import Picture, diamond, line, star, text
from tilescope.searches.arrays import Array
from tilescope.searches.values import TENTHS, shown
from tilescope.trace.base import Trace
from tilescope.trace.frame import Census, Frame

_SHADES = 6
"""The style sheet has this many shades for a bin."""
_MOST_BINS = 48
"""Along an axis that would have more, neighbouring bins are merged, so that each can be seen."""
_AXIS_GROWTH = 8
"""An axis that follows the search grows by this much at a time, so that it seldom moves."""
_DARKEST_BIN = 12
"""A bin gets the darkest shade when it holds one in this many of the steps."""


class MapScale(NamedTuple):
    """Maps that share one of these can be compared by eye."""

    g: int
    h: int
    fullest: int


def map_scale(traces: list[Trace], path: str | None) -> MapScale:
    g, h = (max(extent) for extent in zip(*(trace.extent for trace in traces), strict=True))
    if path is not None:
        g = max(g, *(trace.path_costs(path)[-1] for trace in traces))
        h = max(h, *(math.ceil(max(trace.path_estimates(path))) for trace in traces))
    return MapScale(g, h, max(trace.steps for trace in traces) // _DARKEST_BIN)


def scale_so_far(trace: Trace, step: int) -> MapScale:
    """Scale the map to the search so far, since full axes would give a hidden answer's length away."""
    g, h = (math.ceil(ceiling / _AXIS_GROWTH) * _AXIS_GROWTH for ceiling in trace.census(step).ceilings)
    return MapScale(g, h, step // _DARKEST_BIN)


def _merged(counts: Array, g_shift: int, h_shift: int) -> dict[tuple[int, int], int]:
    """Give the count of each occupied bin, after halving the numbers of bins by g and h so many times."""
    bins: dict[tuple[int, int], int] = defaultdict(int)
    gs, hs = counts.nonzero()
    for g, h, count in zip(gs.tolist(), hs.tolist(), counts[gs, hs].tolist(), strict=True):
        bins[g >> g_shift, h >> h_shift] += count
    return bins


def _marks(census: Census, scale: MapScale, x: Scale, y: Scale) -> str:
    """Draw each bin's visited nodes as a shaded square, and its frontier nodes as a ring."""
    g_binning = max(census.g_binning, (scale.g // _MOST_BINS).bit_length())
    h_binning = max(census.h_binning, (scale.h // _MOST_BINS).bit_length())
    width, height = x(1 << g_binning) - x(0), y(0) - y(1 << h_binning)
    log_fullest = math.log(max(scale.fullest, 8))

    def bins(counts: Array) -> Iterator[tuple[float, float, int, float]]:
        """Yield each occupied bin's centre on the page, its count, and its fullness from 0 to 1."""
        merged = _merged(counts, g_binning - census.g_binning, h_binning - census.h_binning)
        for (g, h), count in merged.items():
            across, up = x((g << g_binning) - 0.5) + width / 2, y((h << h_binning) - 0.5) - height / 2
            yield across, up, count, min(math.log(count) / log_fullest, 1)

    sides = f"h{width - 1:.1f}v{height - 1:.1f}h{1 - width:.1f}z"
    shades, rings, labels = defaultdict(list), [], []
    for across, up, count, fullness in bins(census.visited):
        left, top, shade = across - width / 2, up - height / 2, round(fullness * (_SHADES - 1))
        shades[shade].append(f"M{left + 0.5:.1f} {top + 0.5:.1f}{sides}")
        if width >= 30 and height >= 24 and count > 1:  # There is room for the count.
            labels.append(text(left + 4, top + 12, compact(count), f"count on{shade}"))
    for across, up, _, fullness in bins(census.frontier):
        radius = max(min(width, height, 30) * (0.2 + 0.26 * fullness), 1.6)
        arcs = "".join(f"a{radius:.1f} {radius:.1f} 0 1 0 {way * radius:.1f} 0" for way in (2, -2))
        rings.append(f"M{across - radius:.1f} {up:.1f}{arcs}")
    squares = [f'<path class="bins shade{shade}" d="{"".join(cells)}"/>' for shade, cells in shades.items()]
    return "".join([*squares, f'<path class="rings" d="{"".join(rings)}"/>', *labels])


def _contour(trace: Trace, frame: Frame, x: Scale, y: Scale) -> str:
    """Draw the line on which f equals the bound, or the current node's f."""
    if frame.deepening:
        level, name = frame.deepening.bound, "bound"
    elif frame.node:
        level, name = frame.node.f, "f" if trace.options.informed else "g"
    else:
        return ""
    per_g, per_h = trace.options.g_weight / TENTHS, trace.options.h_weight / TENTHS
    if not per_h:
        ends = [(level, y.high), (level, y.low)]
    elif not per_g:
        ends = [(x.high, level), (x.low, level)]
    else:
        reach = np.clip([level - per_h * y.high, level - per_h * y.low], x.low, x.high).tolist()
        ends = [(g, (level - g) / per_h) for g in reach]
    points = [(x(g), y(h)) for g, h in ends]
    across, up = points[0]
    side = "end" if across > x.end - 80 else "start"  # The label must stay inside the map.
    if side == "start":
        across += -8 if across > x.start + 30 else 10
    return line(points, "contour") + text(across, up - 6, f"{name} {shown(level)}", f"halo {side}")


def _key(frame: Frame, left: float, has_path: bool) -> str:
    parts = [
        f'<rect class="bins shade3" x="{left - 6}" y="6" width="12" height="12"/>',
        text(left + 12, 16, f"{frame.visited.size:,} visited", "start"),
        f'<circle class="rings" cx="{left + 150}" cy="12" r="5"/>',
        text(left + 162, 16, f"{frame.frontier.size:,} frontier", "start"),
        diamond(left + 290, 12, 6),
        text(left + 302, 16, "current", "start"),
    ]
    if has_path:
        parts += [star(left + 380, 12), text(left + 392, 16, "optimal path", "start")]
    return "".join(parts)


def draw_map(
    trace: Trace, frame: Frame, scale: MapScale, path: str | None, size: tuple[int, int] = (620, 456)
) -> Picture:
    """Draw the map of a search at one step, with the optimal `path` if given. A small map has no key."""
    (width, height), keyed = size, size[0] > 560
    x = Scale(-0.5, scale.g + 0.5, 50, width - 10)
    y = Scale(-0.5, scale.h + 0.5, height - 40, 46 if keyed else 18)
    spent = "moves" if trace.options.cost == "unit" else "cost"
    h_title = f"h: estimate of the {spent} left" if trace.options.guided else "Manhattan distance (not used)"
    census = trace.census(frame.step)
    parts = [
        draw_axes(x, y, f"g: {spent} so far", h_title),
        _marks(census, scale, x, y),
        _contour(trace, frame, x, y),
    ]
    if path is not None:
        along_path = zip(trace.path_costs(path), trace.path_estimates(path), strict=True)
        points = [(x(g), y(h)) for g, h in along_path]
        parts += [line(points, "path-halo"), line(points, "path-line"), star(*points[-1])]
    if frame.node:
        parts.append(diamond(x(frame.node.g), y(trace.heuristic(frame.node.board)), 8))
    if keyed:
        parts.append(_key(frame, x.start + 6, path is not None))
    counts = f"{census.visited.sum():,} visited and {census.frontier.sum():,} frontier nodes"
    return Picture("map", width, height, "".join(parts), f"Map of {counts} by g and h at step {frame.step:,}")
