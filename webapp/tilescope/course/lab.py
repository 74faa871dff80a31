"""The table that lab reports ask for: some boards, some methods, and what each search cost."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from tilescope import limits
from tilescope.answers.comparison import short_names
from tilescope.errors import InputError
from tilescope.export.tables import Cell, Table
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_puzzles
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import parse_run
from tilescope.trace.frame import Summary
from tilescope.trace.tracing import run_search
from tilescope.work import Progress, Work, reporting_as

USUAL_RUNS = ("ucs", "astar:misplaced", "astar:manhattan")
MEASURES = {
    "expanded": "Expanded",
    "generated": "Generated",
    "max_frontier": "Largest frontier",
    "max_depth": "Deepest node",
}


class Lab(NamedTuple):
    puzzles: tuple[Puzzle, ...]
    runs: tuple[Options, ...]

    @property
    def names(self) -> list[str]:
        """Each method's title, and its conventions where they are needed to tell it from another."""
        shortest = short_names(list(self.runs))
        return [max(run.title, name, key=len) for run, name in zip(self.runs, shortest, strict=True)]

    @property
    def has_several_goals(self) -> bool:
        return len({puzzle.goal for puzzle in self.puzzles}) > 1

    @property
    def has_costs(self) -> bool:
        return any(run.cost != "unit" for run in self.runs)


class LabResult(NamedTuple):
    summary: Summary
    optimal: bool

    @property
    def length(self) -> int | None:
        return None if self.summary.moves is None else len(self.summary.moves)

    @property
    def result(self) -> str:
        if self.summary.status == "solved":
            return "optimal" if self.optimal else "solved"
        return "stopped at its limit" if self.summary.status == "limit" else "failed"


Results = list[list[LabResult]]
"""For each board, an entry for each method; none if the board cannot be solved."""


def read_lab(boards: str, goal: str, runs: Sequence[str], shared: Mapping[str, str]) -> Lab:
    puzzles = read_puzzles(boards, goal, listed=True).items
    texts = [text.strip().lower() for text in runs if text.strip()] or USUAL_RUNS
    limits.LAB_BOARDS.check(len(puzzles), "start")
    limits.LAB_METHODS.check(len(texts), "run")
    if len({puzzle.shape for puzzle in puzzles}) > 1:
        raise InputError("The boards of one table must all have the same size.", "start")
    return Lab(
        tuple(puzzles), tuple(dict.fromkeys(parse_run(text, shared, puzzles[0].shape) for text in texts))
    )


def run_lab(lab: Lab) -> Work[Results]:
    results: Results = []
    for puzzle in lab.puzzles:
        entries: list[LabResult] = []
        for options in lab.runs if solvable(puzzle) else ():
            done = len(results) * len(lab.runs) + len(entries)
            progress = Progress(
                "Searching", done, "runs", len(lab.puzzles) * len(lab.runs), partial=list(results)
            )
            yield progress
            trace = yield from reporting_as(progress, run_search(puzzle, options))
            entries.append(LabResult(trace.summary, trace.options.doubt is None))
        results.append(entries)
    return results


def figures(lab: Lab, entry: LabResult) -> list[int | None]:
    cost = [entry.summary.cost] if lab.has_costs else []
    return [entry.length, *cost, *(getattr(entry.summary, measure) for measure in MEASURES)]


def figure_headings(lab: Lab) -> list[str]:
    return ["Length", *(["Cost"] if lab.has_costs else []), *MEASURES.values()]


def lab_table(lab: Lab, results: Results) -> Table:
    with_goals = lab.has_several_goals
    rows: list[list[Cell]] = []
    for puzzle, entries in zip(lab.puzzles, results, strict=True):
        boards = [str(board) for board in (puzzle if with_goals else puzzle[:1])]
        for name, entry in zip(lab.names, entries, strict=False):
            rows.append([*boards, name, *figures(lab, entry), entry.result])
        if not entries:
            rows.append([*boards, None, *(None for _ in figure_headings(lab)), "unsolvable"])
    return Table(
        ["Board", *(["Goal"] if with_goals else []), "Method", *figure_headings(lab), "Result"],
        rows,
        1 + with_goals,
    )


def means_by_length(results: Results, method: int, measure: str) -> list[tuple[int, float]]:
    """Over the boards that this method solved, by the shortest solution that any method found."""
    by_length: dict[int, list[int]] = {}
    for entries in results:
        if entries and entries[method].length is not None:
            shortest = min(entry.length for entry in entries if entry.length is not None)
            by_length.setdefault(shortest, []).append(getattr(entries[method].summary, measure))
    return [(length, fmean(values)) for length, values in sorted(by_length.items())]
