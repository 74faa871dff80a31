"""Defines `tilescope solve`, which solves one puzzle or a batch."""

import json
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

import click

from tilescope.answers.judges import JUDGES
from tilescope.cli.flags import given_options, goal_option, search_options
from tilescope.cli.terminal import ANSWERED, LIMIT_REACHED, Runner, read_text
from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import MOVES, Puzzle
from tilescope.reading.puzzles import read_puzzles
from tilescope.reading.roles import PASSED_OVER
from tilescope.searches.options.parsing import named_options

if TYPE_CHECKING:
    from tilescope.answers.answers import Answer

_MOST_CORES = 6
"""Each core may need 150 MB for its beam and its table of recent boards."""


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--start", help="A board, in place of a file.")
@goal_option
@search_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a puzzle.")
@click.option("--judge", type=click.Choice(list(JUDGES)), help="Read and write as this judge does.")
@click.option("--quick", is_flag=True, help="Give a good path at once, and how short the best could be.")
def solve(file: BinaryIO | None, as_json: bool, judge: str | None, quick: bool, **values: str | None) -> None:
    """Solve the boards in FILE, or on standard input. With no search option, optimally and fast."""
    given, start = given_options(values), values["start"]
    if file and start is not None:
        raise InputError("Give a file or --start, not both.")
    if judge and "goal" in given:
        raise InputError("A judge fixes its own goal: leave out --goal.")
    if judge and quick:
        raise InputError(
            "A judge takes only a shortest path, and a quick one may be longer: leave out --quick."
        )
    text = _read_boards(file) if start is None else start
    puzzles, notes, names = (
        JUDGES[judge].read_with_notes(text) if judge else read_puzzles(text, given.get("goal", ""))
    )
    if not as_json:
        for note in notes:
            # Scripts and judges read standard output, and expect only the answer there.
            click.echo(note, err=bool(judge) or note.startswith(PASSED_OVER))
    status, order = ANSWERED, JUDGES[judge].order if judge else MOVES
    for case, answer in enumerate(_answers(puzzles, given, order, quick), 1):
        is_unanswered = answer.status in ("limit", "failed")
        if is_unanswered:
            status = LIMIT_REACHED
        name = names[case - 1] if names else ""
        if as_json:
            print(json.dumps(answer.as_json(notes) | ({"name": name} if name else {})))
        elif judge and is_unanswered:
            click.echo(f"Puzzle {case}: the search ended before it proved a shortest path.", err=True)
            break
        elif judge:
            sys.stdout.buffer.write(JUDGES[judge].write(case, answer.moves).encode())
        elif len(puzzles) == 1:
            print(answer)
        else:
            gap, label = "\n" if case > 1 else "", f"{name}: " if name else ""
            print(f"{gap}{label}{answer.puzzle.start}\n{answer}")
    sys.stdout.flush()
    raise SystemExit(status)


def _read_boards(file: BinaryIO | None) -> str:
    if file is None and sys.stdin.isatty():
        raise InputError("Give a board with --start, a file, or - to type on standard input.")
    return read_text(file or sys.stdin.buffer)


def _answers(puzzles: list[Puzzle], given: dict[str, str], order: str, quick: bool) -> Iterator["Answer"]:
    """Yield the answers in the order of the puzzles. A batch of large boards is shared among the cores."""
    from tilescope.answers import answers
    from tilescope.solvers.optimal import Solver

    options = {shape: named_options(given, shape) for shape in {puzzle.shape for puzzle in puzzles}}
    if quick:
        answers.refuse_options_when_quick(options[puzzles[0].shape])
    cores = min(os.cpu_count() or 1, _MOST_CORES)
    runner, solver = Runner(), Solver(order, len(puzzles), cores=max(cores // len(puzzles), 1))

    def answer(puzzle: Puzzle) -> "Answer":
        if quick:
            return runner.finish(answers.solve_quickly(puzzle))
        return runner.finish(answers.solve(puzzle, options[puzzle.shape], solver))

    # Small boards are too quick to gain from threads, and recorded searches too large to run side by side.
    all_small = all(shape.cells <= MOST_LISTED_CELLS for shape in options)
    if len(puzzles) == 1 or all_small or any(options.values()):
        yield from map(answer, puzzles)
        return
    from concurrent.futures import ThreadPoolExecutor

    workers = ThreadPoolExecutor(cores)
    try:
        yield from workers.map(answer, puzzles)
    finally:
        runner.stopped.set()
        workers.shutdown(cancel_futures=True)
