"""From a worksheet, through its key, to marks."""

import csv
import io
import json
import re
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from tests.support import EASY, get_json, puzzle_of, random_puzzle, run_cli, run_of, settled, some
from tilescope.searches.algorithms import ALGORITHMS

CANVAS = """Student,ID,SIS Login ID,Section
    Points Possible,,,
"Ämber, Ash",4101,aamber,A
"Birch, Bo",4102,bbirch,A
"Cedar, Cy",4103,ccedar,B
"""
RIGHT = ["283164705", "283104765", "203184765", "023184765", "123084765", "123804765"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def key(client, **query):
    """The boards of each exercise's steps, read off the key's page."""
    page = settled(lambda: client.get("/worksheet", query_string=query | {"key": 1})).text
    articles = page.split("<article")[1:]
    cards = (re.findall(r"<small>step \d+</small>(.*?)<small>", article, re.DOTALL) for article in articles)
    return ["\n".join(re.search(r'aria-label="([^"]+)"', card)[1] for card in own) for own in cards]


def graded(files, *flags):
    for name, content in files.items():
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    done = run_cli("check", "--ask", "steps", *flags, "--json", "--trace", *files)
    assert done.exit_code < 2, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


SHEETS = [
    {"algorithm": algorithm} | more
    for more in ({}, {"vary": "1"}, {"size": "4x4"}, {"size": "2x3"}, {"distance": "14"})
    for algorithm in ALGORITHMS
]
QUICK = [SHEETS[0], {"algorithm": "dfs"}]
SLOW = [
    {"algorithm": "astar", "vary": "1"},
    {"algorithm": "idastar", "size": "4x4"},
]


@pytest.mark.parametrize("sheet", some(SHEETS, QUICK, SLOW), ids=lambda sheet: " ".join(sheet.values()))
def test_the_key_gets_full_marks(client, sheet):
    answers = key(client, first=3, last=12, **sheet)
    flags = [
        word for name, value in sheet.items() for word in ([f"--{name}", value], ["--vary"])[name == "vary"]
    ]
    rows = graded(
        {f"{at}.txt": text for at, text in enumerate(answers)}, "--seeds", "3-12", "--strict", *flags
    )
    assert [row["score"] for row in rows] == [1] * 10, [row["message"] for row in rows]
    if len(set(answers)) == 10:
        assert [(row["seed"], row["outcome"]) for row in rows] == [(seed, "right") for seed in range(3, 13)]
    if "size" not in sheet and sheet["algorithm"] in ("dfs", "bfs", "astar"):
        assert min(row["steps"] for row in rows) >= 6


def test_a_stray_file_and_a_copy_are_said_to_be(client):
    first, second = key(client, first=1, last=2)
    rows = graded({"a": first, "b": first, "c": "123456708", "d": second}, "--seeds", "1-2")
    assert [(row["outcome"], row["seed"]) for row in rows] == [
        ("shared", 1),
        ("shared", 1),
        ("misplaced", None),
        ("right", 2),
    ]
    assert "same exercise as b" in rows[0]["message"] and rows[2]["score"] == 0


def test_a_roster_gives_each_student_a_sheet_and_a_row(client):
    roster = {"roster": (io.BytesIO(CANVAS.encode()), "class.csv")}
    first, second, _ = key(client, first=1, last=3)
    assert re.findall(r"<b>(\w+, \w+)</b>", client.post("/worksheet", data=roster).text) == [
        "Ämber, Ash",
        "Birch, Bo",
        "Cedar, Cy",
    ]
    Path("class.csv").write_text(CANVAS, "utf-8")
    Path("all.zip").write_bytes(
        zipped({"amberash_4101_7_t.txt": first, "amberash_4101_8_a.py": "x", "cedarcy_4103_9_t.txt": second})
    )
    done = run_cli(
        "check", "--seeds", "1-3", "--ask", "steps", "--roster", "class.csv", "--csv", "--trace", "all.zip"
    )
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert list(rows[0])[:4] == ["Student", "ID", "SIS Login ID", "Section"] and done.exit_code == 1
    assert [(row["ID"], row["outcome"], float(row["score"])) for row in rows] == [
        ("4101", "right", 1),
        ("4102", "missing", 0),
        ("4103", "misplaced", 0),
    ]


def test_downloads_are_taken_as_they_come():
    lines = "".join(f"<p>{board[:3]}<br>{board[3:6]}<br>{board[6:]}&nbsp;</p>" for board in RIGHT)
    paragraphs = "".join(
        f"<w:p><w:r><w:t>{board[:4]}</w:t></w:r><w:r><w:t>{board[4:]}</w:t></w:r></w:p>" for board in RIGHT
    )
    from_a_mac = zipped({"AAAA.txt": "\n".join(RIGHT), "__MACOSX/._a": ""}).replace(b"AAAA", "Zoë".encode())
    site = {
        "Bo Birch_7_assignsubmission_onlinetext_/onlinetext.html": f"<html><title>2024</title>{lines}</html>",
        "a.zip": from_a_mac,
        "astar.py": f"start = '{EASY}'",
        "b.docx": zipped({"word/document.xml": paragraphs}),
        "huge.txt": " " * 10_000_001,
        "submission_metadata.yml": "x: 1",
    }
    rows = graded({"site.zip": zipped(site)}, "--start", EASY, "--goal", "spiral")
    assert [row["outcome"] for row in rows] == ["right", "right", "unreadable", "right", "unreadable"]
    assert rows[1]["file"] == "a.zip/Zoë.txt" and "is a program" in rows[2]["message"]
    each = dict.fromkeys(["a.zip", "b.zip"], zipped({"trace.txt": EASY}))
    assert [row["file"] for row in graded(each, "--start", EASY, "--goal", "spiral")] == [
        "a.zip/trace.txt",
        "b.zip/trace.txt",
    ]


def test_a_thousand_files_can_be_uploaded(client):
    def post():
        files = [(io.BytesIO(b"none"), f"{number}.txt") for number in range(1000)]
        return client.post("/grade", data={"files": files, "start": "123456708", "format": "csv"})

    with settled(post) as reply:
        assert len(reply.text.splitlines()) == 1001


def test_one_slip_costs_one_step_and_strictness_holds_the_order(client):
    puzzle = puzzle_of("152408763")

    def boards(**options):
        trace = run_of(puzzle, algorithm="bfs", **options)
        return [str(trace.frame(step).node.board) for step in range(1, trace.steps + 1)]

    right, flags = boards(), ["--start", "152408763", "--algorithm", "bfs"]
    early = [*right[:3], right[5], *right[3:5], *right[6:]]
    files = {
        "early": early,
        "half": right[: len(right) // 2 + 1],
        "other order": boards(order="rldu"),
        "start": right[:1],
    }
    files = {name: "\n".join(own) for name, own in files.items()}
    scores = [row["score"] for row in graded(files, *flags)]
    assert (
        scores[0] == round(1 - 1 / (len(right) - 1), 3) and 0.49 < scores[1] < 0.52 and scores[2:] == [1, 0]
    )
    strictly = graded(files, *flags, "--strict")[2]
    assert (strictly["outcome"], strictly["first_mistake"]) == ("wrong", 2) and strictly["score"] < 1


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_jumble_gets_a_score_and_only_right_work_gets_all(algorithm):
    random = Random(algorithm)
    puzzle = random_puzzle(random, [(3, 3)], 12)
    trace = run_of(puzzle, algorithm=algorithm, limit=30)
    boards = [trace.frame(step).node.board for step in range(1, trace.steps + 1)]
    files = {}
    for number in range(12):
        own = [*boards, boards[-1].swap(1, 2)]
        own.insert(random.randint(1, len(boards)), own.pop(random.randint(1, len(boards))))
        files[str(number)] = "\n".join(
            f"{at}. {board}" for at, board in enumerate(own[: len(boards) + number % 2], 1)
        )
    for strict in ([], ["--strict"]):
        for row in graded(
            files, "--start", str(puzzle.start), "--goal", str(puzzle.goal), "--algorithm", algorithm, *strict
        ):
            is_right = row["first_mistake"] is None and row["complete"] and row["outcome"] != "unjudged"
            assert (row["score"] == 1) == is_right, row
            assert row["outcome"] == "unjudged" if row["score"] is None else 0 <= row["score"] <= 1, row


@pytest.mark.slow
def test_a_goal_that_is_only_assumed_makes_no_work_wrong(client):
    rows = graded({str(at): text for at, text in enumerate(key(client, first=1, last=6, vary=1))})
    assert {row["outcome"] for row in rows} == {"unjudged"} and "Nothing says" in rows[0]["message"]
    assert (
        graded({"a": "\n".join(RIGHT), "b": key(client, first=1, last=1, size="4x4")[0]})[1]["outcome"]
        == "right"
    )


def test_the_sheets_the_key_and_the_grader_lead_to_each_other(client):
    page = settled(lambda: client.get("/worksheet?first=4&last=5&algorithm=bfs&vary=1&ask=steps")).text
    address = re.search(r'href="(grade\?[^"]+)"', page)[1].replace("&amp;", "&")
    assert get_json(client, "/api/exercise", seed=4, algorithm="bfs", vary=1)["start"] in page
    answer = key(client, first=4, last=5, algorithm="bfs", vary=1)[1].encode()
    assert 'name="first" class="medium" value="4"' in client.get(f"/{address}").text
    results = settled(lambda: client.post(f"/{address}", data={"files": (io.BytesIO(answer), "a.txt")})).text
    assert "1 file: 1 right" in results and "key=1" in results and "costs one step" in results


def test_a_line_that_is_left_out_or_written_twice_costs_one_step_with_figures_too(client):
    trace = run_of(puzzle_of(*get_json(client, "/api/exercise", seed=1).values()), algorithm="astar")
    nodes = [trace.frame(step).node for step in range(1, trace.steps + 1)]
    lines = [f"{node.board} g={node.g} h={node.h} f={node.f}" for node in nodes]
    files = {f"without {at}": [*lines[:at], *lines[at + 1 :]] for at in range(1, len(lines) - 2)}
    files["twice"] = [*lines[:3], *lines[2:]]
    for row in graded({name: "\n".join(own) for name, own in files.items()}, "--seeds", "1-3"):
        assert row["verdict"] == "mistake" and row["score"] >= 1 - 1.01 / (len(lines) - 2), row["file"]


@pytest.mark.parametrize("gap", ["", " ", ", ", "-", " -> ", "', '"])
def test_moves_are_checked_however_their_letters_are_parted(gap):
    files = {moves: "\n".join([*RIGHT, gap.join(moves)]) for moves in ("UULDR", "UULDL")}
    assert [row["outcome"] for row in graded(files, "--start", EASY, "--goal", "spiral")] == [
        "right",
        "wrong",
    ]


def test_the_graders_csv_serves_as_a_roster_again():
    Path("roster.csv").write_text(CANVAS)
    Path("aamber.txt").write_text("\n".join(RIGHT))
    flags = "--seeds", "1-3", "--roster", "roster.csv", "--csv", "--trace", "aamber.txt"
    Path("roster.csv").write_text(first := run_cli("check", *flags).stdout)
    assert run_cli("check", *flags).stdout == first
