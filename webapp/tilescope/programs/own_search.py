"""Runs a program once for `watch`, and judges each search that it makes."""

import gc
from collections.abc import Callable, Mapping
from typing import IO

from tilescope.errors import InputError
from tilescope.programs.calls import only_defines
from tilescope.programs.entry import goal_of, trial_puzzle, way_in
from tilescope.programs.feeding import Program
from tilescope.programs.judging import Judged, judge_all
from tilescope.programs.methods import search_for
from tilescope.programs.obstacles import obstacle
from tilescope.programs.watching import WHOLE_RUN
from tilescope.puzzle.board import Board, Puzzle
from tilescope.reading.puzzles import read_board, require_shape
from tilescope.work import Work

SECONDS = 30
"""A program is stopped after this long, unless the user says otherwise or may have to type its input."""


def _puzzle(goal: Board, given: Mapping[str, str]) -> Puzzle:
    if "start" not in given:
        return trial_puzzle(goal)
    start = read_board(given["start"], goal.shape, "start")
    require_shape(start, goal.shape)
    return Puzzle(start, goal)


def _run(
    program: Program, given: Mapping[str, str], echo: IO[bytes] | None, tell: Callable[[str], None]
) -> Work[list[Judged]]:
    """Run the program as it is. If that shows no search, find a way to give it a board and run it again."""
    own_run = None
    if not program.is_fed and "start" not in given:
        own_run = program.run(_puzzle(goal_of(program, given), given), WHOLE_RUN, echo)
        if judged := (yield from judge_all(own_run, given)):
            return judged
        has_run = own_run.finished.output.strip() and not own_run.error and not only_defines(program.tree)
        if has_run or own_run.stopped:
            raise InputError(obstacle(program, own_run))
    way = way_in(program, given, own_run)
    if way.remark:
        tell(way.remark)
    puzzle = _puzzle(way.trial.goal, given)
    watched = way.program.run(puzzle, WHOLE_RUN, echo)
    if judged := (yield from judge_all(watched, given, puzzle)):
        return judged
    raise InputError(obstacle(way.program, watched))


def run_and_judge(
    program: Program, given: Mapping[str, str], echo: IO[bytes] | None, tell: Callable[[str], None]
) -> Work[tuple[list[Judged], int]]:
    """Judge the program's searches, and give the index of the one that follows the set method furthest.

    Its output goes to `echo`, and `tell` hears how it got its board.
    """
    if "start" in given and "size" not in given:
        rows, cols = read_board(given["start"], None, "start").shape
        given = {**given, "size": f"{rows}x{cols}"}
    gc.disable()  # It would go through millions of sightings again and again, and find no garbage.
    try:
        judged = yield from _run(program, given, echo, tell)
    finally:
        gc.freeze()
        gc.enable()
    searches = [one.analysis.search for one in judged if one.analysis]
    return judged, (yield from search_for(judged[0].watched.log, searches, given))
