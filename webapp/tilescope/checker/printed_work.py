"""Turns what a program printed, or a student wrote, into an account."""

from typing import NamedTuple

from tilescope.checker.account import Account
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.judge import judge
from tilescope.checker.likeliest_steps import with_likeliest_first
from tilescope.checker.listed_steps import StepReader
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.reading.lines import without_colour
from tilescope.reading.output.claims import read_answer
from tilescope.reading.output.output import OutputReading, read_output, refuse_mere_children
from tilescope.reading.output.paths import is_faulty_path, is_solution, moves_along
from tilescope.reading.output.places import Habits
from tilescope.reading.output.printed import find_printed
from tilescope.searches.algorithms.disciplines import FROM_BOTH_ENDS
from tilescope.searches.options.options import Options
from tilescope.work import Work

_LONGEST_ERROR = 200


class CheckedText(NamedTuple):
    findings: Findings
    reading: OutputReading
    place: int
    """This place of the reading holds the steps. Places count from 1."""


def _is_echo(boards: list[bytes], task: Task) -> bool:
    """Say whether these boards only repeat the puzzle: its start and its goal, with no move between them."""
    is_solved = task.goal in boards and is_solution(boards, task.puzzle)
    return {*boards} <= {task.start, task.goal} and not is_solved


def _account(task: Task, reading: OutputReading, place: int, is_trace: bool) -> Account:
    """Write up an output, taking the boards at this place for its steps."""
    puzzle, output, chosen = task.puzzle, reading.output, reading.places[place - 1]
    reader = StepReader(task, output)
    steps, notes = reader.steps(chosen.steps)
    steps, tiles = reader.with_children(chosen.steps, steps), [step.board.tiles for step in steps]
    stands_alone = not is_trace and not reading.path and not chosen.label and len({*tiles}) == len(tiles)
    is_path = stands_alone and tiles[-1] == task.goal and is_solution(tiles, puzzle)
    said = read_answer(output, output.boards[chosen.steps[-1]].last + 1, puzzle)
    path = reader.steps(reading.path)[0] if reading.path else []
    if not path and said.moves is None and is_path:
        path = steps
    if path:
        moves = moves_along([step.board.tiles for step in path], puzzle)
        said = said._replace(moves=moves, line=path[0].line)
    if said.moves and not is_trace and _is_echo(tiles, task):
        steps, is_path = [], True
    return Account(puzzle, steps, said, path, is_path=is_path, notes=[*reading.remarks, *notes])


def answer_in(task: Task, text: str) -> Account:
    """Read a text that holds no steps: any boards in it are its path, or echoes of the puzzle."""
    puzzle, output = task.puzzle, find_printed(text, task.puzzle.shape)
    account = Account(puzzle, [], read_answer(output, 0, puzzle))
    try:
        reading = read_output(text, puzzle)
    except InputError:
        return account
    drawn = reading.path or reading.places[0].steps
    tiles = [reading.output.boards[at].tiles for at in drawn]
    if _is_echo(tiles, task) or not (is_solution(tiles, puzzle) or is_faulty_path(tiles, puzzle)):
        return account
    if task.goal not in tiles and not reading.path and account.said.moves:
        return account  # The boards may be the steps of a search that went straight to the goal.
    path = StepReader(task, reading.output).steps(drawn)[0]
    said = account.said._replace(moves=moves_along(tiles, puzzle), line=path[0].line)
    return account._replace(said=said, path=path)


def check_text(
    puzzle: Puzzle,
    text: str,
    method: Options,
    place: int = 0,
    advise: bool = False,
    *,
    forgives: bool = False,
    is_trace: bool = False,
) -> Work[CheckedText]:
    """Judge a text. `place` chooses among its readings, from 1, and holds the boards there to be steps.

    A grader `forgives` a line that is no board, where the student would be asked to mend it. On a sheet that
    asks for steps, the text `is_trace` even if it looks like a path.
    """
    task = yield from task_for(puzzle, method)
    habits = Habits(method.discipline.deepens, method.discipline is FROM_BOTH_ENDS, forgives)
    reading = yield from with_likeliest_first(task, read_output(text, puzzle, habits))
    number = min(place or 1, len(reading.places))
    account = _account(task, reading, number, is_trace)
    if reading.crash is not None:
        error = without_colour(text.splitlines()[reading.crash]).strip()
        account = account._replace(error=error[:_LONGEST_ERROR])
    if place and account.steps and account.is_path:
        account = account._replace(is_path=False)
    findings = yield from judge(account, method, advise)
    slip = findings.slip
    if slip and not place and slip.kind == "order" and not findings.matching:
        refuse_mere_children(reading, puzzle, slip.step)
    if slip and reading.lacks_start and method.discipline.deepens and not forgives:
        raise InputError("The start is never printed, so the iterations cannot be told apart.", "expansions")
    return CheckedText(findings, reading, number)


def check_expansions(
    puzzle: Puzzle, text: str, method: Options, place: int = 0, advise: bool = False
) -> Work[Findings]:
    return (yield from check_text(puzzle, text, method, place, advise)).findings
