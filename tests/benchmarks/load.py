"""A class at work, on loopback: many clients step once a second while one runs the hardest search."""

import os
import re
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import Client, percentile, query, relabelled, remark, report
from tests.servers import Server, free_port
from tests.support import KORF_88, ROOT, puzzle_of, random_puzzle
from webapp.puzzle.board import Puzzle
from webapp.puzzle.shuffle import random_board
from webapp.search.cache_folder import cache_folder

SECONDS = 20
LONG_SEARCH = f"/search?start={KORF_88}&goal=blank-first&algorithm=idastar&heuristic=misplaced&step=1000"


def _documented(language, containing):
    blocks = re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs/classroom.md").read_text("utf-8"), re.DOTALL
    )
    return next(block for block in blocks if containing in block)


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


def _class_of(label, clients, port, aim, prefix=""):
    over, progress = threading.Event(), []

    def hardest():
        client = Client(port, prefix)
        while not over.wait(0.4):
            body = client.ask(f"{LONG_SEARCH}&whole=1", fragment=True).decode()
            progress.extend(map(int, re.findall(r'data-steps="(\d+)"', body)))

    with ThreadPoolExecutor(clients + 1) as threads:
        waiter = threads.submit(hardest)
        time.sleep(1)
        try:
            results = [
                r for one in threads.map(lambda n: _student(n, port, prefix), range(clients)) for r in one
            ]
        finally:
            over.set()
        waiter.result()
    errors = sum(not sound for _, sound in results)
    said = (
        f"{errors} errors in {len(results):,}; the long search made {max(progress) / 1e9:.1f} billion steps"
    )
    report(f"{clients} clients, {label}, p95 ({said})", percentile([seconds for seconds, _ in results]), aim)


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
        site = (
            _documented("nginx", "upstream").replace("8001", str(one.port)).replace("8002", str(other.port))
        )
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
    with Server() as server:
        _class_of("`tilescope serve`", 60, server.port, "100 ms")
    command = (
        _documented("sh", "gunicorn").split("gunicorn", 1)[1].replace("0.0.0.0:8000", "127.0.0.1:{port}")
    )
    with Server([sys.executable, "-m", "gunicorn", "--log-level", "error", *command.split()]) as server:
        _class_of("gunicorn", 200, server.port, "200 ms")
    with tempfile.TemporaryDirectory() as folder:
        if shutil.which("nginx"):
            _behind_nginx(folder)
        shutil.copytree(cache_folder() / "kernels", Path(folder) / "kernels")
        with Server(env=os.environ | {"TILESCOPE_CACHE": folder}) as server:
            _heaviest(server)
