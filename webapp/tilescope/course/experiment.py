"""Runs the textbook's experiment, which finds the mean cost of each run on random 8-puzzles of each depth."""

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
from tilescope.puzzle.board import MOVES, Board, Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import run_text
from tilescope.solvers.distances import Distances
from tilescope.work import Progress, Work, watching

_USUAL_BFS = Options("bfs")


class Design(NamedTuple):
    """A design asks for each run on this many random boards at each depth."""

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
    """These are the mean costs of one run at one depth."""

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

    def nodes(half_hundredths: int) -> float:  # With halves, the result can be rounded.
        return sum((half_hundredths / 200) ** level for level in range(depth + 1))

    return bisect_left(range(200 * int(generated) + 200), generated, key=nodes) // 2 / 100


class _WholeBfs:
    """This is one BFS through all the boards, from which the cost of reaching any goal can be read.

    BFS is blind to the tiles' names, so it serves every start that has its blank in the same cell.
    """

    def __init__(self, known: Distances, start: Board) -> None:
        self._known, self._start = known, start
        neighbours = known.neighbours()
        levels, queued = _levels_from(self._index_of(start.tiles), neighbours.T.copy())
        queue, everyone = np.concatenate(levels), np.arange(len(queued), dtype=np.int32)
        self._turns = np.empty_like(queue)
        """The turn of a board is the number of nodes that are expanded before it."""
        self._turns[queue] = everyone
        children = (neighbours != everyone).sum(axis=0, dtype=np.int8).take(queue)
        children[1:] -= 1  # No move is undone.
        # These three have an entry for each turn.
        self._depths = np.arange(len(levels)).repeat([len(level) for level in levels])
        self._generated = np.cumsum(np.r_[1, children])
        self._max_frontier = np.maximum.accumulate(np.cumsum(np.r_[1, queued - 1]))

    def _index_of(self, tiles: bytes) -> int:
        return int(self._known.indices(np.frombuffer(tiles, np.uint8)))

    def result(self, puzzle: Puzzle) -> LabResult:
        renaming = bytes.maketrans(puzzle.start.tiles, self._start.tiles)
        expanded = self._turns.item(self._index_of(puzzle.goal.tiles.translate(renaming)))
        generated, max_frontier = self._generated.item(expanded), self._max_frontier.item(expanded)
        length, max_depth = self._depths.item(expanded), self._depths.item(expanded - 1) + 1
        return LabResult("optimal", length, length, expanded, generated, max_frontier, max_depth)


def _levels_from(start: int, neighbours: Array) -> tuple[list[Array], Array]:
    """List the boards of each level in the order of BFS, and count the new children of each board in turn.

    A board is given by its index, and `neighbours[board][move]` is where a move leads.
    """
    levels, queued = [], []
    level, made = np.array([start]), 1
    # Children are numbered as they are made. A child is new if no lower number was given to its board.
    first_made = np.full(len(neighbours), neighbours.size + 1, np.int32)
    first_made[start] = 0
    while len(level):
        children = neighbours.take(level, axis=0).ravel()
        numbers = np.arange(made, made + len(children), dtype=np.int32)
        np.minimum.at(first_made, children, numbers)
        new = np.flatnonzero(first_made.take(children) == numbers)
        levels.append(level)
        queued.append(np.bincount(new // len(MOVES), minlength=len(level)))
        level, made = children.take(new), made + len(children)
    return levels, np.concatenate(queued)


def _means(entries: Sequence[LabResult], depth: int) -> Means:
    means = {measure: fmean(getattr(entry, measure) for entry in entries) for measure in MEASURES}
    unfinished = sum(entry.length is None for entry in entries)
    return Means(**means, branching=effective_branching(means["generated"], depth), unfinished=unfinished)


def run_experiment(design: Design) -> Work[Results]:
    """Make a lab table of random boards for each depth, and keep its means."""
    known = Distances(design.goal)
    results: Results = {}
    bfs_by_blank: dict[int, _WholeBfs] = {}

    def measure(puzzle: Puzzle, options: Options) -> Work[LabResult]:
        if options != _USUAL_BFS:
            return (yield from measure_search(puzzle, options))
        if puzzle.start.blank not in bfs_by_blank:
            bfs_by_blank[puzzle.start.blank] = _WholeBfs(known, puzzle.start)
        return bfs_by_blank[puzzle.start.blank].result(puzzle)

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
