"""From boards that were read to puzzles: which is a start, and which a goal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import Board, Puzzle, Shape
from webapp.puzzle.goals import DEFAULT_GOAL, GOALS, named_goal
from webapp.puzzle.reader import Reading, read_boards
from webapp.puzzle.rows import goal_name
from webapp.puzzle.tiles import shape_fault


class Puzzles(NamedTuple):
    items: list[Puzzle]
    notes: list[str]


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Attach the errors inside to a form field."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise


def read_board(text: str, shape: Shape | None, field: str) -> Board:
    """Exactly one board, of this shape if one is given."""
    return _read_one(text, shape, field).boards[0].board


def read_shape(text: str) -> Shape:
    sides = re.fullmatch(r"(\d{1,4}) ?[x×] ?(\d{1,4})", text.strip().lower())
    shape = Shape(int(sides[1]), int(sides[2])) if sides else None
    if shape is None or shape_fault(shape):
        raise InputError(f"A size is rows x columns, from 2x2 to 10x10, not “{text[:24]}”.", "size")
    return shape


def read_goal(text: str, shape: Shape) -> Board:
    """A goal of a known shape, by name or written out."""
    name = goal_name(text) if text.strip() else DEFAULT_GOAL
    return named_goal(name, shape) if name else read_board(text, shape, "goal")


def _read_one(text: str, shape: Shape | None, field: str) -> Reading:
    with blaming(field):
        limits.BOARD_TEXT.check_size(len(text))
        reading = read_boards(text, shape)
        if len(reading.boards) > 1:
            raise InputError(f"This holds {len(reading.boards)} boards, where one is expected.")
        if shape:
            require_shape(reading.boards[0].board, shape)
    return reading


def require_shape(board: Board, shape: Shape, line: int | None = None) -> None:
    if board.shape != shape:
        place = f"Line {line}: this" if line else "This"
        raise InputError(f"{place} board is {board.shape}, but the puzzle is {shape}: the shapes must match.")


def read_puzzles(text: str, goal: str = "", shape: Shape | None = None) -> Puzzles:
    """Two boards with no count line are a start and its goal, unless a goal is given apart."""
    name = goal_name(goal) if goal.strip() else None
    given = None
    if goal.strip() and not name:
        if not any(character.isdigit() for character in goal):
            raise InputError(f"A goal is a board or one of {', '.join(GOALS)}.", "goal")
        given = _goal_reading(goal, text)
        shape = given.boards[0].board.shape
    with blaming("start"):
        reading = read_boards(text, shape)
    boards = reading.boards
    labelled = any(read.role == "goal" for read in boards) and len(boards) > 1
    if labelled and goal.strip():
        boards = [read for read in boards if read.role != "goal"]
    paired = len(boards) == 2 * (reading.count or 1) or (labelled and len(boards) % 2 == 0)
    if paired and not goal.strip() and not reading.goal_name:
        return Puzzles(pair_up(reading), reading.notes)
    items = []
    for read in boards:
        target = given.boards[0].board if given else None
        target = target or named_goal(name or reading.goal_name or DEFAULT_GOAL, read.board.shape)
        with blaming("goal"):
            require_shape(target, read.board.shape, read.line if len(boards) > 1 else None)
        items.append(Puzzle(read.board, target))
    return Puzzles(items, sorted({*reading.notes, *(given.notes if given else [])}))


def _goal_reading(goal: str, starts: str) -> Reading:
    """A goal on one line takes its shape from the start, and the other way round."""
    try:
        return _read_one(goal, None, "goal")
    except InputError as alone:
        try:
            return _read_one(goal, read_boards(starts).boards[0].board.shape, "goal")
        except InputError:
            raise alone from None


def pair_up(reading: Reading) -> list[Puzzle]:
    boards = reading.boards
    if len(boards) % 2:
        raise InputError(f"Line {boards[-1].line}: this start has no goal after it.", "start")
    puzzles = []
    for first, second in zip(boards[::2], boards[1::2], strict=True):
        if first.role and first.role == second.role:
            raise InputError(
                f"Line {second.line}: two boards are both labelled as the {first.role}.", "start"
            )
        start, goal = (second, first) if first.role == "goal" or second.role == "start" else (first, second)
        with blaming("start"):
            require_shape(goal.board, start.board.shape, goal.line)
        puzzles.append(Puzzle(start.board, goal.board))
    return puzzles


def read_puzzle(start: str, goal: str = "") -> tuple[Puzzle, list[str]]:
    """Exactly one puzzle, with notes on how it was read."""
    limits.BOARD_TEXT.check_size(len(start), "start")
    items, notes = read_puzzles(start, goal)
    if len(items) > 1:
        raise InputError(f"This holds {len(items)} puzzles, where one is expected.", "start")
    return items[0], notes
