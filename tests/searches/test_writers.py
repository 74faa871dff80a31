"""The kernels write what the plain algorithms write, under random options, shapes and goals."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.support import HARDEST, mostly_slow, puzzle_of, random_options, random_puzzle
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.cache import readiness
from tilescope.searches.compiled import deepening_search, frontier_search
from tilescope.searches.options.options import heuristic_for
from tilescope.searches.options.parsing import parse_options
from tilescope.trace.frame import Paging
from tilescope.trace.recorded.compiled_trace import CompiledTrace
from tilescope.trace.tracing import run_compiled, run_plain, run_search
from tilescope.work import finish

SHAPES = [(2, 2), (2, 3), (3, 2), (3, 3), (3, 3), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5), (3, 7), (10, 10)]
COMPILED = [name for name, row in ALGORITHMS.items() if row.compiled]
COLUMNS = ["parent", "move", "depth", "g", "h", "f", "side", "born", "taken", "dropped", "departure"]


@pytest.fixture(autouse=True)
def tiny_steps(monkeypatch):
    """Make short runs cross every boundary that long ones do."""
    monkeypatch.setattr(frontier_search, "_ROOM_STAGES", (24, 96))
    monkeypatch.setattr(frontier_search, "_SLICE_STEPS", 56)
    monkeypatch.setattr(deepening_search, "_PACKED_INTERVAL", 64)
    monkeypatch.setattr(deepening_search, "_WIDE_INTERVAL", 64)


def both(puzzle, given):
    options = parse_options(given, puzzle.shape)
    heuristic = finish(heuristic_for(options, puzzle.goal))
    return [finish(write(puzzle, options, heuristic)) for write in (run_plain, run_compiled)]


def random_pair(seed, shapes=SHAPES, **fixed):
    random = Random(seed)
    puzzle = random_puzzle(random, shapes)
    structures = ["auto", "chained-hash", "ordered-set", *(["cantor"] if puzzle.shape.cells <= 10 else [])]
    more = {"algorithm": random.choice(COMPILED), "limit": "100", "visited": random.choice(structures)}
    return both(puzzle, random_options(random) | more | fixed)


def assert_same_record(plain, compiled):
    for name in COLUMNS:
        assert np.array_equal(getattr(plain, name), getattr(compiled, name)), name
    assert np.array_equal(plain.tiles(slice(None)), compiled.tiles(slice(None)))
    for name in ("node", "generated", "frontier", "visited", "fates"):
        assert np.array_equal(getattr(plain.steps, name), getattr(compiled.steps, name)), name


def assert_same(plain, compiled):
    unlike = {"seconds": 0, "probes": None, "visited_bytes": None}
    assert plain.summary._replace(**unlike) == compiled.summary._replace(**unlike)
    if isinstance(compiled, CompiledTrace):
        assert_same_record(plain.record, compiled.record)
    for step in range(plain.steps + 1):
        paging = Paging(step % 3, step % 5, 12)
        assert plain.frame(step, paging) == compiled.frame(step, paging)
        assert plain.children(step) == compiled.children(step) == plain.frame(step).children
    assert list(plain.records(1, plain.steps)) == list(compiled.records(1, compiled.steps))


@pytest.mark.parametrize("seed", mostly_slow(range(160), quick=range(60)))
def test_every_step_agrees(seed):
    assert_same(*random_pair(seed))


@pytest.mark.parametrize("seed", range(20))
def test_a_queues_levels_are_those_of_its_nodes(seed):
    for trace in random_pair(seed, algorithm="bfs"):
        for step in range(trace.steps + 1):
            depths = Counter(node.depth for node in trace.frame(step, Paging(length=999)).frontier.items)
            assert trace.frame(step).levels == sorted(depths.items())


@pytest.mark.parametrize("seed", range(9))
def test_pattern_values_stay_right_from_move_to_move(seed):
    algorithm = ["astar", "idastar", "greedy"][seed % 3]
    assert_same(*random_pair(seed, [(3, 3), (2, 5), (4, 3), (4, 4)], heuristic="pdb", algorithm=algorithm))


def test_reopening_is_exercised_and_agrees():
    fates = set()
    for seed in range(20):
        plain, compiled = random_pair(seed, [(3, 3)], algorithm="astar", weight="10", duplicates="best")
        assert_same(plain, compiled)
        fates |= {child.fate for step in range(plain.steps) for child in plain.frame(step).children}
    assert {"better", "reopened", "seen", "new"} <= fates


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_marks_and_inspection_agree(seed):
    plain, compiled = random_pair(seed)
    moves = plain.record.route(int(plain.record.depth.argmax()))
    boards = list(plain.puzzle.start.walk(moves))
    for step in range(0, plain.steps + 1, 7):
        marks = plain.standings(moves, boards, step)
        assert marks == compiled.standings(moves, boards, step)
        assert plain.next_on_path(moves, step) == compiled.next_on_path(moves, step)
        for trace in (plain, compiled):
            assert [trace.locate(board, step).standing for board in boards[::3]] == marks[::3]


@pytest.mark.parametrize("algorithm", ["astar", "dfs"])
def test_a_long_run_agrees(algorithm):
    plain, compiled = both(puzzle_of(HARDEST), {"algorithm": algorithm, "limit": "20000"})
    assert_same_record(plain.record, compiled.record)
    for step in (5000, 6000):
        waiting = sorted(plain.record.waiting(step), key=plain.record.order.__getitem__)
        expected = plain.record.boards(waiting[3:13])
        for trace in (plain, compiled):
            assert [node.board for node in trace.frame(step, Paging(3, 0, 10)).frontier.items] == expected


def test_no_kernel_runs_for_a_small_search_while_they_compile(monkeypatch):
    puzzle = puzzle_of("283164705", "spiral")
    monkeypatch.setattr(frontier_search.frontier_loop, "search_frontier", None)
    monkeypatch.setattr(deepening_search.loop, "search_depth_first", None)
    monkeypatch.setattr(readiness.compiling, "is_set", lambda: True)
    runs = [parse_options({"algorithm": name}, puzzle.shape) for name in ("bfs", "astar", "idastar")]
    assert [finish(run_search(puzzle, run)).summary.generated for run in runs] == [62, 12, 7]
