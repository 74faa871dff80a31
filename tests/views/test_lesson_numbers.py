"""The numbers in the lessons on blind search and on costs, against searches that share no code with ours."""

import heapq
import re
from html import unescape
from itertools import count
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest

from tests import reference
from tests.support import get_json
from tests.views.test_guide import words
from tilescope.searches.options.options import Options
from tilescope.views.guide import lessons

EIGHT, SIX = (1, 2, 3, 4, 5, 6, 7, 8, 0), (1, 2, 3, 4, 5, 0)


def tiles_of(text):
    return tuple(map(int, re.findall(r"\d", text)))


def children(tiles, cols=3):
    return list(filter(None, (reference.slide(tiles, cols, move) for move in "udlr")))


def weighted_manhattan(tiles, goal=SIX, cols=3):
    homes = [(tile, divmod(cell, cols), divmod(goal.index(tile), cols)) for cell, tile in enumerate(tiles)]
    return sum(tile * (abs(row - r) + abs(col - c)) for tile, (row, col), (r, c) in homes)


def in_corners(tiles):
    return weighted_manhattan(tiles) if tiles.index(0) not in (1, 4) else 0


def cheapest_first(start, goal, h=lambda tiles: 0, reopens=True):
    """Each step's board and g, when a move costs its tile's number."""
    age, taken = count(), []
    heap, best = [(0, 0, 0, 0, start)], {start: 0}
    while not taken or taken[-1][0] != goal:
        *_, g, tiles = heapq.heappop(heap)
        if g == best[tiles]:
            taken.append((tiles, g))
            for child in children(tiles):
                cost = g + tiles[child.index(0)]
                if cost < best.get(child, 999) and (reopens or child not in dict(taken)):
                    best[child] = cost
                    heapq.heappush(heap, (cost + h(child), h(child), next(age), cost, child))
    return taken


def depth_first(tiles, bound, parent=None):
    yield tiles
    for child in children(tiles) if bound else ():
        if child != parent:
            yield from depth_first(child, bound - 1, tiles)


def graphs(client, name):
    pictures = re.findall(r'<svg class="picture graph".*?</svg>', client.get(f"/learn/{name}").text)
    return list(map(ElementTree.fromstring, pictures))


def test_the_queue_and_the_stack_hold_what_a_list_would(client):
    page = client.get("/learn/dfs").text
    shown = [
        re.findall(r'aria-label="([\d,/]+)"', one) for one in re.findall(r'"waiting".*?</ol>', page, re.S)
    ]
    assert len(shown) == 14
    start = tiles_of("203145")
    for is_stack, lists in (False, shown[::2]), (True, shown[1::2]):
        waiting, seen = [start], {start}
        for boards in lists:
            new = [child for child in children(waiting.pop(0)) if child not in seen]
            seen.update(new)
            waiting = new + waiting if is_stack else waiting + new
            assert list(map(tiles_of, boards)) == waiting


def test_the_iterations_are_those_of_a_recursive_search(client):
    start, text = tiles_of("135408762"), words(client, "/learn/iddfs")
    sizes = [len(list(depth_first(start, bound))) for bound in range(10)]
    sizes.append(list(depth_first(start, 10)).index(EIGHT) + 1)
    assert " ".join(f"{bound}{size:,}" for bound, size in enumerate(sizes)) in text
    assert f"all {sum(sizes):,} steps are {sum(sizes) / sizes[-1]:.1f} times the last {sizes[-1]:,}" in text


def test_the_goal_is_first_generated_by_a_dearer_path(client):
    start, goal, text = tiles_of("124350"), tiles_of("451302"), words(client, "/learn/ucs")
    taken = cheapest_first(start, goal)
    step, (parent, g) = next(one for one in enumerate(taken, 1) if goal in children(one[1][0]))
    assert f"At step {step} the search generates the goal, with g = {g + parent[goal.index(0)]}." in text
    assert f"BFS: {reference.distances(goal, 3)[start]} moves" in text
    assert f"Uniform cost: 15 moves, cost {taken[-1][1]}" in text


def test_the_reopening_is_that_of_another_search(client):
    start, text = tiles_of("250134"), words(client, "/learn/consistency")
    taken = cheapest_first(start, SIX, in_corners)
    boards = [tiles for tiles, _ in taken]
    twice = next(tiles for tiles in boards if boards.count(tiles) > 1)
    (first, dear), (second, cheap) = ((step, g) for step, (tiles, g) in enumerate(taken, 1) if tiles == twice)
    assert f"expands it at step {first} with g = {dear}." in text
    assert f"At step {second - 1} it finds X again, with g = {cheap}." in text
    lazy = cheapest_first(start, SIX, in_corners, reopens=False)[-1][1]
    assert f"costs {lazy}. A* with reopening returns {cheapest_first(start, SIX)[-1][1]}," in text
    captions = [graph.findtext("g[@class='node current']/text") for graph in graphs(client, "consistency")]
    drawn = {
        tiles_of(node.get("data-board"))
        for node in graphs(client, "consistency")[0].findall("g[@data-board]")
    }
    assert captions == [
        f"{g}+{in_corners(tiles)}={g + in_corners(tiles)}" for tiles, g in taken if tiles in drawn
    ]


@pytest.mark.parametrize("name", ["ucs", "astar", "consistency"])
def test_a_graph_joins_just_the_boards_one_move_apart_at_the_cost_of_the_tile(client, name):
    for graph in graphs(client, name):
        boards, cols = {}, 0
        for node in graph.findall("g[@data-board]"):
            x, y = map(float, re.findall(r"\d+", node.get("transform")))
            centre = x + float(node[0].get("width")) / 2, y + float(node[0].get("height")) / 2
            assert centre not in boards
            boards[centre] = tiles_of(node.get("data-board"))
            cols = len(boards[centre]) // 2
        edges = {}
        for link in graph.findall("g[polyline]"):
            ends = (tuple(map(float, point.split(","))) for point in link[0].get("points").split())
            edges[frozenset(boards[end] for end in ends)] = int(link.findtext("text"))
        assert edges == {
            frozenset((tiles, child)): tiles[child.index(0)]
            for tiles in boards.values()
            for child in children(tiles, cols)
            if child in boards.values()
        }


def test_each_cell_of_the_table_opens_a_run_with_its_number(client):
    cell = r'<a href="([^"]+)" data-heading="([^"]+)">.*?<small>\D*([\d,]+)'
    cells = re.findall(cell, client.get("/learn/summary").text, re.S)
    assert len(cells) == 7 * 4
    for link, heading, number in cells:
        query, shown = dict(parse_qsl(urlsplit(unescape(link)).query)), int(number.replace(",", ""))
        frame = get_json(client, "/api/step", **query)
        if heading == "Optimal?":
            assert (frame["node"]["board"], frame["node"]["g"]) == (query["goal"], shown)
        elif heading == "Memory":
            keeps_path = query["algorithm"] in ("dls", "iddfs", "idastar")
            kept = frame["node"]["g"] + 1 if keeps_path else frame["visited"]["size"]
            assert frame["frontier"]["size"] + kept == shown
        else:
            assert frame["step"] == get_json(client, "/api/step", **query | {"step": 10**6})["step"] == shown


def test_the_greedy_run_of_the_table_can_never_end():
    """It keeps to the boards with h up to some value for ever, if they have no way to a lower h."""
    taken = lessons._run("413256708", "greedy:duplicates=keep:undo=make:limit=100").taken_tiles(1, 100)
    basin = {tuple(tiles) for tiles in taken.tolist()}
    highest = max(reference.estimate("manhattan", tiles, EIGHT, 3) for tiles in basin)
    rim = {child for tiles in basin for child in children(tiles)} - basin
    assert EIGHT not in basin and all(
        reference.estimate("manhattan", tiles, EIGHT, 3) > highest for tiles in rim
    )


@pytest.mark.slow
def test_the_lessons_say_the_same_without_the_kernels(client, monkeypatch):
    pages = [client.get(f"/learn/{name}").text for name in lessons.LESSONS]
    monkeypatch.setattr(Options, "compiled", False)
    monkeypatch.setitem(lessons._HELPERS, "run", lessons._run.__wrapped__)
    assert [client.get(f"/learn/{name}").text for name in lessons.LESSONS] == pages
