"""The 15-puzzle: Korf's 100, boards that nothing was tuned to, and a run of billions of steps."""

import json
import shutil
import tempfile
import time
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import Client, percentile, query, remark, report, run_command, timed
from tests.servers import Server
from tests.support import KORF_1, KORF_88, puzzle_of, random_puzzle, table, trace_of
from tilescope.jobs.warm import warm_kernels
from tilescope.pictures.tree.node_batch import overview_batch
from tilescope.pictures.tree.tree import PictureRequest, plan_tree
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.shuffle import random_board
from tilescope.searches.cache.folder import cache_folder
from tilescope.searches.patterns.database import open_database
from tilescope.solvers.optimal import Solver
from tilescope.work import finish


def _solving_alone(puzzles):
    for puzzle in puzzles:
        finish(open_database("pdb-large", puzzle.goal))
    return min(
        timed(lambda: [finish(Solver().solve(p)) for p in puzzles], time.process_time) for _ in range(3)
    )


def _korf(rows):
    text = "\n".join(row["tiles"] for row in rows).encode()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(cache_folder() / "kernels", Path(folder) / "kernels")

        def both_ways(label, aim, prepare):
            for one_core in (True, False):
                prepare()
                wall, cpu = run_command(
                    "solve", "--goal", "blank-first", stdin=text, one_core=one_core, cache=folder
                )
                how = "one core, CPU" if one_core else "two cores, wall"
                report(f"Korf's 100, process, {label}: {how}", cpu if one_core else wall, aim * one_core)

        both_ways("no tables", "16 Y", lambda: run_command("tables", "clear", cache=folder))
        wall, cpu = run_command("tables", "build", "pdb-large", cache=folder)
        report("Process: building `pdb-large`: CPU", cpu)
        report("Process: building `pdb-large`: two cores, wall", wall)
        both_ways("tables ready", "4.7 Y", lambda: None)
    puzzles = [puzzle_of(row["tiles"], "blank-first") for row in rows]
    report("Korf's 100, tables ready, solving alone: one core, CPU", _solving_alone(puzzles), "0.47 Y")


def run():
    warm_kernels()
    random = Random(2)
    if rows := table("korf100.tsv"):
        _korf(rows)
    else:
        remark("Korf's 100", "skipped: ../shared/data is absent")
    goals = [random_puzzle(random, [(4, 4)]).goal for _ in range(100)]
    untuned = [Puzzle(random_board(goal, random), goal) for goal in goals]
    report("100 random starts with random goals, solving alone: CPU", _solving_alone(untuned))
    traces = []
    seconds = timed(lambda: traces.append(trace_of(KORF_1, "blank-first", "korf")), time.process_time)
    rate = traces[0].summary.generated / seconds / 1e6
    remark("IDA* with Manhattan, checkpoints on, one core", f"{rate:.0f} million nodes/s", "240 million")
    seconds = timed(
        lambda: overview_batch(finish(plan_tree(traces[0], PictureRequest())).tree(traces[0]), None)
    )
    report("The picture's data for that run of 140 million steps", seconds)
    with Server() as server:
        client, search = Client(server.port), query(puzzle_of(KORF_88, "blank-first"), preset="korf")
        steps = json.loads(client.ask(f"/api/solve?{search}"))["steps"]
        addresses = [
            f"/search?{search}&view={view}&step={random.randrange(steps)}" for view in ("tree", "map") * 150
        ]
        times = [client.time(address, fragment=True) for address in addresses]
        report(f"Fragment of a run of {steps / 1e9:.1f} billion steps, p95", percentile(times), "16 ms")
