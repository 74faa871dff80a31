"""Runs a command with limits on its time, memory and output, and leaves no process behind."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from select import select
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any, Literal, NamedTuple, cast

from tilescope import limits
from tilescope.errors import InputError

_CHECK_SECONDS = 0.1
"""A running program is held to its limits this often."""
_KEY_SECONDS = 0.005
"""The typist looks this often whether its line has been read."""
_END_OF_INPUT = b"\x04" * 16
"""Each Ctrl-D ends a terminal's input only once, and a program may go on asking."""
Typing = Literal["not", "at once", "slowly"]
"""Input is a file if it is "not" typed, and otherwise comes from a terminal.

A terminal gives out one line at a time, so that one of a program's readers cannot take the lines of another.
Java still takes all that has been typed, so "slowly" waits until each line has been read.
"""


class Finished(NamedTuple):
    status: int
    output: str
    errors: str
    stopped: str
    """This sentence says why it was stopped. It is empty if the command ended by itself."""


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Kill the process and all that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


class _Collector(threading.Thread):
    """This thread gathers what comes through a pipe, up to the limit on output, and copies it to `echo`."""

    def __init__(self, pipe: IO[bytes] | None, echo: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        self._pipe, self._echo = cast(BufferedReader, pipe), echo
        self.data = bytearray()
        self.start()

    def run(self) -> None:
        with self._pipe:
            while len(self.data) <= limits.PROGRAM_OUTPUT.most and (piece := self._pipe.read1()):
                self.data += piece
                if self._echo:
                    self._echo.write(piece)
                    self._echo.flush()


@contextmanager
def _input_holding(given: str | None, typing: Typing) -> Iterator[Any]:
    """Open a standard input that holds this text. With no text, the program shares ours."""
    if given is None:
        yield None
    elif typing != "not" and given and sys.platform != "win32":
        keyboard, terminal = os.openpty()
        has_ended = threading.Event()
        lines = [*given.encode().splitlines(keepends=True), _END_OF_INPUT]
        pieces = lines if typing == "slowly" else [b"".join(lines)]
        typist = threading.Thread(target=_type, args=(pieces, keyboard, terminal, has_ended))
        typist.start()
        try:
            yield terminal
        finally:
            has_ended.set()
            typist.join()
            os.close(keyboard)
            os.close(terminal)
    else:
        with TemporaryFile() as file:
            file.write(given.encode())
            file.seek(0)
            yield file


def _type(pieces: list[bytes], keyboard: int, terminal: int, has_ended: threading.Event) -> None:
    """Type each piece a moment after the last has been read."""
    for piece in pieces:
        os.write(keyboard, piece)
        is_unread = True
        while not has_ended.wait(_KEY_SECONDS) and is_unread:
            is_unread = bool(select([terminal], [], [], 0)[0])


@contextmanager
def _leaving_on_hangup() -> Iterator[None]:
    """Turn a closed terminal or a `kill` into an exit, on which the program is killed too."""
    is_main = threading.current_thread() is threading.main_thread()  # No other thread may handle signals.
    signals = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if is_main and hasattr(signal, name)]
    earlier = {number: signal.signal(number, lambda number, _: sys.exit(128 + number)) for number in signals}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _memory_of(process: subprocess.Popen[bytes]) -> int:
    """Measure the memory in use, on Linux. A limit on what is reserved would stop AddressSanitizer."""
    with suppress(OSError):
        resident_pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
        return resident_pages * os.sysconf("SC_PAGE_SIZE")
    return 0


def limit_passed(printed: int, elapsed: float, seconds: float | None) -> str:
    """Say why a program that has printed so many bytes and run so long must stop, if it must."""
    if printed > limits.PROGRAM_OUTPUT.most:
        return f"It printed more than {limits.PROGRAM_OUTPUT.most // 10**6} MB."
    return f"It was still running after {seconds:g} s." if seconds and elapsed > seconds else ""


def _wait(process: subprocess.Popen[bytes], collectors: list[_Collector], seconds: float | None) -> str:
    """Wait for the process to end. If it passes a limit first, say which."""
    began = monotonic()
    while True:
        # Waiting for its output to close notices the end at once, whereas `process.wait` polls.
        collectors[0].join(_CHECK_SECONDS)
        printed = max(len(collector.data) for collector in collectors)
        if passed := limit_passed(printed, monotonic() - began, seconds):
            return passed
        with suppress(subprocess.TimeoutExpired):
            process.wait(0 if collectors[0].is_alive() else _CHECK_SECONDS)
            return ""
        if _memory_of(process) > limits.PROGRAM_MEMORY.most:
            return f"It took more than {limits.PROGRAM_MEMORY.most // 10**9} GB of memory."


def run_command(
    command: Sequence[str],
    given: str | None,
    seconds: float | None,
    echo: IO[bytes] | None = None,
    typing: Typing = "at once",
) -> Finished:
    """Run a command on the input that is `given`. With None it reads ours, and Ctrl-C stops only it."""
    with _input_holding(given, typing) as stdin, _leaving_on_hangup():
        try:
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            )
        except OSError as error:
            raise InputError(f"Cannot run {command[0]}: {error.strerror}.") from None
        try:
            errors_echo = sys.stderr.buffer if echo else None
            collectors = [_Collector(process.stdout, echo), _Collector(process.stderr, errors_echo)]
            stopped = _wait(process, collectors, seconds)
        except KeyboardInterrupt:
            if given is not None:
                raise
            stopped = "It was interrupted."
        finally:
            _kill(process)
            process.wait()
    for collector in collectors:
        collector.join(1)
    output, errors = (one.data.decode(errors="replace").replace("\r\n", "\n") for one in collectors)
    return Finished(process.returncode, output, errors, stopped)
