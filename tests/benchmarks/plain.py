"""The plain writer and the library, in CPU time within this process."""

from random import Random
from statistics import median
from time import process_time

import tilescope
from tests.benchmarks.measuring import relabelled, remark, report, timed
from tests.support import HARDEST, puzzle_of, run_of
from tilescope.searches.options.presets import run_values

SEARCHES = {
    "astar:sum(dr+dc)": "0.5 Y",
    "astar:max(misplaced,manhattan)": "0.5 Y",
    "astar:ties=low-board:undo=make:duplicates=visited": "0.5 Y",
    "astar:linear-conflict:undo=make": "0.5 Y",
    "astar:euclidean": "",
    "astar:cost=tile": "",
    "bidirectional": "",
    "rbfs": "",
    "bfs:undo=make": "3 Y",
    "bfs:duplicates=visited": "3 Y",
    "ucs:undo=make": "4 Y",
}


def manhattan(board, goal):
    home = {tile: (r, c) for r, row in enumerate(goal) for c, tile in enumerate(row)}
    cells = ((tile, r, c) for r, row in enumerate(board) for c, tile in enumerate(row) if tile)
    return sum(abs(r - home[tile][0]) + abs(c - home[tile][1]) for tile, r, c in cells)


def cpu(action, *arguments, **options):
    return median(timed(lambda: action(*arguments, **options), process_time) for _ in range(3))


def run():
    hardest = puzzle_of(HARDEST)
    for name, aim in SEARCHES.items():
        report(f"31 moves, recorded: `{name}`", cpu(run_of, hardest, **run_values(name)), aim)
    start, goal = map(str, relabelled(hardest, Random(1)))
    tilescope.search(start, goal, algorithm="bfs")
    report("Library: `solve`, 31 moves", cpu(tilescope.solve, start, goal))
    report("Library: `search` by BFS, 181,439 steps", cpu(tilescope.search, start, goal, algorithm="bfs"))
    report(
        "Library: A* with Manhattan as a Python function",
        cpu(tilescope.search, start, goal, heuristic=manhattan),
    )
    long, short = tilescope.search(start, goal, algorithm="bfs"), tilescope.search("283164705", "spiral")
    report("Library: one step of that BFS", cpu(long.__getitem__, 90_000))
    report("Library: its 181,439 rows", cpu(long.rows))
    for name, search in (("6 steps", short), ("181,439 steps", long)):
        report(f"Library: a notebook's player, {name}", cpu(search._repr_html_))
        remark("Its size", f"{len(search._repr_html_().encode()) / 1000:,.0f} kB")
