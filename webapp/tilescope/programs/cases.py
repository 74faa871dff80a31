"""Chooses the boards on which a program is tested, so as to expose bugs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from tilescope.answers.answers import reference_for
from tilescope.checker.common_bugs import BLANK_COUNTED, FIRST_PATH, common_bugs, telling_start
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.shuffle import wander
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.options.presets import PRESETS, parse_run
from tilescope.searches.problem.search import Search
from tilescope.work import Work

_MOST_STEPS = 2000
"""A board on which the method itself takes more would only test the program's speed."""
_TRIES, _TRIES_A_LENGTH = 300, 15
"""The hunt for a board that shows a bug tries short shuffles first, so that it finds a small board."""
_SHORT_SHUFFLE = 6
_RANDOM_MOVES = (10, 14, 18, 24, 30)


class Case(NamedTuple):
    name: str
    puzzle: Puzzle
    shortest: str | None
    """This is None if there is no solution."""


def _usual_faults(goal: Board) -> Iterator[tuple[str, Options]]:
    """Yield the common faults of A*, each with the options that imitate it."""
    bugs = common_bugs(Options())
    yield from bugs.items()
    yield f"{BLANK_COUNTED}, and {FIRST_PATH}", replace(bugs[BLANK_COUNTED], duplicates="first")
    yield "h overestimates", parse_run(PRESETS["poj1077"].run, {}, goal.shape)


def _with_any_ties(bugs: Iterable[tuple[str, Options]]) -> Iterator[tuple[str, Options]]:
    """Repeat the bug of ignoring a cheaper path for each tie rule, as the ties decide where it shows."""
    for clause, buggy in bugs:
        for ties in ("low-h", "fifo", "lifo") if clause == FIRST_PATH else (buggy.ties,):
            yield clause, replace(buggy, ties=ties)


def _path_length(puzzle: Puzzle, options: Options) -> Work[int | None]:
    """Run a method and give the length of its path: 0 if it gets stuck, and None if it takes too long."""
    search = Search(puzzle, options, (yield from heuristic_for(options, puzzle.goal)))
    steps = options.algorithm_row.run(search)
    try:
        for _ in range(_MOST_STEPS):
            next(steps)
    except StopIteration as end:
        return end.value.depth if end.value else 0
    return None


def _longer_path_start(goal: Board, buggy: Options, random: Random) -> Work[Board | None]:
    """Find a board on which the buggy method finds a path that is not shortest."""
    for attempt in range(_TRIES):
        puzzle = Puzzle(wander(goal, _SHORT_SHUFFLE + attempt // _TRIES_A_LENGTH, random), goal)
        found = yield from _path_length(puzzle, buggy)
        if found and found > len((yield from reference_for(puzzle, "unit")).moves or ""):
            return puzzle.start
    return None


def _with_blank_at(goal: Board, cell: int, random: Random) -> Board:
    """Shuffle the goal until the blank lands on this cell. The shuffles grow, to reach far cells too."""
    starts = (wander(goal, random.randint(3, 5 + tried // 8), random) for tried in count())
    return next(start for start in starts if start.blank == cell and start != goal)


def _nearest_starts(goal: Board, random: Random) -> Iterator[tuple[str, Board]]:
    yield "already solved", goal
    yield from (("next to the goal", goal.slide(move)) for move in goal.exits)
    for cell in range(goal.shape.cells):
        row, col = divmod(cell, goal.shape.cols)
        yield f"the blank in row {row + 1}, column {col + 1}", _with_blank_at(goal, cell, random)


def _deeper_starts(
    goal: Board, options: Options, random: Random, sees_steps: bool
) -> Work[list[tuple[str, Board | None]]]:
    """List a start for each common bug, or None where none is found, and then some random starts."""
    starts = []
    for clause, buggy in _with_any_ties(common_bugs(options).items()):
        start = yield from telling_start(goal, options, buggy, random)
        starts.append((f"the steps differ if {clause}", start))
    # Where the steps are seen, these bugs show long before they change an answer.
    if options.doubt is None and not sees_steps:
        for clause, buggy in _with_any_ties(_usual_faults(goal)):
            start = yield from _longer_path_start(goal, buggy, random)
            starts.append((f"the path is longer if {clause}", start))
    return starts + [(f"{moves} random moves", wander(goal, moves, random)) for moves in _RANDOM_MOVES]


def case_for(name: str, puzzle: Puzzle, cost: str) -> Work[Case]:
    return Case(name, puzzle, (yield from reference_for(puzzle, cost)).moves)


def cases_for(
    goal: Board, options: Options, seed: int, *, sees_steps: bool, is_contest: bool
) -> Work[list[Case]]:
    """Choose the boards, the smallest first. Only in a contest is speed a part of the task."""
    random = Random(seed)
    starts = list(_nearest_starts(goal, random))
    for name, deeper in (yield from _deeper_starts(goal, options, random, sees_steps)):
        if deeper and (yield from _path_length(Puzzle(deeper, goal), options)) is not None:
            starts.append((name, deeper))
    cases = {}
    for name, start in starts:
        if start not in cases:
            cases[start] = yield from case_for(name, Puzzle(start, goal), options.cost)
    if is_contest and goal.shape.cells <= MOST_LISTED_CELLS:
        from tilescope.solvers.distances import Distances  # It needs the kernels, which are slow to load.

        deepest = Distances(goal).boards(slice(-1, None))[0]
        cases[deepest] = yield from case_for("the deepest", Puzzle(deepest, goal), options.cost)
    unsolvable = Case("unsolvable", Puzzle(wander(goal, _SHORT_SHUFFLE, random).swap(1, 2), goal), None)
    return [*sorted(cases.values(), key=lambda case: len(case.shortest or "")), unsolvable]
