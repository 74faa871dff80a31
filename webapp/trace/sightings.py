"""When a depth-first search, which remembers nothing, entered the boards of a path.

A short iteration is replayed whole. In a long one only the stretches are replayed that can hold the
path's own nodes: the search visits routes in dictionary order, so the checkpoints can be bisected.
"""

from bisect import bisect_left
from functools import cache

import numpy as np

from webapp.search.deepening_search import DeepeningSearch, Iteration
from webapp.search.kernels import scans
from webapp.search.kernels.jit import Array

_WHOLE_INTERVALS = 4


class Sightings:
    def __init__(self, search: DeepeningSearch, moves: str) -> None:
        self._search, self.moves = search, moves
        boards = list(search.puzzle.start.walk(moves))
        self.boards = list(
            dict.fromkeys([*boards, *(board.slide(move) for board in boards for move in board.exits)])
        )
        """Those of the path, then their neighbours."""
        self._states = search.heuristic.tables.encode(search.encoding, self.boards)
        g_weight, h_weight = search.options.g_weight, search.options.h_weight
        self._f = [g * g_weight + search.heuristic(board) * h_weight for g, board in enumerate(boards)]
        self._in_stretch = cache(self._scan)
        self._complete: dict[int, Array] = {}

    def during(self, iteration: Iteration) -> Array:
        """A row for each sighting: the step, and the board's index."""
        if iteration.number in self._complete:
            return self._complete[iteration.number]
        over = self._search.ended or iteration.number < len(self._search.iterations)
        found = np.concatenate([self._in_stretch(*stretch) for stretch in self._stretches(iteration)])
        if over:
            self._complete[iteration.number] = found
        return found

    def _scan(self, first: int, last: int) -> Array:
        found = [np.empty((0, 2), np.int64)]
        for start, states, _ in self._search.entered(first, last):
            matches = match_states(states, self._states)
            hits = np.flatnonzero(matches >= 0)
            found.append(np.stack([start + hits, matches[hits]], axis=1))
        return np.concatenate(found)

    def _stretches(self, iteration: Iteration) -> list[tuple[int, int]]:
        search = self._search
        last = search.last_step(iteration)
        if is_short(search, iteration):
            return [(iteration.first_step, last)]
        checkpoints = search.checkpoints
        first, end = (
            bisect_left(checkpoints, s, key=lambda p: p.step) for s in (iteration.first_step - 1, last)
        )
        ranks = str.maketrans(search.options.order, "0123")
        route_at = cache(lambda index: search.restore(checkpoints[index]).route.translate(ranks))
        wanted, index, stretches = self.moves.translate(ranks), first, {}
        for depth, f in enumerate(self._f):
            if f > iteration.bound:
                break
            if index + 1 < end and route_at(index + 1) < wanted[:depth]:
                index = bisect_left(range(end), wanted[:depth], index + 1, key=route_at) - 1
            stretches[checkpoints[index].step + 1] = checkpoints[index + 1].step if index + 1 < end else last
        return list(stretches.items()) or [(1, 0)]


def match_states(states: Array, wanted: Array) -> Array:
    """For each state, its row in `wanted`, or -1."""
    matches = np.empty(len(states), np.int32)
    scans.match_states(states, wanted, np.zeros(64 << len(wanted).bit_length(), np.int32), matches)
    return matches


def is_short(search: DeepeningSearch, iteration: Iteration) -> bool:
    return search.last_step(iteration) - iteration.first_step < window(search)


def window(search: DeepeningSearch) -> int:
    """How many steps can be replayed while a user waits."""
    return _WHOLE_INTERVALS * search.first_interval
