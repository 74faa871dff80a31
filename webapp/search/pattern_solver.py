"""Runs the solver loop, bound after bound, on one core or several."""

from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np

from webapp.puzzle.board import MOVES, Board
from webapp.search.encoding import Encoding, move_letters, move_table, start_arrival
from webapp.search.kernels import solver_loop as loop
from webapp.search.kernels.children import Moves
from webapp.search.kernels.jit import Array
from webapp.search.kernels.pattern_lookup import DISTANCE_SHIFT, PATTERNS
from webapp.search.kernels.solver_loop import Sweep, Workspace
from webapp.search.memory import zeros
from webapp.search.optimum import ACTIVITY, Optimum
from webapp.search.patterns.catalogue import OpenCatalogue
from webapp.search.progress import Progress, Work

_SLICE_NODES, _NODES_TO_SHARE = 500_000, 2_000
_SPARE_MOVES = 6
_FEWEST_RECENT, _MOST_RECENT = 1 << 10, 1 << 20
_NODES_A_RECENT = 4


def solve_with_patterns(
    start: Board, catalogue: OpenCatalogue, lower_bound: int, budget: int, cores: int = 1
) -> Work[Optimum]:
    root = _root(start, catalogue)
    estimate = int((root[loop.PLACES :] >> DISTANCE_SHIFT).reshape(-1, PATTERNS).sum(axis=1).max())
    if not estimate:
        return Optimum("", 0)
    bound = max(lower_bound, estimate)
    with ThreadPoolExecutor(cores) as workers:
        search = _Search(root, catalogue, move_table(start.shape, MOVES), workers, cores)
        while bound <= loop.LONGEST_ROUTE:
            for sweep in _sweeps(bound, estimate):
                search.begin()
                while search.has_nodes:
                    if search.generated >= budget:
                        return Optimum(None, bound, search.generated)
                    if search.generated >= _SLICE_NODES:
                        yield Progress(ACTIVITY, search.generated, "nodes", bound=bound, nbytes=search.nbytes)
                    if route := search.advance(sweep):
                        return Optimum(route, len(route), search.generated)
            bound += 2  # Every path between two boards has the same parity, and so has h.
    return Optimum(None, bound, search.generated)


def _sweeps(bound: int, estimate: int) -> tuple[Sweep, Sweep]:
    """A probe, then the whole iteration.

    Far from the goal h nearly always falls short, so a solution has moves to spare there. The probe lets in
    only such nodes: it asks for nothing at half the start's `estimate`, and for more from there up.
    It is a small part of an iteration, and often spares the last and largest one.
    """
    h = np.arange(2 * loop.LONGEST_ROUTE)
    to_spare = np.maximum(2 * h - estimate, 0) * _SPARE_MOVES // estimate
    return Sweep(bound - h - to_spare, bound), Sweep(bound - h, bound + 1)


class _Search:
    """A stack for each core. The cores keep in step, so the answer does not hang on which is quicker."""

    def __init__(
        self, root: Array, catalogue: OpenCatalogue, moves: Moves, workers: Executor, cores: int
    ) -> None:
        self._root, self._catalogue, self._moves = root, catalogue, moves
        self._workers, self._cores = workers, cores
        self._spaces = [_workspace(len(root))]
        self.generated = 0

    @property
    def has_nodes(self) -> bool:
        return any(space.totals[loop.DEPTH] for space in self._spaces)

    @property
    def nbytes(self) -> int:
        return sum(space.recent.nbytes for space in self._spaces)

    def begin(self) -> None:
        first = self._spaces[0]
        first.stack[0], first.totals[loop.DEPTH] = self._root, 1

    def advance(self, sweep: Sweep) -> str | None:
        """Run one slice, and return the path if it is found."""
        if self.generated >= _SLICE_NODES:
            self._spaces += [_workspace(len(self._root)) for _ in range(len(self._spaces), self._cores)]
        spaces = self._spaces = [_with_memory_for(self.generated, space) for space in self._spaces]
        _share_out(spaces)
        nodes = _SLICE_NODES if all(space.totals[loop.DEPTH] for space in spaces) else _NODES_TO_SHARE

        def run(space: Workspace) -> bool:
            return loop.sweep_tree(space, self._catalogue.arrays, self._moves, sweep, nodes)

        elsewhere = self._workers.map(run, spaces[1:])
        found = [run(spaces[0]), *elsewhere]
        self.generated += sum(int(space.totals[loop.GENERATED]) for space in spaces)
        return _route(spaces[found.index(True)]) if any(found) else None


def _root(start: Board, catalogue: OpenCatalogue) -> Array:
    root = np.zeros(loop.PLACES + len(catalogue.arrays.tables), np.int64)
    renumbered = Board(start.shape, start.tiles.translate(catalogue.renumbering))
    state = Encoding(start.shape, wide=True).encode([renumbered])[0]
    root[: len(state)], root[loop.ARRIVAL] = state, start_arrival(start)
    loop.measure_node(catalogue.arrays, root, start.shape.cells)
    return root


def _workspace(node_words: int) -> Workspace:
    return Workspace(
        np.zeros(2, np.int64),
        np.empty((loop.STACK_ROWS, node_words), np.int64),
        np.empty((loop.BATCH, node_words), np.int64),
        np.empty((4 * loop.BATCH, loop.CANDIDATE_WORDS), np.int64),
        np.empty(4 * loop.BATCH, np.int64),
        np.zeros((_FEWEST_RECENT, loop.STATE_WORDS), np.int64),
    )


def _with_memory_for(nodes: int, space: Workspace) -> Workspace:
    """The table of recent boards grows with the search, so that a short one does not pay to clear it."""
    rows = min(1 << (nodes // _NODES_A_RECENT).bit_length(), _MOST_RECENT)
    if rows <= len(space.recent):
        return space
    return space._replace(recent=zeros(rows * loop.STATE_WORDS, np.dtype(np.int64)).reshape(rows, -1))


def _share_out(spaces: list[Workspace]) -> None:
    """Give each empty stack every other row of the fullest."""
    for idle in spaces:
        if not idle.totals[loop.DEPTH]:
            busy = max(spaces, key=lambda space: space.totals[loop.DEPTH])
            rows = busy.stack[: busy.totals[loop.DEPTH]].copy()
            for space, share in ((busy, rows[::2]), (idle, rows[1::2])):
                space.stack[: len(share)], space.totals[loop.DEPTH] = share, len(share)


def _route(space: Workspace) -> str:
    node = space.stack[space.totals[loop.DEPTH] - 1]
    moves = node[loop.ROUTE : loop.ARRIVAL, None] >> np.arange(0, 64, 2) & 3
    return move_letters(moves.ravel()[: node[loop.G]])
