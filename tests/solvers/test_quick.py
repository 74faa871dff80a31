"""Quick solutions: always legal, bounded truly, repeatable, and called optimal only when they are."""

from random import Random

import pytest

from tests import reference
from tests.support import (
    KORF_1,
    KORF_24_38,
    follows_to_goal,
    get_json,
    puzzle_of,
    random_puzzle,
    settled,
    table,
)
from tilescope.answers.answers import advice
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board
from tilescope.searches.options.options import Options
from tilescope.solvers import anytime, large_boards
from tilescope.solvers.anytime import narrow_range, quick_solution
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.optimal import Solver
from tilescope.solvers.quick.beam import beam_path
from tilescope.solvers.quick.scoring import score, scoring_for
from tilescope.solvers.quick.stages import solve_in_stages
from tilescope.solvers.two_ended import meet_in_the_middle
from tilescope.work import finish

ALL_SHAPES = [(rows, cols) for rows in range(2, 11) for cols in range(2, 11)]


def scrambled(random, shape, goal=None):
    board = named_goal(goal, Shape(*shape)) if goal else random_puzzle(random, [shape]).goal
    return Puzzle(random_board(board, random), board)


@pytest.mark.parametrize("repeats", [1, pytest.param(30, marks=pytest.mark.exhaustive)])
def test_the_stages_solve_every_shape_with_any_goal(repeats):
    random = Random(1)
    for shape in ALL_SHAPES * repeats:
        puzzle = scrambled(random, shape)
        assert follows_to_goal(puzzle, solve_in_stages(puzzle))


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)])
def test_the_plain_bound_never_overestimates_and_has_the_right_parity(shape):
    random = Random(2)
    for _ in range(3):
        goal = random_puzzle(random, [shape]).goal
        distances = list(reference.distances(tuple(goal.tiles), goal.shape.cols).items())
        for tiles, distance in random.choices(distances, k=1000):
            least = least_moves(Puzzle(Board.of(goal.shape, tiles), goal))
            assert reference.estimate("manhattan", tiles, tuple(goal.tiles), goal.shape.cols) <= least
            assert least <= distance and (distance - least) % 2 == 0


def test_meeting_in_the_middle_gives_the_first_shortest_path_in_the_order():
    random = Random(3)
    for shape in [(3, 3), (2, 4), (2, 2)]:
        goal = random_puzzle(random, [shape]).goal
        distances, cols = reference.distances(tuple(goal.tiles), goal.shape.cols), goal.shape.cols
        for tiles in [*list(distances)[-2:], *random.choices(list(distances), k=15)]:
            order, puzzle = "".join(random.sample("udlr", 4)), Puzzle(Board.of(goal.shape, tiles), goal)
            moves = ""
            while left := distances[tiles]:
                moves += next(m for m in order if distances.get(reference.slide(tiles, cols, m)) == left - 1)
                tiles = reference.slide(tiles, cols, moves[-1])
            assert finish(meet_in_the_middle(puzzle, order, 40_000)).moves == moves


def test_the_beam_keeps_its_score_right_move_by_move():
    """It stops at a score of 0, which only the goal has, and a score that drifted would miss that."""
    random = Random(4)
    for shape in [(2, 2), (2, 5), (5, 2), (3, 4), (4, 4), (5, 3), (5, 5)] * 3:
        puzzle = scrambled(random, shape)
        assert score(scoring_for(puzzle.goal), puzzle.goal) == 0
        assert follows_to_goal(puzzle, finish(beam_path(puzzle, 2000, 500)))


@pytest.mark.parametrize(
    ("shape", "goal", "most"),
    [
        ((5, 5), "blank-last", 120),
        ((7, 7), "spiral", 350),
        ((2, 10), None, 190),
        ((9, 3), "blank-first", 190),
        pytest.param((10, 10), None, 1200, marks=pytest.mark.exhaustive),
    ],
)
def test_a_quick_solution_is_good_and_the_same_each_time(shape, goal, most):
    puzzle = scrambled(Random(5), shape, goal)
    bracket = finish(quick_solution(puzzle))
    assert follows_to_goal(puzzle, bracket.moves)
    assert bracket.lower_bound < len(bracket.moves) <= most
    assert finish(quick_solution(puzzle)) == bracket


@pytest.mark.parametrize("count", [3, pytest.param(50, marks=pytest.mark.exhaustive)])
def test_the_range_holds_the_published_optimum(count):
    rows = table("korf24.tsv")[:count] or [{"tiles": KORF_24_38, "length": 96}]
    for row in rows:
        bracket = finish(quick_solution(puzzle_of(row["tiles"], "blank-first")))
        assert bracket.lower_bound <= int(row["length"]) <= len(bracket.moves)


@pytest.mark.slow
def test_both_ends_only_ever_tighten_until_they_meet():
    puzzle = puzzle_of(KORF_24_38, "blank-first")
    work, seen = narrow_range(puzzle, Solver(), keep_shortening=True), []
    with pytest.raises(StopIteration) as end:
        while True:
            seen.append(next(work).partial)
    seen = list(dict.fromkeys([*seen, end.value.value]))
    bounds, lengths = [b.lower_bound for b in seen], [len(b.moves) for b in seen]
    assert bounds == sorted(bounds) and len(set(bounds)) > 2
    assert lengths == sorted(lengths, reverse=True) and len(set(lengths)) > 2
    assert bounds[-1] == lengths[-1] == 96
    assert all(follows_to_goal(puzzle, bracket.moves) for bracket in seen)


@pytest.mark.slow
def test_a_proof_that_gives_up_is_followed_by_the_beams(monkeypatch):
    monkeypatch.setattr(large_boards, "_MOST_NODES", 1)
    monkeypatch.setattr(anytime, "_LATER_WIDTHS", (20_000,))
    puzzle = scrambled(Random(5), (2, 10), "blank-last")
    path_range = finish(narrow_range(puzzle, Solver()))
    assert path_range == finish(narrow_range(puzzle, Solver(), keep_shortening=True))
    assert path_range.lower_bound < len(path_range.moves) <= len(finish(quick_solution(puzzle)).moves)


def test_the_quick_json(client):
    puzzle = scrambled(Random(6), (6, 5), "blank-last")
    answer = get_json(client, "/api/solve", start=str(puzzle.start), quick=1)
    assert (answer["status"], answer["optimal"], answer["optimal_length"]) == ("solved", False, None)
    assert answer["lower_bound"] < answer["length"] == len(answer["moves"])
    assert follows_to_goal(puzzle, answer["moves"])
    easy = get_json(client, "/api/solve", start=KORF_1, goal="blank-first", quick=1)
    assert (easy["optimal"], easy["length"], easy["lower_bound"]) == (True, 57, 57)
    assert get_json(client, "/api/solve", start="2,1/3,0", quick=1)["status"] == "unsolvable"
    assert "leave out" in get_json(client, "/api/solve", start=KORF_1, quick=1, algorithm="bfs")["error"]


@pytest.mark.parametrize("options", [{}, {"algorithm": "astar", "limit": 50}])
def test_a_limit_comes_with_the_best_path_known(client, monkeypatch, options):
    monkeypatch.setattr(large_boards, "_MOST_STEPS", 100_000)
    puzzle = scrambled(Random(7), (6, 5), "blank-last")
    answer = get_json(client, "/api/solve", start=str(puzzle.start), **options)
    assert (answer["status"], answer["length"], answer["moves"]) == ("limit", None, None)
    assert answer["lower_bound"] < answer["best_length"] == len(answer["best_moves"])
    assert follows_to_goal(puzzle, answer["best_moves"])


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"algorithm": "idastar", "limit": 10**10}])
def test_an_answer_that_is_still_running_has_the_best_path_so_far(client, options):
    puzzle = scrambled(Random(8), (9, 9), "blank-last")
    while "best_moves" not in (
        answer := client.get("/api/solve", query_string={"start": str(puzzle.start), **options}).json
    ):
        assert answer["status"] == "running"
    assert answer["status"] == "running"
    assert follows_to_goal(puzzle, answer["best_moves"])


def test_the_page_refuses_what_it_cannot_solve(client):
    assert "Impossible" in settled(lambda: client.get("/solution?start=2,1/3,0")).text
    assert client.get("/solution?start=1,1/3,0").status_code == 400


@pytest.mark.parametrize("shape", [(3, 3), (3, 4), (4, 4), (5, 5), (10, 10)])
def test_advice_never_leads_back(shape):
    puzzle = scrambled(Random(9), shape)

    def follow(tried):
        for other in advice(puzzle, tried[-1])[1]:
            assert other not in tried
            follow([*tried, other])

    follow([Options("bfs")])
