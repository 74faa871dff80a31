"""Ten times the usual job, and input past each limit, as whole processes."""

import subprocess
import sys
import time
from random import Random

from tests.benchmarks.measuring import Client, query, remark, report
from tests.servers import Server
from tests.support import HARDEST, KORF_1, puzzle_of, trace_of
from tilescope.puzzle.shuffle import random_board

CAP_BYTES, CAP_SECONDS = 1_500_000_000, 5
# A child's peak memory starts from its parent's, so a bare process stands in between.
METER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
IDA = ["--start", KORF_1, "--goal", "blank-first", "--algorithm", "idastar"]


def _usage(arguments, text="", capped=False):
    """The exit status, CPU seconds and peak megabytes of a `tilescope` process."""
    caps = ["prlimit", f"--as={CAP_BYTES}", f"--cpu={CAP_SECONDS}"] if capped else []
    command = [sys.executable, "-c", METER, *caps, sys.executable, "-m", "tilescope", *arguments]
    status, cpu, kilobytes = subprocess.run(
        command, input=text, text=True, capture_output=True
    ).stdout.split()
    return int(status), float(cpu), int(kilobytes) / 1000


def _time_refusal(client, address, form):
    began = time.perf_counter()
    assert client.once(address, form)[0] in (400, 413)
    return time.perf_counter() - began


def run():
    random, hardest = Random(6), puzzle_of(HARDEST)
    jobs = {
        "a batch of {:,} boards": (
            10_000,
            lambda n: (["solve"], "\n".join(str(random_board(hardest.goal, random)) for _ in range(n))),
        ),
        "exporting {:,} IDA* steps": (200_000, lambda n: (["trace", *IDA, "--last", str(n)],)),
        "{:,} BFS steps on 4×4": (300_000, lambda n: (["solve", *IDA[:-1], "bfs", "--limit", str(n)],)),
        "checking {:,} moves": (
            20_000,
            lambda n: (["check", "--start", HARDEST, "--moves", "-"], "ud" * (n // 2)),
        ),
    }
    for name, (usual, job) in jobs.items():
        figures = [
            f"{cpu:.1f} s, {peak:.0f} MB" for _, cpu, peak in (_usage(*job(n)) for n in (usual, 10 * usual))
        ]
        remark(f"Process: {name.format(usual)}, then ten times as many", " → ".join(figures))
    refusals = [
        _usage(["solve"], "123456780\n" * 5_000_000, True),
        _usage(["solve"], "1 " * 2_000_000, True),
        _usage(["solve", "--start", HARDEST, "--limit", "9" * 20], "", True),
        _usage(["check", "--start", HARDEST, "--moves", "-"], "ud" * 200_000, True),
    ]
    assert [status for status, _, _ in refusals] == [2] * len(refusals)
    report(
        "Process: the slowest refusal, capped at 1.5 GB and 5 s", max(cpu for _, cpu, _ in refusals), "1 s"
    )
    with Server() as server:
        client, trace = Client(server.port), trace_of(HARDEST)

        def pasted(count):
            return {"start": HARDEST, "expansions": "\n".join(str(row[1]) for row in trace.records(1, count))}

        times = [client.time("/api/check", pasted(count)) for count in (200, 2000)]
        remark("Checking a trace of 200 boards, then 2,000", "{:.1f} s → {:.1f} s".format(*times))
        times = [client.time(f"/experiment?last=16&boards={count}&format=csv") for count in (100, 1000)]
        remark(
            "An experiment to depth 16 with 100 boards a depth, then 1,000",
            "{:.1f} s → {:.1f} s".format(*times),
        )
        too_much = [
            ("/api/check", {"start": HARDEST, "moves": "u" * 3_000_000}),
            ("/", {"start": "123456780\n" * 45_000, "action": "read"}),
            (f"/export?{query(hardest, algorithm='bfs', format='dot')}", None),
            ("/experiment?boards=1000000", None),
        ]
        slowest = max(_time_refusal(client, *request) for request in too_much)
        report("HTTP: the slowest refusal", slowest, "1 s")
