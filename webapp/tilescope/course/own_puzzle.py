"""Works out the puzzle of a trace for which none was set."""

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
_OPENING_CHARACTERS = 20_000


def _goals(output: Output, shape: Shape, given: str) -> tuple[list[Board], bool]:
    """Give the goal that was set, or that the text names or reaches, and True. Failing that, give guesses."""
    labels = [board.before.strip() or label_above(output, at) for at, board in enumerate(output.boards[:4])]
    labelled = [
        board.tiles for board, label in zip(output.boards, labels, strict=False) if role_of(label) == GOAL
    ]
    if given or labelled:
        return [read_goal(given, shape) if given else Board(shape, labelled[0])], True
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
