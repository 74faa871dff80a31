"""Who goes next. The clock moves only when a test moves it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import until
from tilescope.jobs import cpu_slots
from tilescope.jobs.cpu_slots import Claim, CpuSlots


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(cpu_slots, "monotonic", lambda: now[0])
    return now


def always():
    return True


def holding(slots, seconds):
    claim = Claim(seconds)
    assert slots.take_turn(claim, always)
    return claim


@pytest.mark.parametrize(
    ("seconds", "order"),
    [([0, 0.03, 0, 0], [3, 2, 0, 1]), ([9, 2, 5, 1], [3, 1, 0, 2])],
    ids=["short: the youngest, then the latest", "long: the youngest, then the very long in order"],
)
def test_the_order_of_turns(seconds, order):
    slots, queued, turns = CpuSlots(1), set(), []
    first = holding(slots, seconds[0])

    def work(number):
        claim = Claim(seconds[number])
        slots.take_turn(claim, lambda: queued.add(number) or True)
        turns.append(number)
        slots.leave(claim)

    with ThreadPoolExecutor(len(seconds)) as threads:
        for number in range(len(seconds)):
            threads.submit(work, number)
            until(lambda number=number: number in queued)
        slots.leave(first)
    assert turns == order


def test_short_work_passes_long_work():
    slots = CpuSlots(1)
    holding(slots, 1)
    holding(slots, 0)


def test_long_work_waits_while_short_work_is_queued():
    slots, queued, second, long = CpuSlots(1), [], Claim(), Claim(1)
    first = holding(slots, 0)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(slots.take_turn, second, lambda: queued.append(1) or True)
        until(lambda: queued)
        try:
            assert not slots.take_turn(long, iter([True, False, False]).__next__)
            assert not long.called.is_set()
        finally:
            slots.leave(first)
    assert long.called.is_set()


def test_work_that_is_no_longer_wanted_leaves_the_queue():
    slots, unwanted = CpuSlots(1), Claim()
    first = holding(slots, 0)
    assert not slots.take_turn(unwanted, iter([True, False]).__next__)
    slots.leave(unwanted)
    slots.leave(first)
    holding(slots, 0.04)


def test_a_slice_that_overstays_holds_up_nobody_and_is_charged(clock):
    slots = CpuSlots(1)
    stuck = holding(slots, 0)
    clock[0] = 1
    holding(slots, 0)
    slots.leave(stuck)
    assert stuck.seconds == 1
