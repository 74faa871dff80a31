"""Runs IDA* with pattern tables, bound after bound, on one core or several."""

from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from tilescope.puzzle.board import MOVES, Board
from tilescope.searches.arrays import Array, zeros
from tilescope.searches.encoding import move_letters, move_table, start_arrival, wide_state
from tilescope.searches.kernels import solver_loop as loop
from tilescope.searches.kernels.pattern_lookup import DISTANCE_SHIFT, PATTERNS, Patterns, measure_placements
from tilescope.searches.kernels.solver_loop import Bounds, Workspace
from tilescope.searches.patterns.database import Database
from tilescope.solvers.outcome import ACTIVITY, Optimum
from tilescope.work import Progress, Work

_SLICE_NODES, _NODES_TO_SHARE = 500_000, 2_000  # The short slice soon gives an idle core some work.
_MOVES_FOR_A_SPARE = 5  # The probe asks for one spare move for every so many of h: see `_passes`.
_TRIAL_NODES, _NODES_BEFORE_TRIALS = 8_000, 400_000  # Only a long search can repay the trials of partitions.
_NODES_BEFORE_PROBES = 500  # A probe can spare little of an iteration that is tiny anyway.
_PARTITIONS_KEPT = 4  # The trials drop any more, since each partition costs lookups.
# The table of recent boards grows between these sizes, by a row for every few nodes generated.
_FEWEST_RECENT, _MOST_RECENT, _NODES_A_RECENT = 1 << 10, 1 << 20, 4


def solve_with_patterns(
    start: Board, database: Database, lower_bound: int, budget: int, cores: int = 1
) -> Work[Optimum]:
    """Search from a known lower bound up, until a shortest path is found or `budget` nodes are generated."""
    with ThreadPoolExecutor(cores) as workers:
        search = _Search(start, database.patterns, workers, cores)
        if not search.start_h:
            return Optimum("", 0)
        bound = trial_bound = max(lower_bound, search.start_h)
        while bound <= loop.LONGEST_ROUTE:
            if search.generated < _TRIAL_NODES:  # Trials use the highest bound that is still cheap.
                trial_bound = bound
            while search.generated > _NODES_BEFORE_TRIALS and len(search.partitions) > _PARTITIONS_KEPT:
                search.drop_weakest_partition(min(trial_bound, bound - 2))
                yield search.progress(bound)
            probe, whole = _passes(bound, search.start_h)
            for bounds in (probe, whole) if search.generated > _NODES_BEFORE_PROBES else (whole,):
                search.begin()
                while search.has_nodes:
                    if search.generated >= budget:
                        return Optimum(None, bound, search.generated)
                    if search.generated >= _SLICE_NODES:
                        yield search.progress(bound)
                    if route := search.advance(bounds):
                        return Optimum(route, len(route), search.generated)
            bound += 2  # Every path between two boards has the same parity, and so has h.
    return Optimum(None, bound, search.generated)


@lru_cache(maxsize=512)
def _passes(bound: int, start_h: int) -> tuple[Bounds, Bounds]:
    """Give the bounds of two passes: a quick probe, and then the whole iteration.

    Far from the goal h nearly always falls short, so a solution has moves to spare there. The probe lets in
    only such nodes: it asks for nothing up to three fifths of the start's h, and for more from there up.
    It is a small part of an iteration, and often spares the last and largest one.
    """
    h = np.arange(2 * loop.LONGEST_ROUTE)
    to_spare = np.maximum(h - 3 * start_h // 5, 0) // _MOVES_FOR_A_SPARE
    return Bounds(bound - h - to_spare, bound), Bounds(bound - h, bound + 1)


class _Search:
    """This search has a stack for each core. The cores keep in step, so no race decides the answer."""

    def __init__(self, start: Board, patterns: Patterns, workers: Executor, cores: int) -> None:
        self._start, self._all_patterns = start, patterns
        self._moves, self._workers, self._cores = move_table(start.shape, MOVES), workers, cores
        self.generated = 0
        self._use(list(range(len(patterns.slots))))
        distances = self._root[loop.PLACEMENTS :] >> DISTANCE_SHIFT
        self.start_h = int(distances.reshape(-1, PATTERNS).sum(axis=1).max())

    def _use(self, partitions: list[int]) -> None:
        """Start afresh with only these partitions, in this order."""
        self.partitions, self._patterns = partitions, _narrowed(self._all_patterns, partitions)
        self._root = _root(self._start, self._patterns)
        self._spaces = [_workspace(len(self._root))]

    def drop_weakest_partition(self, bound: int) -> None:
        """Drop the partition that is missed least in a small trial iteration."""
        _, bounds = _passes(bound, self.start_h)
        partitions = self.partitions

        def nodes_without(left_out: int) -> int:
            self._use([partition for partition in partitions if partition != left_out])
            self.begin()
            space = _with_memory_for(_TRIAL_NODES, self._spaces[0])
            loop.sweep_tree(space, self._patterns, self._moves, bounds, _SLICE_NODES)
            return int(space.totals[loop.GENERATED])

        # The strongest goes first, where it spares the others most lookups.
        self._use(sorted(partitions, key=nodes_without, reverse=True)[:-1])

    def progress(self, bound: int) -> Progress:
        nbytes = sum(space.recent.nbytes for space in self._spaces)
        return Progress(ACTIVITY, self.generated, "nodes", bound=bound, nbytes=nbytes)

    @property
    def has_nodes(self) -> bool:
        return any(space.totals[loop.WAITING] for space in self._spaces)

    def begin(self) -> None:
        """Put the start on the first stack, for a new pass through the tree."""
        first = self._spaces[0]
        first.stack[0], first.totals[loop.WAITING] = self._root, 1

    def advance(self, bounds: Bounds) -> str | None:
        """Run one slice, and return the path if it is found."""
        if self.generated >= _SLICE_NODES:
            self._spaces += [_workspace(len(self._root)) for _ in range(len(self._spaces), self._cores)]
        spaces = self._spaces = [_with_memory_for(self.generated, space) for space in self._spaces]
        _share_out(spaces)
        nodes = _SLICE_NODES if all(space.totals[loop.WAITING] for space in spaces) else _NODES_TO_SHARE

        def run(space: Workspace) -> bool:
            return loop.sweep_tree(space, self._patterns, self._moves, bounds, nodes)

        elsewhere = self._workers.map(run, spaces[1:]) if spaces[1:] else ()
        found = [run(spaces[0]), *elsewhere]
        self.generated += sum(int(space.totals[loop.GENERATED]) for space in spaces)
        return _route(spaces[found.index(True)]) if any(found) else None


def _narrowed(patterns: Patterns, kept: list[int]) -> Patterns:
    """Copy the database with only these of its partitions."""
    if len(kept) == len(patterns.slots):
        return patterns
    slots = [PATTERNS * partition + pattern for partition in kept for pattern in range(PATTERNS)]
    tables, cells, sources, labels, _ = patterns
    renumbered = patterns.slots[kept] % PATTERNS + PATTERNS * np.arange(len(kept), dtype=np.uint8)[:, None]
    return Patterns(tables[slots], cells[slots], sources[slots], labels[slots], renumbered)


def _root(start: Board, patterns: Patterns) -> Array:
    """Pack the start as the kernel's first node, with its entry in each table."""
    root = np.zeros(loop.PLACEMENTS + len(patterns.tables), np.int64)
    state = wide_state(start)
    root[: len(state)], root[loop.ARRIVAL] = state, start_arrival(start)
    measure_placements(patterns, state, start.blank, root[loop.PLACEMENTS :])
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
    """Enlarge the table of recent boards to suit this many nodes. A short search keeps a small one."""
    rows = min(1 << (nodes // _NODES_A_RECENT).bit_length(), _MOST_RECENT)
    if rows <= len(space.recent):
        return space
    return space._replace(recent=zeros((rows, loop.STATE_WORDS), np.int64))


def _share_out(spaces: list[Workspace]) -> None:
    """Give each empty stack every other row of the fullest."""
    for idle in spaces:
        if not idle.totals[loop.WAITING]:
            busy = max(spaces, key=lambda space: space.totals[loop.WAITING])
            rows = busy.stack[: busy.totals[loop.WAITING]].copy()
            for space, share in ((busy, rows[::2]), (idle, rows[1::2])):
                space.stack[: len(share)], space.totals[loop.WAITING] = share, len(share)


def _route(space: Workspace) -> str:
    """Unpack the moves of the node on top of the stack. Each takes two bits."""
    node = space.stack[space.totals[loop.WAITING] - 1]
    moves = node[loop.ROUTE : loop.ARRIVAL, None] >> np.arange(0, 64, 2) & 3
    return move_letters(moves.ravel()[: node[loop.G]])
