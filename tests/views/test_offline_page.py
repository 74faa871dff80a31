"""A saved file holds the same frames as the server sends."""

import gzip
import json
import re
from base64 import b64decode

import pytest

from tests.support import EASY, HARDEST, POJ, finished_page, trace_of
from tilescope.errors import InputError
from tilescope.searches.options.presets import run_values
from tilescope.views.export import offline_page
from tilescope.views.export.offline_page import carried_steps, search_file
from tilescope.work import finish


def table_of(html):
    return json.loads(gzip.decompress(b64decode(re.search(r'id="saved-frames">([^<]+)<', html)[1])))


def regions(fragment):
    found = re.findall(r'<hx-partial hx-target="#([\w-]+)"[^>]*>(.*?)</hx-partial>', fragment, re.DOTALL)
    return {name: " ".join(html.split()) for name, html in found}


def frame_of(table, tab, name):
    parts = (table["parts"][part] for part in table["frames"][tab][str(name)])
    return regions("".join(table["lines"][index] for part in parts for index in part))


@pytest.mark.parametrize(
    "run",
    ["bfs", "bfs:visited=cantor:goal_test=generate", "astar", "idastar", "dfs:limit=12", "rbfs", "beam"],
)
def test_every_frame_is_the_servers(client, run):
    trace = trace_of(EASY, "spiral", run=run)
    table = table_of(search_file(trace, 1, 15))
    for tab, frames in table["frames"].items():
        for step in frames:
            asked = {"start": EASY, "goal": "spiral", "step": step, "tab": tab}
            served = client.get(
                "/search", query_string=asked | run_values(run), headers={"HX-Request": "true"}
            )
            assert frame_of(table, tab, step) == regions(served.text)


def test_500_steps_take_under_a_megabyte_and_name_no_other_file():
    trace = trace_of(HARDEST, run="astar:manhattan:limit=500")
    html = search_file(trace)
    assert len(html.encode()) <= 1_000_000
    assert table_of(html)["frames"]["lists"].keys() == set(map(str, range(501)))
    outside_scripts = re.sub(r"<script>.*?</script>", "", html, flags=re.DOTALL)
    assert re.findall(r'(?:src|href|action)="(?!data:)[^"]*', outside_scripts) == []
    assert 'id="carried"' not in html


def test_a_long_run_carries_a_range_and_says_so():
    html = search_file(trace_of(POJ, run="bfs"), 20_000, 20_009)
    assert "steps 20,000 to 20,009" in html
    table = table_of(html)
    steps = {0, *range(20_000, 20_010), 31_873}.union(*table["jumps"].values())
    assert table["frames"]["lists"].keys() == set(map(str, steps))


@pytest.mark.parametrize("run", ["bfs", "idastar", "rbfs", "bidirectional", "astar:inconsistent"])
def test_every_jump_lands_where_the_servers_does(client, run):
    trace = trace_of(POJ, run=run)
    html = search_file(trace, 100, 102)
    table, offered = table_of(html), re.findall(r'data-jump="(\w+)"', html)
    asked = {"start": POJ} | run_values(run)
    page = finished_page(client, "/search", query_string=asked | {"step": trace.steps}).text
    assert offered == re.findall(r'data-jump="(\w+)"', page)
    for jump in offered:
        for step in range(0, trace.steps, trace.steps // 7):
            query = asked | {"step": step, "jump": jump}
            served = regions(
                finished_page(client, "/search", query_string=query, headers={"HX-Request": "true"}).text
            )
            target = next((target for target in table["jumps"][jump] if target > step), None)
            if target is None:
                assert f'value="{step}"' in served["state"]
            else:
                assert frame_of(table, "lists", target) == served


def test_a_jump_that_a_file_cannot_follow_is_left_out():
    html = search_file(trace_of(HARDEST, run="dfs:limit=5000"), 1, 2)
    assert 'data-jump="level"' not in html and "<kbd>N</kbd>" not in html
    assert 'data-jump="path"' in html


@pytest.mark.parametrize(
    ("steps", "first", "last", "around", "carried"),
    [
        (1000, None, None, 300, (1, 1000)),
        (315, None, None, 300, (1, 315)),
        (9000, None, None, 1, (1, 500)),
        (9000, None, None, 5000, (4750, 5249)),
        (9000, None, None, 99_999, (8501, 9000)),
        (9000, 7, None, 5000, (7, 506)),
        (9000, None, 40, 5000, (1, 40)),
        (50, 10, 99_999, 0, (10, 50)),
    ],
)
def test_which_steps_are_carried(steps, first, last, around, carried):
    found = carried_steps(steps, first, last, around)
    assert (found[0], found[-1]) == carried


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [(9001, None, "No step"), (9, 3, "No step"), (None, 0, "No step"), (1, 9000, "such as 1 and 2000")],
)
def test_a_bad_range_is_refused(first, last, words):
    with pytest.raises(InputError, match=words):
        carried_steps(9000, first, last, 0)


def test_each_run_of_a_saved_comparison_marks_its_own_optimal_path(monkeypatch):
    traces, marked = [trace_of(POJ, run=run) for run in ("bfs", "astar")], []
    monkeypatch.setattr(
        offline_page, "saved_picture", lambda trace, path, *_: marked.append(path) or ({}, None)
    )
    finish(offline_page.comparison_file(traces, first=1, last=1))
    assert marked == [trace.summary.moves for trace in traces] and marked[0] != marked[1]
