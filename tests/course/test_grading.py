"""Grading a class, on the page and in a terminal."""

import csv
import json
import zipfile
from io import BytesIO

import pytest

from tests.support import EASY, HARDEST, run_cli, settled, trace_of
from tilescope import limits
from tilescope.course.assignment import read_assignment
from tilescope.course.grading import grade_class
from tilescope.course.submissions import Submission
from tilescope.work import finish

RIGHT = "283164705\n283104765\n203184765\n023184765\n123084765\n123804765\n"
CLASS = {
    "ada.txt": RIGHT.encode(),
    "bo.txt": RIGHT[:30].encode("utf-16"),
    "cy.txt": RIGHT.replace("023184765", "230184765").encode(),
    "di.png": b"\x89PNG\r\n\x1a\n\0\0\0",
    "ed.txt": b"I ran out of time.",
    "=1+1 <b>.txt": RIGHT.encode(),
}
OUTCOMES = dict(
    zip(CLASS, ["right", "unfinished", "wrong", "unreadable", "unreadable", "right"], strict=True)
)
SET = ("--start", EASY, "--goal", "spiral")


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def upload(client, files, **form):
    def post():
        sent = [(BytesIO(data), name) for name, data in files.items()]
        return client.post("/grade", data={"start": EASY, "goal": "spiral", "files": sent} | form)

    return settled(post)


def rows_of(text):
    return {row["file"]: row for row in csv.DictReader(text.removeprefix("\ufeff").splitlines())}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in list(CLASS.items())[:-1]:
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize("files", [CLASS, {"class.zip": zipped(CLASS | {"__MACOSX/._ada.txt": b"\0"})}])
def test_each_file_gets_a_row_and_its_name_stays_text(client, files):
    rows = rows_of(upload(client, files, format="csv").text)
    assert {name.lstrip("'"): row["outcome"] for name, row in rows.items()} == OUTCOMES
    assert "'=1+1 <b>.txt" in rows and rows["cy.txt"]["first_mistake"] == "4"
    page = upload(client, files).text
    assert "6 files: 2 right, 1 unfinished, 1 wrong and 2 unreadable." in page
    assert "=1+1 &lt;b&gt;.txt" in page and "1 <b>" not in page


def test_a_bad_zip_or_member_does_not_stop_the_rest(client):
    damaged = zipped({"a.txt": RIGHT, "b.txt": RIGHT + "\n"}, zipfile.ZIP_STORED).replace(
        b"283164705", b"x" * 9, 1
    )
    files = {
        "not.zip": b"text",
        "empty.zip": zipped({}),
        "damaged.zip": damaged,
        "nested.zip": zipped({"inner.zip": zipped({"deep.zip": zipped(CLASS)})}),
        "odd.zip": zipped({"c.txt": RIGHT}, zipfile.ZIP_BZIP2),
    }
    rows = rows_of(upload(client, files, format="csv").text)
    assert [name for name, row in rows.items() if row["outcome"] != "unreadable"] == ["damaged.zip/b.txt"]
    assert {name.split("/")[-1] for name in rows} == {
        "not.zip",
        "empty.zip",
        "a.txt",
        "b.txt",
        "deep.zip",
        "c.txt",
    }


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        ({f"{n}.txt": "" for n in range(1001)}, limits.CLASS_FILES),
        (dict.fromkeys("abcdefghijk", bytes(9_999_999)), limits.CLASS_BYTES),
    ],
    ids=["count", "size"],
)
def test_a_zip_past_a_limit_is_refused(client, files, limit):
    response = upload(client, {"class.zip": zipped(files)})
    assert response.status_code == 413 and f"limit of {limit.most:,}" in response.text


def test_without_a_start_each_file_brings_its_own(client):
    files = {"a.txt": RIGHT.encode(), "b.txt": RIGHT[20:].encode(), "c.txt": b"823164705"}
    rows = rows_of(upload(client, files, start="", format="csv").text)
    assert [(row["start"], row["outcome"]) for row in rows.values()] == [
        ("", "unjudged"),
        (EASY, "right"),
        ("2,0,3/1,8,4/7,6,5", "right"),
    ]


def test_the_command_prints_an_object_for_each_file(folder):
    result = run_cli("check", *SET, "--trace", "ada.txt", "cy.txt", "absent.txt", "bo.txt", "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["file"], row["verdict"], row["first_mistake"], row["complete"]) for row in found] == [
        ("ada.txt", "same", None, True),
        ("cy.txt", "mistake", 4, True),
        ("absent.txt", "unreadable", None, False),
        ("bo.txt", "same", None, False),
    ]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--trace", "ada.txt"], 0),
        (["--trace", "ada.txt", "--algorithm", "bfs"], 1),
        (["--trace", "ada.txt", "bo.txt"], 1),
        (["--trace", "ada.txt", "--trace", "ed.txt"], 1),
        (["--trace", "ada.txt", "--moves", "uuldr"], 2),
        (["--trace", "ada.txt", "--heuristic", "nonsense"], 2),
        ([], 2),
    ],
)
def test_the_command_succeeds_only_if_all_are_right_and_complete(folder, arguments, status):
    assert run_cli("check", *SET, *arguments).exit_code == status


def test_the_command_reads_folders_and_standard_input(folder):
    assert len(rows_of(run_cli("check", *SET, "--trace", ".", "--csv").stdout)) == 5
    printed = run_cli("check", *SET, "--trace", "-", stdin=RIGHT).stdout
    assert "Score  Message\n" in printed and "Right: all 6 steps match" in printed


@pytest.mark.parametrize("listed", [7, 10, 400])
def test_missing_steps_are_counted_from_a_run_that_the_class_shares(listed):
    trace = trace_of(HARDEST)
    text = "\n".join(str(board) for _, board, *_ in trace.records(1, listed))
    (grade,) = finish(grade_class(read_assignment({"start": HARDEST}), [Submission("a", text.encode())]))
    assert grade.score == round((listed - 1) / (min(20 * listed, trace.steps) - 1), 3)
