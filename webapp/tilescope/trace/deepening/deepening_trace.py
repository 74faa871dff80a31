"""Shows any step of IDA* or IDDFS by replaying it from the nearest checkpoint."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from tilescope.puzzle.board import MOVES, OPPOSITE, Board, child_moves, neighbours
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.deepening_search import LOG_LENGTH, DeepeningSearch, Position, unpack
from tilescope.searches.kernels import deepening_loop as loop
from tilescope.searches.record.record import Iteration
from tilescope.searches.values import tenths
from tilescope.trace.base import Trace
from tilescope.trace.deepening.ida_visits import IdaVisits, entry_step
from tilescope.trace.frame import (
    Census,
    Deepening,
    Frame,
    FrameChild,
    FrameNode,
    Listing,
    NamedList,
    Paging,
    Summary,
    Timeline,
)
from tilescope.trace.node_status import Life, NodeName, NodeStatus, Standing, child_name

_RECENT_STEPS = LOG_LENGTH // 2
_VISITS_KEPT = 24
_PATIENCE_SECONDS = 0.4
_REPLAYED_INTERVALS = 4
"""This many stretches between checkpoints can be replayed while a user waits."""


def _visits(search: DeepeningSearch, path: tuple[Board, ...], iteration_number: int) -> IdaVisits:
    return IdaVisits(search, search.iterations[iteration_number - 1], path)


class DeepeningTrace(Trace):
    def __init__(self, search: DeepeningSearch) -> None:
        super().__init__(search.puzzle, search.options, search.heuristic)
        self.search, self.encoding = search, search.encoding
        self._latest: Position | None = None
        self._visits = lru_cache(_VISITS_KEPT)(partial(_visits, search))
        self._path = lru_cache(2)(lambda moves: tuple(search.puzzle.start.walk(moves)))

    @property
    def steps(self) -> int:
        return self.search.steps

    @property
    def running(self) -> bool:
        return not self.search.ended

    @property
    def nbytes(self) -> int:
        return self.search.nbytes

    def iteration_at(self, step: int) -> Iteration:
        number, bound, first_step, _ = self.search.iteration_at(step)
        return Iteration(number, first_step, tenths(bound))

    def _at(self, step: int) -> Position:
        """Replay the search to a step, and keep the result, as all parts of a page ask for that step."""
        position = self._latest
        if position is None or position.step != step:
            position = self._latest = self.search.replay(step, _RECENT_STEPS)
        return position

    def _listed(self, states: Array, tags: Array, name: Callable[[int, int, str], str]) -> list[FrameNode]:
        """Turn states and tags into nodes. `name` is given a node's place in the list, its g and its move."""
        rows = enumerate(zip(self.encoding.decode(states), map(unpack, tags.tolist()), strict=True))
        return [
            FrameNode(board, g, self.shown_h(h), tenths(f), move, g, name(place, g, move))
            for place, (board, (g, h, f, move)) in rows
        ]

    def _waiting(self, position: Position, states: Array, tags: Array) -> list[FrameNode]:
        line = position.line[:, 0].tolist()
        return self._listed(states, tags, lambda _, g, move: child_name(line[g - 1], move))

    def _pending(self, position: Position) -> tuple[Array, Array]:
        """Give the frontier's states and tags, the next first. A goal past the bound is no part of it."""
        tags = position.pending
        within = np.flatnonzero(tags < position.iteration.sweep.ceiling)[::-1]
        return position.cursor.states[within], tags[within]

    def _generated(self, position: Position) -> int:
        found = position.path_found
        untried = self._untried(position.route if found is None else found, found is not None)
        return 1 + int(position.cursor.totals[loop.PREVIEWED]) - untried

    def _summary(self) -> Summary:
        search = self.search
        position = search.replay(self.steps)
        totals = position.cursor.totals
        return Summary(
            moves=position.path_found,
            steps=position.step,
            expanded=position.step - bool(totals[loop.FOUND] == loop.GOAL_ENTERED),
            generated=self._generated(position),
            max_frontier=int(totals[loop.PEAK]),
            max_depth=self._max_depth(position),
            seconds=search.seconds,
            last_f=tenths(position.iteration.bound),
            cost=self.cost_of(position.path_found),
        )

    def _max_depth(self, position: Position) -> int:
        """Give the depth of the deepest node made. The last node's children were never made."""
        depth = len(position.path_found or position.route)
        return depth if position.step <= 1 else max(depth, self.search.deepest_entered(position.step - 1) + 1)

    def _frame(self, step: int, paging: Paging) -> Frame:
        position = self._at(step)
        iteration, route = position.iteration, position.route
        states, tags = self._pending(position)
        offset = paging.clamp(paging.frontier, len(tags))
        page = slice(offset, offset + paging.length)
        frontier = Listing(len(tags), offset, self._waiting(position, states[page], tags[page]))
        size = step - iteration.first_step + 1
        offset = paging.clamp(paging.visited, size)
        visited = Listing(size, offset, self._entered(position, offset, min(paging.length, size - offset)))
        recent = (
            visited.items if not offset and paging.length > 1 else self._entered(position, 0, min(size, 2))
        )
        next_bound = position.next_bound
        deepening = Deepening(
            iteration.number,
            tenths(iteration.bound),
            None if next_bound is None else tenths(next_bound),
            route,
            iteration.first_step,
            recent[1].g + 1 - recent[0].g if size > 1 else 0,
        )
        lists = list(
            map(NamedList, self.options.algorithm_row.lists, ("frontier", "visited"), (frontier, visited))
        )
        frame = Frame(step, None, [], frontier, visited, lists, 0, 1, deepening=deepening)
        if not step:
            return frame
        node = recent[0]
        is_goal = node.board == self.puzzle.goal
        children = [] if is_goal else [self._child(child, position) for child in self.offspring(node)]
        return frame._replace(
            node=node,
            children=children,
            expanded=step - is_goal,
            generated=self._generated(position),
            is_goal=is_goal,
        )

    def _child(self, node: FrameNode, position: Position) -> FrameChild:
        within = node.f <= tenths(position.iteration.bound)
        if self._is_early_goal(node.board):
            return FrameChild(node, "goal", None, "frontier" if within else "goal")
        return FrameChild(node, "new") if within else FrameChild(node, "cutoff", None, "cutoff")

    def _entered(self, position: Position, skip: int, count: int) -> list[FrameNode]:
        """List `count` of the nodes that this iteration has entered, newest first, after skipping some."""
        newest = position.step - skip
        if skip + count > _RECENT_STEPS:
            position = self.search.replay(newest, count)
        entries = (newest - np.arange(count)) % len(position.log.tags)
        log = position.log
        return self._listed(log.states[entries], log.tags[entries], lambda age, *_: str(newest - age))

    def _visits_of(self, path: Iterable[Board], position: Position) -> IdaVisits:
        return self._visits(tuple(path), position.iteration.number)

    def can_place(self, path: Iterable[Board], step: int) -> bool:
        position = self._at(step)
        return self._visits_of(path, position).catch_up(position, _PATIENCE_SECONDS)

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        position = self._at(step)
        sighted = self._visits_of(self._path(moves), position)
        entered = sighted.entered_by(position) if step else set()
        waiting = set(self.encoding.decode(self._pending(position)[0]))
        current = self._entered(position, 0, 1)[0].board if step else None
        expanded = {board.tiles for board in entered - {self.puzzle.goal}}

        def standing(board: Board) -> Standing:
            if board in entered:
                return "current" if board == current else "visited"
            if board in waiting:
                return "frontier"
            if expanded.isdisjoint(neighbours(board.tiles, board.shape)):
                return "unreached"
            return "goal" if self._is_early_goal(board) else "cutoff"

        return list(map(standing, boards))

    def _is_early_goal(self, board: Board) -> bool:
        return self.options.goal_test == "generate" and board == self.puzzle.goal

    def next_on_path(self, moves: str, step: int) -> int | None:
        if not step:
            return self.next_level(step)
        position = self._at(step)
        route = self._visits_of(self._path(moves), position).next_route_to_path(position)
        return self.next_level(step) if route is None else self._entry(route, position)

    def next_level(self, step: int) -> int | None:
        starts = (iteration.first_step for iteration in self.search.iterations)
        return next((start for start in starts if step < start <= self.steps), None)

    def _locate_node(self, board: Board, step: int, name: NodeName) -> NodeStatus | None:
        if name.side or (name.step or 0) > self.steps:
            return None
        anchor = self.search.replay(name.step) if name.step else self._at(step)
        route, iteration = anchor.route + name.moves if name.step else name.moves, anchor.iteration
        if not self._is_route_to(board, route):
            return None
        taken = self._entry(route, anchor)
        born = (
            self._entry(route[:-1], anchor) if route else iteration.first_step if iteration.number > 1 else 0
        )
        if born is None:
            return None
        if self.options.f(len(route), self.heuristic(board)) > tenths(iteration.bound):
            life = Life(born, None, born, "goal" if self._is_early_goal(board) else "cutoff")
        else:
            following = self.search.iterations[iteration.number : iteration.number + 1]
            forgotten = following[0].first_step if following else None
            life = Life(born, taken, forgotten, "forgotten")
        return NodeStatus(life.standing(step), life, route)

    def _is_route_to(self, board: Board, route: str) -> bool:
        """Say whether these moves can be made in turn, and end on this board."""
        ways, here, last = child_moves(self.puzzle.shape, MOVES, "skip"), self.puzzle.start, ""
        for move in route:
            if move not in ways[here.blank][last] or here == self.puzzle.goal:
                return False
            here, last = here.slide(move), move
        return here == board

    def _entry(self, route: str, near: Position) -> int | None:
        """Find the step at which this position's iteration enters the node of a route, if it does."""
        if near.step and near.route.startswith(route):
            return int(near.line[len(route), 0])
        return entry_step(self.search, near.iteration, route)

    def _locate_board(self, board: Board, step: int) -> NodeStatus:
        name = self._latest_node(board, self._at(step))
        return (name and self._locate_node(board, step, name)) or NodeStatus("unreached")

    def _latest_node(self, board: Board, position: Position) -> NodeName | None:
        """Name the board's last entry in this iteration, else its waiting node, else its last cut-off."""

        def last_entry(near: Board) -> int | None:
            route = self._visits_of([board], position).latest_route(near, position) if position.step else None
            return None if route is None else self._entry(route, position)

        if entry := last_entry(board):
            return NodeName(entry, "")
        for node in self._waiting(position, *self._pending(position)):
            if node.board == board:
                return NodeName.read(node.name)
        parents = {OPPOSITE[move]: board.slide(move) for move in board.exits}
        entries = {move: last_entry(parent) for move, parent in parents.items() if parent != self.puzzle.goal}
        return max((NodeName(entry, move) for move, entry in entries.items() if entry), default=None)

    def _timeline(self) -> Timeline:
        search, steps = self.search, self.timeline_steps()
        if steps[-1] <= _REPLAYED_INTERVALS * search.first_interval:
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
        search = self.search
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

    def taken_tiles(self, first: int, last: int) -> Array:
        return np.concatenate(
            [self.encoding.tiles(states) for _, states, _ in self.search.entered(first, last)]
        )

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        line = self.search.replay(first).line[:, 0].tolist()
        for start, states, tags in self.search.entered(first, last):
            iteration = self.search.iteration_at(start)
            number, bound, before = iteration.number, tenths(iteration.bound), iteration.first_step - 1
            for step, (board, g, h, f, move, *_) in enumerate(
                self._listed(states, tags, lambda *_: ""), start
            ):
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
