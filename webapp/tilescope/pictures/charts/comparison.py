"""Draws the plots of a comparison, and scales its maps, so that one huge run does not flatten the rest."""

from tilescope.pictures.charts.plots import Series, bar_groups, line_plot
from tilescope.pictures.charts.search_map import MapScale, map_scale
from tilescope.pictures.charts.svg import Picture
from tilescope.trace.base import Trace

_MANY_LEVELS = 100
_MOST_STRETCH, _SHALLOW = 4, 10
"""Runs share a linear scale up to this many times the shallowest's depth, taken as at least _SHALLOW."""


def _growth(name: str, trace: Trace) -> Series:
    rises = trace.timeline.rises
    if len(rises) > _MANY_LEVELS:
        # The timeline keeps only some of so many, so where one ends is not known.
        return Series(name, [(level, step) for step, level in rises])
    ends = [step - 1 for step, _ in rises[1:]] + [trace.summary.expanded]
    return Series(name, [(level, end) for (_, level), end in zip(rises, ends, strict=True)])


def _memory(name: str, trace: Trace) -> Series:
    steps, held = trace.timeline.steps, trace.timeline.held
    return Series(name, [(100 * step / steps[-1], count) for step, count in zip(steps, held, strict=True)])


def comparison_plots(names: list[str], traces: list[Trace]) -> dict[str, Picture]:
    growth, memory = list(map(_growth, names, traces)), list(map(_memory, names, traces))
    reaches = [max(level for level, _ in series.points) for series in growth]
    far_apart = max(reaches) > _MOST_STRETCH * max(min(reaches), _SHALLOW)
    summaries = [trace.summary for trace in traces]
    totals = {
        "Expanded": [summary.expanded for summary in summaries],
        "Generated": [summary.generated for summary in summaries],
        "Largest frontier": [summary.max_frontier for summary in summaries],
    }
    measures = " or ".join(dict.fromkeys(trace.options.measure for trace in traces))
    return {
        "expanded": line_plot(growth, f"{measures} reached", "Nodes expanded", log=True, log_x=far_apart),
        "memory": line_plot(memory, "Share of the run, %", "Nodes in memory", log=True),
        "totals": bar_groups(names, totals),
    }


def map_scales(traces: list[Trace], path: str | None) -> list[MapScale]:
    """Give all the runs one scale, except that a run far deeper than the rest gets its own."""
    deepest = _MOST_STRETCH * max(min(trace.extent[0] for trace in traces), _SHALLOW)
    alike = [trace for trace in traces if trace.extent[0] <= deepest]
    return [map_scale(alike if trace in alike else [trace], path) for trace in traces]
