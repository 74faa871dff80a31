"""Shows any step of any recorded search, whichever writer made the record."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from tilescope.puzzle.board import MOVES, Board, Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.fates import FATES, NEVER, REOPENED
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.record.record import Record
from tilescope.searches.values import whole
from tilescope.trace.base import Trace
from tilescope.trace.frame import (
    MOVE_LETTERS,
    Census,
    Deepening,
    Frame,
    FrameChild,
    FrameNode,
    Listing,
    NamedList,
    Paging,
    Rivals,
    Summary,
    Timeline,
)
from tilescope.trace.node_status import NodeName, NodeStatus, Standing, child_name
from tilescope.trace.recorded import listings
from tilescope.trace.recorded.appearances import Appearances
from tilescope.trace.recorded.overview import Overview

_STEPS_A_CHUNK = 1 << 13
"""An export reads this many steps at a time, so that a long one needs little memory."""
_REMEMBERED_NODES, _NODE_BYTES = 1000, 400
_WITH_TWIN = ("seen", "better", "reopened", "met")


class RecordTrace(Trace):
    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic, record: Record) -> None:
        super().__init__(puzzle, options, heuristic)
        self.record, self._appearances = record, Appearances(record)
        self._overview = Overview(record, options)
        self._remembered: dict[tuple[int, bool], FrameNode] = {}

    @property
    def steps(self) -> int:
        return len(self.record.steps.node) - 1

    @property
    def nbytes(self) -> int:
        return self.record.nbytes + _NODE_BYTES * len(self._remembered)

    def _node(self, row: int, step: int) -> FrameNode:
        """Give a row's node, named as it is after this step. It is kept, as nearby steps list it too."""
        key = row, self.record.taken.item(row) <= step
        if (node := self._remembered.get(key)) is None:
            if len(self._remembered) > _REMEMBERED_NODES:
                self._remembered = {}
            node = self._remembered[key] = self._read_node(*key)
        return node

    def _read_node(self, row: int, was_taken: bool) -> FrameNode:
        record = self.record
        move, side = MOVE_LETTERS[record.move.item(row)], record.side.item(row)
        if was_taken:
            name = str(record.taken.item(row))
        else:
            name = child_name(record.taken.item(record.parent.item(row)), move, side)
        (board,) = record.boards(slice(row, row + 1))
        h, f = self.shown_h(whole(record.h.item(row))), whole(record.f.item(row))
        return FrameNode(board, record.g.item(row), h, f, move, record.depth.item(row), name, side)

    @cached_property
    def _idle_steps(self) -> Array:
        """List the steps that expanded nothing. Every node has a child to make, so these have no fates."""
        return np.flatnonzero(self.record.steps.fates.view("u4") == 0)  # Four fates as one number.

    def _expanded(self, step: int) -> int:
        return step + 1 - int(self._idle_steps.searchsorted(step, "right"))

    def _generated(self, step: int) -> int:
        """Count the nodes made so far. A deepening search counts a child only when it tries it."""
        record, made = self.record, int(self.record.steps.generated[step])
        if not self.options.discipline.deepens or not step or self.options.algorithm_row.work:
            return made
        if step == self.steps and record.events.moves is not None:
            return made - self._untried(record.events.moves, found=True)
        return made - self._untried(record.route(record.steps.node[step]), found=False)

    def _summary(self) -> Summary:
        record, events, last = self.record, self.record.events, self.steps
        last_f = events.iteration_at(last).bound if events.iterations else record.f_of(record.steps.node[-1])
        return Summary(
            moves=events.moves,
            steps=last,
            expanded=self._expanded(last),
            generated=self._generated(last),
            max_frontier=max(int(record.steps.frontier.max()), 1),
            max_depth=self._max_depth(),
            seconds=record.seconds,
            last_f=last_f,
            cost=self.cost_of(events.moves),
            failure=events.failure,
        )

    def _max_depth(self) -> int:
        """Give the depth of the deepest node made, whether or not it was queued."""
        record = self.record
        if self.options.discipline.deepens and record.events.moves is None:
            # The last node's children were never tried.
            return int(record.depth[record.steps.node[1:-1]].max(initial=-1)) + 1
        deepest = int(record.depth.max())
        steps = record.taken[record.depth == deepest]
        has_children = record.steps.fates[steps[steps != NEVER]].any()
        return deepest + 1 if has_children else deepest

    # One step

    def _frame(self, step: int, paging: Paging) -> Frame:
        record, waiting = self.record, listings.FrontierRows(self.record, step)

        def listed(page: listings.RowPage) -> Listing:
            return Listing(page.size, page.offset, [self._node(row, step) for row in page.rows.tolist()])

        frontier = listed(waiting.page(paging.frontier, paging))
        visited = listed(listings.visited(record, step, paging.visited, paging))
        lists = []
        for index, spec in enumerate(self.options.algorithm_row.lists):
            key = "visited" if spec.holds == "visited" else "frontier" if index == 0 else "other"
            if spec.holds == "pruned":
                listing = listed(listings.pruned(record, step, getattr(paging, key), paging))
            elif spec.side is not None:
                listing = listed(waiting.page(getattr(paging, key), paging, spec.side))
            else:
                listing = visited if key == "visited" else frontier
            lists.append(NamedList(spec, key, listing))
        options, events, row = self.options, record.events, record.steps.node.item(step)
        by_depth = options.algorithm_row.level_name == "depth"
        return Frame(
            step,
            self._node(row, step) if step else None,
            self.children(step),
            frontier,
            visited,
            lists,
            self._expanded(step),
            self._generated(step),
            is_goal=row == events.goal,
            rivals=waiting.rivals(row) if step and options.heeds("ties") else Rivals(),
            deepening=self._deepening(step) if events.iterations else None,
            notes=events.notes.get(step, {}) if step else {},
            failure=events.failure if 0 < step == self.steps else None,
            levels=waiting.levels(by_depth) if options.discipline.spreads else (),
            stale=listings.count_stale(record, step) if options.duplicate_rule == "visited" else 0,
        )

    def children(self, step: int) -> list[FrameChild]:
        record, taken = self.record, self.record.steps.node.item(step)
        if not step:
            return []
        queued: dict[str, list[int]] = {}
        for row in range(record.count(step - 1), record.count(step)):
            if record.parent.item(row) == taken:
                queued.setdefault(MOVE_LETTERS[record.move.item(row)], []).append(row)
        fates = dict(zip(MOVES, map(FATES.get, record.steps.fates[step].tolist()), strict=True))
        children = []
        for move in self.options.order:
            if not (fate := fates[move]):
                continue
            if rows := queued.get(move):
                # An algorithm may change a child's f as it queues it, and queue it twice in one step.
                child, standing = self._node(rows[0], step), self._appearances.life(rows[-1]).standing(step)
            else:
                made = self.offspring(self._node(taken, step))
                child, standing = next(node for node in made if node.move == move), cast(Standing, fate)
            twin = self._appearances.twin(child.board, step) if fate in _WITH_TWIN else None
            children.append(FrameChild(child, fate, twin, standing))
        return children

    def _deepening(self, step: int) -> Deepening:
        record, (number, first_step, bound) = self.record, self.record.events.iteration_at(step)
        if not step:
            return Deepening(number, bound, None, "", first_step, 0)
        before, row = record.steps.node[step - 1 : step + 1]
        backtracked = int(record.depth[before] + 1 - record.depth[row]) if step > first_step else 0
        return Deepening(
            number, bound, record.events.lowest_cut(step), record.route(row), first_step, backtracked
        )

    # Where boards are

    def locate(self, board: Board, step: int, name: NodeName | None = None) -> NodeStatus:
        return self._appearances.locate(board, step, name)

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        return self._appearances.standings(boards, step)

    def next_on_path(self, moves: str, step: int) -> int | None:
        holders = self._appearances.queued(self.puzzle.start.walk(moves)).values()
        taken = (holder.life.taken for some in holders for holder in some)
        return min((when for when in taken if when and when > step), default=None)

    # The run as a whole

    def next_level(self, step: int) -> int | None:
        return self._overview.next_level(step)

    def next_reopening(self, step: int) -> int | None:
        later = self._reopenings[self._reopenings > step]
        return int(later[0]) if len(later) else None

    @cached_property
    def _reopenings(self) -> Array:
        steps = self.record.steps
        if steps.visited[-1] == self.steps:  # No board ever left the visited set.
            return np.zeros(0, int)
        return np.flatnonzero(steps.fates.ravel() == REOPENED) // len(MOVES)

    def place_in_queue(self, board: Board, born: int, step: int) -> tuple[int, FrameNode] | None:
        record, rows = self.record, self.record.waiting(step)
        siblings = rows[record.born[rows] == born]
        own = siblings[[other == board for other in record.boards(siblings)]][:1]
        if not len(own):
            return None
        ahead = record.places(rows[record.side[rows] == record.side[own]]) < record.places(own)
        return int(ahead.sum()) + 1, self._node(own.item(), step)

    def _timeline(self) -> Timeline:
        return self._overview.timeline(self._timeline_steps())

    def _extent(self) -> tuple[int, int]:
        return self._overview.extent

    def census(self, step: int) -> Census:
        return self._overview.census(step)

    def taken_tiles(self, first: int, last: int) -> Array:
        return self.record.tiles(self.record.steps.node[first : last + 1])

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        record, steps = self.record, self.record.steps
        for start in range(first, last + 1, _STEPS_A_CHUNK):
            span = slice(start, min(start + _STEPS_A_CHUNK, last + 1))
            rows = steps.node[span]
            parent_steps = record.taken[np.maximum(record.parent[rows], 0)]
            columns = [record.move[rows], parent_steps, record.g[rows], record.h[rows], record.f[rows]]
            columns += [steps.frontier[span], steps.visited[span], steps.generated[span]]
            values = zip(record.boards(rows), *(column.tolist() for column in columns), strict=True)
            for step, (board, move, parent, g, h, f, *totals) in enumerate(values, start):
                if record.events.iterations:
                    number, _, bound = record.events.iteration_at(step)
                    totals = [number, bound, totals[1]]
                way = (MOVE_LETTERS[move], parent) if MOVE_LETTERS[move] else (None, None)
                yield step, board, *way, g, self.shown_h(whole(h)), whole(f), *totals
