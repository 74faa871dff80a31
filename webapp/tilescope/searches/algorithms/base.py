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
    """What is known of one step, for an algorithm to put into words."""

    options: Settings
    step: int
    depth: int
    h: Number
    f: Number
    side: int
    notes: Mapping[str, Any]
    tied: int = 0
    """How many other nodes waited with the same f."""
    tied_but_for_age: int = 0
    iteration: int = 0
    bound: Number = 0
    backtracked: int = 0


class ListSpec(NamedTuple):
    """One of the lists that stand beside the picture."""

    title: str
    meaning: str
    holds: Literal["frontier", "visited", "pruned"]
    side: int | None = None


FRONTIER = ListSpec("Frontier", "Nodes that wait to be expanded. The next is first.", "frontier")
VISITED = ListSpec("Visited", "Nodes that have been expanded. The newest is first.", "visited")


def _chosen(facts: StepFacts) -> str:
    return "The algorithm chooses this node"


def _nothing_more(facts: StepFacts) -> tuple[str, str] | None:
    return None


def _no_promise(options: Settings) -> list[str]:
    return ["its algorithm makes no such promise"]


@dataclass(frozen=True, eq=False)
class Handiwork:
    """What the pages say of a search that somebody made."""

    is_theirs: bool = True
    """False for the correct run that is set beside it."""
    caveat: str = ""
    """Which of its parts were not seen."""
    trace: Callable[[], Any] | None = None
    """Gives the work that writes its trace."""
    verdict: Any = None
    """For a watched program: its findings, its source and the line to mend."""


class Algorithm(NamedTuple):
    label: str
    help: str
    run: Callable[[Search], Steps]
    options: tuple[str, ...] = ("heuristic", "weight", "ties", "goal_test", "duplicates")
    """Those that it heeds, besides ALWAYS_HEEDED."""
    doubts: Callable[[Settings], list[str]] = _no_promise
    """Its guarantee: the reasons why a path found with these options may not be optimal."""
    why: Callable[[StepFacts], str] = _chosen
    """Why this node is taken, as a sentence with no full stop."""
    then: Callable[[StepFacts], tuple[str, str] | None] = _nothing_more
    """What it does once the children are made: the comment on that line of code, and a sentence."""
    lists: tuple[ListSpec, ...] = (FRONTIER, VISITED)
    duplicate_rules: tuple[str, ...] = ("best", "first", "keep", "visited", "path")
    """Those that it obeys. The first stands in for any other."""
    counts_g: bool = True
    """Whether g is a part of f."""
    discipline: Discipline = NO_KNOWN_RULE
    """The rule by which it takes nodes, which the checker holds a student's steps to."""
    compiled: bool = False
    """Whether a kernel writes the same record, which the tests hold it to."""
    work: Handiwork | None = None
    """Set where the row shows a search that somebody made, and runs none of its own."""

    def heeds(self, option: str) -> bool:
        return option in ALWAYS_HEEDED or option in self.options

    @property
    def level_name(self) -> str:
        """Name the figure that rises as the search goes on."""
        if self.discipline.deepens:
            return "iteration"
        return "f" if self.heeds("heuristic") or self.discipline.takes_lowest_f else "depth"
