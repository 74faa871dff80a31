"""Writes out the open and closed lists step by step, as homework asks for them."""

from typing import NamedTuple

from tilescope import limits
from tilescope.export.tables import markdown_lines
from tilescope.puzzle.board import Board
from tilescope.searches.values import shown
from tilescope.trace.base import Trace
from tilescope.trace.frame import FrameNode, Paging


class ListsRow(NamedTuple):
    step: int
    taken: str
    open: str
    closed: str
    bound: float | None


class Lists(NamedTuple):
    title: str
    rows: list[ListsRow]
    names: dict[Board, str]
    steps: range

    def markdown(self) -> str:
        table = [["Step", "Bound", "Taken", "Open (next first)", "Closed (oldest first)"], ["---"] * 5]
        table += [[str(step), shown(bound or 0), *lists] for step, *lists, bound in self.rows]
        if self.rows[0].bound is None:
            table = [[step, *lists] for step, _, *lists in table]
        key = [["Name", "Board"], ["---"] * 2, *([name, f"`{board}`"] for board, name in self.names.items())]
        title = self.title.replace("*", "\\*")
        return "\n".join([f"# {title}\n", markdown_lines(table), markdown_lines(key)])


def _letters(index: int) -> str:
    """Count from 0 in letters, as a spreadsheet names its columns: A to Z, then AA."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def last_printable_step(trace: Trace, first: int) -> int:
    """Find the last step that the limits on steps and on the lists' length allow."""
    last = min(first + limits.LISTS.most - 1, trace.steps)
    for step in range(first + 1, last + 1):
        frame = trace.frame(step, Paging(length=1))
        if max(frame.frontier.size, frame.visited.size) > limits.LIST_LENGTH.most:
            return step - 1
    return last


def open_and_closed(trace: Trace, steps: range) -> Lists:
    """List the frontier and the visited boards at each step. Boards are lettered as they first appear."""
    names: dict[Board, str] = {}

    def name(node: FrameNode) -> str:
        return names.setdefault(node.board, _letters(len(names)))

    def entry(node: FrameNode) -> str:
        if trace.options.informed and node.f == node.g + (node.h or 0):
            return f"{name(node)} ({node.g}+{shown(node.h or 0)}={shown(node.f)})"
        return f"{name(node)} ({shown(node.f)})"

    rows = []
    for step in [0, *steps] if steps[0] == 1 else steps:
        frame = trace.frame(step, Paging(length=limits.LIST_LENGTH.most))
        longest = max(frame.frontier.size, frame.visited.size)
        limits.LIST_LENGTH.check(longest, "last", "Choose earlier steps.")
        closed = ", ".join(map(name, reversed(frame.visited.items)))
        taken = entry(frame.node) if frame.node else ""
        bound = frame.deepening.bound if frame.deepening else None
        rows.append(ListsRow(step, taken, ", ".join(map(entry, frame.frontier.items)), closed, bound))
    start, goal = trace.puzzle
    part = f", steps {steps[0]:,} to {steps[-1]:,}" if len(steps) < trace.steps else ""
    return Lists(f"{trace.options.label}: {start} to {goal}{part}", rows, names, steps)
