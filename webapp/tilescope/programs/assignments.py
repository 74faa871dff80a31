"""Reads the parts of a programming assignment from its TOML file, and marks a program on each."""

from collections.abc import Sequence
from math import floor, isfinite
from pathlib import Path
from typing import Any, NamedTuple

import tomli  # Gradescope's Python is older than tomllib.

from tilescope.errors import InputError
from tilescope.programs.feeding import SECONDS_A_BOARD, Program
from tilescope.programs.reports import Mark, as_text
from tilescope.programs.testing import Tested, run_tests
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.parsing import parse_options
from tilescope.work import Work

VERSION = 1
_FEEDING = ("call", "input", "blank", "answer_file", "timeout")
_KEYS = {"name", "points", "file", "goal", "size", *_FEEDING, *OPTIONS}


class AssignedPart(NamedTuple):
    name: str
    points: float
    given: dict[str, str]
    """These settings give its method, goal and seed, and say how a board reaches the program."""


def read_parts(file: Path) -> list[AssignedPart]:
    """Read the parts. What stands at the top of the file holds for each, unless it says otherwise."""
    try:
        shared = tomli.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{file} cannot be read: {error}") from None
    if shared.pop("version", None) != VERSION:
        raise InputError(
            f"{file} must begin with `version = {VERSION}`. A higher one needs a newer Tilescope."
        )
    tables = shared.pop("part", None)
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{file} has no [[part]].")
    parts = []
    for number, table in enumerate(tables, 1):
        try:
            parts.append(_part(shared | table, number))
        except InputError as error:
            raise InputError(f"{file}, part {number}: {error}") from None
    return parts


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and isfinite(value) and value > 0


def _part(table: dict[str, Any], number: int) -> AssignedPart:
    if unknown := sorted(table.keys() - _KEYS):
        raise InputError(f"`{unknown[0]}` is not known.")
    if not _is_amount(table.get("points")) or not _is_amount(table.get("timeout", 1)):
        raise InputError("`points`, and any `timeout`, must be a number above 0.")
    given = {key: str(value) for key, value in table.items()}
    goal = read_goal(given.get("goal", ""), read_shape(given.get("size", "3x3")))
    parse_options(given, goal.shape)
    return AssignedPart(given.get("name", f"Part {number}"), table["points"], given | {"goal": str(goal)})


def run_parts(parts: Sequence[AssignedPart], command: Sequence[str], seed: str | None) -> Work[list[Mark]]:
    """Mark each part by the share of its boards that pass. One that cannot be run gets 0, with the reason."""
    marks = []
    for part in parts:
        given = part.given | ({"seed": seed} if seed else {})
        program = Program(
            [_handed_in(command[0], given.get("file", "")), *command[1:]],
            given.get("input", ""),
            call=given.get("call", ""),
            blank=given.get("blank", ""),
            answer_file=given.get("answer_file", ""),
            seconds=float(given.get("timeout", SECONDS_A_BOARD)),
        )
        try:
            tested = yield from run_tests(program, given)
        except InputError as error:
            marks.append(Mark(part.name, 0, part.points, str(error)))
        else:
            marks.append(Mark(part.name, _score(tested, part.points), part.points, as_text(tested)))
    return marks


def _score(tested: Tested, points: float) -> float:
    share = tested.passes / len(tested.outcomes)
    if any(outcome.has_wrong_step for outcome in tested.outcomes):
        share /= 2  # A wrong method passes the easy boards by luck.
    return points if share == 1 else floor(100 * points * share) / 100  # Rounding never gives full marks.


def _handed_in(path: str, name: str) -> str:
    """Find the program in a folder: the file of this name, wherever it is, or else the only program there."""
    if not Path(path).is_dir():
        return path
    files = (one for one in Path(path).rglob("*") if "__MACOSX" not in one.parts)  # A Mac's zip adds these.
    programs = sorted(one for one in files if one.suffix in (".py", ".ipynb"))
    named = [one for one in programs if one.name.lower() == name.lower()]
    found = named[:1] or (programs if len(programs) == 1 else [])
    return str(found[0] if found else Path(path, name or "homework.py"))
