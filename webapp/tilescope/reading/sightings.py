"""Tells the steps of a search from the other boards that a program shows, in print or in its variables.

A sighting is a board at a place, which is a print statement or a variable. The steps are at the place whose
boards' neighbours come next. This file also runs inside a watched program, so it imports nothing of ours.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from math import inf

SWAPS = [bytes.maketrans(bytes([0, tile]), bytes([tile, 0])) for tile in range(100)]
OUTERMOST = 0
"""This is the call in which a program begins. All printed boards count as shown in it."""


def are_near(board: bytes, other: bytes) -> bool:
    """Say whether the blank has changed places with one tile. That need not be a legal move."""
    tile = board[other.index(0)] if len(board) == len(other) else 0
    return tile != 0 and board.translate(SWAPS[tile]) == other


def near_boards(board: bytes) -> list[bytes]:
    """List the boards in which the blank has changed places with one tile, for a board of any shape."""
    return [board.translate(swap) for swap in SWAPS[1 : len(board)]]


class Taking:
    """A taking is a board at the place of the steps, with the neighbours that were shown next."""

    __slots__ = ("at", "board", "children", "first_child", "is_expanded")

    def __init__(self, at: int, board: bytes) -> None:
        self.at, self.board = at, board
        self.children: dict[bytes, list[int]] = {}
        """Each child is listed with the indexes of its sightings."""
        self.first_child: tuple[Hashable, bytes] | None = None
        self.is_expanded = False


class StepReading:
    """This sorts sightings into steps, children and strays, supposing that the steps are at one place.

    A board that is shown belongs to the step of the nearest call around it, as recursion needs. `callers`
    gives the caller of each call.
    """

    def __init__(
        self, place: Hashable, callers: Sequence[int] = (), ignored: Collection[Hashable] = ()
    ) -> None:
        self.place, self._callers, self._ignored = place, callers, ignored
        self.takings: list[Taking] = []
        self.steps: list[Taking] = []
        """A step is a taking that was expanded."""
        self.seen: set[bytes] = set()
        self.made: set[bytes] = set()
        """These boards were first seen as children."""
        self.makers: Counter[Hashable] = Counter()
        """This counts the children that each place was the first to show."""
        self._strays: list[tuple[int, Hashable, bytes]] = []
        self._nearness: Counter[Hashable] = Counter()  # Each place's neighbours of a step, less its others.
        self._held: dict[int, Taking] = {}  # The latest taking of each call.
        self._repeated_at: int | None = None  # Where the latest taking was shown again, and in which call.
        self._repeated_in = OUTERMOST

    def holder(self, call: int) -> Taking | None:
        """Find the step that this call, or the nearest one around it, is working on."""
        while call not in self._held and call != OUTERMOST:
            call = self._callers[call]
        return self._held.get(call)

    def see(self, at: int, place: Hashable, board: bytes, call: int = OUTERMOST) -> Taking | None:
        """Take in the next sighting. If it is the first child of a taking, return that taking."""
        if place == self.place:
            self._take(at, board, call)
            return None
        taking = None if place in self._ignored else self.holder(call)
        if taking is None or board == taking.board:
            return None
        is_new = board not in self.seen
        self.seen.add(board)
        if not are_near(taking.board, board):
            self._nearness[place] -= 1
            if is_new:
                self._strays.append((at, place, board))
            return None
        self._nearness[place] += 1
        if is_new:
            self.makers[place] += 1
            self.made.add(board)
        return self._add_child(taking, at, place, board) if place in self.makers or taking.children else None

    def _take(self, at: int, board: bytes, call: int) -> None:
        self.seen.add(board)
        earlier = self.holder(call) or (self.takings[-1] if self.takings else None)
        if earlier and earlier.board == board:
            self._held[call], self._repeated_at, self._repeated_in = earlier, at, call
        else:
            self._begin(Taking(at, board), call)

    def _begin(self, taking: Taking, call: int) -> None:
        self._held[call], self._repeated_at = taking, None
        self.takings.append(taking)

    def _add_child(self, taking: Taking, at: int, place: Hashable, board: bytes) -> Taking | None:
        # The same board twice is one step, unless its children begin anew.
        if self._repeated_at is not None and taking.first_child == (place, board):
            taking = Taking(self._repeated_at, taking.board)
            self._begin(taking, self._repeated_in)
        taking.children.setdefault(board, []).append(at)
        if taking.is_expanded:
            return None
        taking.is_expanded, taking.first_child = True, (place, board)
        self._repeated_at = None
        self.steps.append(taking)
        return taking

    @property
    def strays(self) -> int:
        """Count the boards that appear where children do, and are no child of their step."""
        return sum(place in self.makers for _, place, _ in self._strays)

    @property
    def ends_at(self) -> int:
        """Find the last sighting of the last step. A neighbour shown after a stray is there by chance."""
        last = self.takings[-1]
        until = next((at for at, _, _ in self._strays if at > last.at), inf)
        return max([last.at, *(shown[0] for shown in last.children.values() if shown[0] < until)])

    @property
    def bystanders(self) -> set[Hashable]:
        """Find the places that mostly show other boards than children, as a look through a list does."""
        return {place for place, nearness in self._nearness.items() if nearness < 0} - set(self.makers)

    def merit(self, neighbours: Callable[[bytes], Iterable[bytes]]) -> int:
        """Count the boards that this reading explains, less those that it cannot.

        A child is explained by its step, and a step by an earlier one. A child of an earlier step, as a
        recursive search prints them, counts neither way.
        """
        merit = self.makers.total()
        taken: set[bytes] = set()
        within_reach: dict[bytes, int] = {}
        for taking in self.takings:
            if taking.board in within_reach:
                merit += taking.board not in taken
            elif taking.board != self.takings[0].board:
                merit -= 1
            taken.add(taking.board)
            for board in neighbours(taking.board):
                within_reach.setdefault(board, taking.at)
        return merit - sum(within_reach.get(board, at) >= at for at, _, board in self._strays)
