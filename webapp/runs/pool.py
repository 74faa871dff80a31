"""The jobs of one process. It is only a cache: anything in it can be dropped and worked out again."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from copy import copy
from time import monotonic, thread_time
from traceback import clear_frames
from typing import Any, Generic, TypeVar

from webapp.errors import BusyError, InputError
from webapp.runs.lanes import Lanes
from webapp.search.progress import Progress, Work

T = TypeVar("T")

MEMORY_BUDGET = 550_000_000
MOST_LONG_JOBS = 64
ABANDONED_SECONDS = 4.0
_SHORT_SECONDS = 0.05
_JOB_OVERHEAD = 400_000
_GROWTH_WHEN_READ = 30
_PATIENT_REQUESTS, _IMPATIENT_SECONDS = 4, 0.15


class Job(Generic[T]):
    def __init__(self, key: Hashable, work: Work[T], overhead: int) -> None:
        self.key, self.work, self.overhead = key, work, overhead
        self.progress = Progress("Starting")
        self.result: T | None = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self.active = False
        self.nbytes = 0
        self.seconds = 0.0
        self.created = self.wanted = monotonic()

    @property
    def is_long(self) -> bool:
        return self.seconds > _SHORT_SECONDS


class Pool:
    def __init__(self, budget: int = MEMORY_BUDGET, abandoned_after: float = ABANDONED_SECONDS) -> None:
        self._budget, self._abandoned_after = budget, abandoned_after
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._lock = threading.Lock()
        self._lanes = Lanes(max((os.cpu_count() or 2) - 1, 1))
        self._long_places = threading.Semaphore(MOST_LONG_JOBS)
        self._patient_places = threading.Semaphore(_PATIENT_REQUESTS)
        self.nbytes = 0

    def job(self, key: Hashable, begin: Callable[[], Work[T]], input_bytes: int = 0) -> Job[T]:
        """The one job with this key. It runs only while somebody keeps calling `pursue`."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(key, begin(), _JOB_OVERHEAD + _GROWTH_WHEN_READ * input_bytes)
            self._jobs.move_to_end(key)
            return self._jobs[key]

    def pursue(self, job: Job[T], deadline: float) -> T | None:
        """Keep the job running, and wait for it until this moment at the latest."""
        with self._lock:
            job.wanted = monotonic()
            if not job.active and not job.finished.is_set():
                job.active = True
                threading.Thread(target=self._drive, args=(job,), daemon=True).start()
        if not job.finished.is_set():
            # Waiting ties up one of the server's threads, so only a few may wait long.
            patient = self._patient_places.acquire(blocking=False)
            job.finished.wait(
                (deadline if patient else min(deadline, job.created + _IMPATIENT_SECONDS)) - monotonic()
            )
            if patient:
                self._patient_places.release()
        if job.error:
            with self._lock:
                self._forget(job)
            raise copy(job.error) from job.error
        return job.result

    def _drive(self, job: Job[Any]) -> None:
        in_lane = False
        try:
            while self._still_wanted(job):
                if job.is_long:
                    if not in_lane and not self._long_places.acquire(blocking=False):
                        raise BusyError("Too many long searches are running.")
                    self._lanes.take_turn(job.seconds, holding=in_lane)
                    in_lane = True
                if not self._advance(job):
                    break
            else:
                return
        except Exception as error:
            job.work.close()
            # A traceback's frames would keep dropped searches alive until the next full collection.
            clear_frames(error.__traceback__)
            job.error, job.progress = error, Progress("Failed")
            self._charge(job, 0, may_refuse=False)
        finally:
            if in_lane:
                self._lanes.leave()
                self._long_places.release()
        job.finished.set()
        job.active = False

    def _still_wanted(self, job: Job[Any]) -> bool:
        with self._lock:
            job.active = monotonic() - job.wanted < self._abandoned_after
            return job.active

    def _advance(self, job: Job[Any]) -> bool:
        """Run one slice, and say whether there is more."""
        began = thread_time()
        try:
            job.progress = next(job.work)
        except StopIteration as end:
            self._charge(job, getattr(end.value, "nbytes", 0), may_refuse=False)
            job.result = end.value
            return False
        finally:
            job.seconds += thread_time() - began
        self._charge(job, job.progress.nbytes, may_refuse=True)
        return True

    def _charge(self, job: Job[Any], nbytes: int, may_refuse: bool) -> None:
        """Make room by dropping the jobs used longest ago. Costly ones that are in use stay."""
        nbytes += job.overhead
        with self._lock:
            if self._jobs.setdefault(job.key, job) is not job:
                return
            self.nbytes += nbytes - job.nbytes
            job.nbytes = nbytes
            recently = monotonic() - self._abandoned_after
            for other in list(self._jobs.values()) if self.nbytes > self._budget else []:
                in_use = other.active or (other.is_long and other.wanted > recently)
                if self.nbytes > self._budget and other is not job and not in_use:
                    self._forget(other)
            full = self.nbytes > self._budget
        if may_refuse and nbytes > self._budget:
            megabytes = self._budget // 10**6
            raise InputError(
                f"This search is past the memory limit of {megabytes} MB. Lower its limit.", "limit"
            )
        if may_refuse and full and nbytes > 2 * job.overhead:
            raise BusyError("The server's memory is full of large searches. A lower step limit needs less.")

    def _forget(self, job: Job[Any]) -> None:
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
            self.nbytes -= job.nbytes
            job.nbytes = 0
