"""Finds shortest paths by the quickest means.

A small job is done in plain Python. Past that, a small puzzle is looked up, and a larger one goes to
`large_boards.py`. Those need NumPy and numba, which take longer to import than a small job takes to do,
so they are imported only when their turn comes.
"""

from tilescope.host import IS_INSTALLED
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import MOVES, Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.searches.cache import readiness
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.outcome import Optimum
from tilescope.solvers.two_ended import meet_in_the_middle
from tilescope.work import Work, finish

_MOST_PLAIN_BOARDS = 40_000
"""This is enough for any board of up to nine cells."""
_NEAR_MOVES, _MOST_NEAR_BOARDS = 16, 3_000
"""A larger board gets a brief try, if it may be this near. IDA* goes further, and finds the same path."""
_MOST_BOARDS_IN_A_BROWSER = 200_000
"""They reach about 28 moves on a 4×4, in a second."""
_MOST_PLAIN_BATCH = 30
"""A larger batch does not begin in plain Python at all."""
_REFERENCE_NODES = 100_000_000


class _Allowance:
    """Plain Python may reach this many more boards. In all, they cost about as much as loading numba."""

    boards = 400_000


def reference_path(puzzle: Puzzle, nodes: int = _REFERENCE_NODES) -> Work[Optimum]:
    """Try for a shortest path with a fixed effort, whatever tables are on disk. Pages show this one."""
    if optimum := (yield from _without_kernels(puzzle, MOVES, batch=1)):
        return optimum
    from tilescope.solvers.large_boards import solve_modestly

    return (yield from solve_modestly(puzzle, nodes))


class Solver:
    """A solver remembers the work that it has done, so that a whole batch can earn the large tables."""

    def __init__(self, order: str = MOVES, batch: int = 1, cores: int = 1) -> None:
        """Set up for a `batch` of so many puzzles, each of which may use this many `cores`.

        On up to nine cells, the answer is the first shortest path in `order`.
        """
        self._order, self._batch, self._cores = order, batch, cores
        self._nodes_spent: dict[Shape, int] = {}

    def solve(self, puzzle: Puzzle) -> Work[Optimum]:
        """Find a shortest path. Whenever its progress has a bound, no path is shorter than that."""
        if optimum := (yield from _without_kernels(puzzle, self._order, self._batch)):
            return optimum
        from tilescope.solvers.large_boards import solve_large

        return (yield from solve_large(puzzle, self._nodes_spent, self._cores))


def _without_kernels(puzzle: Puzzle, order: str, batch: int) -> Work[Optimum | None]:
    """Answer as well as can be done without numba, or return None if the puzzle is better left to it."""
    is_small = puzzle.shape.cells <= MOST_LISTED_CELLS
    affordable = batch <= _MOST_PLAIN_BATCH and (_Allowance.boards > 0 or readiness.compiling.is_set())
    if affordable and (is_small or least_moves(puzzle) <= _NEAR_MOVES):
        most_boards = _MOST_PLAIN_BOARDS if is_small else _MOST_NEAR_BOARDS
        moves, boards = yield from meet_in_the_middle(puzzle, order, most_boards)
        _Allowance.boards -= boards
        if moves is not None:
            return Optimum(moves, len(moves))
    if is_small:
        from tilescope.solvers.distances import Distances

        moves = Distances(puzzle.goal).shortest_path(puzzle.start, order)
        return Optimum(moves, len(moves))
    if IS_INSTALLED:
        return None
    moves, _ = yield from meet_in_the_middle(puzzle, MOVES, _MOST_BOARDS_IN_A_BROWSER)
    return Optimum(moves, least_moves(puzzle) if moves is None else len(moves))


def warm_solvers() -> None:
    """Do a tiny piece of work with each of the solvers' kernels, the one for quick answers first."""
    from tilescope.searches.patterns.database import unsaved_database
    from tilescope.solvers.pattern_solver import solve_with_patterns
    from tilescope.solvers.quick.beam import beam_path

    goal = named_goal("blank-last", Shape(2, 3))
    puzzle = Puzzle(goal.after("ul"), goal)
    finish(beam_path(puzzle, width=2, most_moves=2))
    finish(solve_with_patterns(puzzle.start, unsaved_database("pdb", goal), 0, 100))
