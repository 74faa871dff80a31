"""Runs a command with limits on its time, memory and output, and leaves no process behind."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast

from tilescope import limits
from tilescope.errors import InputError

_GRACE = 20
"""Seconds that a watched program has, once it is interrupted, to hand over what was seen."""


class Finished(NamedTuple):
    status: int
    output: str
    errors: str
    stopped: str
    """Why it was not left to end by itself, as a sentence."""


def _limit_memory() -> None:
    import resource

    with suppress(ValueError, OSError):  # The limit may be lower already.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PROGRAM_MEMORY.most,) * 2)


def _send(process: subprocess.Popen[bytes], kills: bool) -> None:
    """To the process and all that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL if kills else signal.SIGINT)


class _Collector(threading.Thread):
    def __init__(
        self, process: subprocess.Popen[bytes], pipe: IO[bytes] | None, echo: IO[bytes] | None
    ) -> None:
        super().__init__(daemon=True)
        self._process, self._pipe, self._echo = process, cast(BufferedReader, pipe), echo
        self.data = bytearray()
        self.start()

    @property
    def is_flooded(self) -> bool:
        return len(self.data) > limits.PROGRAM_OUTPUT.most

    def run(self) -> None:
        with self._pipe:
            while not self.is_flooded and (piece := self._pipe.read1()):
                self.data += piece
                if self._echo:
                    self._echo.write(piece)
                    self._echo.flush()
            if self.is_flooded:
                _send(self._process, kills=False)


def run_command(
    command: Sequence[str],
    given: str | None,
    seconds: float | None,
    echo: IO[bytes] | None = None,
    grace: bool = False,
) -> Finished:
    """With nothing `given`, it reads our own input, and a Ctrl-C stops it alone."""
    with TemporaryFile() as file:
        file.write((given or "").encode())
        file.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=None if given is None else file,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                preexec_fn=None if sys.platform == "win32" else _limit_memory,
            )
        except OSError as error:
            raise InputError(f"Cannot run {command[0]}: {error.strerror}.") from None
    collectors = (
        _Collector(process, process.stdout, echo),
        _Collector(process, process.stderr, echo and sys.stderr.buffer),
    )
    stopped = ""
    try:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            stopped = f"It was still running after {seconds:g} s."
        except KeyboardInterrupt:
            if given is not None:
                raise
            stopped = "It was interrupted."
        if stopped and grace:
            _send(process, kills=False)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)
    finally:
        _send(process, kills=True)
        process.wait()
    for collector in collectors:
        collector.join(1)
        if collector.is_flooded:
            stopped = f"It printed more than {limits.PROGRAM_OUTPUT.most // 10**6} MB."
    output, errors = (collector.data.decode(errors="replace") for collector in collectors)
    return Finished(process.returncode, output, errors, stopped)
