"""Finds a way to give a program a board, by trying the likely ones. Where none works, it says what stops it."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from math import isqrt
from pathlib import Path
from random import Random
from typing import NamedTuple

from tilescope.answers.judges import JUDGES
from tilescope.checker.following.task import task_for
from tilescope.errors import InputError
from tilescope.programs.calls import likely_calls
from tilescope.programs.feeding import Program, for_any_shell
from tilescope.programs.inside.literals import literals_in
from tilescope.programs.judging import answer_texts, read_answer
from tilescope.programs.seen import SeenSearch, searches_in, unsearched_puzzle
from tilescope.programs.sources import source_of
from tilescope.programs.watching import NO_SEARCH, Attention, Watched
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.goals import named_goals
from tilescope.puzzle.shuffle import wander
from tilescope.reading.faults import tile_faults
from tilescope.reading.output.printed import find_printed
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import finish

_BRIEFLY = Attention(closely=6000, most=6000)
_TRIAL_MOVES = 10
"""A board so far from the goal tells methods apart, and the slowest program solves it at once."""
_MOST_TRIES, _TRIAL_SECONDS = 40, 3
_BLANKS = ("_", "x", "X", "b", "B", "*", "-", "#", "-1")
_TYPED = ("{start}", "{start:rows}", "{start:commas}", "{start:digits}", "{start:lines}")
_PASSED = ("{start:tiles}", "{start:commas}", "{start:digits}", "{start}", "{start:file}")


class WayIn(NamedTuple):
    program: Program
    trial: Puzzle
    watched: Watched
    """Its run on that puzzle."""
    searches: list[SeenSearch]
    remark: str = ""
    """How the board is given, if that is not how the user said."""


def _tree(program: Program) -> ast.Module:
    with suppress(SyntaxError, ValueError):
        return ast.parse(source_of(program.script[0]) if program.script else "")
    return ast.Module([], [])


def goal_of(program: Program, given: Mapping[str, str]) -> Board:
    """Give the goal that was set, or else the one that the program's source has."""
    goal, shape = given.get("goal", ""), read_shape(given.get("size", "3x3"))
    if program.judge:
        judge = JUDGES[program.judge]
        return read_goal(judge.goal or goal, judge.shape or shape)
    tiles = dict.fromkeys(board for _, board in literals_in(_tree(program)))
    squares = [
        Board(Shape(side, side), one) for one in tiles if (side := isqrt(len(one))) ** 2 == len(one) > 4
    ]
    written = [board for board in squares if "size" not in given or board.shape == shape]
    usual = [board for board in written if board in named_goals(board.shape).values()]
    if goal or not (usual or (len(written) == 1 and program.is_fed)):
        return read_goal(goal, written[0].shape if written else shape)
    return (usual or written)[0]


def trial_puzzle(goal: Board) -> Puzzle:
    return Puzzle(wander(goal, _TRIAL_MOVES, Random(3)), goal)


def _tried(program: Program, puzzle: Puzzle) -> WayIn:
    seconds = min(program.seconds or _TRIAL_SECONDS, _TRIAL_SECONDS)
    watched = program._replace(seconds=seconds, template=program.template or "").run(puzzle, _BRIEFLY)
    searches = searches_in(watched.log, lambda shape: puzzle.goal if shape == puzzle.shape else None)
    return WayIn(program, puzzle, watched, [search for search in searches if search.puzzle == puzzle])


def _answers(entry: WayIn) -> bool:
    task = finish(task_for(entry.trial, Options("bfs")))
    said = read_answer(task, answer_texts(entry.watched, next(iter(entry.searches), None)))[0].said
    return entry.watched.ended == "returned" and (
        said.moves is not None or bool(said.lengths or said.numbers)
    )


def way_in(program: Program, given: Mapping[str, str], own_run: Watched | None = None) -> WayIn:
    """Find how a board reaches the program. `own_run` is a run of it as it is, if there has been one."""
    puzzle = trial_puzzle(goal_of(program, given))
    if program.is_fed:
        first = _tried(program, puzzle)
        if first.searches or program.judge or first.watched.ended != "error":
            return first
        return _first_that_works(_respelt(program), puzzle, program) or first
    if not program.script:
        raise InputError(
            "Say how a board reaches the program: --judge, or {start} in --input or in the command."
        )
    own_run = own_run or _tried(program, puzzle).watched
    searches = searches_in(
        own_run.log, lambda shape: read_goal(given["goal"], shape) if "goal" in given else None
    )
    own = searches[0].puzzle if searches else unsearched_puzzle(own_run.log, lambda shape: None)
    if own and searches:
        puzzle = trial_puzzle(own.goal)
    method = parse_options(given, puzzle.shape)
    if (
        own
        and own.start.tiles in own_run.log.written
        and own.start != own.goal
        and (searches or own_run.finished.output)
    ):
        entry = _tried(program._replace(own_start=own.start), puzzle)
        if entry.searches or searches:
            return entry
        return _first_that_works(_other_ways(program, own_run, None, method), puzzle, program) or entry
    if entry := _first_that_works(_other_ways(program, own_run, own, method), puzzle, program):
        return entry
    raise InputError(obstacle(program, own_run, own if searches else None))


def _first_that_works(programs: Iterator[Program], puzzle: Puzzle, as_given: Program) -> WayIn | None:
    searching = []
    for program in islice(programs, _MOST_TRIES):
        entry = _tried(program, puzzle)
        changed = [*program.flags, *(program.command if program.command != as_given.command else ())]
        entry = entry._replace(remark=f"The board is given with: {for_any_shell(changed)}")
        if entry.searches and (entry.watched.ended != "error"):
            return entry
        if entry.searches or (not program.script and _answers(entry)):
            searching.append(entry)
    return next(iter(searching), None)


def _with_each_blank(program: Program) -> Iterator[Program]:
    constants = {str(node.value) for node in ast.walk(_tree(program)) if isinstance(node, ast.Constant)}
    marks = [
        mark for mark in _BLANKS if not program.script or mark.removeprefix("-1") in constants or mark == "-1"
    ]
    return (program._replace(blank=mark) for mark in marks if not program.blank)


def _respelt(program: Program) -> Iterator[Program]:
    if "{start}" in program.command:
        yield program._replace(command=[word.replace("{start}", "{start:tiles}") for word in program.command])
    yield from _with_each_blank(program)


def _other_ways(program: Program, own_run: Watched, own: Puzzle | None, method: Options) -> Iterator[Program]:
    source, error = source_of(program.script[0]), own_run.error or ""
    for word in program.script[1:]:
        if own and Path(word).is_file() and _holds(Path(word), own.start):
            filed = program._replace(
                command=["{start:file}" if one == word else one for one in program.command]
            )
            yield from (filed, *_with_each_blank(filed))
    if "EOFError" in error or ("stdin" in source and error):
        typed = [program._replace(template=f"{one}\n{one.replace('start', 'goal')}") for one in _TYPED]
        yield from typed
        yield from (spelt for one in typed for spelt in _with_each_blank(one))
    if "argv" in source and not program.script[1:]:
        yield from (program._replace(command=[*program.command, word]) for word in _PASSED)
    if not program.call:
        yield from (program._replace(call=call) for call in likely_calls(_tree(program), method))


def _holds(file: Path, board: Board) -> bool:
    boards = find_printed(file.read_text(errors="replace")[:1000], board.shape).boards
    return [printed.tiles for printed in boards] == [board.tiles]


def obstacle(program: Program, watched: Watched, own: Puzzle | None = None) -> str:
    """Say why no search of the program can be seen or steered, and what to do about it."""
    name, error = program.script[0], watched.error or ""
    if own:
        return (
            f"The program's start, {own.start}, is not written in {name}, so no other can take its place. Say "
            'where a board goes: in --input "{start}", in an argument as {start} or {start:file}, or in '
            '--call "solve({start})".'
        )
    if broken := _broken_board(_tree(program)):
        return broken
    if "EOFError" in error:
        return 'The program waits for input. Give it with --input, such as --input "2\\n{start:rows}".'
    if missing := re.search(r"No module named '(\w+)", error):
        return f"The program needs {missing[1]}. Install it in the environment that `python` runs in."
    if error:
        file, _, line = watched.log.event("crash") or (None, None, None)
        where = f" on line {line} of {Path(file).name}" if file else ""
        return f"The program ends{where} before any search is seen. {error}"
    if len(watched.log.calls) <= 2 and not watched.finished.output and not program.call:
        return f'{name} only defines things. Say what to call, such as --call "solve({{start}})".'
    return NO_SEARCH


def _broken_board(tree: ast.Module) -> str | None:
    """Find a literal that is a board but for one tile."""
    for node in ast.walk(tree):
        with suppress(ValueError, TypeError):
            items = ast.literal_eval(node) if isinstance(node, ast.List | ast.Tuple) else ()
            cells = [cell for item in items for cell in (item if isinstance(item, list | tuple) else [item])]
            side, tiles = isqrt(len(cells)), {*cells} & {*range(len(cells))}
            if (
                side > 2
                and side * side == len(cells) == len(tiles) + 1
                and all(type(cell) is int for cell in cells)
                and 0 in cells
            ):
                return f"The board on line {getattr(node, 'lineno', 0)} is no puzzle: {tile_faults(Shape(side, side), cells)}."
    return None
