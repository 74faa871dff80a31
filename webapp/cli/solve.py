"""`tilescope solve`."""

import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import click

from webapp.cli.terminal import ANSWERED, LIMIT_REACHED, Runner, read_text
from webapp.errors import InputError
from webapp.puzzle.board import Puzzle
from webapp.puzzle.puzzles import Puzzles, read_puzzles
from webapp.search import atlas
from webapp.search.optimum import Solver
from webapp.search.parsing import named_options
from webapp.study.answers import Answer, solve
from webapp.study.judges import JUDGES


def solve_all(
    file: BinaryIO | None, given: dict[str, str], start: str | None, as_json: bool, judge: str | None
) -> int:
    if file and start is not None:
        raise InputError("Give a file or --start, not both.")
    if judge and "goal" in given:
        raise InputError("A judge fixes its own goal: leave out --goal.")
    if start is None and file is None and sys.stdin.isatty():
        raise InputError("Give a board with --start, a file, or - to type on standard input.")
    text = read_text(file or sys.stdin.buffer) if start is None else start
    puzzles, notes = (
        Puzzles(JUDGES[judge].read(text), []) if judge else read_puzzles(text, given.get("goal", ""))
    )
    for note in [] if as_json else notes:
        click.echo(note, err=bool(judge))
    status, solver = ANSWERED, Solver(JUDGES[judge].order) if judge else Solver()
    for case, answer in enumerate(_answers(puzzles, given, solver), 1):
        status = LIMIT_REACHED if answer.status in ("limit", "failed") else status
        if as_json:
            print(json.dumps(answer.as_json(notes)))
        elif judge and answer.status in ("limit", "failed"):
            click.echo(f"Puzzle {case}: {answer}", err=True)
            break
        elif judge:
            sys.stdout.buffer.write(JUDGES[judge].write(case, answer.moves).encode())
        else:
            print("\n" * (case > 1) + f"{answer.puzzle.start}\n" * (len(puzzles) > 1) + str(answer))
    sys.stdout.flush()
    return status


def _answers(puzzles: list[Puzzle], given: dict[str, str], solver: Solver) -> Iterator[Answer]:
    options = {shape: named_options(given, shape) for shape in {puzzle.shape for puzzle in puzzles}}
    runner = Runner()

    def answer(puzzle: Puzzle) -> Answer:
        return runner.finish(solve(puzzle, options[puzzle.shape], solver))

    # Small boards are too quick to gain from threads, and recorded searches too large to run side by side.
    if (
        len(puzzles) == 1
        or any(options.values())
        or all(shape.cells <= atlas.MOST_CELLS for shape in options)
    ):
        yield from map(answer, puzzles)
        return
    workers = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from workers.map(answer, puzzles)
    finally:
        runner.stopped.set()
        workers.shutdown(cancel_futures=True)
