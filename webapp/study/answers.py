"""The answer to a puzzle, as JSON and the command line give it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from webapp.puzzle.board import Puzzle
from webapp.puzzle.parity import mending_swap, reachable_goals, solvable
from webapp.search.optimum import Solver, reference_path
from webapp.search.options import Options
from webapp.search.pattern_solver import Optimum
from webapp.search.progress import Work
from webapp.study.cheapest import cheapest_path
from webapp.trace.base import Trace
from webapp.trace.frame import Summary
from webapp.trace.tracing import run_search
from webapp.wording import plural

_COUNTERS = ("steps", "expanded", "generated", "max_frontier", "max_depth")


class Answer(NamedTuple):
    puzzle: Puzzle
    status: str
    moves: str | None = None
    optimal: bool = False
    optimum: Optimum | None = None
    """What is known of the shortest path, whoever found it."""
    summary: Summary | None = None
    options: Options | None = None

    @property
    def shortest(self) -> str | None:
        return self.optimum.moves if self.optimum else None

    def as_json(self, notes: Sequence[str] = ()) -> dict[str, Any]:
        body = {
            "status": self.status,
            "start": str(self.puzzle.start),
            "goal": str(self.puzzle.goal),
            "length": None if self.moves is None else len(self.moves),
            "moves": self.moves,
            "cost": self.summary.cost if self.summary else None if self.moves is None else len(self.moves),
            "optimal": self.optimal,
            "optimal_length": None if self.shortest is None else len(self.shortest),
            **{name: getattr(self.summary, name, None) for name in _COUNTERS},
        }
        if self.status == "unsolvable":
            body["reachable_goals"] = list(reachable_goals(self.puzzle.start))
        elif self.optimum and self.shortest is None:
            body["lower_bound"] = self.optimum.lower_bound
        if self.summary and self.summary.failure:
            body["failure"] = self.summary.failure
        return body | ({"notes": list(notes)} if notes else {})

    def __str__(self) -> str:
        if self.status == "unsolvable":
            return impossible(self.puzzle)
        lines = [self._verdict()]
        if self.summary:
            _, steps, expanded, generated, *_ = self.summary
            lines.append(f"{steps:,} steps, {expanded:,} expanded, {generated:,} generated")
        return "\n".join(lines)

    def _verdict(self) -> str:
        known = ""
        by_tile = self.options is not None and self.options.cost != "unit"
        if self.optimum and not self.optimal and not by_tile:
            least = self.optimum.lower_bound
            known = f"; the shortest is {'at least ' * (self.shortest is None)}{least}"
        if self.summary and self.summary.failure:
            return f"No path found: {self.summary.failure}{known}."
        if self.moves is None:
            return f"Stopped at the limit{known}. {advice(self.puzzle, self.options)[0]}"
        cost = f" costing {self.summary.cost:,}" if by_tile and self.summary else ""
        proof = "optimal" if self.optimal else f"not guaranteed optimal{known}"
        return f"{plural(len(self.moves), 'move')}{cost}, {proof}\n{self.moves}".rstrip()


def impossible(puzzle: Puzzle) -> str:
    one, other = mending_swap(puzzle)
    goals = " or ".join(reachable_goals(puzzle.start))
    elsewhere = f", or take the goal {goals}" if goals else ""
    return f"Impossible: the start and the goal differ in parity. Swap tiles {one} and {other}{elsewhere}."


def advice(puzzle: Puzzle, tried: Options | None) -> tuple[str, list[Options]]:
    """What to try when a search has reached its limit."""
    cells = puzzle.shape.cells
    quick = [Options("astar", "linear-conflict", weight=30), Options("greedy", "linear-conflict")]
    if tried is None:
        return "Weighted A* or greedy search may find a path, though not the shortest.", quick
    exact = [Options("idastar", "linear-conflict" if cells > 25 else "pdb")] if cells > 9 else [Options()]
    exact += [Options("idastar", "pdb-large")] * (puzzle.shape == (4, 4) and tried.heuristic == "pdb")
    runs = [run for run in exact + quick * (cells > 9) if run != tried]
    return f"Try {' or '.join(run.label for run in runs[:2])}.", runs


def needs_reference(trace: Trace) -> bool:
    return trace.options.doubt is not None or trace.summary.moves is None


def reference_for(puzzle: Puzzle, cost: str) -> Work[Optimum]:
    return reference_path(puzzle) if cost == "unit" else cheapest_path(puzzle)


def from_trace(trace: Trace, reference: Optimum | None) -> Answer:
    summary, trusted = trace.summary, trace.options.doubt is None
    optimum = reference
    if trusted and summary.moves is not None:
        optimum = Optimum(summary.moves, len(summary.moves))
    elif reference and reference.moves is None and trace.options.cost != "unit":
        optimum = None
    elif reference and reference.moves is None:
        # Every path has the parity of the reference's bound.
        proven = max(int(summary.last_f) if trusted else 0, reference.lower_bound)
        proven += (proven - reference.lower_bound) % 2
        tight = summary.moves is not None and len(summary.moves) == proven
        optimum = Optimum(summary.moves if tight else None, proven)
    status = summary.status
    optimal = trusted and status == "solved"
    return Answer(trace.puzzle, status, summary.moves, optimal, optimum, summary, trace.options)


def solve(puzzle: Puzzle, options: Options | None, solver: Solver) -> Work[Answer]:
    """With no options, by the fastest means."""
    if not solvable(puzzle):
        return Answer(puzzle, "unsolvable")
    if options is None:
        optimum = yield from solver.solve(puzzle)
        solved = optimum.moves is not None
        return Answer(puzzle, "solved" if solved else "limit", optimum.moves, solved, optimum)
    trace = yield from run_search(puzzle, options)
    reference = (yield from reference_for(puzzle, options.cost)) if needs_reference(trace) else None
    return from_trace(trace, reference)
