"""Exports, read back by readers that are not ours."""

import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from tests.support import EASY, POJ, run_cli, settled, trace_of


def export(client, **query):
    return settled(lambda: client.get("/export", query_string={"start": POJ} | query))


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "greedy"])
def test_csv_and_json_lines_agree_with_the_frames(client, algorithm):
    trace, text = trace_of(POJ, run=algorithm), export(client, algorithm=algorithm, format="csv").text
    rows = list(csv.DictReader(io.StringIO(text)))
    objects = [
        json.loads(line) for line in export(client, algorithm=algorithm, format="jsonl").text.splitlines()
    ]
    assert len(rows) == len(objects) == trace.steps
    for step, (row, record) in enumerate(zip(rows, objects, strict=True), 1):
        frame = trace.frame(step)
        assert row == {name: "" if value is None else str(value) for name, value in record.items()}
        assert (
            record.items() >= (frame.node.as_json() | {"step": step, "visited": frame.visited.size}).items()
        )
        assert record.get("frontier", frame.frontier.size) == frame.frontier.size
        if record["parent_step"]:
            assert trace.frame(record["parent_step"]).node.board.slide(record["move"]) == frame.node.board
    part = export(client, algorithm=algorithm, format="csv", first=20, last=45).text
    assert list(csv.DictReader(io.StringIO(part))) == rows[19:45]
    assert run_cli("trace", "--start", POJ, "--algorithm", algorithm).stdout_bytes.decode() == text


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_the_tree(client):
    drawn = subprocess.run(
        ["dot", "-Tjson"], input=export(client, format="dot").data, capture_output=True, check=True
    )
    graph, trace = json.loads(drawn.stdout), trace_of(POJ)
    boards = [trace.frame(int(node["name"])).node.board for node in graph["objects"]]
    assert [node["tooltip"] for node in graph["objects"]] == list(map(str, boards))
    assert len(graph["edges"]) == len(boards) - 1 == 314
    assert all(
        boards[edge["tail"]].slide(edge["label"].strip()) == boards[edge["head"]] for edge in graph["edges"]
    )


def test_the_lists_of_the_textbook_example(client):
    text = export(client, start=EASY, goal="spiral", format="markdown").text
    assert "| 0 |  | A (0+5=5) |  |" in text
    assert "| 1 | A (0+5=5) | B (1+4=5), C (1+6=7), D (1+6=7) | A |" in text
    assert "| B | `2,8,3/1,0,4/7,6,5` |" in text


@pytest.mark.parametrize("form", ["dot", "lists", "markdown"])
def test_too_much_is_refused_with_its_size_and_a_way_on(client, form):
    response = export(client, algorithm="bfs", format=form, last=40_000)
    assert response.status_code == 400
    assert "31,873 steps" in response.text and "Narrow it" in response.text


@pytest.mark.parametrize(
    "address",
    [
        *(f"/export?start={POJ}&step=9&format={form}" for form in ("tree", "map", "path")),
        *(f"/compare?start={POJ}&svg={plot}" for plot in ("expanded", "memory", "totals")),
        "/experiment?last=8&format=svg",
        "/heuristics?format=svg",
    ],
)
def test_pictures_stand_alone_on_white(client, address):
    response = settled(lambda: client.get(address))
    title, ground, *drawing = ElementTree.fromstring(response.text)
    assert (response.mimetype, ground.get("fill")) == ("image/svg+xml", "#fff")
    assert title.text and drawing
    # Slide programs read presentation attributes and little else.
    assert not any(word in response.text for word in ("var(", "<style", "class=", "style="))
