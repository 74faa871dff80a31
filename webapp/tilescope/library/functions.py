"""Defines the library's entry points. Each takes the options of the pages as keyword arguments."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Unpack, overload

from tilescope.answers import answers
from tilescope.errors import InputError
from tilescope.library import boards, methods
from tilescope.library.boards import BoardLike, Grid
from tilescope.library.comparison import Comparison
from tilescope.library.options import HeuristicFunction, SearchOptions
from tilescope.library.results import Examination, MovesCheck, Solution, TraceCheck
from tilescope.library.run import Run
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.moves import read_moves
from tilescope.reading.puzzles import read_goal, read_puzzle, read_shape
from tilescope.searches.heuristics import make_heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import USUAL_RUNS, run_values, with_preset
from tilescope.solvers.optimal import Solver
from tilescope.work import finish

# One solver for all calls, so that a loop over hard boards earns the large tables as a whole.
_solver = cache(Solver)


def _asked(
    start: BoardLike, goal: BoardLike | None, options: Mapping[str, Any], number: int = 1
) -> tuple[Puzzle, Options, list[str]]:
    """Read a call's arguments as a puzzle, its options, and any notes on how the boards were read."""
    texts = with_preset(methods.as_text(options) | {"goal": boards.board_text(goal, "goal")})
    puzzle, notes = read_puzzle(boards.board_text(start, "start"), texts.get("goal", ""))
    return puzzle, methods.options_from(options, texts, puzzle.shape, number), notes


def _require_solvable(puzzle: Puzzle) -> None:
    if not solvable(puzzle):
        raise InputError(answers.impossible(puzzle), "start")


def _run(puzzle: Puzzle, options: Options, notes: list[str]) -> Run:
    _require_solvable(puzzle)
    return Run(puzzle, options, notes)


def solve(
    start: BoardLike, goal: BoardLike | None = None, *, quick: bool = False, **options: Unpack[SearchOptions]
) -> Solution:
    """Find a shortest path by the fastest means, or with options, the path that their search finds.

    The goal is blank-last unless given. With `quick`, find a good path at once for a board of any size.
    """
    puzzle, chosen, notes = _asked(start, goal, options)
    named = chosen if any(value is not None for value in options.values()) else None
    if quick:
        answers.refuse_options_when_quick(named)
    work = answers.solve_quickly(puzzle) if quick else answers.solve(puzzle, named, _solver())
    return Solution(**finish(work).as_json(notes))


def search(start: BoardLike, goal: BoardLike | None = None, **options: Unpack[SearchOptions]) -> Run:
    """Run one search and keep every step of it. With no options it is A* with Manhattan distance.

    `heuristic` may be a function of (board) or (board, goal), and `algorithm` a generator of a `Search`.
    """
    return _run(*_asked(start, goal, options))


def compare(
    start: BoardLike,
    goal: BoardLike | None = None,
    runs: Iterable[str | SearchOptions] = USUAL_RUNS,
    **options: Unpack[SearchOptions],
) -> Comparison:
    """Run several searches on one puzzle. Keyword options apply to them all.

    Each run is text such as "astar:misplaced", or a dict of options.
    """
    if isinstance(runs, str | Mapping) or not isinstance(runs, Iterable) or not (runs := list(runs)):
        raise InputError('runs must be a list, such as ["bfs", {"heuristic": "misplaced"}].', "runs")
    if not all(isinstance(run, str | Mapping) for run in runs):
        raise InputError('Each run is text, such as "bfs", or a dict of options.', "runs")
    own = [run_values(run.strip().lower()) if isinstance(run, str) else run for run in runs]
    asked = [_asked(start, goal, {**options, **run}, number) for number, run in enumerate(own, 1)]
    if len({puzzle for puzzle, _, _ in asked}) > 1:
        raise InputError("These runs' presets have different goals. Give the goal.", "goal")
    return Comparison([_run(*one) for one in asked])


@overload
def check(
    start: BoardLike,
    goal: BoardLike | None = None,
    *,
    moves: str | Iterable[Any],
    **options: Unpack[SearchOptions],
) -> MovesCheck: ...


@overload
def check(
    start: BoardLike,
    goal: BoardLike | None = None,
    *,
    expansions: str | Iterable[BoardLike],
    **options: Unpack[SearchOptions],
) -> TraceCheck: ...


def check(
    start: BoardLike,
    goal: BoardLike | None = None,
    *,
    moves: str | Iterable[Any] | None = None,
    expansions: str | Iterable[BoardLike] | None = None,
    **options: Unpack[SearchOptions],
) -> MovesCheck | TraceCheck:
    """Judge a solution's `moves`, or the boards that a search expanded, against the method in the options."""
    from tilescope.checker.printed_work import check_expansions
    from tilescope.checker.solutions import check_moves

    puzzle, chosen, _ = _asked(start, goal, options)
    if moves is not None and expansions is None:
        claim = read_moves(boards.lines_of(moves, "moves"), puzzle)
        return MovesCheck(**finish(check_moves(puzzle, claim, chosen.cost)).as_json())
    if moves is not None or expansions is None:
        raise InputError("Give either moves or expansions.")
    _require_solvable(puzzle)
    text = boards.lines_of(expansions, "expansions")
    return TraceCheck(**finish(check_expansions(puzzle, text, chosen, advise=True)).as_json())


def examine(
    heuristic: str | HeuristicFunction,
    goal: BoardLike | None = None,
    size: str = "3x3",
    cost: str = "unit",
) -> Examination:
    """Try a heuristic on every board of a puzzle of up to nine cells."""
    from tilescope.solvers import heuristic_proof

    target = read_goal(boards.board_text(goal, "goal"), read_shape(size))
    if target.shape.cells > MOST_LISTED_CELLS:
        raise InputError(f"Every board can be tried only up to {MOST_LISTED_CELLS} cells.", "size")
    given = {"heuristic": heuristic, "cost": cost}
    options = methods.options_from(given, methods.as_text(given), target.shape)
    graph = heuristic_proof.board_graph(target, options.cost)
    h = finish(make_heuristic(options.estimate, target, options.cost))
    values = finish(heuristic_proof.values_on(graph, h))
    too_high, falls_too_fast, _ = heuristic_proof.judge(graph, values)

    def nearest(fails: Any) -> Grid | None:
        """Find the first board that fails. The boards are listed by their distance from the goal."""
        return Grid.of(graph.known.boards(fails.nonzero()[0][:1])[0]) if fails.any() else None

    admissible, consistent, count = not too_high.any(), not falls_too_fast.any(), int(too_high.sum())
    return Examination(len(values), admissible, consistent, count, nearest(too_high), nearest(falls_too_fast))
