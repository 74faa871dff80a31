import json
import signal
import subprocess
import sys
from random import Random

import pytest

from tests import reference
from tests.support import (
    DATA,
    EASY,
    HARDEST,
    KORF_1,
    KORF_88,
    POJ,
    follows_to_goal,
    needs_data,
    puzzle_of,
    run_cli,
)
from tilescope.answers.judges import JUDGES
from tilescope.puzzle.board import Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board
from tilescope.solvers import large_boards


@needs_data
@pytest.mark.parametrize("judge", JUDGES)
def test_the_judges_samples(judge):
    result = run_cli("solve", str(DATA / "judges" / f"{judge}.in"), "--judge", judge)
    assert result.stdout_bytes == (DATA / "judges" / f"{judge}.out").read_bytes()


def test_hdu3567_prints_the_alphabetically_first_path():
    goal, random = named_goal("blank-last", Shape(3, 3)), Random(1)
    distances = reference.distances(tuple(goal.tiles), 3)
    starts, expected = [random_board(goal, random) for _ in range(30)], ""
    for case, start in enumerate(starts, 1):
        tiles, moves = tuple(start.tiles), ""
        while left := distances[tiles]:
            moves += min(m for m in "udlr" if distances.get(reference.slide(tiles, 3, m)) == left - 1)
            tiles = reference.slide(tiles, 3, moves[-1])
        expected += f"Case {case}: {len(moves)}\n{moves}\n"
    lines = ["".join(map(str, board.tiles)).replace("0", "X") for start in starts for board in (start, goal)]
    assert run_cli("solve", "--judge", "hdu3567", stdin="\n".join(["30", *lines])).stdout == expected


def test_uva10181_with_a_hard_board():
    hard = "13 9 5 4\n15 6 1 8\n0 10 2 11\n14 3 7 12"
    moves = run_cli("solve", "--judge", "uva10181", stdin=f"1\n{hard}\n").stdout.strip()
    assert moves.isupper() and follows_to_goal(puzzle_of(hard), moves.lower())


@pytest.mark.parametrize(
    ("judge", "text", "printed"),
    [
        ("poj1077", "1 2 3 4 5 6 7 x 8\n2 1 3 4 5 6 7 8 x\n1 2 3\n4 5 6 7\n8 x", "r\nunsolvable\n\n"),
        ("min-steps", "1 2 3\n4 5 6\n7 8 0\n2 1 3\n4 5 6\n7 8 0", "Impossible\n"),
        ("p1379", "123804765", "0\n"),
    ],
)
def test_judges_on_edge_cases(judge, text, printed):
    result = run_cli("solve", "-", "--judge", judge, stdin=text)
    assert (result.exit_code, result.stdout, result.stderr) == (0, printed, "")


def test_a_bad_board_in_a_batch_is_named_by_line():
    result = run_cli("solve", "--judge", "poj1077", stdin="1 2 3 4 5 6 7 x 8\n" * 40 + "1 2 3 4 5 6 7 x 7\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Line 41: 7 appears twice" in result.stderr


def test_an_oversized_batch_is_refused():
    result = run_cli("solve", stdin="123456780\n" * 500_001)
    assert result.exit_code == 2 and "batch limit of 5,000,000 bytes" in result.stderr


def test_json_is_the_api_object_one_a_line(client):
    result = run_cli("solve", "--json", "--algorithm", "bfs", "--goal", "blank-last", stdin=f"{POJ}\n{EASY}")
    expected = [client.get(f"/api/solve?start={start}&algorithm=bfs").json for start in (POJ, EASY)]
    assert [json.loads(line) for line in result.stdout.splitlines()] == expected


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["solve", "--start", EASY], 0, "Impossible"),
        (["solve", "--start", POJ, "--limit", "5"], 3, "the shortest is 19"),
        (["solve", "--start", POJ, "--weight", "1.25"], 2, "in tenths"),
        (["solve", "--start", KORF_1, "--visited", "cantor"], 2, "do not fit in memory"),
        (["solve", "--start", POJ, "--limit", "99999999"], 2, "step limit of 4,000,000"),
        (["solve", "no-such-file"], 2, "No such file"),
        (["check", "--start", POJ, "--moves", "ullddrurdllurdruldr"], 0, "Correct"),
        (["check", "--start", POJ, "--moves", "r"], 1, "Move 1 is illegal"),
        (["check", "--start", POJ, "--moves", "uq"], 2, "is not a move"),
        (["check", "--start", "", "--moves", "u"], 2, "There is no board here"),
        (["trace", "--start", ""], 2, "There is no board here"),
        (["trace", "--start", POJ, "--limit", "3"], 3, "stopped at its limit"),
        (["trace", "--start", POJ, "--algorithm", "bfs", "--format", "dot"], 2, "31,873 steps is past"),
    ],
)
def test_exit_statuses(arguments, status, said):
    result = run_cli(*arguments)
    assert result.exit_code == status
    assert said in result.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_ends_it():
    import os
    import pty

    ours, theirs = pty.openpty()
    command = [
        "-m",
        "tilescope",
        "solve",
        "--start",
        KORF_88,
        "--goal",
        "blank-first",
        "--algorithm",
        "iddfs",
    ]
    with subprocess.Popen([sys.executable, *command], stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"bound" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
    os.close(ours)
    assert process.returncode == 130


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["solve", "--help"],
        ["solve", "--start", HARDEST],
        ["solve", "--start", HARDEST, "--quick", "--json"],
        ["solve", "--start", "1,2,3,4/5,6,7,8/0,10,11,12/9,13,14,15"],
        ["solve", "--start", EASY],
        ["solve", "--start", "1,1/2,0"],
        ["solve", "--start", POJ, "--algorithm", "none"],
        ["check", "--start", POJ, "--moves", "udullddrurdllurdruldr"],
        ["trace", "--start", "1,1/2,0"],
    ],
)
def test_a_small_job_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tilescope", *arguments]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "click" in imported and "Traceback" not in said
    assert imported.isdisjoint({"numpy", "numba", "flask"})


def test_quick_answers_a_batch_of_large_boards():
    goal, random = named_goal("spiral", Shape(5, 6)), Random(2)
    starts = [random_board(goal, random) for _ in range(3)]
    result = run_cli("solve", "--quick", "--json", "--goal", "spiral", stdin="\n".join(map(str, starts)))
    assert result.exit_code == 0
    for start, line in zip(starts, result.stdout.splitlines(), strict=True):
        answer = json.loads(line)
        assert follows_to_goal(Puzzle(start, goal), answer["moves"])
        assert answer["lower_bound"] < answer["length"] and not answer["optimal"]
    assert (
        "not guaranteed optimal; the shortest is at least"
        in run_cli("solve", "--quick", "--start", str(starts[0]), "--goal", "spiral").stdout
    )


def test_a_judge_never_prints_an_unproven_path(monkeypatch):
    result = run_cli("solve", "--judge", "poj1077", "--quick", stdin="8 6 7 2 5 4 3 x 1")
    assert (result.exit_code, result.stdout) == (2, "")
    monkeypatch.setattr(large_boards, "_MOST_STEPS", 1000)
    goal = named_goal("blank-last", Shape(5, 6))
    result = run_cli("solve", "--judge", "min-steps", stdin=f"{random_board(goal, Random(3))}\n{goal}")
    assert (result.exit_code, result.stdout) == (3, "")


def test_a_trace_as_one_page():
    page = run_cli("trace", "--start", EASY, "--goal", "spiral", "--format", "html").stdout
    assert page.lstrip().startswith("<!doctype html>") and 'id="saved-frames"' in page
