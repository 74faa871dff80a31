"""What an algorithm says about itself, so that nothing else has to ask for its name."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tilescope.searches.algorithms.disciplines import NO_KNOWN_RULE, Discipline
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.problem.settings import Settings
from tilescope.searches.values import Number

Steps = Generator[SearchNode, None, SearchNode | None]
"""An algorithm yields each node as it takes it, and returns the goal's node, or None."""
ALWAYS_HEEDED = ("algorithm", "order", "undo", "cost", "limit")
GRAPH_OPTIONS = ("goal_test", "duplicates", "visited")


class StepFacts(NamedTuple):
    """These are the facts of one step, for an algorithm to put into words."""

    options: Settings
    step: int
    depth: int
    h: Number
    f: Number
    side: int
    notes: Mapping[str, Any]
    tied: int = 0
    """This many other nodes waited with the same f."""
    tied_but_for_age: int = 0
    """This many of those also tied under the `ties` option."""
    iteration: int = 0
    bound: Number = 0
    backtracked: int = 0
    """A deepening search went back up this many levels to reach the node."""


class ListSpec(NamedTuple):
    """One of the lists that stand beside the picture."""

    title: str
    meaning: str
    holds: Literal["frontier", "visited", "pruned"]
    side: int | None = None


FRONTIER = ListSpec("Frontier", "Nodes that wait to be expanded. The next is first.", "frontier")
VISITED = ListSpec("Visited", "Nodes that have been expanded. The newest is first.", "visited")


# These defaults are not lambdas, because a user's row must pickle.
def _chosen(facts: StepFacts) -> str:
    return "The algorithm chooses this node"


def _nothing_more(facts: StepFacts) -> tuple[str, str] | None:
    return None


def _no_promise(options: Settings) -> list[str]:
    return ["its algorithm makes no such promise"]


@dataclass(frozen=True, eq=False)
class Handiwork:
    """This is what the pages say of a search that somebody made."""

    is_theirs: bool = True
    """This is false for the correct run that is set beside it."""
    caveat: str = ""
    """This says which of its parts were not seen."""
    trace: Callable[[], Any] | None = None
    """This gives the work that writes its trace."""
    verdict: Any = None
    """A watched program has this, with its findings, its source and the line to mend."""


class Algorithm(NamedTuple):
    label: str
    help: str
    run: Callable[[Search], Steps]
    options: tuple[str, ...] = ("heuristic", "weight", "ties", "goal_test", "duplicates")
    """It heeds these options, besides ALWAYS_HEEDED."""
    doubts: Callable[[Settings], list[str]] = _no_promise
    """This is its guarantee. It lists the reasons why a path found with some options may not be optimal."""
    why: Callable[[StepFacts], str] = _chosen
    """This says why a node is taken, as a sentence with no full stop."""
    then: Callable[[StepFacts], tuple[str, str] | None] = _nothing_more
    """This says what it does once the children are made, with the comment that marks that line of code."""
    lists: tuple[ListSpec, ...] = (FRONTIER, VISITED)
    duplicate_rules: tuple[str, ...] = ("best", "first", "keep", "visited", "path")
    """It obeys these rules for duplicates. The first stands in for any other."""
    counts_g: bool = True
    """If this is set, g is a part of f."""
    discipline: Discipline = NO_KNOWN_RULE
    """It takes nodes by this rule, and the checker holds a student's steps to it."""
    compiled: bool = False
    """This says whether a kernel writes the same record, which the tests hold it to."""
    work: Handiwork | None = None
    """This is set where the row shows a search that somebody made, and runs none of its own."""

    def heeds(self, option: str) -> bool:
        return option in ALWAYS_HEEDED or option in self.options

    @property
    def level_name(self) -> str:
        """Name the figure that rises as the search goes on."""
        if self.discipline.deepens:
            return "iteration"
        return "f" if self.heeds("heuristic") or self.discipline.takes_lowest_f else "depth"
