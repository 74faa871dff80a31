"""The smallest puzzle on which a method finds a longer path, reopens a node, or depends on its ties."""

from dataclasses import replace
from typing import NamedTuple

from tilescope.answers.answers import reference_for
from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.levels import levels_around
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.values import TENTHS
from tilescope.solvers.heuristic_proof import with_proof
from tilescope.trace.base import first_difference
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as

TROUBLES = {"longer-path": "the path is too long", "reopening": "a node is reopened", "ties": "ties matter"}
_MOST_LARGE_BOARDS = 20_000


class ShowingBoard(NamedTuple):
    start: Board | None
    """None if there is no such puzzle."""
    step: int | None = None


def other_ties(options: Options) -> Options:
    """Without an h, or within one level, only age can tell tied nodes apart."""
    usual, other = (
        ("low-h", "low-g") if options.guided and options.discipline.takes_lowest_f else ("fifo", "lifo")
    )
    return replace(options, ties=usual if options.ties == other else other)


def _is_ruled_out(trouble: str, options: Options) -> bool:
    if trouble == "longer-path":
        return options.doubt is None
    if trouble == "ties":
        return not options.heeds("ties")
    in_order_of_f = not options.guided or (
        options.estimate.consistent and options.g_weight and options.weight <= TENTHS
    )
    return bool(in_order_of_f) or options.duplicate_rule != "best" or not options.discipline.takes_lowest_f


def _step_showing(trouble: str, puzzle: Puzzle, options: Options, distance: int) -> Work[int | None]:
    trace = yield from run_search(puzzle, options)
    if trouble == "reopening":
        return trace.next_reopening(0)
    if trouble == "ties":
        other = yield from run_search(puzzle, other_ties(options))
        return first_difference(trace, other, trace.steps) if other.steps != trace.steps else None
    best = (
        distance
        if options.cost == "unit"
        else trace.cost_of((yield from reference_for(puzzle, "tile")).moves)
    )
    return trace.steps if (trace.summary.cost or 0) > (best or 0) else None


def smallest_showing(trouble: str, goal: Board, options: Options) -> Work[ShowingBoard]:
    """Boards are tried in the order of their distance from the goal."""
    heuristic = yield from heuristic_for(options, goal)
    options = yield from with_proof(options, heuristic)
    if _is_ruled_out(trouble, options):
        return ShowingBoard(None)
    tried = 0
    for distance, level in enumerate(levels_around(goal)):
        for start in (Board(goal.shape, tiles) for tiles in level):
            tried += 1
            progress = Progress("Looking for such a board", tried, "tried")
            yield progress
            work = _step_showing(trouble, Puzzle(start, goal), options, distance)
            if step := (yield from reporting_as(progress, work)):
                return ShowingBoard(start, step)
        if tried > _MOST_LARGE_BOARDS and goal.shape.cells > MOST_LISTED_CELLS:
            raise InputError(
                f"No board within {distance} moves of the goal shows that. Farther ones are too many."
            )
    return ShowingBoard(None)
