"""Works out the key to a set of exercises."""

from dataclasses import replace
from typing import NamedTuple

from tilescope.course.exercises import ExerciseSpec, most_steps
from tilescope.puzzle.board import Puzzle
from tilescope.solvers.optimal import reference_path
from tilescope.trace.frame import FrameNode
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as


class KeyEntry(NamedTuple):
    puzzle: Puzzle
    taken: list[FrameNode]
    """These are the run's first steps, as many as an exercise can ask for."""
    moves: str | None
    """This is the path that the run finds, if it ends within those steps."""
    shortest: str | None


def _answer(puzzle: Puzzle, spec: ExerciseSpec) -> Work[KeyEntry]:
    trace = yield from run_search(puzzle, replace(spec.options, limit=most_steps(spec.options)))
    taken = [node for step in range(1, trace.steps + 1) if (node := trace.frame(step).node)]
    return KeyEntry(puzzle, taken, trace.summary.moves, (yield from reference_path(puzzle)).moves)


def answers_for(puzzles: list[Puzzle], spec: ExerciseSpec) -> Work[list[KeyEntry]]:
    answers: list[KeyEntry] = []
    for puzzle in puzzles:
        progress = Progress("Working out the key", len(answers), total=len(puzzles))
        yield progress
        answers.append((yield from reporting_as(progress, _answer(puzzle, spec))))
    return answers
