"""Any step of BFS, DFS, A* or greedy search, read from the record."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from webapp.puzzle.board import Board
from webapp.search.encoding import arrival_move, move_letters
from webapp.search.fates import NEVER
from webapp.search.frontier_search import FrontierSearch
from webapp.search.kernels import scans
from webapp.search.kernels.frontier_loop import KEEP, PROBES
from webapp.search.kernels.jit import Array
from webapp.search.kernels.queue import NODE_MASK, Ranking
from webapp.search.options import tenths
from webapp.trace.base import Trace, match_states
from webapp.trace.frame import (
    Census,
    Child,
    Fate,
    Frame,
    Listing,
    Node,
    Paging,
    Rivals,
    Standing,
    Summary,
    Timeline,
    Tree,
    Twig,
    Twin,
    Whereabouts,
)
from webapp.trace.lookup import Lookup, look_up

_WHOLE_TREE_NODES, _EARLY_TREE_NODES = 64, 32
_MAP_BINS = 64
_REMEMBERED_BOARDS = 1000
_RECORD_CHUNK = 1 << 13


class FrontierTrace(Trace):
    columns = (*Trace.columns, "frontier", "visited", "generated")

    def __init__(self, search: FrontierSearch) -> None:
        super().__init__(search)
        self._search, self.record = search, search.record()
        self._states, self._nodes = search.ledger.states, search.ledger.nodes
        self._steps = search.ledger.steps[: search.steps + 1]
        self._holders: dict[Board, Array] = {}

    @property
    def steps(self) -> int:
        return len(self._steps) - 1

    @property
    def nbytes(self) -> int:
        return self._search.bytes_for(self._search.node_count, self.steps)

    def _count(self, step: int) -> int:
        return int(self._steps["nodes"][step])

    def _took_goal(self, step: int) -> bool:
        return bool(step) and self._steps["node"][step] == self._search.goal_node

    def _listed(self, rows: Array | Sequence[int]) -> list[Node]:
        boards = self.encoding.decode(self._states[rows])
        return [
            self.node(board, g, h, arrival_move(arrival))
            for board, (_, g, _, _, h, arrival) in zip(boards, self._nodes[rows].tolist(), strict=True)
        ]

    def _born(self, row: int) -> int:
        return int(self._nodes["taken"][self._nodes["parent"][row]]) if row else 0

    def _route(self, row: int) -> str:
        length = int(self._nodes["g"][row]) + 1
        moves = np.empty(length, np.uint8)
        scans.trace_ancestry(self._nodes, row, moves)
        return move_letters(moves[1:])

    def _f_tenths(self, rows: Array) -> Array:
        g_weight, h_weight = self._weights
        f: Array = self._nodes["g"][rows] * g_weight + self._nodes["h"][rows].astype(np.int32) * h_weight
        return f

    def _summary(self) -> Summary:
        search, last = self._search, self._steps[-1]
        looks_up = search.rules.duplicates != KEEP
        return Summary(
            moves=None if search.goal_node is None else self._route(search.goal_node),
            steps=self.steps,
            expanded=self.steps - bool(self._took_goal(self.steps)),
            generated=int(last["generated"]),
            peak_frontier=int(self._steps["frontier"].max()),
            seconds=search.seconds,
            last_f=tenths(int(self._f_tenths(last["node"]))),
            probes=int(search.ledger.totals[PROBES]) if looks_up else None,
            visited_bytes=search.visited_bytes if looks_up else None,
        )

    def _frame(self, step: int, paging: Paging) -> Frame:
        frontier, rivals = self._frontier(step, paging)
        visited = self._visited(step, paging)
        if not step:
            return Frame(0, None, [], frontier, visited, 0, 1)
        node, is_goal = self._listed([self._steps["node"][step]])[0], bool(self._took_goal(step))
        children = [] if is_goal else [child for child, _ in self._children(node, step)]
        generated = int(self._steps["generated"][step])
        return Frame(step, node, children, frontier, visited, step - is_goal, generated, is_goal, rivals)

    def _frontier(self, step: int, paging: Paging) -> tuple[Listing, Rivals]:
        size, ranking = int(self._steps["frontier"][step]), self._search.rules.ranking
        offset = paging.clamp(paging.frontier, size)
        end = min(offset + paging.length, size)
        if self.options.algorithm == "bfs":
            return Listing(size, offset, self._listed(np.arange(step + offset, step + end))), Rivals()
        keys = np.empty(size + 1, np.int64)
        older, taken = (self._count(step - 1), int(self._steps["node"][step])) if step else (0, 0)
        nodes, f_rule = self._nodes[: self._count(step)], Ranking(*self._weights, 0)
        rivals = Rivals(*scans.list_frontier(nodes, step, ranking, keys, f_rule, older, taken))
        keys = keys[:size]
        for boundary in (end, offset):
            if 0 < boundary < len(keys):
                keys.partition(boundary)
                keys = keys[:end]
        rows = (np.sort(keys[offset:end]) & NODE_MASK) ^ ranking.age_flip
        return Listing(size, offset, self._listed(rows)), rivals

    def _visited(self, step: int, paging: Paging) -> Listing:
        size = int(self._steps["visited"][step])
        offset = paging.clamp(paging.visited, size)
        reopened = step - size
        rows = self._steps["node"][step:0:-1]
        if reopened:
            rows = rows[: offset + paging.length + reopened]
            rows = rows[self._nodes["replacement"][rows] >= self._count(step)]
        return Listing(size, offset, self._listed(rows[offset : offset + paging.length]))

    def _children(self, node: Node, step: int) -> Iterator[tuple[Child, int]]:
        """Each child, with the number of nodes that existed when it was made."""
        count, end = self._count(step - 1), self._count(step)
        for child in self.offspring(node):
            if self._search.rules.test_on_generation and child.board == self.puzzle.goal:
                yield Child(child, "goal"), count
                return
            queued = count < end and arrival_move(int(self._nodes["arrival"][count])) == child.move
            twin = None if self._search.rules.duplicates == KEEP else self._twin(child.board, count, step)
            fate: Fate = "new"
            if twin:
                fate = "seen" if not queued else "reopened" if twin.visited else "better"
            yield Child(child, fate, twin), count
            count += queued

    def _twin(self, board: Board, count: int, step: int) -> Twin | None:
        earlier = [row for row in self._rows_holding([board])[0].tolist() if row < count]
        if not earlier:
            return None
        _, g, taken, *_ = self._nodes[earlier[-1]].tolist()
        return Twin(taken <= step, taken if taken <= step else self._born(earlier[-1]), g)

    def lookups(self, step: int) -> list[tuple[Child, Lookup]]:
        """How the visited set was searched for each child of this step."""
        if not step or self._took_goal(step) or self._search.rules.duplicates == KEEP:
            return []
        children = self._children(self._listed([self._steps["node"][step]])[0], step)
        return [(c, look_up(self._search, c.node.board, count)) for c, count in children if c.fate != "goal"]

    def _rows_holding(self, boards: Sequence[Board]) -> list[Array]:
        """For each board, all the nodes of the whole run that hold it, oldest first."""
        if len(self._holders) > _REMEMBERED_BOARDS:
            self._holders = {}
        known, count = self._holders, self._count(self.steps)
        unknown = [board for board in dict.fromkeys(boards) if board not in known]
        if unknown and self._search.rules.duplicates == KEEP:
            matches = match_states(self._states[:count], self.heuristic.encode(self.encoding, unknown))
            rows = np.flatnonzero(matches >= 0)
            known |= {board: rows[matches[rows] == index] for index, board in enumerate(unknown)}
        else:
            for board in unknown:
                line, row = [], look_up(self._search, board, count).found
                while row is not None and row != NEVER:
                    line.append(row)
                    row = int(self._nodes["replacement"][row])
                known[board] = np.array(line, np.int64)
        return [known[board] for board in boards]

    def _standing(self, rows: Array, step: int) -> tuple[Standing, int | None]:
        count = self._count(step)
        if not len(rows) or rows[0] >= count:
            return "unreached", int(rows[0]) if len(rows) else None
        if len(rows) > 1:
            rows = rows[(rows < count) & (self._nodes["replacement"][rows] >= count)]
            taken = self._nodes["taken"][rows]
            rows = rows[taken == step] if step in taken else rows[[taken.argmin()]]
        taken = self._nodes["taken"][rows[0]]
        return "current" if taken == step else "visited" if taken < step else "frontier", int(rows[0])

    def standings(self, moves: str, boards: Sequence[Board], step: int) -> list[Standing]:
        return [self._standing(rows, step)[0] for rows in self._rows_holding(boards)]

    def locate(self, board: Board, step: int) -> Whereabouts:
        standing, row = self._standing(self._rows_holding([board])[0], step)
        if row is None and board == self.puzzle.goal:
            row = self._search.goal_node  # Made, but never queued.
        if row is None:
            return Whereabouts(standing)
        taken = int(self._nodes["taken"][row])
        return Whereabouts(standing, self._route(row), self._born(row), None if taken == NEVER else taken)

    def next_on_path(self, moves: str, step: int) -> int | None:
        taken = self._nodes["taken"][np.concatenate(self._rows_holding(list(self.puzzle.start.walk(moves))))]
        following = int(taken[taken > step].min(initial=NEVER))
        return None if following == NEVER else following

    @cached_property
    def _level_steps(self) -> Array:
        f = self._f_tenths(self._steps["node"][1:])
        best = np.maximum.accumulate(f if self.options.g_weight else -f)
        return np.concatenate([[1], np.flatnonzero(np.diff(best)) + 2])

    def next_level(self, step: int) -> int | None:
        index = np.searchsorted(self._level_steps, step, side="right")
        return int(self._level_steps[index]) if index < len(self._level_steps) else None

    def _timeline(self) -> Timeline:
        steps = self.timeline_steps()
        rows = self._steps[steps]
        levels = [tenths(f) for f in self._f_tenths(np.maximum(rows["node"], 0)).tolist()]
        frontier, visited = rows["frontier"], rows["visited"]
        held = (frontier + visited).tolist()
        rising = self._level_steps[:: 1 + len(self._level_steps) // len(steps)]
        reached = map(tenths, self._f_tenths(self._steps["node"][rising]).tolist())
        rises = list(zip(rising.tolist(), reached, strict=True))
        return Timeline(
            steps, frontier.tolist(), visited.tolist(), levels, held, len(steps) <= self.steps, rises
        )

    def _extent(self) -> tuple[int, int]:
        nodes = self._nodes[: self._count(self.steps)]
        return int(nodes["g"].max()), int(nodes["h"].max())

    def census(self, step: int) -> Census:
        g_binning, h_binning = ((most // _MAP_BINS).bit_length() for most in self.extent)
        bins = np.zeros((2, _MAP_BINS, _MAP_BINS), np.int64)
        scans.take_census(self._nodes[: self._count(step)], step, g_binning, h_binning, bins)
        return Census(bins[scans.VISITED], bins[scans.FRONTIER], g_binning, h_binning)

    def tree_horizon(self, step: int) -> int | None:
        if self._count(self.steps) <= _WHOLE_TREE_NODES:
            return self.steps
        horizon = int((self._steps["nodes"][:_EARLY_TREE_NODES] <= _EARLY_TREE_NODES).sum()) - 1
        return horizon if step <= horizon else None

    def tree(self, step: int) -> Tree:
        below = np.zeros(self._count(step), np.int32)
        scans.count_descendants(self._nodes[: len(below)], below)

        def twig(row: int) -> Twig:
            _, _, taken, replacement, *_ = self._nodes[row].tolist()
            replaced = None if replacement == NEVER else self._born(replacement)
            node, size = self._listed([row])[0], int(below[row])
            return Twig(node, self._born(row), None if taken == NEVER else taken, size, replaced)

        def lineage() -> Iterator[Twig]:
            row = max(int(self._steps["node"][step]), 0)
            while row >= 0:
                yield twig(row)
                row = int(self._nodes["parent"][row])

        def children(parent: Twig, taken: int) -> list[Twig]:
            twigs = [twig(row) for row in range(self._count(taken - 1), self._count(taken))]
            if taken == self.steps and self._search.goal_node == len(below):
                twigs.append(Twig(self._listed([len(below)])[0], taken, None, 0, made_goal=True))
            return twigs

        return Tree(len(below), lineage(), children)

    def taken_tiles(self, first: int, last: int) -> Array:
        return self.encoding.tiles(self._states[self._steps["node"][first : last + 1]])

    def records(self, first: int, last: int) -> Iterator[tuple[Any, ...]]:
        for start in range(first, last + 1, _RECORD_CHUNK):
            steps = self._steps[start : min(start + _RECORD_CHUNK, last + 1)]
            born = self._nodes["taken"][np.maximum(self._nodes["parent"][steps["node"]], 0)].tolist()
            rows = zip(self._listed(steps["node"]), born, steps.tolist(), strict=True)
            for step, ((board, g, h, f, move), parent, (_, _, made, frontier, visited, _)) in enumerate(
                rows, start
            ):
                yield step, board, move or None, parent if g else None, g, h, f, frontier, visited, made
