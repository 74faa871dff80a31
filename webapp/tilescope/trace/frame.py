"""Defines what a trace hands out. Pages, JSON, the command line and the library all show these."""

from collections.abc import Mapping, Sequence
from math import inf
from types import MappingProxyType
from typing import Any, NamedTuple

from tilescope.puzzle.board import MOVES, Board
from tilescope.searches.algorithms.base import ListSpec
from tilescope.searches.arrays import Array
from tilescope.searches.fates import Fate
from tilescope.searches.values import Number
from tilescope.trace.node_status import Standing

MOVE_LETTERS = (*MOVES, "")
"""This turns the number of a move in a record into its letter. A root has no move."""


class FrameNode(NamedTuple):
    board: Board
    g: int
    h: Number | None
    f: Number
    move: str
    """This move led here. It is empty for a root."""
    depth: int = 0
    name: str = ""
    """This tells it from other nodes with the same board: see `NodeName`."""
    side: int = 0

    def as_json(self) -> dict[str, Any]:
        return {"board": str(self.board), "g": self.g, "h": self.h, "f": self.f}


class Twin(NamedTuple):
    """A child's twin is an earlier node with the same board."""

    standing: Standing
    step: int
    """It came to stand so at this step."""
    g: int


class FrameChild(NamedTuple):
    node: FrameNode
    fate: Fate
    twin: Twin | None = None
    standing: Standing = "frontier"
    """The child stands so after the step that made it."""


class Listing(NamedTuple):
    """A listing is one page of a list that has `size` nodes in all."""

    size: int
    offset: int
    items: list[FrameNode]

    def as_json(self) -> dict[str, Any]:
        return {"size": self.size, "offset": self.offset, "items": [item.as_json() for item in self.items]}


class NamedList(NamedTuple):
    spec: ListSpec
    key: str
    """This names the offset in Paging that turns its pages."""
    listing: Listing


class Paging(NamedTuple):
    """This chooses a page of each list, by the offset at which it begins."""

    frontier: int = 0
    visited: int = 0
    length: int = 20
    other: int = 0

    def clamp(self, offset: int, size: int) -> int:
        """Move an offset that is past the end back to the last page."""
        return offset if offset < size else max(size - 1, 0) // self.length * self.length


class Rivals(NamedTuple):
    """This counts the other frontier nodes that tied with the one taken."""

    on_f: int = 0
    on_all_but_age: int = 0


class Deepening(NamedTuple):
    iteration: int
    bound: Number
    next_bound: Number | None
    """This is the lowest f cut off so far in this iteration."""
    route: str
    first_step: int
    backtracked: int
    """The search climbed this many levels before it entered this node."""


class Frame(NamedTuple):
    step: int
    node: FrameNode | None
    children: list[FrameChild]
    frontier: Listing
    visited: Listing
    lists: list[NamedList]
    """These are the lists that this algorithm shows."""
    expanded: int
    generated: int
    is_goal: bool = False
    rivals: Rivals = Rivals()
    deepening: Deepening | None = None
    notes: Mapping[str, Any] = MappingProxyType({})
    failure: str | None = None
    """This is set at the step at which the search gives up."""
    levels: Sequence[tuple[int, int]] = ()
    """This lists each f or depth on the frontier, and how many nodes have it."""
    stale: int = 0
    """This many nodes came off the frontier before this step's node, and were skipped."""
    ends_with_path: bool = False

    @property
    def children_by_move(self) -> dict[str, FrameChild]:
        return {child.node.move: child for child in self.children}

    def as_json(self) -> dict[str, Any]:
        body: dict[str, Any] = {
            "step": self.step,
            "node": self.node and self.node.as_json(),
            "children": [{"move": c.node.move, **c.node.as_json(), "fate": c.fate} for c in self.children],
            "frontier": self.frontier.as_json(),
            "visited": self.visited.as_json(),
            "expanded": self.expanded,
            "generated": self.generated,
        }
        if len(self.lists) > 2:
            body["lists"] = {spec.title: listing.as_json() for spec, _, listing in self.lists}
        if self.deepening:
            iteration, bound, next_bound, route, *_ = self.deepening
            body |= {"iteration": iteration, "bound": bound, "next_bound": next_bound, "path": route}
        if self.notes:
            # JSON has no infinity.
            body["noted"] = {name: None if value == inf else value for name, value in self.notes.items()}
        return body | ({"failure": self.failure} if self.failure else {})


class Summary(NamedTuple):
    moves: str | None
    """This is None if the search failed, reached its limit, or is still running."""
    steps: int
    expanded: int
    generated: int
    max_frontier: int
    max_depth: int
    seconds: float
    last_f: Number
    cost: int | None = None
    failure: str | None = None
    """This says why the search gave up below its limit."""
    probes: int | None = None
    visited_bytes: int | None = None

    @property
    def status(self) -> str:
        return "solved" if self.moves is not None else "failed" if self.failure else "limit"


class Census(NamedTuple):
    """A census counts nodes by g (rows) and h (columns). A bin spans 2 to the power of its binning."""

    visited: Array
    frontier: Array
    g_binning: int
    h_binning: int

    @property
    def ceilings(self) -> tuple[int, int]:
        """Give the first g and the first h past all the bins that hold a node."""
        gs, hs = (self.visited + self.frontier).nonzero()
        return (int(gs.max(initial=0)) + 1) << self.g_binning, (int(hs.max(initial=0)) + 1) << self.h_binning


class Timeline(NamedTuple):
    steps: list[int]
    frontier: list[int]
    visited: list[int]
    level: list[Number]
    """This is f, or the bound in a search that has one."""
    held: list[int]
    """The algorithm itself must keep this many nodes in memory."""
    rises: list[tuple[int, Number]]
    """These steps reach a new f, depth or bound. Each comes with that value."""

    @property
    def sampled(self) -> bool:
        return len(self.steps) <= self.steps[-1]
