"""Runs jobs in a browser, where Python has no threads."""

from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any

from tilescope.jobs.job import Job
from tilescope.jobs.pool import Pool
from tilescope.work import Progress

_TURN_SECONDS = 0.01
"""A request that comes meanwhile waits no longer than this, and one slice."""


class ThreadlessPool(Pool):
    """A request drives the job that it waits for. Between requests, `work_a_little` drives the others."""

    def __init__(self, report: Callable[[Progress], None] = lambda progress: None) -> None:
        """`report` hears of the progress whenever a request has waited in vain."""
        super().__init__()
        self._report = report
        self._started: deque[Job[Any]] = deque()

    def work_a_little(self) -> bool:
        """Give the next job a turn, and say whether there is more to do."""
        if self._started:
            self._started.rotate()
            self._work_on(self._started[0], monotonic() + _TURN_SECONDS)
        return bool(self._started)

    def _start(self, job: Job[Any]) -> None:
        self._started.append(job)

    def _stop(self, job: Job[Any]) -> None:
        super()._stop(job)
        self._started.remove(job)

    def _clock(self) -> float:
        return monotonic()

    def _wait(self, job: Job[Any], deadline: float) -> bool:
        self._work_on(job, deadline)
        if job.active:
            self._report(job.progress)
        return job.finished.is_set()

    def _work_on(self, job: Job[Any], deadline: float) -> None:
        with self._changed, self._noting_the_end(job):
            while job.active and monotonic() < deadline:
                if job.displaced:
                    job.begin_again()
                if not job.is_wanted:
                    self._stop(job)
                elif self._memory.reserve(job):
                    self._advance(job)
                else:
                    return
