"""Checking solutions, and predicting steps."""

from random import Random

import pytest

from tests import reference
from tests.support import EASY, KORF_1, POJ, settled, trace_of
from tilescope.checker.solutions import check_moves
from tilescope.course import predict
from tilescope.puzzle.board import Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board
from tilescope.trace.frame import Paging
from tilescope.work import finish

GOAL = named_goal("blank-last", Shape(3, 3))


def check(client, **form):
    return settled(lambda: client.post("/api/check", data=form)).json


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("uuldr", {"legal": True, "reaches_goal": True, "length": 5, "shortest": True, "first_detour": None}),
        ("uuudr", {"legal": False, "reaches_goal": False, "first_illegal": 3}),
        ("uul", {"legal": True, "reaches_goal": False, "first_detour": None}),
        ("ulruldr", {"reaches_goal": True, "shortest": False, "first_detour": 2}),
        ("uuldrlr", {"reaches_goal": True, "first_detour": 6}),
        ("ddrul", {"legal": False, "works_as_tile_moves": True}),
        ("283164705\n283104765\n023184765", {"legal": False, "first_illegal": 2}),
        ("", {"legal": True, "reaches_goal": False, "length": 0}),
    ],
)
def test_solutions(client, moves, expected):
    result = check(client, start=EASY, goal="spiral", moves=moves)
    assert result["optimal_length"] == 5
    assert {name: result[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("goal", "moves", "said"),
    [
        ("spiral", "rdluu", "read from its end"),
        ("spiral", "lurdd", "from the goal to the start"),
        ("", "uuldr", "does reach the spiral goal"),
        ("", "unsolvable", "Correct: there is no solution"),
        ("spiral", "Impossible", "Wrong: this puzzle can be solved"),
    ],
)
def test_the_usual_misreadings_are_named(client, goal, moves, said):
    assert said in check(client, start=EASY, goal=goal, moves=moves)["message"]


def test_the_first_detour_is_where_the_true_distance_first_fails_to_fall():
    random, distances = Random(1), reference.distances(tuple(GOAL.tiles), 3)
    for _ in range(100):
        start = random_board(GOAL, random)
        moves = trace_of(str(start), run=f"astar:weight={random.choice([1, 2, 5])}").summary.moves
        left = [distances[tuple(board.tiles)] for board in start.walk(moves)]
        expected = next((number for number in range(1, len(left)) if left[number] > left[number - 1]), None)
        assert finish(check_moves(Puzzle(start, GOAL), moves)).as_json()["first_detour"] == expected


def test_a_fifteen_puzzle_solution(client):
    moves = trace_of(KORF_1, "blank-first", "idastar:pdb").summary.moves
    detour = moves[:20] + reference.UNDO[moves[19]] + moves[19:]
    result = check(client, start=KORF_1, goal="blank-first", moves=detour)
    assert (result["length"], result["optimal_length"], result["first_detour"]) == (59, 57, 21)


def test_predicting_accepts_exactly_the_nodes_that_tie():
    trace = trace_of(POJ)
    frontier = trace.frame(30, Paging(length=100)).frontier.items
    assert len({node.f for node in frontier}) > 1
    for node in frontier:
        assert finish(predict.mark(trace, 30, predict.ask(trace, 30), node.board)).right == (
            node.f == frontier[0].f
        )
    values = [str(child.node.f) for child in trace.frame(31).children]
    question = finish(predict.mark(trace, 30, predict.ask(trace, 30), frontier[0].board))
    question = predict.with_guesses(trace, question, ["99", *values[1:]])
    assert [guess.right for guess in question.guesses] == [False] + [True] * (len(values) - 1)
    assert question.picked in question.choices
