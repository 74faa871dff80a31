"""Gets every kernel compiled, or loaded from the cache, before anybody waits for it."""

from collections.abc import Callable

from numba.core import event

from webapp.puzzle.board import Puzzle, Shape
from webapp.puzzle.goals import named_goal
from webapp.search.atlas import Atlas
from webapp.search.options import Options
from webapp.search.pattern_solver import solve_with_patterns
from webapp.search.patterns.database import unsaved_database
from webapp.search.progress import finish
from webapp.trace.tracing import run_search


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell, self._told = tell, False

    def on_start(self, _: event.Event) -> None:
        if not self._told:
            self._told = True
            self._tell("Compiling the search kernels. This happens once, and takes up to 30 seconds.")

    def on_end(self, _: event.Event) -> None:
        """numba requires it."""


def announce_compiling(tell: Callable[[str], None]) -> None:
    """Only numba knows whether its cache will serve, so wait until it begins to compile."""
    event.register("numba:compile", _FirstCompilation(tell))


def warm_kernels() -> None:
    goal = named_goal("blank-last", Shape(2, 3))
    puzzle = Puzzle(goal.after("ul"), goal)
    for heuristic in ("manhattan", "linear-conflict"):
        for options in (
            Options("astar", heuristic),
            Options("astar", heuristic, duplicates="keep"),
            Options("idastar", heuristic),
        ):
            trace = finish(run_search(puzzle, options))
            trace.frame(1), trace.census(1), trace.tree(1), trace.locate(goal, 1)
    Atlas(goal).shortest_path(puzzle.start)
    finish(solve_with_patterns(puzzle.start, unsaved_database("pdb", goal), 0, 100))
