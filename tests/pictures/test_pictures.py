"""Each picture holds exactly the nodes that its frame counts."""

from collections import Counter
from random import Random
from xml.etree import ElementTree

import pytest

from tests.support import EASY, HARDEST, POJ, model_of, puzzle_of, trace_of
from webapp.pictures.search_map import draw_map, map_scale
from webapp.pictures.search_tree import draw_tree, outline
from webapp.study.comparison import short_names, verdict
from webapp.trace.base import first_difference

RUNS = [
    "astar",
    "bfs",
    "idastar",
    "dfs",
    "greedy",
    "astar:weight=3",
    "iddfs:limit=300000",
    "astar:duplicates=keep",
]


def some_steps(trace):
    return [0, 1, 2, 7, trace.steps, *Random(1).sample(range(trace.steps), min(trace.steps, 20))]


def drawn_nodes(trace, step, opened=()):
    tree = ElementTree.fromstring(draw_tree(trace, step, opened, []).__html__())
    return [node.attrib for node in tree.iter("g") if node.get("class", "").startswith("node ")]


@pytest.mark.parametrize("run", RUNS)
def test_the_map_and_the_timeline_count_what_the_frame_does(run):
    trace = trace_of(HARDEST, run=run)
    for step in some_steps(trace):
        frame, census = trace.frame(step), trace.census(step)
        assert (census.visited.sum(), census.frontier.sum()) == (frame.visited.size, frame.frontier.size)
        label = draw_map(trace, frame, map_scale([trace], None), None).label
        assert f"{frame.visited.size:,} visited and {frame.frontier.size:,} frontier" in label
    timeline = trace.timeline
    for step, frontier, visited in list(
        zip(timeline.steps, timeline.frontier, timeline.visited, strict=True)
    )[::20]:
        assert (trace.frame(step).frontier.size, trace.frame(step).visited.size) == (frontier, visited)


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_the_map_puts_each_node_in_its_own_bin(algorithm):
    census = trace_of(POJ, run=algorithm).census(200)
    step = model_of(puzzle_of(POJ), 200, algorithm=algorithm).steps[-1]
    for bins, nodes in ((census.visited, step.visited), (census.frontier, step.frontier)):
        assert {(g, h): bins[g, h] for g, h in zip(*bins.nonzero(), strict=True)} == Counter(
            (n.g, n.h) for n in nodes
        )


@pytest.mark.parametrize("run", ["astar", "bfs", "idastar", "astar:misplaced"])
def test_a_small_tree_is_whole_and_its_nodes_stay_put(run):
    trace, places = trace_of(EASY, "spiral", run), set()
    for step in range(trace.steps + 1):
        frame, nodes = trace.frame(step), drawn_nodes(trace, step)
        kinds = Counter(node["class"].split()[1] for node in nodes)
        assert (kinds["visited"] + kinds["current"], kinds["frontier"]) == (
            frame.visited.size,
            frame.frontier.size,
        )
        now = {(node["data-inspect"], node["transform"]) for node in nodes}
        assert places <= now
        places = now


@pytest.mark.parametrize("run", ["bfs", "dfs", "idastar", "astar:duplicates=first"])
def test_a_large_tree_accounts_for_every_node_as_it_opens(run):
    trace = trace_of(HARDEST, run=run)
    for step in (step for step in some_steps(trace) if trace.tree_horizon(step) is None):
        frame, opened, drawn = trace.frame(step), set(), 0
        for _ in range(3):
            shown = outline(trace, step, opened)
            branches = list(shown.root.walk(step))
            counted = [b for b in branches if b.twig.taken or not frame.deepening]
            total = frame.visited.size + (0 if frame.deepening else frame.frontier.size)
            assert len(counted) + sum(b.folded for b in branches) + shown.elsewhere == total
            assert len(drawn_nodes(trace, step, opened)) == len(branches) >= drawn
            drawn = len(branches)
            opened |= {shown.way_up, *(b.twig.taken for b in branches if b.folded)}


def test_the_comparisons_sentence_and_first_difference():
    traces = [trace_of(POJ, run=run) for run in ("bfs", "astar")]
    names = short_names([trace.options for trace in traces])
    sentence = verdict(names, [trace.summary for trace in traces])
    assert sentence == "A* expanded 102 times fewer nodes than BFS for the same 19 moves."  # 31,872 / 314
    models = [model_of(puzzle_of(POJ), 60, ties=ties).steps for ties in ("low-h", "lifo")]
    expected = next(
        n for n, (a, b) in enumerate(zip(*models, strict=True), 1) if a.node.tiles != b.node.tiles
    )
    assert first_difference(traces[1], trace_of(POJ, run="astar:ties=lifo"), 10**6) == expected
    assert first_difference(traces[0], trace_of(POJ, run="bfs-set"), 10**6) is None
