"""The answers to a batch of puzzles, as a judge expects them or one by one."""

from collections.abc import Sequence

from tilescope.answers.answers import Answer, solve, solve_quickly
from tilescope.answers.judges import Judge
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.solvers.optimal import Solver
from tilescope.work import Progress, Work, reporting_as

_MOST_CELLS_TO_PROVE = 16
"""Proving a larger board's path shortest can take hours."""


def solve_batch(works: Sequence[Work[Answer]]) -> Work[list[Answer]]:
    """Do the work for each puzzle in turn, and report how many are done."""
    answers = []
    for done, work in enumerate(works):
        progress = Progress("Solving", done, "puzzles", len(works))
        answers.append((yield from reporting_as(progress, work)))
        yield progress
    return answers


def solve_somehow(puzzle: Puzzle, solver: Solver) -> Work[Answer]:
    """Find a shortest path where that is within reach, and otherwise a quick one."""
    if puzzle.shape.cells <= _MOST_CELLS_TO_PROVE:
        answer = yield from solve(puzzle, None, solver)
        if answer.status != "limit":
            return answer
    return (yield from solve_quickly(puzzle))


def judge_output(judge: Judge, puzzles: list[Puzzle]) -> Work[str]:
    solver = Solver(judge.order)
    answers = yield from solve_batch([solve(puzzle, None, solver) for puzzle in puzzles])
    for case, answer in enumerate(answers, 1):
        if answer.status == "limit":
            raise InputError(f"Puzzle {case}: {answer}", "start")
    return "".join(judge.write(case, answer.moves) for case, answer in enumerate(answers, 1))
