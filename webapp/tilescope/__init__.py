"""Tilescope as a library: solve sliding-tile puzzles, step through searches, compare them and check work.

>>> import tilescope
>>> tilescope.solve("2 8 3 / 1 6 4 / 7 0 5", "spiral").moves
'uuldr'
"""

from tilescope.errors import InputError
from tilescope.library.boards import BoardLike, Grid
from tilescope.library.comparison import Comparison
from tilescope.library.functions import check, compare, examine, search, solve
from tilescope.library.options import SearchOptions
from tilescope.library.results import Examination, MovesCheck, Solution, TraceCheck
from tilescope.library.run import Run
from tilescope.library.steps import Child, Node, Nodes, Step
from tilescope.library.watched import WatchedRun, watch
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.problem.search import Search

__version__ = "0.3.0"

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
    "SearchOptions",
    "Solution",
    "Step",
    "TraceCheck",
    "WatchedRun",
    "check",
    "compare",
    "examine",
    "search",
    "solve",
    "watch",
]
