"""Runs a search with whichever writer suits its options, and returns its trace.

The kernels are imported only when one is to run, since numba is slow to import and a browser has none.
"""

from dataclasses import replace

from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.searches.cache import readiness
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.record.recorder import record_search
from tilescope.solvers.heuristic_proof import with_proof
from tilescope.trace.base import Trace
from tilescope.trace.recorded.record_trace import RecordTrace
from tilescope.work import Work

_STEPS_WHILE_COMPILING, _STEPS_WHILE_COLD = 200_000, 3_000
"""The plain writer may try this many steps, which costs less than waiting to compile or to load a kernel."""
_loaded_kernels: set[bool] = set()
"""This holds True once the depth-first kernel has run in this process, and False once the other has."""


def run_search(puzzle: Puzzle, options: Options, plain_steps: int = 0) -> Work[Trace]:
    """Search a solvable puzzle. A kernel is used only if the search takes more than `plain_steps`."""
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
    """Run a search in a process that may have no kernel loaded. A small one ends before one could load."""
    is_loaded = options.discipline.deepens in _loaded_kernels
    return run_search(puzzle, options, 0 if is_loaded else _STEPS_WHILE_COLD)


def run_plain(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> Work[Trace]:
    return RecordTrace(puzzle, options, heuristic, (yield from record_search(puzzle, options, heuristic)))


def run_compiled(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> Work[Trace]:
    """Run a search in a kernel. A deepening search offers its steps so far as it goes."""
    from tilescope.searches.compiled.deepening_search import DeepeningSearch
    from tilescope.searches.compiled.frontier_search import FrontierSearch
    from tilescope.trace.deepening.deepening_trace import DeepeningTrace
    from tilescope.trace.recorded.compiled_trace import CompiledTrace

    _loaded_kernels.add(options.discipline.deepens)
    if not options.discipline.deepens:
        recorded = FrontierSearch(puzzle, options, heuristic)
        yield from recorded.run()
        return CompiledTrace(recorded)
    search = DeepeningSearch(puzzle, options, heuristic)
    trace = DeepeningTrace(search)
    for progress in search.run():
        yield progress._replace(partial=trace)
    return trace
