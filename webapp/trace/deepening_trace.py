"""Any step of IDA* or IDDFS, replayed from the nearest checkpoint."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from webapp.puzzle.board import MOVES, OPPOSITE, Board, exits
from webapp.search.deepening_search import LOG_LENGTH, DeepeningSearch, Position, unpack
from webapp.search.encoding import child_moves
from webapp.search.kernels import deepening_loop as loop
from webapp.search.kernels.jit import Array
from webapp.search.options import tenths
from webapp.trace import sightings
from webapp.trace.base import Trace, match_states
from webapp.trace.frame import (
    Census,
    Child,
    Deepening,
    Fate,
    Frame,
    Listing,
    Node,
    Paging,
    Standing,
    Summary,
    Timeline,
    Tree,
    Twig,
    Whereabouts,
)

_WHOLE_TREE_STEPS, _EARLY_TREE_STEPS = 28, 14
_RECENT_STEPS = LOG_LENGTH // 2


class DeepeningTrace(Trace):
    columns = (*Trace.columns, "iteration", "bound", "visited")

    def __init__(self, search: DeepeningSearch) -> None:
        super().__init__(search)
        self._search = search
        self._latest: Position | None = None
        self._sightings: dict[str, sightings.Sightings] = {}

    @property
    def steps(self) -> int:
        return self._search.steps

    @property
    def running(self) -> bool:
        return not self._search.ended

    @property
    def nbytes(self) -> int:
        return self._search.nbytes

    def _at(self, step: int) -> Position:
        """The parts of one page all ask for the same step."""
        position = self._latest
        if position is None or position.step != step:
            position = self._latest = self._search.replay(step, _RECENT_STEPS)
        return position

    def _listed(self, states: Array, tags: Array) -> list[Node]:
        rows = zip(self.encoding.decode(states), map(unpack, tags.tolist()), strict=True)
        return [self.node(board, g, h, move) for board, (g, h, _, move) in rows]

    def _pending(self, position: Position) -> tuple[Array, Array]:
        """The frontier's states and tags, the next first. A goal past the bound is no part of it."""
        tags = position.pending
        within = np.flatnonzero(tags < position.iteration.sweep.ceiling)[::-1]
        return position.cursor.states[within], tags[within]

    def _generated(self, position: Position) -> int:
        """All children previewed, less those along the path that are still to be tried."""
        found, targets, order = position.path_found, exits(self.puzzle.shape), self.options.order
        blank, last, untried = self.puzzle.start.blank, "", 0
        for move in position.route if found is None else found:
            siblings = child_moves(targets[blank], last, order)
            untried += len(siblings) - 1 - siblings.index(move)
            blank, last = targets[blank][move], move
        if found is None:
            untried += len(child_moves(targets[blank], last, order))
        return 1 + int(position.cursor.totals[loop.PREVIEWED]) - untried

    def _summary(self) -> Summary:
        search = self._search
        position = search.replay(self.steps)
        totals = position.cursor.totals
        return Summary(
            moves=position.path_found,
            steps=position.step,
            expanded=position.step - bool(totals[loop.FOUND] == loop.GOAL_ENTERED),
            generated=self._generated(position),
            peak_frontier=int(totals[loop.PEAK]),
            seconds=search.seconds,
            last_f=tenths(position.iteration.bound),
        )

    def _frame(self, step: int, paging: Paging) -> Frame:
        position = self._at(step)
        iteration, route = position.iteration, position.route
        states, tags = self._pending(position)
        offset = paging.clamp(paging.frontier, len(tags))
        page = slice(offset, offset + paging.length)
        frontier = Listing(len(tags), offset, self._listed(states[page], tags[page]))
        size = step - iteration.first_step + 1
        offset = paging.clamp(paging.visited, size)
        visited = Listing(size, offset, self._entered(position, offset, min(paging.length, size - offset)))
        recent = self._entered(position, 0, min(size, 2))
        next_bound = position.next_bound
        deepening = Deepening(
            iteration.number,
            tenths(iteration.bound),
            None if next_bound is None else tenths(next_bound),
            route,
            iteration.first_step,
            recent[1].g + 1 - recent[0].g if size > 1 else 0,
        )
        if not step:
            return Frame(0, None, [], frontier, visited, 0, 1, deepening=deepening)
        node = recent[0]
        is_goal = node.board == self.puzzle.goal
        children = (
            [] if is_goal else [Child(child, self._fate(child, position)) for child in self.offspring(node)]
        )
        generated = self._generated(position)
        return Frame(
            step, node, children, frontier, visited, step - is_goal, generated, is_goal, deepening=deepening
        )

    def _fate(self, child: Node, position: Position) -> Fate:
        if self.options.goal_test == "generate" and child.board == self.puzzle.goal:
            return "goal"
        return "new" if child.f <= tenths(position.iteration.bound) else "cutoff"

    def _entered(self, position: Position, skip: int, count: int) -> list[Node]:
        """Nodes of this iteration, newest first."""
        newest = position.step - skip
        if skip + count > _RECENT_STEPS:
            position = self._search.replay(newest, count)
        entries = (newest - np.arange(count)) % LOG_LENGTH
        return self._listed(position.log.states[entries], position.log.tags[entries])

    def _sighted(self, moves: str) -> sightings.Sightings:
        if moves not in self._sightings:
            self._sightings[moves] = sightings.Sightings(self._search, moves)
        return self._sightings[moves]

    def marks_are_exact(self, step: int) -> bool:
        return sightings.is_short(self._search, self._search.iteration_at(step))

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        position, sighted = self._at(step), self._sighted(moves)
        seen = sighted.during(position.iteration)
        marks: dict[Board, Standing] = dict.fromkeys(
            self.encoding.decode(self._pending(position)[0]), "frontier"
        )
        marks |= dict.fromkeys((sighted.boards[i] for i in np.unique(seen[seen[:, 0] <= step, 1])), "visited")
        if step:
            marks[self._entered(position, 0, 1)[0].board] = "current"
        return [marks.get(board, "unreached") for board in boards]

    def next_on_path(self, moves: str, step: int) -> int | None:
        iteration = self._search.iteration_at(step)
        steps = self._sighted(moves).during(iteration)[:, 0]
        later = steps[steps > step]
        return int(later.min()) if len(later) else self.next_level(step)

    def next_level(self, step: int) -> int | None:
        starts = (iteration.first_step for iteration in self._search.iterations)
        return next((start for start in starts if step < start <= self.steps), None)

    def locate(self, board: Board, step: int) -> Whereabouts:
        position = self._at(step)
        line, route = position.line[:, 0].tolist(), position.route
        on_path = list(self.puzzle.start.walk(route)) if step else []
        first = max(position.iteration.first_step, step - sightings.window(self._search))
        entry = line[len(on_path) - 1 - on_path[::-1].index(board)] if board in on_path else None
        if entry := entry or self._last_entry(board, first, step):
            there = self._search.replay(entry)
            parent = int(there.line[-2, 0]) if there.route else 0
            return Whereabouts("current" if entry == step else "visited", there.route, parent, entry)
        for node in self._listed(*self._pending(position)):
            if node.board == board:
                return Whereabouts(
                    "frontier", route[: node.g - 1] + node.move, line[node.g - 1] if step else 0
                )
        for child in self.offspring(self._entered(position, 0, 1)[0]) if step else []:
            if child.board == board and on_path[-1] != self.puzzle.goal:
                return Whereabouts("cutoff", route + child.move, step)
        return Whereabouts(
            "unreached", searched_from=first if first > position.iteration.first_step else None
        )

    def _last_entry(self, board: Board, first: int, last: int) -> int | None:
        wanted, entry = self.heuristic.encode(self.encoding, [board]), None
        for start, states, _ in self._search.entered(first, last):
            hits = np.flatnonzero(match_states(states, wanted) >= 0)
            entry = start + int(hits[-1]) if len(hits) else entry
        return entry

    def _timeline(self) -> Timeline:
        search, steps = self._search, self.timeline_steps()
        if steps[-1] <= sightings.window(search):
            positions = search.tour(steps)
        else:
            positions = (search.restore(search.checkpoint_before(step + 1)) for step in steps)
        frontier, depths = zip(*((len(p.pending), len(p.line)) for p in positions), strict=True)
        iterations = [search.iteration_at(step) for step in steps]
        visited = [step - iteration.first_step + 1 for step, iteration in zip(steps, iterations, strict=True)]
        bounds = [tenths(iteration.bound) for iteration in iterations]
        held = [pending + depth for pending, depth in zip(frontier, depths, strict=True)]
        rises = [(iteration.first_step, tenths(iteration.bound)) for iteration in search.iterations]
        return Timeline(steps, list(frontier), visited, bounds, held, len(steps) <= steps[-1], rises)

    def _extent(self) -> tuple[int, int]:
        search = self._search
        before = search.iteration_at(self.steps).first_step - 1
        censuses = [self._census(position) for position in (search.replay(self.steps), search.replay(before))]
        reach = [
            ((np.argwhere(c.visited + c.frontier).max(axis=0, initial=0) + 1) << [c.g_binning, c.h_binning])
            - 1
            for c in censuses
        ]
        g, h = np.max(reach, axis=0).tolist()
        return g, h

    def census(self, step: int) -> Census:
        return self._census(self._at(step))

    def _census(self, position: Position) -> Census:
        sweep, visited = position.iteration.sweep, position.cursor.tally.reshape(-1, loop.TALLY_SIDE)
        frontier = np.zeros_like(visited)
        for g, h, *_ in map(unpack, self._pending(position)[1].tolist()):
            frontier[g >> sweep.g_binning, h >> sweep.h_binning] += 1
        return Census(visited, frontier, sweep.g_binning, sweep.h_binning)

    def tree_horizon(self, step: int) -> int | None:
        iteration = self._search.iteration_at(step)
        before, last = iteration.first_step - 1, self._search.last_step(iteration)
        if last - before <= _WHOLE_TREE_STEPS:
            return last
        return before + _EARLY_TREE_STEPS if step <= before + _EARLY_TREE_STEPS else None

    def tree(self, step: int) -> Tree:
        now = self._at(step)

        def lineage() -> Iterator[Twig]:
            line, board = now.line.tolist(), self.puzzle.start.after(now.route)
            for depth in range(len(line) - 1, -1, -1):
                entry, (g, h, _, move) = line[depth][0], unpack(line[depth][1])
                yield Twig(
                    self.node(board, g, h, move), line[depth - 1][0] if depth else 0, entry, step - entry
                )
                board = board.slide(OPPOSITE[move]) if move else board

        def children(parent: Twig, taken: int) -> list[Twig]:
            if parent.node.board == self.puzzle.goal:
                return []
            last = taken + parent.below
            position = now if last == step else self._search.replay(last)
            entries = position.cursor.trail.reshape(-1, 4, 2)[parent.node.g + 1, :, 0].tolist()
            ends = sorted([entry for entry in entries if entry > taken] + [last + 1])
            twigs = []
            for child in self.offspring(parent.node):
                entry, fate = entries[MOVES.index(child.move)], self._fate(child, now)
                if entry > taken:
                    twigs.append(Twig(child, taken, entry, ends[ends.index(entry) + 1] - entry - 1))
                else:
                    twigs.append(Twig(child, taken, None, 0, None, fate == "cutoff", fate == "goal"))
            return twigs

        return Tree(step - now.iteration.first_step + 1, lineage(), children)

    def taken_tiles(self, first: int, last: int) -> Array:
        return np.concatenate(
            [self.encoding.tiles(states) for _, states, _ in self._search.entered(first, last)]
        )

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        line = self._search.replay(first).line[:, 0].tolist()
        for start, states, tags in self._search.entered(first, last):
            iteration = self._search.iteration_at(start)
            number, bound, before = iteration.number, tenths(iteration.bound), iteration.first_step - 1
            for step, (board, g, h, f, move) in enumerate(self._listed(states, tags), start):
                line[g:] = [step]
                yield (
                    step,
                    board,
                    move or None,
                    line[g - 1] if g else None,
                    g,
                    h,
                    f,
                    number,
                    bound,
                    step - before,
                )
