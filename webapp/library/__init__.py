"""Tilescope as a library: solve sliding-tile puzzles, step through searches, compare them and check work.

>>> import tilescope
>>> tilescope.solve("2 8 3 / 1 6 4 / 7 0 5", "spiral").moves
'uuldr'
"""

# This file is also installed as tilescope/__init__.py, so its imports are absolute.
from webapp.errors import InputError
from webapp.library.boards import BoardLike, Grid
from webapp.library.comparison import Comparison
from webapp.library.functions import check, compare, examine, search, solve
from webapp.library.results import Examination, MovesCheck, Solution, TraceCheck
from webapp.library.run import Run
from webapp.library.steps import Child, Node, Nodes, Step
from webapp.search.algorithms.base import Algorithm
from webapp.search.reporting import Search

__all__ = [
    "Algorithm",
    "BoardLike",
    "Child",
    "Comparison",
    "Examination",
    "Grid",
    "InputError",
    "MovesCheck",
    "Node",
    "Nodes",
    "Run",
    "Search",
    "Solution",
    "Step",
    "TraceCheck",
    "check",
    "compare",
    "examine",
    "search",
    "solve",
]
