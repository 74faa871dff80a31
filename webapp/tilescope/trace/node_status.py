"""Says how one node stands at one step."""

import re
from typing import Literal, NamedTuple

from tilescope.errors import InputError
from tilescope.searches.fates import Departure

Ending = Departure | Literal["seen", "cutoff", "passed"]
Standing = Literal["current", "visited", "frontier", "unreached"] | Ending
_LIVE_FIRST = {"current": 0, "visited": 1, "frontier": 2, "goal": 3, "seen": 5, "unreached": 6}
_OTHER_ENDINGS = 4


class NodeName(NamedTuple):
    """A name picks out a node: `46` is the one that step 46 takes, and `46u` its child by the move u.

    With no number the moves lead from the start (`.` alone is the start), or after `~` from the goal.
    """

    step: int | None
    moves: str
    side: int = 0

    @classmethod
    def read(cls, text: str) -> "NodeName":
        parts = re.fullmatch(r"([1-9]\d{0,14})([udlr]?)|([.~]?)([udlr]*)", text, re.ASCII)
        if not parts:
            raise InputError(f"node must be a step, a step and a move, or moves, not “{text[:24]}”.", "node")
        return cls(int(parts[1]), parts[2]) if parts[1] else cls(None, parts[4], int(parts[3] == "~"))


def child_name(parent_step: int | None, move: str, side: int = 0) -> str:
    return f"{parent_step}{move}" if move else ".~"[side]


class Life(NamedTuple):
    """A life has the steps at which things happen to a node. One that is never queued is dropped at birth."""

    born: int
    taken: int | None = None
    dropped: int | None = None
    ending: Ending = "replaced"

    def standing(self, step: int) -> Standing:
        if step < self.born:
            return "unreached"
        if step == self.taken:
            return "current"
        if self.dropped is not None and step >= self.dropped:
            return self.ending
        return "visited" if self.was_taken_by(step) else "frontier"

    def was_taken_by(self, step: int) -> bool:
        return self.taken is not None and self.taken <= step

    def relevance(self, step: int) -> tuple[int, int]:
        """Give a key that sorts the nodes of one board: live ones first, and then those born nearest."""
        return _LIVE_FIRST.get(self.standing(step), _OTHER_ENDINGS), abs(step - self.born)


class NodeStatus(NamedTuple):
    standing: Standing
    life: Life | None = None
    """This is None if the search makes no node with this board."""
    route: str | None = None
    side: int = 0
