"""Makes the table that lab reports ask for: some boards, some methods, and what each search cost."""

from collections.abc import Callable, Mapping, Sequence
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
        """Name each method by its title, with its conventions where they tell it from another."""
        shortest = short_names(list(self.runs))
        return [max(run.title, name, key=len) for run, name in zip(self.runs, shortest, strict=True)]

    @property
    def has_several_goals(self) -> bool:
        return len({puzzle.goal for puzzle in self.puzzles}) > 1

    @property
    def has_costs(self) -> bool:
        return any(run.cost != "unit" for run in self.runs)


class LabResult(NamedTuple):
    """This says what one search found, and what it cost."""

    result: str
    length: int | None
    cost: int | None
    expanded: int
    generated: int
    max_frontier: int
    max_depth: int


Results = list[list[LabResult]]
"""For each board, this has an entry for each method, or none if the board cannot be solved."""


def read_lab(boards: str, goal: str, runs: Sequence[str], shared: Mapping[str, str]) -> Lab:
    puzzles = read_puzzles(boards, goal, listed=True).items
    texts = [text.strip().lower() for text in runs if text.strip()] or USUAL_RUNS
    limits.LAB_BOARDS.check(len(puzzles), "start")
    limits.LAB_METHODS.check(len(texts), "run")
    if len({puzzle.shape for puzzle in puzzles}) > 1:
        raise InputError("The boards of one table must all have the same size.", "start")
    methods = dict.fromkeys(parse_run(text, shared, puzzles[0].shape) for text in texts)
    return Lab(tuple(puzzles), tuple(methods))


def measure_search(puzzle: Puzzle, options: Options) -> Work[LabResult]:
    trace = yield from run_search(puzzle, options)
    run = trace.summary
    if run.moves is None:
        result, length = "stopped at its limit" if run.status == "limit" else "failed", None
    else:
        result, length = "solved" if trace.options.doubt else "optimal", len(run.moves)
    return LabResult(result, length, run.cost, run.expanded, run.generated, run.max_frontier, run.max_depth)


def run_lab(
    lab: Lab, measure: Callable[[Puzzle, Options], Work[LabResult]] = measure_search
) -> Work[Results]:
    """Run every method on every board. A board that is listed twice is searched once."""
    results: Results = []
    known: dict[Puzzle, list[LabResult]] = {}
    searches = len(lab.puzzles) * len(lab.runs)
    for puzzle in lab.puzzles:
        if puzzle not in known:
            entries = known[puzzle] = []
            for options in lab.runs if solvable(puzzle) else ():
                done = len(results) * len(lab.runs) + len(entries)
                progress = Progress("Searching", done, "searches", searches, partial=results)
                yield progress
                entries.append((yield from reporting_as(progress, measure(puzzle, options))))
        results.append(known[puzzle])
    return results


def figures(lab: Lab, entry: LabResult) -> list[int | None]:
    cost = [entry.cost] if lab.has_costs else []
    return [entry.length, *cost, *(getattr(entry, measure) for measure in MEASURES)]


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
    named = ["Board", "Goal"] if with_goals else ["Board"]
    return Table([*named, "Method", *figure_headings(lab), "Result"], rows, group_columns=len(named))


def means_by_length(results: Results, method: int, measure: str) -> list[tuple[int, float]]:
    """Average a measure over the boards that this method solved, grouped by the shortest path found."""
    by_length: dict[int, list[int]] = {}
    for entries in results:
        if entries and entries[method].length is not None:
            shortest = min(entry.length for entry in entries if entry.length is not None)
            by_length.setdefault(shortest, []).append(getattr(entries[method], measure))
    return [(length, fmean(values)) for length, values in sorted(by_length.items())]
