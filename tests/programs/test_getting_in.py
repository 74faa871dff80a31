"""Programs as courses set them are run unedited, or the true obstacle is named."""

import json
import sys
from pathlib import Path

import nbformat
import pytest

from tests.programs.homework import HEAP, written
from tests.programs.test_testing import tested
from tests.support import mostly_slow, run_cli

MODULE = HEAP.partition("if __name__")[0]
NEAR = "1,2,3/4,0,6/7,5,8"


def reading(expression):
    return "solve(START)", f"solve(tuple(int(tile) for tile in {expression}))"


def watched(*arguments):
    done = run_cli("watch", "--json", *arguments, stdin="")
    assert done.exit_code in (0, 1), done.output
    return json.loads(done.stdout)


# Each has the changes to a right A*, the flags in front of its file, and the arguments behind it.
WAYS = {
    "a call": ((), ["--call", "solve({start})"], []),
    "a blank that is given": (
        reading("input().replace('_', '0').split()"),
        ["--input", "{start}", "--blank", "_"],
        [],
    ),
    "a file": (reading("open(sys.argv[1]).read().split()"), [], ["{start:file}"]),
    "an argument a tile": (reading("sys.argv[1:]"), [], ["{start:tiles}"]),
    "arguments that are found": (reading("sys.argv[1:]"), [], []),
    "input that is found": (reading("input().split(',')"), [], []),
    "two readers": (reading("input() and open(0).readline().split()"), ["--input", "2\\n{start}"], []),
    "an answer in a file": (
        ("join(path))", 'join(path), file=open("a.txt", "w"))'),
        ["--answer-file", "a.txt"],
        [],
    ),
    "a question at the end": (("join(path))", 'join(path)); input("Again? ")'), [], []),
    "a goal that is worked out": (
        ("(1, 2, 3, 4, 5, 6, 7, 8, 0)", "tuple(range(9))", *reading("input().split()")),
        ["--input", "{start}"],
        [],
    ),
}


@pytest.mark.parametrize("way", mostly_slow(WAYS, quick=["a call"]))
def test_a_right_program_passes_however_it_takes_its_board(way):
    changes, flags, arguments = WAYS[way]
    said = tested("--algorithm", "astar", *flags, written("import sys" + HEAP, *changes), *arguments)
    assert said["passed"] and said["method_checked"], said["message"]


def test_a_module_is_tried_for_the_function_that_searches():
    said = watched(written(MODULE))
    assert said["call"].startswith("solve((") and said["parts"]["answer"] == "right"


def test_a_function_is_told_its_method_by_name():
    driver = """
def run_puzzle(digits, algorithm, depth_limit):
    if algorithm == "A*":
        return go(tuple(map(int, digits[:0].join(digits))))
"""
    said = watched(
        "--algorithm",
        "astar",
        written(MODULE.replace("def solve", "def go") + driver, "(start):", "(start, *, _=0):"),
    )
    assert said["complete"] and said["verdict"] != "mistake"


def test_what_a_call_returns_is_judged():
    said = watched("--start", NEAR, "--call", "solve({start})[1:]", written(MODULE))
    assert (said["parts"]["steps"], said["parts"]["answer"]) == ("right", "wrong")


def test_the_cells_of_a_notebook_run_in_order():
    cells = [
        "%matplotlib inline\n!echo hello",
        f"%%time\n{Path(written(MODULE)).read_text()}",
        "solve(START)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, "homework.ipynb")
    said = watched("homework.ipynb")
    assert said["complete"] and said["parts"]["answer"] == "right"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (
            ("(1, 5, 2, 4,", "(1, 5, 5, 4,"),
            "5 appears twice; 2 is missing",
        ),
        (("import heapq", "import heapq, no_such_thing"), "needs no_such_thing"),
        (("def solve(start):", "def solve(start)"), "ends on line 22 of homework.py"),
        (
            (
                "def solve(start):",
                "def solve(a, b, c):",
                "if __name__ ==",
                "if 0 and __name__ ==",
                "solve(START)",
                "0",
            ),
            "No search was found",
        ),
    ],
)
def test_the_true_obstacle_is_named(changes, said):
    done = run_cli("watch", "--json", "--timeout", "2", written(HEAP, *changes), stdin="")
    assert done.exit_code == 2 and said in done.output, done.output


UNSEEN = {
    "every number": "print(*range(41))",
    "a ready solver": "import tilescope; print(tilescope.solve(input()).moves or 'no solution')",
}


@pytest.mark.slow
@pytest.mark.parametrize("behind", [[], ["--", sys.executable]])
@pytest.mark.parametrize("program", UNSEEN)
def test_a_search_that_is_never_seen_earns_nothing(program, behind):
    Path("drive.py").write_text(UNSEEN[program])
    said = tested("--algorithm", "astar", "--input", "{start}", *behind, "drive.py")
    assert (said["score"], said["method_checked"]) == (0, False)


@pytest.mark.slow
def test_numbers_that_hold_the_length_among_others_are_no_answer():
    assert tested("--", "sh", "-c", "seq -s ' ' 0 40", "{start}")["score"] == 0


def test_an_h_of_ones_own_is_not_condemned_unless_another_was_set():
    file = written(
        HEAP,
        "abs(i // 3 - GOAL.index(t) // 3) + abs(i % 3 - GOAL.index(t) % 3)",
        "abs(i // 3 - GOAL.index(t) // 3)",
    )
    said = watched(file)
    assert (
        said["verdict"] == "unjudged"
        and "`estimate`" in said["message"]
        and said["parts"]["answer"] == "right"
    )
    assert watched("--heuristic", "manhattan", file)["cause"]["function"] == "estimate"
