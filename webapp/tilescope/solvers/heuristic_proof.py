"""Finds what a heuristic guarantees, by trying it on every board of a small puzzle."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tilescope.host import IS_INSTALLED
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.heuristics.built_in import OVERESTIMATES
from tilescope.searches.heuristics.formula import Formula
from tilescope.searches.heuristics.pattern_sum import PatternSum
from tilescope.searches.heuristics.refined import LinearConflict
from tilescope.searches.options.options import Options
from tilescope.searches.values import DECIMALS
from tilescope.solvers.distances import Distances
from tilescope.work import Progress, Work, finish

_SLICE_BOARDS = 4_000
_SUM_DECIMALS = DECIMALS + 3
"""Rounding to these removes the errors of summing, and leaves digits to spare for a formula to work on."""
_UNREACHED_COST = 10_000
"""This is more than any board costs, and small enough to add to in 16 bits."""


class BoardGraph:
    """This holds every board that reaches a goal, nearest first, with its moves and its true distance."""

    def __init__(self, goal: Board, cost: str) -> None:
        self.known, self._cost = Distances(goal), cost
        self.tiles, self.neighbours = self.known.tiles(), self.known.neighbours()

    @cached_property
    def prices(self) -> Array:
        """Give each move's cost, as `prices[move][board]`. An illegal move leads back to the same board."""
        if self._cost == "unit":
            return np.ones((len(self.neighbours), 1), np.uint8)
        prices: Array = self.tiles[self.neighbours, self.tiles.argmin(axis=1)]
        return prices

    @cached_property
    def distances(self) -> Array:
        """Give the cost of a cheapest path from each board. Costs by tile are lowered until none changes."""
        if self._cost == "unit":
            return self.known.depths
        distances = np.full(len(self.tiles), _UNREACHED_COST, np.int16)
        distances[0] = 0
        while True:
            relaxed: Array = np.minimum(distances, (distances[self.neighbours] + self.prices).min(axis=0))
            if (relaxed == distances).all():
                return relaxed
            distances = relaxed


board_graph = lru_cache(maxsize=2)(BoardGraph)


class Failures(NamedTuple):
    """This tells where a heuristic fails. Each array has an entry for every board."""

    too_high: Array
    falls_too_fast: Array
    best_neighbour: Array
    """This is the lowest h among a board's neighbours."""


def values_on(graph: BoardGraph, heuristic: Heuristic) -> Work[Array]:
    """Work out h for every board, rounded as a search compares it."""
    if isinstance(heuristic, Formula):
        columns = []
        for leaf in heuristic.leaves:
            columns.append((yield from values_on(graph, leaf)))
        return heuristic.combine_all(columns, len(graph.tiles)).round(DECIMALS)
    if IS_INSTALLED and heuristic.cost == "unit" and isinstance(heuristic, LinearConflict | PatternSum):
        from tilescope.searches.compiled.frontier_search import FrontierSearch

        # With a goal that it cannot reach, the kernel works out h for every board, in the graph's order.
        everywhere = Puzzle(heuristic.goal, heuristic.goal.swap(1, 2))
        search = FrontierSearch(everywhere, Options("bfs"), heuristic)
        finish(search.run())
        return search.ledger.nodes["h"][: search.steps].copy()
    parts = []
    for first in range(0, len(graph.tiles), _SLICE_BOARDS):
        parts.append(heuristic.of_all(graph.tiles[first : first + _SLICE_BOARDS]))
        yield Progress("Trying the heuristic on every board", first, "boards", len(graph.tiles))
    return np.concatenate(parts).round(_SUM_DECIMALS)


def judge(graph: BoardGraph, h: Array) -> Failures:
    """Find the boards on which h is not admissible, and those on which it is not consistent."""
    slack = 10.0**-DECIMALS
    around = h[graph.neighbours]
    too_high = h > graph.distances + slack
    # Both sides of this comparison are rounded.
    falls_too_fast = h > (around + graph.prices).min(axis=0) + 2 * slack
    return Failures(too_high, falls_too_fast, around.min(axis=0))


def with_proof(options: Options, heuristic: Heuristic) -> Work[Options]:
    """Add to the options whatever can be proven of a heuristic that promises nothing, such as a formula."""
    estimate, goal = options.estimate, heuristic.goal
    if not options.guided or not estimate.provable or goal.shape.cells > MOST_LISTED_CELLS:
        return options
    trusted = estimate._replace(admissible=True, consistent=True, sees_last_move=True)
    if replace(options, own_estimate=trusted).doubt:
        return options  # No proof could make this run optimal.
    graph = board_graph(goal, options.cost)
    h = yield from values_on(graph, heuristic)
    too_high, falls_too_fast, _ = judge(graph, h)
    proven = estimate._replace(
        admissible=bool(h[0] == 0 and not too_high.any()),
        consistent=not falls_too_fast.any(),
        sees_last_move=bool((h[1:] > 0).all()),
        flaw=OVERESTIMATES if too_high.any() else "its h is not 0 at the goal",
        provable=False,
    )
    return replace(options, own_estimate=proven)
