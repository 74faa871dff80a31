"""The manual's examples run, and it names everything that there is."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, settled
from tilescope import limits
from tilescope.answers.judges import JUDGES
from tilescope.cli.main import tilescope
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.presets import PRESETS

PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
MANUAL = "\n".join(PAGES.values())


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("example", [one for block in blocks("console") for one in block.split("$ ")[1:]])
def test_commands_print_what_the_manual_says(example):
    command, printed = example.split("\n", 1)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert result.stdout == printed


@pytest.mark.parametrize("example", blocks("http"))
def test_requests_answer_what_the_manual_says(client, example):
    request, shown = example.split("\n\n")
    method, address, *body = request.split()
    form = {"data": body[0], "content_type": "application/x-www-form-urlencoded"} if body else {}
    assert settled(lambda: client.open(address, method=method, **form)).json == json.loads(shown)


@pytest.mark.parametrize("address", re.findall(r"`(/\w+\?[^`…]+)`", MANUAL))
def test_addresses_open(client, address):
    with settled(lambda: client.get(address, follow_redirects=True)) as response:
        assert response.status_code == 200


def test_every_option_value_flag_and_page_is_documented(client):
    names = [*OPTIONS, *PRESETS, *JUDGES]
    names += [
        choice for name, option in OPTIONS.items() if name != "order" for choice in option.choices or ()
    ]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    commands = [*tilescope.commands.values(), *tilescope.commands["tables"].commands.values()]
    flags = {
        option.opts[0] for command in commands for option in command.params if option.name not in OPTIONS
    }
    paths = {
        rule.rule.partition("/<")[0]
        for rule in client.application.url_map.iter_rules()
        if rule.endpoint != "static"
    }
    assert [word for word in flags | paths if word[0] in "-/" and word not in MANUAL] == []


def test_the_table_of_limits_is_the_code():
    stated = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    rows = [f"| {limit.name} | {limit.most:,} {limit.unit} |" for limit in stated]
    for cells, default, most in (*limits.FRONTIER_STEPS, *limits.DEEPENING_STEPS, *limits.PLAIN_STEPS):
        rows.append(f"up to {cells} cells | {most:,} steps (default {default:,}) |")
    assert [row for row in rows if row not in MANUAL] == []


def test_python_examples_print_what_the_manual_says():
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "manual", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 10 and not failed


def test_links_lead_somewhere():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\(([^)#]+)", text)]
    assert links and [link for path, link in links if not (path.parent / link).exists()] == []
