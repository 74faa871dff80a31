"""What the tracer sees, as plain rows. Each goes to a file at once, so a crash or a kill loses nothing."""

import marshal
from collections.abc import Callable, Iterator
from typing import Any

from tilescope.reading.sightings import OUTERMOST

Numbers = dict[str, float]
Sighting = tuple[int, bytes, int, int, "Numbers | None"]
"""A place, its board, the call and the line that showed it, and the numbers that were kept with it."""
GIVEN, STORED, CHANGED, RETURNED, RATED, QUEUED = "given", "stored", "changed", "returned", "rated", "queued"
"""How a board comes to a place. It is rated when a function that was given it returns a number."""
_LENGTH_BYTES = 4
_EVERY_PYTHON = 2
"""The version of marshal's format. The program may run under another Python than ours."""


class WatchLog:
    """Rows refer to functions, places and calls by their index in these lists."""

    def __init__(self, write: Callable[[bytes], Any] | None = None) -> None:
        self._write = write
        self.sightings: list[Sighting] = []
        self.functions: list[tuple[str, str, int]] = []
        """The file, the name and the first line of each."""
        self.places: list[tuple[int, str, str, bool]] = []
        """The function, the variable, how boards come to it, and whether they are dicts."""
        self.calls: list[tuple[int, int, int]] = [(OUTERMOST, -1, 0)]
        """The caller, the function, and the caller's line."""
        self.prints: list[tuple[int, int, int, int]] = []
        """How many sightings and how many characters came before, and the function and line that print."""
        self.written: list[bytes] = []
        """The boards in the source."""
        self.events: list[tuple[str, Any]] = []
        """What happens at most once, by name: close, full, unheard, error, crash, answer and file."""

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
