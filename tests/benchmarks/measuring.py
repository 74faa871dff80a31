"""The yardstick, clocks and the printed table."""

import http.client
import os
import resource
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from tilescope.puzzle.board import Board, Puzzle


@cache
def yardstick():
    """Taken in a bare process, where the collector has nothing else to look through."""
    return float(subprocess.check_output([sys.executable, Path(__file__).with_name("yardstick.py")]))


def timed(action, clock=time.perf_counter):
    began = clock()
    action()
    return clock() - began


def percentile(times, share=0.95):
    return sorted(times)[int(share * (len(times) - 1))]


def report(work, seconds, aim=""):
    shown = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
    remark(work, f"{shown} | {seconds / yardstick():.3f} Y", aim)


def remark(work, figure, aim=""):
    print(f"| {work} | {figure}{'' if '|' in figure else ' |'} | {aim} |", flush=True)


def relabelled(puzzle, random):
    """A search of the same size that no cache has seen."""
    cells = puzzle.shape.cells
    labels = bytes.maketrans(bytes(range(1, cells)), bytes(random.sample(range(1, cells), cells - 1)))
    return Puzzle(*(Board(puzzle.shape, board.tiles.translate(labels)) for board in puzzle))


def query(puzzle, **more):
    return urlencode(
        {"start": str(puzzle.start), "goal": str(puzzle.goal)} | {k: v for k, v in more.items() if v},
        doseq=True,
    )


class Client:
    def __init__(self, port, prefix=""):
        self.connection, self.prefix = http.client.HTTPConnection("127.0.0.1", port, timeout=120), prefix

    def once(self, address, form=None, fragment=False):
        headers = {"Content-Type": "application/x-www-form-urlencoded"} | (
            {"HX-Request": "true"} if fragment else {}
        )
        self.connection.request(
            "POST" if form else "GET", self.prefix + address, form and urlencode(form), headers
        )
        response = self.connection.getresponse()
        return response.status, response.read()

    def ask(self, address, form=None, fragment=False):
        """The body, once the work is done."""
        while (reply := self.once(address, form, fragment))[0] in (202, 503):
            time.sleep(0.02 if reply[0] == 202 else 1)
        assert reply[0] in (200, 303), (address, reply[0], reply[1][:300])
        return reply[1]

    def time(self, address, form=None, fragment=False):
        return timed(lambda: self.ask(address, form, fragment))


def run_command(*arguments, stdin=b"", one_core=False, cache=None):
    """The wall and CPU seconds of a whole `tilescope` process."""
    command = [*["taskset", "-c", "0"] * one_core, sys.executable, "-m", "tilescope", *arguments]
    environment = os.environ | ({"TILESCOPE_CACHE": str(cache)} if cache else {})
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = timed(
        lambda: subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, env=environment, check=True)
    )
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def median_wall(*arguments, stdin=b""):
    return statistics.median(run_command(*arguments, stdin=stdin)[0] for _ in range(3))
