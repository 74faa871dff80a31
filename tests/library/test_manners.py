"""The library behaves as Python users expect."""

import pickle
import random
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import get_args

import pytest

import tilescope
from tests.support import EASY, POJ
from tilescope.searches.algorithms.annealing import annealing
from tilescope.searches.algorithms.idastar import idastar
from tilescope.searches.options.choices import OPTIONS


def test_the_typed_options_are_those_of_the_table():
    typed = tilescope.SearchOptions.__annotations__
    assert typed.keys() == {*OPTIONS, "preset"}
    for name in ("cost", "ties", "goal_test", "duplicates", "undo", "visited"):
        assert set(get_args(get_args(typed[name])[0])) == set(OPTIONS[name].choices)


@pytest.mark.slow
def test_mypy_refuses_a_misspelt_or_mistyped_option(tmp_path):
    calls = ['algorithm="bfs", ties="fifo"', "algoritm=3", "algorithm=3", 'ties="first"', "heuristic=len"]
    program = "import tilescope\n" + "".join(f'tilescope.search("1230", {call})\n' for call in calls)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "-c", program]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert {int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line} == {3, 4, 5}


def test_results_have_every_field_of_the_json():
    assert tilescope.solve("134802765").reachable_goals == ["spiral"]
    greedy = [step.node.board for step in tilescope.search(POJ, algorithm="greedy", limit=30)[1:]]
    checked = tilescope.check(POJ, expansions=greedy)
    assert checked.likely_bug == "g is missing from f" and checked.line == checked.first_mistake


def test_a_run_is_a_sequence_of_its_steps():
    run = tilescope.search(EASY, "spiral")
    assert isinstance(run, Sequence) and len(run) == run.steps + 1 == 7
    assert list(run) == run[:] and [step.step for step in reversed(run)] == [6, 5, 4, 3, 2, 1, 0]
    assert run.index(run[3]) == 3


def test_a_long_visited_list_of_idastar_reads_whole():
    run = tilescope.search("867254301", algorithm="idastar")
    visited = [str(node.board) for node in run[-1].visited]
    assert len(visited) > 700 and visited[::-1] == [row["board"] for row in run.rows()[-len(visited) :]]


def moody(board):
    return random.randrange(3)


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "idastar"}, {"heuristic": "sum(dr+dc)"}, {"heuristic": moody, "limit": 50}]
)
def test_a_run_pickles(options):
    run = tilescope.search(POJ, **options)
    copy, step = pickle.loads(pickle.dumps((run, run[30])))
    assert copy.rows() == run.rows() and copy.solution == run.solution and step == run[30]


def test_runs_come_back_from_other_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        run, race = (pool.submit(call, EASY, "spiral") for call in (tilescope.search, tilescope.compare))
        assert run.result()[2].node.g == 1 and race.result()[0][-1].expanded == 34


def test_an_own_algorithm_gets_its_seed():
    def boards(algorithm, seed):
        return [
            row["board"] for row in tilescope.search(POJ, algorithm=algorithm, seed=seed, limit=40).rows()
        ]

    assert boards(annealing, 5) == boards("annealing", 5) != boards(annealing, 6)


def test_an_own_deepening_algorithm_has_the_columns_of_idastar():
    own = tilescope.search("152408763", algorithm=idastar, heuristic="misplaced", duplicates="keep")
    assert own.rows() == tilescope.search("152408763", algorithm="idastar", heuristic="misplaced").rows()


def test_an_algorithm_that_never_yields_is_stopped():
    def silent(search):
        node = search.start
        while not search.is_goal(node):
            node = next(search.children(node))
        yield node

    with pytest.raises(tilescope.InputError, match="10,000 nodes without yielding"):
        tilescope.search(POJ, algorithm=silent, limit=5)


def test_a_heuristic_takes_the_board_alone_or_with_the_goal():
    assert tilescope.search(EASY, "spiral", heuristic=lambda board: board[1][1])[1].node.h == 6
    assert tilescope.search(EASY, "spiral", heuristic=lambda board, goal: goal[1][0])[1].node.h == 8
    with pytest.raises(tilescope.InputError, match=r"\(board, goal\)"):
        tilescope.search(EASY, "spiral", heuristic=lambda: 0)


def test_a_heuristic_that_fails_says_what_it_was_given():
    with pytest.raises(IndexError, match=r"\(\(2, 8, 3\), \(1, 6, 4\), \(7, 0, 5\)\)"):
        tilescope.search(EASY, "spiral", heuristic=lambda board: board[8])


def test_a_file_called_webapp_is_no_obstacle(tmp_path):
    (tmp_path / "webapp.py").write_text("raise SystemExit('mine')")
    said = subprocess.check_output([sys.executable, "-m", "tilescope", "--version"], cwd=tmp_path, text=True)
    assert tilescope.__version__ in said
