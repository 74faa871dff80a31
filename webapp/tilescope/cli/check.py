"""Defines `tilescope check`, which checks a solution, or grades the traces of a class."""

import json
import sys
from pathlib import Path
from typing import BinaryIO

import click

from tilescope import limits
from tilescope.cli.flags import given_options, goal_option, output_option, search_options
from tilescope.cli.terminal import ANSWERED, WRONG, Runner, read_text
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.parsing import parse_options


@click.command()
@click.option("--start", help="A board. Without it, each trace starts from its own first board.")
@goal_option
@click.option("--moves", help="A solution: moves of the blank, or a list of boards; - reads standard input.")
@click.option(
    "--trace", "traces", multiple=True, metavar="FILE...", help="Traces: files, folders, zips or -."
)
@click.option("--seeds", metavar="FIRST-LAST", help="Grade against the exercises with these seeds.")
@click.option("--size", help="Of those exercises: rows x columns.")
@click.option("--distance", help="Of those exercises: the length of a shortest solution.")
@click.option("--vary", flag_value="1", help="Each of those exercises has a goal of its own.")
@click.option("--roster", type=click.File("rb"), help="A class list (CSV or .xlsx), for one row a student.")
@click.option("--strict", flag_value="1", help="Hold the traces to the order and tie rule that are set.")
@click.option("--ask", help="What is marked: steps, figures and moves, with commas between.")
@click.option("--points", help="What full marks are worth.")
@click.option(
    "--gradebook", type=click.Choice(["canvas", "moodle"]), help="Print the file that this site imports."
)
@click.argument("more_traces", nargs=-1, metavar="")
@search_options
@click.option("--json", "form", flag_value="json", help="Print the result as JSON, one object a line.")
@click.option("--csv", "form", flag_value="csv", help="Print the rows of --trace as CSV.")
@output_option
def check(
    moves: str | None,
    traces: tuple[str, ...],
    more_traces: tuple[str, ...],
    seeds: str | None,
    roster: BinaryIO | None,
    form: str | None,
    gradebook: str | None,
    output: Path | None,
    **values: str | None,
) -> None:
    """Check a solution, or the traces of a whole class against the method that was set."""
    if (moves is not None) == bool(traces):
        raise click.UsageError("Give either --moves or --trace.")
    if moves is not None and (values["start"] is None or more_traces or form == "csv" or output):
        raise click.UsageError("--moves needs --start, and takes no files, --csv or --output.")
    given = given_options(values)
    if moves is not None:
        raise SystemExit(_check_solution(given, moves, form == "json"))
    from tilescope.cli.grade import check_traces

    if seeds:
        first, _, last = seeds.partition("-")
        given |= {"first": first, "last": last or first}
    files = [*traces, *more_traces]
    raise SystemExit(check_traces(given, files, roster, gradebook or form or "text", output))


def _check_solution(given: dict[str, str], moves: str, as_json: bool) -> int:
    from tilescope.checker.solutions import check_moves
    from tilescope.reading.moves import read_moves

    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    cost = parse_options(given, puzzle.shape).cost
    text = read_text(sys.stdin.buffer, limits.OUTPUT) if moves == "-" else moves
    checked = Runner().finish(check_moves(puzzle, read_moves(text, puzzle), cost))
    print(json.dumps(checked.as_json()) if as_json else "\n".join(notes + checked.sentences()))
    return ANSWERED if checked.accepted else WRONG
