"""Matches searches with methods: it names the method that a search follows, or finds an h of its own."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from tilescope.answers.answers import reference_for
from tilescope.checker.children import first_fault
from tilescope.checker.common_bugs import WITH_BLANK
from tilescope.checker.conventions import matching_runs
from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.following.versions import correct_versions
from tilescope.checker.judge import variants_of
from tilescope.checker.record import TheirHeuristic
from tilescope.checker.solutions import price_of
from tilescope.programs.accounts import Analysis
from tilescope.programs.figures import Rating
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.seen import SeenSearch
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import Work

_OPENING = 150
"""Only this many steps are compared. Methods that agree for so long are as good as the same."""
_NEAREST_BOARDS = 20
"""An h that overestimates does so most plainly on these boards nearest to the goal."""
_ADMISSIBLE = ("manhattan", "misplaced", "euclidean", "linear-conflict")
_INADMISSIBLE = (*WITH_BLANK.values(), "index-distance")
_USUAL = [
    {"algorithm": name}
    for name in ("astar", "bfs", "greedy", "idastar", "iddfs", "dfs", "dls", "hill-climbing")
]
_RARER = [
    {"algorithm": "ucs", "cost": "tile"},
    {"algorithm": "astar", "cost": "tile"},
    {"algorithm": "idastar", "cost": "tile"},
    {"algorithm": "bidirectional"},
    {"algorithm": "rbfs"},
    *({"algorithm": "astar", "weight": weight} for weight in ("1.5", "2", "3", "5", "10")),
    *({"algorithm": "beam", "width": width} for width in ("2", "3", "4", "5", "10")),
]


def _allowed_steps(task: Task, steps: Sequence[ListedStep]) -> Work[int]:
    """Count how many of the steps some correct version of the method allows."""
    return (yield from furthest(task, correct_versions(task.options), steps)).steps


def _depth_limits(search: SeenSearch) -> range:
    """Give the limits that a depth-limited search may have. It first turns back at its limit."""
    goes_on = (later.board in earlier.children for earlier, later in pairwise(search.steps(most=_OPENING)))
    depth = sum(takewhile(bool, goes_on))
    return range(depth, depth + 2)


def _methods(
    search: SeenSearch, kinds: list[dict[str, str]], given: Mapping[str, str], only_admissible: bool
) -> Iterator[Options]:
    """Yield each kind of algorithm with every heuristic or depth limit that it might have."""
    heuristics = _ADMISSIBLE if only_admissible else _ADMISSIBLE + _INADMISSIBLE
    for kind in kinds:
        plain = Options(kind["algorithm"])
        if plain.informed:
            choices = [{"heuristic": name} for name in heuristics]
        elif "heuristic" in given:
            continue
        elif plain.heeds("depth"):
            choices = [{"depth": str(depth)} for depth in _depth_limits(search)]
        else:
            choices = [{}]
        for own in choices:
            yield from variants_of(parse_options({**kind, **own, **given}, search.puzzle.shape))


def method_of(
    log: WatchLog, search: SeenSearch, given: Mapping[str, str], only_admissible: bool = False
) -> Work[tuple[Options, bool]]:
    """Find a method that allows the search's first steps, or else the nearest. Say too whether it fits.

    If several fit, the one that explains most of the program's numbers wins, and then one whose fixed
    conventions give the same steps.
    """
    nearest = {}
    for kinds in (_USUAL, _RARER):
        fitting = []
        for options in dict.fromkeys(_methods(search, kinds, given, only_admissible)):
            task = yield from task_for(search.puzzle, options)
            analysis = Analysis(log, search, task)
            account = analysis.account(search.steps(options.heeds("depth"), _OPENING))
            allowed = yield from _allowed_steps(task, account.steps)
            if allowed == len(account.steps) and not first_fault(task, account, None):
                fitting.append((_evidence(options, account.steps), task))
            elif options.discipline.spreads and kinds is _USUAL:
                # No depth-first method is the nearest: with children in any order, it allows any walk.
                shows_h = analysis.heuristic is not None or "h" in analysis.names
                nearest[options] = (shows_h, allowed)
        if fitting:
            return (yield from _with_fixed_conventions(search, fitting)), True
    return max(nearest, key=nearest.__getitem__), False


def _evidence(options: Options, steps: Sequence[ListedStep]) -> float:
    """Score a method by how many of g, h and f it finds among the program's numbers."""
    explained = {name for step in steps for name in step.figures}
    # Any search fits an informed method for a step or two, so with no h in sight such a method loses ties.
    lacks_h = options.informed and explained.isdisjoint(("h", "f"))
    return len(explained) - (0.5 if lacks_h else 0)


def _with_fixed_conventions(search: SeenSearch, fitting: list[tuple[float, Task]]) -> Work[Options]:
    """Of the methods with most evidence, prefer one that some fixed conventions make take the same boards."""
    most = max(evidence for evidence, _ in fitting)
    tasks = [task for evidence, task in fitting if evidence == most]
    for task in tasks:
        boards = [step.board for step in search.steps(task.options.heeds("depth"), _OPENING)]
        if (yield from matching_runs(task, boards)):
            return task.options
    return tasks[0].options


def search_for(log: WatchLog, searches: list[SeenSearch], given: Mapping[str, str]) -> Work[int]:
    """Give the index of the search that follows the set method furthest, or else of the first."""
    if "algorithm" not in given or len(searches) < 2:
        return 0
    followed = []
    for search in searches:
        task = yield from task_for(search.puzzle, parse_options(given, search.puzzle.shape))
        steps = Analysis(log, search, task).account(search.steps(most=_OPENING)).steps
        allowed = yield from _allowed_steps(task, steps)
        followed.append(_OPENING if allowed == len(steps) else allowed)
    return followed.index(max(followed))


def guiding_function(analysis: Analysis) -> Work[Rating | None]:
    """Find a function whose values, taken as h, make the program's steps right."""
    task = analysis.task
    first, *later = (step.board for step in analysis.search.steps(most=_OPENING))
    for rating in analysis.ratings:
        guided = Task(task.puzzle, task.options, TheirHeuristic(task.heuristic, rating.values))
        rated = [first, *(board for board in later if board in rating.values)]
        steps = [ListedStep(task.board(board)) for board in rated]
        if len(steps) > 2 and (yield from _allowed_steps(guided, steps)) == len(steps):
            return rating
    return None


def own_heuristic(analysis: Analysis) -> Work[Rating | None]:
    """Find an h of the program's own making: it guides the steps, and is not seen to overestimate."""
    rating, task = (yield from guiding_function(analysis)), analysis.task
    if rating is None:
        return None
    for tiles in sorted(rating.values, key=task.h)[:_NEAREST_BOARDS]:
        board = task.board(tiles)
        moves = (yield from reference_for(Puzzle(board, task.puzzle.goal), task.options.cost)).moves
        if moves is not None and rating.values[tiles] > price_of(board, moves, task.options.cost):
            return None
    return rating
