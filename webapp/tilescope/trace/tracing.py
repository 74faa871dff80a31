"""From a puzzle and options to a trace, by whichever writer suits them."""

from dataclasses import replace
from typing import Any

from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.searches.cache import readiness
from tilescope.searches.compiled.deepening_search import DeepeningSearch
from tilescope.searches.compiled.frontier_search import FrontierSearch
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.kernels.deepening_loop import search_depth_first
from tilescope.searches.kernels.frontier_loop import search_frontier
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.record.recorder import record_search
from tilescope.solvers.heuristic_proof import with_proof
from tilescope.trace.base import Trace
from tilescope.trace.deepening.deepening_trace import DeepeningTrace
from tilescope.trace.recorded.compiled_trace import CompiledTrace
from tilescope.trace.recorded.record_trace import RecordTrace
from tilescope.work import Work

_STEPS_WHILE_COMPILING = 200_000
_STEPS_WHILE_COLD = 3_000


def run_search(puzzle: Puzzle, options: Options, plain_steps: int = 0) -> Work[Trace]:
    """The puzzle must be solvable. A compiled depth-first run offers its steps so far as it goes.

    A search that ends within `plain_steps` is left to the plain writer, and so needs no kernel.
    """
    if (work := options.algorithm_row.work) and work.trace:
        shown: Trace = yield from work.trace()
        if shown.puzzle != puzzle:
            raise InputError(
                "The program was watched on another puzzle. Watch it again with --start.", "algorithm"
            )
        return shown
    heuristic = yield from heuristic_for(options, puzzle.goal)
    if not options.compiled:
        options = yield from with_proof(options, heuristic)
        return (yield from run_plain(puzzle, options, heuristic))
    if readiness.compiling.is_set():
        plain_steps = _STEPS_WHILE_COMPILING
    if plain_steps and options.visited == "auto":
        limit = options.step_limit(puzzle.shape)
        trial = replace(options, limit=min(limit, plain_steps))
        record = yield from record_search(puzzle, trial, heuristic)
        if record.events.moves is not None or trial.limit == limit:
            return RecordTrace(puzzle, options, heuristic, record)
    return (yield from run_compiled(puzzle, options, heuristic))


def run_cold(puzzle: Puzzle, options: Options) -> Work[Trace]:
    """For a process that has warmed no kernels: a small search is over before one could be loaded."""
    kernel: Any = search_depth_first if options.discipline.deepens else search_frontier
    return run_search(puzzle, options, 0 if kernel.signatures else _STEPS_WHILE_COLD)


def run_plain(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> Work[Trace]:
    return RecordTrace(puzzle, options, heuristic, (yield from record_search(puzzle, options, heuristic)))


def run_compiled(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> Work[Trace]:
    if not options.discipline.deepens:
        recorded = FrontierSearch(puzzle, options, heuristic)
        yield from recorded.run()
        return CompiledTrace(recorded)
    search = DeepeningSearch(puzzle, options, heuristic)
    trace = DeepeningTrace(search)
    for progress in search.run():
        yield progress._replace(partial=trace)
    return trace
