"""A class at work, on loopback: many clients step once a second while one does something heavy."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import Client, percentile, query, relabelled, remark, report
from tests.servers import Server, documented, free_port, gunicorn_command
from tests.support import EASY, HARDEST, KORF_1, KORF_88, puzzle_of, random_puzzle
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.shuffle import random_board
from tilescope.searches.cache.folder import cache_folder

SECONDS = 20
LARGE_EXPORT = f"/export?start={KORF_1}&goal=blank-first&algorithm=bfs&format=csv"
LONG_SEARCH = f"/search?start={KORF_88}&goal=blank-first&algorithm=idastar&heuristic=misplaced&step=1000"


def _student(number, port, prefix):
    random, client, results = Random(number), Client(port, prefix), []
    goal = random_puzzle(random, [(3, 3)]).goal
    algorithm, view = random.choice(["bfs", "astar", "idastar"]), random.choice(["tree", "map"])
    search = query(Puzzle(random_board(goal, random), goal), algorithm=algorithm, view=view)
    first, due = random.randrange(2000), time.monotonic() + random.random()
    for step in range(first, first + SECONDS):
        time.sleep(max(due - time.monotonic(), 0))
        status, body = client.once(f"/search?{search}&step={step}", fragment=True)
        # Timed from when it was due, so that a slow reply cannot hide the wait that it causes.
        results.append((time.monotonic() - due, status == 200 and b'id="why"' in body))
        due += 1
    return results


def _hardest_search(client, over):
    progress = []
    while not over.wait(0.4):
        body = client.ask(f"{LONG_SEARCH}&whole=1", fragment=True).decode()
        progress.extend(map(int, re.findall(r'data-steps="(\d+)"', body)))
    return f"the long search made {max(progress) / 1e9:.1f} billion steps"


def _plain_searches(client, over):
    """Plain Python holds the GIL, which the kernels do not."""
    random, runs = Random(2), 0
    while not over.is_set():
        client.ask(
            f"/api/solve?{query(relabelled(puzzle_of(HARDEST), random), algorithm='bfs', undo='make')}"
        )
        runs += 1
    return f"beside {runs} plain runs of all 181,440 boards"


def _paused_downloads(client, over):
    client.ask(f"{LARGE_EXPORT}&last=1")
    with ExitStack() as paused:
        for _ in range(8):
            download = paused.enter_context(closing(Client(client.connection.port).connection))
            download.request("GET", LARGE_EXPORT)
        over.wait()
    return "beside 8 paused downloads of a million steps"


def _class_of(label, clients, port, aim, prefix="", beside=_hardest_search):
    over = threading.Event()
    with ThreadPoolExecutor(clients + 1) as threads:
        other = threads.submit(beside, Client(port, prefix), over)
        time.sleep(1)
        try:
            results = [
                r for one in threads.map(lambda n: _student(n, port, prefix), range(clients)) for r in one
            ]
        finally:
            over.set()
    said = (
        f"{sum(not sound for _, sound in results)} without their step in {len(results):,}; {other.result()}"
    )
    report(f"{clients} clients, {label}, p95 ({said})", percentile([seconds for seconds, _ in results]), aim)


def _crowd(port):
    """Far more large searches at once than the memory holds."""
    random, puzzle = Random(7), puzzle_of(KORF_1, "blank-first")
    searches = [query(relabelled(puzzle, random), algorithm="bfs") for _ in range(30)]

    def refusals(search):
        client, statuses = Client(port), []
        for address in (f"/search?{search}&whole=1", f"/picture?{search}"):
            while True:
                status, body = client.once(address, fragment=True)
                statuses.append(status)
                if status not in (202, 503) and b"data-pending" not in body:
                    break
                time.sleep(0.4)
        return sum(status >= 400 for status in statuses)

    began = time.perf_counter()
    with ThreadPoolExecutor(len(searches)) as threads:
        refused = sum(threads.map(refusals, searches))
    report(
        f"30 people open a 4×4 BFS each, until the last is shown ({refused} refusals)",
        time.perf_counter() - began,
    )


def _first_page(folder):
    began = time.perf_counter()
    with Server(env=os.environ | {"TILESCOPE_CACHE": folder}, stderr=subprocess.DEVNULL) as server:
        while b"5 moves, optimal" not in Client(server.port).ask(f"/search?start={EASY}&goal=spiral&step=1"):
            time.sleep(0.02)
        report(
            "From an empty cache, the command to the first page of a 5-move A*",
            time.perf_counter() - began,
            "2 s",
        )


def _heaviest(server):
    """Large searches at once, while the largest table is built."""
    random, puzzle = Random(5), puzzle_of(KORF_88, "blank-first")
    addresses = [f"/api/solve?{query(puzzle, algorithm='idastar', heuristic='pdb-large')}"]
    for options in [{}, {"visited": "ordered-set"}, {"limit": 3_000_000}] * 4:
        addresses.append(f"/api/solve?{query(relabelled(puzzle, random), algorithm='bfs', **options)}")
    with ThreadPoolExecutor(len(addresses)) as threads:
        list(threads.map(lambda address: Client(server.port).ask(address), addresses))
    with suppress(OSError):
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])
        remark(
            "Peak memory: twelve 4×4 BFS runs at once, while building `pdb-large`",
            f"{peak * 1.024e-3:,.0f} MB",
            "1,500 MB",
        )


def _behind_nginx(folder):
    with Server() as one, Server() as other:
        port = free_port()
        site = documented("nginx", "upstream").replace("8001", str(one.port)).replace("8002", str(other.port))
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        temporary = "".join(
            f"{kind}_temp_path {folder}; " for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        settings = Path(folder) / "nginx.conf"
        settings.write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary}{site} }}"
        )
        with Server(["nginx", "-c", settings, "-e", "stderr"], port):
            _class_of("two servers behind nginx under a prefix", 60, port, "100 ms", "/tilescope")


def run():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _first_page(folder)
    for beside in (_hardest_search, _plain_searches, _paused_downloads):
        with Server() as server:
            _class_of("`tilescope serve`", 60, server.port, "100 ms", beside=beside)
    with Server() as server:
        _crowd(server.port)
    with Server(gunicorn_command()) as server:
        _class_of("gunicorn", 200, server.port, "200 ms")
    with tempfile.TemporaryDirectory() as folder:
        if shutil.which("nginx"):
            _behind_nginx(folder)
        shutil.copytree(cache_folder() / "kernels", Path(folder) / "kernels")
        with Server(env=os.environ | {"TILESCOPE_CACHE": folder}) as server:
            _heaviest(server)
