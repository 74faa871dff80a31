"""What a judge expects for a batch of puzzles."""

from webapp.errors import InputError
from webapp.puzzle.board import Puzzle
from webapp.search.optimum import Solver
from webapp.search.progress import Progress, Work
from webapp.study.answers import solve
from webapp.study.judges import Judge


def judge_output(judge: Judge, puzzles: list[Puzzle]) -> Work[str]:
    solver, lines = Solver(judge.order), []
    for case, puzzle in enumerate(puzzles, 1):
        answer = yield from solve(puzzle, None, solver)
        if answer.status == "limit":
            raise InputError(f"Puzzle {case}: {answer}", "start")
        lines.append(judge.write(case, answer.moves))
        yield Progress("Solving", case, "puzzles", len(puzzles))
    return "".join(lines)
