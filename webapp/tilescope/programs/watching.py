"""Runs a Python file or a call under the tracer."""

import mmap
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
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.inside.returned import as_lines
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
_LOG_BYTES = 1_000_000
_BYTES_A_SIGHTING = 400
"""Far more than one takes, with its call and its print. Only what is written takes room on disk."""


class Attention(NamedTuple):
    """How long a program is watched, in sightings."""

    closely: int = 10_000
    most: int = limits.WATCHED_BOARDS.most
    runs_on: bool = False
    """Whether it then goes on unwatched, or is stopped."""


_WHOLE_RUN = Attention()


class Watched(NamedTuple):
    log: WatchLog
    finished: Finished
    is_stopped_when_full: bool = True
    call: str = ""
    filed: str | None = None
    """What it wrote to the file that was named for its answer."""
    written_file: str = ""
    """What it wrote to any file, as that stood when it ended."""

    @property
    def stopped(self) -> str:
        if self.log.event("full") and self.is_stopped_when_full:
            return "It was stopped, having made too many boards."
        return self.finished.stopped

    @property
    def ended(self) -> Literal["returned", "error", "limit"]:
        return "limit" if self.stopped else "error" if self.finished.status else "returned"

    @property
    def lacks_input(self) -> bool:
        return "EOFError" in (self.log.event("error") or "")

    @property
    def error(self) -> str | None:
        """Say in one line why the program did not end well."""
        if self.ended != "error":
            return self.stopped or None
        # Java ends its report with the calls, which are indented.
        lines = (self.log.event("error") or self.finished.errors).splitlines()
        last_line = [line for line in lines if line[:1].strip()][-1:]
        status = [] if self.log.event("error") else [f"It exits with status {self.finished.status}."]
        return " ".join([*status, *last_line])[:300]


@lru_cache(maxsize=4)
def _interpreter(command: str | None) -> tuple[str, list[str]]:
    """Find the Python behind a command, and our own packages if it may borrow them.

    The command may be a slow shim, so it is asked once. Where it is missing or too old, ours stands in.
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
    """One run of a Python file under the tracer."""

    command: Sequence[str]
    """The file and its arguments."""
    given: str | None
    """What it reads. With None, it reads our own input."""
    seconds: float | None
    attention: Attention = _WHOLE_RUN
    python: str = ""
    call: str = ""
    """An expression to evaluate in the loaded file."""
    replace: tuple[bytes, bytes] | None = None
    """A board in its source, and the board to put in its place."""
    echo: IO[bytes] | None = None
    is_typed: bool = True


Launcher = Callable[[Launch, dict[str, Any]], tuple[WatchLog, Finished]]
"""Runs a launch with these orders for `inside.launch`, and gives what was seen and how it ended."""


def in_new_process(launch: Launch, orders: dict[str, Any]) -> tuple[WatchLog, Finished]:
    executable, spare = _interpreter(shutil.which(launch.python or "python") or shutil.which("python3"))
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+b") as file:
        file.truncate(_LOG_BYTES + launch.attention.most * _BYTES_A_SIGHTING)
        orders = orders | {"log": file.name, "spare_packages": spare}
        command = [executable, "-c", _BOOTSTRAP, repr(orders), *launch.command]
        typing: Typing = "at once" if launch.is_typed else "not"
        finished = run_command(command, launch.given, launch.seconds, launch.echo, typing)
        with mmap.mmap(file.fileno(), 0) as data:
            return WatchLog.read(data), finished


def watch_file(launch: Launch, launcher: Launcher = in_new_process) -> Watched:
    source = Path(launch.command[0])
    if not source.is_file():
        raise InputError(f"There is no file {launch.command[0]}.")
    with TemporaryDirectory() as folder:
        if source.suffix == ".ipynb":
            source = Path(folder, "cells.py")
            source.write_text(source_of(launch.command[0]), "utf-8")
        orders = {"source": str(source), "call": launch.call, "replace": launch.replace}
        seen, finished = launcher(launch, orders | launch.attention._asdict())
    written = Path(seen.event("file") or "")
    text = (
        written.read_text(errors="replace")
        if written.is_file() and written.stat().st_size < _LOG_BYTES
        else ""
    )
    return Watched(seen, finished, not launch.attention.runs_on, launch.call, written_file=text)


class _Full(BaseException):
    """Stops a call. It is no Exception, which the program might catch."""


def watch_call(call: Callable[[], Any]) -> tuple[Watched, Any]:
    """Make a call in this process, and return what was seen with what it returned."""

    def stop() -> None:
        raise _Full

    log, earlier = WatchLog(), sys.gettrace()
    tracer = Tracer(log, _WHOLE_RUN.closely, _WHOLE_RUN.most, stop)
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
    log.add("events", ("answer", "\n".join(as_lines(returned)) if returned is not None else ""))
    return Watched(log, Finished(status, "", "", stopped)), returned
