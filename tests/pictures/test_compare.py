"""The comparison's page and plots."""

import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

from tests.support import EASY, HARDEST, POJ, finished_page, trace_of
from tilescope.pictures.charts.comparison import comparison_plots, map_scales


def compare(client, query):
    return finished_page(client, f"/compare?{query}")


def totals(page):
    rows = re.findall(r"<tr>(.*?)</tr>", page.split('aria-label="Totals"')[1], re.S)
    cells = [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row, re.S) for row in rows]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]


def test_edit_carries_the_runs(client):
    page = compare(client, f"start={POJ}&run=bfs&run=astar:misplaced&limit=900").text
    link = unescape(re.search(r'<a class="puzzle" href="([^"]+)"', page)[1])
    assert parse_qs(urlsplit(link).query)["run"] == ["bfs:limit=900", "astar:misplaced:limit=900"]


def test_a_bad_option_leaves_the_comparison_and_what_was_typed(client):
    response = compare(client, f"start={EASY}&goal=spiral&run=bfs&run=astar&edit=1&algorithm=astar&weight=77")
    assert response.status_code == 400
    assert response.text.count("data-batch=") == 2 and 'value="77"' in response.text
    assert "Weight must be" in response.text


def test_totals_tell_cost_depth_and_failure(client):
    page = compare(client, f"start={EASY}&goal=spiral&run=ucs:cost=tile&run=bfs&run=dls:depth=2").text
    by_cost, bfs, shallow = totals(page)
    assert by_cost["Tile cost"] == str(6 + 8 + 2 + 1 + 8)  # The tiles of the only path of 5 moves.
    assert (bfs["Largest frontier"], bfs["Greatest depth"]) == ("28", "6")
    assert shallow["Length"] == "no path"


def test_a_very_deep_run_does_not_flatten_the_others():
    traces = [trace_of(HARDEST, run=run) for run in ("bfs", "astar", "dfs")]
    plot = comparison_plots(["BFS", "A*", "DFS"], traces)["expanded"]
    points = re.findall(r'class="series s0" points="([^"]+)"', plot.body)[-1]
    across = [float(point.split(",")[0]) for point in points.split()]
    assert max(across) - min(across) > plot.width / 5
    bfs, astar, dfs = map_scales(traces, None)
    assert bfs == astar and bfs.g == 31 and dfs.g > 40_000
