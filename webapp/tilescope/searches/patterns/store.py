"""Holds the tables that this process has open. Each is loaded or built once, however many ask for it."""

import logging
import threading
from collections import OrderedDict
from concurrent.futures import Future, wait
from contextlib import ExitStack

from filelock import FileLock

from tilescope.searches.arrays import Array
from tilescope.searches.patterns import files
from tilescope.searches.patterns.builder import TableSpec, build_table
from tilescope.work import Progress, Work

_MOST_OPEN_BYTES = 300_000_000
_LARGE_BYTES = 10_000_000
_log = logging.getLogger(__name__)
_lock = threading.Lock()
_large_build = threading.Lock()
"""Building takes twice a table's size, so large ones take turns."""


class _Opening:
    """This opens one table in its own thread, so that a waiter who leaves never strands the file lock."""

    def __init__(self, spec: TableSpec) -> None:
        self.spec = spec
        self.reached = 0
        """A build has reached this many entries."""
        self.stamp: tuple[int, ...] | None = None
        self.bits: Future[Array] = Future()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def spoiled(self) -> bool:
        """Say whether the table must be opened again, because that failed or its file has since changed."""
        if not self.bits.done():
            return False
        if self.bits.exception():
            return True
        if self.stamp is None:  # It is only in memory.
            return False
        now = files.file_stamp(self.spec)
        # Where another version has put its own file, ours is still mapped, and two servers need not fight.
        replaced = now is not None and now[0] != self.stamp[0]
        return now != self.stamp and not replaced

    def _run(self) -> None:
        try:
            bits = self._read()
            self.bits.set_result(self._build() if bits is None else bits)
        except Exception as error:
            self.bits.set_exception(error)

    def _read(self) -> Array | None:
        stamp, bits = files.file_stamp(self.spec), files.read_table(self.spec)
        self.stamp = None if bits is None else stamp
        return bits

    def _build(self) -> Array:
        with ExitStack() as held:
            if self.spec.nbytes > _LARGE_BYTES:
                held.enter_context(_large_build)
            built = None
            try:
                files.table_folder().mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(files.table_path(self.spec).with_suffix(".lock")))
                if (from_another_process := self._read()) is not None:
                    return from_another_process
                built = build_table(self.spec, self._report)
                files.write_table(self.spec, built)
            except OSError as error:
                _log.warning("A pattern table cannot be saved, so it is kept in memory: %s", error)
                return build_table(self.spec, self._report) if built is None else built
            mapped = self._read()
            return built if mapped is None else mapped

    def _report(self, reached: int) -> None:
        self.reached = reached


_openings: OrderedDict[TableSpec, _Opening] = OrderedDict()


def _opening(spec: TableSpec) -> _Opening:
    with _lock:
        if spec not in _openings or _openings[spec].spoiled:
            _openings[spec] = _Opening(spec)
            while sum(other.nbytes for other in _openings) > _MOST_OPEN_BYTES:
                _openings.popitem(last=False)
        _openings.move_to_end(spec)
        return _openings[spec]


def open_specs() -> set[TableSpec]:
    with _lock:
        return {spec for spec, opening in _openings.items() if opening.bits.done()}


def open_tables(specs: list[TableSpec]) -> Work[dict[TableSpec, Array]]:
    tables: dict[TableSpec, Array] = {}
    for spec in dict.fromkeys(specs):
        opening = _opening(spec)
        while not opening.bits.done() and wait([opening.bits], timeout=0.02).not_done:
            done = sum(other.entries for other in tables) + opening.reached
            total = sum(other.entries for other in set(specs))
            yield Progress("Preparing pattern tables", done, "entries", total)
        tables[spec] = opening.bits.result()
    return tables
