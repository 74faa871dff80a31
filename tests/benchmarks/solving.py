"""Quick solutions, the 24-puzzle, exact marks, and the commands that should be instant."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from random import Random

from tests.benchmarks.measuring import Client, query, remark, report, run_command, timed
from tests.servers import Server
from tests.support import EASY, HARDEST, KORF_1, POJ, puzzle_of, table, trace_of
from tilescope.answers.answers import solve
from tilescope.jobs.warm import warm_kernels
from tilescope.puzzle.board import Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board, wander
from tilescope.solvers.anytime import quick_solution
from tilescope.solvers.optimal import Solver
from tilescope.work import finish

QUICK = [
    ((5, 5), "blank-last", 50, "110 moves, 3 Y"),
    ((7, 7), "blank-last", 20, "295 moves, 3 Y"),
    ((10, 10), "blank-last", 10, "900 moves, 8 Y"),
    ((10, 10), "spiral", 5, ""),
    ((2, 10), "blank-last", 10, ""),
    ((3, 9), "blank-first", 10, ""),
]


def _random_puzzles(shape, goal_name, count):
    goal, random = named_goal(goal_name, Shape(*shape)), Random(2027)
    return [Puzzle(random_board(goal, random), goal) for _ in range(count)]


def quick():
    warm_kernels()
    for shape, goal, count, aim in QUICK:
        puzzles, began = _random_puzzles(shape, goal, count), time.process_time()
        brackets = [finish(quick_solution(puzzle)) for puzzle in puzzles]
        seconds = (time.process_time() - began) / count
        length = statistics.mean(len(bracket.moves) for bracket in brackets)
        bound = statistics.mean(bracket.lower_bound for bracket in brackets)
        boards = f"{count} random {Shape(*shape)}, {goal}"
        report(f"`--quick`, {boards}: mean {length:,.1f} moves, bound {bound:.0f}; CPU a board", seconds, aim)


def first_path():
    with Server() as server:
        client = Client(server.port)
        client.ask(f"/api/solve?quick=1&{query(_random_puzzles((5, 5), 'spiral', 1)[0])}")
        address = f"/solution?{query(_random_puzzles((10, 10), 'blank-first', 1)[0])}"

        def wait_for_a_path():
            while b"between" not in client.ask(address):
                pass

        report("`/solution` for a random 10×10, until it holds a path", timed(wait_for_a_path), "1 s")


def instant():
    def wall(arguments):
        command = [sys.executable, "-m", "tilescope", *arguments]
        return statistics.median(
            timed(partial(subprocess.run, command, capture_output=True)) for _ in range(5)
        )

    for label, *arguments in (
        ("`--help`", "--help"),
        ("a refusal", "solve", "--start", "1,1/2,0"),
        ("`solve`, 31 moves", "solve", "--start", HARDEST),
        ("`check`, with a detour", "check", "--start", POJ, "--moves", "ullddrurdllurdruldrud"),
    ):
        report(f"Process: {label}", wall(arguments), "0.7 Y")
    with tempfile.TemporaryDirectory() as empty:
        seconds, _ = run_command("solve", "--start", EASY, "--goal", "spiral", cache=empty)
        report("Process: `solve`, 5 moves, with an empty cache", seconds, "0.7 Y")


def marks():
    trace = trace_of(KORF_1, "blank-first", "korf")
    moves, step = trace.summary.moves, trace.steps - 1
    path = list(trace.puzzle.start.walk(moves))
    trace.standings(moves, path, trace.search.iterations[-2].first_step - 1)
    for when in ("first time", "again"):
        seconds = timed(lambda: trace.standings(moves, path, step), time.process_time)
        report(f"Exact marks for a path, 140 million steps into IDA*, {when}", seconds)
    report("Find, at the same step", timed(lambda: trace.locate(path[20], step), time.process_time))


def twenty_four():
    run_command("tables", "build", "--size", "5x5")
    goal, random = named_goal("blank-last", Shape(5, 5)), Random(2027)
    shuffled = [Puzzle(wander(goal, 130, random), goal) for _ in range(10)]
    seconds = timed(lambda: [finish(solve(puzzle, None, Solver())) for puzzle in shuffled], time.process_time)
    report("Ten 5×5 boards shuffled by 130 moves, optimally: one core, CPU", seconds)
    rows = sorted(table("korf24.tsv"), key=lambda row: int(row["nodes"]))
    if not rows:
        return remark("Korf and Felner's boards", "skipped: ../shared/data is absent")

    def solving(some, cores, clock):
        began = clock()
        for row in some:
            answer = finish(solve(puzzle_of(row["tiles"], "blank-first"), None, Solver(cores=cores)))
            assert answer.optimal and len(answer.moves) == int(row["length"]), row
        return clock() - began

    report("Korf and Felner's five easiest: one core, CPU", solving(rows[:5], 1, time.process_time), "90 Y")
    report("The same, each on two cores, wall", solving(rows[:5], 2, time.perf_counter))
    report("The next five, each on two cores, wall", solving(rows[5:10], 2, time.perf_counter), "all solved")


def run():
    for part in (instant, quick, first_path, marks, twenty_four):
        part()
