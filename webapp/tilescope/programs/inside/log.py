"""Keeps what the tracer sees as plain rows. Each is written out at once, so a crash loses nothing."""

import marshal
from collections.abc import Callable, Iterator
from typing import Any

from tilescope.reading.sightings import OUTERMOST

Numbers = dict[str, float]
Sighting = tuple[int, bytes, int, int, "Numbers | None"]
"""A sighting is a place, its board, the call and the line that showed it, and the numbers beside it."""
GIVEN, STORED, CHANGED, RETURNED, RATED, QUEUED = "given", "stored", "changed", "returned", "rated", "queued"
"""A board comes to a place in one of these ways. It is rated when a function returns a number for it."""
_LENGTH_BYTES = 4
_EVERY_PYTHON = 2
"""Every Python reads this version of marshal's format, and the program's may differ from ours."""


class WatchLog:
    """The log of a run is several lists. Rows refer to functions, places and calls by their index."""

    def __init__(self, write: Callable[[bytes], Any] | None = None) -> None:
        self._write = write
        self.sightings: list[Sighting] = []
        self.functions: list[tuple[str, str, int]] = []
        """Each has its file, its name and its first line."""
        self.places: list[tuple[int, str, str, bool]] = []
        """Each has its function, its variable, how boards come to it, and whether they are dicts."""
        self.calls: list[tuple[int, int, int]] = [(OUTERMOST, -1, 0)]
        """Each has the call that made it, the function that was called, and the line of the call."""
        self.prints: list[tuple[int, int, int, int]] = []
        """Each has the counts of sightings and characters before it, and the function and line that print."""
        self.written: list[bytes] = []
        """These boards are written in the source."""
        self.events: list[tuple[str, Any]] = []
        """Each has a name and a detail.

        close: close watching ends. full: all watching ends. unheard: no more prints are logged.
        error: the program's traceback. crash: the site of that error.
        answer: what a call returned. file: a file that the program writes.
        """

    def add(self, kind: str, row: Any) -> int:
        """Append a row to the list of this name, and return its index."""
        rows = getattr(self, kind)
        rows.append(row)
        if self._write:
            data = marshal.dumps((kind, row), _EVERY_PYTHON)
            self._write(len(data).to_bytes(_LENGTH_BYTES, "little") + data)
        return len(rows) - 1

    def calls_around(self, at: int) -> Iterator[int]:
        """Give the call in which a sighting was made, and then each call around that."""
        call = self.sightings[at][2]
        while call != OUTERMOST:
            yield call
            call = self.calls[call][0]

    def close(self) -> None:
        self._write = None

    def event(self, name: str) -> Any:
        return dict(self.events).get(name)

    @classmethod
    def read(cls, data: Any) -> "WatchLog":
        """Read the rows from a file's bytes, up to the zeros that were never written over."""
        log, at = cls(), _LENGTH_BYTES
        while length := int.from_bytes(data[at - _LENGTH_BYTES : at], "little"):
            try:
                kind, row = marshal.loads(data[at : at + length])
            except (EOFError, ValueError, TypeError):  # The program was killed in the middle of this row.
                break
            getattr(log, kind).append(row)
            at += length + _LENGTH_BYTES
        return log
