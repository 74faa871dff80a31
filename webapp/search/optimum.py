"""Shortest paths by the quickest means.

A small puzzle is looked up. A larger one climbs a ladder: plain IDA*, then the small pattern database,
then the large one. Each rung is tried for about as long as the next one takes to get ready.
"""

from webapp.puzzle.board import MOVES, Puzzle
from webapp.search import atlas
from webapp.search.deepening_search import DeepeningSearch
from webapp.search.heuristics import load_heuristic
from webapp.search.heuristics.pattern_sum import MOST_PATTERN_CELLS
from webapp.search.options import Options
from webapp.search.pattern_solver import Optimum, solve_with_patterns
from webapp.search.patterns.database import is_built, is_open, open_database
from webapp.search.progress import Work
from webapp.search.values import TENTHS

_GLANCE_STEPS = 300_000
_STEPS_BEFORE_BUILDING = 10_000_000
_NODES_BEFORE_LARGE = 300_000_000
_MOST_NODES_4X4, _MOST_NODES = 200_000_000_000, 2_000_000_000
_REFERENCE_STEPS, _REFERENCE_NODES = 2_000_000, 100_000_000


def reference_path(puzzle: Puzzle) -> Work[Optimum]:
    """A modest try that always ends the same way, whatever tables are on disk. Pages show this one."""
    cells = puzzle.shape.cells
    if cells <= atlas.MOST_CELLS:
        return _looked_up(puzzle, MOVES)
    optimum = yield from _without_tables(puzzle, _GLANCE_STEPS if cells <= 16 else _REFERENCE_STEPS)
    if optimum.moves is not None or cells > 16:
        return optimum
    return (yield from _with_tables(puzzle, "pdb", optimum, _REFERENCE_NODES))


class Solver:
    """Remembers the work that it has done, so that a batch earns the large tables as a whole."""

    def __init__(self, order: str = MOVES) -> None:
        """Where a puzzle is looked up, its answer is the first shortest path in `order`."""
        self._order = order
        self._nodes_before_large = _NODES_BEFORE_LARGE

    def solve(self, puzzle: Puzzle) -> Work[Optimum]:
        shape, goal = puzzle.shape, puzzle.goal
        if shape.cells <= atlas.MOST_CELLS:
            return _looked_up(puzzle, self._order)
        if shape.cells > MOST_PATTERN_CELLS:
            return (yield from _without_tables(puzzle, Options("idastar").step_limit(shape)))
        has_large = shape == (4, 4)
        optimum = Optimum(None, 0)
        if has_large and is_open("pdb-large", goal):
            return (yield from _with_tables(puzzle, "pdb-large", optimum, _MOST_NODES_4X4))
        if not is_open("pdb", goal):
            cheap = shape.cells <= 16 or is_built("pdb", goal)
            optimum = yield from _without_tables(puzzle, _GLANCE_STEPS if cheap else _STEPS_BEFORE_BUILDING)
        if optimum.moves is None and not (has_large and is_built("pdb-large", goal)):
            budget = self._nodes_before_large if has_large else _MOST_NODES
            optimum = yield from _with_tables(puzzle, "pdb", optimum, budget)
            self._nodes_before_large -= optimum.generated * has_large
        if optimum.moves is None and has_large:
            return (yield from _with_tables(puzzle, "pdb-large", optimum, _MOST_NODES_4X4))
        return optimum


def _looked_up(puzzle: Puzzle, order: str) -> Optimum:
    moves = atlas.Atlas(puzzle.goal).shortest_path(puzzle.start, order)
    return Optimum(moves, len(moves))


def _without_tables(puzzle: Puzzle, steps: int) -> Work[Optimum]:
    name = "manhattan" if puzzle.shape.cells <= 16 else "linear-conflict"
    heuristic = yield from load_heuristic(name, puzzle.goal)
    search = DeepeningSearch(puzzle, Options("idastar", name, limit=steps), heuristic)
    for progress in search.run():
        yield progress._replace(activity="Finding the shortest path")
    return Optimum(search.path, search.iterations[-1].bound // TENTHS)


def _with_tables(puzzle: Puzzle, name: str, so_far: Optimum, budget: int) -> Work[Optimum]:
    database = yield from open_database(name, puzzle.goal)
    return (yield from solve_with_patterns(puzzle.start, database, so_far.lower_bound, budget))
