"""Turns the boards of a text into puzzles, by deciding which is a start and which a goal."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.goals import DEFAULT_GOAL, GOALS, named_goal
from tilescope.reading.faults import shape_fault
from tilescope.reading.labels import GOAL, START, goal_name, role_of
from tilescope.reading.reader import read_boards
from tilescope.reading.roles import Entry, Roles, passed_over
from tilescope.reading.tables import read_table
from tilescope.wording import plural

Pair = tuple[Board, Board | None]


class Puzzles(NamedTuple):
    """These are the puzzles of a text, with notes on how it was read, and their names if they have any."""

    items: list[Puzzle]
    notes: list[str]
    names: Sequence[str] = ()


class Pairs(NamedTuple):
    """These are the starts of a text, each with its goal if one was given."""

    items: list[Pair]
    notes: list[str]
    names: Sequence[str] = ()


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Attach the errors inside to a form field."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise


def read_board(text: str, shape: Shape | None, field: str) -> Board:
    return _read_one(text, shape, field)[0]


def read_shape(text: str) -> Shape:
    sides = re.fullmatch(r"(\d{1,4}) ?[x×] ?(\d{1,4})", text.strip().lower())
    shape = Shape(int(sides[1]), int(sides[2])) if sides else None
    if shape is None or shape_fault(shape):
        raise InputError(f"A size is rows x columns, from 2x2 to 10x10, not “{text[:24]}”.", "size")
    return shape


def read_goal(text: str, shape: Shape) -> Board:
    """Read a goal that is named or written out. An empty text means the default goal."""
    name = goal_name(text) if text.strip() else DEFAULT_GOAL
    return named_goal(name, shape) if name else read_board(text, shape, "goal")


def _read_one(text: str, shape: Shape | None, field: str) -> tuple[Board, list[str]]:
    with blaming(field):
        limits.BOARD_TEXT.check_size(len(text))
        reading = read_boards(text, shape)
        if len(reading.boards) > 1:
            raise InputError(f"This holds {len(reading.boards)} boards, where one is expected.")
        board = reading.boards[0].board
        require_shape(board, shape or board.shape)
        return board, Roles(reading).notes


def require_shape(board: Board, shape: Shape, line: int | None = None) -> None:
    if board.shape != shape:
        place = f"Line {line}: this" if line else "This"
        raise InputError(f"{place} board is {board.shape}, but the puzzle is {shape}: the shapes must match.")


def read_puzzles(text: str, goal: str = "", shape: Shape | None = None, listed: bool = False) -> Puzzles:
    """Read every puzzle of a text. If the boards are `listed`, two are two starts, not a start and a goal."""
    pairs, notes, names = read_pairs(text, goal, shape, listed)
    items = [Puzzle(start, end or named_goal(DEFAULT_GOAL, start.shape)) for start, end in pairs]
    return Puzzles(items, notes, names if any(names) else ())


def read_pairs(
    text: str,
    goal: str = "",
    shape: Shape | None = None,
    listed: bool = False,
    limit: limits.Limit | None = None,
) -> Pairs:
    """Read every start of a text with its goal. A `goal` that is given here replaces those in the text."""
    given, notes = _goal_apart(goal, text, shape) if goal.strip() else (None, [])
    shape = given.board.shape if given and not given.name else shape
    with blaming("start"):
        table = _table_pairs(text, shape, listed or bool(given))
        read = table or _typed_pairs(text, shape, listed, bool(given), limit)
    notes = list(dict.fromkeys(read.notes + notes))
    if not given:
        return read._replace(notes=notes)
    if goals := {end for _, end in read.items if end}:
        notes.append(f"The goal that is given apart replaces {plural(len(goals), 'goal')} in the text.")
    with blaming("goal"):
        pairs: list[Pair] = [(start, _goal_for(Entry(start, 1), given)) for start, _ in read.items]
    return Pairs(pairs, notes, read.names)


def _table_pairs(text: str, shape: Shape | None, are_starts: bool) -> Pairs | None:
    table = read_table(text, shape)
    if table is None:
        return None
    is_batch = table.has_header or are_starts or table.puzzles[0].goal
    names = [puzzle.name for puzzle in table.puzzles]
    if len(names) == 2 and not is_batch and not _name_two_puzzles(*names):
        return None  # They are a start and a goal.
    lines = text.splitlines()
    notes = passed_over({number: lines[number - 1].lower() for number in table.other_lines}, lines)
    doubts = [puzzle.doubt for puzzle in table.puzzles if puzzle.doubt]
    return Pairs([puzzle[:2] for puzzle in table.puzzles], doubts[:1] + notes, names)


def _name_two_puzzles(first: str, second: str) -> bool:
    """Say whether both rows have names, and these do not stand for a start and a goal."""
    are_labels = role_of(first) != role_of(second) or {first.lower(), second.lower()} == {"s", "g"}
    return bool(first and second) and not are_labels


def _typed_pairs(
    text: str, shape: Shape | None, listed: bool, has_goal: bool, limit: limits.Limit | None
) -> Pairs:
    """Pair the boards of a text that is no table. If it `has_goal` apart, every board may be a start."""
    reading = read_boards(text, shape, limit)
    roles = Roles(reading)
    entries, notes = roles.entries, roles.notes
    starts = [entry for entry in entries if entry.role != GOAL]
    goals = [entry for entry in entries if entry.role == GOAL]
    if not starts:  # A text with nothing but goals is taken for starts.
        starts, goals = [entry for entry in entries if not entry.name], []
    names = [start.title for start in starts]
    if has_goal:
        pairs = zip_longest(starts, goals[: len(starts)])
        return Pairs([(start.board, goal.board if goal else None) for start, goal in pairs], notes, names)
    if len(goals) == 1 and not roles.is_table:
        return Pairs([(start.board, _goal_for(start, goals[0])) for start in starts], notes, names)
    are_on_own_lines = len({start.line for start in starts}) == len(starts)
    count = reading.count or (len(starts) if listed and are_on_own_lines else None)
    if goals or _are_pairs(starts, count):
        if [entry.role for entry in entries] == [START, None]:
            notes.append("The second board is read as the goal.")
        return Pairs([*pair_up(entries)], notes, [entry.title for entry in entries[::2]])
    return Pairs([(start.board, None) for start in starts], notes, names)


def _are_pairs(entries: list[Entry], count: int | None) -> bool:
    """Say whether the boards pair up as starts and goals: there are two, twice the count, or two a line."""
    if len(entries) == 2 * (count or 1):
        return not all(entry.role == START for entry in entries)
    return count is None and set(Counter(entry.line for entry in entries).values()) == {2}


def _goal_for(start: Entry, goal: Entry) -> Board:
    """Give the goal as a board of the start's shape, or refuse it if it has another."""
    shape = start.board.shape
    if goal.name:
        return named_goal(goal.name, shape)
    if goal.board.shape != shape:
        place = f" on line {start.line}" if start.line > 1 else ""
        raise InputError(
            f"The goal is {goal.board.shape}, but the start{place} is {shape}: the shapes must match."
        )
    return goal.board


def _goal_apart(goal: str, starts: str, shape: Shape | None) -> tuple[Entry, list[str]]:
    """Read a goal that has a field of its own. If it has no clear shape, it takes that of the first start."""
    if name := goal_name(goal):
        return Entry(named_goal(name, Shape(3, 3)), 1, GOAL, name), []
    if not any(character.isdigit() for character in goal):
        raise InputError(f"A goal is a board or one of {', '.join(GOALS)}.", "goal")
    try:
        board, notes = _read_one(goal, None, "goal")
    except InputError as alone:
        try:
            board, notes = _read_one(goal, read_boards(starts, shape).boards[0].board.shape, "goal")
        except InputError:
            raise alone from None
    return Entry(board, 1, GOAL), notes


def pair_up(entries: list[Entry]) -> list[Puzzle]:
    """Make a puzzle of every two entries. The start is the first, unless their roles say otherwise."""
    puzzles = []
    for first, second in zip_longest(entries[::2], entries[1::2]):
        if second is None or (first.role and first.role == second.role):
            lack = "goal has no start" if first.role == GOAL else "start has no goal"
            raise InputError(f"Line {first.line}: this {lack}.")
        start, goal = (second, first) if first.role == GOAL or second.role == START else (first, second)
        puzzles.append(Puzzle(start.board, _goal_for(start, goal)))
    return puzzles


def read_puzzle(start: str, goal: str = "") -> tuple[Puzzle, list[str]]:
    """Read exactly one puzzle, and return it with notes on how it was read."""
    limits.BOARD_TEXT.check_size(len(start), "start")
    items, notes, _ = read_puzzles(start, goal)
    if len(items) > 1:
        raise InputError(f"This holds {len(items)} puzzles, where one is expected.", "start")
    return items[0], notes
