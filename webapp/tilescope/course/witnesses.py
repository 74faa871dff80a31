"""Finds the smallest puzzle on which a method takes a longer path, reopens a node, or depends on its ties."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tilescope.course.suspects import find_suspects
from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.levels import levels_around
from tilescope.searches.algorithms.disciplines import RECURSIVE_BEST_FIRST
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.values import TENTHS
from tilescope.solvers.heuristic_proof import with_proof
from tilescope.trace.base import Trace, first_difference
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as

TROUBLES = {"longer-path": "the path is too long", "reopening": "a node is reopened", "ties": "ties matter"}

# Effort is counted in steps of the plain writer, so that an address always gets the same answer.
_MOST_EFFORT = 200_000
"""This much effort takes about two seconds."""
_EFFORT_BEFORE_RULING_OUT = 20_000
"""Most examples lie so near the goal that they are found before all the boards could be listed."""
_EFFORT_OF_A_RUN, _EFFORT_OF_A_DEEPENING_RUN = 24, 70
"""It takes this much to set up and record a search, however short."""
_EFFORT_OF_A_KERNEL_STEP, _EFFORT_OF_A_RECURSIVE_STEP = 0.03, 1.8
_GROWTH_WITH_CELLS = 0.4
"""On larger boards the effort grows about as this power of the number of cells."""


class ShowingBoard(NamedTuple):
    start: Board | None
    """This is None if there is no such puzzle."""
    step: int | None = None


def other_ties(options: Options) -> Options:
    """Change the tie rule to one that differs. Without an h, or within one level, only age can differ."""
    h_can_differ = options.guided and options.discipline.takes_lowest_f
    usual, other = ("low-h", "low-g") if h_can_differ else ("fifo", "lifo")
    return replace(options, ties=usual if options.ties == other else other)


def _is_ruled_out(trouble: str, options: Options) -> bool:
    """Say whether a guarantee of the method shows that no board has this trouble."""
    if trouble == "ties":
        return not options.heeds("ties")
    estimate, discipline = options.estimate, options.discipline
    has_sound_f = estimate.consistent and options.g_weight > 0 and options.weight <= TENTHS
    f_never_falls = has_sound_f or not options.guided
    if trouble == "reopening":
        return f_never_falls or options.duplicate_rule != "best" or not discipline.takes_lowest_f
    if options.doubt is None:
        return True
    if options.cost != "unit" or not estimate.admissible:
        return False
    if discipline.keeps_one_child:
        # Each move lowers a whole-numbered h by 1 or more, so the path has at most h moves.
        return estimate.compiled
    # Of two neighbours of a board, the one nearer to the start has no higher f, and wins a tie.
    return discipline.takes_lowest_f and f_never_falls and options.ties == "low-g"


def _efforts(puzzle: Puzzle, options: Options) -> tuple[float, float]:
    """Give the effort of setting up this search, and of each of its steps."""
    per_run = _EFFORT_OF_A_DEEPENING_RUN if options.discipline.deepens else _EFFORT_OF_A_RUN
    per_step = _EFFORT_OF_A_RECURSIVE_STEP if options.discipline is RECURSIVE_BEST_FIRST else 1
    if options.compiled:
        per_step = _EFFORT_OF_A_KERNEL_STEP
    size = max(puzzle.shape.cells / MOST_LISTED_CELLS, 1) ** _GROWTH_WITH_CELLS
    return per_run * size, per_step * size


class _Trials:
    """Tries one start after another, and gives up when their searches have taken too much effort."""

    def __init__(self, trouble: str, goal: Board, options: Options) -> None:
        self._trouble, self._goal, self._options = trouble, goal, options
        self.tried, self.effort, self._distance = 0, 0.0, 0

    def step_showing(self, start: Board, distance: int) -> Work[int | None]:
        """Find the step at which the search from this start shows the trouble, if it does."""
        self.tried, self._distance = self.tried + 1, distance
        puzzle, options = Puzzle(start, self._goal), self._options
        trace = yield from self._search(puzzle, options)
        if self._trouble == "reopening":
            return trace.next_reopening(0)
        if self._trouble == "ties":
            other = yield from self._search(puzzle, other_ties(options))
            return first_difference(trace, other, trace.steps) if other.steps != trace.steps else None
        best: int | None = distance
        if options.cost != "unit":
            best = (yield from self._search(puzzle, Options("astar", cost=options.cost))).summary.cost
        return trace.steps if (trace.summary.cost or 0) > (best or 0) else None

    def _search(self, puzzle: Puzzle, options: Options) -> Work[Trace]:
        per_run, per_step = _efforts(puzzle, options)
        steps_left = max(int((_MOST_EFFORT - self.effort) / per_step), 1)
        limited = replace(options, limit=min(steps_left, options.step_limit(puzzle.shape)))
        progress = Progress("Looking for such a board", self.tried, "tried")
        yield progress
        trace = yield from reporting_as(progress, run_search(puzzle, limited))
        if trace.steps >= steps_left:
            raise InputError(
                f"No board under {self._distance} moves from the goal shows that. "
                "Farther ones are too many to try. A smaller puzzle has fewer."
            )
        self.effort += per_run + per_step * trace.steps
        return trace


def _nearest_first(goal: Board) -> Iterator[tuple[int, bytes]]:
    for distance, level in enumerate(levels_around(goal)):
        for tiles in level:
            yield distance, tiles


def smallest_showing(trouble: str, goal: Board, options: Options) -> Work[ShowingBoard]:
    """Find the start nearest to the goal on which the method shows this trouble."""
    heuristic = yield from heuristic_for(options, goal)
    options = yield from with_proof(options, heuristic)
    if _is_ruled_out(trouble, options):
        return ShowingBoard(None)
    trials, starts = _Trials(trouble, goal, options), _nearest_first(goal)
    can_list_all = goal.shape.cells <= MOST_LISTED_CELLS
    while candidate := next(starts, None):
        distance, tiles = candidate
        if options.heeds("depth") and distance > options.depth:
            break  # It finds no path at all from here on.
        if step := (yield from trials.step_showing(Board(goal.shape, tiles), distance)):
            return ShowingBoard(Board(goal.shape, tiles), step)
        if can_list_all and trials.effort > _EFFORT_BEFORE_RULING_OUT:
            can_list_all = False
            starts = (yield from find_suspects(trouble, options, heuristic, trials.tried)) or starts
    return ShowingBoard(None)
