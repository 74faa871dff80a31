"""The cases of tests/cases/outputs.json, through the command line."""

import json

import pytest

from tests.support import cases, run_cli


@pytest.mark.parametrize("case", cases("outputs"), ids=lambda case: case["kind"])
def test_a_case(case):
    result, expected = run_cli(*case["command"], stdin=case["stdin"]), dict(case["expect"])
    said = json.loads(result.stdout.splitlines()[0]) if result.stdout else {}
    assert result.exit_code == expected.pop("exit", result.exit_code)
    assert expected.pop("message_has", "") in result.output.lower()
    assert expected.pop("message_lacks", "\0") not in result.output
    if "verdict_in" in expected:
        assert said["verdict"] in expected.pop("verdict_in"), said
    assert {name: said.get(name) for name in expected} == expected, result.output
