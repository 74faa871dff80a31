"""Streams downloads so that a slow client costs the server no more than a quick one.

Making a download takes processor time, so each piece waits for a turn like any other work. It also keeps a
search in memory. So if the client is slow, the rest is spooled to a temporary file, which frees the search.
"""

import os
import tempfile
import threading
import time
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO

from flask import Flask, Response

from tilescope.errors import BusyError
from tilescope.jobs.cpu_slots import Claim, CpuSlots
from tilescope.views.common.asking import client_watch

MOST_IN_THE_MAKING = 32
PATIENCE_SECONDS = 3.0
"""A stream waits this long for its client, in all, before the rest of it goes to a file."""
_GAP_SECONDS = 0.001
"""Locks are not fair, so the client needs a gap in which to take what has been spooled."""
QUIET_SECONDS = 0.5
"""A page that is still being made sends an empty line after this long a silence."""
_spooling = threading.Lock()
"""Only one is spooled at a time, so that downloads which are being read keep at least half of the turns."""


class Download:
    """A download yields a response's pieces, and holds one of the `permits` until all are made."""

    def __init__(self, pieces: Iterable[str | bytes], permits: threading.Semaphore, slots: CpuSlots) -> None:
        if not permits.acquire(blocking=False):
            raise BusyError("Too many downloads are being written.")
        self._permits, self._slots, self._claim = permits, slots, Claim()
        self._is_awaited = client_watch()
        self._pieces: Iterator[str | bytes] | None = iter(pieces)
        self._file: IO[bytes] | None = None
        self._unread: deque[tuple[int, int]] = deque()
        """These are the offset and length of each piece that waits in the file."""
        self._failure: Exception | None = None
        self._lock = threading.Lock()
        self._patient_until = time.monotonic() + PATIENCE_SECONDS
        self._all_made = threading.Event()
        threading.Thread(target=self._spool_when_impatient, daemon=True).start()

    def __iter__(self) -> "Download":
        return self

    def __next__(self) -> bytes:
        with self._lock:
            if self._failure:
                raise self._failure  # The connection breaks off, so the client knows that its file is short.
            if self._file and self._unread:
                offset, length = self._unread.popleft()
                self._file.seek(offset)
                return zlib.decompress(self._file.read(length))
            began = time.monotonic()
            piece = self._make_piece()
            self._patient_until += time.monotonic() - began
        if piece is None:
            raise StopIteration
        return piece

    def close(self) -> None:
        with self._lock:
            self._stop_making()
            if self._file:
                self._file.close()

    def _make_piece(self) -> bytes | None:
        """Wait for a turn and make the next piece. Return None at the end, or if the client has left."""
        if self._pieces is None:
            return None
        try:
            while self._slots.take_turn(self._claim, self._is_awaited):
                piece = next(self._pieces, None)
                if piece is None:
                    break
                if piece:  # An empty one is only a pause.
                    return piece.encode() if isinstance(piece, str) else piece
        finally:
            self._slots.leave(self._claim)
        self._stop_making()
        return None

    def _stop_making(self) -> None:
        if self._pieces is not None:
            self._pieces = None
            self._permits.release()
            self._all_made.set()

    def _spool_when_impatient(self) -> None:
        while not self._all_made.wait(max(self._patient_until - time.monotonic(), _GAP_SECONDS)):
            with _spooling, self._lock:
                try:
                    if time.monotonic() >= self._patient_until:
                        self._spool_piece()
                except Exception as error:
                    self._failure = error
                    self._stop_making()

    def _spool_piece(self) -> None:
        piece = self._make_piece()
        if piece is not None:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            end = self._file.seek(0, os.SEEK_END)
            self._unread.append((end, self._file.write(zlib.compress(piece, 1))))


def _with_signs_of_life(pieces: Iterable[str | bytes]) -> Iterator[str | bytes]:
    """Send empty lines while a page is being made, since the page itself comes all at once at the end.

    The first line makes a browser list the download. Sending a later one fails if the download has been
    cancelled, and so stops the work.
    """
    yield "\n"
    sent = time.monotonic()
    for piece in pieces:
        if not piece and time.monotonic() - sent >= QUIET_SECONDS:
            yield "\n"
            sent = time.monotonic()
        yield piece


def install(app: Flask, slots: CpuSlots) -> None:
    permits = threading.Semaphore(MOST_IN_THE_MAKING)

    @app.after_request
    def manage_stream(response: Response) -> Response:
        if response.is_streamed and not response.direct_passthrough:
            is_page = response.mimetype == "text/html"
            pieces = _with_signs_of_life(response.response) if is_page else response.response
            try:
                response.response = Download(pieces, permits, slots)
            except BusyError as error:
                return app.make_response(app.handle_user_exception(error))
        return response
