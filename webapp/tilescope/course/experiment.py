"""The textbook's experiment: the mean cost of each run on random 8-puzzles of each depth."""

from bisect import bisect_left
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tilescope import limits
from tilescope.answers.comparison import short_names
from tilescope.course.lab import MEASURES, Lab, LabResult, measure_search, run_lab
from tilescope.errors import InputError
from tilescope.export.tables import Cell, Table
from tilescope.puzzle.board import Board, Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import run_text
from tilescope.solvers.distances import Distances
from tilescope.work import Progress, Work, watching

_PLAIN_BFS = Options("bfs")


class Design(NamedTuple):
    goal: Board
    runs: tuple[Options, ...]
    depths: range
    boards: int
    seed: int

    @property
    def searches(self) -> int:
        return len(self.runs) * len(self.depths) * self.boards

    @property
    def names(self) -> list[str]:
        return short_names(list(self.runs))

    @property
    def texts(self) -> list[str]:
        """Write the runs as an address has them."""
        return [run_text(run) for run in self.runs]

    def check(self) -> None:
        deepest = int(Distances(self.goal).depths[-1])
        if not self.depths or self.depths[-1] > deepest:
            raise InputError(
                f"Depths must rise from the first to the last, which is at most {deepest}.", "last"
            )
        limits.EXPERIMENT.check(self.searches, "boards", "Use fewer boards, depths or runs.")


class Means(NamedTuple):
    generated: float
    expanded: float
    branching: float
    unfinished: int
    """This many searches failed or stopped at their limit. They make the means too low."""
    max_frontier: float
    max_depth: float


Results = dict[int, list[Means]]
"""For each depth, this has a cell for each run."""


def effective_branching(generated: float, depth: int) -> float:
    """Find the b, to two decimals, for which a uniform tree of this depth has this many nodes."""

    def nodes(half_hundredths: int) -> float:
        return sum((half_hundredths / 200) ** level for level in range(depth + 1))

    return bisect_left(range(200 * int(generated) + 200), generated, key=nodes) // 2 / 100


def _bfs_totals(boards: Distances) -> tuple[Array, Array]:
    """Count, after each number of expansions by BFS, the nodes generated and the largest frontier so far."""
    everyone = np.arange(len(boards.depths))
    children = (boards.neighbours() != everyone).sum(axis=0) - (everyone > 0)  # No move is undone.
    queued = np.bincount(boards.tree[0][1:], minlength=len(everyone))
    generated, frontier = np.cumsum(np.r_[1, children]), np.cumsum(np.r_[1, queued - 1])
    return generated, np.maximum.accumulate(frontier)


class _Measurer:
    """Measures searches, and reads those of BFS from one run for each cell of the blank.

    BFS is blind to the tiles' names, so it does the same work from all starts whose blank is in one cell.
    """

    def __init__(self) -> None:
        self._totals_by_blank: dict[int, tuple[Array, Array]] = {}

    def __call__(self, puzzle: Puzzle, options: Options) -> Work[LabResult]:
        if options != _PLAIN_BFS:
            return (yield from measure_search(puzzle, options))
        start, queue = puzzle.start, Distances(puzzle.start)
        if start.blank not in self._totals_by_blank:
            self._totals_by_blank[start.blank] = _bfs_totals(queue)
        # The goal's place in the queue is the number of nodes expanded before it.
        expanded = int(queue.indices(np.array([list(puzzle.goal.tiles)]))[0])
        generated, max_frontier = (int(totals[expanded]) for totals in self._totals_by_blank[start.blank])
        length, max_depth = int(queue.depths[expanded]), int(queue.depths[expanded - 1]) + 1
        return LabResult("optimal", length, length, expanded, generated, max_frontier, max_depth)


def _means(entries: Sequence[LabResult], depth: int) -> Means:
    means = {measure: fmean(getattr(entry, measure) for entry in entries) for measure in MEASURES}
    unfinished = sum(entry.length is None for entry in entries)
    return Means(**means, branching=effective_branching(means["generated"], depth), unfinished=unfinished)


def run_experiment(design: Design) -> Work[Results]:
    """Make a lab table of random boards for each depth, and keep its means."""
    known, measure = Distances(design.goal), _Measurer()
    results: Results = {}

    def overall(progress: Progress) -> Progress:
        done = len(results) * design.boards * len(design.runs) + progress.done
        return progress._replace(done=done, total=design.searches, partial=results)

    for depth in design.depths:
        # Each depth has its own stream, so its boards do not depend on which other depths are asked for.
        picks = Random(f"{design.seed} {depth}").choices(known.at_distance(depth), k=design.boards)
        puzzles = tuple(Puzzle(board, design.goal) for board in known.boards(np.array(picks)))
        rows = yield from watching(run_lab(Lab(puzzles, design.runs), measure), overall)
        results[depth] = [_means(column, depth) for column in zip(*rows, strict=True)]
    return results


def results_table(design: Design, results: Results) -> Table:
    means = ["Generated", "Expanded", "Branching factor", "Unfinished", "Max frontier", "Max depth"]
    rows: list[list[Cell]] = [
        [depth, text, design.boards, *(round(value, 2) for value in cell)]
        for depth, cells in results.items()
        for text, cell in zip(design.texts, cells, strict=True)
    ]
    return Table(["Depth", "Run", "Boards", *means], rows)
