"""Works out which puzzle a text answers: one of the exercises, or else one that it brings itself."""

from collections.abc import Mapping

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, Shape, neighbours
from tilescope.puzzle.goals import GOALS
from tilescope.puzzle.parity import solvable
from tilescope.reading.labels import GOAL, role_of
from tilescope.reading.output.output import likely_start
from tilescope.reading.output.places import label_above
from tilescope.reading.output.printed import Output, find_printed
from tilescope.reading.puzzles import read_goal

_USUAL_SHAPES = (Shape(3, 3), Shape(4, 4), Shape(5, 5))
_OPENING_CHARACTERS, _OPENING_BOARDS = 20_000, 50
"""The size of the boards and the start are looked for only so far into a text."""
_BOARDS_BEFORE_THE_STEPS = 4
"""A program that echoes its goal does so among this many first boards."""


def seeds_answered(text: str, exercises: Mapping[int, Puzzle]) -> tuple[list[int], list[int]]:
    """Find the exercises whose start a text begins with, and those whose start it may have lost."""
    shape = next(iter(exercises.values())).shape
    output = find_printed(text, shape)
    opening = [board.tiles for board in output.boards[:_OPENING_BOARDS]]
    shown = {board.tiles for board in output.boards}
    begun, lost = [], []
    for seed, (start, goal) in sorted(exercises.items(), key=lambda item: item[1].goal.tiles not in shown):
        is_first = start.tiles in opening[:1]
        if is_first or (start.tiles in opening and likely_start(output, shape, goal.tiles) == start):
            begun.append(seed)
        elif any(board in neighbours(start.tiles, shape) for board in opening[:2]):
            lost.append(seed)
    return begun, lost


def _goals(output: Output, shape: Shape, given: str) -> tuple[list[Board], bool]:
    """Give the goal that was set, or that the text names or reaches, and True. Failing that, give guesses."""
    if given:
        return [read_goal(given, shape)], True
    for at, board in enumerate(output.boards[:_BOARDS_BEFORE_THE_STEPS]):
        if role_of(board.before.strip() or label_above(output, at)) == GOAL:
            return [Board(shape, board.tiles)], True
    usual, last = [read_goal(name, shape) for name in GOALS], output.boards[-1].tiles
    if usual[0].tiles in (last, *neighbours(last, shape)):
        return usual[:1], True
    return [*usual, Board(shape, last)], False


def own_puzzles(text: str, goal: str) -> tuple[list[Puzzle], bool]:
    """List the puzzles that a text may answer, and say whether the goal is known. One board answers none."""
    is_board = goal and goal.lower() not in GOALS
    shapes = [read_goal(goal, _USUAL_SHAPES[0]).shape] if is_board else _USUAL_SHAPES
    opening = text[:_OPENING_CHARACTERS]
    shape = next((shape for shape in shapes if find_printed(opening, shape).boards), shapes[0])
    if not (output := find_printed(text, shape)).boards:
        raise InputError(f"There is no {shape} board here.")
    if len({board.tiles for board in output.boards}) == 1:
        return [], False
    goals, is_known = _goals(output, shape, goal)
    puzzles = [Puzzle(likely_start(output, shape, one.tiles) or one, one) for one in goals]
    if not any(map(solvable, puzzles)):
        raise InputError(f"Its first board, {puzzles[0].start}, cannot reach the goal.")
    return list(filter(solvable, puzzles)), is_known
