"""Runs the frontier loop: sets up its record, gives it room as it grows, and drives it in slices."""

import math
from time import perf_counter

import numpy as np

from tilescope.puzzle.board import Puzzle
from tilescope.searches.arrays import regrown, trimmed, zeros
from tilescope.searches.compiled.compiled_record import CompiledRecord
from tilescope.searches.compiled.heuristic_tables import Tables
from tilescope.searches.encoding import start_arrival
from tilescope.searches.fates import NEVER
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.kernels import avl, frontier_loop, queue, visited
from tilescope.searches.kernels.frontier_loop import GOAL_NODE, NODE, STEP, STEPS, Ledger, Rules
from tilescope.searches.kernels.queue import NodeQueue, Ranking
from tilescope.searches.kernels.visited import VisitedSet
from tilescope.searches.options.options import Options
from tilescope.work import Progress, Work

# The arrays grow to hold a short search, then the whole 8-puzzle, then the limit. Untouched room is free.
_ROOM_STAGES = (12_288, 196_608)
_ROOM_A_STEP = 4  # A step writes at most this many nodes.
_SLICE_STEPS = 200_000
_WIDE_SLOWDOWN = 8  # A step with wide states may take so much longer, so their slices have fewer.
# Each node takes this many bytes in these structures. A tree's history is kept only for the page.
_QUEUE_BYTES, _CHAIN_BYTES, _TREE_BYTES, _TREE_WITH_HISTORY_BYTES = 8, 4, 9, 48
_H_RANGE, _G_RANGE = 1 << 13, 1 << 23  # These exceed any h and g, so that a tie-break never outweighs f.
_DUPLICATES = {"best": frontier_loop.BEST, "first": frontier_loop.FIRST, "keep": frontier_loop.KEEP}
_STRUCTURES = {
    "auto": visited.AUTO,
    "cantor": visited.CANTOR,
    "chained-hash": visited.CHAINED_HASH,
    "ordered-set": visited.ORDERED_SET,
}


def _ranking(options: Options) -> Ranking:
    """Weigh g and h so that the lowest sum goes first, the tie-break included."""
    if options.discipline.takes_newest:
        return Ranking(-1, 0, 0)  # Deepest first, and siblings in order, is a stack.
    per_g, per_h = options.g_weight, options.h_weight
    if options.ties == "low-g" and not per_g:
        return Ranking(1, _G_RANGE if options.guided else 0, 0)
    if options.ties in ("low-h", "low-g") and options.guided:
        # Among equal f, the lower g is the higher h.
        return Ranking(per_g * _H_RANGE, per_h * _H_RANGE + (1 if options.ties == "low-h" else -1), 0)
    return Ranking(per_g, per_h, queue.NODE_MASK if options.ties == "lifo" else 0)


class FrontierSearch:
    """This runs one search in the frontier loop. Its arrays begin with room for the start alone."""

    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic) -> None:
        self.puzzle, self.options, self.heuristic = puzzle, options, heuristic
        self.limit = options.step_limit(puzzle.shape)
        duplicates = _DUPLICATES[options.duplicate_rule]
        self.rules = Rules(_ranking(options), duplicates, options.goal_test == "generate")
        self.tables = Tables(heuristic)
        self.encoding = self.tables.encoding()
        self.seconds, self.visited_bytes = 0.0, 0
        h = heuristic(puzzle.start)
        self.ledger = Ledger(
            self.tables.encode(self.encoding, [puzzle.start]),
            np.array([(-1, 0, NEVER, NEVER, h, start_arrival(puzzle.start))], NODE),
            np.array([(-1, 1, 1, 1, 0, 0)], STEP),
            np.array([0, -1, 0]),
        )
        none = np.zeros((1, avl.TREE_COLUMNS), np.int32)
        cells = puzzle.shape.cells
        self.visited = VisitedSet(_STRUCTURES[options.visited], cells, none[0], none[0], none, none.copy())

    @property
    def steps(self) -> int:
        return int(self.ledger.totals[STEPS])

    @property
    def node_count(self) -> int:
        return int(self.ledger.steps["nodes"][self.steps])

    @property
    def _ended(self) -> bool:
        exhausted = not self.ledger.steps["frontier"][self.steps]
        return self.ledger.totals[GOAL_NODE] >= 0 or self.steps == self.limit or exhausted

    def _measure_visited(self) -> int:
        """Count the bytes that the visited set holds beyond the boards themselves."""
        if self.rules.duplicates == frontier_loop.KEEP:
            return 0
        if self.visited.kind == visited.ORDERED_SET:
            return _TREE_BYTES * self.node_count
        chains = 0 if self.visited.kind == visited.CANTOR else _CHAIN_BYTES * self.node_count
        return self.visited.buckets.nbytes + chains

    def structure_bytes(self, nodes: int) -> int:
        """Count the bytes of a visited set of this many nodes, with all that the page needs to show it."""
        if not len(self.visited.chains):
            return 0
        per_node = _TREE_WITH_HISTORY_BYTES if self.visited.kind == visited.ORDERED_SET else _CHAIN_BYTES
        return nodes * per_node + self.visited.buckets.nbytes

    def _bytes_by(self, step: int) -> int:
        """Work out the most bytes that the search, with its queue, can hold after this step."""
        nodes = self.node_count + 3 * (step - self.steps)
        per_node = self.ledger.states[:1].nbytes + NODE.itemsize + _QUEUE_BYTES
        return nodes * per_node + step * STEP.itemsize + self.structure_bytes(nodes)

    def run(self) -> Work[None]:
        began = perf_counter()
        moves, refinement = self.tables.moves(self.options.order), self.tables.refinement()
        goal = self.encoding.encode([self.puzzle.goal])
        no_tails = np.full(queue.TAIL_SLOTS, np.iinfo(np.int64).min)
        pending = NodeQueue(np.array([1, self.rules.ranking.age_flip]), np.zeros(1, np.int32), no_tails)
        slice_steps = _SLICE_STEPS // _WIDE_SLOWDOWN if self.encoding.wide else _SLICE_STEPS
        while not self._ended:
            last = min(self.limit, self.steps + slice_steps)
            # A search that is still small and short goes on without a report.
            if self.node_count + _ROOM_A_STEP >= _ROOM_STAGES[-1] or self.steps >= slice_steps:
                self.seconds += perf_counter() - began
                yield Progress("Searching", self.steps, nbytes=self._bytes_by(last))
                began = perf_counter()
            if self.node_count + _ROOM_A_STEP >= len(self.ledger.nodes):
                pending = self._make_room(pending)
            frontier_loop.search_frontier(
                self.ledger, pending, self.visited, moves, refinement, self.rules, goal, last
            )
        self._give_back_room()
        self.seconds += perf_counter() - began

    def record(self) -> CompiledRecord:
        return CompiledRecord(self.ledger, self.encoding, self.options, self.rules.ranking, self.seconds)

    def _give_back_room(self) -> None:
        self.visited_bytes = self._measure_visited()
        if self.options.visited == "auto":  # No page shows this one.
            none = np.zeros(0, np.int32)
            self.visited = self.visited._replace(buckets=none, chains=none)
        states, nodes, steps, totals = self.ledger
        rows = self.node_count + 1  # A goal that was made but not queued lies just past the others.
        self.ledger = Ledger(
            trimmed(states, rows), trimmed(nodes, rows), trimmed(steps, self.steps + 1), totals
        )

    def _make_room(self, pending: NodeQueue) -> NodeQueue:
        count, steps = self.node_count, self.steps
        most = 3 * self.limit + 2 * _ROOM_A_STEP  # Only the start has more than three children.
        room = min(next((stage for stage in _ROOM_STAGES if stage > count + _ROOM_A_STEP), most), most)
        self.ledger = Ledger(
            regrown(self.ledger.states, room, count),
            regrown(self.ledger.nodes, room, count),
            regrown(self.ledger.steps, min(room, self.limit) + 1, steps + 1),
            self.ledger.totals,
        )
        if self.rules.duplicates != frontier_loop.KEEP:
            self._grow_visited(room, count)
        heap = regrown(pending.heap, room + 1, int(pending.heap[0]) + 1)
        return NodeQueue(heap, regrown(pending.behind, room, count), pending.tails)

    def _grow_visited(self, room: int, count: int) -> None:
        kind, cells, buckets, chains, tree, journal = self.visited
        afresh = not self.steps or kind == visited.AUTO
        if kind == visited.AUTO and cells <= 9 and room > _ROOM_STAGES[0]:
            kind = visited.CANTOR  # Worth its table once a search is long.
        if kind == visited.ORDERED_SET:
            tree = regrown(tree, room + 1, 1 if afresh else count + 1)
            journal = regrown(journal, avl.CHANGES_PER_INSERT * room, int(journal[0, 0]) + 1)
        else:
            chains = regrown(chains, room, count)
            buckets = zeros((_bucket_count(kind, cells, room),), np.int32) if afresh else buckets
        self.visited = VisitedSet(kind, cells, buckets, chains, tree, journal)
        if afresh:
            visited.insert_nodes(self.visited, self.ledger.states, count)


def _bucket_count(kind: int, cells: int, room: int) -> int:
    if kind == visited.CANTOR:
        return math.factorial(cells)
    if kind == visited.CHAINED_HASH:
        return visited.HASH_MODULUS
    # Spare buckets shorten the chains, but a large search cannot afford them.
    return 3 * room if room <= _ROOM_STAGES[-1] else room
