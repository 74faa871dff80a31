"""Find and the path's marks in IDA*, against a look at every step that the search took."""

import gc
import weakref
from random import Random

import numpy as np
import pytest

from tests.support import HARDEST, KORF_1, mostly_slow, trace_of
from tilescope.puzzle.board import Board
from tilescope.searches.compiled import deepening_search
from tilescope.searches.heuristics import load_heuristic
from tilescope.trace.deepening import deepening_trace, ida_visits
from tilescope.trace.deepening.route_finder import RouteFinder
from tilescope.work import finish

RUNS = [
    (HARDEST, "", "idastar"),
    (HARDEST, "", "idastar:misplaced:order=rdlu:limit=60000"),
    (HARDEST, "", "idastar:manhattan-with-blank:order=lurd"),
    (HARDEST, "", "idastar:misplaced:weight=1.7:goal_test=generate:limit=60000"),
    (HARDEST, "", "idastar:weight=1.3:goal_test=generate"),
    ("2,3,4/1,5,0/7,6,8", "", "iddfs"),
    ("0,7,2,1/4,3,6,5", "", "idastar:pdb"),
    ("14,1,9,6/4,8,12,5/7,2,3,0/10,11,13,15", "blank-first", "idastar:linear-conflict:order=ulrd"),
    ("6,1,3,9,4/11,2,7,14,5/0,17,8,19,10/12,18,13,20,15/16,22,21,24,23", "", "idastar:misplaced:limit=60000"),
]


def entries(trace, board, first, last):
    wanted = np.frombuffer(board.tiles, np.uint8)
    return (first + np.flatnonzero((trace.taken_tiles(first, last) == wanted).all(axis=1))).tolist()


@pytest.mark.parametrize("trial_steps", [40, 10**9], ids=["guided", "unguided"])
@pytest.mark.parametrize("search", mostly_slow(RUNS, quick=RUNS[::2]), ids=lambda search: search[2])
def test_marks_and_find_miss_no_entry(monkeypatch, search, trial_steps):
    start, goal, run = search
    monkeypatch.setattr(ida_visits, "_TRIAL_STEPS", trial_steps)
    monkeypatch.setattr(ida_visits, "_guides_pay", lambda finders: True)
    for name in ("_PACKED_INTERVAL", "_WIDE_INTERVAL"):
        monkeypatch.setattr(deepening_search, name, 512)
    trace, random = trace_of(start, goal, run), Random(1)
    moves = trace.summary.moves or trace_of(start, goal, "idastar:linear-conflict").summary.moves
    path = list(trace.puzzle.start.walk(moves))
    for step in [*random.choices(range(1, trace.steps + 1), k=5), trace.steps]:
        iteration = trace.search.iteration_at(step)
        first, last = iteration.first_step, trace.search.last_step(iteration)
        taken = [Board(trace.puzzle.shape, row.tobytes()) for row in trace.taken_tiles(first, last)]
        latest = {board: entry for entry, board in enumerate(taken[: step - first + 1], first)}
        for board, standing in zip(path, trace.standings(moves, path, step), strict=True):
            assert (standing in ("visited", "current")) == (board in latest)
            if standing in ("cutoff", "unreached"):
                parents = {board.slide(move) for move in board.exits} - {trace.puzzle.goal}
                assert (standing == "cutoff") == any(parent in latest for parent in parents)
        for board in [*random.choices(taken, k=4), *random.choices(path, k=3)]:
            place = trace.locate(board, step)
            assert (place.life.taken if place.standing in ("visited", "current") else None) == latest.get(
                board
            )
        later = (entry for entry, board in enumerate(taken, first) if entry > step and board in path)
        assert trace.next_on_path(moves, step) == next(later, trace.next_level(step))


def test_a_board_is_found_millions_of_steps_back(monkeypatch):
    trace = trace_of(KORF_1, "blank-first", "idastar:order=ulrd:limit=3500000")
    first = trace.search.iteration_at(trace.steps).first_step
    assert trace.steps - first > 1_500_000
    board = trace.frame(first + 1000).node.board
    monkeypatch.setattr(deepening_trace, "_PATIENCE_SECONDS", 0.001)
    while not trace.can_place([board], trace.steps):
        pass
    assert trace.locate(board, trace.steps).life.taken == entries(trace, board, first, trace.steps)[-1]


def test_a_finder_keeps_its_guides_tables_alive():
    trace = trace_of(HARDEST, run="idastar")
    search, guide = trace.search, finish(load_heuristic("pdb", trace.puzzle.start))
    wanted = search.tables.encode(search.tables.encoding(wide=True), [trace.puzzle.start])
    finder, tables = RouteFinder(search, search.iterations[-1], wanted, guide, 9), weakref.ref(guide.database)
    del guide
    gc.collect()
    assert tables() is not None and finder.entered == 0
