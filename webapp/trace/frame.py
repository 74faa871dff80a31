"""What a trace hands out. Pages, JSON and the command line all show these."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from webapp.puzzle.board import Board
from webapp.search.kernels.jit import Array

Number = int | float
Fate = Literal["new", "seen", "better", "reopened", "cutoff", "goal"]
Standing = Literal["current", "visited", "frontier", "unreached", "cutoff", "replaced", "goal"]


class Node(NamedTuple):
    board: Board
    g: int
    h: int | None
    f: Number
    move: str
    """The move that led here; empty for the start."""

    def as_json(self) -> dict[str, Any]:
        return {"board": str(self.board), "g": self.g, "h": self.h, "f": self.f}


class Twin(NamedTuple):
    """An earlier node with the same board as a child."""

    visited: bool
    step: int
    """When it was taken if visited, else when it was queued."""
    g: int


class Child(NamedTuple):
    node: Node
    fate: Fate
    twin: Twin | None = None


class Listing(NamedTuple):
    size: int
    offset: int
    items: list[Node]

    def as_json(self) -> dict[str, Any]:
        return {"size": self.size, "offset": self.offset, "items": [item.as_json() for item in self.items]}


class Paging(NamedTuple):
    frontier: int = 0
    visited: int = 0
    length: int = 20

    def clamp(self, offset: int, size: int) -> int:
        """An offset past the end shows the last page."""
        return offset if offset < size else max(size - 1, 0) // self.length * self.length


class Rivals(NamedTuple):
    """How many other frontier nodes tied with the one taken."""

    on_f: int = 0
    on_all_but_age: int = 0


class Deepening(NamedTuple):
    iteration: int
    bound: Number
    next_bound: Number | None
    """The lowest f cut off so far in this iteration."""
    route: str
    first_step: int
    backtracked: int
    """How many levels the search climbed before it entered this node."""


class Frame(NamedTuple):
    step: int
    node: Node | None
    children: list[Child]
    frontier: Listing
    visited: Listing
    expanded: int
    generated: int
    is_goal: bool = False
    rivals: Rivals = Rivals()
    deepening: Deepening | None = None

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
        if self.deepening:
            iteration, bound, next_bound, route, *_ = self.deepening
            body |= {"iteration": iteration, "bound": bound, "next_bound": next_bound, "path": route}
        return body


class Summary(NamedTuple):
    moves: str | None
    """None if the search reached its limit, or is still running."""
    steps: int
    expanded: int
    generated: int
    peak_frontier: int
    seconds: float
    last_f: Number
    probes: int | None = None
    visited_bytes: int | None = None


class Whereabouts(NamedTuple):
    """A board's standing at a step, and the node that holds it then or will hold it first."""

    standing: Standing
    route: str | None = None
    generated: int | None = None
    taken: int | None = None
    searched_from: int | None = None
    """Set if only the steps from this one on were looked through."""


class Twig(NamedTuple):
    """A node of the search tree, with the steps at which things happen to it."""

    node: Node
    born: int
    taken: int | None
    below: int
    """Its descendants so far."""
    replaced: int | None = None
    cutoff: bool = False
    made_goal: bool = False
    """A goal that ended the search as it was made, and so was never queued."""

    def standing(self, step: int) -> Standing:
        if self.replaced is not None and self.replaced <= step:
            return "replaced"
        if self.taken is not None and self.taken <= step:
            return "current" if self.taken == step else "visited"
        return "goal" if self.made_goal else "cutoff" if self.cutoff else "frontier"


class Tree(NamedTuple):
    """The search tree at one step, to be read as far as needed."""

    size: int
    lineage: Iterator[Twig]
    """The current node, then its ancestors."""
    children: Callable[[Twig, int], list[Twig]]
    """Of a node, given the step that took it."""


class Census(NamedTuple):
    """Node counts by g (rows) and h (columns). A bin spans 2 to the power of its binning."""

    visited: Array
    frontier: Array
    g_binning: int
    h_binning: int


class Timeline(NamedTuple):
    steps: list[int]
    frontier: list[int]
    visited: list[int]
    level: list[Number]
    """f, or the bound."""
    held: list[int]
    """The nodes that the algorithm itself must keep in memory."""
    sampled: bool
    rises: list[tuple[int, Number]]
    """The steps that reach a new f, depth or bound, each with that value."""
