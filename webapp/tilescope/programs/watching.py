"""Runs a Python file or a call under the tracer."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, NamedTuple

from tilescope import limits
from tilescope.errors import InputError
from tilescope.programs.inside.finding import BY_HAND
from tilescope.programs.inside.launch import note_error
from tilescope.programs.inside.log import LogWriter, WatchLog, make_log_files, read_log_files
from tilescope.programs.inside.returned import as_text
from tilescope.programs.inside.tracer import Tracer
from tilescope.programs.process import Finished, Typing, run_command
from tilescope.programs.sources import source_of

_BOOTSTRAP = (
    f"import sys; sys.path[0] = {str(Path(__file__).parents[2])!r}; "
    "from tilescope.programs.inside.launch import main; main()"
)
NO_SEARCH = (
    "No search was found: no variable holds a board that is followed by its children. If the search is in "
    f"this program's own code, add `{BY_HAND} = tiles` right after it takes a node, where tiles is that "
    "board as a list of numbers."
)
_OLDEST_PYTHON = (3, 10)
_LARGEST_ANSWER_FILE = 1_000_000
_LONGEST_ERROR = 300


class Attention(NamedTuple):
    """A program is watched `closely` for so many sightings, and then more lightly up to `most`."""

    closely: int = 10_000
    most: int = limits.WATCHED_BOARDS.most
    runs_on: bool = False
    """If this is set, the program then goes on unwatched. Otherwise it is stopped."""


WHOLE_RUN = Attention()


class Watched(NamedTuple):
    """This holds all that was seen of one run of a program."""

    log: WatchLog
    finished: Finished
    is_stopped_when_full: bool = True
    call: str = ""
    answer_file_text: str | None = None
    """It wrote this to the file that --answer-file names. With no such flag, this is None."""
    last_file_text: str = ""
    """It left this in the last file that it opened for writing."""

    @property
    def stopped(self) -> str:
        """Say why the program was stopped, or nothing if it ended by itself."""
        if self.log.events.get("full") and self.is_stopped_when_full:
            return "It was stopped, having made too many boards."
        return self.finished.stopped

    @property
    def ended(self) -> Literal["returned", "error", "limit"]:
        return "limit" if self.stopped else "error" if self.finished.status else "returned"

    @property
    def lacks_input(self) -> bool:
        return "EOFError" in (self.log.events.get("error") or "")

    @property
    def error(self) -> str | None:
        """Say in one line why the program did not end well."""
        if self.ended != "error":
            return self.stopped or None
        # Java ends its report with the calls, which are indented.
        lines = (self.log.events.get("error") or self.finished.errors).splitlines()
        unindented = [line for line in lines if line[:1].strip()]
        status = [] if self.log.events.get("error") else [f"It exits with status {self.finished.status}."]
        return " ".join(status + unindented[-1:])[:_LONGEST_ERROR]


@lru_cache(maxsize=4)
def _interpreter(command: str | None) -> tuple[str, list[str]]:
    """Find the Python that a command runs, and the folder of our packages if it is of our version.

    The command may be a slow wrapper, so it is asked only once. If it is missing or too old, our own Python
    stands in.
    """
    if command and command != sys.executable:
        asked = [command, "-c", "import sys; print(*sys.version_info[:2], sys.executable)"]
        with suppress(OSError, ValueError):
            said = subprocess.run(asked, capture_output=True, text=True, check=False).stdout
            major, minor, executable = said.strip().split(maxsplit=2)
            if (version := (int(major), int(minor))) >= _OLDEST_PYTHON:
                return executable, [sysconfig.get_path("purelib")] if version == sys.version_info[:2] else []
    return sys.executable, []


class Launch(NamedTuple):
    """A launch describes one run of a Python file under the tracer."""

    command: Sequence[str]
    """The file comes first, and then its arguments."""
    given: str | None
    """It reads this text. With None, it reads our own input."""
    seconds: float | None
    attention: Attention = WHOLE_RUN
    python: str = ""
    call: str = ""
    """This expression is evaluated once the file is loaded."""
    replace: tuple[bytes, bytes] | None = None
    """The first of these boards is in its source, and the second takes its place."""
    echo: IO[bytes] | None = None
    typing: Typing = "at once"


Launcher = Callable[[Launch, dict[str, Any]], tuple[WatchLog, Finished]]
"""A launcher runs the file with these orders for `inside.launch`, and gives its log and how it ended."""


def in_new_process(launch: Launch, orders: dict[str, Any]) -> tuple[WatchLog, Finished]:
    executable, spare = _interpreter(shutil.which(launch.python or "python") or shutil.which("python3"))
    with TemporaryDirectory() as folder:
        make_log_files(folder, launch.attention.most)
        orders = orders | {"log": folder, "spare_packages": spare}
        command = [executable, "-c", _BOOTSTRAP, repr(orders), *launch.command]
        finished = run_command(command, launch.given, launch.seconds, launch.echo, launch.typing)
        return read_log_files(folder), finished


def watch_file(launch: Launch, launcher: Launcher = in_new_process) -> Watched:
    source = Path(launch.command[0])
    if not source.is_file():
        raise InputError(f"There is no file {launch.command[0]}.")
    with TemporaryDirectory() as folder:
        if source.suffix == ".ipynb":
            source = Path(folder, "cells.py")
            source.write_text(source_of(launch.command[0]), "utf-8")
        orders = {"source": str(source), "call": launch.call, "replace": launch.replace}
        log, finished = launcher(launch, orders | launch.attention._asdict())
    return Watched(
        log, finished, not launch.attention.runs_on, launch.call, last_file_text=_last_file_text(log)
    )


def _last_file_text(log: WatchLog) -> str:
    file = Path(log.events.get("file") or "")
    may_be_answer = file.is_file() and file.stat().st_size < _LARGEST_ANSWER_FILE
    return file.read_text(errors="replace") if may_be_answer else ""


class _Full(BaseException):
    """This stops a call whose log is full. It is no Exception, since the program might catch those."""


def watch_call(call: Callable[[], Any]) -> tuple[Watched, Any]:
    """Watch a call in this process. Return what was seen, and what the call returned."""

    def stop() -> None:
        raise _Full

    log, earlier = LogWriter(), sys.gettrace()
    tracer = Tracer(log, WHOLE_RUN.closely, WHOLE_RUN.most, stop)
    status, stopped, returned = 0, "", None
    try:
        tracer.start()
        returned = call()
    except (_Full, KeyboardInterrupt):
        stopped = "It was stopped."
    except Exception as error:
        status = 1
        note_error(log, error)
    finally:
        tracer.stop()
        sys.settrace(earlier)
    log.add("events", "answer", "" if returned is None else as_text(returned))
    return Watched(log.read_back(), Finished(status, "", "", stopped)), returned
