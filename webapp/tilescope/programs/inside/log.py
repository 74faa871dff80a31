"""Keeps what the tracer sees as plain rows. Each is written out at once, so a crash loses nothing.

Nearly all rows are sightings. For speed they have a file of their own, in which every row is equally long.
"""

import marshal
import os
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from mmap import mmap
from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

from tilescope.reading.sightings import OUTERMOST

Numbers = dict[str, float]
GIVEN, STORED, CHANGED, RETURNED, RATED, QUEUED = "given", "stored", "changed", "returned", "rated", "queued"
"""A board comes to a place in one of these ways. It is rated when a function returns a number for it."""
RATING = ""
"""Among the numbers of a rated board, this is the key of the one that the function returned."""
_PACKED_SIGHTING = Struct("<I26pII")
"""A board has up to 25 bytes. The line comes last and is never 0, so it shows that a row is whole."""
_LENGTH_BYTES = 4
_EVERY_PYTHON = 2
"""Every Python reads this version of marshal's format, and the program's may differ from ours."""
_SPARE_SIGHTINGS, _BYTES_A_SIGHTING = 10_000, 400
"""The files get far more room than they need. Only what is written takes up the disk."""


class Location(NamedTuple):
    file: str
    function: str
    line: int


class Place(NamedTuple):
    function: int
    variable: str
    how: str
    holds_dicts: bool


class Call(NamedTuple):
    caller: int
    function: int
    callers_line: int


class Sighting(NamedTuple):
    place: int
    board: bytes
    call: int
    line: int


class Print(NamedTuple):
    sightings_before: int
    characters_before: int
    file: str | None
    """This is None if a library prints."""
    line: int


class WatchLog:
    """The log of a run is several lists of rows. Rows refer to places, calls and functions by index."""

    def __init__(self, packed_sightings: bytes | mmap = b"", marshalled_rows: bytes | mmap = b"") -> None:
        """Read the two files, up to the zeros that were never written over."""
        sightings = map(Sighting._make, _PACKED_SIGHTING.iter_unpack(packed_sightings))
        self.sightings = list(takewhile(attrgetter("line"), sightings))
        rows = _read_rows(marshalled_rows)
        self.calls = list(map(Call._make, rows["calls"]))
        self.prints = list(map(Print._make, rows["prints"]))
        self.places = list(map(Place._make, rows["places"]))
        self.functions = list(map(Location._make, rows["functions"]))
        self._numbers: dict[int, Numbers] = dict(rows["numbers"])
        self.events: dict[str, Any] = dict(rows["events"])
        """These give a detail for each thing that has happened, by its name.

        narrowed: close watching ends. full: all watching ends. unheard: no more prints are logged.
        error: the program's traceback. crash: the file and line of that error.
        answer: what a call returned. file: a file that the program writes. written: the boards in its source.
        """
        self.written: list[bytes] = self.events.get("written", [])

    def numbers_at(self, at: int) -> Numbers:
        """Give the numbers that the program kept beside a sighting's board."""
        return self._numbers.get(at, {})

    def place_of(self, sighting: Sighting) -> Place:
        return self.places[sighting.place]

    def function_at(self, place: int) -> Location:
        return self.functions[self.places[place].function]

    def calls_around(self, at: int) -> Iterator[int]:
        """Give the call in which a sighting was made, and then each call around that."""
        call = self.sightings[at].call
        while call != OUTERMOST:
            yield call
            call = self.calls[call].caller


def _read_rows(data: bytes | mmap) -> dict[str, list[Any]]:
    """Read rows that each have their length in front, and sort them by kind."""
    rows, at = defaultdict(list), _LENGTH_BYTES
    while length := int.from_bytes(data[at - _LENGTH_BYTES : at], "little"):
        try:
            kind, fields = marshal.loads(data[at : at + length])
        except (EOFError, ValueError, TypeError):  # The program was killed in the middle of this row.
            break
        rows[kind].append(fields)
        at += length + _LENGTH_BYTES
    return rows


class LogWriter:
    def __init__(self, folder: str | None = None) -> None:
        """Write to the files that `make_log_files` has put in this folder, or else to memory."""
        self._sightings_file: mmap | BytesIO = _mapped(folder, "sightings") if folder else BytesIO()
        self._rows_file: mmap | BytesIO = _mapped(folder, "rows") if folder else BytesIO()
        self._row_counts: dict[str, int] = defaultdict(int)
        self.sighting_count = 0
        self.add("calls", OUTERMOST, -1, 0)

    def add(self, kind: str, *fields: Any) -> int:
        """Write a row for the log's list of this name, and return its index there."""
        data = marshal.dumps((kind, fields), _EVERY_PYTHON)
        self._rows_file.write(len(data).to_bytes(_LENGTH_BYTES, "little") + data)
        self._row_counts[kind] += 1
        return self._row_counts[kind] - 1

    def add_sighting(self, place: int, board: bytes, call: int, line: int) -> None:
        self._sightings_file.write(_PACKED_SIGHTING.pack(place, board, call, line))
        self.sighting_count += 1

    def leave_files(self) -> None:
        """Write only to memory from now on."""
        self._sightings_file, self._rows_file = BytesIO(), BytesIO()

    def read_back(self) -> WatchLog:
        files = self._sightings_file, self._rows_file
        return WatchLog(*(file.getvalue() if isinstance(file, BytesIO) else file for file in files))


def make_log_files(folder: str, most_sightings: int) -> None:
    for name, row_bytes in (("sightings", _PACKED_SIGHTING.size), ("rows", _BYTES_A_SIGHTING)):
        with open(os.path.join(folder, name), "wb") as file:
            file.truncate((most_sightings + _SPARE_SIGHTINGS) * row_bytes)


def read_log_files(folder: str) -> WatchLog:
    with _mapped(folder, "sightings") as sightings, _mapped(folder, "rows") as rows:
        return WatchLog(sightings, rows)


def _mapped(folder: str, name: str) -> mmap:
    """Map a file into memory. What is written there reaches the file even if the process is killed."""
    with open(os.path.join(folder, name), "r+b") as file:
        return mmap(file.fileno(), 0)
