"""Names the method that a search follows, where none was set."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from tilescope.checker.children import first_fault
from tilescope.checker.common_bugs import WITH_BLANK
from tilescope.checker.conventions import matching_runs
from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.following.versions import correct_versions
from tilescope.checker.judge import variants_of
from tilescope.programs.accounts import Bookkeeper
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.seen import SeenSearch
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import Work

OPENING = 150
"""Only this many steps are compared. Methods that agree for so long are as good as the same."""
_SOUND = ("manhattan", "misplaced", "euclidean", "linear-conflict")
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


def _depth_limits(search: SeenSearch) -> range:
    """Give the limits that a depth-limited search may have. It first turns back at its limit."""
    goes_on = (later.board in earlier.children for earlier, later in pairwise(search.steps(most=OPENING)))
    depth = sum(takewhile(bool, goes_on))
    return range(depth, depth + 2)


def _methods(
    search: SeenSearch, kinds: list[dict[str, str]], given: Mapping[str, str], only_sound: bool
) -> Iterator[Options]:
    """Yield each kind of algorithm with every heuristic or depth limit that it might have."""
    heuristics = [*_SOUND, *([] if only_sound else [*WITH_BLANK.values(), "index-distance"])]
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
    log: WatchLog, search: SeenSearch, given: Mapping[str, str], only_sound: bool = False
) -> Work[tuple[Options, bool]]:
    """Find a method that allows the search's first steps, or else the nearest. Say too whether it fits.

    If several fit, the one that explains most of the program's numbers wins, and then one whose fixed
    conventions give the same steps.
    """
    nearest = {}
    for kinds in (_USUAL, _RARER):
        fitting: list[tuple[int, Task]] = []
        for options in dict.fromkeys(_methods(search, kinds, given, only_sound)):
            task = yield from task_for(search.puzzle, options)
            books = Bookkeeper(log, search, task)
            account = books.account(search.steps(options.heeds("depth"), OPENING))
            steps, fault = account.steps, first_fault(task, account, None)
            followed = (yield from furthest(task, correct_versions(options), steps)).steps
            if followed == len(steps) and not fault:
                fitting.append((_evidence(options, steps), task))
            elif options.discipline.spreads and kinds is not _RARER:
                # With its children in any order, a depth-first search follows nearly any walk.
                nearest[options] = (books.heuristic is not None or "h" in books.names, followed)
        if fitting:
            return (yield from _with_fixed_conventions(search, fitting)), True
    return max(nearest, key=nearest.__getitem__), False


def _evidence(options: Options, steps: Sequence[ListedStep]) -> int:
    """Score a method by how many of g, h and f it finds among the program's numbers."""
    explained = {name for step in steps for name in step.figures}
    # Any search fits an informed method for a step or two, so with no h in sight such a method loses ties.
    lacks_h = options.informed and explained.isdisjoint(("h", "f"))
    return 2 * len(explained) - lacks_h


def _with_fixed_conventions(search: SeenSearch, fitting: list[tuple[int, Task]]) -> Work[Options]:
    """Of the methods with most evidence, prefer one that some fixed conventions make take the same boards."""
    most = max(evidence for evidence, _ in fitting)
    tasks = [task for evidence, task in fitting if evidence == most]
    for task in tasks:
        boards = [step.board for step in search.steps(task.options.heeds("depth"), OPENING)]
        if (yield from matching_runs(task, boards)):
            return task.options
    return tasks[0].options
