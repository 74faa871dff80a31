"""Small helpers that many tests use."""

import csv
import json
import re
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests import reference
from tilescope.cli.main import tilescope
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.shuffle import wander
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.heuristics import HEURISTICS
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import parse_run
from tilescope.trace.tracing import run_search
from tilescope.work import finish

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public test data is not in ../shared/data")

EASY = "2,8,3/1,6,4/7,0,5"
POJ = "2,3,4/1,5,0/7,6,8"
HARDEST = "8,6,7/2,5,4/3,0,1"
KORF_1 = "14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3"
KORF_24_38 = "10,3,24,12,0/7,8,11,14,21/22,23,2,1,9/17,18,6,20,4/13,15,5,19,16"
KORF_88 = "15,2,12,11/14,13,9,5/1,3,8,7/0,10,6,4"


def some(every, quick, slow=()):
    """The `quick` cases go to `make test`, the `slow` to `make test-slow`, the rest to `make test-all`."""

    def marked(case):
        return pytest.param(case, marks=pytest.mark.slow if case in slow else pytest.mark.exhaustive)

    return [case if case in quick else marked(case) for case in every]


def mostly_slow(every, quick):
    """Of these cases, all but the `quick` ones are left to `make test-slow`."""
    return some(every, quick, slow=every)


def cases(name):
    """Those that were made for this project, in shapes seen in course work."""
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text("utf-8"))


def table(name):
    if not DATA.is_dir():
        return []
    return list(csv.DictReader((DATA / name).read_text().splitlines(), delimiter="\t"))


def puzzle_of(start, goal=""):
    return read_puzzle(start, goal)[0]


def trace_of(start, goal="", run="astar"):
    puzzle = puzzle_of(start, goal)
    return finish(run_search(puzzle, parse_run(run, {}, puzzle.shape)))


def random_puzzle(random, shapes, most_moves=40):
    shape = Shape(*random.choice(shapes))
    goal = Board.of(shape, random.sample(range(shape.cells), shape.cells))
    return Puzzle(wander(goal, random.randint(0, most_moves), random), goal)


def random_options(random, **fixed):
    """Options that both writers cover."""
    heuristics = [name for name, row in HEURISTICS.items() if row.compiled and not name.startswith("pdb")]
    chosen = {
        "algorithm": random.choice(["astar", "bfs", "idastar", "dfs", "iddfs", "greedy"]),
        "heuristic": random.choice(heuristics),
        "weight": random.choice(["1", "1", "1.1", "1.5", "2.7", "10"]),
        "order": random.choice(list(OPTIONS["order"].choices)),
        "ties": random.choice(["low-h", "low-g", "fifo", "lifo"]),
        "goal_test": random.choice(["expand", "generate"]),
        "duplicates": random.choice(["best", "first", "keep"]),
    }
    return chosen | fixed


def any_options(random, **fixed):
    """Any valid options at all, but for the pattern databases and Nilsson's score, which ask for more."""
    chosen = {name: random.choice(list(option.choices)) for name, option in OPTIONS.items() if option.choices}
    heuristics = [name for name in HEURISTICS if not name.startswith(("pdb", "nilsson"))]
    numbers = {
        "heuristic": random.choice([*heuristics, "max(misplaced,sum(dr+dc)/2)"]),
        "weight": random.choice(["1", "1", "1", "1.5"]),
        "visited": random.choice(["auto", "auto", "ordered-set"]),
        "depth": str(random.randint(0, 8)),
        "width": str(random.randint(1, 4)),
        "seed": str(random.randint(0, 99)),
    }
    usual = {name: "" for name in ("undo", "cost", "duplicates", "ties") if random.random() < 0.6}
    return chosen | numbers | usual | fixed


def run_of(puzzle, **given):
    return finish(run_search(puzzle, parse_options({k: str(v) for k, v in given.items()}, puzzle.shape)))


def follows_to_goal(puzzle, moves):
    """Checked with the reference model's own moves."""
    tiles = tuple(puzzle.start.tiles)
    for move in moves:
        tiles = reference.slide(tiles, puzzle.shape.cols, move)
    return tiles == tuple(puzzle.goal.tiles)


def settled(ask):
    """Ask again for as long as the answer is "still running"."""
    while (response := ask()).status_code == 202:
        time.sleep(0.02)
    return response


def finished_page(client, address, **request):
    """Ask again until no part of the page is still to come, however busy the machine."""
    while b"data-pending" in (response := settled(lambda: client.get(address, **request))).data:
        time.sleep(0.02)
    return response


def get_json(client, path, **query):
    return settled(lambda: client.get(path, query_string=query)).json


def run_cli(*arguments, stdin=None):
    return CliRunner().invoke(tilescope, arguments, input=stdin, catch_exceptions=False)


def moments_of(client, query):
    """Each line that a step runs, as the code panel marks it up, with its sentence."""
    text = client.get(f"/search?{query}&code=1").text
    lines = re.findall(r"<li[^>]*>(.*)</li>", text.partition('class="listing"')[2])
    moments = json.loads(re.search(r"data-moments='(.*?)'", text)[1])
    return [(lines[line], sentence) for line, sentence, *_ in moments]
