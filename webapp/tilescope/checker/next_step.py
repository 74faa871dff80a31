"""Says whether one board may be taken next, which is how Predict is marked."""

from collections.abc import Sequence

from tilescope.checker.conventions import follower_with, version_of
from tilescope.checker.following.follow import follow, follower_of, has_known_rule
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import task_for
from tilescope.puzzle.board import Puzzle
from tilescope.searches.options.options import Options
from tilescope.work import Work


def objection_to(puzzle: Puzzle, options: Options, taken: Sequence[bytes], tiles: bytes) -> Work[str | None]:
    """Say why this board may not follow those `taken`, or return None if it may.

    Ties are free. A queue or a stack has no ties, since the order of children is given.
    """
    if not has_known_rule(options):
        return "the search expands another board"
    task, version = (yield from task_for(puzzle, options)), version_of(options)
    takes_in_order = options.discipline.takes_oldest or options.discipline.takes_newest
    follower = follower_with(task, version, "fifo") if takes_in_order else follower_of(task, version)
    follower = (yield from follow(follower, [ListedStep(task.board(board)) for board in taken])).follower
    nodes = follower.allowed(tiles)
    if nodes and takes_in_order and options.order not in follower.orders_taking(nodes[0]):
        return f"another child of the same node goes first, as the order of children is {options.order}"
    if nodes:
        return None
    if options.discipline.takes_oldest and any(node.tiles == tiles for node in follower.waiting()):
        return "an older node is waiting, and a queue gives the oldest"
    return follower.objection(tiles) or "your board was expanded already, so its entry will be skipped"
