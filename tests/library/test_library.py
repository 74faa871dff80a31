"""`import tilescope` gives what the pages and the JSON give."""

import base64
import csv
import heapq
import io
import re
import subprocess
import sys
from dataclasses import asdict
from itertools import count

import numpy as np
import pandas
import pytest
from PIL import Image

import tilescope
from tests.support import EASY, HARDEST, POJ, get_json

ROWS = [[2, 8, 3], [1, 6, 4], [7, 0, 5]]


def manhattan(board, goal):
    home = {tile: (r, c) for r, row in enumerate(goal) for c, tile in enumerate(row)}
    cells = ((tile, r, c) for r, row in enumerate(board) for c, tile in enumerate(row) if tile)
    return sum(abs(r - home[tile][0]) + abs(c - home[tile][1]) for tile, r, c in cells)


@pytest.mark.parametrize(
    "start",
    [
        ROWS,
        tuple(map(tuple, ROWS)),
        np.array(ROWS),
        np.array(ROWS, float).ravel(),
        [np.array(row) for row in ROWS],
        pandas.DataFrame([[2, 8, 3], [1, 6, 4], [7, None, 5]]),
        [[2, 8, 3], [1, 6, 4], [7, None, 5]],
        [["2", "8", "3"], ["1", "6", "4"], ["7", " ", "5"]],
        ["2 8 3", "1 6 4", "7 _ 5"],
        "283164705",
    ],
)
def test_a_board_in_any_form(start):
    assert tilescope.solve(start, "spiral").moves == "uuldr"


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "bfs"}, {"weight": 2.5}, {"algorithm": "hill-climbing"}]
)
def test_a_solution_is_the_json(client, options):
    solution, body = (
        asdict(tilescope.solve(POJ, **options)),
        get_json(client, "/api/solve", start=POJ, **options),
    )
    assert {name: solution[name] for name in body} == body


def test_any_step_is_the_json(client):
    run = tilescope.search(HARDEST, algorithm="idastar")
    body, step = get_json(client, "/api/step", start=HARDEST, algorithm="idastar", step=9000), run[9000]
    assert (run.steps, run.expanded, run.generated, run.optimal) == (14196, 14195, 22804, True)
    assert (str(step.node.board), step.node.f) == (body["node"]["board"], body["node"]["f"])
    assert [str(node.board) for node in step.frontier] == [
        item["board"] for item in body["frontier"]["items"]
    ]
    assert [node.board for node in step.visited[:300]] == [run[9000 - age].node.board for age in range(300)]
    assert run[-1].node.board == run.goal == run.path[-1] == ((1, 2, 3), (4, 5, 6), (7, 8, 0))
    with pytest.raises(IndexError):
        run[14197]


def test_a_frontier_is_whole_and_in_order():
    run = tilescope.search(HARDEST, algorithm="bfs")
    frontier = run[5000].frontier
    coming = [row["board"] for row in run.rows(5001, 5000 + len(frontier))]
    assert len(frontier) > 2000 and [str(node.board) for node in frontier] == coming
    assert str(frontier[-1].board) == coming[-1]


def test_a_function_is_a_heuristic_but_is_not_taken_on_trust():
    run = tilescope.search(POJ, heuristic=manhattan)
    assert (run.steps, run.generated, run.optimal, run.solution.optimal_length) == (315, 533, False, 19)
    assert tilescope.search(POJ, heuristic=lambda b, g: np.float32(manhattan(b, g))).rows() == run.rows()
    assert "manhattan" in run.html(1, 3)


def test_examining_a_heuristic_finds_the_nearest_fault():
    assert tilescope.examine(manhattan, size="2x3") == tilescope.Examination(360, True, True, 0, None, None)
    found = tilescope.examine("manhattan-with-blank")
    assert not found.admissible and len(tilescope.solve(found.overestimates).moves) == 1


def own_heap(search):
    """As a student would write it, with none of the product's frontiers."""
    ages = count()
    heap, taken = [(search.start.f, search.start.h, next(ages), search.start)], set()
    while heap:
        node = heapq.heappop(heap)[-1]
        if node.tiles in taken:
            continue
        taken.add(node.tiles)
        yield node
        if search.is_goal(node):
            return node
        for child in search.children(node):
            heapq.heappush(heap, (child.f, child.h, next(ages), child))


def test_a_generator_is_an_algorithm():
    run, ours = tilescope.search(POJ, algorithm=own_heap), tilescope.search(POJ)
    assert [step.node for step in run] == [step.node for step in ours]
    assert (run.moves, run.optimal, run.name) == (ours.moves, False, "own_heap · Manhattan")
    assert all(run[step].frontier[0] == run[step + 1].node for step in range(0, run.steps, 25))


def test_rows_go_into_pandas():
    comparison = tilescope.compare(EASY, "spiral", ["bfs", {"heuristic": manhattan}, "idastar"], order="udlr")
    table = pandas.DataFrame(comparison.rows())
    assert list(table["generated"]) == [62, 12, 7] and table["run"].is_unique
    assert list(pandas.DataFrame(comparison[1].rows())["f"]) == [5] * 6
    assert list(pandas.DataFrame([tilescope.solve(board) for board in (POJ, HARDEST)])["length"]) == [19, 31]


def test_files_by_their_ending(tmp_path):
    run = tilescope.search(EASY, "spiral", heuristic=manhattan)
    for name in ("a.html", "a.svg", "a.png", "a.gif", "a.csv"):
        run.save(tmp_path / name)
    assert (tmp_path / "a.svg").read_text().count("data-board=") == 12
    with Image.open(tmp_path / "a.png") as image:
        assert image.width > 1000
    with (tmp_path / "a.csv").open(newline="") as file:
        assert [row["board"] for row in csv.DictReader(file)] == [row["board"] for row in run.rows()]
    tilescope.compare(EASY, "spiral").save(tmp_path / "race.html")
    assert "IDA*" in (tmp_path / "race.html").read_text("utf-8")


def test_checking():
    assert tilescope.check(ROWS, "spiral", moves="uuldr").shortest
    assert tilescope.check(ROWS, "spiral", moves=["up", "up", "up"]).first_illegal == 3
    assert tilescope.check(ROWS, "spiral", moves=tilescope.search(ROWS, "spiral").path).shortest
    boards = [step.node.board for step in tilescope.search(POJ, order="rldu", limit=30)[1:]]
    assert tilescope.check(POJ, expansions=boards).verdict == "convention"
    assert tilescope.check(POJ, expansions=[*boards[:9], boards[25]]).first_mistake == 10


def returns_a_path(search):
    return "uuldr"


def yields_boards(search):
    yield search.start.tiles


def never_reaches(search):
    yield search.start
    return search.start


def takes_twice(search):
    yield from (search.start, search.start)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: tilescope.solve([[1, 2], [3, 3]]), "3 appears twice"),
        (lambda: tilescope.solve([[1, 2, 3], [4, 0]]), "has 2"),
        (lambda: tilescope.solve(7), "not int"),
        (lambda: tilescope.solve(None), "no board"),
        (lambda: tilescope.solve(POJ, algoritm="bfs"), "no option algoritm"),
        (lambda: tilescope.solve(POJ, weight=0.5), "weight must be"),
        (lambda: tilescope.solve(POJ, quick=True, algorithm="bfs"), "leave out"),
        (lambda: tilescope.search("213456780"), "Impossible"),
        (lambda: tilescope.search(POJ, heuristic=lambda board, goal: None), "gives None"),
        (lambda: tilescope.search(POJ, heuristic=lambda board, goal: float("nan")), "finite"),
        (lambda: tilescope.search(POJ, algorithm=returns_a_path), "must be a generator"),
        (lambda: tilescope.search(POJ, algorithm=yields_boards), "not bytes"),
        (lambda: tilescope.search(POJ, algorithm=never_reaches), "the goal's node"),
        (lambda: tilescope.search(POJ, algorithm=takes_twice), "search.again"),
        (lambda: tilescope.search(POJ).save("run.pdf"), "must end in"),
        (lambda: tilescope.compare(POJ, runs="bfs"), "must be a list"),
        (lambda: tilescope.check(POJ), "either"),
    ],
)
def test_bad_input_raises_one_kind_of_error(call, said):
    with pytest.raises(tilescope.InputError, match=said) as raised:
        call()
    assert isinstance(raised.value, ValueError)


def test_importing_and_a_small_answer_need_no_numba():
    code = "import sys, tilescope; print(tilescope.solve('123456708').moves, 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "r False\n"


def test_a_run_can_be_sliced():
    run = tilescope.search("283164705", "spiral")
    assert [step.step for step in run[2:4]] == [2, 3] and [step.step for step in run[-1:]] == [6]


@pytest.mark.parametrize("make", [tilescope.search, tilescope.compare])
def test_a_notebook_has_a_picture_where_frames_are_taken_out(make):
    html = make(EASY, "spiral")._repr_html_()
    picture = base64.b64decode(re.search('<img src="data:image/png;base64,([^"]+)', html)[1])
    assert "\n" not in html and len(Image.open(io.BytesIO(picture)).getcolors()) > 10
