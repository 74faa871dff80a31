"""Draws a whole search as nodes binned by g and h, at a cost that does not grow with the search."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tilescope.pictures.charts.axes import Scale, compact, draw_axes
from tilescope.pictures.charts.svg import Picture, diamond, line, star, text
from tilescope.searches.arrays import Array
from tilescope.searches.values import TENTHS, shown
from tilescope.trace.base import Trace
from tilescope.trace.frame import Census, Frame

SHADES = 6
_MOST_BINS = 48
_AXIS_GROWTH = 8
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
    census = trace.census(step)
    g, h = (np.argwhere(census.visited + census.frontier).max(axis=0, initial=0) + 1).tolist()
    reaches = g << census.g_binning, h << census.h_binning
    g, h = (math.ceil(reach / _AXIS_GROWTH) * _AXIS_GROWTH for reach in reaches)
    return MapScale(g, h, step // _DARKEST_BIN)


def _bins(counts: Array, binning: tuple[int, int], coarser: tuple[int, int]) -> dict[tuple[int, int], int]:
    bins: dict[tuple[int, int], int] = defaultdict(int)
    gs, hs = counts.nonzero()
    for g, h, count in zip(gs.tolist(), hs.tolist(), counts[gs, hs].tolist(), strict=True):
        bins[g << binning[0] >> coarser[0], h << binning[1] >> coarser[1]] += count
    return bins


def _marks(census: Census, scale: MapScale, x: Scale, y: Scale) -> str:
    """Draw each bin's visited nodes as a shaded square, and its frontier nodes as a ring."""
    binning = census.g_binning, census.h_binning
    g_shift, h_shift = (
        max(own, (most // _MOST_BINS).bit_length()) for own, most in zip(binning, scale[:2], strict=True)
    )
    width, height = x(1 << g_shift) - x(0), y(0) - y(1 << h_shift)
    room = min(width, height)
    visited, frontier = (_bins(counts, binning, (g_shift, h_shift)) for counts in census[:2])

    def weight(count: int) -> float:
        return min(math.log(count) / math.log(max(scale.fullest, 8)), 1)

    def centre(g: int, h: int) -> tuple[float, float]:
        return x((g << g_shift) - 0.5) + width / 2, y((h << h_shift) - 0.5) - height / 2

    shades, rings, labels = defaultdict(list), [], []
    for g_and_h, count in visited.items():
        (across, up), shade = centre(*g_and_h), round(weight(count) * (SHADES - 1))
        side = f"h{width - 1:.1f}v{height - 1:.1f}h{1 - width:.1f}z"
        shades[shade].append(f"M{across - width / 2 + 0.5:.1f} {up - height / 2 + 0.5:.1f}{side}")
        if width >= 30 and height >= 24 and count > 1:
            left, top = across - width / 2, up - height / 2
            labels.append(text(left + 4, top + 12, compact(count), f"count on{shade}"))
    for g_and_h, count in frontier.items():
        (across, up), radius = centre(*g_and_h), max(min(room, 30) * (0.2 + 0.26 * weight(count)), 1.6)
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
    (across, up), side = points[0], "end" if points[0][0] > x.end - 80 else "start"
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
