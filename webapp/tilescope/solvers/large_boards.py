"""Finds shortest paths on large boards, with first plain IDA*, then small pattern tables, then large ones.

Each is tried for about as long as the next one takes to get ready.
"""

from itertools import islice
from typing import NamedTuple

from tilescope.puzzle.board import Puzzle, Shape
from tilescope.searches.compiled.deepening_search import DeepeningSearch
from tilescope.searches.heuristics import load_heuristic
from tilescope.searches.heuristics.pattern_sum import MOST_PATTERN_CELLS
from tilescope.searches.options.options import Options
from tilescope.searches.patterns.database import is_built, is_open, open_database
from tilescope.searches.patterns.layouts import MANY
from tilescope.searches.values import TENTHS
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.outcome import ACTIVITY, Optimum
from tilescope.solvers.pattern_solver import solve_with_patterns
from tilescope.work import Progress, Work

_MOST_CHEAP_CELLS = 16
"""Up to here, the small tables are built in a moment."""
_GLANCE_STEPS = 300_000  # Plain IDA* gets this long if the small tables are cheap or already built,
_STEPS_BEFORE_BUILDING = 10_000_000  # and this long if they must be built first.
_MOST_STEPS, _MOST_NODES = 50_000_000, 2_000_000_000
_NODES_A_STEP = 50  # This turns a budget of nodes with tables into one of steps without.
_SLICES_A_REPORT = 16


class LargestTables(NamedTuple):
    """These tables are slow to build, so the small ones must first have cost `nodes_to_earn`."""

    tables: str
    nodes_to_earn: int
    most_nodes: int


LARGEST_TABLES = {
    Shape(4, 4): LargestTables("pdb-large", 300_000_000, 200_000_000_000),
    Shape(5, 5): LargestTables(MANY, 200_000_000, _MOST_NODES),
}


def solve_modestly(puzzle: Puzzle, nodes: int) -> Work[Optimum]:
    """Try for a shortest path within about this many nodes, using no table that is slow to build."""
    if puzzle.shape.cells > _MOST_CHEAP_CELLS:
        return (yield from _without_tables(puzzle, nodes // _NODES_A_STEP))
    optimum = yield from _without_tables(puzzle, _GLANCE_STEPS)
    return (yield from _with_tables(puzzle, "pdb", optimum, nodes, cores=1))


def solve_large(puzzle: Puzzle, nodes_spent: dict[Shape, int], cores: int) -> Work[Optimum]:
    """Solve by ever stronger means, adding the work done with the small tables to `nodes_spent`."""
    shape, goal = puzzle.shape, puzzle.goal
    if shape.cells > MOST_PATTERN_CELLS:
        return (yield from _without_tables(puzzle, _MOST_STEPS))
    top, optimum = LARGEST_TABLES.get(shape), Optimum(None, 0)
    top_is_open = top is not None and is_open(top.tables, goal)
    if not (top_is_open or is_open("pdb", goal)):
        cheap = shape.cells <= _MOST_CHEAP_CELLS or is_built("pdb", goal)
        optimum = yield from _without_tables(puzzle, _GLANCE_STEPS if cheap else _STEPS_BEFORE_BUILDING)
    if top is None:
        return (yield from _with_tables(puzzle, "pdb", optimum, _MOST_NODES, cores))
    if not (top_is_open or is_built(top.tables, goal)):
        budget = top.nodes_to_earn - nodes_spent.get(shape, 0)
        optimum = yield from _with_tables(puzzle, "pdb", optimum, budget, cores)
        nodes_spent[shape] = nodes_spent.get(shape, 0) + optimum.generated
    return (yield from _with_tables(puzzle, top.tables, optimum, top.most_nodes, cores))


def _without_tables(puzzle: Puzzle, steps: int) -> Work[Optimum]:
    """Run IDA* for at most this many steps, with a heuristic that needs no table."""
    name = "manhattan" if puzzle.shape.cells <= _MOST_CHEAP_CELLS else "linear-conflict"
    heuristic = yield from load_heuristic(name, puzzle.goal)
    search = DeepeningSearch(puzzle, Options("idastar", name, limit=steps), heuristic, drawn=False)
    for progress in islice(search.run(), 0, None, _SLICES_A_REPORT):
        yield Progress(ACTIVITY, progress.done, bound=progress.bound, nbytes=progress.nbytes)
    return Optimum(search.path, max(search.iterations[-1].bound // TENTHS, least_moves(puzzle)))


def _with_tables(puzzle: Puzzle, name: str, so_far: Optimum, budget: int, cores: int) -> Work[Optimum]:
    """Go on from the bound so far with these tables, unless the path has been found already."""
    if so_far.moves is not None:
        return so_far
    database = yield from open_database(name, puzzle.goal)
    return (yield from solve_with_patterns(puzzle.start, database, so_far.lower_bound, budget, cores))
