"""Uniform-cost search, which is Dijkstra's algorithm."""

from tilescope.searches.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from tilescope.searches.algorithms.disciplines import BEST_FIRST
from tilescope.searches.algorithms.graph_search import graph_search, why_lowest
from tilescope.searches.algorithms.guarantees import lowest_f
from tilescope.searches.problem.search import Search


def ucs(search: Search) -> Steps:
    # Take the cheapest path so far.
    frontier = search.priority_queue(key=lambda node: node.g)
    return graph_search(search, frontier)


UCS = Algorithm(
    "Uniform cost",
    "Expands the node with the lowest g.",
    ucs,
    options=("ties", *GRAPH_OPTIONS),
    doubts=lowest_f,
    why=why_lowest,
    discipline=BEST_FIRST,
    compiled=True,
)
