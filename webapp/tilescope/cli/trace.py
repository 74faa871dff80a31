"""Writes the steps of a search for `tilescope trace`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import click

from tilescope.answers.answers import impossible
from tilescope.cli.terminal import ANSWERED, LIMIT_REACHED, Runner, write_file
from tilescope.export.steps import write_steps
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.parsing import parse_options


def write_trace(given: dict[str, str], form: str, first: int, last: int | None, output: Path | None) -> int:
    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    options = parse_options(given, puzzle.shape)
    for note in notes:
        click.echo(note, err=True)
    if not solvable(puzzle):
        click.echo(impossible(puzzle), err=True)
        return ANSWERED
    from tilescope.trace.tracing import run_cold  # Only now, so that a refusal does not wait for numba.

    limit = options.step_limit(puzzle.shape)
    trace = Runner().finish(run_cold(puzzle, replace(options, limit=min(limit, last or limit))))
    if form == "html":
        from tilescope.views.export.offline_page import search_file

        pieces: Iterable[str] = [search_file(trace, first, last)]
    else:
        pieces = write_steps(trace, form, first, last)
    write_file(pieces, output)
    if trace.summary.failure:
        click.echo(f"The search failed: {trace.summary.failure}.", err=True)
        return LIMIT_REACHED
    if trace.summary.moves is None and trace.steps != last:
        click.echo(f"The search stopped at its limit of {limit:,} steps.", err=True)
        return LIMIT_REACHED
    return ANSWERED
