"""`tilescope test` passes right programs, and finds each seeded bug with no board given."""

import json
import sys

import pytest

from tests.programs.homework import HEAP, QUEUE, written
from tests.support import mostly_slow, run_cli

FROM_INPUT = "solve(START)", "solve(tuple(int(t) for t in input().replace('x', '0').split()))"
FOR_POJ = (
    '"no solution" if path is None else " ".join(path)',
    '"unsolvable" if path is None else "".join(w[0] for w in path)',
)
FIRST_PATH = " or g + 1 < best[child]", ""
BUGS = {
    "counts the blank": (" if t != 0", ""),
    "g is missing": ("(g + 1 + estimate(child)", "(estimate(child)"),
    "cheaper path": (
        *FIRST_PATH,
        "f, g, state",
        "f, _, g, state",
        "), 0, start",
        "), 0, 0, start",
        "), g + 1, child",
        "), -g, g + 1, child",
    ),
    "blank-first goal": ("GOAL.index(t)", "t"),
    "lacks the child “up”": ("z > 2)", "False)"),
    "wraps round": ("z % 3 > 0", "z > 0"),
    "h plays no part": ("(g + 1 + estimate(child)", "(g + 1"),
    "Misplaced": ("abs(i // 3 - GOAL.index(t) // 3) + abs(i % 3 - GOAL.index(t) % 3)", "(GOAL[i] != t)"),
    "IndexError": ("z < 6", "True"),
    "no solution": ("b in tiles[i:]) % 2", "b in start[i:]) % 2"),
}


def tested(*arguments):
    done = run_cli("test", "--format", "json", *arguments)
    assert done.exit_code in (0, 1), done.output
    said = json.loads(done.stdout)
    assert (
        said["passed"] == (done.exit_code == 0) == (said["score"] == 1) == (said["smallest_failure"] is None)
    )
    return said


tested.__test__ = False


@pytest.mark.parametrize("flags", mostly_slow([[], ["--algorithm", "astar", "--seed", "7"]], quick=[[]]))
def test_a_right_program_passes(flags):
    said = tested(*flags, written(HEAP))
    assert said["passed"], said["smallest_failure"]
    assert {"already solved", "next to the goal", "unsolvable"} <= {case["name"] for case in said["cases"]}


@pytest.mark.slow
def test_a_right_bfs_that_prints_only_a_length_passes():
    assert tested(written(QUEUE))["passed"]


@pytest.mark.parametrize("bug", mostly_slow(BUGS, quick=["counts the blank"]))
def test_a_seeded_bug_is_found_and_named(bug):
    said = tested("--algorithm", "astar", written(HEAP, *BUGS[bug]))
    assert not said["passed"] and any(bug in case["message"] for case in said["cases"]), said


@pytest.mark.slow
def test_the_usual_poj_program_is_caught_giving_a_longer_path():
    estimate = "abs(i // 3 - GOAL.index(t) // 3) + abs(i % 3 - GOAL.index(t) % 3)", "abs(i - GOAL.index(t))"
    command = ["--judge", "poj1077", "--", sys.executable]
    right = tested(*command, written(HEAP, *FROM_INPUT, *FOR_POJ))
    assert right["passed"] and "the deepest" in [case["name"] for case in right["cases"]]
    failure = tested(*command, written(HEAP, *FROM_INPUT, *FOR_POJ, *estimate, *FIRST_PATH))[
        "smallest_failure"
    ]
    assert "the shortest is" in failure["message"]


@pytest.mark.slow
def test_a_hang_fails_one_case_and_gradescope_gets_its_form():
    file = written(HEAP, *FROM_INPUT, "        return None", "        while True: pass")
    done = run_cli(
        "test", "--timeout", "4", "--input", "{start}", "--format", "gradescope", "--", sys.executable, file
    )
    results = json.loads(done.stdout)
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert results["score"] == sum(test["score"] for test in results["tests"]) == len(results["tests"]) - 1
    assert (
        failed["name"] == "Unsolvable"
        and "still running" in failed["output"]
        and '--input "{start}"' in failed["output"]
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--", "true"], "how a board reaches"),
        (["--", "nothing", "{start}"], "Cannot run"),
        (["--", "echo", "{start:tall}"], "not known"),
    ],
)
def test_a_wrong_call_is_explained(arguments, said):
    done = run_cli("test", *arguments)
    assert done.exit_code == 2 and said in done.output


PRINTS_STEPS = "        if state == GOAL:", '        print(state, "f =", f)\n        if state == GOAL:'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ('" ".join(word[0] for word in path)', True),
        ('" ".join(word[0] for word in reversed(path))', False),
        ('f"Solved in {len(path)} moves"', True),
        ('f"Solved in {len(path) + 1} moves"', False),
    ],
)
def test_printed_steps_do_not_hide_a_wrong_answer(answer, passes):
    file = written(HEAP, *PRINTS_STEPS, '" ".join(path)', answer)
    assert tested("--algorithm", "astar", file)["passed"] == passes


def test_watching_tells_of_moves_that_are_no_solution():
    said = json.loads(run_cli("watch", "--json", written(HEAP, "join(path)", "join(path[::-1])")).stdout)
    assert (said["verdict"], said["parts"]["steps"], said["parts"]["answer"]) == ("mistake", "right", "wrong")
