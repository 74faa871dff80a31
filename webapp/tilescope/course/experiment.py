"""The textbook's experiment: the mean cost of each run on random 8-puzzles of each depth."""

from bisect import bisect_left
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tilescope import limits
from tilescope.errors import InputError
from tilescope.export.tables import Cell, Table
from tilescope.puzzle.board import Board, Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import run_text
from tilescope.solvers.distances import Distances
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as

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
    """Searches that failed or stopped at their limit. They make the means too low."""
    max_frontier: float
    max_depth: float


Results = dict[int, list[Means]]
"""By depth, a cell for each run."""


def effective_branching(generated: float, depth: int) -> float:
    """The b, in hundredths, for which a uniform tree of this depth has this many nodes."""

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


class _Costs:
    """Of one search: the nodes generated and expanded, whether it is unfinished, and its two peaks."""

    def __init__(self) -> None:
        self._totals_by_blank: dict[int, tuple[Array, Array]] = {}

    def of(self, puzzle: Puzzle, options: Options) -> Work[tuple[int, ...]]:
        if options == _PLAIN_BFS:
            return self._of_bfs(puzzle)
        run = (yield from run_search(puzzle, options)).summary
        return run.generated, run.expanded, run.moves is None, run.max_frontier, run.max_depth

    def _of_bfs(self, puzzle: Puzzle) -> tuple[int, ...]:
        """BFS is blind to the tiles' names, so one run serves all starts that have the blank in one cell."""
        start, queue = puzzle.start, Distances(puzzle.start)
        if start.blank not in self._totals_by_blank:
            self._totals_by_blank[start.blank] = _bfs_totals(queue)
        generated, max_frontier = self._totals_by_blank[start.blank]
        # The goal's place in the queue is the number of nodes expanded before it.
        expanded = int(queue.indices(np.array([list(puzzle.goal.tiles)]))[0])
        max_depth = int(queue.depths[expanded - 1]) + 1
        return int(generated[expanded]), expanded, False, int(max_frontier[expanded]), max_depth


def run_experiment(design: Design) -> Work[Results]:
    known, costs, done = Distances(design.goal), _Costs(), 0
    results: Results = {}
    for depth in design.depths:
        # Each depth has its own stream, so its boards do not depend on which other depths are asked for.
        picks = Random(f"{design.seed} {depth}").choices(known.at_distance(depth), k=design.boards)
        boards, cells = known.boards(np.array(picks)), []
        for options in design.runs:
            found = {}
            for board in boards:
                progress = Progress("Searching", done, "searches", design.searches, partial=dict(results))
                yield progress
                if board not in found:
                    work = costs.of(Puzzle(board, design.goal), options)
                    found[board] = yield from reporting_as(progress, work)
                done += 1
            columns = list(zip(*(found[board] for board in boards), strict=True))
            generated, expanded, _, *peaks = map(fmean, columns)
            branching = effective_branching(generated, depth)
            cells.append(Means(generated, expanded, branching, sum(columns[2]), *peaks))
        results[depth] = cells
    return results


def results_table(design: Design, results: Results) -> Table:
    means = ["Generated", "Expanded", "Branching factor", "Unfinished", "Max frontier", "Max depth"]
    rows: list[list[Cell]] = [
        [depth, run_text(run), design.boards, *(round(value, 2) for value in cell)]
        for depth, cells in results.items()
        for run, cell in zip(design.runs, cells, strict=True)
    ]
    return Table(["Depth", "Run", "Boards", *means], rows)
