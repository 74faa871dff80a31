"""The boards on which a program is tested, chosen to expose bugs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from tilescope.answers.answers import reference_for
from tilescope.checker.common_bugs import BLANK_COUNTED, FIRST_PATH, common_bugs, telling_start
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.shuffle import wander
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import PRESETS, parse_run
from tilescope.solvers.distances import Distances
from tilescope.trace.tracing import run_search
from tilescope.work import Work

_MOST_STEPS = 200_000
"""A board on which the method itself takes more would only test the program's speed."""
_TRIES = 300


class Case(NamedTuple):
    name: str
    puzzle: Puzzle
    shortest: str | None
    """None if there is no solution."""


def _usual_faults(goal: Board) -> Iterator[tuple[str, Options]]:
    bugs = common_bugs(Options())
    yield from bugs.items()
    yield f"{BLANK_COUNTED}, and {FIRST_PATH}", replace(bugs[BLANK_COUNTED], duplicates="first")
    yield "h overestimates", parse_run(PRESETS["poj1077"].run, {}, goal.shape)


def _with_any_ties(bugs: Iterable[tuple[str, Options]]) -> Iterator[tuple[str, Options]]:
    """Whether a cheaper path comes late depends on how the program breaks its ties."""
    for clause, buggy in bugs:
        for ties in ("low-h", "fifo", "lifo") if clause == FIRST_PATH else (buggy.ties,):
            yield clause, replace(buggy, ties=ties)


def _longer_path_start(goal: Board, buggy: Options, random: Random) -> Work[Board | None]:
    """Where the buggy method finds a path that is not shortest."""
    for attempt in range(_TRIES):
        puzzle = Puzzle(wander(goal, 6 + attempt // 15, random), goal)
        found = (yield from run_search(puzzle, replace(buggy, limit=5000))).summary.moves
        if found and len(found) > len((yield from reference_for(puzzle, "unit")).moves or found):
            return puzzle.start
    return None


def _with_blank_at(goal: Board, cell: int, random: Random) -> Board:
    starts = (wander(goal, random.randint(3, 5 + tried // 8), random) for tried in range(10_000))
    return next(start for start in starts if start.blank == cell and start != goal)


def _starts(goal: Board, options: Options, random: Random) -> Work[list[tuple[str, Board | None]]]:
    starts: list[tuple[str, Board | None]] = [("already solved", goal)]
    starts += [("one move", goal.slide(move)) for move in goal.exits]
    for cell in range(goal.shape.cells):
        row, col = divmod(cell, goal.shape.cols)
        starts.append((f"the blank in row {row + 1}, column {col + 1}", _with_blank_at(goal, cell, random)))
    for clause, buggy in _with_any_ties(common_bugs(options).items()):
        starts.append(
            (f"the steps differ if {clause}", (yield from telling_start(goal, options, buggy, random)))
        )
    for clause, buggy in _with_any_ties(_usual_faults(goal)) if options.doubt is None else ():
        starts.append(
            (f"the path is longer if {clause}", (yield from _longer_path_start(goal, buggy, random)))
        )
    starts += [(f"{moves} random moves", wander(goal, moves, random)) for moves in (10, 14, 18)]
    if goal.shape.cells <= MOST_LISTED_CELLS:
        starts.append(("the deepest", Distances(goal).boards(slice(-1, None))[0]))
    return starts


def case_for(name: str, puzzle: Puzzle, cost: str) -> Work[Case]:
    return Case(name, puzzle, (yield from reference_for(puzzle, cost)).moves)


def cases_for(goal: Board, options: Options, seed: int) -> Work[list[Case]]:
    """The smallest first."""
    random, cases = Random(seed), {}
    for name, start in (yield from _starts(goal, options, random)):
        if start and start not in cases:
            run = yield from run_search(Puzzle(start, goal), replace(options, limit=_MOST_STEPS))
            if run.summary.status != "limit":
                cases[start] = yield from case_for(name, Puzzle(start, goal), options.cost)
    unsolvable = Case("unsolvable", Puzzle(wander(goal, 6, random).swap(1, 2), goal), None)
    return [*sorted(cases.values(), key=lambda case: len(case.shortest or "")), unsolvable]
