"""Homework from the class's link to a mark, and each row of marks to its verdict."""

import html
import io
import json
import re
from pathlib import Path

import pytest

from tests.course.test_file_grading import CANVAS
from tests.course.test_scores import Sheet, replaced
from tests.support import puzzle_of, run_cli, run_of, settled
from tilescope.course.homework import NEW_ITERATION, workings

# A hand-in of the first version, which must always be read.
STORED = """Tilescope homework, version 1
Exercise: 1
Method: BFS
Start: 1,0,3/4,2,6/7,5,8
Goal: 1,2,3/4,5,6/7,8,0

1. 1,0,3/4,2,6/7,5,8 g=0
2. 1,2,3/4,0,6/7,5,8 g=1

Moves: ddr
"""


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def get(client, **query):
    return settled(lambda: client.get("/homework", query_string=query, follow_redirects=True))


def puzzle_for(client, **query):
    return puzzle_of(*re.findall(r"(?:Start|Goal): (.*)", get(client, hand_in="", **query).text))


def worked(client, algorithm="astar", **query):
    """Give the file of a student who does it all right."""
    puzzle = puzzle_for(client, algorithm=algorithm, **query)
    trace, picks, typed = run_of(puzzle, algorithm=algorithm), [], {}
    for step in range(1, trace.steps + 1):
        node = trace.frame(step).node
        if step > 1:
            waiting = workings(puzzle, trace.options, picks).waiting
            picks.append(next((one.number for one in waiting if one.board == node.board), NEW_ITERATION))
        number = workings(puzzle, trace.options, picks).taken[-1].number
        typed |= {f"{name}{number}": getattr(node, name) for name in "ghf"}
    done = {"picks": ",".join(map(str, picks)), "moves": trace.summary.moves, **typed}
    return get(client, algorithm=algorithm, hand_in="", **query, **done).text


def graded(files, *flags):
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    return [
        json.loads(line) for line in run_cli("check", *flags, "--json", "--trace", *files).stdout.splitlines()
    ]


@pytest.mark.parametrize("algorithm", ["astar", "bfs", "dfs", "idastar", "greedy", "hill-climbing"])
def test_right_homework_gets_full_marks(client, algorithm):
    (row,) = graded({"a.txt": worked(client, algorithm, student="s4101")}, "--algorithm", algorithm)
    assert (row["outcome"], row["score"], row["student"]) == ("right", 1, "s4101")


def test_each_id_has_a_puzzle_of_its_own_however_it_is_typed(client):
    assert len({puzzle_for(client, student=f"s{number}") for number in range(40)}) == 40
    assert puzzle_for(client, student=" S 41") == puzzle_for(client, student="s41")


def test_the_grader_trusts_nothing_in_the_file(client):
    text = worked(client, student="s4101")
    files = {
        "figure": text.replace("g=1 ", "g=2 ", 1),
        "other id": text.replace("s4101", "s4102"),
        "easier": worked(client, "greedy", student="s4103"),
        "newer": text.replace("version 1", "version 2"),
    }
    rows = graded(files)
    assert [row["outcome"] for row in rows] == ["wrong", "misplaced", "misplaced", "unreadable"]
    assert 0.95 < rows[0]["score"] < 1 and [row["score"] for row in rows[1:]] == [None] * 3


def test_a_copy_earns_its_sender_nothing(client):
    Path("roster.csv").write_text(CANVAS, "utf-8")
    text = worked(client, student="4101")
    rows = graded({"homework.txt": text, "birch.txt": text}, "--roster", "roster.csv")
    assert [(row["outcome"], row["score"]) for row in rows if row["file"]] == [
        ("right", 1),
        ("unmatched", None),
    ]
    assert [row["outcome"] for row in graded({"a": text, "b": text})] == ["shared", "shared"]
    Path("names.csv").write_text("Ash Amber\nBo Birch\n", "utf-8")
    rows = graded({"amber.txt": text, "birch.txt": text}, "--roster", "names.csv")
    assert [(row["outcome"], row["score"]) for row in rows] == [("shared", None)] * 2


@pytest.mark.parametrize("file", ["homework.txt", "ash amber.txt"])
def test_a_short_id_that_is_typed_in_the_homework_names_its_student(client, file):
    Path("roster.csv").write_text("Name,ID\nAsh Amber,s1\nBo Birch,s2\n", "utf-8")
    rows = graded({file: worked(client, student="s1")}, "--roster", "roster.csv")
    assert [(row["file"], row["score"]) for row in rows] == [(file, 1), ("", 0)]


def test_a_stored_hand_in_is_read():
    (row,) = graded({"a": STORED}, "--algorithm", "bfs")
    assert (row["seed"], row["steps"], row["parts"]["answer"]) == (1, 2, "right")


def test_the_page_follows_a_wrong_choice_and_tells_nothing(client):
    pages = [get(client, seed=1, pick=pick, g0=7).text for pick in (1, 2)]
    for page in pages:
        main = page.partition("<main>")[2]
        assert "from step 2" in main and 'value="7"' in main
        assert not re.search(r"href=|\bRight\b|wrong|mistake|f=\d", main)
    assert pages[0] != pages[1]


@pytest.mark.parametrize("query", [{"picks": "9"}, {"picks": "x"}, {"picks": "-1"}, {"algorithm": "rbfs"}])
def test_a_spoilt_address_is_refused(client, query):
    assert get(client, seed=1, **query).status_code == 400


@pytest.mark.parametrize("strict", [{}, {"strict": 1}])
def test_each_row_opens_on_its_own_verdict(client, strict):
    sheet = Sheet("astar", 1)
    texts = {
        "bare": [line.split()[0] for line in sheet.lines],
        "moves": [*sheet.lines, "uuuu"],
        "tile": replaced(sheet.lines, 4, sheet.lines[4].replace("3", "4", 1)),
        "headless": sheet.lines[1:],
        "ties": sheet.worked("astar", ties="low-g", order="rldu")[0],
        "copy": sheet.lines,
    }
    texts = {name: "\n".join(lines) for name, lines in texts.items()} | {"page": worked(client, student="s1")}

    def post():
        files = [(io.BytesIO(text.encode()), name) for name, text in texts.items()]
        return client.post("/grade", data={"files": files, "first": 1, "last": 1, **strict})

    rows = re.findall(r'<a href="(check[^"]+)".*?class="why">(.*?)</td>', settled(post).text, re.DOTALL)
    assert len(rows) == len(texts)
    for link, message in rows:
        opened = settled(lambda link=link: client.get(f"/{html.unescape(link)}")).text
        assert re.search(r'class="outcome[^>]*>(.*?)</p>', opened)[1] in message


def test_a_class_is_graded_on_the_usual_worksheets_when_nothing_is_set():
    lines = "\n".join(Sheet("astar", 3).lines)
    assert [(row["seed"], row["outcome"]) for row in graded({"a": lines, "b": lines})] == [(3, "shared")] * 2
