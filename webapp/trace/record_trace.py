"""Any step of any recorded search, whichever writer made the record."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil
from operator import itemgetter
from typing import Any, cast

import numpy as np

from webapp.puzzle.board import MOVES, Board, Puzzle
from webapp.search.fates import FATES, NEVER
from webapp.search.heuristics import Heuristic
from webapp.search.kernels.jit import Array
from webapp.search.options import Options
from webapp.search.record import Record
from webapp.search.values import Number, whole
from webapp.trace import listings
from webapp.trace.appearances import Appearance, Appearances
from webapp.trace.base import Trace
from webapp.trace.frame import (
    Census,
    Child,
    Deepening,
    Frame,
    Listing,
    NamedList,
    Node,
    Paging,
    Rivals,
    Summary,
    Timeline,
    Twin,
)
from webapp.trace.whereabouts import NodeName, Standing, Whereabouts, child_name

_MAP_BINS = 64
_RECORD_CHUNK = 1 << 13
_LETTERS = (*MOVES, "")
_WITH_TWIN = ("seen", "better", "reopened", "met")


class RecordTrace(Trace):
    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic, record: Record) -> None:
        super().__init__(puzzle, options, heuristic)
        self.record, self._appearances = record, Appearances(record)

    @property
    def steps(self) -> int:
        return len(self.record.steps.node) - 1

    @property
    def nbytes(self) -> int:
        return self.record.nbytes

    def nodes(self, rows: Array, step: int) -> list[Node]:
        """These rows, named as they are known after this step."""
        record = self.record
        parents_taken = record.taken[np.maximum(record.parent[rows], 0)]
        columns = (record.g, record.h, record.f, record.move, record.depth, record.side, record.taken)
        values = zip(*(column[rows].tolist() for column in columns), parents_taken.tolist(), strict=True)
        return [
            Node(
                board,
                g,
                self.shown_h(whole(h)),
                whole(f),
                _LETTERS[move],
                depth,
                str(taken) if taken <= step else child_name(parent, _LETTERS[move], side),
                side,
            )
            for board, (g, h, f, move, depth, side, taken, parent) in zip(
                record.boards(rows), values, strict=True
            )
        ]

    def _expanded(self, step: int) -> int:
        """Every node has a child to make, so a step with no fates expanded nothing."""
        return int(np.count_nonzero(self.record.steps.fates[: step + 1].view("u4")))

    def _generated(self, step: int) -> int:
        record, made = self.record, int(self.record.steps.generated[step])
        if not self.options.kind.deepening or not step:
            return made
        if step == self.steps and record.events.moves is not None:
            return made - self._untried(record.events.moves, found=True)
        return made - self._untried(record.route(record.steps.node[step]), found=False)

    def _summary(self) -> Summary:
        record, events, expanded = self.record, self.record.events, self._expanded(self.steps)
        return Summary(
            moves=events.moves,
            steps=self.steps,
            expanded=expanded,
            generated=self._generated(self.steps),
            max_frontier=max(int(record.steps.frontier.max()), 1),
            max_depth=self._max_depth(),
            seconds=record.seconds,
            last_f=self._iteration(self.steps)[2]
            if events.iterations
            else record.f_of(record.steps.node[-1]),
            cost=self.cost_of(events.moves),
            failure=events.failure,
        )

    def _max_depth(self) -> int:
        """The deepest node made is a child of the deepest one expanded, whether or not it was queued."""
        record = self.record
        if self.options.kind.deepening and record.events.moves is None:
            # The last node's children were never tried.
            return int(record.depth[record.steps.node[1:-1]].max(initial=-1)) + 1
        deepest = int(record.depth.max())
        steps = record.taken[record.depth == deepest]
        return deepest + bool(record.steps.fates[steps[steps != NEVER]].any())

    # One step

    def _frame(self, step: int, paging: Paging) -> Frame:
        record, waiting = self.record, listings.Waiting(self.record, step)

        def listed(page: listings.Page) -> Listing:
            return Listing(page.size, page.offset, self.nodes(page.rows, step))

        frontier = listed(waiting.page(paging.frontier, paging))
        visited = listed(listings.visited(record, step, paging.visited, paging))
        lists = []
        for index, pile in enumerate(self.options.kind.piles):
            key = "visited" if pile.holds == "visited" else "other" if index else "frontier"
            if pile.holds == "pruned":
                listing = listed(listings.pruned(record, step, getattr(paging, key), paging))
            elif pile.side is not None:
                listing = listed(waiting.page(getattr(paging, key), paging, pile.side))
            else:
                listing = visited if key == "visited" else frontier
            lists.append(NamedList(pile, key, listing))
        frame = Frame(step, None, [], frontier, visited, lists, self._expanded(step), self._generated(step))
        if record.events.iterations:
            frame = frame._replace(deepening=self._deepening(step))
        if not step:
            return frame
        row = int(record.steps.node[step])
        node = self.nodes(np.array([row]), step)[0]
        return frame._replace(
            node=node,
            children=self.children(node, step),
            is_goal=row == record.events.goal,
            rivals=waiting.rivals(row) if self.options.kind.heeds("ties") else Rivals(),
            notes=record.events.notes.get(step, {}),
            failure=record.events.failure if step == self.steps else None,
        )

    def children(self, node: Node, step: int) -> list[Child]:
        record, fates = self.record, self.record.steps.fates[step].tolist()
        born = np.arange(record.count(step - 1), record.count(step))
        born = born[record.parent[born] == record.steps.node[step]]
        # An algorithm may give a queued child another f. If it also comes back to it, the first row counts.
        queued = {child.move: child for child in reversed(self.nodes(born, step))}
        made = [child for child in self.offspring(node) if fates[MOVES.index(child.move)]]
        children = []
        for child in made:
            fate = FATES[fates[MOVES.index(child.move)]]
            latest = born[record.move[born] == MOVES.index(child.move)][-1:].tolist()
            standing = self._appearances.life(latest[0]).standing(step) if latest else cast(Standing, fate)
            children.append(Child(queued.get(child.move, child), fate, None, standing))
        twins = self._appearances.queued(child.node.board for child in children if child.fate in _WITH_TWIN)
        return [
            child._replace(twin=self._twin(twins[child.node.board], step))
            if child.fate in _WITH_TWIN
            else child
            for child in children
        ]

    def _twin(self, holders: list[Appearance], step: int) -> Twin | None:
        """The node that a child of this step was found to repeat, as it stood just before."""
        earlier = [holder for holder in holders if holder.row < self.record.count(step - 1)]
        if not earlier:
            return None
        life, row, _ = min(earlier, key=lambda holder: holder.life.claim(step - 1))
        g, standing = int(self.record.g[row]), life.standing(step - 1)
        if life.taken and life.taken < step:
            return Twin("visited", life.taken, g)
        return Twin(standing, life.born if standing == "frontier" else life.dropped or 0, g)

    def _iteration(self, step: int) -> tuple[int, int, Number]:
        """Its number, its first step and its bound."""
        iterations = self.record.events.iterations
        number = max(bisect_right(iterations, step, key=itemgetter(0)), 1)
        return number, *iterations[number - 1]

    def _deepening(self, step: int) -> Deepening:
        record, (number, first_step, bound) = self.record, self._iteration(step)
        cuts = record.events.lowest_cuts
        cut_at, lowest = cuts[index - 1] if (index := bisect_right(cuts, step, key=itemgetter(0))) else (0, 0)
        rows = record.steps.node[max(step - 1, 0) : step + 1]
        backtracked = int(record.depth[rows[0]] + 1 - record.depth[rows[1]]) if step > first_step else 0
        route = record.route(rows[-1]) if step else ""
        return Deepening(
            number, bound, lowest if cut_at >= first_step else None, route, first_step, backtracked
        )

    # Where boards are

    def _nearby(self, found: list[Appearance], step: int) -> list[Appearance]:
        """A deepening search starts afresh in each iteration, so only this one speaks for a board."""
        if not self.record.events.iterations:
            return found
        number = self._iteration(step)[0]
        return [one for one in found if self._iteration(one.life.born)[0] == number]

    def _whereabouts(self, found: list[Appearance], step: int) -> Whereabouts | None:
        if not found:
            return None
        best = min(found, key=lambda appearance: appearance.life.claim(step))
        route, side = self._appearances.route(best), int(self.record.side[best.row])
        return Whereabouts(best.life.standing(step), best.life, route, side)

    def _locate_node(self, board: Board, step: int, name: NodeName) -> Whereabouts | None:
        found = self._appearances.all([board])[board]
        found = found if name.step else self._nearby(found, step)
        named = [one for one in found if self._appearances.answers_to(one, name)]
        # Of an algorithm's several goes at one path, the latest is the one on show.
        made = [one for one in named if one.life.born <= step]
        return self._whereabouts([max(made, key=lambda one: one.row)] if made else named, step)

    def _locate_board(self, board: Board, step: int) -> Whereabouts:
        found = self._nearby(self._appearances.all([board], duplicates=False)[board], step)
        return self._whereabouts(found, step) or Whereabouts("unreached")

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        found = self._appearances.all(boards, duplicates=False)
        lives = ([one.life for one in self._nearby(found[board], step)] for board in boards)
        return [
            min(some, key=lambda life: life.claim(step)).standing(step) if some else "unreached"
            for some in lives
        ]

    def next_on_path(self, moves: str, step: int) -> int | None:
        holders = self._appearances.queued(self.puzzle.start.walk(moves)).values()
        taken = (holder.life.taken for some in holders for holder in some)
        return min((when for when in taken if when and when > step), default=None)

    # The run as a whole

    @cached_property
    def _rises(self) -> tuple[Array, Array]:
        """The steps that reach a new level, and those levels."""
        record = self.record
        if record.events.iterations:
            first_steps, bounds = zip(*record.events.iterations, strict=True)
            return np.array(first_steps), np.array(bounds)
        levels = self._levels(record.steps.node[1:])
        best = np.maximum.accumulate(levels if self.options.g_weight else -levels)
        rising = np.concatenate([[0], np.flatnonzero(np.diff(best)) + 1])
        return rising + 1, levels[rising]

    def _levels(self, rows: Array) -> Array:
        levels: Array = (self.record.depth if self.options.kind.level_name == "depth" else self.record.f)[
            rows
        ]
        return levels

    def next_level(self, step: int) -> int | None:
        steps = self._rises[0]
        index = np.searchsorted(steps, step, side="right")
        return int(steps[index]) if index < len(steps) else None

    def _timeline(self) -> Timeline:
        record, steps = self.record, self.timeline_steps()
        rows = np.maximum(record.steps.node[steps], 0)
        frontier, visited = record.steps.frontier[steps], record.steps.visited[steps]
        if record.events.iterations:
            levels = [self._iteration(step)[2] for step in steps]
        else:
            levels = list(map(whole, self._levels(rows).tolist()))
        # With nothing to look up but its own path, a depth-first search holds only that.
        remembers = self.options.duplicate_rule not in ("keep", "path")
        by_path = not remembers and self.options.kind.discipline in ("depth-first", "deepening")
        held = frontier + (record.depth[rows] + 1 if by_path else visited)
        stride = 1 + len(self._rises[0]) // len(steps)
        rises = zip(
            self._rises[0][::stride].tolist(), map(whole, self._rises[1][::stride].tolist()), strict=True
        )
        sampled = len(steps) <= self.steps
        return Timeline(
            steps, frontier.tolist(), visited.tolist(), levels, held.tolist(), sampled, list(rises)
        )

    def _extent(self) -> tuple[int, int]:
        return int(self.record.g.max()), max(ceil(self.record.h.max()), 0)

    @cached_property
    def _bins(self) -> Array:
        """Each row's place on the map."""
        g_binning, h_binning = self._binning
        heights = np.maximum(self.record.h, 0).astype(np.int32) >> h_binning
        bins: Array = ((self.record.g >> g_binning) * _MAP_BINS + heights).astype(np.uint16)
        return bins

    @property
    def _binning(self) -> list[int]:
        return [(most // _MAP_BINS).bit_length() for most in self.extent]

    def census(self, step: int) -> Census:
        record, taken = self.record, self.record.steps.node[1 : step + 1]
        if record.steps.visited[step] < step:
            taken = taken[record.dropped[taken] > step]
        visited, frontier = (
            np.bincount(self._bins[rows], minlength=_MAP_BINS**2).reshape(_MAP_BINS, _MAP_BINS)
            for rows in (taken, record.waiting(step))
        )
        return Census(visited, frontier, *self._binning)

    def taken_tiles(self, first: int, last: int) -> Array:
        return self.record.tiles(self.record.steps.node[first : last + 1])

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        record, steps = self.record, self.record.steps
        for start in range(first, last + 1, _RECORD_CHUNK):
            span = slice(start, min(start + _RECORD_CHUNK, last + 1))
            rows = steps.node[span]
            parents = record.taken[np.maximum(record.parent[rows], 0)]
            columns = (record.move[rows], parents, record.g[rows], record.h[rows], record.f[rows])
            columns += (steps.frontier[span], steps.visited[span], steps.generated[span])  # type: ignore[assignment]
            values = zip(record.boards(rows), *(column.tolist() for column in columns), strict=True)
            for step, (board, move, parent, g, h, f, *totals) in enumerate(values, start):
                if record.events.iterations:
                    number, _, bound = self._iteration(step)
                    totals = [number, bound, totals[1]]
                way = (_LETTERS[move], parent) if _LETTERS[move] else (None, None)
                yield step, board, *way, g, self.shown_h(whole(h)), whole(f), *totals
