"""Sharing, pausing and refusing work."""

import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.support import KORF_1, KORF_88, POJ, get_json, settled
from webapp.errors import BusyError, InputError
from webapp.runs import pool as pool_module
from webapp.runs.pool import Pool
from webapp.search.progress import Progress
from webapp.views.app import create_app

MB = 1_000_000


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def result_of(pool, key, begin):
    job = pool.job(key, begin)
    until(lambda: pool.pursue(job, time.monotonic() + 1) is not None)
    return job.result


def sized(nbytes):
    yield Progress("Working", nbytes=nbytes)
    return SimpleNamespace(nbytes=nbytes)


def endless(nbytes=0):
    done = 0
    while True:
        done += 1
        busy_until = time.thread_time() + 0.002
        while time.thread_time() < busy_until:
            pass
        yield Progress("Working", done, nbytes=nbytes)


def test_many_requests_share_one_computation():
    pool, begun, barrier = Pool(), [], threading.Barrier(8)

    def ask(_):
        barrier.wait()
        return result_of(pool, "run", lambda: begun.append(1) or sized(1))

    with ThreadPoolExecutor(8) as askers:
        assert len({id(result) for result in askers.map(ask, range(8))}) == 1
    assert begun == [1]


def test_a_job_that_nobody_wants_stops_and_can_go_on():
    pool = Pool(abandoned_after=0.1)
    job = pool.job("run", endless)
    pool.pursue(job, 0)
    until(lambda: not job.active)
    stopped_at = job.progress.done
    time.sleep(0.05)
    assert job.progress.done == stopped_at
    until(lambda: pool.pursue(job, 0) or job.progress.done > stopped_at)


def test_the_cache_keeps_to_its_budget_and_drops_the_oldest():
    pool = Pool(budget=35 * MB)
    results = [result_of(pool, key, lambda: sized(10 * MB)) for key in range(6)]
    assert 30 * MB < pool.nbytes <= 35 * MB
    assert result_of(pool, 5, lambda: sized(1)) is results[5]
    assert result_of(pool, 0, lambda: sized(1)) is not results[0]


def test_running_jobs_are_bounded_too_while_small_ones_still_pass():
    pool = Pool(budget=30 * MB, abandoned_after=1)
    hog = pool.job("hog", lambda: endless(25 * MB))
    until(lambda: pool.pursue(hog, 0) or hog.is_long)
    with pytest.raises(BusyError):
        result_of(pool, "large", lambda: sized(20 * MB))
    with pytest.raises(InputError, match="memory limit"):
        result_of(pool, "too large", lambda: sized(40 * MB))
    assert result_of(pool, "small", lambda: sized(MB)).nbytes == MB
    until(lambda: not hog.active)
    assert result_of(pool, "large", lambda: sized(20 * MB)).nbytes == 20 * MB


def test_a_refusal_keeps_no_dropped_search_alive():
    class Large:
        nbytes = 20 * MB

    def large():
        yield Progress("Working")
        return Large()

    pool = Pool(budget=30 * MB)
    gc.disable()
    try:
        first = weakref.ref(result_of(pool, "first", large))
        refused = pool.job("too large", lambda: sized(40 * MB))
        pool.job("first", large)
        with pytest.raises(InputError):
            until(lambda: pool.pursue(refused, 0))
        until(lambda: first() is None)
    finally:
        gc.enable()


def test_a_full_server_answers_503_but_serves_short_searches(monkeypatch):
    monkeypatch.setattr(pool_module, "MOST_LONG_JOBS", 0)
    client = create_app().test_client()
    refused = settled(lambda: client.get(f"/api/solve?start={KORF_88}&goal=blank-first&algorithm=idastar"))
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert get_json(client, "/api/solve", start=POJ, algorithm="astar")["length"] == 19


def test_early_steps_are_served_while_a_long_search_runs():
    client = create_app(pool=Pool(abandoned_after=0.2)).test_client()
    query = {"start": KORF_88, "goal": "blank-first", "algorithm": "idastar"}
    assert get_json(client, "/api/step", **query, step=1000)["step"] == 1000
    running = client.get("/api/solve", query_string=query)
    assert (running.status_code, running.json["status"]) == (202, "running")
    assert running.json["done"] >= 1000 and running.json["bound"] >= 43


def test_a_search_at_its_limit_can_be_stepped_through(client):
    query = {"start": KORF_1, "goal": "blank-first", "algorithm": "bfs"}
    answer = get_json(client, "/api/solve", **query)
    assert (answer["status"], answer["steps"], answer["moves"], answer["optimal_length"]) == (
        "limit",
        10**6,
        None,
        57,
    )
    assert get_json(client, "/api/step", **query, step=10**9)["visited"]["size"] == 10**6
