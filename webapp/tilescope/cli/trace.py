"""Defines `tilescope trace`, which writes the steps of a search."""

from dataclasses import replace
from pathlib import Path

import click

from tilescope.cli.flags import given_options, goal_option, output_option, search_options
from tilescope.cli.terminal import LIMIT_REACHED, Runner, write_file
from tilescope.export.steps import STEP_FORMATS, write_steps
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.parsing import parse_options


@click.command()
@click.option("--start", required=True, help="A board.")
@goal_option
@search_options
@click.option(
    "--format", "form", type=click.Choice([*STEP_FORMATS, "html"]), default="csv", show_default=True
)
@click.option("--first", type=click.IntRange(1), default=1, help="The first step to write.")
@click.option("--last", type=click.IntRange(1), help="The last step to write.")
@output_option
def trace(form: str, first: int, last: int | None, output: Path | None, **values: str | None) -> None:
    """Write a search, one record a step, or as one page that plays without a server."""
    given = given_options(values)
    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    options = parse_options(given, puzzle.shape)
    for note in notes:
        click.echo(note, err=True)
    if not solvable(puzzle):
        from tilescope.answers.answers import impossible

        click.echo(impossible(puzzle), err=True)
        return
    from tilescope.trace.tracing import run_cold  # Only now, so that a refusal does not wait for numba.

    limit = options.step_limit(puzzle.shape)
    run = Runner().finish(run_cold(puzzle, replace(options, limit=min(limit, last or limit))))
    if form == "html":
        from tilescope.views.export.offline_page import search_file

        write_file([search_file(run, first, last)], output)
    else:
        write_file(write_steps(run, form, first, last), output)
    if run.summary.failure:
        click.echo(f"The search failed: {run.summary.failure}.", err=True)
        raise SystemExit(LIMIT_REACHED)
    if run.summary.moves is None and run.steps != last:
        click.echo(f"The search stopped at its limit of {limit:,} steps.", err=True)
        raise SystemExit(LIMIT_REACHED)
