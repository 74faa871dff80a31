"""Sorts the boards of an output into echoes of the puzzle, steps, boards between the steps, and the path."""

import re
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, Shape, by_columns, neighbours
from tilescope.reading.faults import explain
from tilescope.reading.found import LINES_PER_ROW
from tilescope.reading.lines import Line
from tilescope.reading.output.paths import is_faulty_path, is_solution
from tilescope.reading.output.places import (
    Habits,
    PrintPlace,
    are_only_children,
    label_above,
    places_of_steps,
    run_past_goal,
    wording,
)
from tilescope.reading.output.printed import Output, Printed, find_printed, masked

# The usual languages print one of these as a program dies.
_CRASH = re.compile(
    r"traceback \(most recent|exception in thread|unhandled exception|segmentation fault|core dumped"
    r"|^panic:|panicked at|terminate called|^\s*[\w.]+(?:error|exception)(?::|$)"
)
_SMALL_SAMPLE, _LARGE_SAMPLE = 50, 1000
"""A question about a whole output is asked of only its first boards or lines, so a long one stays quick."""
_SOON = 3  # A board comes soon after another if it is one of the next so many. Echoes may stand between.
_FIRST_STEPS = 12
"""Children that are taken for steps go wrong within a few families, so by this step at the latest."""
_ONLY_CHILDREN = (
    "These boards come in families, so they are the children that the program generates, "
    "and not the boards that it expands. Print each board as it comes off the frontier."
)


class NoBoardsError(InputError):
    """The text holds no board of the puzzle's shape."""


class OtherStartError(InputError):
    """The text begins with another board, which the page offers as the `start`."""

    def __init__(self, message: str, field: str | None = None, start: Board | None = None) -> None:
        super().__init__(message, field)
        self.start = start


class OutputReading(NamedTuple):
    output: Output
    places: list[PrintPlace]
    """These are the places that may hold the steps, the likeliest first."""
    echoes: list[int]
    """An echo is a printing of the start before the one that is step 1."""
    path: range
    """These are the boards of the solution that is printed after the steps."""
    remarks: list[str]
    lacks_start: bool = False

    @property
    def crash(self) -> int | None:
        """Find the line after the last board on which the program dies, if it does."""
        ending = self.output.above(len(self.output.boards))
        return next((at for at in reversed(ending) if _CRASH.search(self.output.lines[at])), None)


def likely_start(output: Output, shape: Shape, goal: bytes = b"") -> Board | None:
    """Guess the start: the first board that a neighbour soon follows, as none does an example in a prompt."""
    tiles = [board.tiles for board in output.boards[:_SMALL_SAMPLE] if board.tiles != goal]
    for at, board in enumerate(tiles):
        if any(later in neighbours(board, shape) for later in tiles[at + 1 : at + 1 + _SOON]):
            return Board(shape, board)
    return Board(shape, tiles[0]) if tiles else None


def _with_start(output: Output, puzzle: Puzzle, habits: Habits) -> tuple[Output, list[str], bool]:
    """Make sure that the start is among the boards. Also return any remarks, and whether it was added."""
    start, shape, tiles = puzzle.start.tiles, puzzle.shape, output.tiles
    first = likely_start(output, shape, puzzle.goal.tiles) or puzzle.goal
    comes_early = start in tiles[: tiles.index(first.tiles) + 1 + _SOON]
    is_printed = comes_early or (start in tiles and is_solution(tiles, puzzle))
    # An early start may be that of the second iteration.
    is_left_out = habits.miscopies and habits.restarts and tiles[0] in neighbours(start, shape)
    if is_printed and not is_left_out:
        return output, [], False
    if by_columns(first.tiles, shape) == start:
        turned = [board._replace(tiles=by_columns(board.tiles, shape)) for board in output.boards]
        return output._replace(boards=turned), ["The boards are read column by column."], False
    earliest = next((board for board in tiles if board != puzzle.goal.tiles), tiles[0])
    if earliest in neighbours(start, shape):
        boards = [Printed(start, 0, -1), *output.boards]
        return output._replace(boards=boards), ["The start is not printed, so it is taken as step 1."], True
    message = f"This begins with {first}, but the start is {puzzle.start}."
    raise OtherStartError(message, "expansions", first)


def _path_at_end(output: Output, puzzle: Puzzle, second: int, restarts: bool) -> range:
    """Find the boards of a solution that is printed after the steps, and stands apart from them.

    `second` is the first board after the start. In a search that `restarts`, the start is a step again.
    """
    tiles, start, goal = output.tiles, puzzle.start.tiles, puzzle.goal.tiles
    # The path begins at the last start or goal that other boards follow, and ends one past those boards.
    last = max(at for at, board in enumerate(tiles) if at <= second or board not in (start, goal))
    end = min(last + 2, len(tiles))
    heads = [at for at in range(second, last) if tiles[at] in (start, goal)]
    if not heads:
        return range(0)
    head = heads[-1]
    boards, is_after_goal = tiles[head:end], goal in tiles[second : head + 1]
    if tiles[head] == goal and boards[1] in neighbours(start, puzzle.shape) and boards[-1] != start:
        head, boards = head + 1, boards[1:]  # The goal was the last step, and the path lacks its start.
    if is_solution(boards, puzzle):
        is_repeat = not restarts and {*boards} - {goal} <= {*tiles[:head]}
        is_apart = is_after_goal or is_repeat or _has_new_title(output, head, puzzle.shape, restarts)
    else:
        is_apart = is_after_goal and tiles[head] == start and is_faulty_path(boards, puzzle)
    return range(head, end) if is_apart else range(0)


def _has_new_title(output: Output, at: int, shape: Shape, restarts: bool) -> bool:
    """Say whether the line above this board has words that no earlier step had, and is no miscopied board."""
    label = label_above(output, at)
    earlier = {wording(label_above(output, other)) for other in range(0 if restarts else 1, at)}
    return wording(label) not in earlier and len(re.findall(r"\d", label)) < shape.cells - 1


def _until_goal(place: PrintPlace, output: Output, puzzle: Puzzle) -> PrintPlace:
    """Cut the steps off at the goal, if only the goal again or a new search from the start follows."""
    tiles = [output.boards[at].tiles for at in place.steps]
    if puzzle.goal.tiles not in tiles:
        return place
    end = tiles.index(puzzle.goal.tiles) + 1
    following = next((board for board in tiles[end:] if board != puzzle.goal.tiles), puzzle.start.tiles)
    return place._replace(steps=place.steps[:end]) if following == puzzle.start.tiles else place


def _is_start_miscopied(output: Output, puzzle: Puzzle) -> bool:
    """Say whether the first board has nothing to do with the puzzle, though the second follows the start."""
    first, *later = (board.tiles for board in output.boards[:2])
    near = neighbours(puzzle.start.tiles, puzzle.shape)
    is_stranger = first not in (puzzle.start.tiles, puzzle.goal.tiles, *near)
    return is_stranger and any(board in near for board in later)


def _broken_board(output: Output, steps: list[int], shape: Shape) -> str | None:
    """Say what is wrong with an unread line among the steps, if it looks like a board with a wrong tile."""
    first, last = output.boards[steps[0]].first, output.boards[steps[-1]].last + LINES_PER_ROW * shape.rows
    forms = {masked(output.lines[output.boards[at].first]) for at in steps[:_SMALL_SAMPLE]}
    unread = (at for at in output.unread[:_LARGE_SAMPLE] if first < at <= last)
    lines = [Line(at + 1, output.lines[at], after_gap=False) for at in unread]

    def is_broken(line: Line) -> bool:
        looks_like_step = masked(line.text) in forms and len(line.cells) >= shape.cols
        tiles = {*line.cells[-shape.cells :]} & {*range(shape.cells)}
        return looks_like_step or (len(line.cells) <= shape.cells + 1 and len(tiles) == shape.cells - 1)

    broken = list(filter(is_broken, lines))
    # A miscopied board is rare, where a row of figures comes with every step.
    is_short = len(broken) <= shape.rows and len(steps) <= shape.rows + 1
    if broken and (is_short or 2 * len(broken) < len(steps)):
        block = [line for line in lines if 0 <= line.number - broken[0].number < shape.rows]
        return str(explain(block, shape, is_among_others=True))
    return None


def _are_numbered(output: Output, earlier: int, later: int) -> bool:
    """Say whether the labels of two boards count them as steps, in which case neither is an echo."""
    labels = [output.boards[at].before for at in (earlier, later)]
    counts = [int(found[0]) for label in labels if (found := re.search(r"\d{1,9}", label))]
    is_alike = wording(labels[0]) == wording(labels[1]) and len(counts) == 2
    return is_alike and counts[0] > 0 and counts[1] - counts[0] == later - earlier


def _second_board(tiles: list[bytes], puzzle: Puzzle, habits: Habits) -> tuple[int, bool]:
    """Find where the search first leaves the start, and say whether any child of the start follows it."""
    start, goal = puzzle.start.tiles, puzzle.goal.tiles
    children, after_start = {*neighbours(start, puzzle.shape)}, range(tiles.index(start) + 1, len(tiles))
    children_at = [at for at in after_start if tiles[at] in children]
    last = children_at[-1] if children_at else len(tiles)
    second = next((at for at in children_at if tiles[at] != goal), last)  # An early goal may be an echo.
    if habits.miscopies and habits.restarts:  # A first iteration that lacks its second step is no echo.
        second = next((at for at in after_start if tiles[at] not in (start, goal)), second)
    return second, bool(children_at)


def read_output(text: str, puzzle: Puzzle, habits: Habits | None = None) -> OutputReading:
    """Find the steps and the path in a program's output, or raise InputError if it holds no such search."""
    output, shape, habits = find_printed(text, puzzle.shape), puzzle.shape, habits or Habits()
    if not output.boards:
        raise NoBoardsError(f"There is no {shape} board here, so there is no search to check.", "expansions")
    if habits.miscopies and _is_start_miscopied(output, puzzle):
        output = output._replace(boards=output.boards[1:])
    output, remarks, lacks_start = _with_start(output, puzzle, habits)
    tiles, start, goal = output.tiles, puzzle.start.tiles, puzzle.goal.tiles
    second, has_children = _second_board(tiles, puzzle, habits)
    *echoes, first = (at for at in range(second) if tiles[at] == start)
    while echoes and _are_numbered(output, echoes[-1], first):
        first = echoes.pop()
    if not has_children and len(tiles) > 2 and is_solution(tiles[: first + 1], puzzle):
        # This is only a path, printed from the goal back to the start.
        return OutputReading(output, [PrintPlace([tiles.index(start)], "")], [], range(first + 1), remarks)
    path = _path_at_end(output, puzzle, second, habits.restarts) if second < len(tiles) else range(0)
    end = path.start if path else len(tiles)
    if path and tiles[end] == goal:
        end += 1  # A path that is drawn backward begins with the last step.
    keeps_goal = habits.also_from_goal or len(tiles) == 2
    body = [at for at in range(first + 1, end) if at >= second or tiles[at] != goal or keeps_goal]
    places = places_of_steps(output, puzzle, habits, first, body)
    if not habits.also_from_goal:
        places = [_until_goal(place, output, puzzle) for place in places]
    if fault := _broken_board(output, [*echoes, *places[0].steps], shape):
        if not habits.miscopies:
            raise InputError(fault, "expansions")
        remarks = [*remarks, f"One line is taken as missing. {fault}"]
    return OutputReading(output, places, echoes, path, remarks, lacks_start)


def refuse_mere_children(reading: OutputReading, puzzle: Puzzle, fails_at: int) -> None:
    """Raise InputError if the boards are the children that a search made, and not its steps.

    The steps of IDDFS come in families too, so families count only if the trace `fails_at` an early step.
    """
    steps = [reading.output.boards[at].tiles for at in reading.places[0].steps]
    fails_early = fails_at <= _FIRST_STEPS
    in_families = fails_early and are_only_children(steps[:_LARGE_SAMPLE], puzzle.start.tiles, puzzle.shape)
    if in_families or run_past_goal(steps, puzzle):
        raise InputError(_ONLY_CHILDREN, "expansions")
