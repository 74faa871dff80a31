"""Figures that others have published, and the counters that the interface promises."""

import numpy as np
import pytest

from tests.support import (
    DATA,
    EASY,
    HARDEST,
    POJ,
    follows_to_goal,
    get_json,
    needs_data,
    puzzle_of,
    table,
    trace_of,
)
from tilescope.answers.answers import solve
from tilescope.solvers.distances import Distances
from tilescope.solvers.optimal import Solver
from tilescope.work import finish

KORF = table("korf100.tsv")
LONG_FILES = ("puzzle4x4-78.txt", "puzzle4x4-80.txt")


def slow_unless(quick, value, name):
    return pytest.param(value, id=name, marks=[] if quick else [pytest.mark.exhaustive])


@pytest.mark.parametrize(
    ("start", "goal", "length", "counters"),
    [
        ("1,2,3/8,0,4/7,6,5", "1,2,3/7,8,4/0,6,5", 2, [(11, 10, 18), (3, 2, 7), (3, 2, 6)]),
        (EASY, "spiral", 5, [(35, 34, 62), (6, 5, 12), (6, 5, 7)]),
        (POJ, "", 19, [(31873, 31872, 55125), (315, 314, 533), (920, 919, 1573)]),
        (HARDEST, "", 31, [(181439, 181438, 302400), (6745, 6744, 11006), (14196, 14195, 22804)]),
        (HARDEST, HARDEST, 0, [(1, 0, 1)] * 3),
    ],
)
def test_counters(client, start, goal, length, counters):
    for algorithm, expected in zip(("bfs", "astar", "idastar"), counters, strict=True):
        answer = get_json(client, "/api/solve", start=start, goal=goal, algorithm=algorithm)
        assert (answer["steps"], answer["expanded"], answer["generated"]) == expected
        assert (answer["status"], answer["length"], answer["optimal"]) == ("solved", length, True)
        assert follows_to_goal(puzzle_of(start, goal), answer["moves"])


@pytest.mark.parametrize(("ties", "expanded"), [("low-g", 21197), ("fifo", 20290), ("lifo", 6896)])
def test_ties(ties, expanded):
    assert trace_of(HARDEST, run=f"astar:ties={ties}").summary.expanded == expanded


@pytest.mark.parametrize(
    ("start", "bfs", "dfs"),
    [
        ("1,2,5/3,4,0/6,7,8", (10, 3), (181437, 3)),
        ("6,1,8/4,0,2/7,3,5", (54094, 20), (51015, 46142)),
        ("8,6,4/2,1,3/5,7,0", (166786, 26), (9869, 9612)),
    ],
)
def test_columbia_assignment(start, bfs, dfs):
    for run, expected in (("bfs", bfs), ("dfs", dfs)):
        summary = trace_of(start, "blank-first", run).summary
        assert (summary.expanded, len(summary.moves)) == expected


def test_states_at_each_distance_are_oeis_a089473():
    counts = np.bincount(Distances(puzzle_of(HARDEST).goal).depths).tolist()
    assert counts[:12] == [1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396]
    assert counts[24:] == [24047, 15578, 14560, 6274, 3910, 760, 221, 2]


@pytest.mark.parametrize(
    ("start", "length"), [("0,3/2,1", 6), ("4,5,0/1,2,3", 21), ("0,7,2,1/4,3,6,5", 36), (HARDEST, 31)]
)
@pytest.mark.parametrize("options", [{}, {"algorithm": "bfs"}, {"algorithm": "idastar", "heuristic": "pdb"}])
def test_hardest_boards_of_oeis_a151944(client, start, length, options):
    assert get_json(client, "/api/solve", start=start, **options)["length"] == length


def test_russell_and_norvigs_board():
    for heuristic, h in (("misplaced", 8), ("manhattan", 18)):
        trace = trace_of("7,2,4/5,0,6/8,3,1", "blank-first", f"astar:{heuristic}")
        assert (trace.frame(1).node.h, len(trace.summary.moves)) == (h, 26)


@pytest.mark.parametrize(
    ("start", "goal", "right", "faulty", "wrong"),
    [
        ("1,6,2/4,8,0/7,3,5", "", 11, {"duplicates": "first"}, 13),
        ("1,5,2/4,0,8/7,6,3", "", 8, {"preset": "poj1077"}, 12),
        ("7,6,3/5,0,8/2,4,1", "spiral", 24, {"heuristic": "misplaced-with-blank", "duplicates": "first"}, 26),
    ],
)
def test_usual_faults_are_reproduced_and_never_called_optimal(client, start, goal, right, faulty, wrong):
    assert get_json(client, "/api/solve", start=start, goal=goal, algorithm="astar")["length"] == right
    answer = get_json(client, "/api/solve", start=start, goal=goal, **faulty)
    assert (answer["length"], answer["optimal"], answer["optimal_length"]) == (wrong, False, right)


def test_linear_conflict_does_not_count_every_reversed_pair(client):
    assert (
        get_json(client, "/api/solve", start="3,8,1/6,5,4/0,2,7", heuristic="linear-conflict")["length"] == 26
    )


@pytest.mark.parametrize(
    ("start", "goal", "reachable"),
    [
        ("1,0,3/2,4,5/6,7,8", "", ["spiral"]),
        ("0,1/3,2", "blank-first", ["blank-last", "spiral"]),
        ("1,3,4/8,0,2/7,6,5", "", ["spiral"]),
        ("1,2,3,7/12,8,15,4/13,10,11,5/9,6,14,0", "", ["blank-first"]),
    ],
)
def test_unsolvable_boards(client, start, goal, reachable):
    answer = get_json(client, "/api/solve", start=start, goal=goal, algorithm="bfs")
    assert (answer["status"], answer["moves"], answer["reachable_goals"]) == ("unsolvable", None, reachable)


def shortest(puzzle):
    answer = finish(solve(puzzle, None, Solver()))
    if answer.status != "solved":
        return answer.status
    assert answer.optimal and follows_to_goal(puzzle, answer.moves)
    return str(len(answer.moves))


@needs_data
def test_korfs_hundred_lengths():
    assert [shortest(puzzle_of(row["tiles"], "blank-first")) for row in KORF] == [
        row["optimal"] for row in KORF
    ]


@needs_data
@pytest.mark.parametrize("row", [slow_unless(int(row["generated"]) < 3e6, row, row["id"]) for row in KORF])
def test_korfs_node_counts(row):
    summary = trace_of(row["tiles"], "blank-first", "korf").summary
    assert (summary.generated, len(summary.moves)) == (int(row["generated"]), int(row["optimal"]))


@needs_data
@pytest.mark.parametrize(
    "row", [slow_unless(row["file"] not in LONG_FILES, row, row["file"]) for row in table("princeton.tsv")]
)
def test_princeton_files(row):
    assert shortest(puzzle_of((DATA / "princeton" / row["file"]).read_text())) == row["optimal"]


@needs_data
@pytest.mark.parametrize(
    ("name", "expected"),
    [("sample3.txt", "22"), ("u3.txt", "unsolvable"), ("sample4_70.txt", "24"), ("snail.4.solvable", "0")],
)
def test_spiral_files(name, expected):
    assert shortest(puzzle_of((DATA / "spiral" / name).read_text(), "spiral")) == expected
