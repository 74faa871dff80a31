"""Runs the solver loop, bound after bound."""

from typing import NamedTuple

import numpy as np

from webapp.puzzle.board import MOVES, Board
from webapp.search.encoding import Encoding, move_letters, move_table, start_arrival
from webapp.search.kernels import solver_loop as loop
from webapp.search.kernels.jit import Array
from webapp.search.kernels.pattern_lookup import DISTANCE_SHIFT, VIEWS
from webapp.search.patterns.database import Database
from webapp.search.progress import Progress, Work

_SLICE_NODES = 1_000_000


class Optimum(NamedTuple):
    """A shortest path, or None with the least length that one could have."""

    moves: str | None
    lower_bound: int
    generated: int = 0


def solve_with_patterns(start: Board, database: Database, lower_bound: int, budget: int) -> Work[Optimum]:
    root = _root(start, database)
    bound = max(lower_bound, int(root[loop.SUM :].max()))
    if not bound:
        return Optimum("", 0)
    space = loop.Workspace(
        np.zeros(2, np.int64),
        np.empty((loop.STACK_ROWS, loop.NODE_WORDS), np.int64),
        np.empty((loop.BATCH, loop.NODE_WORDS), np.int64),
        np.empty((4 * loop.BATCH, loop.CANDIDATE_WORDS), np.int64),
        np.empty(4 * loop.BATCH + 1, np.int64),
    )
    moves, totals = move_table(start.shape, MOVES), space.totals
    while bound <= loop.LONGEST_ROUTE:
        space.stack[0], totals[loop.DEPTH] = root, 1
        while totals[loop.DEPTH]:
            generated = int(totals[loop.GENERATED])
            if generated >= budget:
                return Optimum(None, bound, generated)
            if generated >= _SLICE_NODES:
                yield Progress("Finding the shortest path", generated, "nodes", bound=bound)
            if loop.sweep_bound(space, database.patterns, moves, bound, generated + _SLICE_NODES):
                route = _route(space.stack[totals[loop.DEPTH] - 1])
                return Optimum(route, len(route), int(totals[loop.GENERATED]))
        bound += 2  # Every path between two boards has the same parity, and so has h.
    return Optimum(None, bound, int(totals[loop.GENERATED]))


def _root(start: Board, database: Database) -> Array:
    root = np.zeros(loop.NODE_WORDS, np.int64)
    state = Encoding(start.shape, wide=True).encode([start])[0]
    places = database.places(start)
    root[: len(state)], root[loop.PLACES : loop.ROUTE], root[loop.ARRIVAL] = (
        state,
        places,
        start_arrival(start),
    )
    root[loop.SUM :] = (places >> DISTANCE_SHIFT).reshape(VIEWS, -1).sum(axis=1)
    return root


def _route(node: Array) -> str:
    moves = node[loop.ROUTE : loop.ARRIVAL, None] >> np.arange(0, 64, 2) & 3
    return move_letters(moves.ravel()[: node[loop.G]])
