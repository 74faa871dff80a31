"""Measures heuristics against the true distance of every 8-puzzle board."""

from typing import NamedTuple

import numpy as np

from tilescope.errors import InputError
from tilescope.puzzle.board import Board
from tilescope.searches.arrays import Array
from tilescope.searches.heuristics import HEURISTICS, find_estimate, load_heuristic
from tilescope.searches.values import DECIMALS, Number, whole
from tilescope.solvers.heuristic_proof import BoardGraph, board_graph, judge, values_on
from tilescope.work import Progress, Work, reporting_as

_SLACK = 10.0**-DECIMALS  # Values this close are equal on paper.


class Witness(NamedTuple):
    """A witness is the board nearest to the goal that shows a failure, with the two numbers that clash."""

    board: Board
    value: Number
    against: Number


class HeuristicFindings(NamedTuple):
    label: str
    mean: float
    mean_by_distance: list[float]
    at_goal: Number
    exact: int
    """On this many boards h is the true distance."""
    too_high: int
    overestimate: Witness | None
    """On this board h is above the true distance."""
    inconsistency: Witness | None
    """From this board h falls too fast to the h of a neighbour."""
    falls_below: dict[str, Witness | None]
    """For each other heuristic, h is lower on this board. It is None where h dominates the other."""


class Report(NamedTuple):
    boards: int
    example: Board
    """This is a board of middling depth, to try a heuristic on."""
    findings: dict[str, HeuristicFindings]


def heuristic_report(goal: Board, own: str | None = None) -> Work[Report]:
    """Measure every built-in heuristic that serves this goal, after the user's `own` formula, if any."""
    graph = board_graph(goal, "unit")
    values: dict[str, Array] = {}
    names = [name for name, estimate in HEURISTICS.items() if not estimate.misfit(goal.shape)]
    for name in dict.fromkeys([own, *names] if own else names):
        progress = Progress("Measuring heuristics", len(values), "heuristics", len(names) + bool(own))
        yield progress
        try:
            heuristic = yield from load_heuristic(name, goal)
        except InputError:  # It does not serve this goal.
            if name == own:
                raise
            continue
        values[name] = yield from reporting_as(progress, values_on(graph, heuristic))
    middle = len(graph.tiles) // 8
    example = graph.known.boards(slice(middle, middle + 1))[0]
    return Report(len(graph.tiles), example, {name: _findings(graph, name, values) for name in values})


def _findings(graph: BoardGraph, name: str, values: dict[str, Array]) -> HeuristicFindings:
    h, depths = values[name], graph.distances
    too_high, falls_too_fast, best_neighbour = judge(graph, h)

    def witness(fails: Array, against: Array) -> Witness | None:
        first = int(fails.argmax())
        board = graph.known.boards(slice(first, first + 1))[0]
        return Witness(board, whole(h[first].item()), whole(against[first].item())) if fails[first] else None

    raised = h + _SLACK
    return HeuristicFindings(
        label=find_estimate(name).label,
        mean=float(h.mean()),
        mean_by_distance=(np.bincount(depths, h) / np.bincount(depths)).tolist(),
        at_goal=whole(h[0].item()),
        exact=int((~too_high & (raised >= depths)).sum()),
        too_high=int(too_high.sum()),
        overestimate=witness(too_high, depths),
        inconsistency=witness(falls_too_fast, best_neighbour),
        falls_below={
            other: witness(raised < rival, rival) for other, rival in values.items() if other != name
        },
    )
