"""Runs the kernel that finds the routes by which an iteration comes to some boards."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from tilescope.puzzle.board import MOVES, Board
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.deepening_search import CompiledIteration, DeepeningSearch
from tilescope.searches.compiled.heuristic_tables import Tables
from tilescope.searches.encoding import start_arrival
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.kernels import route_loop as loop
from tilescope.searches.kernels.route_loop import Pruning, Walk
from tilescope.searches.values import TENTHS
from tilescope.work import Progress, Work

_SLICE_NODES, _HITS_A_SLICE = 200_000, 512
"""The kernel returns after entering this many nodes, or after finding this many routes."""


def ranked(route: str, order: str) -> bytes:
    """Turn a route into a key that sorts in the order in which an iteration enters its nodes."""
    return bytes(order.index(move) + 1 for move in route)


def unranked(ranks: bytes, order: str) -> str:
    return "".join(order[rank - 1] for rank in ranks)


def _every_h(search: DeepeningSearch) -> Array:
    return np.arange(search.puzzle.shape.cells**2)


def deepest_by_h(search: DeepeningSearch, iteration: CompiledIteration) -> Array:
    """Give, for each h, the highest g at which the iteration enters a node."""
    deepest: Array = (iteration.bound - search.options.h_weight * _every_h(search)) // TENTHS
    return deepest


class RouteFinder:
    """This finds the routes to the wanted boards that could reach the guide's goal within `most_moves`."""

    def __init__(
        self,
        search: DeepeningSearch,
        iteration: CompiledIteration,
        wanted: Array,
        guide: Heuristic,
        most_moves: int,
    ) -> None:
        # The kernel reads pattern tables by their raw addresses, so their owner must outlive the walk.
        self._guide_owner = guide
        start, order, rows = search.puzzle.start, search.options.order, 2 * iteration.deepest + 6
        self._own = _pruning(search.heuristic, start, order, deepest_by_h(search, iteration), rows)
        self._guide = _pruning(guide, start, order, most_moves - _every_h(search), rows)
        self._walk = Walk(
            totals=np.array([1, 0, 0]),  # The stack holds the start.
            stack=np.tile([start_arrival(start), 0], (rows, 1)),
            route=np.zeros(iteration.deepest, np.uint8),
            ranks=np.array(list(ranked(MOVES, order))),
            wanted=wanted,
            slots=np.zeros(8 << len(wanted).bit_length(), np.int32),  # Mostly empty, so a miss is quick.
            hit_boards=np.empty(_HITS_A_SLICE, np.int32),
            hit_routes=np.empty((_HITS_A_SLICE, iteration.deepest), np.uint8),
        )
        loop.index_states(wanted, self._walk.slots)

    @property
    def entered(self) -> int:
        return int(self._walk.totals[loop.ENTERED])

    def advance(self, until: bytes, found: Sequence[list[bytes]]) -> Work[None]:
        """Add the routes up to this ranked one to the sorted routes of each wanted board."""
        walk, last = self._walk, np.array(list(until), np.uint8)
        while True:
            done = loop.walk_routes(walk, self._own, self._guide, last, _SLICE_NODES)
            hits = slice(walk.totals[loop.HITS])
            # Read as strings, the rows lose the zeros that pad them.
            routes = walk.hit_routes[hits].view(f"S{walk.hit_routes.shape[1]}").ravel().tolist()
            for board, route in zip(walk.hit_boards[hits].tolist(), routes, strict=True):
                _add_once(found[board], route)
            walk.totals[loop.HITS] = 0
            if done:
                return
            yield Progress("Looking through the iteration", self.entered, "nodes")


def _add_once(routes: list[bytes], route: bytes) -> None:
    """Put a route in its place in a sorted list, unless another finder has found it already."""
    if not routes or routes[-1] < route:
        routes.append(route)
    elif routes[place := bisect_left(routes, route)] != route:
        routes.insert(place, route)


def _pruning(heuristic: Heuristic, start: Board, order: str, deepest: Array, rows: int) -> Pruning:
    tables = Tables(heuristic)
    states = np.repeat(tables.encode(tables.encoding(wide=True), [start]), rows, axis=0)
    h = np.full(rows, int(heuristic(start)))
    return Pruning(tables.moves(order), tables.refinement(), deepest, states, h)
