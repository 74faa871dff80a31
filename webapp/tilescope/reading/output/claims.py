"""Reads the answer that a program gives in words: its moves, its length, or that there is none."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import OPPOSITE, Puzzle
from tilescope.reading.directions import NO_SOLUTION, moves_in_any_words, solves, written_moves
from tilescope.reading.output.printed import Output, masked

_MOVE = r"(?:\b(?:up|down|left|right)+\b|\b[udlr]+\b|[↑↓←→⬆⬇⬅➡])"
_RUN_OF_MOVES = re.compile(rf"{_MOVE}(?:[\s,;'\"()\[\]>=|-]*{_MOVE})*")
_NUMBER = re.compile(r"(?<![\w.-])(\d{1,7})(?:\.0+)?(?![\w]|\.\d)")
_IN_MOVES = re.compile(r"^ ?moves?\b")
_IN_STEPS = re.compile(r"^ ?steps?\b")
_LENGTH = re.compile(r"(?:moves|length|depth)(?:[ _][a-z_ ]{0,30})?\W{0,4}$")
_PERHAPS_LENGTH = re.compile(r"(?:steps|cost)(?:[ _][a-z_ ]{0,30})?\W{0,4}$")
_OF_THE_SEARCH = re.compile(
    r"max|limit|bound|node|state|expan|explor|visit|generat|queue|frontier|fringe|open|closed|time|search"
    r"|heuri|estim|shuffl|scrambl|random|possible|legal"
)
_EXPANDED = re.compile(
    r"(?:expan|explor)[^,;:=#]*[:=]? *#|(?<![:=] )# (?:\w+ ){0,2}(?:expan|explor)\w+(?! *[:=])\b"
)
_NONE = re.compile(r"^\W*(?:none|null|false)\b|\bnot found|\bno (?:path|route)\b")
_MOST_LINES, _LONGEST_LINE, _MOST_TRIES = 2000, 2000, 20
"""An answer stands at the end of an output, so these bound the work on a long one."""


class Length(NamedTuple):
    """This is a number that may be the length of the solution, with its line."""

    value: int
    line: int
    is_sure: bool = True
    """This is false under a word such as "steps" or "cost", which programs also use for other things."""


class Said(NamedTuple):
    """This is the answer that a program gives in words."""

    moves: str | None = None
    lengths: tuple[Length, ...] = ()
    is_impossible: bool = False
    numbers: Mapping[tuple[str, int], Length] = {}
    """This holds every number, by its line's form and its turn there, so that runs can be compared."""
    line: int = 0
    """This is the number of the line that holds the moves."""
    expanded: int | None = None
    """This is the program's own count of the nodes that it expanded."""

    @property
    def is_answer(self) -> bool:
        return self.moves is not None or bool(self.lengths) or self.is_impossible


def read_answer(output: Output, first_line: int, puzzle: Puzzle) -> Said:
    """Read the lines from this one on, leaving out the boards.

    A number that stands alone on its line is surely the length only if it is all that is printed.
    """
    lines = _without_boards(output)
    written = [(at + 1, text) for at, text in enumerate(lines[first_line:], first_line) if text.strip()]
    ending = dict(written[-_MOST_LINES:])
    if not ending:
        return Said()
    # Most lines differ only in their digits, so each form is worked out once.
    forms = list(map(cache(_form), map(masked, lines)))
    times = Counter(form for form, text in zip(forms, lines, strict=True) if text.strip())
    is_only_line = len(ending) == 1 and not output.boards
    numbers, lengths, expanded = {}, [], None
    counts: Counter[str] = Counter()
    for line, text in ending.items():
        form = forms[line - 1]
        for value, before, after in _numbers_in(text):
            numbers[form, counts[form]] = Length(value, line)
            counts[form] += 1
            if times[form] > 1:
                continue  # A line that is printed again and again is about the steps.
            if _EXPANDED.search(f"{before}#{after}"):
                expanded = value
            is_sure = is_only_line if text.strip() == str(value) else _names_length(before, after)
            if is_sure is not None:
                lengths.append(Length(value, line, is_sure))
    # A line that came with the steps too is about the last step.
    earlier = set(forms[:first_line])
    fresh = {line: text for line, text in ending.items() if forms[line - 1] not in earlier}
    moves, line = _moves_in(fresh, puzzle)
    is_impossible = any(NO_SOLUTION.search(text) or _NONE.search(text) for text in ending.values())
    return Said(moves, tuple(lengths), is_impossible, numbers, line, expanded)


def _without_boards(output: Output) -> list[str]:
    """Copy the lines with the boards cut out. The words beside a board on one line stay."""
    lines = list(output.lines)
    for board in output.boards:
        lines[board.first : board.last + 1] = [""] * (board.last + 1 - board.first)
    for board in output.boards:
        if board.first == board.last:
            lines[board.first] += f"{board.before} {board.after}".strip("[](), ")
    return lines


def _form(text: str) -> str:
    """Strip a line of its numbers, moves and plurals, so that all lines of one print statement look alike."""
    return " ".join(re.findall(r"[^\W\d_]+", _RUN_OF_MOVES.sub("move", text))).replace("s ", " ").rstrip("s")


def _numbers_in(text: str) -> Iterator[tuple[int, str, str]]:
    """Find each whole number, with the text before it and after it."""
    parts = _NUMBER.split(text[:_LONGEST_LINE])
    return zip(map(int, parts[1::2]), parts[::2], parts[2::2], strict=False)


def _names_length(before: str, after: str) -> bool | None:
    """Say whether the words around a number surely make it the length. None says that they do not at all."""
    label = re.split(r"[,;.!|]", before)[-1]
    if label.strip().endswith(("in", "is")) or not label.strip().endswith((":", "=")):
        if _IN_MOVES.search(after) and not re.search("shuffl|scrambl|random|within", label + after):
            return True
        if _IN_STEPS.search(after):
            return False
    if _OF_THE_SEARCH.search(label):
        return None
    if _LENGTH.search(label):
        return True
    return False if _PERHAPS_LENGTH.search(label) else None


def _moves_in(lines: dict[int, str], puzzle: Puzzle) -> tuple[str | None, int]:
    """Find the moves and their line. Any spelling that solves the puzzle is the one meant.

    Moves that solve nothing count only where they are surely moves: two or more in a row, or alone.
    """
    texts, first = list(lines.values()), next(iter(lines), 0)
    runs = [(run[0], line) for line, text in lines.items() for run in _RUN_OF_MOVES.finditer(text)]
    # The moves may be one to a line, or one run of them, or all of the lines, or all of one line.
    one_a_line = [run for run, _ in runs] if len(runs) == len({line for _, line in runs}) else []
    in_runs = [(one_a_line, runs[0][1] if runs else 0), *(([run], line) for run, line in reversed(runs))]
    in_lines = [(texts, first), *(([text], line) for line, text in reversed(lines.items()))]
    for part, line in in_runs[:_MOST_TRIES] + in_lines[:_MOST_TRIES]:
        moves = _moves_if_any(part, puzzle)
        # Programs differ on whether a word is the way of the blank or of the tile.
        for meant in (moves, moves.translate(str.maketrans(OPPOSITE))):
            if meant and solves(meant, puzzle) and (len(meant) > 1 or len(runs) == 1):
                return meant, line
    if in_other_words := moves_in_any_words(texts, puzzle):
        return in_other_words, first
    sure = [(_moves_if_any([run], puzzle), line) for run, line in runs if _is_list(run, lines[line], puzzle)]
    alone = [run for run, line in runs if _is_alone(run, lines[line])]
    if len(alone) == len(runs) > len(sure):
        sure.append((_moves_if_any(alone, puzzle), runs[0][1]))
    return max(sure, key=lambda found: len(found[0]), default=(None, 0))


def _moves_if_any(lines: list[str], puzzle: Puzzle) -> str:
    with suppress(InputError):
        return written_moves(lines, puzzle.start)
    return ""


def _is_list(run: str, text: str, puzzle: Puzzle) -> bool:
    """Tell a list of moves from a legend such as "u, d, l, r", and from a word such as "dull"."""
    moves = _moves_if_any([run], puzzle)
    is_legend = sorted(moves) == sorted("udlr") and re.search("key|use|enter|order|legend|possible", text)
    return len(moves) > 1 and not is_legend and (not run.isalpha() or len(run) > 4 or _is_alone(run, text))


def _is_alone(run: str, text: str) -> bool:
    """Say whether the line holds only these moves, with at most a heading, a counter or "move"."""
    rest = text.replace(run, "").rpartition(":")[2]
    return not set(re.findall(r"[^\W\d_]+", rest)) - {"move", "moves", "step", "blank", "tile", "slide"}
