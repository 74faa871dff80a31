"""Rules out, for all boards of a small puzzle at once, those on which a method cannot go wrong.

The boards that are left are suspects: only a search can tell whether they do.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilescope.searches.algorithms.guarantees import fewest_moves, lowest_f
from tilescope.searches.arrays import Array
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.values import DECIMALS, TENTHS
from tilescope.solvers.heuristic_proof import board_graph, values_on
from tilescope.work import Progress, Work

_PROGRESS = Progress("Ruling out boards", nbytes=60_000_000)
_ROUNDING = 10.0 ** (1 - DECIMALS)
"""Values this close may be equal on paper, so they count as a tie."""
_TIE_NUDGES = {"low-h": 1e-5, "low-g": -1e-5}
"""Times h, this orders the nodes that tie on f as the rule does."""
_MOST_NUDGED_H = 1_000
"""Up to this h, a nudge is smaller than any difference in f."""


class _Graph(NamedTuple):
    """This holds all the boards that reach a goal, in the order of `levels_around`."""

    depths: Array
    neighbours: Array
    """A move leads to the board `neighbours[move][board]`. One that cannot be made stays at the board."""
    costs: Array
    """A move costs `costs[move][board]`, which is infinite where it cannot be made."""


def _graph_of(heuristic: Heuristic) -> _Graph:
    boards = board_graph(heuristic.goal, heuristic.cost)
    is_legal = boards.neighbours != np.arange(len(boards.tiles))
    return _Graph(boards.known.depths, boards.neighbours, np.where(is_legal, boards.prices, np.inf))


def _lowest(graph: _Graph, costs: Array, values: Array, floors: Array | float = -np.inf) -> Work[Array]:
    """Lower each board's value to a neighbour's plus the cost of the move, until no value falls.

    No value goes below its floor. With no floors, this is the Bellman-Ford algorithm.
    """
    while True:
        yield _PROGRESS
        lowered = np.minimum(values, np.maximum(floors, _best_move(graph, costs, values)))
        if np.array_equal(lowered, values):
            return values
        values = lowered


def _best_move(graph: _Graph, costs: Array, values: Array) -> Array:
    """Find for each board the lowest sum of a move's cost and the value where it leads."""
    best: Array = (costs + values.take(graph.neighbours)).min(axis=0)
    return best


def _only_at_goal(graph: _Graph, value: float) -> Array:
    return np.where(graph.depths == 0, value, np.inf)


def _leading_to(graph: _Graph, targets: Array, allowed: Array) -> Work[Array]:
    """Flag the boards from which the allowed moves lead to one of the targets."""
    reach = yield from _lowest(graph, np.where(allowed, 0, np.inf), np.where(targets, 0, np.inf))
    is_reached: Array = reach == 0
    return is_reached


def _optimal_moves(graph: _Graph) -> Work[Array]:
    """Flag the moves that begin a cheapest path to the goal."""
    distances = yield from _lowest(graph, graph.costs, _only_at_goal(graph, 0))
    is_optimal: Array = graph.costs + distances[graph.neighbours] == distances
    return is_optimal


def _priorities(h: Array, options: Options) -> Array:
    """Weigh each board's h, and nudge it so that g plus this value gives the order of a frontier."""
    can_nudge = options.heeds("ties") and (h == h.round()).all() and abs(h).max() <= _MOST_NUDGED_H
    return h * (options.weight / TENTHS + (_TIE_NUDGES.get(options.ties, 0) if can_nudge else 0))


def _peaks(graph: _Graph, costs: Array, priorities: Array, at_goal: float) -> Work[Array]:
    """Find how low the highest f can be kept on a path to the goal, with each board as the start."""
    return _lowest(graph, costs, _only_at_goal(graph, at_goal), priorities)


def _may_miss_cheapest(graph: _Graph) -> Work[Array]:
    """Flag the starts from which some path with the fewest moves is not the cheapest."""
    is_optimal = yield from _optimal_moves(graph)
    is_shortest = graph.depths[graph.neighbours] < graph.depths
    has_dear_move = np.asarray((is_shortest & ~is_optimal).any(axis=0))
    return (yield from _leading_to(graph, has_dear_move, is_shortest))


def _may_stray(graph: _Graph, priorities: Array, at_goal: float, has_frontier: bool) -> Work[Array]:
    """Flag the starts from which a search in the order of f may return a path that is not optimal.

    Such a path leaves the optimal ones at some board, by a detour.
    """
    is_optimal = yield from _optimal_moves(graph)
    optimal_costs = np.where(is_optimal, graph.costs, np.inf)
    peaks = yield from _peaks(graph, graph.costs, priorities, at_goal)
    detour_peaks = _best_move(graph, np.where(is_optimal, np.inf, graph.costs), peaks)
    detour_peaks[0] = np.inf  # No path goes on from the goal.
    if has_frontier:
        # From that board on, a node of each optimal path waits, so the detour rises no higher than they do.
        optimal_peaks = yield from _peaks(graph, optimal_costs, priorities, at_goal)
        tempts = detour_peaks < _best_move(graph, optimal_costs, optimal_peaks) + _ROUNDING
        return (yield from _leading_to(graph, tempts, is_optimal))
    # IDA* and RBFS may return any path whose highest f, from the start on, is as low as can be.
    straying_peaks = yield from _lowest(
        graph, optimal_costs, np.maximum(detour_peaks, priorities), priorities
    )
    is_as_low: Array = straying_peaks < peaks + _ROUNDING
    return is_as_low


def _may_reopen(graph: _Graph, priorities: Array, least_saving: int) -> Work[Array]:
    """Flag the starts from which A* may reopen a board.

    The cheaper path to that board must have waited at a blocker: a node after which f falls by at least the
    saving. The blocker is expanded before the goal is taken. So every way on to the goal, from the start
    and from the reopened board, rises to its f.
    """
    peaks = yield from _peaks(graph, graph.costs, priorities, priorities[0])
    peaks_ahead = _best_move(graph, graph.costs, peaks) + _ROUNDING
    can_reopen = (peaks_ahead >= priorities) & (graph.depths > 0)
    lowest_ahead = yield from _lowest(graph, graph.costs, np.where(can_reopen, priorities, np.inf))
    can_block = priorities - lowest_ahead >= least_saving - _ROUNDING
    blockers_f = yield from _lowest(graph, graph.costs, np.where(can_block, priorities, np.inf))
    is_in_time: Array = _best_move(graph, graph.costs, blockers_f) <= peaks_ahead
    return is_in_time


def find_suspects(
    trouble: str, options: Options, heuristic: Heuristic, first: int = 0
) -> Work[Iterator[tuple[int, bytes]] | None]:
    """List the boards that may show the trouble, nearest first, each after its distance from the goal.

    The `first` nearest boards are left out. None means that no board can be ruled out for this method.
    """
    promise, rule = options.algorithm_row.doubts, options.duplicate_rule
    is_understood = promise is fewest_moves or (promise is lowest_f and rule != "first")
    if trouble == "ties" or not is_understood:
        return None
    boards, graph = board_graph(heuristic.goal, heuristic.cost), _graph_of(heuristic)
    h = (yield from values_on(boards, heuristic)) if options.guided else np.zeros(len(boards.tiles))
    priorities = _priorities(h, options)
    is_suspect = np.zeros(len(boards.tiles), bool)
    if promise is fewest_moves:
        is_suspect |= yield from _may_miss_cheapest(graph)
    elif trouble == "longer-path":
        # A goal that is accepted as soon as it is generated goes before every other node.
        first_of_all = priorities.min() - max(heuristic.prices)
        at_goal = first_of_all if options.goal_test == "generate" else priorities[0]
        is_suspect |= yield from _may_stray(graph, priorities, at_goal, options.discipline.takes_lowest_f)
    # A search that never reopens can also go wrong wherever it should have.
    if trouble == "reopening" or rule == "visited":
        # Two paths to one board differ by an even number of moves.
        is_suspect |= yield from _may_reopen(graph, priorities, 2 if options.cost == "unit" else 1)
    is_suspect[:first] = False
    return zip(graph.depths[is_suspect].tolist(), map(bytes, boards.tiles[is_suspect]), strict=True)
