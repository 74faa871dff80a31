"""The answer to a puzzle, as JSON and the command line give it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tilescope.answers.expanded_range import expanded_range, has_range
from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import mending_swap, reachable_goals, solvable
from tilescope.searches.heuristics.pattern_sum import MOST_PATTERN_CELLS
from tilescope.searches.options.options import Options
from tilescope.solvers.anytime import PathRange, narrow_range, quick_solution
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.optimal import Solver, reference_path
from tilescope.solvers.outcome import Optimum
from tilescope.wording import listed, plural
from tilescope.work import Work

if TYPE_CHECKING:  # Traces need NumPy, and an answer to a small puzzle does not.
    from tilescope.trace.base import Trace
    from tilescope.trace.frame import Summary

_COUNTERS = ("steps", "expanded", "generated", "max_frontier", "max_depth")
_MOST_HOPEFUL_MOVES = 60
"""No search is suggested for a large board that needs more moves than this, as none is likely to end."""


class Answer(NamedTuple):
    puzzle: Puzzle
    status: str
    moves: str | None = None
    optimal: bool = False
    optimum: Optimum | None = None
    """This is what is known of the optimal path, from this run or from another solver."""
    summary: Summary | None = None
    options: Options | None = None
    best: PathRange | None = None
    """This is the best path known. It is set for a quick answer, and for a search that reached its limit."""
    expanded_range: tuple[int, ...] = ()
    """With other ties, A* may expand as few and as many boards as this."""

    @property
    def shortest(self) -> str | None:
        return self.optimum.moves if self.optimum else None

    def as_json(self, notes: Sequence[str] = ()) -> dict[str, Any]:
        length = None if self.moves is None else len(self.moves)
        body = {
            "status": self.status,
            "start": str(self.puzzle.start),
            "goal": str(self.puzzle.goal),
            "length": length,
            "moves": self.moves,
            "cost": self.summary.cost if self.summary else length,
            "optimal": self.optimal,
            "optimal_length": None if self.shortest is None else len(self.shortest),
            **{name: getattr(self.summary, name, None) for name in _COUNTERS},
        }
        if self.status == "unsolvable":
            body["reachable_goals"] = list(reachable_goals(self.puzzle.start))
        elif self.best and self.moves is None:
            body |= best_so_far(self.best)
        elif self.optimum and (self.best or self.shortest is None):
            body["lower_bound"] = self.optimum.lower_bound
        if self.expanded_range:
            body["expanded_range"] = list(self.expanded_range)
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
            hedge = "at least " if self.shortest is None else ""
            known = f"; the shortest is {hedge}{self.optimum.lower_bound}"
        if self.summary and self.summary.failure:
            return f"No path found: {self.summary.failure}{known}."
        if self.moves is not None:
            cost = f" costing {self.summary.cost:,}" if by_tile and self.summary else ""
            proof = "optimal" if self.optimal else f"not guaranteed optimal{known}"
            return f"{plural(len(self.moves), 'move')}{cost}, {proof}\n{self.moves}".rstrip()
        lines = [f"Stopped at the limit{known}. {advice(self.puzzle, self.options)[0]}".rstrip()]
        if self.best:
            lines += [f"The best path known has {plural(len(self.best.moves), 'move')}:", self.best.moves]
        return "\n".join(lines)


def best_so_far(path_range: PathRange) -> dict[str, Any]:
    return {
        "lower_bound": path_range.lower_bound,
        "best_length": len(path_range.moves),
        "best_moves": path_range.moves,
    }


def impossible(puzzle: Puzzle) -> str:
    one, other = mending_swap(puzzle)
    goals = " or ".join(reachable_goals(puzzle.start))
    elsewhere = f", or take the goal {goals}" if goals else ""
    return f"Impossible: the start and the goal differ in parity. Swap tiles {one} and {other}{elsewhere}."


def advice(puzzle: Puzzle, tried: Options | None) -> tuple[str, list[Options]]:
    """Suggest searches to try after one has reached its limit, as a sentence and as options.

    Each is stronger than the one tried, so the advice never goes round in a circle.
    """
    stronger = [] if tried is None else _within_reach(puzzle)
    runs = stronger[stronger.index(tried) + 1 :] if tried in stronger else stronger
    return f"Try {listed([run.label for run in runs], 'or')}." if runs else "", runs


def _within_reach(puzzle: Puzzle) -> list[Options]:
    """List the searches that have a fair chance of finding a shortest path, the strongest last."""
    cells = puzzle.shape.cells
    if cells <= MOST_LISTED_CELLS:
        return [Options()]
    if puzzle.shape == (4, 4):
        return [Options("idastar", "pdb"), Options("idastar", "pdb-large")]
    if least_moves(puzzle) > _MOST_HOPEFUL_MOVES:
        return []
    return [Options("idastar", "pdb" if cells <= MOST_PATTERN_CELLS else "linear-conflict")]


def needs_reference(trace: Trace) -> bool:
    """Say whether the optimal path must come from another solver, as this run does not prove one."""
    return trace.options.doubt is not None or trace.summary.moves is None


def reference_for(puzzle: Puzzle, cost: str) -> Work[Optimum]:
    if not solvable(puzzle):
        return Optimum(None, 0)
    if cost == "unit":
        return (yield from reference_path(puzzle))
    from tilescope.answers.cheapest import cheapest_path

    return (yield from cheapest_path(puzzle))


def from_trace(trace: Trace, reference: Optimum | None) -> Answer:
    """Make a run's answer, with the most that the run and the reference together prove of the optimum."""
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


def answer_of(trace: Trace) -> Work[Answer]:
    reference = (
        (yield from reference_for(trace.puzzle, trace.options.cost)) if needs_reference(trace) else None
    )
    answer = from_trace(trace, reference)
    if answer.status == "solved" and has_range(trace.options):
        return answer._replace(expanded_range=(yield from expanded_range(trace.puzzle, trace.options)))
    return answer


def from_range(puzzle: Puzzle, path_range: PathRange) -> Answer:
    """Turn a range of path lengths into an answer, which counts as solved only if its path is a shortest."""
    if path_range.closed:
        return Answer(puzzle, "solved", path_range.moves, True, _optimum_in(path_range))
    return Answer(puzzle, "limit", optimum=_optimum_in(path_range), best=path_range)


def _optimum_in(path_range: PathRange) -> Optimum:
    return Optimum(path_range.moves if path_range.closed else None, path_range.lower_bound)


def with_best(answer: Answer, quick: PathRange) -> Answer:
    """Add what the quick solver knows to the answer of a search that reached its limit."""
    known = answer.optimum or Optimum(None, 0)
    best = PathRange(known.moves or quick.moves, max(known.lower_bound, quick.lower_bound))
    if answer.options and answer.options.cost != "unit":
        return answer._replace(best=best)  # A path that is proven shortest need not be the cheapest.
    return answer._replace(optimum=_optimum_in(best), best=best)


def refuse_options_when_quick(options: Options | None) -> None:
    if options is not None:
        raise InputError("A quick answer picks its own method: leave out the search options.", "quick")


def solve_quickly(puzzle: Puzzle) -> Work[Answer]:
    """Find some path for any solvable puzzle, though perhaps not a shortest one."""
    if not solvable(puzzle):
        return Answer(puzzle, "unsolvable")
    path_range = yield from quick_solution(puzzle)
    return Answer(
        puzzle, "solved", path_range.moves, path_range.closed, _optimum_in(path_range), best=path_range
    )


def solve(puzzle: Puzzle, options: Options | None, solver: Solver) -> Work[Answer]:
    """Solve the puzzle with the search that the options name, or else by the fastest optimal means."""
    if not solvable(puzzle):
        return Answer(puzzle, "unsolvable")
    if options is None:
        return from_range(puzzle, (yield from narrow_range(puzzle, solver)))
    from tilescope.trace.tracing import run_cold

    answer = yield from answer_of((yield from run_cold(puzzle, options)))
    return with_best(answer, (yield from quick_solution(puzzle))) if answer.status == "limit" else answer
