"""Judging one trace, and a class of them."""

import statistics
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path
from random import Random
from urllib.request import Request, urlopen

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.benchmarks.measuring import Client, report, timed
from tests.checker.students.programs import PROGRAMS, Job
from tests.servers import Server
from tests.support import HARDEST, puzzle_of, trace_of
from tilescope.checker.printed_work import check_expansions
from tilescope.course.assignment import read_assignment
from tilescope.course.grading import grade_class
from tilescope.course.submissions import Submission
from tilescope.searches.options.options import Options
from tilescope.work import finish

PUZZLE = puzzle_of(HARDEST)
STUDENTS = [
    ("heap_of_tuples", None),
    ("game_tree", None),
    ("open_set_and_scores", None),
    ("no_memory_at_all", None),
    ("heap_of_tuples", "blank counted"),
    ("open_set_and_scores", "cheaper path ignored"),
]


def output(number):
    """200 boards of A*. Every fourth has a late slip, which keeps each version alive the longest."""
    random, (name, fault) = Random(number), STUDENTS[number % len(STUDENTS)]
    start, goal = (tuple(board.tiles) for board in PUZZLE)
    job = Job(start, goal, 3, "".join(random.sample("udlr", 4)), random, fault, most=200)
    text = job.run(PROGRAMS[name])
    if number % 4 == 0:
        boards = [board for board, _ in job.steps]
        return "\n".join(str(list(board)) for board in [*boards[:-1], boards[1]])
    return text


def grade(client, files):
    """`files` are the students' bytes by their names."""
    uploads = [FileStorage(BytesIO(data), name) for name, data in files.items()]
    boundary, body = encode_multipart({"start": HARDEST, "files": uploads})
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    while True:
        with urlopen(Request(f"http://127.0.0.1:{client.connection.port}/grade", body, headers)) as reply:
            if reply.status != 202:
                return
        time.sleep(0.1)  # As the page does.


def judging(text):
    return timed(lambda: finish(check_expansions(PUZZLE, text, Options())).as_json())


def run():
    texts = [output(number) for number in range(200)]
    times = [min(judging(text), judging(text)) for text in texts[:36]]
    report("Judge a trace of 200 boards, median", statistics.median(times), "0.5 Y")
    report("The same, slowest of 36", max(times), "0.5 Y")
    with Server() as server:
        client, forms = Client(server.port), [{"start": HARDEST, "expansions": text} for text in texts[:24]]
        for form in forms:
            client.ask("/api/check", form)
        times = [client.time("/replay", form) for form in forms]
    report("`/replay` of such a trace once judged, median", statistics.median(times), "0.7 Y")
    whole = trace_of(HARDEST, run="bfs")
    text = "\n".join(str(row[1]) for row in whole.records(1, whole.steps))
    seconds = timed(lambda: finish(check_expansions(PUZZLE, text, Options("bfs"))))
    report("Judge a BFS trace of 181,439 steps", seconds, "50 Y")
    files = {f"{number}.txt": text.encode() for number, text in enumerate(texts)}
    submissions, assignment = (
        [Submission(*file) for file in files.items()],
        read_assignment({"start": HARDEST}),
    )
    report("Grade 200 such files", timed(lambda: finish(grade_class(assignment, submissions))), "15 Y")
    with Server() as server:
        client = Client(server.port)
        client.ask("/api/check", forms[0])
        report("The same at `/grade`, with its uploads", timed(lambda: grade(client, files)), "15 Y")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (Path(folder) / name).write_bytes(data)
        command = [
            sys.executable,
            "-m",
            "tilescope",
            "check",
            "--start",
            HARDEST,
            "--json",
            "--trace",
            folder,
        ]
        began = time.perf_counter()
        printed = subprocess.run(command, capture_output=True, check=False).stdout
        wall = time.perf_counter() - began
    assert len(printed.splitlines()) == len(files)
    report("The same by `tilescope check`, whole process", wall, "15 Y")
