"""Runs a plain algorithm and writes its record. It owns the limit, the slices and the memory."""

from bisect import bisect_right
from collections.abc import Generator, Sequence
from operator import attrgetter
from time import perf_counter
from typing import Any

import numpy as np

from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.encoding import MOST_PACKED_CELLS, Encoding
from tilescope.searches.fates import DEPARTURES, NEW, PASSED
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.options.options import Options
from tilescope.searches.problem.journal import MOVE_NUMBERS, Journal
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.record.record import AGE_BITS, Events, Record, StepColumns
from tilescope.work import Progress, Work

# Plain Python holds the GIL, so a slice is a few milliseconds.
_SLICE_STEPS = 500
_SLICE_ROWS = 4_000
_BYTES_A_NODE = 420
_LOOKAHEAD_NODES = 10_000
"""However low its limit, an algorithm may expand so many between two steps."""
_COLUMNS_BY_TYPE = {"i4": ("depth", "g", "born", "taken", "dropped"), "f8": ("h", "f"), "u1": ("side",)}
"""These columns are copied straight from the nodes."""


def record_search(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> Work[Record]:
    search, limit = Search(puzzle, options, heuristic), options.step_limit(puzzle.shape)
    journal = search.journal
    journal.most_between_steps = max(limit, _LOOKAHEAD_NODES)
    taking = options.algorithm_row.run(search)
    if not isinstance(taking, Generator):
        raise InputError(
            "An algorithm must be a generator, which yields each node that it takes.", "algorithm"
        )
    found, seconds, began = None, 0.0, perf_counter()
    try:
        # A step is complete only when the algorithm comes back for the next one.
        while isinstance(node := next(taking), SearchNode) and journal.step < limit:
            journal.take(node)
            if journal.step % _SLICE_STEPS == 0:
                seconds += perf_counter() - began
                yield _progress("Searching", search)
                began = perf_counter()
        if not isinstance(node, SearchNode):
            raise InputError(f"The algorithm must yield nodes, not {type(node).__name__}.", "algorithm")
        if node.row < 0:  # The limit came before its turn, so it shows as waiting.
            journal.enlist(node)
    except StopIteration as end:
        found = end.value
        _check_ending(search, found)
    except RecursionError:
        journal.failure = "it went deeper than Python's recursion allows"
    seconds += perf_counter() - began
    return (yield from write_record(search, heuristic, found, seconds))


def _progress(activity: str, search: Search) -> Progress:
    node_bytes = _BYTES_A_NODE + search.puzzle.shape.cells
    return Progress(activity, search.journal.step, nbytes=len(search.journal.nodes) * node_bytes)


def _check_ending(search: Search, found: SearchNode | None) -> None:
    journal = search.journal
    if not journal.step:
        raise InputError("The algorithm must yield each node that it takes, the start first.", "algorithm")
    if found is None:
        journal.failure = journal.failure or "no node is left to take"
    elif journal.moves is None and not (isinstance(found, SearchNode) and search.is_goal(found)):
        raise InputError("The algorithm must return the goal's node, or None.", "algorithm")


def _note_goal(journal: Journal, found: SearchNode) -> None:
    """Note the path, and give the goal a row even if the search ended before it could be queued."""
    journal.moves = found.route if journal.moves is None else journal.moves
    beyond_bound = bool(journal.iterations) and found.f > journal.iterations[-1][1]
    if found.row < 0 or beyond_bound:
        journal.enlist(found)
        journal.drop(found, "goal", found.born)


def write_record(
    search: Search, heuristic: Heuristic, found: SearchNode | None, seconds: float = 0
) -> Work[Record]:
    """Turn the journal of a search that has ended into a record."""
    journal, shape, record = search.journal, search.puzzle.shape, Record()
    if found:
        _note_goal(journal, found)
    _sort_by_birth(journal)
    # A search that stops at its limit may have made nodes for the step after.
    nodes = journal.nodes[: bisect_right(journal.nodes, journal.step, key=attrgetter("born"))]
    record.encoding, record.seconds = Encoding(shape, wide=shape.cells > MOST_PACKED_CELLS), seconds
    parts = []
    for first in range(0, len(nodes), _SLICE_ROWS):
        if first:
            yield _progress("Recording", search)
        parts.append(_columns(nodes[first : first + _SLICE_ROWS], record.encoding, search, heuristic))
    for name in parts[0]:
        setattr(record, name, np.concatenate([part[name] for part in parts]))
    record.departure = np.zeros(len(nodes), np.uint8)
    dropped_rows = [node.row for node in journal.departures]
    record.departure[dropped_rows] = [DEPARTURES.index(why) for why in journal.departures.values()]
    record.order = _order(journal.ranks[: len(nodes)], record, newest_first=search.options.ties == "lifo")
    record.steps = _steps(journal, record)
    iterations = [iteration for iteration in journal.iterations if iteration[0] <= journal.step]
    goal = found.row if found else None
    record.events = Events(
        journal.moves, goal, journal.failure, journal.notes, iterations, journal.lowest_cuts
    )
    return record


def _sort_by_birth(journal: Journal) -> None:
    """Put the rows in the order of the steps that made their nodes.

    An algorithm that keeps its own frontier shows a node only on taking it, long after it was made.
    """
    nodes = sorted(journal.nodes, key=attrgetter("born"))
    if nodes != journal.nodes:
        journal.nodes, journal.ranks = nodes, [journal.ranks[node.row] for node in nodes]
        for row, node in enumerate(nodes):
            node.row = row


def _columns(
    nodes: Sequence[SearchNode], encoding: Encoding, search: Search, heuristic: Heuristic
) -> dict[str, Array]:
    columns = {
        name: np.fromiter(map(attrgetter(name), nodes), kind, len(nodes))
        for kind, names in _COLUMNS_BY_TYPE.items()
        for name in names
    }
    tiles = np.frombuffer(b"".join([node.tiles for node in nodes]), np.uint8).reshape(len(nodes), -1)
    if not search.options.guided:
        columns["h"] = heuristic.of_all(tiles).astype(np.float64)
    return columns | {
        "states": encoding.pack(tiles),
        "parent": np.array([node.parent.row if node.parent else -1 for node in nodes], np.int32),
        "move": np.array([MOVE_NUMBERS[node.move] for node in nodes], np.uint8),
    }


def _order(ranks: list[Any], record: Record, newest_first: bool) -> Array:
    """Work out `Record.order`. Nodes that joined no frontier go in the order in which they were taken."""
    numbers = {None: -1} | {rank: number for number, rank in enumerate(sorted(set(ranks) - {None}))}
    ranked = np.fromiter(map(numbers.__getitem__, ranks), np.int64, len(ranks))
    ages = np.arange(len(ranks))
    order: Array = np.where(ranked < 0, record.taken, ranked) << AGE_BITS
    return order | (ages[::-1] if newest_first else ages)


def _fates(journal: Journal, record: Record) -> Array:
    """Tabulate the fates by step and move. A child that got a row, and no other fate, is new."""
    fates = np.frombuffer(journal.fates, np.uint8).reshape(-1, 4)
    # A node that the algorithm comes back to is no child of the step in which it is born.
    is_child = (record.parent >= 0) & (record.taken[record.parent] == record.born)
    children = record.born[is_child], record.move[is_child]
    fates[children] = np.where(fates[children] == PASSED, NEW, fates[children])
    return fates


def _steps(journal: Journal, record: Record) -> StepColumns:
    length = journal.step + 1

    def by_then(steps: Array) -> Array:
        """Count for each step how many of these events have happened by then."""
        return np.bincount(steps[steps < length], minlength=length).cumsum().astype(np.int32)

    fates = _fates(journal, record)
    born, was_taken = by_then(record.born), record.taken < length
    return StepColumns(
        node=np.array([-1, *(node.row for node in journal.taken)], np.int32),
        nodes=born,
        generated=(1 + np.count_nonzero(fates, axis=1).cumsum()).astype(np.int32),
        frontier=born - by_then(np.minimum(record.taken, record.dropped)),
        visited=by_then(record.taken) - by_then(record.dropped[was_taken]),
        fates=fates,
    )
