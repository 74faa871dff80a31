"""Finds when a depth-first search, which remembers nothing, entered a path's boards and their neighbours.

An iteration enters its nodes in the dictionary order of their routes. So it is enough to know the routes that
lead to a board: one has been entered if it comes no later than the current route. A board's own h caps the g
at which it can be entered, and few routes reach it in so few moves. That is a far smaller search than the
iteration.
"""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from time import monotonic

import numpy as np

from tilescope.puzzle.board import Board, Puzzle
from tilescope.searches.compiled.deepening_search import CompiledIteration, DeepeningSearch, Position
from tilescope.searches.heuristics import load_heuristic
from tilescope.solvers.bounds import least_moves
from tilescope.trace.deepening.route_finder import RouteFinder, deepest_by_h, ranked, unranked
from tilescope.work import Work, finish

_TRIAL_STEPS = 200_000
"""An iteration is looked through with no guide for this many steps. Only a longer one is worth a guide."""
_MOST_PATTERN_CELLS = 16
"""On boards up to this size, the pattern tables for any target are built in a moment."""


class IdaVisits:
    """This serves one iteration. It looks only as far as it is asked to, and goes on from there next time."""

    def __init__(self, search: DeepeningSearch, iteration_number: int, path: Sequence[Board]) -> None:
        iteration = search.iterations[iteration_number - 1]
        self._search, self._iteration, self._path = search, iteration, path
        self.neighbours = {board: list(map(board.slide, board.exits)) for board in path}
        boards = list(dict.fromkeys(chain(path, *self.neighbours.values())))
        tables = search.tables
        self._states = tables.encode(tables.encoding(wide=True), boards)
        self._routes: dict[Board, list[bytes]] = {board: [] for board in boards}
        """These ranked routes, in order, are known so far to lead to each board."""
        self._finders = [self._finder("zero", search.puzzle.goal, iteration.deepest)]
        self._tried_guides = False
        self._looked_to = iteration.first_step - 1
        self._lock = threading.Lock()

    def entered_by(self, position: Position) -> set[Board]:
        now = self._look_to(position)
        return {board for board, routes in self._routes.items() if routes and routes[0] <= now}

    def latest_route(self, board: Board, position: Position) -> str | None:
        now, routes = self._look_to(position), self._routes[board]
        entered = routes[: bisect_right(routes, now)]
        return unranked(entered[-1], self._search.options.order) if entered else None

    def next_route_to_path(self, position: Position) -> str | None:
        search = self._search
        now, end = self._ranked(position), self._look_to(search.replay(search.last_step(self._iteration)))
        later = [route for board in self._path for route in self._routes[board] if now < route <= end]
        return unranked(min(later), search.options.order) if later else None

    def catch_up(self, position: Position, seconds: float) -> bool:
        """Look for about this long at most, and say whether all is known up to the position."""
        deadline = monotonic() + seconds
        if position.step > self._looked_to and self._lock.acquire(timeout=seconds):
            try:
                for _ in self._look(position):
                    if monotonic() > deadline:
                        break
            finally:
                self._lock.release()
        return position.step <= self._looked_to

    def _ranked(self, position: Position) -> bytes:
        return ranked(position.route, self._search.options.order)

    def _look_to(self, position: Position) -> bytes:
        """Find the routes up to this position, however long it takes, and return its own ranked route."""
        while not self.catch_up(position, seconds=1):
            pass
        return self._ranked(position)

    def _look(self, position: Position) -> Work[None]:
        """Find the routes up to this position. It may be dropped after any slice with no loss of work."""
        trial_end = self._iteration.first_step + _TRIAL_STEPS
        if position.step > trial_end and not self._tried_guides:
            self._try_guides(self._search.replay(trial_end))
        for finder in self._finders:
            yield from finder.advance(self._ranked(position), list(self._routes.values()))
        self._looked_to = max(self._looked_to, position.step)

    def _try_guides(self, trial_end: Position) -> None:
        """Run a guided finder for each target up to this position, and go on with those if they pay."""
        name = "pdb" if self._search.puzzle.shape.cells <= _MOST_PATTERN_CELLS else "linear-conflict"
        finders = [self._finder(name, *target) for target in self._targets()]
        for finder in finders:
            finish(finder.advance(self._ranked(trial_end), list(self._routes.values())))
        if name == "pdb" or _guides_pay(finders):
            self._finders = finders
        self._tried_guides = True

    def _finder(self, guide_name: str, target: Board, most_moves: int) -> RouteFinder:
        guide = finish(load_heuristic(guide_name, target))
        return RouteFinder(self._search, self._iteration, self._states, guide, most_moves)

    def _targets(self) -> list[tuple[Board, int]]:
        """Choose the boards of the path to search for, each with the most moves in which it can be made.

        A board needs no search of its own if every route to it can go on along the path to a later target.
        """
        search, targets = self._search, []
        deepest, covered = deepest_by_h(search, self._iteration), -len(self._path)
        for index, board in reversed(list(enumerate(self._path))):
            nearby = [board, *self.neighbours[board]]
            itself, *beside = (int(deepest[int(search.heuristic(near))]) for near in nearby)
            most_moves = max(itself, max(beside) + 1)
            if most_moves - index > covered and most_moves >= least_moves(Puzzle(search.puzzle.start, board)):
                targets.append((board, most_moves))
                covered = most_moves - index
        return targets


def _guides_pay(finders: list[RouteFinder]) -> bool:
    """Say whether the guides pruned enough in their trial to cost less than one search with none."""
    return sum(finder.entered for finder in finders) < _TRIAL_STEPS


def entry_step(search: DeepeningSearch, iteration: CompiledIteration, route: str) -> int | None:
    """Find the step at which the iteration enters the node of a route, if it has."""
    wanted = search.tables.encode(search.encoding, [search.puzzle.start.after(route)])
    same_board = [
        start + int(offset)
        for start, states, _ in search.entered(*_stretch_of(search, iteration, route))
        for offset in np.flatnonzero((states == wanted).reshape(len(states), -1).all(axis=1))
    ]
    return next((position.step for position in search.tour(same_board) if position.route == route), None)


def _stretch_of(search: DeepeningSearch, iteration: CompiledIteration, route: str) -> tuple[int, int]:
    """Find the first and the last step between the two checkpoints whose routes lie around this one."""
    order, points, last = search.options.order, search.checkpoints, search.last_step(iteration)
    # An iteration's first checkpoint comes before its first step.
    first, end = (
        bisect_left(points, step, key=lambda p: p.step) for step in (iteration.first_step - 1, last)
    )
    key = ranked(route, order)
    after = bisect_left(points, key, first + 1, end, key=lambda p: ranked(search.restore(p).route, order))
    return points[after - 1].step + 1, points[after].step if after < end else last
