"""A roster is read as a table, a file goes only to its own student, and the marks go to the gradebook."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.course.test_file_grading import CANVAS, RIGHT, zipped
from tests.support import EASY, run_cli, settled
from tilescope.course.owners import owner_of
from tilescope.course.roster import read_roster
from tilescope.errors import InputError

TRACE = "\n".join(RIGHT)
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade),Feedback
Participant 501,Ash Amber,ash@example.org,Submitted,3.00,20.00,"Monday, 4 January 2027, 9:00 AM",Old words
Participant 502,Bo Birch,bo@example.org,Submitted,,20.00,-,
"""


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Ida Mailer\nUser Birch\n",
        "Name\nIda Mailer\nUser Birch\n",
        "CS 101, spring\n\nIda Mailer\nUser Birch\n",
        "ID,First,Last\n4101,Ida,Mailer\n4102,User,Birch\n",
        "Class list\nID;First name;Last name\n4101;Ida;Mailer\n4102;User;Birch\nTotal: 2\n",
        "Numer,Imię i nazwisko\n4101,Ida Mailer\n4102,User Birch\n",
        "Ida Mailer\t4101\tA\nUser Birch\t4102\tA\n",
        "Nombre,Apellido(s),Número de ID\nIda,Mailer,4101\nUser,Birch,4102\nClass average,,\n",
        "№;ФИО;Группа\n1;Ida Mailer;A\n2;User Birch;A\n",
        "Name,ID\nSection 1,\nIda Mailer,4101\nSection 2,\nUser Birch,4102\n",
        "Name,SID,Role\nJo Cedar,9001,Instructor\nIda Mailer,4101,Student\nUser Birch,4102,Student\n",
        "Vorname,Nachname\nIda,Mailer\nUser,Birch\n",
        'Student,ID,Q (7)\n Points Possible,,9\nIda Mailer,4101,8\nUser Birch,4102,9\n"Student, Test",9,',
    ],
)
def test_the_same_students_are_read_from_any_table(text):
    students = read_roster(text, 5).students
    assert [(student.name, student.seed) for student in students] == [("Ida Mailer", 5), ("User Birch", 6)]


def test_a_roster_may_lack_its_names_but_not_its_students():
    (student,) = read_roster("Name,ID\n,4101.0\n", 1).students
    assert (student.name, student.ids) == ("4101", ("4101",))
    with pytest.raises(InputError, match="no student"):
        read_roster("Name,ID,Section\n", 1)


def test_what_is_passed_over_is_named():
    roster = read_roster("Class list\nID,Last,First\n4101,Amber,Ash\n", 1)
    assert roster.summary == "The roster has 1 student, Amber Ash. Passed over: line 1, “Class list”."


CLASS = read_roster(
    "Name,ID,Email\nAnn Lee,4101,ann@example.org\nAnn Birch,4102,ab7@example.org\n"
    "Ann Lee Park,4103,park@example.org\nJo Cedar,4104,jcedar@example.org\n",
    1,
)


@pytest.mark.parametrize(
    ("file", "owner"),
    [
        ("4102.txt", "Ann Birch"),
        ("Ann Birch.txt", "Ann Birch"),
        ("birchann_4102_4101_trace.txt", "Ann Birch"),
        ("hw_ab7_attempt.txt", "Ann Birch"),
        ("Cedar.txt", "Jo Cedar"),
        ("cedar_hw1.txt", "Jo Cedar"),
        ("Search task_jcedar_attempt_1.txt", "Jo Cedar"),
        ("ann-lee.txt", "Ann Lee"),
        ("Ann Lee Park.txt", "Ann Lee Park"),
        ("ann.txt", None),
        ("lee.txt", None),
        ("Max Cedar.txt", None),
        ("Min Jo Cedar.txt", None),
        ("Jo Cedar homework 2.txt", "Jo Cedar"),
        ("Ann Birch 4104.txt", None),
        ("trace.txt", None),
    ],
)
def test_a_file_goes_only_to_a_student_whom_it_surely_names(file, owner):
    match = owner_of(CLASS, file)
    assert (match.owner and match.owner.name) == owner


def run(roster, files, *flags):
    Path("roster.csv").write_text(roster, "utf-8")
    Path("all.zip").write_bytes(zipped(files))
    return run_cli(
        "check", "--start", EASY, "--goal", "spiral", "--roster", "roster.csv", *flags, "--trace", "all.zip"
    )


def scores(files):
    rows = map(json.loads, run(CANVAS, files, "--json").stdout.splitlines())
    return [(row["outcome"], row["score"]) for row in rows]


def test_a_file_of_nobody_and_a_photograph_earn_no_mark_and_cost_none():
    assert scores({"4101.jpg": b"\xff\xd8\0\0", "4102.txt": TRACE, "trace.txt": TRACE}) == [
        ("unreadable", None),
        ("right", 1),
        ("missing", None),
        ("unmatched", None),
    ]


def test_what_blackboard_and_gradescope_add_says_whose_the_work_is():
    receipt = "Name: {}\nAssignment: A1\n\nSubmission Field:\n{}\n\nComments:\nNone.\n"
    attempt = "A1_u_attempt_2027-01-04-09-00-0{}.txt"
    files = {
        attempt.format(1): receipt.format(
            "Ash Ämber (aamber)", "".join(f"<p>{board}</p>" for board in RIGHT)
        ),
        attempt.format(2): receipt.format("Bo Birch (bbirch)", "There is no text for this assignment."),
        "export/submission_metadata.yml": "submission_9:\n  :submitters:\n  - :name: Cy Cedar\n",
        "export/submission_9/answer.docx": zipped(
            {"word/document2.xml": "".join(f"<w:p>{b}</w:p>" for b in RIGHT)}
        ),
    }
    assert scores(files) == [("right", 1), ("missing", 0), ("right", 1)]


def test_no_file_stops_the_class():
    assert scores({"4101.html": "<![x ", "4102.html": f"<![x ]><pre>{TRACE}</pre>"})[:2] == [
        ("unreadable", None),
        ("right", 1),
    ]


def test_canvas_gets_its_own_columns_and_this_one_mark():
    roster = CANVAS.replace("Section\n", "Section,Old quiz (12)\n").replace(",A\n", ",A,100\n")
    files = {"4101.txt": TRACE, "4102.pdf": b"%PDF-1.4"}
    assert list(
        csv.reader(io.StringIO(run(roster, files, "--gradebook", "canvas", "--points", "8").stdout))
    ) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Tilescope"],
        ["Points Possible", "", "", "", "", "8"],
        ["Ämber, Ash", "4101", "", "aamber", "A", "8"],
        ["Birch, Bo", "4102", "", "bbirch", "A", ""],
        ["Cedar, Cy", "4103", "", "ccedar", "B", "0"],
    ]
    assert "Old quiz" not in run(roster, files, "--csv").stdout


def test_moodle_gets_its_worksheet_back_with_the_grade():
    files = {"Bo Birch_502_assignsubmission_file_/a.txt": "\n".join(RIGHT[:3])}
    assert list(csv.reader(io.StringIO(run(MOODLE, files, "--gradebook", "moodle").stdout))) == [
        ["Identifier", "Full name", "Email address", "Grade", "Last modified (grade)"],
        ["Participant 501", "Ash Amber", "ash@example.org", "0", "Monday, 4 January 2027, 9:00 AM"],
        ["Participant 502", "Bo Birch", "bo@example.org", "8", "-"],
    ]


def test_the_key_and_the_grader_keep_the_roster(client):
    def post(page, **more):
        return settled(
            lambda: client.post(page, data={"roster": CANVAS, "first": 1, "last": 3, "open": 1, **more})
        ).text

    assert "Exercise 2: Birch, Bo" in post("/worksheet", key=1)
    assert all('name="roster" value="Student,ID' in post(page) for page in ("/worksheet", "/grade"))
