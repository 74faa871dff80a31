"""All heavy work takes turns on a few cores, a slice at a time, which leaves room for pages."""

import threading
from collections.abc import Callable
from time import monotonic

SHORT_SECONDS = 0.05
"""Work counts as short until it has had this much time."""
_TURN_SECONDS = 0.01
"""Work keeps its slot for this long before it queues again."""
_SENIOR_SECONDS = 3.0
"""All work that has had this much time counts as equally old."""
_SHORT_OVERSTAY_SECONDS = 0.3
"""A slice that keeps the short slot for this long loses it."""
_RECHECK_SECONDS = 0.1


class Claim:
    """A claim stands for one piece of work in the queue."""

    def __init__(self, foreseen: float = 0) -> None:
        self.seconds = foreseen
        """It has held a slot for this long. Work that cannot be sliced is charged in advance."""
        self.since = 0.0
        self.called = threading.Event()


class _Lane:
    """A lane has some slots, and a rule that chooses who gets the next free one."""

    def __init__(self, slots: int, overstay: float, choose: Callable[[list[Claim]], Claim]) -> None:
        self._slots, self._overstay, self._choose = slots, overstay, choose
        self.holders: set[Claim] = set()
        self.waiting: list[Claim] = []

    def fill(self) -> None:
        # A slice can prove long, or wait for the compiler. It goes on, but holds up nobody.
        self.holders = {claim for claim in self.holders if monotonic() - claim.since < self._overstay}
        while self.waiting and len(self.holders) < self._slots:
            claim = self._choose(self.waiting)
            self.waiting.remove(claim)
            self.holders.add(claim)
            claim.since = monotonic()
            claim.called.set()


def _latest_of_youngest(waiting: list[Claim]) -> Claim:
    """Choose the latest of the claims that have had least time, so that a small search passes a burst."""
    return min(reversed(waiting), key=lambda claim: claim.seconds // _TURN_SECONDS)


def _youngest(waiting: list[Claim]) -> Claim:
    """Choose the claim that has had least time. The very long ones go round in order."""
    return min(waiting, key=lambda claim: min(claim.seconds, _SENIOR_SECONDS))


class CpuSlots:
    """The work that has had the least time goes first. Short work has a slot of its own."""

    def __init__(self, long_slots: int) -> None:
        self._short = _Lane(1, overstay=_SHORT_OVERSTAY_SECONDS, choose=_latest_of_youngest)
        self._long = _Lane(long_slots, overstay=_SENIOR_SECONDS, choose=_youngest)
        self._lock = threading.Lock()

    def take_turn(self, claim: Claim, is_wanted: Callable[[], bool]) -> bool:
        """Wait for a slot, unless the work ceases to be wanted. `leave` must follow in the end."""
        if not claim.called.is_set() or monotonic() - claim.since > _TURN_SECONDS:
            with self._lock:
                self._withdraw(claim)
                (self._long if claim.seconds > SHORT_SECONDS else self._short).waiting.append(claim)
                self._fill()
        while is_wanted() and not claim.called.wait(_RECHECK_SECONDS):
            with self._lock:
                self._fill()
        return claim.called.is_set() and is_wanted()

    def leave(self, claim: Claim) -> None:
        with self._lock:
            self._withdraw(claim)
            self._fill()

    def _withdraw(self, claim: Claim) -> None:
        if claim.called.is_set():
            claim.seconds += monotonic() - claim.since
            claim.called.clear()
        for lane in (self._short, self._long):
            lane.holders.discard(claim)
            if claim in lane.waiting:
                lane.waiting.remove(claim)

    def _fill(self) -> None:
        self._short.fill()
        # Two threads of plain Python pass the GIL between them, and pages hardly get it.
        if not self._short.waiting:
            self._long.fill()
