"""Finds the common bugs that a right trace would not have shown, and boards that would show them."""

from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from tilescope.checker.conventions import agreement
from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import task_for
from tilescope.checker.following.versions import correct_versions, needs_cheaper_paths
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.shuffle import wander
from tilescope.searches.options.options import Options
from tilescope.work import Progress, Work

BLANK_COUNTED = "your h counts the blank as a tile"
FIRST_PATH = "a cheaper path to a board that is already known is ignored"
G_MISSING = "g is missing from f"
_SHOWN_BY = {BLANK_COUNTED: {"h", "f"}, G_MISSING: {"f"}, FIRST_PATH: set()}
"""Each bug would be plain from one of these figures, if that were printed."""
WITH_BLANK = {"manhattan": "manhattan-with-blank", "misplaced": "misplaced-with-blank"}
_TRIES, _MOST_STEPS = 120, 300
"""The hunt for a telling board tries this many boards, and runs each for this many steps."""
_NEAREST, _TRIES_A_DISTANCE = 4, 5
"""It begins this far from the goal, and goes one move further after this many tries."""


class HiddenBug(NamedTuple):
    clause: str
    start: Board | None
    """The bug shows on this board, if one was found."""


def common_bugs(options: Options) -> dict[str, Options]:
    """Map each common bug's description to the method that the bug turns these options into."""
    bugs = {}
    if options.guided and options.heuristic in WITH_BLANK:
        bugs[BLANK_COUNTED] = replace(options, heuristic=WITH_BLANK[options.heuristic], own_estimate=None)
    if options.guided and options.g_weight and options.discipline.takes_lowest_f:
        bugs[G_MISSING] = replace(options, algorithm="greedy", weight=Options().weight)
    if needs_cheaper_paths(options):
        bugs[FIRST_PATH] = replace(options, duplicates="first")
    return bugs


def shows_on(puzzle: Puzzle, options: Options, buggy: Options) -> Work[bool]:
    """Say whether the first steps of the buggy method are a mistake for the method that was set."""
    task, wrong = (yield from task_for(puzzle, options)), (yield from task_for(puzzle, buggy))
    steps = [ListedStep(task.board(node.tiles)) for node in islice(wrong.run(), _MOST_STEPS)]
    if (yield from agreement(task, options, [step.board.tiles for step in steps])).steps == len(steps):
        return False
    return (yield from furthest(task, correct_versions(options), steps)).steps < len(steps)


def telling_start(goal: Board, options: Options, buggy: Options, random: Random) -> Work[Board | None]:
    """Find a start on which the bug shows, trying boards near the goal first."""
    for attempt in range(_TRIES):
        yield Progress("Looking for a telling board", attempt, "tried")
        start = wander(goal, _NEAREST + attempt // _TRIES_A_DISTANCE, random)
        if (yield from shows_on(Puzzle(start, goal), options, buggy)):
            return start
    return None


def hidden_bugs(puzzle: Puzzle, options: Options, steps: list[ListedStep]) -> Work[list[HiddenBug]]:
    """List the bugs that would give these very steps too. `options` are those of a run that takes them."""
    hidden, boards = [], [step.board.tiles for step in steps]
    printed = {name for step in steps for name in step.figures}
    for clause, buggy in common_bugs(options).items():
        if printed & _SHOWN_BY[clause]:
            continue  # The figures would have shown it.
        if (yield from agreement((yield from task_for(puzzle, buggy)), buggy, boards)).steps == len(boards):
            start = yield from telling_start(puzzle.goal, options, buggy, Random(0))
            hidden.append(HiddenBug(clause, start))
    return hidden
