"""Gives the views their searches and answers, by way of the pool."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from tilescope.answers import answers
from tilescope.answers.answers import Answer
from tilescope.answers.expanded_range import expanded_range, has_range
from tilescope.jobs.cpu_slots import Claim
from tilescope.jobs.job import Job
from tilescope.jobs.pool import Pool
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.solvers.anytime import PathRange, narrow_range
from tilescope.solvers.optimal import Solver
from tilescope.solvers.outcome import Optimum
from tilescope.trace.base import Trace
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work

T = TypeVar("T")

_GLANCE_SECONDS = 0.2
"""A waiting request looks this often whether its client is still there."""


class StillRunningError(Exception):
    """The work goes on in the background: ask again."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.known: dict[str, Any] = {}
        """What can be said already, for the JSON reply."""


class RunSoFar(NamedTuple):
    """This is a search as far as it has got."""

    trace: Trace | None
    """This is None until the step asked for can be shown."""
    progress: Progress | None = None
    """This is None once the search has ended."""
    seconds: float = 0
    driven: bool = False
    """The search goes on, so asking again will show more."""
    reached: int | None = None
    """An unfinished search can show the steps up to this one, if it can show any."""


class KnownResult(NamedTuple):
    """This is what is known so far of how a run ends."""

    answer: Answer | None
    optimal_path: str | None
    pending: bool
    """More is on its way."""


def _approaches(job: Job[Trace], step: int | None) -> bool:
    """Say whether the job is new, or shows its steps as it goes and has yet to get to this one."""
    partial: Trace | None = job.progress.partial
    if partial is None:
        return job.is_new
    return step is not None and partial.steps < step


class Service:
    """A service works for one request. All its waiting together lasts at most `patience` seconds."""

    def __init__(self, pool: Pool, solver: Solver, patience: float, input_bytes: int) -> None:
        self._input_bytes = input_bytes
        self._pool, self._solver, self._patience = pool, solver, patience
        self._deadline = monotonic() + patience
        self._jobs: list[Job[Any]] = []

    def _job(self, key: Hashable, begin: Callable[[], Work[T]]) -> Job[T]:
        """Get a job, and keep it with this request's others, or each could push out the rest in turn."""
        job = self._pool.job(key, begin, 0 if self._jobs else self._input_bytes)
        if job not in self._jobs:
            self._jobs.append(job)
        self._pool.keep_together(self._jobs)
        return job

    def _pursue(self, job: Job[T]) -> T | None:
        result = self._pool.pursue(job, min(job.created + self._patience, self._deadline))
        self._pool.keep_together(self._jobs)
        return result

    def result(self, key: Hashable, begin: Callable[[], Work[T]], wait: float = 0) -> T:
        """Give the work's result, or raise StillRunningError. It waits for at least `wait` seconds.

        The work may use whatever this request has been given so far.
        """
        job = self._job(key, begin)
        job.rests_on = {other.key for other in self._jobs if other is not job}
        if wait:
            self._pool.pursue(job, monotonic() + wait)
        return self._outcome(job)

    def wait_for(self, key: Hashable, begin: Callable[[], Work[T]], is_awaited: Callable[[], bool]) -> T:
        """Wait for the result for as long as the client does, on a page that cannot ask again."""
        job = self._job(key, begin)
        while (result := self._pool.pursue(job, monotonic() + _GLANCE_SECONDS)) is None:
            if not is_awaited():
                self._pool.let_go(job)
                raise StillRunningError(job.status)
        return result

    def in_turn(self, work: Callable[[], T], seconds: float, is_awaited: Callable[[], bool]) -> T:
        """Do one slice of work of about this length when its turn comes, and do not keep the result."""
        claim = Claim(seconds)
        try:
            if not self._pool.slots.take_turn(claim, is_awaited):
                raise StillRunningError(Progress("Waiting its turn"))
            return work()
        finally:
            self._pool.slots.leave(claim)

    def _outcome(self, job: Job[T]) -> T:
        result = self._pursue(job)
        if result is None:
            raise StillRunningError(job.status)
        return result

    def begin(self, puzzle: Puzzle, options: Options) -> None:
        """Start a search that is about to be asked for."""
        self._pool.pursue(self._search(puzzle, options), monotonic())

    def _search(self, puzzle: Puzzle, options: Options) -> Job[Trace]:
        return self._job((puzzle, options), lambda: run_search(puzzle, options))

    def run(
        self, puzzle: Puzzle, options: Options, step: int | None = None, paused: bool = False
    ) -> RunSoFar:
        """Give a search as far as it has got.

        A paused run is driven only while that brings the step nearer, as when its link is opened anew.
        """
        job = self._search(puzzle, options)
        driven = not paused or job.finished.is_set() or _approaches(job, step)
        if driven and (trace := self._pursue(job)) is not None:
            return RunSoFar(trace)
        partial: Trace | None = job.progress.partial
        viewable = partial is not None and step is not None and partial.steps >= step
        if paused and (viewable or not driven):
            self._pool.let_go(job)
            driven = False
        progress, reached = job.status if driven else job.progress, partial.steps if partial else None
        return RunSoFar(partial if viewable else None, progress, job.seconds, driven, reached)

    def trace(self, puzzle: Puzzle, options: Options, step: int | None = None) -> Trace:
        """Give the whole run, or one that has at least got to this step."""
        run = self.run(puzzle, options, step)
        if run.trace is None:
            raise StillRunningError(run.progress or Progress("Searching"))
        return run.trace

    def reference(self, puzzle: Puzzle, cost: str = "unit") -> Optimum:
        """Give an optimal path to set beside a run, if a fixed effort finds one."""
        job = self._job(("reference", puzzle, cost), lambda: answers.reference_for(puzzle, cost))
        return self._outcome(job)

    def answer_of(self, trace: Trace) -> Answer:
        puzzle, options = trace.puzzle, trace.options
        reference = self.reference(puzzle, options.cost) if answers.needs_reference(trace) else None
        answer = answers.from_trace(trace, reference)
        if answer.status != "solved" or not has_range(options):
            return answer
        key = "expanded_range", puzzle, options.heuristic, options.cost
        return answer._replace(expanded_range=self.result(key, lambda: expanded_range(puzzle, options)))

    def known_result(self, trace: Trace, paused: bool = False) -> KnownResult:
        try:
            if trace.running:
                return KnownResult(None, self.reference(trace.puzzle).moves, pending=not paused)
            answer = self.answer_of(trace)
        except StillRunningError:
            return KnownResult(None, None, pending=True)
        return KnownResult(answer, answer.shortest, pending=False)

    def fastest(self, puzzle: Puzzle) -> Answer:
        """Solve the puzzle optimally by the fastest means."""
        return self.result(("fastest", puzzle), lambda: answers.solve(puzzle, None, self._solver))

    def path_range(self, puzzle: Puzzle) -> PathRange:
        """Give the best path that can be found, and a bound on the shortest."""
        key = "path_range", puzzle
        return self.result(key, lambda: narrow_range(puzzle, self._solver, keep_shortening=True))
