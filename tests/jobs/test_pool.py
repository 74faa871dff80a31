"""Sharing, pausing and refusing work."""

import gc
import html
import re
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import pytest

from tests.pictures.node_batches import NodeBatch
from tests.servers import until
from tests.support import KORF_1, KORF_88, POJ, get_json, settled, some, trace_of
from tilescope.errors import InputError
from tilescope.jobs import pool as pool_module
from tilescope.jobs import service as service_module
from tilescope.jobs.pool import Pool
from tilescope.jobs.service import Service, StillRunningError
from tilescope.pictures.tree.nodes import recorded_nodes
from tilescope.views.app import create_app
from tilescope.views.checker import check
from tilescope.views.home import editor
from tilescope.views.player import picture
from tilescope.work import Progress

MB = 1_000_000


@dataclass
class Result:
    nbytes: int


def result_of(pool, key, begin):
    job = pool.job(key, begin)
    until(lambda: pool.pursue(job, time.monotonic() + 1) is not None)
    return job.result


def sized(nbytes):
    yield Progress("Working", nbytes=nbytes)
    return Result(nbytes)


def growing(nbytes, slices):
    for done, _ in zip(range(1, slices + 1), endless(), strict=False):
        yield Progress("Working", done, nbytes=nbytes * done // slices)
    return Result(nbytes)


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
    results = [weakref.ref(result_of(pool, key, lambda: sized(10 * MB))) for key in range(6)]
    assert 30 * MB < pool.nbytes <= 35 * MB
    assert result_of(pool, 5, lambda: sized(1)) is results[5]()
    assert result_of(pool, 0, lambda: sized(1)).nbytes == 1


def test_large_work_waits_its_turn_while_small_work_passes():
    pool = Pool(budget=300 * MB, abandoned_after=60)
    hog, large = pool.job("hog", lambda: endless(250 * MB)), pool.job("large", lambda: sized(200 * MB))
    until(lambda: pool.pursue(hog, 0) or hog.is_long)
    until(lambda: pool.pursue(large, 0) or large.ahead)
    assert str(large.status) == "Waiting its turn: 1 ahead of it"
    assert result_of(pool, "small", lambda: sized(MB)).nbytes == MB
    assert not large.finished.is_set()
    pool.let_go(hog)
    assert result_of(pool, "large", lambda: sized(1)).nbytes == 200 * MB


def test_work_that_can_never_fit_is_refused_for_good():
    pool, begun = Pool(budget=30 * MB), []
    for _ in range(3):
        with pytest.raises(InputError, match="memory limit of 30 MB"):
            result_of(pool, "too large", lambda: begun.append(1) or sized(40 * MB))
    assert begun == [1]


def test_finished_jobs_are_not_in_use():
    pool = Pool(budget=300 * MB, abandoned_after=600)
    for key in range(6):
        assert result_of(pool, key, lambda: growing(100 * MB, slices=30)).nbytes == 100 * MB
        assert pool.nbytes <= 300 * MB


def test_large_work_waits_for_a_dropped_result_that_is_still_read():
    pool = Pool(budget=300 * MB, abandoned_after=60)
    being_read = [result_of(pool, "first", lambda: sized(200 * MB))]
    second = pool.job("second", lambda: growing(290 * MB, slices=10))
    until(lambda: pool.pursue(second, 0) or second.ahead)
    assert not second.finished.is_set()
    assert result_of(pool, "small", lambda: sized(MB)).nbytes == MB
    being_read.append(being_read)  # Garbage, but a cycle, as a rendered template is.
    del being_read
    until(lambda: pool.pursue(second, 0))


def test_a_page_that_cannot_ask_again_waits_until_its_client_leaves():
    pool = Pool(abandoned_after=600)
    assert Service(pool, None, 0, 0).wait_for("short", lambda: growing(MB, 200), lambda: True).nbytes == MB
    with pytest.raises(StillRunningError):
        Service(pool, None, 0, 0).wait_for("long", endless, lambda: False)
    until(lambda: not pool.job("long", endless).active)


@pytest.mark.parametrize(
    ("address", "form", "module", "heavy"),
    [
        ("/", {"action": "read", "start": POJ}, editor, "read_pairs"),
        ("/replay", {"start": POJ, "expansions": POJ}, check, "comparison_file"),
    ],
)
def test_reading_and_replaying_are_done_once_by_the_pool(address, form, module, heavy, monkeypatch):
    threads, real = [], getattr(module, heavy)

    def noted(*arguments, **more):
        threads.append(threading.current_thread())
        return real(*arguments, **more)

    monkeypatch.setattr(module, heavy, noted)
    client = create_app().test_client()
    until(lambda: client.post(address, data=form).status_code == 200 and threads)
    assert client.post(address, data=form).status_code == 200
    assert len(threads) == 1 and threading.current_thread() not in threads


def test_a_picture_is_packed_only_in_its_turn(monkeypatch):
    pool, held = Pool(), []
    client, real = create_app(pool=pool).test_client(), picture._asked_batch

    def noted(*arguments):
        held.append(len(pool.slots._short.holders))
        return real(*arguments)

    monkeypatch.setattr(picture, "_asked_batch", noted)
    until(lambda: client.get(f"/picture?start={POJ}").status_code == 200)
    assert held == [1] and not pool.slots._short.holders


def test_a_slow_replay_shows_its_progress_and_keeps_the_trace(monkeypatch):
    def endless(*arguments, **more):
        while True:
            yield Progress("Writing the page", 7, "steps", 200)

    monkeypatch.setattr(check, "comparison_file", endless)
    client = create_app(pool=Pool(abandoned_after=0.5)).test_client()
    form = {"start": POJ, "expansions": f"<{POJ}>"}
    until(lambda: 'value="7" max="200"' in client.post("/replay", data=form).text)
    waiting = client.post("/replay", data=form)
    assert waiting.status_code == 202 and "Refresh" not in waiting.headers
    assert f'name="expansions" value="&lt;{POJ}&gt;"' in waiting.text


def test_a_check_that_is_not_done_says_so_and_asks_again(monkeypatch):
    def endless(*arguments, **more):
        while True:
            yield Progress("Checking")

    monkeypatch.setattr(check, "check_text", endless)
    client = create_app(pool=Pool(abandoned_after=0.5)).test_client()
    waiting = client.post("/check", data={"start": POJ, "expansions": POJ})
    assert waiting.status_code == 202 and "load delay" in waiting.text


def test_a_kept_formula_search_holds_no_more_than_is_counted():
    pool = Pool()
    client = create_app(pool=pool).test_client()

    def solve(weight):
        formula = f"max(misplaced,sum(sqrt(dr*dr+dc*dc)*{weight}/tile)/100)"
        get_json(client, "/api/solve", start=POJ, algorithm="astar", heuristic=formula, limit=100)
        gc.collect()
        return pool.nbytes

    before = solve(101)  # This one fills the caches that all searches share.
    tracemalloc.start()
    try:
        counted = solve(102) - before
        assert tracemalloc.get_traced_memory()[0] < counted
    finally:
        tracemalloc.stop()


def test_a_result_that_grows_is_counted_again():
    pool = Pool(budget=35 * MB)
    first, second = (result_of(pool, key, lambda: sized(10 * MB)) for key in range(2))
    second.nbytes = 30 * MB
    result_of(pool, "another", lambda: sized(1))
    assert 30 * MB < pool.nbytes <= 35 * MB
    assert result_of(pool, 0, lambda: sized(1)) is not first


@pytest.mark.parametrize("seed", some(range(4), quick=[0]))
def test_a_crowd_is_served_within_the_budget(seed, monkeypatch):
    """Each asks for one to three runs at once, as a page does, and is refused only if they cannot fit."""
    monkeypatch.setattr(service_module, "run_search", lambda _, nbytes: growing(nbytes, slices=5))
    pool, random, peaks = Pool(budget=500 * MB, abandoned_after=30), Random(seed), []
    crowd = [
        random.sample([30 * MB, 90 * MB, 140 * MB, 240 * MB, 400 * MB], random.randint(1, 3))
        for _ in range(20)
    ]

    def visit(person):
        def shown():
            service = Service(pool, None, 0, 0)
            runs = [service.run(person, nbytes) for nbytes in crowd[person]]
            peaks.append(pool.nbytes)
            return all(run.trace for run in runs)

        try:
            until(shown)
        except InputError as error:
            return str(error).startswith("What this page") and "refused"
        return "served"

    with ThreadPoolExecutor(len(crowd)) as people:
        outcomes = list(people.map(visit, range(len(crowd))))
    assert outcomes == ["served" if sum(sizes) < 500 * MB else "refused" for sizes in crowd]
    assert max(peaks) <= 550 * MB


def test_a_run_is_kept_while_its_page_waits_for_more(monkeypatch):
    """Otherwise a crowd that polls for its shortest paths would repeat its searches for ever."""
    begun = []
    monkeypatch.setattr(service_module, "run_search", lambda who, _: begun.append(who) or sized(200 * MB))
    pool = Pool(budget=300 * MB, abandoned_after=600)

    def page(who):
        service = Service(pool, None, 0, 0)
        run = service.run(who, None)
        if run.trace:
            with suppress(StillRunningError):
                service.result(("path", who), endless)
        return run

    until(lambda: page("first").trace)
    until(lambda: page("second").progress.activity == "Waiting its turn")
    assert page("first").trace and begun == ["first", "second"]
    for key in (("first", None), ("path", "first"), ("second", None)):
        pool.let_go(pool.job(key, endless))


def test_unfinished_work_on_a_dropped_run_does_not_keep_it_alive(monkeypatch):
    monkeypatch.setattr(service_module, "run_search", lambda *_: sized(200 * MB))
    pool = Pool(budget=300 * MB, abandoned_after=0.2)

    def start_drawing():
        service = Service(pool, None, 60, 0)
        trace = service.trace("puzzle", None)
        service._deadline = 0
        with suppress(StillRunningError):
            service.result("picture", lambda: trace and endless())
        return weakref.ref(trace)

    trace = start_drawing()
    result_of(pool, "another", lambda: sized(200 * MB))
    until(lambda: trace() is None)


def test_a_comparison_that_cannot_fit_gets_one_final_refusal():
    client = create_app(pool=Pool(budget=130 * MB)).test_client()
    address = f"/compare?start={KORF_1}&goal=blank-first&run=bfs&run=bfs:order=rldu&run=bfs:order=dulr"
    replies = []
    until(lambda: replies.append(client.get(address)) or replies[-1].status_code != 200)
    assert replies[-1].status_code == 400 and "What this page shows" in replies[-1].text


FAR = "start=15,2,12,11/14,13,9,5/1,3,8,7/0,10,6,4&goal=blank-first&step=2000000000"


@pytest.mark.parametrize("route", ["search?algorithm=idastar", "compare?run=idastar&run=iddfs"])
def test_stopped_is_said_only_of_a_search_that_stops(route):
    pool = Pool(abandoned_after=600)
    client = create_app(pool=pool).test_client()
    address = f"/{route}&{FAR}"
    until(lambda: client.get(address).text.count("Searching:") == max(route.count("run="), 1))
    on_its_way = client.get(f"{address}&paused=1").text
    assert "Stopped" not in on_its_way

    cancel = re.search(r'data-set="(paused=1&step=\d+)"', html.unescape(on_its_way))[1]
    until(lambda: "Cancel" not in client.get(address.replace("step=2000000000", cancel)).text)
    stopped = client.get(address.replace("step=2000000000", cancel)).text
    assert "Stopped before" in stopped and "Cancel" not in stopped
    until(lambda: not pool._long_jobs)


def test_a_paused_link_shows_its_step_on_a_new_server():
    client = create_app().test_client()
    address = f"/search?algorithm=idastar&{FAR.replace('2000000000', '12345')}&paused=1"
    until(lambda: "Step 12345." in client.get(address).text.replace("12,345", "12345"))


def test_neither_a_refusal_nor_a_page_keeps_a_dropped_search_alive():
    class Large:
        nbytes = 20 * MB

    def large():
        yield Progress("Working")
        return Large()

    pool = Pool(budget=30 * MB)
    gc.disable()
    try:
        first = weakref.ref(result_of(pool, "first", large))
        rendered = [first()]
        rendered.append(rendered)
        del rendered
        refused = pool.job("too large", lambda: sized(40 * MB))
        pool.job("first", large)
        with pytest.raises(InputError):
            until(lambda: pool.pursue(refused, 0))
        result_of(pool, "second", large)
        until(lambda: first() is None)
    finally:
        gc.enable()


def test_a_full_server_answers_503_but_serves_short_searches(monkeypatch):
    monkeypatch.setattr(pool_module, "MOST_LONG_JOBS", 0)
    client = create_app().test_client()
    refused = settled(lambda: client.get(f"/api/solve?start={KORF_88}&goal=blank-first&algorithm=idastar"))
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert get_json(client, "/api/solve", start=POJ, algorithm="astar")["length"] == 19


@pytest.mark.slow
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


def test_a_stopped_search_is_drawn_as_far_as_it_got():
    client = create_app().test_client()
    address = f"/picture?algorithm=idastar&{FAR.replace('2000000000', '20000000')}&paused=1"
    sheet = NodeBatch(settled(lambda: client.get(address)).data)
    assert 20_000_000 <= sheet.about["lastStep"] == sheet.about["until"] < 2_000_000_000
    assert "too large to hold" in sheet.about["notes"][-1][1]


def test_a_run_can_be_measured_while_other_threads_read_it():
    """Reading makes columns, and the pool measures a run whenever it is asked for."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(1) as reader:
            for _ in range(200):
                trace = trace_of(POJ)
                sizes, reading = [trace.nbytes], reader.submit(recorded_nodes, trace.record)
                while not reading.done():
                    sizes.append(trace.nbytes)
                assert trace.nbytes > sizes[0]
    finally:
        sys.setswitchinterval(usual)
