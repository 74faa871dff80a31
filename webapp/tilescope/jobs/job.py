"""A job is one piece of work, with what the pool knows about it."""

import threading
from collections.abc import Callable, Hashable
from time import monotonic
from typing import Generic, TypeVar

from tilescope.jobs.cpu_slots import SHORT_SECONDS, Claim
from tilescope.searches.cache import readiness
from tilescope.work import Progress, Work

T = TypeVar("T")

_STALLED_SECONDS = 0.3
"""A job that has not reported for this long is taken to wait for the compiler."""


class Job(Generic[T]):
    def __init__(self, key: Hashable, begin: Callable[[], Work[T]], overhead: int, claim: Claim) -> None:
        self.key, self._begin, self.overhead, self.claim = key, begin, overhead, claim
        self.work = begin()
        self.progress = Progress("Starting")
        self.result: T | None = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self.seconds = 0.0
        self.created = self.reported = monotonic()

        self.wanted_until = 0.0
        self.active = False
        """A thread drives it, or waits to."""
        self.collected = False
        """Somebody has been given the result."""
        self.companions: set[Hashable] = set()
        """The jobs with these keys are shown on one page with it."""
        self.rests_on: set[Hashable] = set()
        """Its work may hold the results of the jobs with these keys."""

        self.nbytes = 0
        """It holds this much memory."""
        self.need = overhead
        """It must have this much memory before its next slice."""
        self.queued = self.created
        """Memory goes first to those who asked first."""
        self.ahead: int | None = None
        """While it waits for memory, this many jobs are before it."""
        self.displaced = False
        """Its memory went to an earlier job, so it must begin again."""

    def begin_again(self) -> None:
        self.work.close()
        self.work, self.progress, self.displaced = self._begin(), Progress("Starting"), False

    def end(self, result: T | None) -> None:
        self.work.close()
        del self._begin  # It may hold another job's result, which must be free to go.
        self.result = result

    @property
    def is_new(self) -> bool:
        """Say whether nobody has pursued it yet."""
        return not self.wanted_until

    @property
    def is_long(self) -> bool:
        return self.seconds > SHORT_SECONDS

    @property
    def is_wanted(self) -> bool:
        return monotonic() < self.wanted_until

    @property
    def asking_order(self) -> tuple[float, float]:
        """Give a value that is lower for a job that was asked for earlier."""
        return self.queued, self.created

    @property
    def status(self) -> Progress:
        ahead = self.ahead
        if ahead is not None:
            return Progress("Waiting its turn", ahead, "ahead of it")
        if readiness.compiling.is_set() and monotonic() - self.reported > _STALLED_SECONDS:
            return Progress("Compiling the search kernels", int(monotonic() - self.created), "s so far")
        return self.progress
