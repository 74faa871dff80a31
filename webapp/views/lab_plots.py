"""The plots of a lab table, for its page and for the command line."""

from webapp.pictures.plots import Series, line_plot
from webapp.pictures.svg import Picture
from webapp.study.lab import MEASURES, Lab, Results, means_by_length

PLOTTED = ("expanded", "generated", "max_frontier")


def lab_plot(lab: Lab, results: Results, measure: str) -> Picture:
    series = [Series(name, means_by_length(results, index, measure)) for index, name in enumerate(lab.names)]
    return line_plot(series, "Moves in the shortest solution found", MEASURES[measure], log=True)
