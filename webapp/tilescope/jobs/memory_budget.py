"""Keeps jobs within a budget of bytes, and decides who gives way when it is spent.

A job is in use until its result has been handed over; after that it is only a cached copy. Jobs in use are
served in the order in which they were asked for, so the first can always finish. The pool holds its lock
around every call.
"""

import gc
import weakref
from collections import OrderedDict
from collections.abc import Hashable
from itertools import islice
from time import monotonic
from typing import Any, NamedTuple

from tilescope.jobs.job import Job

_LARGE_SHARE = 1 / 32
"""A job is large if it needs more than this share of the budget."""
_MOST_GROWING = 3
"""More large jobs at once would finish no sooner, and would fill the memory with half-done work."""
_SMALL_OVERDRAFT = 1.1
"""Small jobs may pass the budget a little, so that large ones never hold them up."""
_RECOUNTED = 8
"""This many of the results that were read last are measured again, which is enough for any one page."""
_LINGERING_SHARE = 1 / 3
"""Large jobs wait while dropped results that are still being read take more than this share."""
_LINGERING_SECONDS = 60
"""Nobody waits longer than this for a dropped result to go."""
_COLLECTION_SECONDS = 2


class _Dropped(NamedTuple):
    result: weakref.ref[Any]
    nbytes: int
    when: float


class MemoryBudget:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.nbytes = 0
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._dropped: list[_Dropped] = []
        self._next_collection = 0.0

    def find(self, key: Hashable) -> Job[Any] | None:
        return self._jobs.get(key)

    def put_on_top(self, job: Job[Any]) -> None:
        """Mark the job as the last used. Results grow as they are read, so the latest are measured again."""
        self._jobs[job.key] = job
        self._jobs.move_to_end(job.key)
        for recent in list(islice(reversed(self._jobs.values()), _RECOUNTED)):
            if recent.result is not None:
                self._measure(recent)
        self._drop_unused(job)

    def settle(self, job: Job[Any]) -> None:
        """Count a job that has just ended at its final size."""
        self._measure(job)
        self._drop_unused(job)

    def reserve(self, job: Job[Any]) -> bool:
        """Give the job the memory that it needs, or say that it has to wait."""
        fits = self.nbytes - job.nbytes + job.need <= self.budget
        if job.need > job.nbytes and (self._is_large(job) or not fits):
            ahead = [
                other
                for other in self._jobs.values()
                if other.asking_order < job.asking_order and self.in_use(other)
            ]
            if self._must_wait(job, ahead):
                job.ahead = max(sum(map(self._is_large, ahead)), 1)
                if not job.is_long:  # It has little to lose, and a crowd of such would fill the memory.
                    self._displace(job)
                return False
        job.ahead = None
        self._charge(job, job.need)
        self._drop_unused(job)
        self._displace_later(job)
        return True

    def in_use(self, job: Job[Any]) -> bool:
        if not job.is_wanted:
            return job.active
        return not job.collected or not all(other.collected for other in self.companions(job))

    def companions(self, job: Job[Any]) -> list[Job[Any]]:
        return [self._jobs[key] for key in job.companions if key in self._jobs]

    def forget(self, job: Job[Any]) -> None:
        if self.find(job.key) is job:
            self._charge(job, 0)
            del self._jobs[job.key]
            if self._is_large(job) and job.result is not None:
                self._release_result(job)

    def _release_result(self, job: Job[Any]) -> None:
        """Drop whatever else would keep a forgotten result in memory."""
        for other in list(self._jobs.values()):
            if job.key in other.rests_on and not other.finished.is_set():
                other.wanted_until = monotonic()
                self.forget(other)
        if hasattr(job.result, "__weakref__"):
            self._dropped.append(_Dropped(weakref.ref(job.result), job.need, monotonic()))
            self._too_much_lingers()

    def _too_much_lingers(self) -> bool:
        """Say whether too much memory is in dropped results that a page or a download still reads."""
        self._dropped = [dropped for dropped in self._dropped if dropped.result() is not None]
        allowed, now = self.budget * _LINGERING_SHARE, monotonic()
        if sum(dropped.nbytes for dropped in self._dropped) > allowed and now >= self._next_collection:
            gc.collect()  # A rendered template is a cycle.
            self._next_collection = now + _COLLECTION_SECONDS
        return sum(nbytes for _, nbytes, when in self._dropped if now - when < _LINGERING_SECONDS) > allowed

    def _is_large(self, job: Job[Any]) -> bool:
        return job.need > self.budget * _LARGE_SHARE

    def _must_wait(self, job: Job[Any], ahead: list[Job[Any]]) -> bool:
        if not self._is_large(job):
            return sum(other.nbytes for other in ahead) + job.need > self.budget * _SMALL_OVERDRAFT
        if self._too_much_lingers():
            return True
        large = [other for other in ahead if self._is_large(other)]
        growing = sum(other.active for other in large)
        return growing >= _MOST_GROWING or sum(other.need for other in large) + job.need > self.budget

    def _measure(self, job: Job[Any]) -> None:
        job.need = job.overhead + getattr(job.result, "nbytes", 0)
        self._charge(job, job.need)

    def _charge(self, job: Job[Any], nbytes: int) -> None:
        if self.find(job.key) is job:
            self.nbytes += nbytes - job.nbytes
            job.nbytes = nbytes

    def _drop_unused(self, spared: Job[Any]) -> None:
        """Forget cached jobs until the budget is kept, beginning with those used longest ago."""
        if self.nbytes <= self.budget:
            return
        for other in list(self._jobs.values()):
            if other is not spared and not self.in_use(other):
                self.forget(other)
            if self.nbytes <= self.budget:
                return

    def _displace(self, job: Job[Any]) -> None:
        """Take a job's memory away, so that it must begin again."""
        if job.nbytes:
            job.displaced = True
            self._charge(job, 0)

    def _displace_later(self, job: Job[Any]) -> None:
        """Take memory from the jobs that were asked for last, until the budget is kept.

        Jobs that each waited with part of the memory would otherwise wait for ever.
        """
        if self.nbytes <= self.budget or not self._is_large(job):
            return
        later = [
            other
            for other in self._jobs.values()
            if other.asking_order > job.asking_order and self._is_large(other)
        ]
        for other in sorted(later, key=lambda other: other.asking_order, reverse=True):
            if other.finished.is_set():
                self.forget(other)
            else:
                self._displace(other)
            if self.nbytes <= self.budget:
                return
