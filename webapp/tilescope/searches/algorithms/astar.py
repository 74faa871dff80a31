"""A* (Hart, Nilsson and Raphael, 1968)."""

from tilescope.searches.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from tilescope.searches.algorithms.disciplines import BEST_FIRST
from tilescope.searches.algorithms.graph_search import graph_search, why_lowest
from tilescope.searches.algorithms.guarantees import lowest_f
from tilescope.searches.problem.search import Search


def astar(search: Search) -> Steps:
    # Take the lowest f = g + h.
    frontier = search.priority_queue(key=lambda node: node.f)
    return graph_search(search, frontier)


ASTAR = Algorithm(
    "A*",
    "Expands the node with the lowest f = g + h.",
    astar,
    options=("heuristic", "weight", "ties", *GRAPH_OPTIONS),
    doubts=lowest_f,
    why=why_lowest,
    discipline=BEST_FIRST,
    compiled=True,
)
