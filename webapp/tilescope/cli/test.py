"""`tilescope test`."""

import json
import textwrap
from typing import Any

import click

from tilescope.answers.judges import JUDGES
from tilescope.cli.terminal import ANSWERED, WRONG, Runner
from tilescope.errors import InputError
from tilescope.programs.feeding import Program
from tilescope.programs.testing import Outcome, Tested, run_tests
from tilescope.programs.watching import own_puzzle
from tilescope.puzzle.board import Board
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.parsing import whole_number
from tilescope.wording import plural


def _with_goal(program: Program, given: dict[str, str]) -> tuple[Program, Board]:
    goal, shape = given.get("goal", ""), read_shape(given.get("size", "3x3"))
    if program.judge:
        judge = JUDGES[program.judge]
        goal, shape = judge.goal or goal, judge.shape or shape
    elif not program.is_fed and program.is_python:
        own = own_puzzle(program.command, program.template.replace("\\n", "\n"), program.seconds)
        program, goal, shape = program._replace(own_start=own.start), goal or str(own.goal), own.shape
    elif not program.is_fed:
        raise InputError(
            "Say how a board reaches the program: --judge, or {start} in --input or in the command."
        )
    return program, read_goal(goal, shape)


def _told(program: Program, tested: Tested, outcome: Outcome) -> str:
    (start, goal), shortest = outcome.case.puzzle, outcome.case.shortest
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in tested.options.changes().items()]
    distance = "no solution" if shortest is None else plural(len(shortest), "move")
    lines = [f"{start} → {goal} ({distance}; {outcome.case.name})", outcome.fault]
    lines += ["Its output ends:", textwrap.indent(outcome.came, "  ")] if outcome.came else []
    return "\n".join([*lines, "To see it:", f"  {program.command_for(outcome.case.puzzle, flags)}"])


def _for_gradescope(program: Program, tested: Tested, summary: str) -> dict[str, Any]:
    tests = [
        {
            "name": outcome.case.name.capitalize(),
            "score": int(not outcome.fault),
            "max_score": 1,
            "status": "failed" if outcome.fault else "passed",
            "output": _told(program, tested, outcome) if outcome.fault else "",
        }
        for outcome in tested.outcomes
    ]
    return {
        "score": tested.passes,
        "output": summary,
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    }


def report_tests(program: Program, given: dict[str, str], form: str) -> int:
    try:
        program, goal = _with_goal(program, given)
    except InputError as error:
        if form == "gradescope":  # That site needs its file, whatever is handed in.
            click.echo(json.dumps({"score": 0, "output": str(error), "output_format": "text"}))
        raise
    tested = Runner().finish(run_tests(program, goal, given, whole_number(given.get("seed", "1"), "seed", 0)))
    smallest, total = tested.smallest, len(tested.outcomes)
    summary = f"{tested.passes} of {total} boards pass."
    summary += f" The smallest that fails:\n{_told(program, tested, smallest)}" if smallest else ""
    if form == "json":
        cases = [outcome.as_json() for outcome in tested.outcomes]
        result = {"passed": not smallest, "score": tested.passes / total, "cases": cases}
        click.echo(json.dumps(result | {"smallest_failure": smallest and smallest.as_json()}))
    else:
        click.echo(summary if form == "text" else json.dumps(_for_gradescope(program, tested, summary)))
    return WRONG if smallest else ANSWERED
