"""Gets every kernel compiled, or loaded from the cache, before anybody waits for it."""

from contextlib import suppress

from webapp.puzzle.board import Puzzle, Shape
from webapp.puzzle.goals import named_goal
from webapp.search.atlas import Atlas
from webapp.search.kernels.jit import KERNEL_FOLDER
from webapp.search.options import Options
from webapp.search.pattern_solver import solve_with_patterns
from webapp.search.patterns.database import unsaved_database
from webapp.search.progress import finish
from webapp.trace.tracing import run_search

_COMPILED = KERNEL_FOLDER / "complete"


def is_compiled() -> bool:
    return _COMPILED.exists()


def has_any_kernel() -> bool:
    return any(KERNEL_FOLDER.glob("*/*.nbi"))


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
    with suppress(OSError):
        _COMPILED.touch()
