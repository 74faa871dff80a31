"""Writes the result of a test in words, as JSON, and as Gradescope wants it."""

import textwrap
from typing import Any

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
    unchecked = [outcome for outcome in tested.outcomes if outcome.standing == "unchecked"]
    if slow := sum(outcome.is_slow for outcome in unchecked):
        summary += f" On {slow} it is stopped before it ends, with nothing seen to be wrong."
    if len(unchecked) > slow:
        summary += f" On {len(unchecked) - slow}, nothing is seen to be wrong, but a part cannot be checked."
    if smallest := tested.smallest:
        which = "that fails" if smallest.standing == "wrong" else "of them"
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


def gradescope_test(name: str, score: float, most: float, output: str) -> dict[str, Any]:
    status = "passed" if score == most else "failed"
    return {"name": name, "score": score, "max_score": most, "status": status, "output": output}


def gradescope_results(tests: list[dict[str, Any]], output: str) -> dict[str, Any]:
    score = round(sum(test["score"] for test in tests), 2)
    formats = {"output_format": "text", "test_output_format": "text"}
    return {"score": score, "output": output, **formats, "tests": tests}


def for_gradescope(tested: Tested) -> dict[str, Any]:
    tests = []
    for outcome in tested.outcomes:
        output = "" if outcome.passed else _describe_failure(tested, outcome)
        tests.append(gradescope_test(outcome.case.name.capitalize(), int(outcome.passed), 1, output))
    return gradescope_results(tests, as_text(tested))
