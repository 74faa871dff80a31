"""Marks each line of a pasted text with what it was read as."""

from typing import NamedTuple

from tilescope.checker.printed_work import CheckedText

_LINES_BEFORE, _MOST_LINES, _WIDTH = 60, 300, 160
"""The page shows only this much of a long text, so that it stays quick to draw."""


class MarkedLine(NamedTuple):
    number: int
    text: str
    role: str
    """This is step, path, other, figure or wrong, or empty where nothing was read."""
    note: str


def marked_lines(text: str, checked: CheckedText) -> list[MarkedLine]:
    """Mark the lines around the mistake, or the first lines if there is none."""
    report, reading, _ = checked
    first = max(report.slip.line - _LINES_BEFORE, 1) if report.slip else 1
    shown = range(first, first + _MOST_LINES)
    numbers = {step.line: number for number, step in reversed(list(enumerate(report.steps, 1)))}
    marks: dict[int, tuple[str, str]] = {}
    for step in report.steps:
        for line in {figure.line for figure in step.figures.values() if figure.line in shown}:
            names = (name for name in "ghf" if name in step.figures and step.figures[name].line == line)
            marks[line] = "figure", " ".join(names)
    for at, board in enumerate(reading.output.boards):
        line = board.first + 1
        if line in shown and not board.position:
            if line in numbers:
                role, note = "step", f"step {numbers[line]:,}"
            else:
                role, note = ("path", "path") if at in reading.path else ("other", "no step")
            marks |= dict.fromkeys(range(line, board.last + 2), (role, ""))
            marks[line] = role, note
    if report.slip and report.slip.line in marks:
        marks[report.slip.line] = "wrong", marks[report.slip.line][1]
    lines = enumerate(text.splitlines()[shown.start - 1 : shown.stop - 1], first)
    return [MarkedLine(number, line[:_WIDTH], *marks.get(number, ("", ""))) for number, line in lines]
