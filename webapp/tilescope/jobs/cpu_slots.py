"""Long jobs take turns on a few cores, which leaves the rest to short jobs and to pages."""

import heapq
import threading
from itertools import count

_SENIOR_SECONDS = 3.0


class CpuSlots:
    """The job that has had the least time goes first, and the very long ones go round in order."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._holders: set[int] = set()
        self._waiting: list[tuple[float, int, int, threading.Event]] = []
        self._tickets = count()
        self._lock = threading.Lock()

    def take_turn(self, seconds_used: float) -> None:
        """Wait for a slot. This thread's own is given up only after joining the queue, so it may be kept."""
        called, rank = threading.Event(), min(seconds_used, _SENIOR_SECONDS)
        with self._lock:
            heapq.heappush(self._waiting, (rank, next(self._tickets), threading.get_ident(), called))
            self._hand_on()
        called.wait()

    def leave(self) -> None:
        """Give up this thread's slot, if it has one."""
        with self._lock:
            self._hand_on()

    def _hand_on(self) -> None:
        self._holders.discard(threading.get_ident())
        if self._waiting and len(self._holders) < self._slots:
            _, _, thread, called = heapq.heappop(self._waiting)
            self._holders.add(thread)
            called.set()
