"""The plots of a lab table, for its page and for the command line."""

from tilescope.course.lab import MEASURES, Lab, Results, means_by_length
from tilescope.pictures.charts.plots import Series, bar_groups, line_plot
from tilescope.pictures.charts.svg import Picture

PLOTTED = ("expanded", "generated", "max_frontier")


def lab_plot(lab: Lab, results: Results, measure: str) -> Picture:
    """Plot lines against the length of the solution, or bars where all the boards have one length."""
    series = [Series(name, means_by_length(results, index, measure)) for index, name in enumerate(lab.names)]
    solving = [one for one in series if one.points]
    if len({length for one in solving for length, _ in one.points}) == 1:
        means = [round(one.points[0][1]) for one in solving]
        return bar_groups([one.name for one in solving], {MEASURES[measure]: means})
    return line_plot(series, "Moves in the shortest solution found", MEASURES[measure], log=True)
