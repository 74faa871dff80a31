"""Compares several runs on one puzzle."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from tilescope import limits
from tilescope.errors import InputError
from tilescope.library import notebook
from tilescope.library.run import Run
from tilescope.work import finish

_COLUMNS = (
    "status",
    "length",
    "cost",
    "optimal",
    "steps",
    "expanded",
    "generated",
    "max_frontier",
    "max_depth",
)


class Comparison:
    def __init__(self, runs: list[Run]) -> None:
        from tilescope.answers.comparison import short_names, verdict

        self.runs = runs
        self.names: list[str] = short_names([trace.options for trace in self._traces])
        self.verdict: str = verdict(self.names, [trace.summary for trace in self._traces])

    @property
    def _traces(self) -> list[Any]:
        return [run._trace for run in self.runs]

    def __getitem__(self, index: int) -> Run:
        return self.runs[index]

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def rows(self) -> list[dict[str, Any]]:
        """Give a dict for each run, ready for `pandas.DataFrame(comparison.rows())`."""
        return [
            {"run": name} | {column: getattr(run, column) for column in _COLUMNS}
            for name, run in zip(self.names, self.runs, strict=True)
        ]

    def html(self, first: int | None = None, last: int | None = None, step: int | None = None) -> str:
        """Write the race as one page that needs no server."""
        from tilescope.views.export.offline_page import comparison_file

        limits.COMPARED_RUNS.check(len(self.runs), "runs", "A page shows no more; rows() gives them all.")
        return finish(comparison_file(self._traces, self.names, first, last, step=step))

    def save(
        self,
        path: str | PathLike[str],
        first: int | None = None,
        last: int | None = None,
        step: int | None = None,
    ) -> None:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError("A comparison is saved as a page, so the file's name must end in html.")
        Path(path).write_bytes(self.html(first, last, step).encode())

    def show(
        self,
        step: int | None = None,
        first: int | None = None,
        last: int | None = None,
        height: int = notebook.HEIGHT,
    ) -> notebook.Player:
        """Show the race in a notebook, open at `step`, or else at its end."""
        end = max(run.steps for run in self.runs)
        step = end if step is None else min(step, end)
        page = self.html(*notebook.steps_in_full(first, last, step, end), step)
        pictures = [run._picture("png", min(step, run.steps), small=True) for run in self.runs]
        return notebook.Player(page, pictures, " against ".join(self.names), height)

    def _repr_html_(self) -> str | None:
        """Show the race, or return None if the runs are too many for a page, so that text is shown."""
        return self.show()._repr_html_() if len(self.runs) <= limits.COMPARED_RUNS.most else None

    def __repr__(self) -> str:
        return f"<{self.verdict}>"
