"""Finds a way to give a program a board, by trying the likely ones."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import isqrt
from pathlib import Path
from random import Random
from typing import NamedTuple

from tilescope.answers.answers import reference_for
from tilescope.answers.judges import JUDGES
from tilescope.checker.following.task import task_for
from tilescope.errors import InputError
from tilescope.programs.answers import read_answer
from tilescope.programs.calls import likely_calls
from tilescope.programs.feeding import Program, for_any_shell
from tilescope.programs.inside.literals import literals_in
from tilescope.programs.obstacles import obstacle
from tilescope.programs.seen import SeenSearch, goal_in_flags, searches_in, searches_of, unsearched_puzzle
from tilescope.programs.sources import source_of
from tilescope.programs.watching import Attention, Watched
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.goals import named_goals
from tilescope.puzzle.shuffle import wander
from tilescope.reading.output.claims import Said
from tilescope.reading.output.printed import find_printed
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import finish

_BRIEFLY = Attention(closely=6000, most=6000)
"""A trial has only to show the first steps of a search."""
_TRIAL_MOVES = 10
"""A board so far from the goal tells methods apart, and the slowest program solves it at once."""
_PROBE_MOVES = 2
"""Even a breadth-first search of such a board ends while it is watched."""
_MOST_TRIES, _TRIAL_SECONDS = 40, 3
"""Each try is a run of the program, so these bound the wait for one that takes no board at all."""
_TRIAL_SEED = 3
_BOARD_FILE_CHARACTERS = 1000
_BLANKS = ("_", "x", "X", "b", "B", "*", "-", "#")
_TYPED = ("{start}", "{start:rows}", "{start:commas}", "{start:digits}", "{start:lines}")
_PASSED = ("{start:tiles}", "{start:commas}", "{start:digits}", "{start}", "{start:file}")
_REPLIES = ("y", "n")
"""These answer a question that comes after the search, such as "Show the moves?" or "Again?"."""


class WayIn(NamedTuple):
    """A way in is a program that is set up to be given a board, with the run that tried this out."""

    program: Program
    trial: Puzzle
    watched: Watched
    searches: list[SeenSearch]
    remark: str = ""
    """This tells the user how the board is given, if we had to work that out."""

    @property
    def has_arrived(self) -> bool:
        """Say whether the board has reached the program. Python must search it, and others answer it."""
        if self.program.script:
            return bool(self.searches)
        return self.watched.ended == "returned" and (self._said.moves is not None or bool(self._said.numbers))

    @property
    def is_solved(self) -> bool:
        """Say whether the program stops at the trial's goal, or gives the length of the way there."""
        if not self.searches:
            shortest = finish(reference_for(self.trial, "unit")).moves or ""
            lengths = [len(self._said.moves or ""), *(length.value for length in self._said.lengths)]
            return len(shortest) in lengths
        takings = self.searches[0].takings
        last_expanded = next(taking for taking in reversed(takings) if taking.is_expanded)
        is_there = self.trial.goal.tiles in (takings[-1].board, *last_expanded.children)
        return is_there and not self.watched.stopped

    @property
    def _said(self) -> Said:
        task = finish(task_for(self.trial, Options("bfs")))
        return read_answer(task, self.watched, None).account.said


def goal_of(program: Program, given: Mapping[str, str]) -> Board:
    """Give the goal that was set, or else the one that the program's source has."""
    goal, shape = given.get("goal", ""), read_shape(given.get("size", "3x3"))
    if program.judge:
        judge = JUDGES[program.judge]
        return read_goal(judge.goal or goal, judge.shape or shape)
    written = [board for board in _square_literals(program) if "size" not in given or board.shape == shape]
    usual = [board for board in written if board in named_goals(board.shape).values()]
    # Where the start comes from outside, the only board in the source is the goal.
    is_only_goal = len(written) == 1 and program.is_fed
    own = usual or (written if is_only_goal else [])
    return own[0] if own and not goal else read_goal(goal, written[0].shape if written else shape)


def _square_literals(program: Program) -> Iterator[Board]:
    for tiles in dict.fromkeys(tiles for _, tiles in literals_in(program.tree)):
        side = isqrt(len(tiles))
        if side > 2 and side * side == len(tiles):
            yield Board(Shape(side, side), tiles)


def trial_puzzle(goal: Board, moves: int = _TRIAL_MOVES) -> Puzzle:
    """Make the puzzle on which a way in is tried. It is always the same, so that verdicts repeat."""
    return Puzzle(wander(goal, moves, Random(_TRIAL_SEED)), goal)


def _tried(program: Program, puzzle: Puzzle) -> WayIn:
    seconds = min(program.seconds or _TRIAL_SECONDS, _TRIAL_SECONDS)
    watched = program._replace(seconds=seconds, template=program.template or "").run(puzzle, _BRIEFLY)
    return WayIn(program, puzzle, watched, searches_of(watched.log, puzzle))


def way_in(program: Program, given: Mapping[str, str], own_run: Watched | None = None) -> WayIn:
    """Find how a board reaches the program. `own_run` is a run of it as it is, if there has been one."""
    puzzle = trial_puzzle(goal_of(program, given))
    if program.is_fed:
        way = _tried(program, puzzle)
        if way.watched.ended == "error" and not way.searches and not program.judge:
            way = _first_that_works(_respelt(program), puzzle) or way
    elif program.script:
        way = _into_script(program, given, puzzle, own_run or _tried(program, puzzle).watched)
    else:
        raise InputError(
            "Say how a board reaches the program: --judge, or {start} in --input or the command."
        )
    if way.watched.lacks_input and not way.searches:
        raise InputError(obstacle(way.program, way.watched))
    way = _followed_to_end(way, may_have_other_goal="goal" not in given)
    if way.program._replace(own_start=None) == program:  # There is no flag or argument to tell of.
        return way
    command = way.program.command if way.program.command != program.command else ()
    return way._replace(remark=f"The board is given with: {for_any_shell([*way.program.flags, *command])}")


def _followed_to_end(way: WayIn, may_have_other_goal: bool) -> WayIn:
    """Adjust to what only a finished search shows: another goal, or a question that is asked afterwards."""
    ending = way if way.is_solved or way.program.judge else _probe(way, may_have_other_goal)
    if ending.trial.goal != way.trial.goal:
        way = _tried(way.program, trial_puzzle(ending.trial.goal))
    if ending.watched.lacks_input and (replied := _first_that_works(_replying(way.program), ending.trial)):
        way = way._replace(program=replied.program)
    return way


def _probe(way: WayIn, may_have_other_goal: bool) -> WayIn:
    """Try a board near each possible goal, and return the first run that solves its board, if any does."""
    others = named_goals(way.trial.shape).values() if may_have_other_goal else ()
    moves = _PROBE_MOVES if way.program.script else _TRIAL_MOVES
    probes = (
        _tried(way.program, trial_puzzle(goal, moves)) for goal in dict.fromkeys([way.trial.goal, *others])
    )
    return next((probe for probe in probes if probe.is_solved), way)


def _into_script(program: Program, given: Mapping[str, str], puzzle: Puzzle, own_run: Watched) -> WayIn:
    """Put the board in the place of the program's start, or else try its input, arguments and functions."""
    log = own_run.log
    searches = searches_in(log, goal_in_flags(given))
    own = searches[0].puzzle if searches else unsearched_puzzle(log, lambda shape: None)
    puzzle = trial_puzzle(searches[0].puzzle.goal) if searches else puzzle
    replaced = None
    if own and own.start.tiles in log.written and (searches or own_run.finished.output):
        # A wrong test of parity turns some boards away, and lets others in.
        for moves in (_TRIAL_MOVES, _TRIAL_MOVES - 1, _PROBE_MOVES):
            replaced = _tried(program._replace(own_start=own.start), trial_puzzle(puzzle.goal, moves))
            if replaced.searches:
                return replaced
    others = _other_ways(program, own_run, own, parse_options(given, puzzle.shape))
    if way := _first_that_works(others, puzzle):
        return way
    if replaced and own and not searches and own.start != own.goal:
        return replaced  # Its search cannot be seen, but its answers can.
    raise InputError(obstacle(program, own_run, own if searches or replaced else None))


def _first_that_works(programs: Iterable[Program], puzzle: Puzzle) -> WayIn | None:
    """Find the first way by which the board arrives, preferring one that ends with no error."""
    with_error = None
    for program in islice(programs, _MOST_TRIES):
        if (way := _tried(program, puzzle)).has_arrived:
            if way.watched.ended != "error":
                return way
            with_error = with_error or way
    return with_error


def _with_each_blank(program: Program) -> list[Program]:
    """Vary the mark for the blank. In Python, only the marks in the source are tried, and -1."""
    constants = {str(node.value) for node in ast.walk(program.tree) if isinstance(node, ast.Constant)}
    marks = [mark for mark in _BLANKS if mark in constants or not program.script]
    return [] if program.blank else [program._replace(blank=mark) for mark in [*marks, "-1"]]


def _with_argument(program: Program, old: str, new: str) -> Program:
    return program._replace(command=[new if word == old else word for word in program.command])


def _respelt(program: Program) -> Iterator[Program]:
    """Suggest other spellings of the board, for a program that fails on the one that the user gave."""
    if "{start}" in program.command:
        yield _with_argument(program, "{start}", "{start:tiles}")
    yield from _with_each_blank(program)


def _replying(program: Program) -> Iterator[Program]:
    for reply in _REPLIES:
        yield program._replace(template="\n".join([*(program.template or "").splitlines(), reply]))


def _other_ways(program: Program, own_run: Watched, own: Puzzle | None, method: Options) -> Iterator[Program]:
    """Suggest ways in by what the program seems to read: a file, its input, its arguments, or a call."""
    source = source_of(program.script[0])
    for word in program.script[1:]:
        if own and Path(word).is_file() and _holds(Path(word), own.start):
            filed = _with_argument(program, word, "{start:file}")
            yield from (filed, *_with_each_blank(filed))
    if own_run.lacks_input or ("stdin" in source and own_run.error):
        yield from (program._replace(template=one) for one in _TYPED)
        with_goal = [program._replace(template=f"{one}\n{one.replace('start', 'goal')}") for one in _TYPED]
        yield from with_goal
        yield from (spelt for one in with_goal for spelt in _with_each_blank(one))
    if "argv" in source and not program.script[1:]:
        yield from (program._replace(command=[*program.command, word]) for word in _PASSED)
    if not program.call:
        yield from (program._replace(call=call) for call in likely_calls(program.tree, method))


def _holds(file: Path, board: Board) -> bool:
    boards = find_printed(file.read_text(errors="replace")[:_BOARD_FILE_CHARACTERS], board.shape).boards
    return [printed.tiles for printed in boards] == [board.tiles]
