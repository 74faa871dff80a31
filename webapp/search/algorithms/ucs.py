"""Uniform-cost search, which is Dijkstra's algorithm."""

from webapp.search.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from webapp.search.algorithms.graph_search import graph_search, why_lowest
from webapp.search.algorithms.guarantees import lowest_f
from webapp.search.reporting import Search


def ucs(search: Search) -> Steps:
    # Take the cheapest path so far.
    frontier = search.priority_queue(key=lambda node: node.g)
    return graph_search(search, frontier)


UCS = Algorithm(
    "Uniform cost",
    "Takes the node with the lowest g.",
    ucs,
    options=("ties", *GRAPH_OPTIONS),
    doubts=lowest_f,
    why=why_lowest,
    discipline="best-first",
    compiled=True,
)
