"""A* (Hart, Nilsson and Raphael, 1968)."""

from webapp.search.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from webapp.search.algorithms.graph_search import graph_search, why_lowest
from webapp.search.algorithms.guarantees import lowest_f
from webapp.search.reporting import Search


def astar(search: Search) -> Steps:
    # Take the lowest f = g + h.
    frontier = search.priority_queue(key=lambda node: node.f)
    return graph_search(search, frontier)


ASTAR = Algorithm(
    "A*",
    "Takes the node with the lowest f = g + h.",
    astar,
    options=("heuristic", "weight", "ties", *GRAPH_OPTIONS),
    doubts=lowest_f,
    why=why_lowest,
    discipline="best-first",
    compiled=True,
    leads=True,
)
