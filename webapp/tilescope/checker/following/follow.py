"""Follows a trace through each correct version of a method, until one allows it all or none is left."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tilescope.checker.following.follower import Follower
from tilescope.checker.following.frontier import FrontierFollower, free_ranking
from tilescope.checker.following.others import AnyOrder, BeamFollower, Descent, Recursion, TwoEnds
from tilescope.checker.following.stack import StackFollower
from tilescope.checker.following.steps import ListedStep, has_figures
from tilescope.checker.following.task import Candidate, Task
from tilescope.checker.following.versions import Version
from tilescope.searches.algorithms import disciplines
from tilescope.searches.options.options import Options
from tilescope.work import Progress, Work

_MOST_FORKS = 16  # Each fork is a copy of the whole frontier, and they multiply.
_ENOUGH_ODDITIES = 2
"""An unusual version must show its habit this often, because one slip can look like it once."""
_SLICE_STEPS = 128
_FOLLOWERS: dict[disciplines.Discipline, Callable[[Task, Version], Follower]] = {
    disciplines.DEPTH_FIRST: StackFollower,
    disciplines.DEEPENING: StackFollower,
    disciplines.STEEPEST_DESCENT: Descent,
    disciplines.BEST_OF_EACH_LEVEL: BeamFollower,
    disciplines.RECURSIVE_BEST_FIRST: Recursion,
    disciplines.FROM_BOTH_ENDS: TwoEnds,
}


class Followed(NamedTuple):
    follower: Follower
    """This stands before the first step that it does not allow, or at the end of the trace."""
    steps: int
    """The follower allows this many steps."""
    complete: bool = False
    """It allows them all, and a search could end there."""


def has_known_rule(options: Options) -> bool:
    return options.discipline.spreads or options.discipline in _FOLLOWERS


def follower_of(task: Task, version: Version, with_figures: bool = False) -> Follower:
    """Make a follower that leaves all ties to the trace. In one `with_figures`, a node's g can show."""
    discipline = task.options.discipline
    if discipline.spreads:
        return FrontierFollower(task, version, free_ranking(task), with_figures)
    return _FOLLOWERS.get(discipline, AnyOrder)(task, version)


def _choices(follower: Follower, step: ListedStep) -> list[Candidate]:
    """List the nodes that this step may be taking: they are due, and have its board and its figures."""
    nodes = follower.holders(step.board.tiles)
    if follower.version.unusual and step.board.tiles != follower.task.goal:
        # Such habits belong to programs, and a program makes its children in a fixed order.
        nodes = [node for node in nodes if follower.orders & follower.orders_taking(node)]
    if step.figures:
        return [node for node in nodes if not follower.wrong_figure(step, node)]
    return nodes


def _take(follower: Follower, nodes: list[Candidate]) -> list[Follower]:
    """Take each node in a fork of its own, since a trace does not say which copy of a board it took."""
    if len(nodes) == 1 or not isinstance(follower, FrontierFollower):
        follower.take(nodes[0])
        return [follower]
    if follower.pools:
        follower.take_any(nodes)
        return [follower]
    forks = [follower, *(follower.fork() for _ in nodes[1:])]
    for fork, node in zip(forks, nodes, strict=True):
        fork.take(node)
    return list(forks)


def _distinct_forks(forks: list[Follower]) -> list[Follower]:
    distinct: list[FrontierFollower] = []
    for fork in forks:
        if isinstance(fork, FrontierFollower) and not any(map(fork.same_as, distinct)):
            distinct.append(fork)
    return list(distinct)


def follow(follower: Follower, steps: Sequence[ListedStep]) -> Work[Followed]:
    """Follow the steps for as long as the follower, or one of its forks, allows them.

    If the forks become too many, a follower that can pool begins again and does so.
    """
    alive, seen, goal = [follower], set(), follower.task.goal
    at_start = follower.fork() if isinstance(follower, FrontierFollower) and follower.can_pool else None
    for done, step in enumerate(steps):
        tiles, before, alive = step.board.tiles, alive, []
        for fork in before:
            if nodes := _choices(fork, step):
                if tiles == goal and fork.ends_at(goal):
                    return Followed(fork, done + 1, complete=done + 1 == len(steps))
                alive += _take(fork, nodes)
        if not alive:
            return Followed(before[0], done)
        # Forks meet again only when the other copy is taken.
        if len(alive) > 1 and tiles in seen:
            alive = _distinct_forks(alive)
        seen.add(tiles)
        if len(alive) > _MOST_FORKS:
            if at_start:
                at_start.pools = True
                return (yield from follow(at_start, steps))
            # These hold the forks that always took the oldest copy, and always the newest.
            alive = [*alive[: _MOST_FORKS // 2], *alive[-_MOST_FORKS // 2 :]]
        if (done + 1) % (_SLICE_STEPS // len(alive)) == 0:
            yield Progress("Following the trace", done, total=len(steps))
    return Followed(alive[0], len(steps), any(fork.could_end() for fork in alive))


def _is_credible(followed: Followed) -> bool:
    """Say whether the trace gives enough evidence for the version that has followed it."""
    version = followed.follower.version
    if version.hides_leaves and not followed.complete:
        return False  # Until it finds the goal, it cannot be told from a limit that is one too low.
    return not version.unusual or followed.follower.oddities >= _ENOUGH_ODDITIES


def _none_makes(task: Task, steps: Sequence[ListedStep], tiles: bytes) -> bool:
    """Say whether a search with a frontier cannot hold this board, as it is no child of these steps."""
    parents = {parent.tiles for parent in task.children(tiles)}
    return task.options.discipline.spreads and parents.isdisjoint(step.board.tiles for step in steps)


def _cannot_be_bettered(task: Task, steps: Sequence[ListedStep], followed: Followed) -> bool:
    """Say whether no other version can get further, as after a miscopied board, or complete the trace."""
    done = followed.steps
    if done == len(steps):
        return followed.complete or _none_makes(task, steps, task.goal)
    return done > 0 and _none_makes(task, steps[:done], steps[done].board.tiles)


def furthest(task: Task, versions: Iterable[Version], steps: Sequence[ListedStep]) -> Work[Followed]:
    """Follow the trace with each version, and return the first that gets furthest, or that completes it."""
    results, with_figures = [], has_figures(steps)
    for version in versions:
        result = yield from follow(follower_of(task, version, with_figures), steps)
        if _is_credible(result):
            if _cannot_be_bettered(task, steps, result):
                return result
            results.append(result)
    return max(results, key=lambda result: result.steps)
