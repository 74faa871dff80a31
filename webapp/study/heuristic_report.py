"""Every heuristic against the true distance of every 8-puzzle board."""

from typing import NamedTuple

import numpy as np

from webapp.puzzle.board import Board
from webapp.search.atlas import Atlas, survey
from webapp.search.heuristics import load_heuristic
from webapp.search.kernels.jit import Array
from webapp.search.options import HEURISTICS
from webapp.search.progress import Progress, Work

REPORTED = [name for name in HEURISTICS if name != "pdb-large"]


class Witness(NamedTuple):
    """The board nearest to the goal that shows a failure, with the two numbers that clash."""

    board: Board
    value: int
    against: int


class Findings(NamedTuple):
    mean: float
    mean_by_distance: list[float]
    exact: int
    too_high: int
    overestimate: Witness | None
    """h against the true distance."""
    inconsistency: Witness | None
    """h against the h of a neighbour."""
    falls_below: dict[str, Witness | None]
    """h against each other heuristic; None where this one dominates it."""


class Report(NamedTuple):
    boards: int
    findings: dict[str, Findings]


def heuristic_report(goal: Board) -> Work[Report]:
    atlas = Atlas(goal)
    values: dict[str, Array] = {}
    for name in REPORTED:
        yield Progress("Measuring heuristics", len(values), "heuristics", len(REPORTED))
        search = survey((yield from load_heuristic(name, goal)))
        values[name] = search.ledger.nodes["h"][: search.steps].copy()
    depths, neighbours = atlas.depths, atlas.neighbours()

    def witness(fails: Array, h: Array, against: Array) -> Witness | None:
        first = int(fails.argmax())
        board = atlas.boards(slice(first, first + 1))[0]
        return Witness(board, int(h[first]), int(against[first])) if fails[first] else None

    findings = {}
    for name, h in values.items():
        lowest_next = h[neighbours].min(axis=0)
        findings[name] = Findings(
            mean=float(h.mean()),
            mean_by_distance=(np.bincount(depths, h) / np.bincount(depths)).tolist(),
            exact=int((h == depths).sum()),
            too_high=int((h > depths).sum()),
            overestimate=witness(h > depths, h, depths),
            inconsistency=witness(h > lowest_next + 1, h, lowest_next),
            falls_below={
                other: witness(h < rival, h, rival) for other, rival in values.items() if other != name
            },
        )
    return Report(len(depths), findings)
