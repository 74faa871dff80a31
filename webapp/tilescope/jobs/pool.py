"""Runs and keeps the jobs of one process. It is only a cache: anything can be worked out again."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from time import monotonic
from traceback import clear_frames
from typing import Any, TypeVar

from tilescope.errors import BusyError, InputError
from tilescope.jobs.cpu_slots import Claim, CpuSlots
from tilescope.jobs.job import Job
from tilescope.jobs.memory_budget import MemoryBudget
from tilescope.work import Progress, Work

T = TypeVar("T")

MEMORY_BUDGET = 550_000_000
MOST_LONG_JOBS = 256
"""Each has a thread, so a server refuses more."""
ABANDONED_SECONDS = 4.0
"""A job stops if nobody has asked for it for this long. A waiting page asks well within that."""
_LETTING_GO_SECONDS = 0.5
"""This is long enough for anybody else who is watching the job to ask for it again."""
_RECHECK_SECONDS = 0.25
_JOB_OVERHEAD = 400_000
"""These bytes stand for all that a job holds beside its result's arrays."""
_GROWTH_WHEN_READ = 30
"""A pasted text takes about this many times its size once it is read into boards."""
_SECONDS_TO_READ_A_BYTE = 2e-6


class Pool:
    def __init__(self, budget: int = MEMORY_BUDGET, abandoned_after: float = ABANDONED_SECONDS) -> None:
        self._memory, self._abandoned_after = MemoryBudget(budget), abandoned_after
        self._changed = threading.Condition()
        self.slots = CpuSlots(max((os.cpu_count() or 2) - 1, 1))
        self._long_jobs: set[Job[Any]] = set()

    @property
    def nbytes(self) -> int:
        with self._changed:
            return self._memory.nbytes

    def job(self, key: Hashable, begin: Callable[[], Work[T]], input_bytes: int = 0) -> Job[T]:
        """Find or make the one job with this key. It runs only while somebody keeps calling `pursue`."""
        overhead = _JOB_OVERHEAD + _GROWTH_WHEN_READ * input_bytes
        foreseen = _SECONDS_TO_READ_A_BYTE * input_bytes
        with self._changed:
            job = self._memory.find(key) or Job(key, begin, overhead, Claim(foreseen))
            if not job.is_wanted:  # A page that has just come keeps its place for its picture.
                job.queued = monotonic()
            self._memory.put_on_top(job)
            return job

    def pursue(self, job: Job[T], deadline: float) -> T | None:
        """Keep the job running, and wait for it until this moment at the latest."""
        with self._changed:
            job.wanted_until = monotonic() + self._abandoned_after
            if not job.active and not job.finished.is_set():
                if self._memory.find(job.key) is None:
                    self._memory.put_on_top(job)
                self._start(job)
                job.active = True
        if not self._wait(job, deadline):
            return None
        with self._changed:
            if not job.collected:
                job.collected = True
                self._changed.notify_all()
            if job.error and not isinstance(job.error, InputError):  # Only a refusal is final.
                self._memory.forget(job)
        if job.error:
            raise copy(job.error) from job.error
        return job.result

    def let_go(self, job: Job[Any]) -> None:
        """Stop the job, unless somebody else pursues it."""
        with self._changed:
            job.wanted_until = min(job.wanted_until, monotonic() + _LETTING_GO_SECONDS)

    def keep_together(self, jobs: list[Job[Any]]) -> None:
        """Give the jobs of one page one place in the queue, and keep those that finish first."""
        if len(jobs) < 2:
            return
        with self._changed:
            keys, queued = {job.key for job in jobs}, min(job.queued for job in jobs)
            for job in jobs:
                job.queued = queued
                if not keys <= job.companions:
                    job.companions = keys
            ended = sum(job.need for job in jobs if job.finished.is_set())
            growing = max((job.need for job in jobs if not job.finished.is_set()), default=0)
            if ended + growing > self._memory.budget:
                for job in self._memory.companions(jobs[0]):
                    job.wanted_until = monotonic()
                raise self._refusal("What this page shows is", "Lower the step limit.")

    def _refusal(self, subject: str, advice: str) -> InputError:
        megabytes = self._memory.budget // 10**6
        return InputError(f"{subject} past the memory limit of {megabytes} MB. {advice}", "limit")

    def _start(self, job: Job[Any]) -> None:
        threading.Thread(target=self._drive, args=(job,), daemon=True).start()

    def _wait(self, job: Job[Any], deadline: float) -> bool:
        """Wait until the job ends or the deadline comes, and say whether it has ended."""
        return job.finished.wait(deadline - monotonic())

    def _clock(self) -> float:
        return time.thread_time()

    def _drive(self, job: Job[Any]) -> None:
        """Run slice after slice, until the job ends or nobody wants it."""
        with self._noting_the_end(job):
            while self._await_memory(job):
                if job.is_long:
                    self._count_as_long(job)
                # A displaced job must not wait for a turn with memory that is no longer its own.
                if self.slots.take_turn(job.claim, lambda: job.is_wanted and not job.displaced):
                    self._advance(job)

    @contextmanager
    def _noting_the_end(self, job: Job[Any]) -> Iterator[None]:
        """Finish the job if its work returns or fails inside this block."""
        try:
            yield
        except StopIteration as end:
            self._finish(job, end.value)
        except Exception as error:
            # A traceback's frames would keep dropped searches alive until the next full collection.
            clear_frames(error.__traceback__)
            job.error, job.progress = error, Progress("Failed")
            self._finish(job, None)

    def _await_memory(self, job: Job[Any]) -> bool:
        """Wait until the job has the memory for its next slice. Return False once nobody wants it."""
        with self._changed:
            while True:
                if job.displaced:
                    job.begin_again()
                if not job.is_wanted:
                    self._stop(job)
                    return False
                if self._memory.reserve(job):
                    return True
                self._count_as_long(job)
                self.slots.leave(job.claim)
                self._changed.wait(_RECHECK_SECONDS)

    def _count_as_long(self, job: Job[Any]) -> None:
        with self._changed:
            if job not in self._long_jobs and len(self._long_jobs) >= MOST_LONG_JOBS:
                raise BusyError("Too many long searches are running.")
            self._long_jobs.add(job)

    def _advance(self, job: Job[Any]) -> None:
        began = self._clock()
        try:
            job.progress, job.reported = next(job.work), monotonic()
        finally:
            job.seconds += self._clock() - began
        # Never less than before, so that a job which begins again first waits for the room that it lost.
        job.need = max(job.need, job.overhead + job.progress.nbytes)
        if job.need > self._memory.budget:
            raise self._refusal("This search is", "Lower its limit.")

    def _finish(self, job: Job[T], result: T | None) -> None:
        with self._changed:
            job.end(result)
            self._stop(job)
            self._memory.settle(job)
            job.finished.set()

    def _stop(self, job: Job[Any]) -> None:
        self.slots.leave(job.claim)
        job.active, job.ahead = False, None
        self._long_jobs.discard(job)
        self._changed.notify_all()
