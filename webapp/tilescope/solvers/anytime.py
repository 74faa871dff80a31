"""Closes in on the shortest length from both ends: beams shorten a path, while a proof raises a lower bound.

Work is counted in nodes and never in seconds, so the same puzzle always gets the same quick answer.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tilescope.host import IS_INSTALLED
from tilescope.puzzle.board import Puzzle
from tilescope.searches.cache import readiness
from tilescope.searches.heuristics.pattern_sum import MOST_PATTERN_CELLS
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.optimal import Solver, reference_path
from tilescope.solvers.outcome import Optimum
from tilescope.solvers.quick.stages import solve_in_stages
from tilescope.work import Progress, Work, watching

_QUICK_NODES = 10_000_000
_FIRST_WIDTH, _QUICK_WIDTH = 500, 13_000
_MOST_QUICK_TILES = 850_000
"""One level of a quick beam holds no more tiles. So it is narrower on large boards, whose paths are long."""
_LATER_WIDTHS = (48_000, 192_000, 768_000)
_MOST_EASY_CELLS, _HEAD_START_SLICES = 16, 30
"""On so small a board the proof runs alone for this long. It nearly always ends before a beam gets near."""
_GLANCE_SLICES = 2
"""Where the beams go first, the proof still gets this long before them."""


class PathRange(NamedTuple):
    moves: str
    lower_bound: int

    @property
    def closed(self) -> bool:
        """Say whether the path is proven to be a shortest one."""
        return len(self.moves) == self.lower_bound


def quick_solution(puzzle: Puzzle) -> Work[PathRange]:
    """Find a good path for any solvable puzzle. Each report of progress carries the best so far."""
    narrowing = _Narrowing(puzzle)
    return (yield from narrowing.until_closed(narrowing.quickly()))


def narrow_range(puzzle: Puzzle, solver: Solver, keep_shortening: bool = False) -> Work[PathRange]:
    """Look for a shortest path until one is proven or the solver gives up.

    With `keep_shortening`, the beams then go on to their last width.
    """
    proof = solver.solve(puzzle)
    if puzzle.shape.cells <= _MOST_EASY_CELLS and not readiness.compiling.is_set():
        try:
            for _ in range(_HEAD_START_SLICES):
                yield next(proof)
        except StopIteration as end:
            if end.value.moves is not None:
                return PathRange(end.value.moves, end.value.lower_bound)
            proof = reference_path(puzzle)  # The solver has given up already.
    narrowing = _Narrowing(puzzle)
    return (yield from narrowing.until_closed(narrowing.patiently(proof, keep_shortening)))


class _Narrowing:
    """This holds the best path and the highest lower bound so far, and improves both."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._moves, self._lower_bound = solve_in_stages(puzzle), least_moves(puzzle)

    @property
    def path_range(self) -> PathRange:
        return PathRange(self._moves, self._lower_bound)

    def until_closed(self, work: Iterator[Progress]) -> Work[PathRange]:
        """Do the work until it ends or the path meets the bound, and report the range on the way."""
        progress: Progress | None = Progress("Shortening the path", 0, "moves", len(self._moves))
        while progress and not self.path_range.closed:
            yield progress._replace(partial=self.path_range)
            progress = next(work, None)
        return self.path_range

    def quickly(self) -> Iterator[Progress]:
        """Give the proof a small fixed effort, and then run the narrow beams."""
        yield from self._raise_bound(reference_path(self._puzzle, _QUICK_NODES))
        yield from self._shorten_quickly()

    def patiently(self, proof: Work[Optimum], keep_shortening: bool) -> Iterator[Progress]:
        """Let the proof and the beams take turns. A path that meets the bound spares the last iteration."""
        proving = self._raise_bound(proof)
        # Where tables give the proof a fair chance and only its answer counts, beams wait until it gives up.
        proof_first = self._puzzle.shape.cells <= MOST_PATTERN_CELLS and not keep_shortening
        yield from islice(proving, None if proof_first else _GLANCE_SLICES)
        yield from self._shorten_quickly()
        shortening, nbytes = self._shorten(_LATER_WIDTHS), 0
        for progress in proving:
            yield progress._replace(nbytes=progress.nbytes + nbytes)
            # Waiting for tables takes no set number of slices, so it earns no turns.
            if progress.bound is not None:
                beam = next(shortening, None)
                nbytes = beam.nbytes if beam else 0
        if (keep_shortening or proof_first) and not self.path_range.closed:
            yield from shortening

    def _raise_bound(self, proof: Work[Optimum]) -> Iterator[Progress]:
        """Run a proof, and keep each bound that it reaches and any path that it finds."""

        def note(progress: Progress) -> Progress:
            self._lower_bound = max(self._lower_bound, int(progress.bound or 0))
            return progress

        optimum = yield from watching(proof, note)
        self._lower_bound = max(self._lower_bound, optimum.lower_bound)
        if optimum.moves is not None:
            self._moves = optimum.moves

    def _shorten_quickly(self) -> Iterator[Progress]:
        return self._shorten((_FIRST_WIDTH, min(_QUICK_WIDTH, _MOST_QUICK_TILES // self._puzzle.shape.cells)))

    def _shorten(self, widths: tuple[int, ...]) -> Iterator[Progress]:
        if self.path_range.closed or not IS_INSTALLED:
            return
        # It needs numba, which a small job does not.
        from tilescope.solvers.quick.shortening import Shortener

        shortener = Shortener(self._puzzle, self._moves)
        for width in widths:
            for progress in shortener.round(width):
                self._moves = shortener.moves
                yield progress
        self._moves = shortener.moves
