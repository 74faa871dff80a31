"""`tilescope watch`."""

import gc
import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import click

from tilescope.cli.terminal import Runner, write_file
from tilescope.errors import InputError
from tilescope.programs.calls import only_defines
from tilescope.programs.entry import goal_of, trial_puzzle, way_in
from tilescope.programs.feeding import Program
from tilescope.programs.judging import Judged, judge_all, search_for
from tilescope.programs.obstacles import obstacle
from tilescope.programs.showing import options_for
from tilescope.programs.watching import Attention, Watched
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_board, read_goal, require_shape
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.presets import run_text
from tilescope.trace.tracing import run_search
from tilescope.wording import plural

_SECONDS = 30


def _puzzle(goal: Board, given: Mapping[str, str]) -> Puzzle:
    if "start" not in given:
        return trial_puzzle(goal)
    require_shape(start := read_board(given["start"], goal.shape, "start"), goal.shape)
    return Puzzle(start, goal)


def _run(program: Program, given: Mapping[str, str], as_json: bool) -> tuple[Watched, list[Judged]]:
    """Run the program as it is. If it makes no search so, find a way to give it a board."""
    echo, own_run, puzzle = (sys.stderr if as_json else sys.stdout).buffer, None, None

    def goal_for(shape: Shape) -> Board | None:
        return puzzle.goal if puzzle else read_goal(given["goal"], shape) if "goal" in given else None

    if not program.is_fed and "start" not in given:
        own_run = program.run(_puzzle(goal_of(program, given), given), Attention(), echo)
        if judged := Runner().finish(judge_all(own_run, given, goal_for)):
            return own_run, judged
        has_run = own_run.finished.output.strip() and not own_run.error and not only_defines(program.tree)
        if has_run or own_run.stopped:
            raise InputError(obstacle(program, own_run))
    elif program.template is None and not sys.stdin.isatty():  # It runs more than once.
        program = program._replace(template=sys.stdin.read())
    entry = way_in(program, given, own_run)
    if entry.remark:
        click.echo(entry.remark, err=True)
    puzzle = _puzzle(entry.trial.goal, given)
    watched = entry.program.run(puzzle, Attention(), echo)
    if judged := Runner().finish(judge_all(watched, given, goal_for, puzzle)):
        return watched, judged
    raise InputError(obstacle(entry.program, watched))


def watch_and_judge(
    program: Program, given: Mapping[str, str], as_json: bool, number: int | None
) -> tuple[list[Judged], int]:
    """Print the verdict on each search. Return them all, with the index of the one that counts."""
    if not program.script:
        raise InputError(
            "Only a Python file or a notebook can be watched. `tilescope test` takes any program."
        )
    may_type = sys.stdin.isatty() and program.template is None
    program = program._replace(seconds=program.seconds or (None if may_type else _SECONDS))
    if "start" in given and "size" not in given:
        given = {**given, "size": "{}x{}".format(*read_board(given["start"], None, "start").shape)}
    gc.disable()  # It would go through millions of sightings again and again, and find no garbage.
    try:
        watched, judged = _run(program, given, as_json)
    finally:
        gc.freeze()
        gc.enable()
    if number and number > len(judged):
        raise InputError(f"The program makes only {plural(len(judged), 'search', 'searches')}.")
    searches = [one.books.search for one in judged if one.books]
    index = number - 1 if number else Runner().finish(search_for(watched, searches, given))
    if as_json:
        call = {"call": watched.call or None, "searches": len(judged)}
        click.echo(json.dumps(judged[index].as_json() | call))
    for count, one in enumerate([] if as_json else judged, 1):
        title = f"Search {count} of {len(judged)}" if judged[1:] else "Its search"
        start, goal = one.findings.puzzle
        site = one.books and one.books.taking_site
        place = f" ({Path(site.file).name}, line {site.line})" if site else ""
        click.echo(f"\n{title}: {start} → {goal}{place}\n{one.message}")
    return judged, index


def save(judged: Judged, path: Path) -> None:
    from tilescope.views.export.offline_page import search_file

    trace = Runner().finish(run_search(judged.findings.puzzle, options_for(judged)))
    write_file([search_file(trace, step=min(judged.opening_step, trace.steps))], path)


def serve(judged: list[Judged], index: int, open_browser: bool) -> None:
    """Serve the searches. Each becomes an algorithm of this server, so every page can show it."""
    from tilescope.cli.serve import serve_app
    from tilescope.views.common.asking import address

    pages = {}
    for count, one in enumerate(judged, 1):
        options, name, findings = options_for(one), f"program-{count}", one.findings
        ALGORITHMS[name] = options.algorithm_row
        named, step = replace(options, algorithm=name, own_algorithm=None), one.opening_step
        pages[f"Search {count}"] = address("search", findings.puzzle, named, step=step, code=1)
        correct = findings.matching[0] if findings.right and findings.matching else findings.options
        if solvable(findings.puzzle):
            pages[f"Search {count} beside a correct run"] = address(
                "compare", findings.puzzle, run=[run_text(named), run_text(correct)], step=step
            )
    serve_app("127.0.0.1", 0, open_browser, pages, pages[f"Search {index + 1}"])
