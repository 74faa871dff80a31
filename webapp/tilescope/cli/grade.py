"""`tilescope check --trace`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from tilescope import limits
from tilescope.cli.terminal import ANSWERED, WRONG, Runner, write_file, write_table
from tilescope.course import grading
from tilescope.course.submissions import Submission, is_clutter, unpack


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
            yield from (_read(str(path)) for path in inside if not is_clutter(path.as_posix()))
        else:
            yield _read(name)


def check_traces(given: Mapping[str, str], names: Sequence[str], form: str, output: Path | None) -> int:
    assignment, runner = grading.read_assignment(given), Runner()
    outcomes = set()

    def json_lines() -> Iterator[str]:
        for submission in unpack(_files(names)):
            marked = runner.finish(grading.mark(assignment, submission))
            outcomes.add(marked.outcome)
            yield json.dumps(marked.as_json()) + "\n"

    if form == "json":
        write_file(json_lines(), output)
    else:
        grades = runner.finish(grading.grade_class(assignment, _files(names)))
        outcomes = {grade.outcome for grade in grades}
        write_table(grading.grade_table(assignment, grades), form, output)
    return ANSWERED if outcomes == {"right"} else WRONG
