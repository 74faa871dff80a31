"""Gets every kernel compiled, or loaded from the cache, before anybody waits for it.

Every command imports this module, so it imports slow things only where it uses them.
"""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tilescope.puzzle.board import Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.searches.cache import kernel_files, readiness
from tilescope.searches.cache.folder import writable

COMPILING = "Compiling the search kernels. This happens once, and takes up to 30 seconds."


def warm_in_background(tell: Callable[[str], None]) -> None:
    """Compiling would hold the GIL and numba's lock, so another process fills an empty cache."""
    tell_once = cache(tell)
    announce_compiling(tell_once)
    if not _all_cached_mark().exists():
        readiness.compiling.set()
        tell_once(COMPILING)
    threading.Thread(target=_fill_and_load, daemon=True).start()


def _all_cached_mark() -> Path:
    import numba

    return kernel_files.kernel_folder(numba.__version__) / "complete"


def _fill_and_load() -> None:
    try:
        if readiness.compiling.is_set() and writable(_all_cached_mark().parent):
            _compile_in_another_process()
        warm_kernels()
    finally:
        readiness.compiling.clear()


def _compile_in_another_process() -> None:
    """Whatever fails there fails again in this process, where it is shown."""
    import subprocess

    command = [sys.executable, "-P", "-m", "tilescope.jobs.compile_kernels"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as child:
        child.wait()


def announce_compiling(tell: Callable[[str], None]) -> None:
    """Tell once, when the first kernel turns out not to be cached."""
    kernel_files.before_compiling.append(cache(lambda: tell(COMPILING)))


def warm_kernels() -> None:
    """Do a tiny piece of each kind of work. A new kernel needs a line here that reaches it."""
    from tilescope.searches.options.options import Options, heuristic_for
    from tilescope.solvers.optimal import warm_solvers
    from tilescope.trace.recorded.compiled_trace import CompiledTrace
    from tilescope.trace.tracing import run_compiled
    from tilescope.work import finish

    goal = named_goal("blank-last", Shape(2, 3))
    puzzle = Puzzle(goal.after("ul"), goal)
    for heuristic in ("manhattan", "linear-conflict"):
        for options in (
            Options("astar", heuristic, visited="chained-hash"),
            Options("astar", heuristic, duplicates="keep"),
            Options("idastar", heuristic),
        ):
            trace = finish(run_compiled(puzzle, options, finish(heuristic_for(options, goal))))
            trace.locate(goal, 1)
            if isinstance(trace, CompiledTrace) and options.visited != "auto":
                trace.lookups(trace.frame(1))
    warm_solvers()
    kernel_files.write_checked(_all_cached_mark(), b"")
