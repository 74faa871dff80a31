"""Finds the g, h and f that are printed with the steps: by their names, or because they agree with one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from tilescope.reading.lines import is_rule
from tilescope.reading.output.printed import Output

_NUMBER = re.compile(r"(?=[-\d])((?<![\w.])-?\d{1,9}(?:\.\d{1,20})?|(?<=[^\W\d_])\d{1,9}\b)")
_LETTER = r"\b([ghf])(?:\(\w{0,8}\)|\[\w{0,8}\]|[_ -]?(?:score|cost|value|val|n)\b)?"
_SUM_BY_NAME = re.compile(rf"{_LETTER} ?\+ ?(?:[\w.]{{1,6}} ?[*·×] ?)?{_LETTER}")
_NAMED = re.compile(
    rf"(?:{_LETTER}\)?['\"]?|\b(?:heur[ií]s|manhat|misplaced|hamming)[^=:\d]*) *(?:[=:]|is)? *$"
)
_NAMES_THEN_VALUES = re.compile(r"\b([ghf](?: ?[,/] ?[ghf]){1,2})\)? ?[=:] ?[(\[]?$")
_OF_THE_SEARCH = re.compile(
    r"\b(?:bound|limit|threshold|cutoff|max|min)\w*\W{1,3}(?:(?:is|to|on|of) )?\S+ *\S? *$"
)
_OPERATORS = ("+", "*", "·", "×")
_SAMPLE = 300
"""Only this many numbers of a column are compared with the true figures, so a long output stays quick."""
_ENOUGH_STEPS, MOSTLY = 5, 0.75
"""A number with no name is g, h or f if it agrees with one on this share of at least so many steps."""


class Figure(NamedTuple):
    """This is a g, h or f as it was written, since its decimals tell how it may be rounded."""

    text: str
    line: int = 0

    @property
    def value(self) -> float:
        return float(self.text)

    def fits(self, true: float) -> bool:
        return _fits(self.text, true)


@lru_cache(maxsize=1 << 12)
def _fits(text: str, true: float) -> bool:
    """Say whether a printed number may be the true one, rounded, cut short or held in single precision."""
    error, decimals = true - float(text), len(text.partition(".")[2])
    if abs(error) < 1e-5 * max(1, abs(true)):  # Single precision errs by less than this.
        return True
    if decimals == 0:
        return -0.5 <= error < 1
    is_round = abs(true - round(true, decimals)) < 1e-9
    return not is_round and abs(error) < (1 if decimals == 1 else 2) * 10.0**-decimals


class Slot(NamedTuple):
    """A slot is where a print statement puts one of its numbers."""

    words: str
    """These are the last words in front of the number, after "<" or ">" if it is left or right of a board."""
    skipped: int
    """This many other numbers lie between those words and this one."""
    name: str = ""


Truths = Callable[[int], dict[str, float]]
"""This gives a board's true g, h and f from its index, and under other keys what wrong heuristics give."""
Column = dict[int, Figure]
"""This holds one slot's numbers, by the index of the board that each belongs to."""


@lru_cache(maxsize=1 << 12)
def _slots(form: str, side: str) -> list[Slot]:
    """Name each slot of a line whose numbers were replaced by NUL."""
    gaps = _SUM_BY_NAME.sub("f", form).split("\0")
    names: list[str] = []
    slots, words, count = [], "", 0
    for at, gap in enumerate(gaps[:-1]):
        if re.search(r"[^\W\d_]", gap):
            words, count, names = " ".join(re.findall(r"[^\W\d_]+", gap)[-2:]), 0, []
        if listed := _NAMES_THEN_VALUES.search(gap):
            names = re.findall("[ghf]", listed[1])
        elif (named := _NAMED.search(gap)) and not _OF_THE_SEARCH.search(gap):
            names = [named[1] or "h"]
        signs = [sign.strip() for sign in gaps[at + 1 : at + 3]]
        if signs[0] == "+" and names in ([], ["f"]) and not gap.strip().endswith(("+", "*")):
            names = _names_in_sum(signs[1] if signs[1:] else "", is_named_f=bool(names))
        elif signs[0] in _OPERATORS:
            names = []
        slots.append(Slot(side + words, count, names.pop(0) if names else ""))
        count += 1
    return slots


def _names_in_sum(after_second: str, is_named_f: bool) -> list[str]:
    """Name the numbers of "2 + 5 = 7" or "f = 2 + 5", given what follows the second. Either term may be g."""
    if after_second == "=":
        return ["left", "right", "f"]
    return ["left", "right", ""] if is_named_f and after_second not in _OPERATORS else []


def _numbers(text: str, side: str = "") -> list[tuple[Slot, str]]:
    """List a text's numbers with their slots. `side` is "<" in front of a board, and ">" behind it."""
    parts = _NUMBER.split(text)
    return list(zip(_slots("\0".join(parts[::2]), side), parts[1::2], strict=False))


def _fields(text: str, heading: str) -> list[str]:
    """Split a line of a table at the delimiter that its heading uses."""
    delimiter = next((mark for mark in "\t|;," if mark in heading), None)
    return text.strip(" |").split(delimiter) if delimiter else re.split(r"\s{2,}", text.strip())


def _in_table(output: Output, steps: Sequence[int]) -> dict[Slot, Column]:
    """Collect the columns that are headed g, h and f, if the boards stand in a table."""
    heading = next((text for text in reversed(output.texts(output.above(steps[0]))) if not is_rule(text)), "")
    if len(titles := _fields(heading, heading)) == 1:
        titles = heading.split()
    names = [(named[1] or "h") if (named := _NAMED.search(title.strip(' "'))) else "" for title in titles]
    columns: dict[Slot, Column] = defaultdict(dict)
    for at in steps if any(names) else ():
        board = output.boards[at]
        sides = zip(board.before.split("\n"), board.after.split("\n"), strict=False)
        for line, (front, back) in enumerate(sides, board.first + 1):
            row = f"{front}#{back}"
            if len(cells := _fields(row, heading)) != len(names):
                cells = row.split()
            for name, cell in zip(names, cells, strict=True) if len(cells) == len(names) else ():
                if name and _NUMBER.fullmatch(number := cell.strip(' "')):
                    columns[Slot("<", 0, name)][at] = Figure(number, line)
    return columns


def _beside(output: Output, steps: Sequence[int]) -> dict[Slot, Column]:
    """Collect the numbers that share their lines with each step's board."""
    columns: dict[Slot, Column] = defaultdict(dict)
    for at in steps:
        board = output.boards[at]
        # The text between two boards on a line is about the first.
        in_front, behind = "" if board.position else board.before, board.after
        if at + 1 < len(output.boards) and output.boards[at + 1].position:
            behind = output.boards[at + 1].before
        for side, text in (("<", in_front), (">", behind)):
            for line, part in enumerate(text.split("\n"), board.first + 1) if _NUMBER.search(text) else ():
                for slot, number in _numbers(part, side):
                    columns[slot].setdefault(at, Figure(number, line))
    return columns


def _between(output: Output, steps: Sequence[int]) -> dict[Slot, Column]:
    """Collect the numbers on the lines between boards, each under the board below it.

    A slot that is filled twice between two boards is about children, and is left out.
    """
    columns: dict[Slot, Column] = defaultdict(dict)
    twice: Counter[Slot] = Counter()
    for at in range(steps[0], steps[-1] + 2):
        for line in output.above(at):
            for slot, number in _numbers(output.lines[line]) if output.lines[line] else ():
                twice[slot] += at in columns[slot] and steps[0] < at <= steps[-1]
                if at <= steps[-1] or at not in columns[slot]:
                    columns[slot][at] = Figure(number, line + 1)
    return {slot: column for slot, column in columns.items() if not twice[slot]}


def _agreement(column: Column, truths: Truths) -> Counter[str]:
    """Count, for each kind of true value, the boards on which the column agrees with it."""
    sample = [(at, figure.text) for at, figure in islice(column.items(), _SAMPLE)]
    return Counter([name for at, text in sample for name, true in truths(at).items() if _fits(text, true)])


def _minority(column: Column, boards: Collection[int]) -> int:
    """Count the boards that have a figure in the column, or those that lack one, whichever are fewer."""
    having = sum(at in column for at in boards)
    return min(having, len(boards) - having)


def _attached(slot: Slot, above: Column, steps: Sequence[int], truths: Truths) -> Column:
    """Decide whether a line between two boards is about the one above or the one below.

    The right way gives such a line to every step or to none, and likewise to the boards between the steps.
    If both ways do, the values tell.
    """
    children = set(range(steps[0], steps[-1])).difference(steps)
    below = {at - 1: figure for at, figure in above.items()}

    def merit(column: Column) -> tuple[int, int]:
        agreed = _agreement(column, truths)
        relevant = [count for name, count in agreed.items() if name[0] == slot.name or len(slot.name) != 1]
        best = max(relevant, default=0)
        odd_ones = _minority(column, steps) + _minority(column, children)
        return -odd_ones, best if 2 * best > min(len(column), _SAMPLE) else 0

    return max(above, below, key=merit)


def _name_by_agreement(column: Column, truths: Truths) -> str:
    """Name a column g, h or f if its numbers agree with that figure, or else return ""."""
    values = [figure.value for figure in column.values()]
    is_counter = all(later - earlier == 1 for earlier, later in pairwise(values))
    if is_counter or len(values) < _ENOUGH_STEPS or len(set(values)) < 3:
        return ""
    name, count = max(_agreement(column, truths).items(), key=itemgetter(1), default=("?", 0))
    share = count / min(len(values), _SAMPLE)
    is_wrong_heuristic = len(name) > 1  # To be taken for one of those, it must agree on every step.
    return name[0] if share >= (1 if is_wrong_heuristic else MOSTLY) else ""


def figures_of_steps(output: Output, steps: Sequence[int], truths: Truths) -> list[dict[str, Figure]]:
    """Give each step the figures that were printed for it, by the names g, h and f."""

    def known(at: int) -> dict[str, float]:
        # A line above the first board, or below the last, may be tried with a board that is not there.
        return truths(at) if 0 <= at < len(output.boards) else {}

    columns = list((_in_table(output, steps) or _beside(output, steps)).items())
    columns += [(slot, _attached(slot, one, steps, known)) for slot, one in _between(output, steps).items()]
    named: dict[str, list[Column]] = defaultdict(list)
    guessed: dict[str, list[Column]] = defaultdict(list)
    for slot, column in columns:
        own = {at: column[at] for at in steps if at in column}
        # A value that most steps lack is from a prompt or a summary.
        is_with_most = 2 * len(own) > len(steps)
        if slot.name and (is_with_most or slot.words.startswith(("<", ">"))):
            named[slot.name].append(own)
        elif is_with_most:
            guessed[_name_by_agreement(own, truths)].append(own)
    chosen = {}
    for name in ("left", "right", "g", "h", "f"):
        if rivals := named[name] or guessed[name]:
            if len(rivals) > 1:  # Where several have a number for a step, the truest column wins.
                rivals.sort(key=lambda column: _agreement(column, truths)[name])
            chosen[name] = {at: figure for column in rivals for at, figure in column.items()}
    if (left := chosen.pop("left", None)) and (right := chosen.pop("right", None)):
        is_h_first = _agreement(right, truths)["g"] > _agreement(left, truths)["g"]
        chosen = ({"h": left, "g": right} if is_h_first else {"g": left, "h": right}) | chosen
    return [{name: column[at] for name, column in chosen.items() if at in column} for at in steps]
