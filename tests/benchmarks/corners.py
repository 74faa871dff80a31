"""Every method at every size, on random boards: where is the worst gap?"""

import json
from random import Random
from urllib.parse import urlencode

from tests.benchmarks.measuring import Client, percentile, query, report, timed
from tests.servers import Server
from tests.support import HARDEST, KORF_1, puzzle_of, random_puzzle
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.shuffle import random_board, wander
from tilescope.searches.options.presets import run_values

RUNS = [
    *("bfs", "bfs-set", "bfs-hash", "dfs", "greedy", "greedy:linear-conflict", "astar", "astar:misplaced"),
    *("astar:linear-conflict", "astar:pdb", "astar:weight=2.5", "astar:ties=lifo", "astar:duplicates=keep"),
    *("idastar:limit=20000000", "idastar:pdb:limit=20000000", "iddfs:limit=20000000"),
]
FORMULAS = [
    ("max(pdb,linear_conflict)", "blank-last"),
    ("max(sum(tile*dr),sum(tile*dc*dc),manhattan)-min(euclidean,index_distance)/3", "blank-last"),
    ("nilsson/2+sum(sqrt(tile*dr+dc))", "spiral"),
]


def _size(client, shape, random):
    goal = random_puzzle(random, [shape]).goal
    puzzle = Puzzle(random_board(goal, random) if goal.shape.cells <= 16 else wander(goal, 60, random), goal)
    worst = {}
    for name in (run for run in RUNS if "pdb" not in run or goal.shape.cells <= 16):
        search = query(puzzle, **run_values(name))
        seconds = {"slowest search": client.time(f"/api/solve?{search}")}
        answer = json.loads(client.ask(f"/api/solve?{search}"))
        seconds["slowest first page"] = client.time(f"/search?{search}&step=1")
        steps = [f"{search}&step={random.randint(1, answer['steps'])}" for _ in range(20)]
        times = [
            client.time(f"/search?{step}&view={view}", fragment=True)
            for step in steps
            for view in ("tree", "map")
        ]
        seconds["slowest fragment, p95"] = percentile(times)
        seconds["slowest inspector"] = client.time(f"/search?{steps[0]}&inspect={goal}", fragment=True)
        for work, taken in seconds.items():
            worst[work] = max(worst.get(work, (0, "")), (taken, name))
    for work, (taken, name) in worst.items():
        report(f"{goal.shape}: {work} (`{name}`)", taken)
    compared = f"/compare?{query(puzzle, run=['bfs', 'astar', 'greedy', 'idastar:limit=20000000'])}"
    while b"data-pending" in client.ask(compared):
        pass
    times = [client.time(f"{compared}&step={random.randrange(10**6)}", fragment=True) for _ in range(20)]
    report(f"{goal.shape}: fragment comparing four runs, p95", percentile(times))


def _saved_files(client):
    """Each search is made first, so that only the file is timed."""
    small, large = puzzle_of(HARDEST), puzzle_of(KORF_1, "blank-first")
    for label, puzzle, run, step, aim in (
        ("3×3 A*", small, "astar", 1, "2.5 Y"),
        ("3×3 IDA*", small, "idastar", 1, "2.5 Y"),
        ("4×4 BFS, at step 900,000", large, "bfs", 900_000, "1.5 s"),
        ("4×4 A*, at step 900,000", large, "astar", 900_000, ""),
    ):
        search = query(puzzle, algorithm=run)
        client.ask(f"/api/solve?{search}")
        seconds = client.time(f"/export?format=html&{search}&step={step}")
        report(f"Save as HTML, 500 steps of a {label}", seconds, aim)


def _formulas(client):
    report("The heuristic report", client.time("/heuristics"))
    addresses = [f"/heuristics?{urlencode({'heuristic': text, 'goal': goal})}" for text, goal in FORMULAS]
    report("The same for a new formula, slowest", max(map(client.time, addresses)), "2 Y")


def run():
    later = Server()
    report("From the command to a listening server", timed(later.start), "2 s")
    later.stop()
    with Server() as server:
        client, random = Client(server.port), Random(3)
        _formulas(client)
        _saved_files(client)
        for shape in ((2, 2), (3, 3), (4, 4), (10, 10)):
            _size(client, shape, random)
