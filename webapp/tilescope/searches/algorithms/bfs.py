"""Breadth-first search."""

from tilescope.searches.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from tilescope.searches.algorithms.disciplines import BREADTH_FIRST
from tilescope.searches.algorithms.graph_search import graph_search
from tilescope.searches.algorithms.guarantees import fewest_moves
from tilescope.searches.problem.search import Search


def bfs(search: Search) -> Steps:
    # First in, first out.
    frontier = search.queue()
    return graph_search(search, frontier)


BFS = Algorithm(
    "BFS",
    "Breadth-first search expands the oldest node, so it goes level by level.",
    bfs,
    options=GRAPH_OPTIONS,
    doubts=fewest_moves,
    why=lambda facts: f"It is the oldest node on the frontier, at depth {facts.depth:,}",
    duplicate_rules=("first", "keep", "visited", "path"),
    discipline=BREADTH_FIRST,
    compiled=True,
)
