"""The kernels agree with the plain model at every step, under random options, shapes and goals."""

from random import Random

import pytest

from tests.support import model_of, random_options, random_puzzle
from webapp.puzzle.board import Board
from webapp.search import deepening_search, frontier_search
from webapp.search.heuristics import load_heuristic
from webapp.search.options import parse_options
from webapp.search.progress import finish
from webapp.trace.frame import Paging
from webapp.trace.tracing import run_search

SHAPES = [(2, 2), (2, 3), (3, 2), (3, 3), (3, 3), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5), (3, 7), (10, 10)]
LIMIT = 150


@pytest.fixture(autouse=True)
def tiny_steps(monkeypatch):
    """Make short runs cross every boundary that long ones do."""
    monkeypatch.setattr(frontier_search, "_ROOM_STAGES", (24, 96))
    monkeypatch.setattr(frontier_search, "_SLICE_STEPS", 56)
    monkeypatch.setattr(deepening_search, "_PACKED_INTERVAL", 64)
    monkeypatch.setattr(deepening_search, "_WIDE_INTERVAL", 64)


def plain(nodes):
    return [(tuple(node.board.tiles), node.g, node.h, node.f) for node in nodes]


def modelled(nodes):
    return [(node.tiles, node.g, node.h, float(node.f)) for node in nodes]


def assert_same_steps(trace, model):
    assert trace.steps == len(model.steps)
    for number, step in enumerate(model.steps, 1):
        frame = trace.frame(number, Paging(length=100))
        assert plain([frame.node]) == modelled([step.node])
        assert plain(child.node for child in frame.children) == modelled(child for child, _ in step.children)
        assert [(c.node.move, c.fate) for c in frame.children] == [(c.path[-1], f) for c, f in step.children]
        assert (frame.frontier.size, frame.visited.size) == (len(step.frontier), len(step.visited))
        assert plain(frame.frontier.items) == modelled(step.frontier[:100])
        assert plain(frame.visited.items) == modelled(step.visited[:100])
        assert frame.generated == step.generated
    summary = trace.summary
    assert (summary.moves, summary.expanded) == (model.moves, model.expanded)
    assert summary.generated == model.steps[-1].generated


def run_both(seed, shapes=SHAPES, **fixed):
    random = Random(seed)
    puzzle, options = random_puzzle(random, shapes), random_options(random, **fixed)
    structures = ["auto", "chained-hash", "ordered-set"] + ["cantor"] * (puzzle.shape.cells <= 10)
    given = options | {"limit": str(LIMIT), "visited": random.choice(structures)}
    trace = finish(run_search(puzzle, parse_options(given, puzzle.shape)))
    if options["heuristic"] == "pdb":
        # The table's values are checked elsewhere; here the model takes each from scratch.
        heuristic = finish(load_heuristic("pdb", puzzle.goal))
        options["heuristic"] = lambda tiles: heuristic(Board.of(puzzle.shape, tiles))
    return trace, model_of(puzzle, LIMIT, **options), random


@pytest.mark.parametrize("seed", range(200))
def test_every_step_agrees(seed):
    trace, model, _ = run_both(seed)
    assert_same_steps(trace, model)


@pytest.mark.parametrize("seed", range(16))
def test_pattern_values_stay_right_from_move_to_move(seed):
    algorithm = ["astar", "idastar", "greedy"][seed % 3]
    trace, model, _ = run_both(seed, [(3, 3), (2, 5), (4, 3), (4, 4)], heuristic="pdb", algorithm=algorithm)
    assert_same_steps(trace, model)


def test_reopening_is_exercised_and_agrees():
    fates = set()
    for seed in range(30):
        trace, model, _ = run_both(seed, [(3, 3)], algorithm="astar", weight="10", duplicates="best")
        assert_same_steps(trace, model)
        fates |= {fate for step in model.steps for _, fate in step.children}
    assert {"better", "reopened", "seen", "new"} <= fates


@pytest.mark.parametrize("seed", range(1000, 1060))
def test_pages_marks_and_inspection_agree(seed):
    trace, model, random = run_both(seed)
    moves = max((step.node.path for step in model.steps), key=len)
    boards = list(trace.puzzle.start.walk(moves))
    for number in random.sample(range(1, trace.steps + 1), min(trace.steps, 12)):
        step = model.steps[number - 1]
        offsets = [random.randrange(max(len(nodes), 1)) for nodes in (step.frontier, step.visited)]
        frame = trace.frame(number, Paging(*offsets, 7))
        assert plain(frame.frontier.items) == modelled(step.frontier[offsets[0] :][:7])
        assert plain(frame.visited.items) == modelled(step.visited[offsets[1] :][:7])

        standing = dict.fromkeys((node.tiles for node in step.frontier), "frontier")
        standing |= dict.fromkeys((node.tiles for node in step.visited), "visited") | {
            step.node.tiles: "current"
        }
        expected = [standing.get(tuple(board.tiles), "unreached") for board in boards]
        assert trace.standings(moves, boards, number) == expected
        board, mark = random.choice(list(zip(boards, expected, strict=True)))
        place = trace.locate(board, number)
        assert place.standing.replace("cutoff", "unreached") == mark
        assert place.route is None or trace.puzzle.start.after(place.route) == board

        on_path = {tuple(board.tiles) for board in boards}
        later = (n for n, s in enumerate(model.steps, 1) if n > number and s.node.tiles in on_path)
        assert trace.next_on_path(moves, number) == next(later, None)
        if trace.options.algorithm in ("astar", "greedy") and number > 1:
            assert frame.rivals.on_f == sum(n.f == step.node.f for n in model.steps[number - 2].frontier) - 1
