"""Lists the heuristics that have names. A new one needs only a row here."""

from functools import lru_cache, partial

from tilescope.puzzle.board import Board
from tilescope.searches.heuristics import pattern_sum, tile_sums
from tilescope.searches.heuristics.base import Estimate, Heuristic
from tilescope.searches.heuristics.refined import LinearConflict, Nilsson, nilsson_misfit
from tilescope.searches.heuristics.tile_sums import summing
from tilescope.searches.values import Number
from tilescope.work import Work

OVERESTIMATES = "its h is inadmissible (it can overestimate)"
_sound = partial(Estimate, admissible=True, consistent=True, sees_last_move=True)
_flawed = partial(Estimate, flaw=OVERESTIMATES)


class OnlyInCorners(Heuristic):
    """This h is admissible but inconsistent: one move can take it from Manhattan distance to 0."""

    def __init__(self, goal: Board, cost: str) -> None:
        super().__init__(goal, cost)
        self._manhattan = summing(tile_sums.manhattan)(goal, cost)
        cells, cols = goal.shape.cells, goal.shape.cols
        self._corners = {0, cols - 1, cells - cols, cells - 1}

    def of_tiles(self, tiles: bytes) -> Number:
        return self._manhattan.of_tiles(tiles) if tiles.index(0) in self._corners else 0


HEURISTICS: dict[str, Estimate] = {
    "manhattan": _sound(
        "Manhattan",
        "Each tile's rows and columns from home, summed.",
        summing(tile_sums.manhattan),
        compiled=True,
    ),
    "misplaced": _sound(
        "Misplaced tiles", "How many tiles are not at home.", summing(tile_sums.misplaced), compiled=True
    ),
    "euclidean": _sound("Euclidean", "Each tile's straight line home, summed.", summing(tile_sums.euclidean)),
    "linear-conflict": _sound(
        "Linear conflict",
        "Manhattan, plus 2 for each tile that must leave its line to let others pass.",
        LinearConflict,
        compiled=True,
    ),
    "pdb": _sound(
        "Pattern database",
        "Exact costs for groups of up to 6 tiles, summed.",
        pattern_sum.pattern_sum("pdb"),
        compiled=True,
        misfit=pattern_sum.small_misfit,
    ),
    "pdb-large": _sound(
        "Large pattern database",
        "Groups of 7 and 8 tiles; 4×4 only.",
        pattern_sum.pattern_sum("pdb-large"),
        compiled=True,
        misfit=pattern_sum.large_misfit,
    ),
    "zero": Estimate(
        "Zero",
        "No estimate at all.",
        summing(tile_sums.zero),
        admissible=True,
        consistent=True,
        compiled=True,
    ),
    "inconsistent": Estimate(
        "Inconsistent",
        "Manhattan if the blank is in a corner, and 0 if it is not.",
        OnlyInCorners,
        admissible=True,
    ),
    "nilsson": _flawed(
        "Nilsson's sequence",
        "Manhattan, plus 3 × a score for the order around the rim; for goals with the blank in the centre.",
        Nilsson,
        misfit=nilsson_misfit,
    ),
    "misplaced-with-blank": _flawed(
        "Misplaced with blank",
        "Counts the blank as a tile.",
        summing(tile_sums.misplaced, with_blank=True),
        compiled=True,
    ),
    "manhattan-with-blank": _flawed(
        "Manhattan with blank",
        "Adds the blank's distance.",
        summing(tile_sums.manhattan, with_blank=True),
        compiled=True,
    ),
    "index-distance": _flawed(
        "Index distance",
        "Each cell's distance from home in row-major order, blank included.",
        summing(tile_sums.index_distance, with_blank=True),
        compiled=True,
    ),
}


@lru_cache(maxsize=32)
def _kept(estimate: Estimate, goal: Board, cost: str) -> list[Heuristic]:
    """Give the list in which a heuristic is cached. Only those that are ready at once are put into it."""
    return []


def make_heuristic(estimate: Estimate, goal: Board, cost: str = "unit") -> Work[Heuristic]:
    kept = _kept(estimate, goal, cost)
    made = kept[0] if kept else estimate.make(goal, cost)
    if not isinstance(made, Heuristic):
        return (yield from made)
    kept[:] = [made]
    return made
