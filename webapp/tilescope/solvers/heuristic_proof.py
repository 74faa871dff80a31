"""What a heuristic guarantees, found by trying it on every board of a small puzzle."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Board
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.heuristics.built_in import OVERESTIMATES
from tilescope.searches.heuristics.formula import Formula
from tilescope.searches.heuristics.pattern_sum import PatternSum
from tilescope.searches.heuristics.refined import LinearConflict
from tilescope.searches.kernels.jit import Array
from tilescope.searches.options.options import Options
from tilescope.searches.values import DECIMALS
from tilescope.solvers import distances
from tilescope.work import Progress, Work

_SLICE_BOARDS = 4_000


class Space:
    """Every board that reaches a goal, nearest first, with its moves and its true distance."""

    def __init__(self, goal: Board, cost: str) -> None:
        self.atlas, self._cost = distances.Atlas(goal), cost
        self.tiles, self.neighbours = self.atlas.tiles(), self.atlas.neighbours()

    @cached_property
    def prices(self) -> Array:
        """By move and board. A move that cannot be made leads back to the same board."""
        if self._cost == "unit":
            return np.ones((len(self.neighbours), 1), np.uint8)
        prices: Array = self.tiles[self.neighbours, self.tiles.argmin(axis=1)]
        return prices

    @cached_property
    def distances(self) -> Array:
        if self._cost == "unit":
            return self.atlas.depths
        distances = np.full(len(self.tiles), 10_000, np.int16)
        distances[0] = 0
        while True:
            relaxed: Array = np.minimum(distances, (distances[self.neighbours] + self.prices).min(axis=0))
            if (relaxed == distances).all():
                return relaxed
            distances = relaxed


space_around = lru_cache(maxsize=2)(Space)


class Verdict(NamedTuple):
    """Where a heuristic fails, a flag a board."""

    too_high: Array
    falls_too_fast: Array
    best_neighbour: Array
    """By board, the lowest h among its neighbours."""


def values_on(space: Space, heuristic: Heuristic) -> Work[Array]:
    """h for every board, rounded as a search compares it."""
    if isinstance(heuristic, Formula):
        columns = []
        for leaf in heuristic.leaves:
            columns.append((yield from values_on(space, leaf)))
        return heuristic.combine_all(columns, len(space.tiles)).round(DECIMALS)
    if heuristic.cost == "unit" and isinstance(heuristic, LinearConflict | PatternSum):
        search = distances.survey(heuristic)
        return search.ledger.nodes["h"][: search.steps].copy()
    parts = []
    for first in range(0, len(space.tiles), _SLICE_BOARDS):
        parts.append(heuristic.of_all(space.tiles[first : first + _SLICE_BOARDS]))
        yield Progress("Trying the heuristic on every board", first, "boards", len(space.tiles))
    # Beyond what any sum can be off by, so that values equal on paper stay equal.
    return np.concatenate(parts).round(DECIMALS + 3)


def judge(space: Space, h: Array) -> Verdict:
    slack = 10.0**-DECIMALS
    around = h[space.neighbours]
    onward = around + space.prices
    return Verdict(h > space.distances + slack, h > onward.min(axis=0) + 2 * slack, around.min(axis=0))


def with_proof(options: Options, heuristic: Heuristic) -> Work[Options]:
    """The same options, with whatever can be proven of a heuristic that promises nothing."""
    estimate, goal = options.estimate, heuristic.goal
    if not options.guided or not estimate.provable or goal.shape.cells > distances.MOST_CELLS:
        return options
    trusted = estimate._replace(admissible=True, consistent=True, sees_last_move=True)
    if replace(options, own_estimate=trusted).doubt:
        return options  # No proof could make this run optimal.
    space = space_around(goal, options.cost)
    h = yield from values_on(space, heuristic)
    too_high, falls_too_fast, _ = judge(space, h)
    proven = estimate._replace(
        admissible=bool(h[0] == 0 and not too_high.any()),
        consistent=not falls_too_fast.any(),
        sees_last_move=bool((h[1:] > 0).all()),
        flaw=OVERESTIMATES if too_high.any() else "its h is not 0 at the goal",
        provable=False,
    )
    return replace(options, own_estimate=proven)
