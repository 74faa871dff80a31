"""Finds the g, h and f that a program printed, and the boards that they belong to."""

import re
from collections.abc import Sequence

from webapp.puzzle.printed import Printed
from webapp.study.checking.listing import Figure

Figures = dict[str, Figure]

_NUMBER = r"(-?\d{1,9}(?:\.\d{1,20})?)"
_SUFFIX = r"(?:\(\w{0,8}\)|\[\w{0,8}\]|[_ -]?(?:score|cost|value|val|n)\b)?"
_SUM_BY_NAME = re.compile(rf"\bg{_SUFFIX} ?\+ ?(?:[\w.]{{1,6}} ?[*·×] ?)?h{_SUFFIX}")
_SUM = re.compile(rf"(?<![\w.]){_NUMBER} ?\+ ?(?:[\d.]{{1,6}} ?[*·×] ?)?{_NUMBER}( ?= ?{_NUMBER})?")
_NAMED = re.compile(rf"\b([ghf]){_SUFFIX}['\"]?[ \t]{{0,8}}(?:[=:]|is)[ \t]{{0,8}}{_NUMBER}")
_OF_THE_SEARCH = re.compile(
    r"\b(?:bound|limit|threshold|cutoff|max|min|maximum|minimum)\W{1,3}(?:(?:is|to|on|of) )?$"
)
_OF_OTHER_NODES = re.compile(r"\W*(?:child|successor|neighbou?r|push|add|generated|skip|prun|cut ?off)")


def _in_line(line: str) -> Figures:
    line = _SUM_BY_NAME.sub("f", line)
    figures = {}
    if (terms := _SUM.search(line)) and (terms[3] or "f" in line[: terms.start()]):
        figures = {name: Figure(text) for name, text in zip("ghf", terms.group(1, 2, 4), strict=True) if text}
        line = line[: terms.start()] + "?" + line[terms.end() :]
    for found in _NAMED.finditer(line):
        if not _OF_THE_SEARCH.search(line, max(0, found.start() - 16), found.start()):
            figures.setdefault(found[1], Figure(found[2]))
    return figures


def figures_in(lines: Sequence[str]) -> Figures:
    """The first of each name."""
    figures: Figures = {}
    for line in lines:
        figures = _in_line(line) | figures
    return figures


def _between(text: str) -> list[str]:
    return [line for line in text.splitlines() if not _OF_OTHER_NODES.match(line)]


def ways_to_attach(boards: Sequence[Printed]) -> list[list[Figures]]:
    """The figures of each board. On lines of their own, they may stand above their board or below it."""
    beside = [figures_in(board.beside.splitlines()) for board in boards]
    if 2 * sum(map(bool, beside)) > len(boards):
        return [beside]
    above = [figures_in(_between(board.before)[::-1]) for board in boards]
    below = [figures_in(_between(board.after)) for board in boards]
    # Whichever way leaves the first or the last board bare is the wrong one.
    opens = bool(above[0]) and above[0].keys() >= below[0].keys()
    closes = bool(below[-1]) and below[-1].keys() >= above[-1].keys()
    ways = [above if opens else below]
    if opens == closes and above != below:
        ways = [above, below]
    return [[apart | own for apart, own in zip(way, beside, strict=True)] for way in ways]
