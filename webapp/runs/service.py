"""What the views ask of the pool."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import NamedTuple, TypeVar

from webapp.puzzle.board import Puzzle
from webapp.runs.pool import Job, Pool
from webapp.search.optimum import Solver, reference_path
from webapp.search.options import Options
from webapp.search.pattern_solver import Optimum
from webapp.search.progress import Progress, Work
from webapp.study import answers
from webapp.study.answers import Answer
from webapp.trace.base import Trace
from webapp.trace.tracing import run_search

T = TypeVar("T")


class StillRunningError(Exception):
    """The work goes on in the background: ask again."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress


class Run(NamedTuple):
    """A search as far as it has got."""

    trace: Trace | None
    """None until the step asked for can be shown."""
    progress: Progress | None = None
    """None once the search has ended."""
    seconds: float = 0


class Service:
    """One request's way to the pool. All its waiting together lasts at most `patience` seconds."""

    def __init__(self, pool: Pool, solver: Solver, patience: float, input_bytes: int) -> None:
        self._input_bytes = input_bytes
        self._pool, self._solver, self._patience = pool, solver, patience
        self._deadline = monotonic() + patience

    def _pursue(self, job: Job[T]) -> T | None:
        return self._pool.pursue(job, min(job.created + self._patience, self._deadline))

    def result(self, key: Hashable, begin: Callable[[], Work[T]]) -> T:
        job = self._pool.job(key, begin, self._input_bytes)
        result = self._pursue(job)
        if result is None:
            raise StillRunningError(job.progress)
        return result

    def run(self, puzzle: Puzzle, options: Options, step: int | None = None, paused: bool = False) -> Run:
        """A paused run is driven only as far as is needed to show the step."""
        job = self._pool.job((puzzle, options), lambda: run_search(puzzle, options))

        def viewable() -> Trace | None:
            partial: Trace | None = job.progress.partial
            return partial if partial and step is not None and partial.steps >= step else None

        idle = paused and (viewable() is not None or not options.kind.deepening)
        if trace := job.result if idle else self._pursue(job):
            return Run(trace)
        return Run(viewable(), job.progress, job.seconds)

    def trace(self, puzzle: Puzzle, options: Options, step: int | None = None) -> Trace:
        """The whole run, or one that has at least got to this step."""
        run = self.run(puzzle, options, step)
        if run.trace is None:
            raise StillRunningError(run.progress or Progress("Searching"))
        return run.trace

    def reference(self, puzzle: Puzzle) -> Optimum:
        return self.result(("reference", puzzle), lambda: reference_path(puzzle))

    def answer_of(self, trace: Trace) -> Answer:
        return answers.from_trace(
            trace, self.reference(trace.puzzle) if answers.needs_reference(trace) else None
        )

    def fastest(self, puzzle: Puzzle) -> Answer:
        return self.result(("fastest", puzzle), lambda: answers.solve(puzzle, None, self._solver))
