"""Runs a Python file as `python FILE` would, under the tracer."""

import ast
import os
import sys
from types import ModuleType
from typing import Any

from tilescope.programs.inside.literals import literals_in, put_board
from tilescope.programs.inside.log import LogWriter
from tilescope.programs.inside.returned import as_text
from tilescope.programs.inside.tracer import Tracer, is_library

_TRACERS_CALLS = 50
"""The tracer's own calls must not be what takes a program past the recursion limit."""


def note_error(log: LogWriter, error: BaseException) -> str:
    """Log an error and the line of the program that led to it. Return its traceback without our frames."""
    import traceback

    told = traceback.TracebackException.from_exception(error)
    own = [frame for frame in told.stack if not is_library(frame.filename)]
    told.stack[:] = told.stack[told.stack.index(own[0]) :] if own else []
    if isinstance(error, SyntaxError):
        log.add("events", "crash", (error.filename, error.lineno))
    elif own:
        log.add("events", "crash", (own[-1].filename, own[-1].lineno))
    text = "".join(told.format())
    log.add("events", "error", text)
    return text


def _note_prints(log: LogWriter, most: int) -> None:
    """Log when and from where the program prints. That tells its answer from its steps."""
    write, characters, prints = sys.stdout.write, 0, 0

    def noting(text: str) -> int:
        nonlocal characters, prints
        frame = sys._getframe().f_back or sys._getframe()  # `atexit` prints from no frame.
        if text.strip() and prints < most:
            file = frame.f_code.co_filename
            log.add(
                "prints", log.sighting_count, characters, None if is_library(file) else file, frame.f_lineno
            )
            prints += 1
            if prints == most:
                log.add("events", "unheard", True)
        characters += len(text)
        return write(text)

    sys.stdout.write = noting  # type: ignore[method-assign]


def _note_written_file(log: LogWriter) -> None:
    """Log a file that the program writes, since its answer may be there."""

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        is_written = event == "open" and isinstance(details[0], str) and "w" in (details[1] or "")
        if is_written and not is_library(sys._getframe(1).f_code.co_filename):
            log.add("events", "file", os.path.abspath(details[0]))

    sys.addaudithook(on_event)


def _compiled(orders: dict[str, Any], log: LogWriter) -> Any:
    with open(orders["source"], "rb") as file:
        tree = ast.parse(file.read(), sys.argv[0])
    if orders["replace"]:
        put_board(tree, *orders["replace"])
    log.add("events", "written", [board for _, board in literals_in(tree)])
    return compile(tree, sys.argv[0], "exec", dont_inherit=True)


def _run(orders: dict[str, Any], log: LogWriter, tracer: Tracer) -> None:
    path, call = os.path.abspath(sys.argv[0]), orders["call"]
    # For --call it is loaded as if imported, so that the lines under its test for "__main__" do not run.
    name = os.path.splitext(os.path.basename(path))[0] if call else "__main__"
    module = ModuleType(name)
    module.__file__ = path
    sys.modules["__main__"] = sys.modules[name if name not in sys.modules else "__main__"] = module
    code = _compiled(orders, log)
    _note_prints(log, orders["most"])
    if not call:
        tracer.start()
    exec(code, vars(module))
    if call:
        tracer.start()
        returned = eval(call, vars(module))
        tracer.stop()
        log.add("events", "answer", as_text(returned))


def run_traced(orders: dict[str, Any], log: LogWriter, tracer: Tracer) -> None:
    """Run the program that `sys.argv` names. An error in it ends in SystemExit, with its traceback."""
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(sys.getrecursionlimit() + _TRACERS_CALLS)
    try:
        _run(orders, log, tracer)
    except Exception as error:
        tracer.stop()
        sys.exit(note_error(log, error).rstrip())


def main() -> None:
    """Follow the orders in the first argument. `in_new_process` starts the program's Python here."""
    orders = ast.literal_eval(sys.argv[1])
    del sys.argv[:2]
    sys.path += orders["spare_packages"]
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    log = LogWriter(orders["log"])

    def when_full() -> None:
        if not orders["runs_on"]:
            sys.stdout.flush()
            os._exit(0)  # At once, so that no `except` in the program can keep it alive.

    tracer = Tracer(log, orders["closely"], orders["most"], when_full)
    if hasattr(os, "register_at_fork"):  # A forked copy would write over the log.
        os.register_at_fork(after_in_child=tracer.stop)
        os.register_at_fork(after_in_child=log.leave_files)
    _note_written_file(log)
    run_traced(orders, log, tracer)
