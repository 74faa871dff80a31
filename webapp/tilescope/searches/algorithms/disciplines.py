"""The rules by which algorithms take nodes. Several algorithms share one, as A* and greedy search do."""

from collections.abc import Callable
from typing import NamedTuple

from tilescope.searches.problem.frontier import Frontier
from tilescope.searches.problem.search import Search


class Discipline(NamedTuple):
    name: str
    new_frontier: Callable[[Search], Frontier] | None = None
    """This makes a frontier that hands out nodes by the rule, if one frontier is all that it needs."""
    takes_lowest_f: bool = False
    takes_oldest: bool = False
    takes_newest: bool = False
    deepens: bool = False
    """It starts afresh under a higher bound whenever its frontier runs out."""
    keeps_one_child: bool = False

    @property
    def has_one_frontier(self) -> bool:
        return self.new_frontier is not None

    @property
    def spreads(self) -> bool:
        """Say whether it may turn to any branch at any step. A depth-first search must finish its own."""
        return self.takes_lowest_f or self.takes_oldest


def _by_f(search: Search) -> Frontier:
    return search.priority_queue(lambda node: node.f)


BEST_FIRST = Discipline("best-first", _by_f, takes_lowest_f=True)
BREADTH_FIRST = Discipline("breadth-first", Search.queue, takes_oldest=True)
DEPTH_FIRST = Discipline("depth-first", Search.stack, takes_newest=True)
DEEPENING = Discipline("deepening", Search.stack, takes_newest=True, deepens=True)
STEEPEST_DESCENT = Discipline("steepest descent", keeps_one_child=True)
FROM_BOTH_ENDS = Discipline("from both ends")
RECURSIVE_BEST_FIRST = Discipline("recursive best-first")
BEST_OF_EACH_LEVEL = Discipline("best of each level")
NO_KNOWN_RULE = Discipline("no known rule")
