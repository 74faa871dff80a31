"""Finds out whether a run of one method could pass as a run of another, given the luckiest ties."""

from dataclasses import replace

from tilescope.checker.following.follow import follower_of
from tilescope.checker.following.follower import Follower
from tilescope.checker.following.task import Task
from tilescope.checker.following.versions import correct_versions
from tilescope.searches.options.options import Options
from tilescope.searches.values import TENTHS

_MOST_BEGINNINGS = 200
"""Two methods that can still agree after this many beginnings were tried count as alike."""


def rivals_of(options: Options) -> list[Options]:
    """List the methods that students most often hand in for this one."""
    if not options.discipline.has_one_frontier:
        return []
    if not options.guided:
        return [Options("astar", cost=options.cost)]
    other = "greedy" if options.algorithm_row.counts_g else "astar"
    return [replace(options, algorithm=other, weight=TENTHS), Options("bfs", cost=options.cost)]


def _after(task: Task, boards: list[bytes]) -> Follower:
    """Make a follower that has taken these boards."""
    follower = follower_of(task, correct_versions(task.options)[0])
    for tiles in boards:
        follower.take(follower.allowed(tiles)[0])
    return follower


def could_pass_for(rival: Task, task: Task) -> bool:
    """Say whether some whole run of the rival is also a run of the method that was set."""
    beginnings = [[task.start]]
    tried: set[frozenset[bytes]] = set()
    for _ in range(_MOST_BEGINNINGS):
        if not beginnings:
            return False
        boards = beginnings.pop()
        theirs, ours = _after(rival, boards), _after(task, boards)
        while task.goal not in boards and not theirs.could_end():
            shared = [node for node in theirs.due() if ours.allowed(node.tiles)]
            # The same boards in another order leave much the same frontier.
            shared = [node for node in shared if frozenset((*boards, node.tiles)) not in tried]
            tried.update(frozenset((*boards, node.tiles)) for node in shared)
            if not shared:
                break
            beginnings += [[*boards, node.tiles] for node in shared[1:]]
            boards.append(shared[0].tiles)
            theirs.take(shared[0])
            ours.take(ours.allowed(shared[0].tiles)[0])
        else:
            return True
    return True
