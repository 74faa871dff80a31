"""Watches and tests a program for the page /watch, in a browser's worker.

It tells the page each part of the result as soon as that is known. static/js/site/watch.js shows them.
"""

from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from tilescope.errors import InputError
from tilescope.programs import reports
from tilescope.programs.causes import Cause
from tilescope.programs.feeding import Program
from tilescope.programs.in_this_process import in_this_process, stand_in_for_the_system
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.own_search import SECONDS, run_and_judge
from tilescope.programs.process import Finished
from tilescope.programs.showing import options_for
from tilescope.programs.sources import source_of
from tilescope.programs.testing import run_tests
from tilescope.programs.watching import Launch
from tilescope.trace.tracing import run_search
from tilescope.views.common.asking import fields
from tilescope.views.export.offline_page import search_file
from tilescope.work import Progress, Work, finish, watching

T = TypeVar("T")
_SHOWN_BYTES = 20_000
_PROGRESS_SECONDS = 0.2


class Watcher:
    def __init__(self, tell: Callable[[dict[str, Any]], None]) -> None:
        self._tell, self._told_at = tell, 0.0

    def read_notebook(self, name: str) -> None:
        """Tell the code of a notebook in the current folder, for the editor. None of it is run."""
        try:
            self._tell({"notebook": {"name": name, "code": source_of(name)}})
        except InputError as error:
            self._tell({"problem": str(error)})

    def check(self, name: str, form: Mapping[str, str]) -> None:
        """Watch a program in the current folder, and then test it. The form has the commands' flags."""
        stand_in_for_the_system()
        given = {flag: value for flag, value in form.items() if value.strip()}
        typed, call, blank = (given.pop(flag, "") for flag in ("input", "call", "blank"))
        program = Program([name], typed, call=call, blank=blank, launcher=self._launch)
        self._tell({"progress": "Running…"})
        output = BytesIO()
        try:
            try:
                self._watch(program._replace(seconds=SECONDS), given, output)
            finally:
                self._tell({"output": output.getvalue()[-_SHOWN_BYTES:].decode(errors="replace")})
            given.pop("start", None)
            self._test(program, given)
        except InputError as error:
            self._tell({"problem": str(error)})

    def _launch(self, launch: Launch, orders: dict[str, Any]) -> tuple[WatchLog, Finished]:
        self._tell({})  # The page stops a worker that has been silent for long.
        return in_this_process(launch, orders)

    def _finish(self, work: Work[T]) -> T:
        def show(progress: Progress) -> Progress:
            if monotonic() > self._told_at + _PROGRESS_SECONDS:
                self._told_at = monotonic()
                self._tell({"progress": str(progress)})
            return progress

        return finish(watching(work, show))

    def _watch(self, program: Program, given: Mapping[str, str], output: BytesIO) -> None:
        remarks: list[str] = []
        searches, index = self._finish(run_and_judge(program, given, output, remarks.append))
        judged = searches[index]
        if len(searches) > 1:
            remarks.append(f"This is search {index + 1} of {len(searches)}. The method chooses which.")
        text, is_wrong = "\n".join([judged.message, *remarks]), "wrong" in judged.findings.parts.values()
        # To follow some doubtful method that nobody asked for earns no green.
        is_good = judged.is_right and ("algorithm" in given or not judged.findings.options.doubt)
        self._tell({"verdict": _finding(text, is_good, is_wrong, judged.cause)})
        trace = self._finish(run_search(judged.findings.puzzle, options_for(judged)))
        self._tell({"search": search_file(trace, step=min(judged.opening_step, trace.steps))})

    def _test(self, program: Program, given: Mapping[str, str]) -> None:
        tested = self._finish(run_tests(program, given))
        text, smallest = reports.as_text(tested, with_command=False), tested.smallest
        if smallest:
            finding = _finding(text, False, smallest.ruling == "wrong", smallest.cause)
            self._tell({"tests": finding | {"fields": fields(smallest.case.puzzle, tested.method)}})
        else:
            self._tell({"tests": _finding(text, is_right=True)})


def _finding(text: str, is_right: bool, is_wrong: bool = False, cause: Cause | None = None) -> dict[str, Any]:
    """Describe a result as the page shows it: its words, its colour and the line to mend."""
    finding: dict[str, Any] = {"text": text, "colour": "good" if is_right else "bad" if is_wrong else ""}
    return finding | ({"file": Path(cause.location.file).name, "line": cause.location.line} if cause else {})
