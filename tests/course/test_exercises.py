"""Exercises, worksheets and keys."""

import html
import re
from random import Random

import pytest

from tests.support import get_json, mostly_slow, puzzle_of, random_options, run_of, settled, trace_of
from tilescope.checker.printed_work import check_expansions
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.options import Options
from tilescope.work import finish

BLANK_LAST = "1,2,3/4,5,6/7,8,0"


def exercises(client, seeds, **query):
    return [get_json(client, "/api/exercise", seed=seed, **query) for seed in seeds]


def puzzles(client, seeds, **query):
    return [(made["start"], made["goal"]) for made in exercises(client, seeds, **query)]


def page(client, address):
    return settled(lambda: client.get(address))


@pytest.mark.parametrize(
    "query",
    [
        *mostly_slow(
            [{"algorithm": name} for name in ("astar", "bfs", "dfs", "idastar", "greedy")],
            quick=[{"algorithm": "astar"}, {"algorithm": "bfs"}],
        ),
        *(
            pytest.param(query, marks=pytest.mark.exhaustive)
            for query in [
                *({"algorithm": name} for name in ALGORITHMS),
                {"heuristic": "misplaced"},
                {"heuristic": "nilsson", "goal": "spiral"},
                {"algorithm": "ucs", "cost": "tile"},
                {"size": "2x3"},
                {"size": "4x4"},
                {"size": "4x4", "algorithm": "bfs"},
                {"vary": 1},
            ]
        ),
    ],
    ids=str,
)
def test_thirty_seeds_give_thirty_puzzles_short_enough_to_trace(client, query):
    made = puzzles(client, range(1, 31), **query)
    assert len(set(made)) == 30
    options = {name: value for name, value in query.items() if name not in ("size", "goal", "vary")}
    for start, goal in made:
        summary = run_of(puzzle_of(start, goal), limit=17, **options).summary
        assert summary.status == "solved" and 2 <= summary.steps <= 16


def test_the_goal_is_kept_where_boards_are_plenty_and_the_notes_say_when_not(client):
    plenty = exercises(client, range(990, 1020))
    assert {made["goal"] for made in plenty} == {BLANK_LAST} and "notes" not in plenty[0]
    assert len({made["start"] for made in plenty}) == 30
    assert "goals of their own" in exercises(client, [1], algorithm="bfs")[0]["notes"][0]
    notes = " ".join(exercises(client, [1], size="2x2", distance=6)[0]["notes"])
    assert "give only" in notes and "can pass as A*" in notes


@pytest.mark.parametrize(
    ("query", "tries"),
    [
        ({}, 3),
        *(pytest.param(q, 40, marks=pytest.mark.exhaustive) for q in ({}, {"distance": 12}, {"vary": 1})),
    ],
)
def test_greedy_search_and_bfs_fail_every_astar_exercise(client, query, tries):
    random = Random(1)
    for start, goal in puzzles(client, range(1, 31), **query):
        puzzle = puzzle_of(start, goal)
        for algorithm in ["greedy", "bfs"] * tries:
            conventions = random_options(random, algorithm=algorithm, heuristic="manhattan", cost="unit")
            trace = run_of(puzzle, **conventions | {"limit": 200})
            boards = "\n".join(str(list(map(int, row))) for row in trace.taken_tiles(1, trace.steps))
            assert finish(check_expansions(puzzle, boards, Options(), place=1)).verdict == "mistake", (
                start,
                conventions,
            )


@pytest.mark.slow
@pytest.mark.parametrize(("size", "distance"), [("3x3", 0), ("3x3", 31), ("2x3", 9), ("4x4", 3), ("7x7", 20)])
def test_boards_at_an_exact_distance(client, size, distance):
    made = puzzles(client, range(1, 6), size=size, distance=distance)
    assert len(set(made)) == 5
    assert {len(trace_of(start, goal, "idastar").summary.moves) for start, goal in made} == {distance}


def test_a_students_links_hide_the_answer_and_another_gives_another(client):
    text = page(client, "/exercise?seed=4").text
    links = [html.unescape(link) for link in re.findall(r'href="([^"]*)"', text)]
    searches = [link for link in links if link.startswith("search")]
    assert searches and all("predict=1" in link for link in searches)
    assert any(link.startswith("exercise?") and "seed=5" in link for link in links)
    start = puzzles(client, [4])[0][0]
    assert f"start={start}" in page(client, "/exercise?seed=4&predict=1").location
    others = {page(client, f"/exercise?another=1&start={start}").location for _ in range(100)}
    assert len(others) > 10 and not any(start in link or "predict=1" not in link for link in others)


def test_the_worksheet_has_the_puzzles_and_the_key_has_their_traces(client):
    sheet, key = (page(client, f"/worksheet?first=3&last=5{more}").text for more in ("", "&key=1"))
    made = puzzles(client, range(3, 6))
    assert re.findall(r'role="img" aria-label="([\d,/]+)"', sheet) == [
        board for pair in made for board in pair
    ]
    assert "key=1" in sheet
    traces = [trace_of(*pair) for pair in made]
    taken = [str(trace.frame(step).node.board) for trace in traces for step in range(1, trace.steps + 1)]
    assert re.findall(r'role="img" aria-label="([\d,/]+)"', key) == taken
    assert all(f"<code>{trace.summary.moves}</code>" in key for trace in traces)


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/worksheet?first=1&last=1001", "limit of 1,000"),
        ("/worksheet?first=1&last=" + "9" * 29, "limit of 1,000"),
        ("/worksheet?first=9&last=2", "must not come before"),
        ("/exercise?seed=1&distance=32", "is 31"),
        ("/api/exercise?seed=x", "whole number"),
    ],
)
def test_what_cannot_be_made_is_refused(client, address, said):
    response = page(client, address)
    assert response.status_code == 400 and said in response.text
