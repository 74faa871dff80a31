"""Greedy best-first search."""

from tilescope.searches.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from tilescope.searches.algorithms.disciplines import BEST_FIRST
from tilescope.searches.algorithms.graph_search import graph_search, why_lowest
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search


def greedy(search: Search) -> Steps:
    # Take the node that looks nearest.
    frontier = search.priority_queue(key=lambda node: node.h)
    return graph_search(search, frontier)


GREEDY = Algorithm(
    "Greedy",
    "Expands the node that looks nearest: f = h.",
    greedy,
    options=("heuristic", "ties", *GRAPH_OPTIONS),
    doubts=never("greedy search ignores the moves already made"),
    why=why_lowest,
    counts_g=False,
    discipline=BEST_FIRST,
    compiled=True,
)
