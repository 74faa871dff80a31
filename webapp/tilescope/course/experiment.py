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
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import run_text
from tilescope.solvers.distances import Distances
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as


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


def run_experiment(design: Design) -> Work[Results]:
    known, done = Distances(design.goal), 0
    results: Results = {}
    for depth in design.depths:
        # Each depth has its own stream, so its boards do not depend on which other depths are asked for.
        picks = Random(f"{design.seed} {depth}").choices(known.at_distance(depth), k=design.boards)
        boards, cells = known.boards(np.array(picks)), []
        for options in design.runs:
            summaries = {}
            for board in boards:
                progress = Progress("Searching", done, "searches", design.searches, partial=dict(results))
                yield progress
                if board not in summaries:
                    work = run_search(Puzzle(board, design.goal), options)
                    summaries[board] = (yield from reporting_as(progress, work)).summary
                done += 1
            runs = [summaries[board] for board in boards]
            generated, expanded = fmean(run.generated for run in runs), fmean(run.expanded for run in runs)
            unfinished = sum(run.moves is None for run in runs)
            peaks = fmean(run.max_frontier for run in runs), fmean(run.max_depth for run in runs)
            cells.append(
                Means(generated, expanded, effective_branching(generated, depth), unfinished, *peaks)
            )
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
