"""Picks the steps out of a program's output, which may also echo the puzzle, list children and print a path.

Output can be open to more than one reading. All are offered, the plainest first.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tilescope.checker.figures import figures_in, ways_to_attach
from tilescope.checker.following.steps import ListedStep
from tilescope.puzzle.board import Board, Puzzle
from tilescope.reading.printed import Printed
from tilescope.wording import plural

_MOST_ECHOES = 2
_COUNTER = re.compile(
    r"\b(?:open|closed|frontier|fringe|queue|stack|generated)"
    r"(?:[ _](?:list|set|size|count|length|nodes|states|has|is|so far)){0,3} ?[:=]? ?\d"
)
_NAMES_THE_NEXT = re.compile(r"\b(?:parent|previous|prev|from)\W*$")
_HEADING = re.compile(
    r"\b(?:(?P<aside>child|successor|neighbou?r|generat|push|enqueu|add|open|closed|frontier|fringe|queue"
    r"|stack|skip|prun|cut ?off|duplicate|already|parent)"
    r"|expan|current|pop|dequeu|tak|visiting|exploring|select|step|goal|solution|path)"
)
_BRANCH = re.compile(r"\s+(?:[-=]+>|[├└])")
_EXAMPLE = re.compile(r"\b(?:e\.g|example|such as|like|format)")
_COLUMN_OF_STEPS = re.compile(r"current|state|node|board|expan|taken")
_TAKEN_FROM = re.compile(r"\b(?:from|off|of) (?:the )?\w+")


class OutputReading(NamedTuple):
    steps: list[ListedStep]
    passed_over: tuple[str, ...] = ()
    """The boards that are not steps, in words."""
    must_be_complete: bool = False
    """What was passed over could as well be steps, unless the search had ended."""


class _Selection(NamedTuple):
    boards: list[Printed]
    passed_over: tuple[str, ...] = ()
    must_be_complete: bool = False

    def keeping(self, boards: list[Printed], rest: str) -> "_Selection":
        return self._replace(boards=boards, passed_over=(*self.passed_over, rest))


def is_walk(boards: Sequence[Board]) -> bool:
    return all(board.move_to(following) for board, following in pairwise(boards))


def _is_solution(boards: list[Board], puzzle: Puzzle) -> bool:
    """In either direction, with or without its two ends."""
    return any(
        is_walk([board for board, _ in groupby([puzzle.start, *way, puzzle.goal])])
        for way in (boards, boards[::-1])
    )


def _wording(board: Printed) -> str:
    return re.sub(r"\d+", "0", f"{board.line_above}\n{board.beside}").strip()


def _is_counted_like(board: Printed, following: Printed) -> bool:
    """Whether both bear a step number or figures, in the same words."""
    if re.search(r"\d", board.beside):
        return re.sub(r"\d+", "0", board.beside) == re.sub(r"\d+", "0", following.beside)
    below = figures_in(board.after.splitlines())
    if below and not figures_in(board.before.splitlines()):
        return False
    return "0" in _wording(board) and _wording(board) == _wording(following)


def _without_echo(selection: _Selection, puzzle: Puzzle) -> Iterator[_Selection]:
    yield selection
    boards = selection.boards
    leading = next((i for i, board in enumerate(boards) if board.board not in puzzle), len(boards))
    for end in range(2, min(leading, 2 * _MOST_ECHOES + 1) + 1):
        starts = [board for board in boards[:end] if board.board == puzzle.start]
        if not starts or (len(starts) > 1 and _is_counted_like(starts[-2], starts[-1])):
            continue
        if len(starts) <= _MOST_ECHOES + 1:
            yield selection.keeping([starts[-1], *boards[end:]], "the puzzle echoed at the top")


def _without_solution(selection: _Selection, puzzle: Puzzle) -> Iterator[_Selection]:
    boards = [printed.board for printed in selection.boards]
    end = boards.index(puzzle.goal) + 1 if puzzle.goal in boards else 0
    if 0 < end < len(boards) and boards[0] == puzzle.start:
        rest = [board for board in boards[end:] if board != puzzle.goal]
        is_echo = set(rest) <= {puzzle.start}
        if is_echo or _is_solution(rest, puzzle):
            what = "the puzzle printed again at the end" if is_echo else "the solution printed at the end"
            yield selection.keeping(selection.boards[:end], what)
            return
    yield selection
    titled = [
        index for index, board in enumerate(selection.boards) if re.search("solution|path", board.before)
    ]
    again = max((index for index, board in enumerate(boards) if board == puzzle.start), default=0)
    for cut in dict.fromkeys([*titled[-1:], again]):
        if cut and end == len(boards) and _is_solution(boards[cut:], puzzle):
            shorter = selection.keeping(selection.boards[:cut], "the solution printed at the end")
            yield shorter._replace(must_be_complete=cut not in titled or boards[cut] == puzzle.goal)


def _is_aside(board: Printed) -> bool | None:
    """None if it has no heading of its own."""
    own = board.heading.partition("parent")[0]  # That names another board, if any.
    if _BRANCH.match(own):
        return True
    words = _TAKEN_FROM.sub("", _COUNTER.sub("", f"{board.before}\n{own}"))
    headings = list(_HEADING.finditer(words))
    return bool(headings[-1]["aside"]) if headings else None


def _without_parents(boards: list[Printed]) -> list[Printed]:
    """From lines such as "node A parent B"."""
    return boards[:1] + [
        board
        for previous, board in pairwise(boards)
        if previous.first_line != board.first_line or not _NAMES_THE_NEXT.search(previous.beside)
    ]


def _by_headings(boards: list[Printed]) -> list[Printed]:
    kept: list[Printed] = []
    aside = False
    for printed in _without_parents(boards):
        own = _is_aside(printed)
        aside = own if own is not None else aside and not (kept and _wording(printed) == _wording(kept[-1]))
        if not aside:
            kept.append(printed)
    return kept


def _by_places(boards: list[Printed], puzzle: Puzzle) -> Iterator[list[Printed]]:
    """Whatever the others are called: the first board of each row, or those labelled like the start."""
    if _COLUMN_OF_STEPS.search(boards[0].before):
        yield [next(row) for _, row in groupby(boards, lambda board: board.first_line)]
    starts = [board for board in boards[: 2 * _MOST_ECHOES + 1] if board.board == puzzle.start]
    for label in dict.fromkeys(start.label for start in starts if start.label):
        kept = [board for board in boards if board.label == label]
        others = [board for board in boards if board.label != label and board.board not in puzzle]
        # A label that only the start bears, such as "depth limit", heads an iteration and not a step.
        goes_on = any(board.board != puzzle.start for board in kept)
        if goes_on and all(board.label and _is_aside(board) is not False for board in others):
            yield kept


def _are_relatives(boards: list[Printed], kept: list[Printed], puzzle: Puzzle) -> bool:
    """Whether most of the other boards are children of steps before them. If not, they are no asides."""
    steps, in_reach, strangers = set(map(id, kept)), set(puzzle), 0
    for printed in boards:
        if id(printed) in steps:
            in_reach.update(map(printed.board.slide, printed.board.exits))
        else:
            strangers += printed.board not in in_reach
    return len(kept) >= 2 and 2 * strangers < len(boards) - len(kept)


def _without_asides(selection: _Selection, puzzle: Puzzle) -> Iterator[_Selection]:
    """Children, parents, and lists of open or closed boards."""
    yield selection
    boards, tried = selection.boards, []
    # With no heading to go by, only boards that come at nearly every step can be taken for asides.
    placed = (kept for kept in _by_places(boards, puzzle) if len(boards) >= 2 * len(kept) - 1)
    for kept in (_by_headings(boards), *placed):
        if kept not in tried and _are_relatives(boards, kept, puzzle):
            tried.append(kept)
            others = plural(len(boards) - len(kept), "board")
            yield selection.keeping(kept, f"{others} listed as children, as parents or as waiting")


def is_example(board: Printed) -> bool:
    return bool(_EXAMPLE.search(f"{board.before}\n{board.heading}"))


def _without_mentions(printed: list[Printed], puzzle: Puzzle) -> _Selection:
    """An example in a prompt, and a goal that is shown again and again for comparison."""
    selection = _Selection(printed)
    first = next((at for at, board in enumerate(printed) if board.board == puzzle.start), 0)
    if first and all(map(is_example, printed[:first])):
        selection = selection.keeping(printed[first:], "the example in a prompt")
    goals = [board for board in selection.boards if board.board == puzzle.goal]
    compared = [board for board in goals if "goal" in f"{board.before}\n{board.heading}"]
    if len(compared) >= max(len(selection.boards) / 3, _MOST_ECHOES + 1):
        lines = {board.first_line for board in compared}
        others = [
            board for board in selection.boards if board.board != puzzle.goal or board.first_line not in lines
        ]
        selection = selection.keeping(others, "the goal printed for comparison") if others else selection
    return selection


def readings(printed: list[Printed], puzzle: Puzzle) -> Iterator[OutputReading]:
    for plain in _without_asides(_without_mentions(printed, puzzle), puzzle):
        for begun in _without_echo(plain, puzzle):
            for boards, passed_over, must_be_complete in _without_solution(begun, puzzle):
                for figures in ways_to_attach(boards):
                    pairs = zip(boards, figures, strict=True)
                    steps = [ListedStep(board.board, board.first_line, own) for board, own in pairs]
                    yield OutputReading(steps, passed_over, must_be_complete)
