"""`tilescope watch`."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from tilescope.cli.terminal import Runner, write_file
from tilescope.errors import InputError
from tilescope.programs.judging import Judged, judge_search, with_printed_moves
from tilescope.programs.replay import options_for
from tilescope.programs.watching import own_puzzle, watch_file
from tilescope.puzzle.board import Board, Shape
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_board, read_goal, require_shape
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.presets import run_text
from tilescope.trace.tracing import run_search
from tilescope.wording import plural

_SECONDS = 30


def watch_and_judge(
    command: Sequence[str], given: Mapping[str, str], seconds: float | None, as_json: bool, number: int
) -> list[Judged]:
    def goal_for(shape: Shape) -> Board | None:
        return read_goal(given["goal"], shape) if "goal" in given else None

    may_type, typed, swap = sys.stdin.isatty(), None, None
    seconds = seconds or (None if may_type else _SECONDS)
    if "start" in given:  # The program runs twice, first to show which board is its start.
        typed = "" if may_type else sys.stdin.read()
        own = own_puzzle(command, typed, seconds or _SECONDS).start
        require_shape(start := read_board(given["start"], own.shape, "start"), own.shape)
        swap = own.tiles, start.tiles
    echo = (sys.stderr if as_json else sys.stdout).buffer
    watched, finished = watch_file(command, typed, seconds, goal_for, replace=swap, echo=echo)
    if number > len(watched.require_search().searches):
        raise InputError(f"The program makes only {plural(len(watched.searches), 'search', 'searches')}.")
    judged = [Runner().finish(judge_search(search, watched, given)) for search in watched.searches]
    judged[-1] = Runner().finish(with_printed_moves(judged[-1], finished.output))
    if as_json:
        click.echo(json.dumps(judged[number - 1].as_json()))
    for count, (search, report, _) in enumerate([] if as_json else judged, 1):
        title = f"Search {count} of {len(judged)}" if judged[1:] else "Its search"
        place = f"{Path(search.code.file).name}, line {search.code.line}"
        click.echo(f"\n{title}: {search.puzzle.start} → {search.puzzle.goal} ({place})\n{report.message}")
    return judged


def save(judged: Judged, path: Path) -> None:
    from tilescope.views.export.offline_page import search_file

    trace = Runner().finish(run_search(judged.search.puzzle, Runner().finish(options_for(judged))))
    write_file([search_file(trace, step=judged.opening_step)], path)


def serve(judged: list[Judged], number: int, open_browser: bool) -> None:
    """Each search becomes an algorithm of this server, so every page can show it."""
    from tilescope.cli.serve import serve_app
    from tilescope.views.common.asking import address

    pages = {}
    for count, one in enumerate(judged, 1):
        options, name = Runner().finish(options_for(one)), f"program-{count}"
        ALGORITHMS[name] = options.algorithm_row
        puzzle, named, step = (
            one.search.puzzle,
            replace(options, algorithm=name, own_algorithm=None),
            one.opening_step,
        )
        correct = (one.report.matching or [one.report.options])[0] if one.report.right else one.report.options
        if solvable(puzzle):
            pages[f"Search {count}"] = address("search", puzzle, named, step=step)
            pages[f"Search {count} beside a correct run"] = address(
                "compare", puzzle, run=[run_text(named), run_text(correct)], step=step
            )
    if pages:
        serve_app("127.0.0.1", 0, open_browser, pages, pages.get(f"Search {number}", ""))
