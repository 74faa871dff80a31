"""Every limit on input, in one table. docs/classroom.md lists the same rows."""

from typing import NamedTuple

from tilescope.errors import InputError, TooLargeError


class Limit(NamedTuple):
    name: str
    most: int
    unit: str

    def refusal(self, amount: int) -> str:
        return f"{amount:,} {self.unit} is past the {self.name} limit of {self.most:,}."

    def check(self, amount: int, field: str | None = None, advice: str = "") -> None:
        """Refuse a request for too much work."""
        if amount > self.most:
            raise InputError(f"{self.refusal(amount)} {advice}".strip(), field)

    def check_size(self, amount: int, field: str | None = None) -> None:
        """Refuse input that is itself too big."""
        if amount > self.most:
            raise TooLargeError(self.refusal(amount), field)


BOARD_SIDE = Limit("board size", 10, "cells a side")
ADDRESS = Limit("address", 8_000, "bytes")
REQUEST_BODY = Limit("form and upload", 10_000_000, "bytes")
BOARD_TEXT = Limit("board text", 20_000, "characters")
LINE = Limit("line length", 10_000, "characters")
PASTED_TEXT = Limit("pasted text", 500_000, "characters")
BATCH = Limit("batch", 5_000_000, "bytes")
PAGE_BATCH = Limit("page batch", 1_000, "puzzles")
OUTPUT = Limit("checked output", 100_000_000, "characters")
TRACE = Limit("checked trace", 200_000, "steps")
REPLAY = Limit("replayed trace", 5_000, "steps")
SOLUTION = Limit("checked solution", 200_000, "moves")
FORMULA = Limit("formula", 200, "characters")
DEPTH = Limit("depth", 100_000, "moves")
BEAM_WIDTH = Limit("beam width", 100_000, "nodes")
SHUFFLE = Limit("shuffle", 10_000, "moves")
COMPARED_RUNS = Limit("comparison", 4, "runs")
EXPERIMENT = Limit("experiment", 20_000, "searches")
EXPORT = Limit("export", 2_000_000, "steps")
TREE_EXPORT = Limit("tree export", 20_000, "steps")
DRAWN_PATH = Limit("drawn path", 500, "moves")
LISTS = Limit("open and closed lists", 200, "steps")
LIST_LENGTH = Limit("printed list", 600, "nodes")
SAVED_STEPS = Limit("saved file", 2_000, "steps")
SAVED_NODES = Limit("whole saved tree", 600_000, "nodes")
REJECTED_STEPS = Limit("dropped children", 5_000, "steps")
UNPACKED_WORKBOOK = Limit("unpacked workbook", 10_000_000, "bytes")
WORKBOOK_CELLS = Limit("workbook", 200_000, "cells")
WORKSHEETS = Limit("worksheet", 1_000, "seeds")
LAB_BOARDS = Limit("lab table", 40, "boards")
LAB_METHODS = Limit("lab methods", 8, "methods")
CLASS_FILES = Limit("class", 1_000, "files")
CLASS_BYTES = Limit("unpacked class", 100_000_000, "bytes")
ZIPPED_FILE = Limit("file in a zip", 10_000_000, "bytes")
WATCHED_BOARDS = Limit("watched program", 1_500_000, "boards seen")
PROGRAM_MEMORY = Limit("program memory", 4_000_000_000, "bytes")
PROGRAM_OUTPUT = Limit("program output", 50_000_000, "bytes")


class StepBudget(NamedTuple):
    """This says how many steps a search may take on boards of up to `cells` cells."""

    cells: int
    default: int
    most: int


# A frontier search keeps every node, so memory sets these. Ten cells get enough for their whole space.
FRONTIER_STEPS = (
    StepBudget(9, 1_000_000, 4_000_000),
    StepBudget(10, 2_000_000, 4_000_000),
    StepBudget(16, 1_000_000, 3_000_000),
    StepBudget(36, 500_000, 1_500_000),
    StepBudget(100, 250_000, 1_000_000),
)
# Options that no kernel covers run in plain Python, which takes some 400 bytes a node.
PLAIN_STEPS = (
    StepBudget(10, 300_000, 500_000),
    StepBudget(100, 200_000, 300_000),
)
# A depth-first search keeps only checkpoints, so patience sets these.
DEEPENING_STEPS = (
    StepBudget(16, 4_000_000_000, 100_000_000_000),
    StepBudget(25, 200_000_000, 100_000_000_000),
    StepBudget(100, 50_000_000, 100_000_000_000),
)

MOST_LISTED_CELLS = 9
"""Up to this many cells, every board of a puzzle can be listed."""
