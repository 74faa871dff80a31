"""Watching and testing whole programs."""

import re
import subprocess
import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import report, timed
from tests.programs.homework import HEAP, QUEUE, written

HARDEST = "1, 5, 2, 4, 0, 8, 7, 6, 3", "8, 6, 7, 2, 5, 4, 3, 0, 1"
DEEPER_FIRST = (
    "f, g, state",
    "f, _, g, state",
    "), 0, start",
    "), 0, 0, start",
    "), g + 1, child",
    "), -g, g + 1, child",
)


def command(*arguments):
    words = [sys.executable, "-m", "tilescope", *arguments]
    return timed(lambda: subprocess.run(words, input="", capture_output=True, text=True, check=True))


def run():
    heap, queue = (re.sub(r"\n *note\(.*", "", source) for source in (HEAP, QUEUE))
    with TemporaryDirectory() as folder, chdir(folder):
        for name, changes in (("ties to the higher g", DEEPER_FIRST), ("ties to the lower g", ())):
            file = written(heap, *HARDEST, *changes)
            report(f"Process: watch and judge a 31-move A*, {name}", command("watch", "--json", file), "10 Y")
        file = written(queue, "1524_8763", "8672543_1")
        report("Process: the same for a BFS of all boards", command("watch", "--json", file), "100 Y")
        report("Process: test a right A*, its own time included", command("test", written(heap)), "12 Y")
