"""Routes, guards and errors, without a browser."""

import io
import re
from random import Random

import pytest

from tests.support import EASY, HARDEST, POJ, finished_page, get_json, puzzle_of, settled
from tilescope.puzzle.board import Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board

FRAGMENT = {"HX-Request": "true"}
NASTY = '"><script>alert(1)</script>'


def test_a_step_as_json(client):
    frame = get_json(client, "/api/step", start=EASY, goal="spiral", algorithm="bfs", step=1)
    assert frame["node"] == {"board": EASY, "g": 0, "h": None, "f": 0}
    assert frame["children"][0] == {
        "move": "u",
        "board": "2,8,3/1,0,4/7,6,5",
        "g": 1,
        "h": None,
        "f": 1,
        "fate": "new",
    }
    assert [child["board"] for child in frame["children"]] == [
        item["board"] for item in frame["frontier"]["items"]
    ]
    for algorithm in ("astar", "idastar"):
        before = get_json(client, "/api/step", start=EASY, goal="spiral", algorithm=algorithm)
        assert (before["node"], before["frontier"]["size"], before["visited"]["size"]) == (None, 1, 0)
        assert (
            get_json(client, "/api/step", start=EASY, goal="spiral", algorithm=algorithm, step=99)["step"]
            == 6
        )


def test_out_of_reach_gives_a_proven_bound_and_a_way_on(client):
    start = str(random_board(named_goal("blank-last", Shape(6, 6)), Random(1)))
    answer = get_json(client, "/api/solve", start=start, algorithm="idastar", limit=1000)
    assert (answer["status"], answer["optimal"], answer["optimal_length"]) == ("limit", False, None)
    page = client.get(f"/search?start={start}&algorithm=idastar&limit=1000").text
    assert f"at least {answer['lower_bound']} moves" in page and 'href="solution?' in page
    greedy = get_json(client, "/api/solve", start=start, algorithm="greedy", heuristic="linear-conflict")
    assert greedy["length"] > answer["lower_bound"] and not greedy["optimal"]


@pytest.mark.parametrize("run", ["bfs", "astar", "idastar", "dfs", "greedy", "bfs&visited=ordered-set"])
@pytest.mark.parametrize("start", [HARDEST, "1,2,3/7,0,5/8,4,6", "4,1,3/7,2,6/0,5,8"])
def test_fragments_stay_under_100_kb(client, start, run):
    for view in ("tree", "map", "lookup"):
        for step in (5, 30, 6000, 90_000):
            address = f"/search?start={start}&algorithm={run}&view={view}&step={step}"
            response = client.get(address, headers=FRAGMENT)
            assert response.status_code == 200 and len(response.data) < 100_000


def test_a_very_long_path_is_paged(client):
    address = (
        "/search?start=6,1,8/4,0,2/7,3,5&goal=blank-first&algorithm=dfs&step=51016&found_at=46120&tab=path"
    )
    page = finished_page(client, address, headers=FRAGMENT).text
    assert re.search(r'class="card current" data-inspect="0,1,2/3,4,5/6,7,8" aria-label="[^"]*46142 ', page)
    assert "46,142 moves; the shortest is 20" in finished_page(client, address).text


def grid(start, goal, **more):
    puzzle = puzzle_of(start, goal)
    cells = {f"{side}_cell": list(board.tiles) for side, board in zip(("start", "goal"), puzzle, strict=True)}
    return {"size": "{}x{}".format(*puzzle.shape)} | cells | more


def test_the_form_goes_to_a_clean_address(client):
    response = client.post("/", data=grid(POJ, "", algorithm="bfs", heuristic="misplaced", order="udlr"))
    assert response.location == f"search?start={POJ}&goal=1,2,3/4,5,6/7,8,0&algorithm=bfs&step=1"


def test_an_uploaded_file_is_shown_before_any_search(client):
    upload = io.BytesIO("4\r\n1 2 3 4\r\n5 6 7 8\r\n9 10 11 12\r\n13 14 0 15".encode("utf-16")), "board.txt"
    response = client.post("/", data=grid(POJ, "", file=upload))
    assert response.status_code == 200 and "Read a 4×4 start." in response.text


@pytest.mark.parametrize(
    "address",
    [
        f"/?start={NASTY}",
        f"/search?start={NASTY}",
        f"/search?start={POJ}&goal={NASTY}",
        f"/search?start={POJ}&algorithm={NASTY}",
        f"/search?start={POJ}&weight={NASTY}",
        f"/search?start={POJ}&inspect=1,2,<script>",
        f"/compare?start={POJ}&run={NASTY}",
        f"/check?start={POJ}&moves={NASTY}",
        f"/experiment?run={NASTY}",
        f"/experiment?last=6&other={NASTY}",
        f"/exercise?seed={NASTY}",
        f"/export?start={POJ}&format={NASTY}",
    ],
)
def test_users_text_stays_text(client, address):
    page = settled(lambda: client.get(address)).text
    assert "&lt;script" in page or "%3Cscript" in page
    assert "<script>" not in page


@pytest.mark.parametrize("address", ["/", f"/search?start={POJ}", "/nowhere/at/all", "/static/css/base.css"])
def test_safe_headers(client, address):
    with client.get(address) as response:
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self'")
        assert "Set-Cookie" not in response.headers
        assert not re.search(r'(src|href|action)="(https?:)?/', response.text)


@pytest.mark.parametrize(
    ("method", "address", "form", "status", "said"),
    [
        ("get", "/api/solve", None, 400, "no board"),
        ("get", f"/api/step?start={POJ}&step=-1", None, 400, "whole number"),
        ("get", f"/api/step?start={EASY}", None, 400, "Impossible"),
        ("get", "/api/solve?start=" + "1," * 5000, None, 414, "address limit"),
        ("get", "/api/nothing", None, 404, "no page"),
        ("get", "/api/check", None, 405, "not allowed"),
        ("post", "/api/check", {"start": POJ, "moves": "ud" * 5_100_000}, 413, "form and upload limit"),
        ("post", "/api/check", {"start": POJ, "moves": "ud" * 110_000}, 413, "checked solution limit"),
        ("post", "/api/check", {"start": "1 " * 11_000, "moves": "u"}, 413, "board text limit"),
    ],
    ids=range(9),
)
def test_api_errors(client, method, address, form, status, said):
    response = settled(lambda: getattr(client, method)(address, data=form))
    assert response.status_code == status
    assert said in response.json["error"]


@pytest.mark.parametrize(
    ("address", "said"),
    [
        (f"/compare?start={POJ}" + "&run=bfs" * 5, "comparison limit of 4"),
        ("/experiment?boards=10000", "experiment limit of 20,000"),
        ("/exercise?seed=1&distance=32", "is 31"),
    ],
)
def test_page_limits_are_named(client, address, said):
    response = client.get(address)
    assert response.status_code == 400 and said in response.text


def test_an_error_in_a_fragment_goes_to_the_notice(client):
    response = client.get(f"/search?start={POJ}&step=x", headers=FRAGMENT)
    assert (response.status_code, response.headers["HX-Retarget"]) == (400, "#notice")
    assert "<html" not in response.text


def test_a_paste_of_far_too_many_boards_is_refused_before_its_end_is_read(client):
    text = "then 1 2 3 4 5 6 7 0 8\n" * 9000
    page = client.post("/", data={"action": "read", "start": text}).text
    assert "At least 1,001 puzzles is past the page batch limit" in page
