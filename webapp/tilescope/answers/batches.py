"""The answers to a batch of puzzles, as a judge expects them or one by one."""

from collections.abc import Sequence

from tilescope.answers.answers import Answer, solve
from tilescope.answers.judges import Judge
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.solvers.optimal import Solver
from tilescope.work import Progress, Work, reporting_as


def solve_batch(runs: Sequence[tuple[Puzzle, Options | None]], solver: Solver) -> Work[list[Answer]]:
    answers = []
    for done, (puzzle, options) in enumerate(runs):
        progress = Progress("Solving", done, "puzzles", len(runs))
        answers.append((yield from reporting_as(progress, solve(puzzle, options, solver))))
        yield progress
    return answers


def judge_output(judge: Judge, puzzles: list[Puzzle]) -> Work[str]:
    answers = yield from solve_batch([(puzzle, None) for puzzle in puzzles], Solver(judge.order))
    for case, answer in enumerate(answers, 1):
        if answer.status == "limit":
            raise InputError(f"Puzzle {case}: {answer}", "start")
    return "".join(judge.write(case, answer.moves) for case, answer in enumerate(answers, 1))
