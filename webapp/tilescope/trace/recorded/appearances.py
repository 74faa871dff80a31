"""Finds every node of a record that holds a given board, with the children that were never queued."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import MOVES, OPPOSITE, Board
from tilescope.searches.fates import CUTOFF, DEPARTURES, NEVER, PASSED, SEEN
from tilescope.searches.record.record import Record
from tilescope.trace.frame import MOVE_LETTERS, Twin
from tilescope.trace.node_status import Ending, Life, NodeName, NodeStatus, Standing

_REMEMBERED_BOARDS = 2000
_REJECTIONS: dict[int, Ending] = {SEEN: "seen", CUTOFF: "cutoff", PASSED: "passed"}


class Appearance(NamedTuple):
    """An appearance of a board is a node that holds it."""

    life: Life
    row: int
    """A child that was never queued has no row of its own, so it gives its parent's."""
    move: str = ""
    """If the row is the parent's, this move leads from it."""


def _most_relevant(found: list[Appearance], step: int) -> Appearance:
    """Choose the node whose standing is shown as its board's."""
    return found[0] if len(found) == 1 else min(found, key=lambda one: one.life.relevance(step))


class Appearances:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._queued: dict[Board, list[Appearance]] = {}

    def life(self, row: int) -> Life:
        record = self._record
        taken, dropped = int(record.taken[row]), int(record.dropped[row])
        life = Life(record.birth(row), None if taken == NEVER else taken)
        if dropped == NEVER:
            return life
        return life._replace(dropped=dropped, ending=DEPARTURES[record.departure[row]])

    def queued(self, boards: Iterable[Board]) -> dict[Board, list[Appearance]]:
        """List for each board the nodes that have a row, oldest first."""
        if len(self._queued) > _REMEMBERED_BOARDS:
            self._queued = {}
        known, boards = self._queued, list(boards)
        if unknown := [board for board in boards if board not in known]:
            for board, rows in self._record.holding(unknown).items():
                known[board] = [Appearance(self.life(row), row) for row in rows]
        return {board: known[board] for board in boards}

    def twin(self, board: Board, step: int) -> Twin | None:
        """Find the node that a child of this step was found to repeat, as it stood just before."""
        older = self._record.count(step - 1)
        earlier = [holder for holder in self.queued([board])[board] if holder.row < older]
        if not earlier:
            return None
        life, row, _ = _most_relevant(earlier, step - 1)
        g, standing = int(self._record.g[row]), life.standing(step - 1)
        if life.taken and life.taken < step:
            return Twin("visited", life.taken, g)
        return Twin(standing, life.born if standing == "frontier" else life.dropped or 0, g)

    def locate(self, board: Board, step: int, name: NodeName | None) -> NodeStatus:
        chosen = self._named(board, step, name) if name else None
        if chosen is None:
            found = self._in_iteration(self._telling([board])[board], step)
            if not found:
                return NodeStatus("unreached")
            chosen = _most_relevant(found, step)
        side = int(self._record.side[chosen.row])
        return NodeStatus(chosen.life.standing(step), chosen.life, self._route(chosen), side)

    def standings(self, boards: Sequence[Board], step: int) -> list[Standing]:
        by_board = self._telling(boards)
        found = (self._in_iteration(by_board[board], step) for board in boards)
        return [_most_relevant(some, step).life.standing(step) if some else "unreached" for some in found]

    def _named(self, board: Board, step: int, name: NodeName) -> Appearance | None:
        found = self._with_rejected([board])[board]
        found = found if name.step else self._in_iteration(found, step)
        named = [one for one in found if self._has_name(one, name)]
        # An algorithm may follow one route several times. The latest of those nodes is the one on show.
        if made := [one for one in named if one.life.born <= step]:
            return max(made, key=lambda one: one.row)
        return _most_relevant(named, step) if named else None

    def _in_iteration(self, found: list[Appearance], step: int) -> list[Appearance]:
        """Keep the nodes of this step's iteration, since a deepening search starts afresh in each."""
        events = self._record.events
        if not events.iterations:
            return found
        iteration = events.iteration_at(step)
        return [one for one in found if events.iteration_at(one.life.born) == iteration]

    def _telling(self, boards: Iterable[Board]) -> dict[Board, list[Appearance]]:
        """List the nodes that can tell how each board stands. A duplicate tells no more than its twin."""
        return self._with_rejected(boards) if self._rejects_new_boards else self.queued(boards)

    def _with_rejected(self, boards: Iterable[Board]) -> dict[Board, list[Appearance]]:
        """List for each board the nodes that have a row, and then the children that were never queued."""
        found = self.queued(boards)
        ways = {board: {OPPOSITE[move]: board.slide(move) for move in board.exits} for board in found}
        parents = self.queued(neighbour for by_move in ways.values() for neighbour in by_move.values())
        for board, by_move in ways.items():
            rejected = (
                self._rejected(parent, move) for move, other in by_move.items() for parent in parents[other]
            )
            found[board] = [*found[board], *filter(None, rejected)]
        return found

    @cached_property
    def _rejects_new_boards(self) -> bool:
        """Say whether any child is cut off or passed over. Such a child may have no twin with a row."""
        # A copy has the fates side by side in memory, where they compare far faster.
        fates = self._record.steps.fates.view("u4").copy().view("u1")
        return bool(np.any(fates == CUTOFF) or np.any(fates == PASSED))

    def _rejected(self, parent: Appearance, move: str) -> Appearance | None:
        """Give the parent's child by this move, if it was made but never queued."""
        step = parent.life.taken
        if step is None:
            return None
        ending = _REJECTIONS.get(self._record.steps.fates[step, MOVES.index(move)])
        return Appearance(Life(step, None, step, ending), parent.row, move) if ending else None

    def _route(self, appearance: Appearance) -> str:
        return self._record.route(appearance.row) + appearance.move

    def _has_name(self, appearance: Appearance, name: NodeName) -> bool:
        record, (life, row, move) = self._record, appearance
        if name.step is None:
            is_as_deep = record.depth[row] + len(move) == len(name.moves)  # Quicker to tell than a route.
            return is_as_deep and record.side[row] == name.side and self._route(appearance) == name.moves
        if not name.moves:
            return life.taken == name.step
        parent = row if move else record.parent[row]
        own_move = move or MOVE_LETTERS[record.move[row]]
        return bool(parent >= 0 and record.taken[parent] == name.step and own_move == name.moves)
