"""What every trace can tell."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from webapp.puzzle.board import Board
from webapp.search.deepening_search import DeepeningSearch
from webapp.search.encoding import child_moves
from webapp.search.frontier_search import FrontierSearch
from webapp.search.kernels import scans
from webapp.search.kernels.jit import Array
from webapp.search.options import tenths
from webapp.trace.frame import Census, Frame, Node, Paging, Standing, Summary, Timeline, Tree, Whereabouts

TIMELINE_POINTS = 240
_FIRST_PAGE = Paging()
T = TypeVar("T")


class Trace(ABC):
    columns: tuple[str, ...] = ("step", "board", "move", "parent_step", "g", "h", "f")
    """The fields of `records`."""

    def __init__(self, search: FrontierSearch | DeepeningSearch) -> None:
        self.puzzle, self.options, self.heuristic = search.puzzle, search.options, search.heuristic
        self.encoding = search.encoding
        self._weights = self.options.g_weight, self.options.h_weight
        self._shown_h = self.options.guided if self.options.informed or self.options.kind.deepening else None
        self._known: dict[str, Any] = {}
        self._estimates: dict[str, list[int]] = {}

    def node(self, board: Board, g: int, h: int, move: str) -> Node:
        """`h` is the recorded estimate, which an unguided search does not show."""
        shown = None if self._shown_h is None else h * self._shown_h
        return Node(board, g, shown, tenths(self._weights[0] * g + self._weights[1] * h), move)

    def offspring(self, node: Node) -> list[Node]:
        """All the children that the node can have, in order."""
        boards = {
            move: node.board.slide(move)
            for move in child_moves(node.board.exits, node.move, self.options.order)
        }
        return [self.node(board, node.g + 1, self.heuristic(board), move) for move, board in boards.items()]

    def path_estimates(self, moves: str) -> list[int]:
        """The recorded h of each board along a path."""
        if moves not in self._estimates:
            self._estimates[moves] = [self.heuristic(board) for board in self.puzzle.start.walk(moves)]
        return self._estimates[moves]

    def timeline_steps(self) -> list[int]:
        return sorted({self.steps * point // TIMELINE_POINTS for point in range(TIMELINE_POINTS + 1)})

    def frame(self, step: int, paging: Paging = _FIRST_PAGE) -> Frame:
        """A step past the end shows the last one."""
        return self._frame(min(step, self.steps), paging)

    @property
    def running(self) -> bool:
        return False

    def _settled(self, work_out: Callable[[], T]) -> T:
        """Work something out afresh while the search runs, and once after it has ended."""
        if self.running:
            return work_out()
        if work_out.__name__ not in self._known:
            self._known[work_out.__name__] = work_out()
        known: T = self._known[work_out.__name__]
        return known

    @property
    def summary(self) -> Summary:
        return self._settled(self._summary)

    @property
    def timeline(self) -> Timeline:
        return self._settled(self._timeline)

    @property
    def extent(self) -> tuple[int, int]:
        """The highest g and the highest recorded h."""
        return self._settled(self._extent)

    @property
    @abstractmethod
    def steps(self) -> int: ...

    @property
    @abstractmethod
    def nbytes(self) -> int: ...

    @abstractmethod
    def _summary(self) -> Summary: ...

    @abstractmethod
    def _timeline(self) -> Timeline: ...

    @abstractmethod
    def _extent(self) -> tuple[int, int]: ...

    @abstractmethod
    def _frame(self, step: int, paging: Paging) -> Frame: ...

    @abstractmethod
    def census(self, step: int) -> Census: ...

    @abstractmethod
    def locate(self, board: Board, step: int) -> Whereabouts: ...

    @abstractmethod
    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        """The standing of each of these boards, which lie on the path `moves`."""

    @abstractmethod
    def next_on_path(self, moves: str, step: int) -> int | None:
        """The next step that takes a board of this path."""

    @abstractmethod
    def next_level(self, step: int) -> int | None:
        """The next step that reaches a new f, depth or iteration."""

    @abstractmethod
    def tree_horizon(self, step: int) -> int | None:
        """If the tree is small at this step, the last step up to which it stays small."""

    @abstractmethod
    def tree(self, step: int) -> Tree: ...

    @abstractmethod
    def taken_tiles(self, first: int, last: int) -> Array:
        """A row of tiles for each of these steps."""

    @abstractmethod
    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]: ...

    def marks_are_exact(self, step: int) -> bool:
        return True


def match_states(states: Array, wanted: Array) -> Array:
    """For each state, its row in `wanted`, or -1."""
    matches = np.empty(len(states), np.int32)
    scans.match_states(states, wanted, np.zeros(64 << len(wanted).bit_length(), np.int32), matches)
    return matches


def first_difference(one: Trace, other: Trace, most: int) -> int | None:
    """The first step, up to `most`, at which two runs take different boards or just one has ended."""
    shared, first = min(one.steps, other.steps), 1
    while first <= min(shared, most):
        last = min(8 * first + 64, first + (1 << 16), shared)
        differs = (one.taken_tiles(first, last) != other.taken_tiles(first, last)).any(axis=1)
        if differs.any():
            return first + int(differs.argmax())
        first = last + 1
    return shared + 1 if one.steps != other.steps and shared <= most else None
