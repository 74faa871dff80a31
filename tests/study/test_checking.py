"""Checking solutions and traces, predicting, and making exercises."""

from random import Random

import pytest

from tests import reference
from tests.support import EASY, KORF_1, POJ, model_of, puzzle_of, random_options, settled, trace_of
from webapp.puzzle.board import Board, Puzzle, Shape
from webapp.puzzle.goals import named_goal
from webapp.puzzle.shuffle import random_board, wander
from webapp.search.options import Options
from webapp.search.progress import finish
from webapp.study import exercises, predict
from webapp.study.check_moves import check_moves

GOAL = named_goal("blank-last", Shape(3, 3))


def check(client, **form):
    return settled(lambda: client.post("/api/check", data=form)).json


def lines(steps):
    return ["".join(map(str, step.node.tiles)) for step in steps]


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


def random_trace(random, algorithm):
    heuristic = random.choice(["manhattan", "manhattan-with-blank"])
    options = random_options(random, algorithm=algorithm, heuristic=heuristic, weight="1")
    puzzle = Puzzle(random_board(GOAL, random), GOAL)
    return puzzle, options, lines(model_of(puzzle, random.randint(12, 60), **options).steps)


@pytest.mark.parametrize("seed", range(18))
def test_a_trace_under_any_conventions_is_recognised(client, seed):
    random = Random(seed)
    algorithm = ["astar", "bfs", "astar", "dfs", "idastar", "greedy"][seed % 6]
    puzzle, options, boards = random_trace(random, algorithm)
    result = check(client, start=str(puzzle.start), expansions="\n".join(boards), algorithm=algorithm)
    assert any(all(str(v) == options[k] for k, v in m.items() if k in options) for m in result["matching"])
    for match in random.choices(result["matching"], k=3):
        written = {name: str(value) for name, value in match.items()}
        assert lines(model_of(puzzle, len(boards), **written).steps) == boards


@pytest.mark.parametrize("seed", range(100, 112))
def test_one_swapped_step_is_located(client, seed):
    random = Random(seed)
    puzzle, options, boards = random_trace(random, ["astar", "bfs", "idastar"][seed % 3])
    slip = random.choice([index for index in range(1, len(boards) - 1) if boards[index] != boards[index + 1]])
    boards[slip], boards[slip + 1] = boards[slip + 1], boards[slip]
    result = check(client, start=str(puzzle.start), expansions="\n".join(boards), **options)
    assert result["first_difference"] == slip + 1


def test_a_mistake_is_told_from_a_tie_break(client):
    steps = model_of(puzzle_of(POJ), 40, order="ldru", ties="lifo").steps
    fine = check(client, start=POJ, expansions="\n".join(lines(steps)))
    assert (fine["verdict"], fine["first_mistake"]) == ("convention", None)
    assert fine["message"].startswith("This is correct A* · Manhattan with order")

    def ending_with(node):
        return check(client, start=POJ, expansions="\n".join([*lines(steps), "".join(map(str, node.tiles))]))

    frontier = steps[-1].frontier
    wrong = ending_with(frontier[-1])
    assert (wrong["verdict"], wrong["first_mistake"]) == ("mistake", 41)
    assert f"has f {frontier[-1].f}, but the next on the frontier has f {frontier[0].f}" in wrong["message"]
    tied = [node for node in frontier if node.f == frontier[0].f]
    assert ending_with(tied[len(tied) // 2])["verdict"] == "tie-break"


def test_another_method_altogether_is_recognised(client):
    boards = lines(model_of(puzzle_of(POJ), 90, algorithm="bfs", order="lrud").steps)
    assert (
        check(client, start=POJ, expansions="\n".join(boards))["message"]
        == "This is correct BFS with order lrud."
    )


@pytest.mark.parametrize(
    ("expansions", "status", "said"),
    [(f"{POJ}\n{POJ}\n1,2,3/4,5,6/7,7,0", 400, "Line 3"), (f"{POJ}\n" * 5001, 413, "limit of 5,000")],
    ids=["bad", "oversized"],
)
def test_a_bad_paste_gets_a_message_and_stays(client, expansions, status, said):
    response = client.post("/check", data={"start": POJ, "expansions": expansions})
    assert response.status_code == status
    assert said in response.text and expansions in response.text


def test_predicting_accepts_exactly_the_nodes_that_tie():
    trace, model = trace_of(POJ), model_of(puzzle_of(POJ), 31)
    frontier = model.steps[29].frontier
    for node in frontier:
        question = predict.ask(trace, 30, Board.of(GOAL.shape, node.tiles), [])
        assert question.right == (node.f == frontier[0].f)
    values = [str(child.f) for child, _ in model.steps[30].children]
    question = predict.ask(trace, 30, Board.of(GOAL.shape, frontier[0].tiles), ["99", *values[1:]])
    assert [guess.right for guess in question.guesses] == [False] + [True] * (len(values) - 1)
    assert question.picked in question.choices


@pytest.mark.parametrize(
    ("shape", "distance"), [((3, 3), 0), ((3, 3), 31), ((2, 3), 9), ((4, 4), 34), ((7, 7), 18)]
)
def test_boards_at_an_exact_distance(shape, distance):
    goal = named_goal("blank-last", Shape(*shape))
    board = finish(exercises.board_at_distance(goal, distance, seed=5))
    assert len(trace_of(str(board), run="idastar").summary.moves) == distance
    assert finish(exercises.board_at_distance(goal, distance, seed=5)) == board


@pytest.mark.parametrize("algorithm", ["astar", "bfs", "idastar"])
def test_boards_for_hand_tracing_are_short_and_vary_with_the_seed(algorithm):
    goal = wander(GOAL, 2, Random(1))
    boards = {finish(exercises.board_for_hand_tracing(goal, Options(algorithm), seed)) for seed in range(10)}
    assert len(boards) > 1
    assert all(2 <= trace_of(str(board), str(goal), algorithm).steps <= 12 for board in boards)
