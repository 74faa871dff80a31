"""Checkpoints change nothing but the time that a step takes to reach."""

from random import Random

import pytest

from tests.support import HARDEST, KORF_1, trace_of
from tilescope.searches.compiled import deepening_search
from tilescope.trace.frame import Paging


def with_interval(monkeypatch, interval, run):
    monkeypatch.setattr(deepening_search, "_PACKED_INTERVAL", interval)
    monkeypatch.setattr(deepening_search, "_WIDE_INTERVAL", interval)
    return trace_of(HARDEST, run=run)


@pytest.mark.parametrize(
    "run", ["idastar", "idastar:linear-conflict:order=rldu", "idastar:misplaced:limit=40000"]
)
@pytest.mark.parametrize("budget", [10**9, 100_000])
def test_a_replayed_step_equals_one_reached_directly(monkeypatch, run, budget):
    direct = with_interval(monkeypatch, 1 << 40, run)
    monkeypatch.setattr(deepening_search, "_CHECKPOINT_BYTES", budget)
    replayed = with_interval(monkeypatch, 32, run)
    assert replayed.nbytes - direct.nbytes <= budget
    starts = [step for step, _ in direct.timeline.rises]
    steps = {start + offset for start in starts for offset in (-1, 0, 1)}
    for step in steps | set(Random(1).sample(range(direct.steps), 60)) | {direct.steps}:
        for paging in (Paging(), Paging(2, 500)):
            assert replayed.frame(step, paging) == direct.frame(step, paging)
        assert (replayed.census(step).visited == direct.census(step).visited).all()
    assert list(replayed.records(1, direct.steps)) == list(direct.records(1, direct.steps))


def test_a_long_iteration_still_finds_each_node_of_the_path(monkeypatch):
    trace = with_interval(monkeypatch, 16, "idastar:order=rldu")
    moves, step, routes = trace.summary.moves, trace.timeline.rises[-1][0] - 1, []
    while (step := trace.next_on_path(moves, step)) is not None:
        routes.append(trace.frame(step).deepening.route)
    assert {moves[:length] for length in range(len(moves) + 1)} <= set(routes)


def test_a_hundred_million_steps_take_megabytes():
    trace = trace_of(KORF_1, "blank-first", "korf")
    assert trace.summary.generated == 276_361_933  # Korf 1985
    assert trace.nbytes < 10_000_000
    assert trace.frame(trace.steps).is_goal
