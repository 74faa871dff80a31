"""The reader, on large batches and on text that is as awkward as the limits allow."""

import time
from contextlib import suppress
from functools import partial
from random import Random

from tests.benchmarks.measuring import report, timed
from tilescope import limits
from tilescope.answers.judges import JUDGES
from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.reading.output.printed import find_printed
from tilescope.reading.puzzles import read_pairs, read_puzzles

AWKWARD_LINES = ["1 /" * 3300, "1, " * 3300, "#" * 9900, "goal " * 1900, "1 2 3 0 " * 1200, "a b c 1 2 3 4"]


def _read_or_refuse(read, text):
    with suppress(InputError):
        read(text)


def run():
    random = Random(1)

    def boards(count):
        return ["".join(random.sample("012345678", 9)) for _ in range(count)]

    def seconds(read, lines):
        return timed(partial(_read_or_refuse, read, "\n".join(lines)), time.process_time)

    spaced = [" ".join(board).replace("0", "x") for board in boards(10_000)]
    report("Read 10,000 poj1077 boards", seconds(JUDGES["poj1077"].read, spaced))
    report("Read a 5 MB batch", seconds(read_puzzles, boards(limits.BATCH.most // 10)))
    trace = [f"g=1 h=3\n{list(board[:3])}\n{list(board[3:6])}\n{list(board[6:])}" for board in boards(200)]
    report("Read a printed trace of 200 boards", seconds(lambda text: find_printed(text, Shape(3, 3)), trace))
    for size in (limits.PASTED_TEXT.most // 4, limits.PASTED_TEXT.most):
        for name, limit in (("the page", limits.PAGE_BATCH), ("a command", None)):
            read = partial(read_pairs, limit=limit)
            worst = max(seconds(read, [line] * (size // (len(line) + 1))) for line in AWKWARD_LINES)
            report(f"Read or refuse the most awkward {size:,} characters, for {name}", worst, "5 Y")
