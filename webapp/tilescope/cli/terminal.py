"""Reads and writes the commands' files, and shows progress on a terminal."""

import codecs
import io
import sys
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from time import monotonic
from typing import BinaryIO, TypeVar

import click

from tilescope import limits
from tilescope.errors import InputError, TooLargeError
from tilescope.export.tables import TABLE_FORMATS, Table, for_excel
from tilescope.reading.files import decode
from tilescope.work import Progress, Work, finish, watching

T = TypeVar("T")
ANSWERED, WRONG, BAD_INPUT, LIMIT_REACHED, INTERRUPTED = 0, 1, 2, 3, 130
"""These are the exit statuses."""
_REDRAW_SECONDS = 0.2
_CLEAR_LINE = f"\r{' ' * 79}\r"
"""A line is cleared with spaces, since an older Windows console prints escape codes as they are."""
_PLAINER = str.maketrans(
    {"×": "x", "−": "-", "–": "-", "—": "-", "·": "*", "≤": "<=", "≥": ">=", "→": "->", "…": "..."}
    | {"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " "}
)


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plainer = error.object[error.start : error.end].translate(_PLAINER)
    return plainer.encode("ascii", "backslashreplace").decode(), error.end


def tolerate_any_encoding() -> None:
    """Spell in ASCII any sign that the console's encoding lacks, where Python would raise an error."""
    codecs.register_error("plainly", _spell_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly")


def read_text(file: BinaryIO, limit: limits.Limit = limits.BATCH) -> str:
    data = file.read(limit.most + 1)
    if len(data) > limit.most:
        raise TooLargeError(f"The input is past the {limit.name} limit of {limit.most:,} bytes. Split it.")
    return decode(data)


def write_file(pieces: Iterable[str], path: Path | None) -> None:
    """Write text to the path, or else to standard output, as bytes, so that Windows keeps the line ends."""
    sys.stdout.flush()
    try:
        with path.open("wb") if path else nullcontext(sys.stdout.buffer) as file:
            for piece in pieces:
                file.write(piece.encode())
            file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path or 'The output'} cannot be written: {error.strerror}.") from error


def write_table(table: Table, form: str, path: Path | None) -> None:
    text = TABLE_FORMATS[form].write(table)
    if form == "text" and path is None:
        sys.stdout.write(text)  # A person will read this, so it goes in the console's own encoding.
    else:
        write_file([for_excel(text) if form == "csv" and path else text], path)


class Runner:
    """A runner does work slice by slice, so that Ctrl-C is prompt, and shows progress on a terminal."""

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._visible = sys.stderr.isatty()
        self._drawn, self._has_drawn = monotonic(), False
        if self._visible:
            from tilescope.jobs.warm import announce_compiling  # A script is spared this import.

            announce_compiling(lambda message: click.echo(_CLEAR_LINE + message, err=True))

    def finish(self, work: Work[T]) -> T:
        try:
            return finish(watching(work, self._show))
        finally:
            if self._has_drawn:
                self._has_drawn = False
                click.echo(_CLEAR_LINE, err=True, nl=False)

    def _show(self, progress: Progress) -> Progress:
        if self.stopped.is_set():
            raise KeyboardInterrupt
        if self._visible and monotonic() > self._drawn + _REDRAW_SECONDS:
            self._drawn, self._has_drawn = monotonic(), True
            click.echo(f"{_CLEAR_LINE}{progress}", err=True, nl=False)
        return progress
