"""The table for lab reports."""

import csv
from xml.etree import ElementTree

import pytest

from tests.support import HARDEST, POJ, get_json, run_cli, settled
from tilescope.export.tables import Table, as_latex, as_markdown

BOARDS = f"{POJ}\n{HARDEST}\n1,0,3/2,4,5/6,7,8"
RUNS = ["bfs", "astar", "idastar"]


def lab(client, **query):
    return settled(lambda: client.get("/lab", query_string={"start": BOARDS, "run": RUNS} | query))


def test_the_table_has_the_documented_counters(client):
    rows = list(csv.DictReader(lab(client, format="csv").text.splitlines()))
    assert [(row["length"], row["expanded"], row["generated"]) for row in rows[:6]] == [
        ("19", "31872", "55125"),
        ("19", "314", "533"),
        ("19", "919", "1573"),
        ("31", "181438", "302400"),
        ("31", "6744", "11006"),
        ("31", "14195", "22804"),
    ]
    solved = get_json(client, "/api/solve", start=POJ, algorithm="astar")
    assert (int(rows[1]["largest_frontier"]), int(rows[1]["deepest_node"])) == (
        solved["max_frontier"],
        solved["max_depth"],
    )
    assert [row["result"] for row in rows] == ["optimal"] * 6 + ["unsolvable"]


def test_a_run_that_does_not_finish_says_so(client):
    text = lab(
        client, start=POJ, run="astar:limit=5 hill-climbing greedy ucs:cost=tile:limit=9", format="csv"
    ).text
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["result"] for row in rows] == [
        "stopped at its limit",
        "failed",
        "solved",
        "stopped at its limit",
    ]
    assert rows[0]["length"] == "" and rows[2]["cost"] == rows[2]["length"]


@pytest.mark.parametrize("form", ["csv", "markdown", "latex"])
def test_the_command_prints_what_the_page_gives(client, form, tmp_path):
    runs = [word for run in RUNS for word in ("--run", run)]
    printed = run_cli("lab", *runs, "--format", form, "--plots", str(tmp_path), stdin=BOARDS)
    assert printed.stdout.splitlines() == lab(client, format=form).data.decode("utf-8-sig").splitlines()
    plot = (tmp_path / "generated.svg").read_text("utf-8")
    assert plot == lab(client, format="svg", plot="generated").text
    assert "IDA* · Manhattan" in "".join(ElementTree.fromstring(plot).itertext())


def test_signs_are_escaped_for_each_format():
    table = Table(["Method", "Nodes"], [["A* · a_b|50%", 1200]])
    assert as_markdown(table).splitlines()[1:] == [
        "| --------------- | ----: |",
        r"| A\* · a\_b\|50% | 1,200 |",
    ]
    assert r"A* $\cdot$ a\_b|50\% & 1,200 \tabularnewline" in as_latex(table)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"start": f"{POJ}\n" * 41, "goal": "blank-last"}, "limit of 40"),
        ({"run": ["astar"] * 9}, "limit of 8"),
        ({"run": "quick"}, "Algorithm must be"),
        ({"start": "1,2,3/4,5,6/7,7,0"}, "7 appears twice"),
    ],
)
def test_bad_input_is_named_and_stays(client, query, said):
    response = lab(client, **query)
    assert response.status_code == 400 and said in response.text
    assert query.get("start", BOARDS) in response.text


def test_two_boards_are_two_rows_and_a_formula_may_hold_spaces(client):
    query = {
        "start": "413026758\n867254301",
        "run": "bfs  astar:max(manhattan, misplaced) + 0",
        "format": "csv",
    }
    rows = list(csv.DictReader(settled(lambda: client.get("/lab", query_string=query)).text.splitlines()))
    assert [row["length"] for row in rows] == ["5", "5", "31", "31"]
