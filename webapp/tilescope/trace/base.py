"""Defines a trace: a search that can be asked about any of its steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from tilescope.puzzle.board import Board, Puzzle, child_moves
from tilescope.searches.arrays import Array
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.problem import Problem
from tilescope.searches.record.record import Iteration, Record
from tilescope.searches.values import Number
from tilescope.trace.frame import Census, Frame, FrameChild, FrameNode, Paging, Summary, Timeline
from tilescope.trace.node_status import NodeName, NodeStatus, Standing, child_name

_TIMELINE_POINTS = 240
"""The timeline is sampled at this many steps, which is one for every few pixels."""
_FEWEST_COMPARED, _MOST_COMPARED = 64, 1 << 16
"""Two runs are compared in stretches of steps. These are short at first, as most runs part early."""
_FIRST_PAGE = Paging()
T = TypeVar("T")


class Trace(ABC):
    record: Record
    """Every trace has one but `DeepeningTrace`, which replays from checkpoints."""

    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic) -> None:
        self.puzzle, self.options, self.heuristic = puzzle, options, heuristic
        self._problem = Problem(puzzle, options, heuristic)
        self._known: dict[str, Any] = {}
        self._estimates: dict[str, list[Number]] = {}

    @property
    def has_iterations(self) -> bool:
        return self.options.discipline.deepens or bool(self.record.events.iterations)

    @property
    def columns(self) -> tuple[str, ...]:
        """Name the fields of the rows that `records` gives."""
        node = ("step", "board", "move", "parent_step", "g", "h", "f")
        if self.has_iterations:
            return (*node, "iteration", "bound", "visited")
        return (*node, "frontier", "visited", "generated")

    def iteration_at(self, step: int) -> Iteration:
        return self.record.events.iteration_at(step)

    def shown_h(self, h: Number) -> Number | None:
        """Give the h to show for a recorded h. A search that uses no heuristic records one all the same."""
        if self.options.guided:
            return h
        return 0 if self.options.informed or self.options.discipline.deepens else None

    def offspring(self, node: FrameNode) -> list[FrameNode]:
        """Make all the children that a taken node can have, in order, whether or not the search did."""
        parent = SearchNode(node.board.tiles, None, node.move, node.g, 0, node.f, node.side, 0)
        return [
            FrameNode(
                Board(self.puzzle.shape, child.tiles),
                child.g,
                self.shown_h(child.h),
                child.f,
                child.move,
                node.depth + 1,
                child_name(int(node.name), child.move) if node.name.isdecimal() else "",
                node.side,
            )
            for child in self._problem.children(parent)
        ]

    def path_estimates(self, moves: str) -> list[Number]:
        """List the recorded h of each board along a path."""
        if moves not in self._estimates:
            self._estimates[moves] = [self.heuristic(board) for board in self.puzzle.start.walk(moves)]
        return self._estimates[moves]

    def path_costs(self, moves: str) -> list[int]:
        """List the g of each board along a path."""
        if self.options.cost == "unit":
            return list(range(len(moves) + 1))
        return list(accumulate(self.tiles_slid(moves), initial=0))

    def tiles_slid(self, moves: str) -> list[int]:
        return [before.tiles[after.blank] for before, after in pairwise(self.puzzle.start.walk(moves))]

    def cost_of(self, moves: str | None) -> int | None:
        if moves is None:
            return None
        return len(moves) if self.options.cost == "unit" else self.path_costs(moves)[-1]

    def _untried(self, route: str, found: bool) -> int:
        """Count the children along a route that a deepening search has shown, but has not yet tried."""
        ways = child_moves(self.puzzle.shape, self.options.order, self.options.undo)
        blank, last, untried = self.puzzle.start.blank, "", 0
        for move in route:
            siblings = ways[blank][last]
            untried += len(siblings) - 1 - list(siblings).index(move)
            blank, last = siblings[move], move
        return untried if found else untried + len(ways[blank][last])

    def _timeline_steps(self) -> list[int]:
        return sorted({self.steps * point // _TIMELINE_POINTS for point in range(_TIMELINE_POINTS + 1)})

    def frame(self, step: int, paging: Paging = _FIRST_PAGE) -> Frame:
        """Read all that is shown of one step. A step past the end gives the last one."""
        frame = self._frame(min(step, self.steps), paging)
        is_last = step >= self.steps and not self.running
        return frame._replace(ends_with_path=self.summary.moves is not None) if is_last else frame

    def children(self, step: int) -> list[FrameChild]:
        """List the children of one step, without the cost of its frame's lists."""
        return self.frame(step, Paging(length=1)).children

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
        """Give the highest g and the highest recorded h of the run."""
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
    def locate(self, board: Board, step: int, name: NodeName | None = None) -> NodeStatus:
        """Find the node of this name if it holds the board, or else the board's live or nearest node."""

    @abstractmethod
    def census(self, step: int) -> Census: ...

    @abstractmethod
    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        """Tell how each of these boards stands at a step. They all lie on the path `moves`."""

    @abstractmethod
    def next_on_path(self, moves: str, step: int) -> int | None:
        """Find the next step that takes a board of this path."""

    @abstractmethod
    def next_level(self, step: int) -> int | None:
        """Find the next step that reaches a new f, depth or iteration."""

    @abstractmethod
    def taken_tiles(self, first: int, last: int) -> Array:
        """List the boards that these steps take, each as a row of tiles."""

    @abstractmethod
    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        """Yield a row for each of these steps, with the fields that `columns` names."""

    def next_reopening(self, step: int) -> int | None:
        """Find the next step that puts a visited board back on the frontier."""
        return None

    def place_in_queue(self, board: Board, born: int, step: int) -> tuple[int, FrameNode] | None:
        """Find a waiting node and its place on the frontier, from 1, by its board and step of birth."""
        return None

    def can_place(self, path: Iterable[Board], step: int) -> bool:
        """Tell whether `standings` of this path, or `locate` of its one board, would answer at once.

        Asking does a little of that work, so a caller who keeps asking gets True in the end.
        """
        return True


def first_difference(one: Trace, other: Trace, most: int) -> int | None:
    """Find the first step, up to `most`, at which two runs take different boards or just one has ended."""
    shared, first = min(one.steps, other.steps), 1
    while first <= min(shared, most):
        last = min(8 * first + _FEWEST_COMPARED, first + _MOST_COMPARED, shared)
        differs = (one.taken_tiles(first, last) != other.taken_tiles(first, last)).any(axis=1)
        if differs.any():
            return first + int(differs.argmax())
        first = last + 1
    return shared + 1 if one.steps != other.steps and shared <= most else None
