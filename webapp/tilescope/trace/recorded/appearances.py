"""Finds every node of a record that holds a given board, with the children that were never queued."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import MOVES, OPPOSITE, Board
from tilescope.searches.fates import CUTOFF, DEPARTURES, NEVER, PASSED, SEEN
from tilescope.searches.record.record import Record
from tilescope.trace.frame import Twin
from tilescope.trace.node_status import Ending, Life, NodeName, NodeStatus, Standing

_REMEMBERED_BOARDS = 2000
_REJECTIONS: dict[int, Ending] = {SEEN: "seen", CUTOFF: "cutoff", PASSED: "passed"}


class Appearance(NamedTuple):
    life: Life
    row: int
    """A child that was never queued has no row of its own, so it gives its parent's."""
    move: str = ""
    """If the row is the parent's, this move leads from it."""


def _speaker(found: list[Appearance], step: int) -> Appearance:
    """Choose the node whose standing is shown as its board's."""
    return min(found, key=lambda appearance: appearance.life.claim(step))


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
        life, row, _ = _speaker(earlier, step - 1)
        g, standing = int(self._record.g[row]), life.standing(step - 1)
        if life.taken and life.taken < step:
            return Twin("visited", life.taken, g)
        return Twin(standing, life.born if standing == "frontier" else life.dropped or 0, g)

    def locate_node(self, board: Board, step: int, name: NodeName) -> NodeStatus | None:
        found = self._all([board])[board]
        found = found if name.step else self._in_iteration(found, step)
        named = [one for one in found if self._answers_to(one, name)]
        # Of an algorithm's several goes at one path, the latest is the one on show.
        if made := [one for one in named if one.life.born <= step]:
            return self._status(max(made, key=lambda one: one.row), step)
        return self._status(_speaker(named, step), step) if named else None

    def locate_board(self, board: Board, step: int) -> NodeStatus:
        found = self._in_iteration(self._all([board], duplicates=False)[board], step)
        return self._status(_speaker(found, step), step) if found else NodeStatus("unreached")

    def standings(self, boards: Sequence[Board], step: int) -> list[Standing]:
        by_board = self._all(boards, duplicates=False)
        found = (self._in_iteration(by_board[board], step) for board in boards)
        return [_speaker(some, step).life.standing(step) if some else "unreached" for some in found]

    def _in_iteration(self, found: list[Appearance], step: int) -> list[Appearance]:
        """Keep the nodes of this step's iteration, since a deepening search starts afresh in each."""
        events = self._record.events
        if not events.iterations:
            return found
        iteration = events.iteration_at(step)
        return [one for one in found if events.iteration_at(one.life.born) == iteration]

    def _status(self, appearance: Appearance, step: int) -> NodeStatus:
        life, side = appearance.life, int(self._record.side[appearance.row])
        return NodeStatus(life.standing(step), life, self._route(appearance), side)

    def _all(self, boards: Iterable[Board], duplicates: bool = True) -> dict[Board, list[Appearance]]:
        """List each board's nodes, with the children that were turned away.

        Without `duplicates`, those are looked for only in a run where they can tell something new.
        """
        found = self.queued(boards)
        if not duplicates and not self._turns_strangers_away:
            return found
        ways = {board: {OPPOSITE[move]: board.slide(move) for move in board.exits} for board in found}
        parents = self.queued(neighbour for by_move in ways.values() for neighbour in by_move.values())
        for board, by_move in ways.items():
            rejected = (
                self._rejected(parent, move) for move, other in by_move.items() for parent in parents[other]
            )
            found[board] = [*found[board], *filter(None, rejected)]
        return found

    @cached_property
    def _turns_strangers_away(self) -> bool:
        """Say whether any child is cut off or passed over. Such a child may have no twin with a row."""
        # Side by side, they compare far faster.
        fates = self._record.steps.fates.view("u4").copy().view("u1")
        return bool(np.any(fates == CUTOFF) or np.any(fates == PASSED))

    def _rejected(self, parent: Appearance, move: str) -> Appearance | None:
        step = parent.life.taken
        ending = step and _REJECTIONS.get(self._record.steps.fates[step, MOVES.index(move)])
        return Appearance(Life(step, None, step, ending), parent.row, move) if step and ending else None

    def _route(self, appearance: Appearance) -> str:
        return self._record.route(appearance.row) + appearance.move

    def _answers_to(self, appearance: Appearance, name: NodeName) -> bool:
        record, (life, row, move) = self._record, appearance
        if name.step is None:
            depth = record.depth[row] + len(move)
            return (record.side[row], depth) == (name.side, len(name.moves)) and (
                self._route(appearance) == name.moves
            )
        if not name.moves:
            return life.taken == name.step
        parent = row if move else record.parent[row]
        own_move = move or MOVES[record.move[row] :][:1]
        return bool(parent >= 0 and record.taken[parent] == name.step and own_move == name.moves)
