"""Depth-first search."""

from tilescope.searches.algorithms.base import GRAPH_OPTIONS, Algorithm, Steps
from tilescope.searches.algorithms.disciplines import DEPTH_FIRST
from tilescope.searches.algorithms.graph_search import graph_search
from tilescope.searches.algorithms.guarantees import never
from tilescope.searches.problem.search import Search


def dfs(search: Search) -> Steps:
    # Last in, first out.
    frontier = search.stack()
    return graph_search(search, frontier)


DFS = Algorithm(
    "DFS",
    "Depth-first search expands the newest node, so it dives.",
    dfs,
    options=GRAPH_OPTIONS,
    doubts=never("DFS returns the first path that it stumbles on"),
    why=lambda facts: f"It is on top of the stack, at depth {facts.depth:,}",
    duplicate_rules=("first", "visited", "path"),
    discipline=DEPTH_FIRST,
    compiled=True,
)
