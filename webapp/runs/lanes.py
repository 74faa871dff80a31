"""Long jobs take turns on a few cores, which leaves the rest to short jobs and to pages."""

import heapq
import threading
from itertools import count

_SENIOR_SECONDS = 3.0


class Lanes:
    """The job that has had the least time goes first, and the very long ones go round in order."""

    def __init__(self, lanes: int) -> None:
        self._free = lanes
        self._waiting: list[tuple[float, int, threading.Event]] = []
        self._tickets = count()
        self._lock = threading.Lock()

    def take_turn(self, seconds_used: float, holding: bool) -> None:
        """Wait for a lane. One that is held is given up only after joining the queue, so it may be kept."""
        called = threading.Event()
        with self._lock:
            heapq.heappush(self._waiting, (min(seconds_used, _SENIOR_SECONDS), next(self._tickets), called))
            self._call_next(freed=holding)
        called.wait()

    def leave(self) -> None:
        with self._lock:
            self._call_next(freed=True)

    def _call_next(self, freed: bool) -> None:
        self._free += freed
        if self._free and self._waiting:
            self._free -= 1
            heapq.heappop(self._waiting)[2].set()
