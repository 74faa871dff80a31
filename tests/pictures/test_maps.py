"""Each picture holds exactly the nodes that its frame counts."""

from collections import Counter
from random import Random

import pytest

from tests.support import HARDEST, POJ, trace_of
from tilescope.answers.comparison import short_names, verdict
from tilescope.pictures.charts.search_map import draw_map, map_scale
from tilescope.trace.base import first_difference
from tilescope.trace.frame import Paging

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
    step = trace_of(POJ, run=f"{algorithm}:sum(dr+dc)").frame(200, Paging(length=999))
    for bins, nodes in ((census.visited, step.visited.items), (census.frontier, step.frontier.items)):
        assert {(g, h): bins[g, h] for g, h in zip(*bins.nonzero(), strict=True)} == Counter(
            (n.g, n.h) for n in nodes
        )


def test_the_comparisons_sentence_and_first_difference():
    traces = [trace_of(POJ, run=run) for run in ("bfs", "astar")]
    names = short_names([trace.options for trace in traces])
    sentence = verdict(names, [trace.summary for trace in traces])
    assert sentence == "A* expanded 102 times fewer nodes than BFS for the same 19 moves."  # 31,872 / 314
    one, other = (trace_of(POJ, run=f"astar:ties={ties}") for ties in ("low-h", "lifo"))
    expected = next(
        step for step in range(1, 60) if one.frame(step).node.board != other.frame(step).node.board
    )
    assert first_difference(traces[1], trace_of(POJ, run="astar:ties=lifo"), 10**6) == expected
    assert first_difference(traces[0], trace_of(POJ, run="bfs-set"), 10**6) is None
