"""Shows any step of IDA* or IDDFS by replaying it from the nearest checkpoint."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from tilescope.puzzle.board import MOVES, OPPOSITE, Board, child_moves
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.deepening_search import LOG_LENGTH, DeepeningSearch, Position, unpack
from tilescope.searches.kernels import deepening_loop as loop
from tilescope.searches.record.record import Iteration
from tilescope.searches.values import Number, tenths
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
"""A replay logs this many of its last steps, which serves the first pages of the visited list."""
_VISITS_KEPT = 24
"""This is enough for a path and a board in each of a dozen iterations."""
_PATIENCE_SECONDS = 0.4
_REPLAYED_INTERVALS = 4
"""This many stretches between checkpoints can be replayed while a user waits."""


@lru_cache(maxsize=4096)
def _read_tag(tag: int) -> tuple[int, int, Number, str]:
    """Give a node's g, h, f and move. Many nodes have the same."""
    g, h, f, move = unpack(tag)
    return g, h, tenths(f), move


class DeepeningTrace(Trace):
    def __init__(self, search: DeepeningSearch) -> None:
        super().__init__(search.puzzle, search.options, search.heuristic)
        self.search, self.encoding = search, search.encoding
        self._latest: Position | None = None
        self._visits = lru_cache(_VISITS_KEPT)(partial(IdaVisits, search))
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

    def _node(self, board: Board, tag: int, name: str) -> FrameNode:
        g, h, f, move = _read_tag(tag)
        return FrameNode(board, g, self.shown_h(h), f, move, g, name)

    def _waiting(self, position: Position, states: Array, tags: Array) -> list[FrameNode]:
        """Turn some of the frontier's states and tags into nodes. Their parents are on the current path."""
        nodes, path_steps = [], position.line[:, 0].tolist()
        for board, tag in zip(self.encoding.decode(states), tags.tolist(), strict=True):
            g, _, _, move = _read_tag(tag)
            nodes.append(self._node(board, tag, child_name(path_steps[g - 1], move)))
        return nodes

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
            expanded=position.step - 1 if totals[loop.FOUND] == loop.GOAL_ENTERED else position.step,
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
        frontier, visited = self._frontier(position, paging), self._visited(position, paging)
        keys, listings = ("frontier", "visited"), (frontier, visited)
        lists = list(map(NamedList, self.options.algorithm_row.lists, keys, listings))
        deepening = self._deepening(position)
        if not step:
            return Frame(step, None, [], frontier, visited, lists, 0, 1, deepening=deepening)
        (node,) = self._entered(position, 0, 1)
        is_goal = node.board == self.puzzle.goal
        children = [] if is_goal else [self._child(child, deepening.bound) for child in self.offspring(node)]
        expanded, generated = step - 1 if is_goal else step, self._generated(position)
        return Frame(
            step, node, children, frontier, visited, lists, expanded, generated, is_goal, deepening=deepening
        )

    def _frontier(self, position: Position, paging: Paging) -> Listing:
        states, tags = self._pending(position)
        offset = paging.clamp(paging.frontier, len(tags))
        page = slice(offset, offset + paging.length)
        return Listing(len(tags), offset, self._waiting(position, states[page], tags[page]))

    def _visited(self, position: Position, paging: Paging) -> Listing:
        size = position.step - position.iteration.first_step + 1
        offset = paging.clamp(paging.visited, size)
        return Listing(size, offset, self._entered(position, offset, min(paging.length, size - offset)))

    def _deepening(self, position: Position) -> Deepening:
        (number, bound, first_step, _), route, backtracked = position.iteration, position.route, 0
        if position.step > first_step:
            (before,) = self._entered(position, 1, 1)
            backtracked = before.depth + 1 - len(route)
        next_bound = None if position.next_bound is None else tenths(position.next_bound)
        return Deepening(number, tenths(bound), next_bound, route, first_step, backtracked)

    def _child(self, node: FrameNode, bound: Number) -> FrameChild:
        within = node.f <= bound
        if self._is_early_goal(node.board):
            return FrameChild(node, "goal", None, "frontier" if within else "goal")
        return FrameChild(node, "new") if within else FrameChild(node, "cutoff", None, "cutoff")

    def _entered(self, position: Position, skip: int, count: int) -> list[FrameNode]:
        """List `count` of the nodes that this iteration has entered, newest first, after skipping some."""
        newest = position.step - skip
        if skip + count > _RECENT_STEPS:
            position = self.search.replay(newest, count)
        log, steps = position.log, range(newest, newest - count, -1)
        entries = np.array([step % len(log.tags) for step in steps], int)
        boards, tags = self.encoding.decode(log.states[entries]), log.tags[entries].tolist()
        return list(map(self._node, boards, tags, map(str, steps)))

    def _visits_of(self, path: Iterable[Board], position: Position) -> IdaVisits:
        return self._visits(position.iteration.number, tuple(path))

    def can_place(self, path: Iterable[Board], step: int) -> bool:
        position = self._at(step)
        return self._visits_of(path, position).catch_up(position, _PATIENCE_SECONDS)

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        position = self._at(step)
        visits = self._visits_of(self._path(moves), position)
        entered = visits.entered_by(position) if step else set()
        waiting = set(self.encoding.decode(self._pending(position)[0]))
        current = self._entered(position, 0, 1)[0].board if step else None
        expanded = entered - {self.puzzle.goal}

        def standing(board: Board) -> Standing:
            if board in entered:
                return "current" if board == current else "visited"
            if board in waiting:
                return "frontier"
            if expanded.isdisjoint(visits.neighbours[board]):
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

    def locate(self, board: Board, step: int, name: NodeName | None = None) -> NodeStatus:
        status = self._named(board, step, name) if name else None
        if status is None and (latest := self._latest_node(board, self._at(step))):
            status = self._named(board, step, latest)
        return status or NodeStatus("unreached")

    def _named(self, board: Board, step: int, name: NodeName) -> NodeStatus | None:
        """Tell how the node of this name stands, if there is one and it holds this board."""
        if name.side or (name.step or 0) > self.steps:
            return None
        near = self.search.replay(name.step) if name.step else self._at(step)
        route = near.route + name.moves if name.step else name.moves
        if not self._is_route_to(board, route):
            return None
        number, bound, first_step, _ = near.iteration
        root_born = first_step if number > 1 else 0
        born = self._entry(route[:-1], near) if route else root_born
        if born is None:
            return None
        if self.options.f(len(route), self.heuristic(board)) > tenths(bound):
            life = Life(born, None, born, "goal" if self._is_early_goal(board) else "cutoff")
        else:
            later = self.search.iterations[number:]
            life = Life(born, self._entry(route, near), later[0].first_step if later else None, "forgotten")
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
        search, steps = self.search, self._timeline_steps()
        if steps[-1] <= _REPLAYED_INTERVALS * search.first_interval:
            positions = search.tour(steps)
        else:  # The nearest checkpoint stands in for each step.
            positions = (search.restore(search.checkpoint_before(step + 1)) for step in steps)
        frontier, depths = zip(*((len(p.pending), len(p.line)) for p in positions), strict=True)
        iterations = [search.iteration_at(step) for step in steps]
        visited = [step - iteration.first_step + 1 for step, iteration in zip(steps, iterations, strict=True)]
        bounds = [tenths(iteration.bound) for iteration in iterations]
        held = [pending + depth for pending, depth in zip(frontier, depths, strict=True)]
        rises = [(iteration.first_step, tenths(iteration.bound)) for iteration in search.iterations]
        return Timeline(steps, list(frontier), visited, bounds, held, rises)

    def _extent(self) -> tuple[int, int]:
        # The last iteration may have only begun, so the one before it counts too.
        ends = self.steps, self.search.iteration_at(self.steps).first_step - 1
        gs, hs = zip(*(self._census(self.search.replay(end)).ceilings for end in ends), strict=True)
        return max(gs) - 1, max(hs) - 1

    def census(self, step: int) -> Census:
        return self._census(self._at(step))

    def _census(self, position: Position) -> Census:
        sweep, visited = position.iteration.sweep, position.cursor.tally.reshape(-1, loop.TALLY_SIDE)
        frontier = np.zeros_like(visited)
        for g, h, _, _ in map(_read_tag, self._pending(position)[1].tolist()):
            frontier[g >> sweep.g_binning, h >> sweep.h_binning] += 1
        return Census(visited, frontier, sweep.g_binning, sweep.h_binning)

    def taken_tiles(self, first: int, last: int) -> Array:
        chunks = self.search.entered(first, last)
        return np.concatenate([self.encoding.tiles(states) for _, states, _ in chunks])

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        path_steps = self.search.replay(first).line[:, 0].tolist()
        for start, states, tags in self.search.entered(first, last):
            number, first_step, bound = self.iteration_at(start)
            nodes = zip(self.encoding.decode(states), map(_read_tag, tags.tolist()), strict=True)
            for step, (board, (g, h, f, move)) in enumerate(nodes, start):
                path_steps[g:] = [step]
                way = (move, path_steps[g - 1]) if g else (None, None)
                yield step, board, *way, g, self.shown_h(h), f, number, bound, step - first_step + 1
