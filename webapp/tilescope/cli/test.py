"""Prints the report of `tilescope test`, for one program or for a whole assignment."""

import json
from pathlib import Path

import click

from tilescope.cli.terminal import ANSWERED, WRONG, Runner
from tilescope.errors import InputError
from tilescope.programs import reports
from tilescope.programs.assignments import read_parts, run_parts
from tilescope.programs.feeding import Program
from tilescope.programs.testing import run_tests


def report_tests(program: Program, given: dict[str, str], number: int | None, form: str) -> int:
    try:
        tested = Runner().finish(run_tests(program, given, number))
    except InputError as error:
        if form == "gradescope":  # That site needs its file, whatever is handed in.
            click.echo(json.dumps(reports.gradescope_results([], str(error))))
        raise
    if form == "text":
        click.echo(reports.as_text(tested))
    else:
        click.echo(json.dumps(reports.as_json(tested) if form == "json" else reports.for_gradescope(tested)))
    return WRONG if tested.smallest else ANSWERED


def report_assignment(file: Path, command: tuple[str, ...], seed: str | None, form: str) -> int:
    marks = Runner().finish(run_parts(read_parts(file), command, seed))
    score, total = sum(mark.score for mark in marks), sum(mark.max_score for mark in marks)
    summary = f"{score:g} of {total:g} points."
    if form == "gradescope":
        click.echo(json.dumps(reports.gradescope_results(marks, summary)))
    elif form == "json":
        parts = [mark.as_json() for mark in marks]
        click.echo(json.dumps({"passed": score == total, "score": score / total, "parts": parts}))
    else:
        for mark in marks:
            click.echo(f"{mark.name}: {mark.score:g} of {mark.max_score:g}\n{mark.output}\n")
        click.echo(summary)
    return ANSWERED if score == total else WRONG
