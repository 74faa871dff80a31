"""Sweeps against the true distances of the plain model."""

from itertools import permutations
from random import Random

import numpy as np
import pytest

from tests import reference
from tests.support import (
    KORF_24_38,
    KORF_88,
    follows_to_goal,
    needs_data,
    puzzle_of,
    random_options,
    random_puzzle,
    some,
    table,
    trace_of,
)
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.parity import mending_swap, solvable
from tilescope.puzzle.shuffle import random_board, wander
from tilescope.searches.heuristics import HEURISTICS, load_heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.patterns.database import open_database
from tilescope.searches.patterns.layouts import MANY
from tilescope.solvers import pattern_solver
from tilescope.solvers.heuristic_proof import board_graph, values_on
from tilescope.solvers.optimal import Solver
from tilescope.solvers.pattern_solver import solve_with_patterns
from tilescope.trace.tracing import run_search
from tilescope.work import finish

EIGHT = named_goal("blank-last", Shape(3, 3))
ADMISSIBLE = [name for name, choice in HEURISTICS.items() if choice.admissible and name != "pdb-large"]


def true_distances(goal):
    return reference.distances(tuple(goal.tiles), goal.shape.cols)


@pytest.mark.parametrize("count", [1500, pytest.param(181440, marks=pytest.mark.exhaustive)])
def test_astar_gives_the_true_distance(count):
    for tiles, distance in Random(1).sample(list(true_distances(EIGHT).items()), count):
        puzzle = Puzzle(Board.of(EIGHT.shape, tiles), EIGHT)
        assert len(finish(run_search(puzzle, Options())).summary.moves) == distance


def test_whatever_is_called_optimal_is():
    random, distances, claims = Random(2), true_distances(EIGHT), 0
    for _ in range(1500):
        start = wander(EIGHT, random.randint(0, 22), random)
        options = parse_options(random_options(random, limit="100000"), EIGHT.shape)
        if options.doubt is None and (
            moves := finish(run_search(Puzzle(start, EIGHT), options)).summary.moves
        ):
            claims += 1
            assert len(moves) == distances[tuple(start.tiles)], options
    assert claims > 400


def assert_admissible_and_consistent(name, goal):
    heuristic = finish(load_heuristic(name, goal))
    graph, distances = board_graph(goal, "unit"), true_distances(goal)
    boards = map(tuple, graph.tiles.tolist())
    values = dict(zip(boards, finish(values_on(graph, heuristic)).tolist(), strict=True))
    assert values.keys() == distances.keys()
    assert all(0 <= values[tiles] <= distance for tiles, distance in distances.items())
    for tiles, h in values.items():
        for move in "dr":
            assert abs(values.get(reference.slide(tiles, goal.shape.cols, move), h) - h) <= 1
    for tiles in Random(3).sample(list(values), 10):
        assert heuristic(Board.of(goal.shape, tiles)) == values[tiles]
    return values


@pytest.mark.parametrize("name", [name for name in ADMISSIBLE if not HEURISTICS[name].compiled])
def test_admissible_heuristics_that_no_kernel_knows(name):
    heuristic = finish(load_heuristic(name, EIGHT))
    for tiles, distance in Random(3).sample(list(true_distances(EIGHT).items()), 5000):
        assert heuristic(Board.of(EIGHT.shape, tiles)) <= distance


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in ADMISSIBLE if HEURISTICS[name].compiled])
def test_admissible_heuristics_on_every_eight_puzzle_board(name):
    values = assert_admissible_and_consistent(name, EIGHT)
    assert name == "zero" or max(values.values()) >= 8


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)])
def test_pattern_tables_on_small_shapes_with_the_blank_anywhere(shape):
    shape, random = Shape(*shape), Random(4)
    for blank in range(shape.cells):
        tiles = random.sample(range(1, shape.cells), shape.cells - 1)
        goal = Board.of(shape, [*tiles[:blank], 0, *tiles[blank:]])
        values = assert_admissible_and_consistent("pdb", goal)
        if shape.cells <= 6:
            assert values == true_distances(goal)  # One pattern holds every tile.


@pytest.mark.parametrize("name", ["pdb", pytest.param("pdb-large", marks=pytest.mark.large_tables)])
def test_pattern_tables_on_random_fifteen_puzzles(name):
    random = Random(5)
    for _ in range(24):
        start, goal = random_puzzle(random, [(4, 4)], 45)
        heuristic = finish(load_heuristic(name, goal))
        moves = trace_of(str(start), str(goal), "idastar:linear-conflict").summary.moves
        assert all(heuristic(board) <= len(moves) - made for made, board in enumerate(start.walk(moves)))
        database = finish(open_database(name, goal))
        assert len(finish(solve_with_patterns(start, database, 0, 10**9)).moves) == len(moves)
        for board in (random_board(goal, random) for _ in range(20)):
            h = heuristic(board)
            assert h >= reference.estimate("manhattan", tuple(board.tiles), tuple(goal.tiles), 4)
            assert {abs(heuristic(board.slide(move)) - h) for move in board.exits} == {1}


@pytest.mark.parametrize("shape", [(3, 4), (4, 3), (2, 6), (3, 5), (4, 5), (5, 5)])
def test_the_pattern_solver_agrees_with_plain_ida_star(shape):
    random, shape = Random(6), Shape(*shape)
    goal = named_goal("blank-last", shape)
    database = finish(open_database("pdb", goal))
    for _ in range(10):
        start = wander(goal, 36, random)
        moves = finish(solve_with_patterns(start, database, 0, 10**9)).moves
        assert follows_to_goal(Puzzle(start, goal), moves)
        assert len(moves) == len(trace_of(str(start), run="idastar").summary.moves)


def test_the_fastest_solver_on_small_shapes_with_any_goal():
    random = Random(7)
    for _ in range(12):
        goal = random_puzzle(random, [(2, 2), (3, 2), (2, 4)]).goal
        for start in (random_board(goal, random) for _ in range(20)):
            moves = finish(Solver().solve(Puzzle(start, goal))).moves
            assert follows_to_goal(Puzzle(start, goal), moves)
            assert len(moves) == true_distances(goal)[tuple(start.tiles)]


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2)])
def test_parity_is_exactly_reachability(shape):
    shape = Shape(*shape)
    boards = [Board.of(shape, tiles) for tiles in permutations(range(shape.cells))]
    for goal in Random(8).sample(boards, 10):
        for start in boards:
            assert solvable(Puzzle(start, goal)) == (tuple(start.tiles) in true_distances(goal))
        unreachable = goal.swap(2, 3)
        assert unreachable.swap(*mending_swap(Puzzle(unreachable, goal))) == goal


def test_shuffles_are_solvable_and_cover_the_space():
    goal, random = named_goal("spiral", Shape(2, 3)), Random(9)
    drawn = {tuple(random_board(goal, random).tiles) for _ in range(6000)}
    assert drawn == set(true_distances(goal))


def test_the_visited_structure_never_changes_a_long_trace():
    for run in ("bfs", "astar:misplaced", "greedy:misplaced"):
        names = ("auto", "cantor", "chained-hash", "ordered-set")
        traces = [trace_of("8,6,7/2,5,4/3,0,1", run=f"{run}:visited={name}") for name in names]
        taken = [trace.taken_tiles(1, trace.steps) for trace in traces]
        assert all(np.array_equal(taken[0], other) for other in taken[1:])
        assert len({trace.summary.probes for trace in traces}) == 4


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 2)])
def test_the_pattern_solver_against_true_distances_with_the_blank_anywhere(shape):
    """Small puzzles are full of second routes, which is what the table of recent boards cuts off."""
    random = Random(10)
    for _ in range(3):
        goal = random_puzzle(random, [shape]).goal
        database, distances = finish(open_database("pdb", goal)), true_distances(goal)
        for tiles in [*list(distances)[-20:], *random.sample(list(distances), 100)]:
            start = Board.of(goal.shape, tiles)
            moves = finish(solve_with_patterns(start, database, 0, 10**9)).moves
            assert len(moves) == distances[tiles] and follows_to_goal(Puzzle(start, goal), moves)


@needs_data
@pytest.mark.parametrize("cores", [2, 3])
def test_several_cores_find_the_published_optimum_and_always_the_same_path(monkeypatch, cores):
    monkeypatch.setattr(pattern_solver, "_SLICE_NODES", 3000)
    for row in table("korf100.tsv")[:8]:
        puzzle = puzzle_of(row["tiles"], "blank-first")
        database = finish(open_database("pdb", puzzle.goal))
        one, again = (finish(solve_with_patterns(puzzle.start, database, 0, 10**9, cores)) for _ in "ab")
        assert one == again and len(one.moves) == int(row["optimal"])
        assert follows_to_goal(puzzle, one.moves)


@pytest.mark.large_tables
@pytest.mark.parametrize("blank", some([0, 7, 12, 21, 24], quick=[0, 24]))
def test_more_partitions_change_no_length(blank):
    random = Random(blank)
    tiles = random.sample(range(1, 25), 24)
    goal = Board.of(Shape(5, 5), [*tiles[:blank], 0, *tiles[blank:]])
    database = finish(open_database(MANY, goal))
    for start in (wander(goal, 50, random) for _ in range(10)):
        moves = finish(solve_with_patterns(start, database, 0, 10**9)).moves
        assert follows_to_goal(Puzzle(start, goal), moves)
        assert len(moves) == len(trace_of(str(start), str(goal), "idastar:linear-conflict").summary.moves)


@pytest.mark.large_tables
@pytest.mark.parametrize(("tables", "start", "length"), [("pdb-large", KORF_88, 65), (MANY, KORF_24_38, 96)])
def test_the_largest_tables_give_the_published_optimum(tables, start, length):
    puzzle = puzzle_of(start, "blank-first")
    database = finish(open_database(tables, puzzle.goal))
    moves = finish(solve_with_patterns(puzzle.start, database, 0, 10**10, 2)).moves
    assert len(moves) == length and follows_to_goal(puzzle, moves)


@needs_data
@pytest.mark.exhaustive
def test_the_five_easiest_of_korf_and_felners_boards():
    solver = Solver(cores=2)
    for row in sorted(table("korf24.tsv"), key=lambda row: int(row["nodes"]))[:5]:
        puzzle = puzzle_of(row["tiles"], "blank-first")
        moves = finish(solver.solve(puzzle)).moves
        assert len(moves) == int(row["length"]) and follows_to_goal(puzzle, moves)


def test_dropping_a_partition_changes_no_length(monkeypatch):
    monkeypatch.setattr(pattern_solver, "_PARTITIONS_KEPT", 1)
    monkeypatch.setattr(pattern_solver, "_NODES_BEFORE_TRIALS", 100)
    random, database = Random(11), finish(open_database("pdb", EIGHT))
    for tiles, distance in random.sample(list(true_distances(EIGHT).items())[-20_000:], 100):
        start = Board.of(EIGHT.shape, tiles)
        moves = finish(solve_with_patterns(start, database, 0, 10**9)).moves
        assert len(moves) == distance and follows_to_goal(Puzzle(start, EIGHT), moves)
