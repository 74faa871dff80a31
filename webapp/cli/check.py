"""`tilescope check`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from webapp.cli.terminal import ANSWERED, WRONG, Runner, read_text
from webapp.puzzle.moves import read_moves
from webapp.puzzle.puzzles import read_puzzle
from webapp.study import grading
from webapp.study.check_moves import check_moves
from webapp.study.submissions import CLASS_BYTES, Submission, is_clutter, unpack
from webapp.study.tables import as_csv, as_text


def check_solution(start: str, goal: str, moves: str, as_json: bool) -> int:
    puzzle, notes = read_puzzle(start, goal)
    text = read_text(sys.stdin.buffer) if moves == "-" else moves
    check = Runner().finish(check_moves(puzzle, read_moves(text, puzzle.start)))
    print(json.dumps(check.as_json()) if as_json else "\n".join(notes + check.sentences()))
    return ANSWERED if check.accepted else WRONG


def _read(name: str) -> Submission:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(CLASS_BYTES.most + 1)
    except OSError as error:
        return Submission(name, fault=f"{error.strerror}.")
    if len(data) > CLASS_BYTES.most:
        return Submission(name, fault=f"This file alone is past the limit of {CLASS_BYTES.most:,} bytes.")
    return Submission(name, data)


def _files(names: Sequence[str]) -> Iterator[Submission]:
    for name in names:
        if name != "-" and Path(name).is_dir():
            inside = sorted(path for path in Path(name).rglob("*") if path.is_file())
            yield from (_read(str(path)) for path in inside if not is_clutter(path.as_posix()))
        else:
            yield _read(name)


def check_traces(given: Mapping[str, str], names: Sequence[str], form: str) -> int:
    assignment, runner = grading.read_assignment(given), Runner()
    if form == "json":
        outcomes = set()
        for submission in unpack(_files(names)):
            marked = runner.finish(grading.mark(assignment, submission))
            outcomes.add(marked.outcome)
            print(json.dumps(marked.as_json()))
    else:
        grades = runner.finish(grading.grade_class(assignment, _files(names)))
        outcomes = {grade.outcome for grade in grades}
        write = as_csv if form == "csv" else as_text
        sys.stdout.write(write(grading.grade_table(assignment, grades)))
    return ANSWERED if outcomes == {"right"} else WRONG
