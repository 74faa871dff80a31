"""A lecturer's kit, from the command to the marks that Gradescope reads."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import run_cli

SOLUTION = """
import heapq
from collections import deque
def children(board):
    z = board.index(0)
    for move, to, ok in (("u", z - 3, z > 2), ("d", z + 3, z < 6), ("l", z - 1, z % 3), ("r", z + 1, ~z % 3)):
        if ok:
            cells = list(board)
            cells[z], cells[to] = cells[to], 0
            yield move, tuple(cells)
def parity(board):
    return sum(a > b > 0 for i, a in enumerate(board) for b in board[i:]) % 2
def manhattan(board, goal):
    homes = ((i, goal.index(t)) for i, t in enumerate(board) if t)
    return sum(abs(i // 3 - j // 3) + abs(i % 3 - j % 3) for i, j in homes)
def bfs(start, goal):
    queue, paths = deque([start] if parity(start) == parity(goal) else []), {start: []}
    while queue:
        board = queue.popleft()
        if board == goal:
            return paths[board]
        for move, child in children(board):
            if child not in paths:
                paths[child] = paths[board] + [move]
                queue.append(child)
def astar(start, goal):
    heap, closed = [(0, start, [])] if parity(start) == parity(goal) else [], set()
    while heap:
        _, board, path = heapq.heappop(heap)
        if board == goal:
            return path
        if board not in closed:
            closed.add(board)
            for move, child in children(board):
                heapq.heappush(heap, (len(path) + 1 + manhattan(child, goal), child, path + [move]))
def idastar(start, goal):
    def dive(board, path, bound, before):
        if len(path) + manhattan(board, goal) > bound:
            return None
        if board == goal:
            return path
        for move, child in children(board):
            if child != before and (found := dive(child, path + [move], bound, board)) is not None:
                return found
    for bound in range(manhattan(start, goal), 32, 2) if parity(start) == parity(goal) else ():
        if (path := dive(start, [], bound, None)) is not None:
            return path
"""
BORROWED = """
import tilescope
def astar(start, goal):
    return tilescope.solve(start, goal).moves
"""
ONE_PART = """version = 1
[[part]]
call = "astar({start}, {goal})"
algorithm = "astar"
points = 2.5
"""


def marks(program, *flags):
    done = run_cli("test", "--assignment", "kit/assignment.toml", "--format", "gradescope", *flags, program)
    return [(test["score"], test["max_score"]) for test in json.loads(done.stdout)["tests"]]


def test_edits_are_kept_and_packed():
    assert run_cli("kit", "kit").exit_code == 0
    assert sorted(file.name for file in Path("kit").iterdir()) == [
        "assignment.toml",
        "autograder.zip",
        "homework.py",
    ]
    Path("kit/assignment.toml").write_text(ONE_PART)
    Path("kit/homework.py").write_text("# Ours.")
    assert run_cli("kit", "kit").exit_code == 0
    with ZipFile("kit/autograder.zip") as archive:
        assert archive.read("assignment.toml").decode() == ONE_PART
        assert "tilescope/programs/testing.py" in archive.namelist()
    assert Path("kit/homework.py").read_text() == "# Ours."
    assert marks("missing.py") == [(0, 2.5)]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "newer Tilescope"),
        ("points = 2.5", "points = -1", "part 1: `points`"),
        ("points", "pionts", "`pionts` is not known"),
        ('algorithm = "astar"', 'algorithm = "a-start"', "part 1: "),
        ("[[part]]", "[part", "cannot be read"),
    ],
)
def test_a_mistake_in_the_file_is_told_to_the_lecturer(old, new, said):
    Path("kit").mkdir()
    Path("kit/assignment.toml").write_text(ONE_PART.replace(old, new))
    done = run_cli("kit", "kit")
    assert done.exit_code == 2 and said in done.output


@pytest.mark.slow
def test_the_starter_and_a_borrowed_solver_earn_nothing():
    run_cli("kit", "kit")
    assert marks("kit/homework.py") == [(0, 30), (0, 40), (0, 30)]
    Path("kit/assignment.toml").write_text(ONE_PART)
    Path("borrowed.py").write_text(BORROWED)
    assert marks("borrowed.py") == [(0, 2.5)]


def old_python():
    environment = os.environ | {"PYENV_VERSION": "3.10"}
    asked = ["python3.10", "-c", "import sys; print(sys.executable)"]
    found = shutil.which(asked[0]) and subprocess.run(asked, env=environment, capture_output=True, text=True)
    return found.stdout.strip() if found and found.stdout else pytest.skip("there is no Python 3.10")


@pytest.mark.slow
def test_the_zip_installs_and_marks_with_the_python_of_gradescopes_image():
    Path("bin").mkdir()
    Path("bin/python3").symlink_to(old_python())
    environment = os.environ | {"PATH": os.pathsep.join([str(Path("bin").resolve()), os.defpath])}
    run_cli("kit", "kit")
    with ZipFile("kit/autograder.zip") as archive:
        archive.extractall("autograder/source")
    for script in ("setup.sh", "run_autograder"):
        shutil.copy(f"autograder/source/{script}", "autograder")

    def results():
        subprocess.run(["bash", "autograder/run_autograder"], env=environment, check=True)
        return json.loads(Path("autograder/results/results.json").read_text())

    assert results()["score"] == 0  # Nothing is installed yet, and still there is a file.
    subprocess.run(["bash", "autograder/setup.sh"], env=environment, check=True)
    assert "3.10" in Path("autograder/source/venv/pyvenv.cfg").read_text()
    assert [test["output"] for test in results()["tests"]] == ["There is no file homework.py."] * 3
    Path("autograder/submission/click.py").write_text("raise SystemExit")
    Path("autograder/submission/homework.py").write_text(SOLUTION)
    assert results()["score"] == 100
    Path("autograder/submission/homework.py").write_text(SOLUTION.replace("len(path) + 1 + ", ""))
    bfs, astar, idastar = results()["tests"]
    assert (bfs["score"], idastar["score"]) == (30, 30) and astar["score"] < 20
    assert "g is missing from f" in astar["output"] and "in `astar`" in astar["output"]
