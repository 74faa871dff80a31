"""Tilescope as a library: solve sliding-tile puzzles, step through searches, compare them and check work.

>>> import tilescope
>>> tilescope.solve("2 8 3 / 1 6 4 / 7 0 5", "spiral").moves
'uuldr'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
else:

    def __getattr__(name: str) -> object:
        """Load the library on first use, so that a command does not wait for it."""
        homes = (import_module(f"tilescope.library.{home}") for home in _HOMES if name in __all__)
        if home := next((home for home in homes if hasattr(home, name)), None):
            return getattr(home, name)
        raise AttributeError(f"module 'tilescope' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


_HOMES = ("functions", "boards", "comparison", "options", "results", "run", "steps", "watched")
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
