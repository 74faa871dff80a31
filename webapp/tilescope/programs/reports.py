"""Writes the result of a test in words, as JSON, and as Gradescope wants it."""

import textwrap
from typing import Any, NamedTuple

from tilescope.programs.outcomes import Outcome
from tilescope.programs.testing import Tested
from tilescope.wording import plural


def _describe_failure(tested: Tested, outcome: Outcome, with_command: bool = True) -> str:
    (start, goal), shortest = outcome.case.puzzle, outcome.case.shortest
    changes = tested.method.changes() if tested.method else {}
    flags = [word for name, value in changes.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    distance = "no solution" if shortest is None else plural(len(shortest), "move")
    lines = [f"{start} → {goal} ({distance}; {outcome.case.name})", outcome.message]
    if outcome.cause:
        lines.append(outcome.cause.sentence)
    if outcome.end_of_output:
        lines += ["Its output ends:", textwrap.indent(outcome.end_of_output, "  ")]
    if with_command:
        lines += ["To see it:", f"  {tested.program.command_for(outcome.case.puzzle, flags)}"]
    return "\n".join(lines)


def as_text(tested: Tested, with_command: bool = True) -> str:
    summary = f"{tested.passes} of {len(tested.outcomes)} boards pass."
    unchecked = [outcome for outcome in tested.outcomes if outcome.ruling == "unchecked"]
    if slow := sum(outcome.is_slow for outcome in unchecked):
        summary += f" On {slow} it is stopped before it ends, with nothing seen to be wrong."
    if len(unchecked) > slow:
        summary += f" On {len(unchecked) - slow}, nothing is seen to be wrong, but a part cannot be checked."
    if smallest := tested.smallest:
        which = "that fails" if smallest.ruling == "wrong" else "of them"
        summary += f" The smallest {which}:\n{_describe_failure(tested, smallest, with_command)}"
    return "\n".join([*tested.remarks, summary])


def as_json(tested: Tested) -> dict[str, Any]:
    return {
        "passed": not tested.smallest,
        "score": tested.passes / len(tested.outcomes),
        "method_checked": tested.method_checked,
        "message": as_text(tested),
        "cases": [outcome.as_json() for outcome in tested.outcomes],
        "smallest_failure": tested.smallest and tested.smallest.as_json(),
    }


class Mark(NamedTuple):
    """A mark is what one board, or one part of an assignment, has earned. Its fields are Gradescope's."""

    name: str
    score: float
    max_score: float
    output: str

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"status": "passed" if self.score == self.max_score else "failed"}


def gradescope_results(marks: list[Mark], output: str) -> dict[str, Any]:
    score, tests = round(sum(mark.score for mark in marks), 2), [mark.as_json() for mark in marks]
    formats = {"output_format": "text", "test_output_format": "text"}
    return {"score": score, "output": output, **formats, "tests": tests}


def for_gradescope(tested: Tested) -> dict[str, Any]:
    marks = []
    for outcome in tested.outcomes:
        output = "" if outcome.passed else _describe_failure(tested, outcome)
        marks.append(Mark(outcome.case.name.capitalize(), int(outcome.passed), 1, output))
    return gradescope_results(marks, as_text(tested))
