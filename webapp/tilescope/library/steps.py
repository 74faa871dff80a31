"""Describes one step of a run, as the library hands it out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import eq
from typing import TYPE_CHECKING, Any, overload

from tilescope.library.boards import Grid

if TYPE_CHECKING:  # `import tilescope` does not wait for NumPy and numba.
    from tilescope.searches.options.options import Options
    from tilescope.trace import frame

    Frames = Callable[[int, frame.Paging], frame.Frame]

_PAGE, _LONGEST_PAGE, _GROWTH = 20, 20_000, 4
"""Nodes are fetched a page at a time. Pages grow while they are read in order, so a long list is quick."""


@dataclass(frozen=True)
class Node:
    board: Grid
    g: int
    h: float | None
    """This is None in a search that uses no heuristic."""
    f: float
    depth: int
    move: str
    """This move of the blank led here. It is empty for the start."""


@dataclass(frozen=True)
class Child(Node):
    fate: str


def _fields(node: frame.FrameNode) -> tuple[Grid, int, float | None, float, int, str]:
    return Grid.of(node.board), node.g, node.h, node.f, node.depth, node.move


class Nodes(Sequence[Node]):
    """This is a whole frontier or visited set. It may hold millions, so nodes are fetched on demand."""

    def __init__(self, frames: Frames, step: int, which: str, first_page: frame.Listing) -> None:
        self._frames, self._step, self._which, self._page = frames, step, which, first_page

    def __len__(self) -> int:
        return self._page.size

    @property
    def size(self) -> int:
        return len(self)

    @overload
    def __getitem__(self, index: int) -> Node: ...

    @overload
    def __getitem__(self, index: slice) -> list[Node]: ...

    def __getitem__(self, index: int | slice) -> Node | list[Node]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        index = range(len(self))[index]
        if not 0 <= index - self._page.offset < len(self._page.items):
            self._turn_to(index)
        return Node(*_fields(self._page.items[index - self._page.offset]))

    def _turn_to(self, index: int) -> None:
        from tilescope.trace.frame import Paging

        in_order = index == self._page.offset + len(self._page.items)
        length = min(_GROWTH * len(self._page.items), _LONGEST_PAGE) if in_order else _PAGE
        paging = Paging(length=length)._replace(**{self._which: index})
        self._page = getattr(self._frames(self._step, paging), self._which)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(eq, self, other))

    def __repr__(self) -> str:
        return f"<{self._which} of {len(self):,}>"


@dataclass(frozen=True)
class Step:
    step: int
    node: Node | None
    """This is the node taken, or None at step 0."""
    children: list[Child]
    frontier: Nodes
    """These come in the order in which they would be taken."""
    visited: Nodes
    """The newest comes first."""
    expanded: int
    generated: int
    why: str
    notes: Mapping[str, Any]
    """These hold whatever the algorithm noted, such as annealing's temperature."""


def step_of(frames: Frames, options: Options, number: int) -> Step:
    from tilescope.trace.frame import Paging
    from tilescope.trace.words.explain import why_taken

    found = frames(number, Paging())
    return Step(
        step=found.step,
        node=Node(*_fields(found.node)) if found.node else None,
        children=[Child(*_fields(child.node), child.fate) for child in found.children],
        frontier=Nodes(frames, found.step, "frontier", found.frontier),
        visited=Nodes(frames, found.step, "visited", found.visited),
        expanded=found.expanded,
        generated=found.generated,
        why=why_taken(found, options),
        notes=dict(found.notes),
    )
