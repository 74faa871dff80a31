"""Finds the fixed conventions under which a method takes exactly the boards of a trace.

There are thousands of settings, too many to run. But one pass for each rule on ties and duplicates leaves
the order of children open, and narrows it down whenever the trace picks among siblings.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from tilescope.checker.following import versions
from tilescope.checker.following.follow import follow
from tilescope.checker.following.follower import ALL_ORDERS, Follower
from tilescope.checker.following.frontier import FrontierFollower, Ranking
from tilescope.checker.following.stack import StackFollower
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.work import Progress, Work

CONVENTIONS = ("order", "ties", "goal_test", "duplicates", "undo")
_VERSIONS = {
    "best": versions.BEST,
    "first": versions.FIRST,
    "visited": versions.VISITED,
    "path": versions.PATH,
    "keep": versions.TREE,
}
_SLICE_STEPS = 256
_TRYING = Progress("Trying conventions", unit="so far")


class _Pass(NamedTuple):
    """A pass follows the trace once, under one rule on ties and one on duplicates."""

    follower: Follower
    before_goal: frozenset[str]
    """These orders of children take all the boards, but perhaps not a goal at the end."""
    whole: frozenset[str]
    """These take every board."""


@lru_cache(maxsize=8)
def _settings(options: Options, names: tuple[str, ...]) -> list[Options]:
    """List every way to set the named options. It is cached because a whole class asks for the same."""
    heeded = [name for name in names if options.heeds(name)]
    ways: Iterable[Any] = product(*(OPTIONS[name].choices or () for name in heeded))
    return [replace(options, **dict(zip(heeded, values, strict=True))) for values in ways]


def version_of(options: Options) -> versions.Version:
    version = _VERSIONS[options.duplicate_rule]
    return versions.TREE_WITH_UNDO if version is versions.TREE and options.undo == "make" else version


def _ranking(task: Task, ties: str) -> Ranking:
    """Rank nodes under this tie rule, so that only the children of one node are still tied."""
    if task.options.discipline.takes_oldest:
        return lambda tiles, g, depth, step: step
    f, h = task.f, task.h
    rankings: dict[str, Ranking] = {
        "low-h": lambda tiles, g, depth, step: (f(g, tiles), h(tiles), step),
        "low-g": lambda tiles, g, depth, step: (f(g, tiles), g, step),
        "fifo": lambda tiles, g, depth, step: (f(g, tiles), step),
        "lifo": lambda tiles, g, depth, step: (f(g, tiles), -step),
        "low-board": lambda tiles, g, depth, step: (f(g, tiles), tiles, step),
    }
    return rankings[ties]


def follower_with(task: Task, version: versions.Version, ties: str) -> Follower:
    """Make a follower that obeys this tie rule, and leaves only the order of children to the trace."""
    if task.options.discipline.takes_newest:
        return StackFollower(task, version)
    return FrontierFollower(task, version, _ranking(task, ties))


def _narrow_orders(follower: Follower, boards: Sequence[bytes]) -> _Pass:
    orders, goal = ALL_ORDERS, follower.task.goal
    for number, tiles in enumerate(boards, 1):
        nodes = follower.allowed(tiles)
        taking = orders & follower.orders_taking(nodes[0]) if nodes else frozenset()
        if tiles == goal and number == len(boards):
            return _Pass(follower, orders, taking)
        if tiles == goal or not taking:
            return _Pass(follower, frozenset(), frozenset())
        orders = taking
        follower.take(nodes[0])
    return _Pass(follower, orders, orders)


def _runs(base: Options, orders: frozenset[str], goal_test: str) -> list[Options]:
    # The newest of several siblings is the one made last.
    as_made = sorted(order[::-1] if base.ties == "lifo" else order for order in orders)
    return [replace(base, order=order, goal_test=goal_test) for order in as_made]


def _allows_goal_test_on_generating(follower: Follower) -> bool:
    if follower.first_goal is None or follower.goal_just_made:
        return True
    # Under a bound, a child is tested only when its turn comes.
    return (
        isinstance(follower, StackFollower)
        and follower.task.options.discipline.deepens
        and not follower.has_cut_off_goal
    )


def _by_following(task: Task, boards: Sequence[bytes]) -> Work[list[Options]]:
    """Find the matching runs by one pass for each rule on ties and duplicates."""
    exact: list[Options] = []
    but_for_the_goal: list[Options] = []
    ends_with_goal = boards[-1] == task.goal
    passes: dict[tuple[versions.Version, str], _Pass] = {}
    for options in _settings(task.options, ("ties", "duplicates", "undo")):
        version = version_of(options)
        if (version, options.ties) not in passes:
            passes[version, options.ties] = _narrow_orders(follower_with(task, version, options.ties), boards)
            yield _TRYING._replace(done=len(passes))
        follower, before_goal, whole = passes[version, options.ties]
        exact.extend(_runs(options, whole, "expand"))
        if boards == [task.goal] or (not ends_with_goal and _allows_goal_test_on_generating(follower)):
            exact.extend(_runs(options, whole, "generate"))
        elif ends_with_goal and follower.goal_just_made:
            but_for_the_goal.extend(_runs(options, before_goal, "generate"))
    return exact or but_for_the_goal


def _by_running(task: Task, boards: Sequence[bytes]) -> Work[list[Options]]:
    """Find the matching runs by trying each, for methods that have few settings and no one frontier."""
    matches = []
    agrees: dict[Options, bool] = {}
    for options in _settings(task.options, CONVENTIONS):
        run = replace(options, duplicates=options.duplicate_rule)
        if run not in agrees:
            agreed, _ = yield from agreement(task, run, boards, _TRYING._replace(done=len(agrees)))
            agrees[run] = agreed == len(boards)
        if agrees[run]:
            matches.append(options)
    return matches


class Agreement(NamedTuple):
    steps: int
    """A run takes the same boards as the trace for this many steps."""
    instead: bytes | None
    """It takes this board next, or None if it has ended."""


def agreement(
    task: Task, options: Options, boards: Sequence[bytes], progress: Progress = _TRYING
) -> Work[Agreement]:
    """Run a search with these options for as long as it takes the same boards as the trace."""
    done = 0
    # A recursive search ends where Python's recursion does.
    with suppress(RecursionError):
        for node in task.run(options):
            if done == len(boards) or node.tiles != boards[done]:
                return Agreement(done, node.tiles)
            done += 1
            if done % _SLICE_STEPS == 1:
                yield progress
    return Agreement(done, None)


def leaves_the_queue(task: Task, steps: Sequence[ListedStep]) -> Work[int | None]:
    """Find the first step of a breadth-first trace that no first-in, first-out queue would take."""
    furthest = 0
    for version in versions.correct_versions(task.options):
        followed = yield from follow(FrontierFollower(task, version, _ranking(task, "fifo")), steps)
        furthest = max(furthest, followed.steps)
        if furthest == len(steps):
            return None
    return furthest + 1


def matching_runs(task: Task, boards: Sequence[bytes]) -> Work[list[Options]]:
    """List the settings of the conventions that take exactly these boards.

    If there are none, list those that end on making the goal, where the trace lists the goal next.
    """
    if task.options.discipline.has_one_frontier:
        return _by_following(task, boards)
    return _by_running(task, boards)
