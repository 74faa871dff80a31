"""Holds a search that has been run: its answer, any of its steps, its rows and its files."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import index
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from tilescope import limits
from tilescope.answers import answers
from tilescope.errors import InputError
from tilescope.export.steps import STEP_FORMATS, step_range, step_rows, write_steps
from tilescope.library import notebook
from tilescope.library.boards import Grid
from tilescope.library.results import Solution
from tilescope.library.steps import Step, step_of
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.wording import listed, plural
from tilescope.work import finish

if TYPE_CHECKING:
    from tilescope.searches.record.record import Record
    from tilescope.trace.base import Trace
    from tilescope.trace.frame import Frame, Paging

_PICTURES = {"svg": "tree", "png": "png", "gif": "gif"}


class Run(Sequence[Step]):
    """`run[7]` is step 7, `run[0]` the search before its first step, and `run[-1]` its last step."""

    def __init__(self, puzzle: Puzzle, options: Options, notes: list[str]) -> None:
        self._puzzle, self._options, self._notes = puzzle, options, notes
        self._record: Record | None = None
        trace = self._trace
        if options.own_algorithm or options.own_estimate:
            self._record = trace.record  # The user's own code may not do the same twice.
        summary = trace.summary
        self.name: str = trace.options.label
        self.start, self.goal = map(Grid.of, trace.puzzle)
        self.status: str = summary.status
        self.moves: str | None = summary.moves
        self.length: int | None = None if summary.moves is None else len(summary.moves)
        self.cost: int | None = summary.cost
        self.optimal: bool = summary.moves is not None and trace.options.doubt is None
        self.steps: int = summary.steps
        self.expanded: int = summary.expanded
        self.generated: int = summary.generated
        self.max_frontier: int = summary.max_frontier
        self.max_depth: int = summary.max_depth

    @cached_property
    def _trace(self) -> Trace:
        from tilescope.trace.recorded.record_trace import RecordTrace
        from tilescope.trace.tracing import run_cold

        if self._record is None:
            return finish(run_cold(self._puzzle, self._options))
        heuristic = finish(heuristic_for(self._options, self._puzzle.goal))
        return RecordTrace(self._puzzle, self._options, heuristic, self._record)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the trace out of a pickle. The search is run again if its steps are asked for."""
        return {name: value for name, value in vars(self).items() if name not in ("_trace", "_answer")}

    @cached_property
    def _answer(self) -> answers.Answer:
        return finish(answers.answer_of(self._trace))

    @property
    def solution(self) -> Solution:
        """Give the answer as `solve` does, with the true optimum where that can be found."""
        return Solution(**self._answer.as_json(self._notes))

    @property
    def path(self) -> list[Grid]:
        """List the boards from the start to the goal, or nothing if no path was found."""
        return [] if self.moves is None else list(map(Grid.of, self._puzzle.start.walk(self.moves)))

    @overload
    def __getitem__(self, step: int) -> Step: ...

    @overload
    def __getitem__(self, step: slice) -> list[Step]: ...

    def __getitem__(self, step: int | slice) -> Step | list[Step]:
        if isinstance(step, slice):
            return [self[number] for number in range(self.steps + 1)[step]]
        if not -self.steps - 1 <= index(step) <= self.steps:
            raise IndexError(f"This run has steps 0 to {self.steps:,}.")
        return step_of(self._frame, self._options, index(step) % len(self))

    def __len__(self) -> int:
        return self.steps + 1

    def _frame(self, step: int, paging: Paging) -> Frame:
        return self._trace.frame(step, paging)

    def rows(self, first: int = 1, last: int | None = None) -> list[dict[str, Any]]:
        """Give a dict for each step, as in the CSV export, ready for `pandas.DataFrame(run.rows())`."""
        return list(step_rows(self._trace, step_range(self._trace, max(first, 1), last, limits.EXPORT)))

    def html(self, first: int | None = None, last: int | None = None, step: int | None = None) -> str:
        """Write a page that needs no server, open at `step`. It tells steps `first` to `last` in full."""
        from tilescope.views.export.offline_page import search_file

        return search_file(self._trace, first, last, step=step, answer=self._answer)

    def save(
        self,
        path: str | PathLike[str],
        first: int | None = None,
        last: int | None = None,
        step: int | None = None,
    ) -> None:
        """Save the page (.html), the tree at `step` (.svg, .png, .gif) or rows (.csv, .jsonl, .dot)."""
        file = Path(path)
        ending = file.suffix.lower().removeprefix(".")
        if ending in ("html", "htm"):
            file.write_bytes(self.html(first, last, step).encode())
        elif ending in _PICTURES:
            file.write_bytes(self._picture(_PICTURES[ending], self[-1 if step is None else step].step))
        elif ending in STEP_FORMATS:
            pieces = write_steps(self._trace, ending, max(first or 1, 1), last)
            with file.open("w", encoding="utf-8", newline="") as output:
                output.writelines(pieces)
        else:
            endings = listed(["html", *_PICTURES, *STEP_FORMATS], "or")
            raise InputError(f"The file's name must end in {endings}.")

    def _picture(self, form: str, step: int, small: bool = False) -> bytes:
        from tilescope.views.export.export import tree_file

        return tree_file(self._trace, form, step, self._answer.shortest, small)

    def show(
        self,
        step: int | None = None,
        first: int | None = None,
        last: int | None = None,
        height: int = notebook.HEIGHT,
    ) -> notebook.Player:
        """Show the player in a notebook, open at `step`, or else at the last step."""
        step = self[-1 if step is None else step].step
        page = self.html(*notebook.steps_in_full(first, last, step, self.steps), step)
        return notebook.Player(page, [self._picture("png", step, small=True)], self.name, height)

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def __repr__(self) -> str:
        outcome = self.status if self.length is None else plural(self.length, "move")
        return f"<{self.name}: {outcome}, {plural(self.steps, 'step')}>"
