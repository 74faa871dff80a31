"""Runs a program inside this Python, for a browser, where no other process can be started.

The worker that holds this Python is thrown away afterwards, so a run only has to leave it fit for the next.
"""

import atexit
import builtins
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic, time
from types import SimpleNamespace
from typing import IO, Any

from tilescope.programs.inside.launch import run_traced
from tilescope.programs.inside.log import LogWriter, WatchLog
from tilescope.programs.inside.tracer import Tracer, is_library
from tilescope.programs.process import Finished, limit_passed
from tilescope.programs.watching import Launch


class _Stopped(BaseException):
    """This ends a run. It is no Exception, since the program might catch those."""


def stand_in_for_the_system() -> None:
    """Give programs what they often use and a browser lacks. A thread runs to its end as it is started."""
    vars(threading).update(stack_size=lambda size=0: 0)
    for name, method in {"start": lambda thread: thread.run(), "join": lambda *_, **__: None}.items():
        setattr(threading.Thread, name, method)
    vars(os).update(_exit=sys.exit)
    usage = SimpleNamespace(ru_maxrss=0, ru_utime=0.0, ru_stime=0.0)
    resource: Any = SimpleNamespace(RUSAGE_SELF=0, getrusage=lambda who: usage)
    sys.modules.setdefault("resource", resource)


@contextmanager
def _own_streams(given: str) -> Iterator[list[IO[bytes]]]:
    """Put files in the place of the standard input, output and error."""
    with ExitStack() as undo:
        files: list[IO[bytes]] = [undo.enter_context(TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(given.encode())
        files[0].seek(0)
        for number, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
            earlier = os.dup(number)
            undo.callback(os.close, earlier)
            undo.callback(os.dup2, earlier, number)
            undo.callback(setattr, sys, name, getattr(sys, name))
            os.dup2(files[number].fileno(), number)
            setattr(sys, name, undo.enter_context(os.fdopen(number, mode, 1, "utf-8", closefd=False)))
        yield files


@contextmanager
def _own_settings(arguments: list[str]) -> Iterator[None]:
    """Afterwards, put back what programs commonly change, and forget the program's own modules."""
    argv, path, depth, folder = sys.argv, sys.path, sys.getrecursionlimit(), Path.cwd()
    names, main, modules = dict(vars(builtins)), sys.modules["__main__"], set(sys.modules)
    sys.argv, sys.path = arguments, ["", *path]
    try:
        yield
    finally:
        sys.argv, sys.path, sys.modules["__main__"] = argv, path, main
        sys.setrecursionlimit(depth)
        os.chdir(folder)
        vars(builtins).update(names)
        for name in sys.modules.keys() - modules:
            file = getattr(sys.modules[name], "__file__", None)
            if file and not is_library(file):
                del sys.modules[name]


def _exit_status(orders: dict[str, Any], log: LogWriter, tracer: Tracer) -> int:
    """Run the program and end it as Python itself would, and give the status that its process would have."""
    try:
        try:
            run_traced(orders, log, tracer)
        finally:
            atexit._run_exitfuncs()
    except SystemExit as end:
        if isinstance(end.code, int | None):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    return 0


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def in_this_process(launch: Launch, orders: dict[str, Any]) -> tuple[WatchLog, Finished]:
    """Run a launch. Its limits are looked at on each SIGALRM, which the host must send now and then."""
    log, status, stopped = LogWriter(), 0, ""
    began, began_by_the_calendar = monotonic(), time()

    def stop_if_due(*_: object) -> None:
        nonlocal stopped
        printed = max(os.fstat(file.fileno()).st_size for file in outputs)
        stopped = limit_passed(printed, monotonic() - began, launch.seconds)
        is_full = log.sighting_count >= launch.attention.most
        if stopped or (is_full and not launch.attention.runs_on):
            raise _Stopped

    tracer = Tracer(log, launch.attention.closely, launch.attention.most, stop_if_due)
    with _own_streams(launch.given or "") as (_, *outputs), _own_settings(list(launch.command)):
        signal.signal(signal.SIGALRM, stop_if_due)
        with suppress(_Stopped):
            status = _exit_status(orders, log, tracer)
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        tracer.stop()
        with suppress(ValueError):  # The program may have closed it.
            sys.stdout.flush()
        output, errors = map(_text_of, outputs)
    for file in Path().iterdir():
        if file.is_file() and file.stat().st_mtime > began_by_the_calendar:
            log.add("events", "file", str(file))
    if launch.echo:
        launch.echo.write((output + errors).encode())
    return log.read_back(), Finished(status, output, errors, stopped)
