"""Runs the route loop towards one target."""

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

_SLICE_NODES = 200_000
_HITS_A_SLICE = 512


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
    """Finds the routes to the wanted boards that could go on to the guide's goal within `most_moves`."""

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
        self._own = _estimate(search.heuristic, start, order, deepest_by_h(search, iteration), rows)
        self._guide = _estimate(guide, start, order, most_moves - _every_h(search), rows)
        self._walk = Walk(
            np.array([1, 0, 0]),
            np.tile([start_arrival(start), 0], (rows, 1)),
            np.zeros(iteration.deepest, np.uint8),
            np.array(list(ranked(MOVES, order))),
            wanted,
            np.zeros(8 << len(wanted).bit_length(), np.int32),
            np.empty(_HITS_A_SLICE, np.int32),
            np.empty((_HITS_A_SLICE, iteration.deepest), np.uint8),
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
    if not routes or routes[-1] < route:
        routes.append(route)
    elif routes[place := bisect_left(routes, route)] != route:
        routes.insert(place, route)


def _estimate(heuristic: Heuristic, start: Board, order: str, deepest: Array, rows: int) -> Pruning:
    tables = Tables(heuristic)
    states = np.repeat(tables.encode(tables.encoding(wide=True), [start]), rows, axis=0)
    return Pruning(
        tables.moves(order), tables.refinement(), deepest, states, np.full(rows, int(heuristic(start)))
    )
