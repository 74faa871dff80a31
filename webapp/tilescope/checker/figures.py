"""Finds the g, h and f that a program printed, and the boards that they belong to."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from tilescope.checker.following.steps import Figure
from tilescope.reading.printed import Printed

Figures = dict[str, Figure]

_NUMBER = r"-?\d{1,9}(?:\.\d{1,20})?"
_WORKING = rf"(?P<terms>{_NUMBER}(?: ?[+*·×] ?{_NUMBER}){{0,100}})(?: ?= ?(?P<result>{_NUMBER}))?"
_SUFFIX = r"(?:\(\w{0,8}\)|\[\w{0,8}\]|[_ -]?(?:score|cost|value|val|n)\b)?"
_SUM_BY_NAME = re.compile(rf"\b[gh]{_SUFFIX} ?\+ ?(?:[\w.]{{1,6}} ?[*·×] ?)?[gh]{_SUFFIX}")
_HEURISTIC = re.compile(r"\bheuristic(?:[ _](?:value|cost))?(?: ?\(h\))?")
_NAME = rf"\b(?P<name>[ghf]){_SUFFIX}['\"]?[ \t]{{0,8}}(?:[=:]|is)[ \t]{{0,8}}"
_BARE_SUM = r"(?<![\w.])(?=[\d.]{1,30} ?\+)"
_FIGURE = re.compile(rf"(?:{_NAME}|{_BARE_SUM}){_WORKING}")
_TWO_TERMS = re.compile(rf"({_NUMBER}) ?\+ ?({_NUMBER})")
_OF_THE_SEARCH = re.compile(
    r"\b(?:bound|limit|threshold|cutoff|max|min|maximum|minimum)\W{1,3}(?:(?:is|to|on|of) )?$"
)
_NAMES = ("g", "h", "f", "left", "right")
_NAMES_THEN_VALUES = re.compile(
    r"\b([ghf](?: ?[,/] ?[ghf]){1,2})\)? ?[=:] ?[(\[]?(\d[\d.]*(?: ?[,/] ?\d[\d.]*){1,2})"
)
_SPACED = re.compile(r"\b([ghf]) (\d[\d.]*)(?= +[ghf] \d)|(?<=\d )([ghf]) (\d[\d.]*)")
_VARYING = re.compile(r"[\d.\s]+|\b(?:[udlr]|up|down|left|right)\b")
_OF_OTHER_NODES = re.compile(r"\W*(?:child|successor|neighbou?r|push|add|generated|skip|prun|cut ?off)")


def _paired(found: re.Match[str]) -> str:
    """From "g/h/f = 0/6/6" to "g=0 h=6 f=6"."""
    names, values = (re.split(" ?[,/] ?", part) for part in found.groups())
    return " ".join(map("{}={}".format, names, values)) if len(names) == len(values) else found[0]


def _in_line(line: str) -> Figures:
    """The two terms of f come back as "left" and "right", since either may be g."""
    line = _NAMES_THEN_VALUES.sub(_paired, _SUM_BY_NAME.sub("f", _HEURISTIC.sub("h", line)))
    line = _SPACED.sub(r"\1\3=\2\4", line)
    figures: Figures = {}
    for found in _FIGURE.finditer(line):
        name, terms, result = found.group("name", "terms", "result")
        if not (name or result) or _OF_THE_SEARCH.search(line, max(0, found.start() - 16), found.start()):
            continue
        if name in ("f", None) and (pair := _TWO_TERMS.fullmatch(terms)):
            figures |= {"left": Figure(pair[1]), "right": Figure(pair[2])}
        elif name is None:
            continue
        if value := result or (terms if re.fullmatch(_NUMBER, terms) else None):
            figures.setdefault(name or "f", Figure(value))
    return figures


def _with_terms_named(steps: list[Figures]) -> list[Figures]:
    """The start has g = 0, which shows whether the sums are g + h or h + g."""
    start = steps[0]
    h_first = "left" in start and start["left"].value != 0 and start["right"].value == 0
    names = {"left": "h", "right": "g"} if h_first else {"left": "g", "right": "h"}
    return [{names.get(name, name): figure for name, figure in step.items()} for step in steps]


def figures_in(lines: Sequence[str]) -> Figures:
    """The first of each name."""
    figures: Figures = {}
    for line in lines:
        figures = _in_line(line) | figures
    return figures


def _between(text: str, listing: Container[str]) -> list[str]:
    lines = text.splitlines()
    return [line for line in lines if not _OF_OTHER_NODES.match(line) and _form(line) not in listing]


def _form(line: str) -> str:
    return _VARYING.sub("", line)


def _listing_lines(boards: Sequence[Printed]) -> set[str]:
    """A form of line that comes several times between two boards is about the children."""
    gaps = ([_form(line) for line in board.after.splitlines() if _in_line(line)] for board in boards[:-1])
    return {form for gap in gaps for form, times in Counter(gap).items() if times > 1}


def _printed_throughout(steps: list[Figures]) -> list[Figures]:
    """A value that most boards lack comes from a prompt or a summary."""
    times = Counter(name for step in steps for name in step)
    return [{name: step[name] for name in step if 2 * times[name] > len(steps)} for step in steps]


def _cells(line: str) -> list[str]:
    return re.findall(r"[^\s,;|\"'\[\]]+", line)


def _in_columns(boards: Sequence[Printed]) -> list[Figures]:
    """For a table whose heading names g, h or f, and whose rows fill every column."""
    lines = [line for line in boards[0].before.splitlines() if re.search("[a-z]", line)]
    names = [name.removesuffix("(n)") for name in _cells(lines[-1] if lines else "")]
    columns = [name for name in names if name not in ("board", "state", "node")]
    if len(columns) != len(names) - 1:
        return [{} for _ in boards]
    rows = [_cells(board.beside) for board in boards]
    named = [zip(columns, row, strict=True) if len(row) == len(columns) else () for row in rows]
    return [
        {name: Figure(cell) for name, cell in row if name in ("g", "h", "f") and re.fullmatch(_NUMBER, cell)}
        for row in named
    ]


def ways_to_attach(boards: Sequence[Printed]) -> list[list[Figures]]:
    """The figures of each board. On lines of their own, they may stand above their board or below it."""
    beside = [figures_in(board.beside.splitlines()) for board in boards]
    if not any(beside):
        beside = _in_columns(boards)
    if 2 * sum(map(bool, beside)) > len(boards):
        return [_with_terms_named(beside)]
    listing = _listing_lines(boards)
    above = _printed_throughout([figures_in(_between(board.before, listing)[::-1]) for board in boards])
    below = _printed_throughout([figures_in(_between(board.after, listing)) for board in boards])
    # A value that leaves the last board bare stands above its board, and the other way round.
    only_above, only_below = above[0].keys() - below[-1].keys(), below[-1].keys() - above[0].keys()
    sides = dict.fromkeys(only_above, above) | dict.fromkeys(only_below, below)
    ways: list[list[Figures]] = []
    for usual in (above, below):
        way = [
            {name: side[at][name] for name in _NAMES if name in (side := sides.get(name, usual))[at]} | own
            for at, own in enumerate(beside)
        ]
        if way not in ways:
            ways.append(way)
    return list(map(_with_terms_named, ways))
