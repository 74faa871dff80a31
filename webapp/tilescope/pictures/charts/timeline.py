"""Draws the run from first step to last, to stand behind the slider."""

from itertools import pairwise

from tilescope.pictures.charts.axes import Scale
from tilescope.pictures.charts.svg import Picture, line
from tilescope.trace.frame import Timeline

_WIDTH, _HEIGHT = 1000, 44


def draw_timeline(timeline: Timeline, measure: str) -> Picture:
    """Draw the sizes of the two lists, and the `measure` of the nodes taken, against the step.

    Each curve has its own scale, or a depth-first frontier would lie flat beside its visited set.
    """
    x = Scale(0, timeline.steps[-1], 0, _WIDTH)

    def curve(values: list[int] | list[float], lowest: float = 0) -> list[tuple[float, float]]:
        y = Scale(lowest, max(values), _HEIGHT - 2, 3)
        return [(x(step), y(value)) for step, value in zip(timeline.steps, values, strict=True)]

    levels = curve(timeline.level, min(timeline.level) - 1)
    stairs = [point for (_, before), (at, now) in pairwise(levels) for point in ((at, before), (at, now))]
    body = (
        line([(0, _HEIGHT), *curve(timeline.visited), (_WIDTH, _HEIGHT)], "area-visited")
        + line(curve(timeline.frontier), "curve-frontier")
        + line(levels[:1] + stairs, "curve-level")
    )
    peaks = f"near {max(timeline.frontier):,}, and {measure} at {max(timeline.level)}"
    label = f"Timeline: the frontier peaks {peaks}"
    return Picture("timeline", _WIDTH, _HEIGHT, body, label, 'role="img" preserveAspectRatio="none"')
