"""Runs a Python file as `python FILE` would, under the tracer, and writes down what was seen."""

import ast
import gc
import marshal
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from types import ModuleType
from typing import Any

from .account import account_of
from .literals import literals_in, put_board
from .tracer import Tracer


def traceback_of(error: BaseException) -> str:
    """Without our own frames."""
    told, here = (
        traceback.TracebackException.from_exception(error),
        os.path.dirname(os.path.dirname(__file__)),
    )
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(here)]
    return "".join(told.format())


class _Launch:
    def __init__(self, orders: dict[str, Any]) -> None:
        self._orders, self._written = orders, list[bytes]()
        self._tracer = Tracer(orders["most"], self._when_full)
        self._is_cut_short = False

    def _when_full(self) -> None:
        self._is_cut_short = True
        self._tracer.stop()
        if not self._orders["runs_on"]:
            self.finish("limit", "It was stopped, having made too many boards.")

    def finish(self, ended: str, reason: str = "", status: int = 0) -> None:
        """Leaves at once, so that no `except` in the program can keep it alive."""
        self._tracer.stop()
        gc.disable()
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        account = account_of(self._tracer.log, self._written)
        with open(self._orders["account"], "wb") as file:
            marshal.dump(
                account | {"ended": ended, "reason": reason, "is_cut_short": self._is_cut_short}, file
            )
        os._exit(status)

    def _on_interrupt(self, _: int, frame: Any) -> None:
        here = os.path.dirname(__file__)
        stack = [one for one in traceback.extract_stack(frame)[1:] if not one.filename.startswith(here)]
        self.finish("limit", "".join([*traceback.format_list(stack[-8:]), "It was stopped here."]))

    def run(self, path: str) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = path
        sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
        signal.signal(signal.SIGINT, self._on_interrupt)
        try:
            with open(path, "rb") as file:
                tree = ast.parse(file.read(), path)
            if self._orders["replace"]:
                put_board(tree, *self._orders["replace"])
            self._written += [board for _, board in literals_in(tree)]
            code = compile(tree, path, "exec", dont_inherit=True)
            gc.set_threshold(100_000)  # The log is no garbage, and looking through it takes long.
            self._tracer.start()
            exec(code, vars(module))
            for thread in threading.enumerate()[1:]:
                thread.join(0 if thread.daemon else None)
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                self.finish("error", f"It exits with {leaving.code!r}.", 1)
        except MemoryError:
            self.finish("limit", "It ran out of memory.", 1)
        except BaseException as error:
            self._tracer.stop()
            print(told := traceback_of(error), end="", file=sys.stderr)
            self.finish("error", told, 1)
        self.finish("returned")


def main() -> None:
    orders = ast.literal_eval(sys.argv[1])
    del sys.argv[:2]
    _Launch(orders).run(sys.argv[0])
