"""From a puzzle and options to a trace."""

from webapp.puzzle.board import Puzzle
from webapp.search.deepening_search import DeepeningSearch
from webapp.search.frontier_search import FrontierSearch
from webapp.search.heuristics import heuristic_for
from webapp.search.options import Options
from webapp.search.progress import Work
from webapp.trace.base import Trace
from webapp.trace.deepening_trace import DeepeningTrace
from webapp.trace.frontier_trace import FrontierTrace


def run_search(puzzle: Puzzle, options: Options) -> Work[Trace]:
    """The puzzle must be solvable. A depth-first run offers its steps so far as it goes."""
    heuristic = yield from heuristic_for(options, puzzle.goal)
    if not options.kind.deepening:
        recorded = FrontierSearch(puzzle, options, heuristic)
        yield from recorded.run()
        return FrontierTrace(recorded)
    search = DeepeningSearch(puzzle, options, heuristic)
    trace = DeepeningTrace(search)
    for progress in search.run():
        yield progress._replace(partial=trace)
    return trace
