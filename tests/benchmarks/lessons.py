"""The lessons and the smallest examples, from a server and as a static site."""

import re
from contextlib import suppress
from tempfile import TemporaryDirectory
from time import process_time

from tests.benchmarks.measuring import Client, report, run_command
from tests.servers import Server
from tilescope.course.witnesses import smallest_showing
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.presets import parse_run
from tilescope.trace.tracing import run_search
from tilescope.views.guide.lessons import LESSONS
from tilescope.work import finish

EXAMPLES = [
    "shows=reopening&heuristic=inconsistent",
    "shows=reopening&weight=1.5",
    "shows=longer-path&weight=1.5",
    "shows=longer-path&weight=2&size=4x4",
    "shows=ties&heuristic=misplaced",
]
HARD_EXAMPLES = {
    "a guarantee rules it out": ["reopening astar", "longer-path astar:duplicates=first:ties=low-g"],
    "no board shows it": ["longer-path astar:manhattan-with-blank", "reopening astar:weight=1.1"],
    "it is rare": [
        "longer-path astar:weight=1.2",
        "reopening astar:weight=1.2",
        "longer-path rbfs:weight=1.2",
    ],
    "the search for it gives up": ["longer-path astar-cantor-as-written", "longer-path rbfs:weight=1.1"],
}


def cpu_time(example):
    trouble, method = example.split()
    goal = read_puzzle("123456780")[0].goal
    options = parse_run(method, {}, goal.shape)
    finish(run_search(Puzzle(goal, goal), options))  # Loads its kernel.
    began = process_time()
    with suppress(InputError):
        finish(smallest_showing(trouble, goal, options))
    return process_time() - began


def run():
    with Server() as server:
        client = Client(server.port)
        client.ask("/api/solve?start=867254301&algorithm=bfs")
        report("The slowest lesson, first time", max(client.time(f"/learn/{name}") for name in LESSONS))
        pages = " ".join(client.ask(f"/learn/{name}").decode() for name in LESSONS)
        figures = re.findall(r'<iframe src="([^#]+)', pages)
        for when in ("first time", "again"):
            report(f"The slowest figure, {when}", max(client.time(f"/learn/{file}") for file in figures))
        report(
            "The slowest of five smallest examples",
            max(client.time(f"/api/example?{one}") for one in EXAMPLES),
        )
    for kind, examples in HARD_EXAMPLES.items():
        report(f"The smallest example, CPU time: {kind}", max(map(cpu_time, examples)), "15 Y")
    with TemporaryDirectory() as folder:
        report("Process: `learn --output`", run_command("learn", "--output", folder)[0])
