"""Names the likely bug behind a mistake, by finding what the trace would have been right for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilescope.checker.common_bugs import BLANK_COUNTED, FIRST_PATH, G_MISSING, WITH_BLANK
from tilescope.checker.conventions import matching_runs
from tilescope.checker.following import versions
from tilescope.checker.following.follow import Followed, follow, follower_of, furthest
from tilescope.checker.following.stack import StackFollower
from tilescope.checker.following.steps import ListedStep, given_h, has_figures
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.slips import Slip
from tilescope.errors import InputError
from tilescope.puzzle.board import DIRECTION, Board, Puzzle
from tilescope.puzzle.goals import named_goals
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.values import TENTHS
from tilescope.work import Work

_USUAL_HEURISTICS = ("manhattan", "misplaced", "euclidean", "linear-conflict", "index-distance")
_COMMON_VERSIONS = 5  # Many methods are tried, so each is tried only in its commonest versions.
_TELLING_STEPS = 200
"""Heuristics that agree on so many steps cannot be told apart by more."""
_ENOUGH_TO_MISS_A_MOVE = 8  # Among fewer boards, one direction may go unused by chance.


class Diagnosis(NamedTuple):
    bug: str | None = None
    """This is worded as a clause, to follow "The likely bug is that"."""
    fits: Options | None = None
    """The whole trace would be right for this method."""
    matching: Sequence[Options] = ()
    habit: str | None = None
    """This harmless way of printing would explain the trace, though there is too little evidence for it."""


def _other_heuristics(options: Options) -> list[tuple[Options, str]]:
    """List the method under each other heuristic, with its bug. Counting the blank comes first."""
    if not options.informed:
        return []
    with_blank = WITH_BLANK.get(options.heuristic)
    others: list[tuple[Options, str]] = []
    for name in (*_USUAL_HEURISTICS, *WITH_BLANK.values()):
        other = replace(options, heuristic=name, own_estimate=None)
        if name == with_blank:
            others.insert(0, (other, BLANK_COUNTED))
        elif name != options.heuristic:
            others.append((other, f"your h is {other.estimate.label}, not {options.estimate.label}"))
    return others


def _other_goals(task: Task) -> dict[str, Board]:
    """Name the goals that a student's h may measure the way to by mistake."""
    goals = named_goals(task.puzzle.shape) if task.options.heuristic in _USUAL_HEURISTICS else {}
    return {name: goal for name, goal in goals.items() if goal != task.puzzle.goal}


def _what_differs(chosen: Options, other: Options) -> str | None:
    """Name the bug that turns the chosen algorithm into the other, if a small one does."""
    if chosen.guided and chosen.algorithm_row.counts_g and not other.algorithm_row.counts_g:
        return G_MISSING
    if other.guided and other.algorithm_row.counts_g and not chosen.algorithm_row.counts_g:
        return "g is added in, where only h should count"
    wanted, found = chosen.discipline, other.discipline
    if wanted.takes_lowest_f and found.spreads and not other.guided:
        return "h plays no part in the order" if chosen.guided else "the frontier is not ordered by g"
    if wanted.deepens or found.deepens:
        return None
    if wanted.takes_oldest and found.takes_newest:
        return "the newest node is expanded, where a queue would give the oldest"
    if wanted.takes_newest and found.takes_oldest:
        return "the oldest node is expanded, where a stack would give the newest"
    return None


def _other_methods(chosen: Options, followed: Followed) -> Iterator[tuple[Options, str | None]]:
    """Yield the methods that the trace may really be, each with its bug, the smallest bugs first."""
    kind = chosen.algorithm_row
    may_keep_first = versions.needs_cheaper_paths(chosen)
    heuristics = _other_heuristics(chosen)
    if may_keep_first:
        yield replace(chosen, duplicates="first"), FIRST_PATH
    if chosen.weight != TENTHS:
        yield replace(chosen, weight=TENTHS), "the weight is left out"
    if chosen.cost != "unit":
        yield replace(chosen, cost="unit"), "every move is given a cost of 1"
    yield from heuristics[:1]
    for name, row in ALGORITHMS.items():
        if row is kind or row.work or not row.discipline.has_one_frontier:
            continue
        other = Options(name, cost=chosen.cost)
        if row.heeds("heuristic"):
            other = Options(name, chosen.heuristic, cost=chosen.cost, own_estimate=chosen.own_estimate)
        if not row.heeds("depth"):
            yield other, _what_differs(chosen, other)
        elif isinstance(followed.follower, StackFollower) and (last := followed.follower.last):
            yield replace(other, depth=last.depth), f"the search goes no deeper than {last.depth:,}"
    yield from heuristics[1:]
    if may_keep_first:
        for other, bug in heuristics:
            yield replace(other, duplicates="first"), f"{bug}, and {FIRST_PATH}"
    if kind.heeds("depth"):
        for depth in {chosen.depth - 2, chosen.depth - 1, chosen.depth + 1, chosen.depth + 2} - {-2, -1}:
            yield replace(chosen, depth=depth), f"the depth limit is {depth:,}, not {chosen.depth:,}"


def _any_follows(task: Task, tried: Sequence[versions.Version], steps: Sequence[ListedStep]) -> Work[bool]:
    return (yield from furthest(task, tried, steps)).steps == len(steps)


def _allows(task: Task, steps: Sequence[ListedStep]) -> Work[bool]:
    """Say whether a common version of this method allows all the steps."""
    common = [v for v in versions.correct_versions(task.options)[:_COMMON_VERSIONS] if not v.unusual]
    tried = [versions.FIRST] if task.options.duplicates == "first" else common
    return _any_follows(task, tried, steps)


def _other_method(task: Task, followed: Followed, slip: Slip, steps: Sequence[ListedStep]) -> Work[Diagnosis]:
    """Find another method that the whole trace fits, preferring one that fits under fixed conventions."""
    loosely = Diagnosis()
    for options, bug in _other_methods(task.options, followed):
        if slip.wrong_name == "h" and not options.informed:
            continue  # It would only overlook the wrong h.
        try:
            other = yield from task_for(task.puzzle, options)
        except InputError:
            continue
        if (yield from _allows(other, steps)):
            if found := (yield from matching_runs(other, [step.board.tiles for step in steps])):
                return Diagnosis(bug, options, found)
            # With its children in any order, a depth-first search can follow nearly any walk.
            if not loosely.fits and options.discipline.spreads:
                loosely = Diagnosis(bug, options)
    return loosely


def _wrong_goal(task: Task, steps: Sequence[ListedStep]) -> Work[str | None]:
    """Name the other goal whose h would make all the steps right."""
    for name, goal in _other_goals(task).items() if task.options.guided else ():
        heuristic = yield from heuristic_for(task.options, goal)
        if (yield from _allows(Task(task.puzzle, task.options, heuristic), steps)):
            return f"your h measures the way to the {name} goal, {goal}, which is not this puzzle's"
    return None


def _wrong_h(task: Task, steps: Sequence[ListedStep]) -> Work[str | None]:
    """Name the mistaken heuristic that every printed h agrees with, whatever else is wrong."""
    by_heuristic = [(task.puzzle, other, bug) for other, bug in _other_heuristics(task.options)]
    by_goal = [
        (Puzzle(task.puzzle.start, goal), task.options, f"your h measures the way to the {name} goal, {goal}")
        for name, goal in _other_goals(task).items()
    ]
    printed = list(given_h(steps))
    for puzzle, options, bug in [*by_heuristic[:1], *by_goal, *by_heuristic[1:]]:
        h = (yield from task_for(puzzle, options)).h
        if all(figure.fits(h(tiles)) for tiles, figure in printed):
            return bug
    return None


def _wrong_g_or_f(slip: Slip, steps: Sequence[ListedStep]) -> str | None:
    wrong, figures = slip.wrong_figure, steps[slip.step - 1].figures
    if wrong is None:
        return None
    if wrong.name == "g" and slip.step <= 2 and abs(wrong.printed.value - wrong.right) == 1:
        return "g is off by one: the start has g = 0, and each move adds its cost"
    costs = [step.figures["g"].value for step in steps if "g" in step.figures]
    if wrong.name == "g" and costs == list(range(len(steps))):
        return "your g counts the steps of the search, not the moves from the start"
    if wrong.name == "f" and "h" in figures and wrong.printed.value == figures["h"].value:
        return G_MISSING
    return None


def _wraps_round(board: Board, earlier: list[Board]) -> bool:
    """Say whether the blank has come here from the far end of the next row, or of the last."""
    cols = board.shape.cols
    beyond = {0: board.blank - 1, cols - 1: board.blank + 1}.get(board.blank % cols, -1)
    return 0 <= beyond < len(board.tiles) and board.swap(0, board.tiles[beyond]) in earlier


def _bad_move(followed: Followed, slip: Slip, steps: Sequence[ListedStep]) -> str | None:
    """Name a bug in making moves: the blank wraps round, or never goes one way."""
    boards = [step.board for step in steps]
    earlier = boards[: slip.step - 1]
    if _wraps_round(slip.board, earlier) and not any(map(slip.board.move_to, earlier)):
        return "the blank wraps round from the end of one row to the start of the next"
    turn = {board: number for number, board in enumerate(dict.fromkeys(boards))}
    used = {move for board in turn for move in board.exits if turn.get(board.slide(move), -1) > turn[board]}
    unused = {node.move for node in followed.follower.waiting()} - used - {""}
    if unused and len(used) == len(DIRECTION) - 1 and len(turn) >= _ENOUGH_TO_MISS_A_MOVE:
        return f"the blank is never moved {DIRECTION[unused.pop()]}"
    return None


def _bad_memory(task: Task, steps: Sequence[ListedStep]) -> Work[str | None]:
    """Name a bug in the visited set that would make all the steps right."""
    if task.options.discipline.deepens:
        for version in (versions.VISITED, versions.FIRST):
            if (yield from _any_follows(task, [version], steps)):
                return "a visited set keeps a board from being expanded again by a shorter path"
        return None
    start_once = [steps[0], *(step for step in steps[1:] if step.board != task.puzzle.start)]
    if len(start_once) == len(steps) - 1 and (yield from _allows(task, start_once)):
        return "the start is never marked as visited"
    if (yield from _any_follows(task, [versions.ONLY_START], steps)):
        return "no board but the start is ever marked as visited"
    return None


def _habit(task: Task, steps: Sequence[ListedStep]) -> Work[str | None]:
    """Describe an unusual version that allows all the steps, however little evidence it has."""
    for version in versions.correct_versions(task.options):
        if version.unusual and not version.raises_bound_by_one:
            followed = yield from follow(follower_of(task, version, has_figures(steps)), steps)
            if followed.steps == len(steps):
                return version.words
    return None


def diagnose(task: Task, followed: Followed, slip: Slip, steps: Sequence[ListedStep]) -> Work[Diagnosis]:
    if slip.step == 1 and not slip.wrong_figure:
        return Diagnosis()
    found = yield from _other_method(task, followed, slip, steps)
    if slip.wrong_name == "h":
        return found._replace(bug=(yield from _wrong_h(task, steps)) or found.bug)
    if slip.wrong_figure:
        bug = found.bug or _wrong_g_or_f(slip, steps) or (yield from _wrong_goal(task, steps))
        return found._replace(bug=bug)
    if not found.matching:
        bug = (yield from _wrong_goal(task, steps)) or _bad_move(followed, slip, steps)
        if bug := bug or (yield from _bad_memory(task, steps)):
            found = Diagnosis(bug)
    return found._replace(habit=(yield from _habit(task, steps)))


def diagnose_child(
    task: Task, slip: Slip, steps: Sequence[ListedStep], of_order: Diagnosis
) -> Work[Diagnosis]:
    """Name the bug behind a fault in a step's children. An illegal or missing child is its own reason."""
    if slip.wrong_name == "h":
        return of_order._replace(bug=(yield from _wrong_h(task, steps[:_TELLING_STEPS])), habit=None)
    if slip.kind == "lost child":
        return of_order._replace(habit=None) if of_order.bug == FIRST_PATH else Diagnosis()
    return of_order._replace(habit=None) if slip.wrong_figure else Diagnosis()
