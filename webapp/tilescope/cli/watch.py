"""Prints the verdict of `tilescope watch`, and saves or serves its page."""

import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from tilescope.cli.terminal import Runner, write_file
from tilescope.errors import InputError
from tilescope.programs.feeding import Program
from tilescope.programs.judging import Judged
from tilescope.programs.own_search import SECONDS, run_and_judge
from tilescope.programs.showing import options_for
from tilescope.puzzle.parity import solvable
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.presets import run_text
from tilescope.trace.tracing import run_search
from tilescope.wording import plural


def watch_and_judge(
    program: Program, given: Mapping[str, str], as_json: bool, number: int | None
) -> tuple[list[Judged], int]:
    """Print the verdict on each search. Return them all, with the index of the one that counts."""
    if not program.script:
        raise InputError(
            "Only a Python file or a notebook can be watched. `tilescope test` takes any program."
        )
    may_type = sys.stdin.isatty() and program.template is None
    program = program._replace(seconds=program.seconds or (None if may_type else SECONDS))
    runs_again = program.is_fed or "start" in given
    if runs_again and program.template is None and not may_type:
        # Piped input can be read only once, so it is kept for every run.
        program = program._replace(template=sys.stdin.read())
    echo = (sys.stderr if as_json else sys.stdout).buffer
    judged, index = Runner().finish(run_and_judge(program, given, echo, partial(click.echo, err=True)))
    if number and number > len(judged):
        raise InputError(f"The program makes only {plural(len(judged), 'search', 'searches')}.")
    index = number - 1 if number else index
    if as_json:
        call = {"call": judged[index].watched.call or None, "searches": len(judged)}
        click.echo(json.dumps(judged[index].as_json() | call))
    else:
        _print_verdicts(judged)
    return judged, index


def _print_verdicts(judged: list[Judged]) -> None:
    for count, one in enumerate(judged, 1):
        title = f"Search {count} of {len(judged)}" if len(judged) > 1 else "Its search"
        start, goal = one.findings.puzzle
        location = one.analysis and one.analysis.taking_location
        where = f" ({Path(location.file).name}, line {location.line})" if location else ""
        click.echo(f"\n{title}: {start} → {goal}{where}\n{one.message}")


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
