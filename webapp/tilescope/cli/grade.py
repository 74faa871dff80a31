"""Grades files of traces for `tilescope check --trace`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import click

from tilescope import limits
from tilescope.cli.terminal import ANSWERED, WRONG, Runner, read_text, write_file, write_table
from tilescope.course import grading
from tilescope.course.assignment import read_assignment
from tilescope.course.gradebooks import GRADEBOOKS, gradebook, in_points
from tilescope.course.submissions import Submission, is_clutter


def _read(name: str) -> Submission:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(limits.OUTPUT.most)
    except OSError as error:
        return Submission(name, fault=f"{error.strerror}.")
    if len(data) == limits.OUTPUT.most:
        data = data[: data.rfind(b"\n")]
        click.echo(f"Only the first {limits.OUTPUT.most // 10**6} MB of {name} are judged.", err=True)
    return Submission("stdin" if name == "-" else name, data)


def _files(names: Sequence[str]) -> Iterator[Submission]:
    for name in names:
        if name != "-" and Path(name).is_dir():
            inside = sorted(path for path in Path(name).rglob("*") if path.is_file())
            yield from (
                _read(str(path)) for path in inside if not is_clutter(path.relative_to(name).as_posix())
            )
        else:
            yield _read(name)


def check_traces(
    given: Mapping[str, str], names: Sequence[str], roster: BinaryIO | None, form: str, output: Path | None
) -> int:
    assignment = read_assignment(given, read_text(roster) if roster else None)
    if assignment.roster:
        click.echo(assignment.roster.summary, err=True)
    grades = Runner().finish(grading.grade_class(assignment, _files(names), whole=form == "json"))
    if form == "json":
        points = assignment.points
        rows = (
            grade.as_json() | ({"points": in_points(grade.score, points)} if points else {})
            for grade in grades
        )
        write_file((json.dumps(row) + "\n" for row in rows), output)
    elif form in GRADEBOOKS:
        write_table(gradebook(form, assignment.roster, grades, assignment.points), "csv", output)
    else:
        write_table(grading.grade_table(assignment, grades, is_for_terminal=form == "text"), form, output)
    return ANSWERED if {grade.outcome for grade in grades} == {"right"} else WRONG
