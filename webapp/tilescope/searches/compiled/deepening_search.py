"""Runs the depth-first loop: raises the bound, keeps checkpoints, and replays from them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np

from tilescope.puzzle.board import Puzzle
from tilescope.searches.arrays import Array
from tilescope.searches.compiled.heuristic_tables import Tables
from tilescope.searches.compiled.top_levels import TopLevels
from tilescope.searches.encoding import arrival_move, move_letters, start_arrival
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.kernels import deepening_loop as loop
from tilescope.searches.kernels.children import WAYS_IN, Moves
from tilescope.searches.kernels.deepening_loop import Cursor, Log, Shortcuts, Sweep
from tilescope.searches.options.options import Options
from tilescope.searches.values import TENTHS, tenths
from tilescope.work import Progress, Work

LOG_LENGTH = 256
# At first, checkpoints are this many steps apart, which takes a few milliseconds to replay.
_PACKED_INTERVAL, _WIDE_INTERVAL = 1 << 18, 1 << 14
# A slice runs at most this many steps. It is a power of two, as it is also the length of the slice's log.
_PACKED_SLICE, _WIDE_SLICE = 1 << 18, 1 << 14
_CHECKPOINT_BYTES = 24_000_000
_CHECKPOINT_OVERHEAD = 400  # These bytes are for the Python objects around a checkpoint's words.
_NOTHING_OVER = 1 << 62  # This is the overshoot until a child is cut off.
_BIN_BITS = 16  # In a checkpoint, the number of a tally's bin has these bits, and its count the rest.


class Tag(NamedTuple):
    """This is all that the loop holds of a node but its board. Here f is in tenths."""

    g: int
    h: int
    f: int
    move: str


def unpack(tag: int) -> Tag:
    g, h = tag >> loop.G_SHIFT & loop.G_MASK, tag >> loop.H_SHIFT & loop.H_MASK
    return Tag(g, h, tag >> loop.F_SHIFT, arrival_move(tag & loop.ARRIVAL_MASK))


class CompiledIteration(NamedTuple):
    number: int
    bound: int
    """The bound is in tenths."""
    first_step: int
    sweep: Sweep

    @property
    def deepest(self) -> int:
        """Give a depth that no node of this iteration exceeds."""
        return self.bound // TENTHS + 1


class Checkpoint(NamedTuple):
    """A checkpoint holds the used parts of a cursor, as it stood after `step`."""

    step: int
    iteration: CompiledIteration
    levels: int
    deepest: int
    """This is the greatest depth entered so far, in any iteration."""
    words: Array


class Position(NamedTuple):
    """A position is a search as it stands after some step, with a log of the nodes that it entered last."""

    iteration: CompiledIteration
    cursor: Cursor
    log: Log

    @property
    def step(self) -> int:
        return int(self.cursor.totals[loop.STEPS])

    @property
    def waiting(self) -> int:
        """Count the nodes on the stack. With none, the iteration is over."""
        return int(self.cursor.totals[loop.WAITING])

    @property
    def line(self) -> Array:
        """Give the step and the tag of each node on the current path, the start first."""
        by_move = self.cursor.trail.reshape(-1, 4, 2)
        latest = by_move[np.arange(len(by_move)), by_move[:, :, 0].argmax(axis=1)]
        line: Array = latest[: latest[:, 0].argmax() + 1]
        return line

    @property
    def route(self) -> str:
        """Give the moves along the current path."""
        return move_letters(self.line[1:, 1] >> loop.MOVE_SHIFT & 3)

    @property
    def deepest(self) -> int:
        """Find the greatest depth entered since the iteration began, or since this was restored."""
        return int(np.flatnonzero(self.cursor.trail).max(initial=0)) // loop.TRAIL_WORDS

    @property
    def pending(self) -> Array:
        """Give the tags on the stack, the next one last."""
        return self.cursor.tags[: self.waiting]

    @property
    def path_found(self) -> str | None:
        ending = self.cursor.totals[loop.FOUND]
        if ending == loop.GOAL_ON_STACK:
            goal = unpack(int(self.pending[-1]))
            return self.route[: goal.g - 1] + goal.move
        return self.route if ending == loop.GOAL_ENTERED else None

    @property
    def next_bound(self) -> int | None:
        """Find the lowest f that this iteration has cut off so far."""
        overshoot = int(self.cursor.totals[loop.OVERSHOOT])
        over = (self.iteration.sweep.ceiling + overshoot) >> loop.F_SHIFT
        return over if overshoot < loop.NO_CHILD // 2 else None


def _used_parts(cursor: Cursor, waiting: int, levels: int) -> list[Array]:
    """Give flat views of all that a checkpoint keeps of a cursor, but for its tally."""
    states, trail = cursor.states[:waiting].reshape(-1), cursor.trail[: loop.TRAIL_WORDS * levels]
    return [cursor.totals, states, cursor.tags[:waiting], trail]


def _shortcuts(moves: Moves, rises: Array) -> Shortcuts:
    """Make the tables that `Shortcuts` describes. A packed tile lies 60 bits up, less 4 for each cell."""
    tile_shifts = 60 - 4 * moves.cells.astype(np.int64)
    blank_shifts = 60 - 4 * (np.arange(len(moves.cells))[:, None] // WAYS_IN)
    shifts = (tile_shifts << 8 * np.arange(4)).sum(axis=1) | moves.counts.astype(np.int64) << loop.COUNT_SHIFT
    children = np.zeros((*moves.cells.shape, loop.CHILD_WORDS), np.int64)
    children[:, :, : rises.shape[2]] = rises
    children[:, :, loop.SHIFTS] = shifts[moves.arrivals]
    children[:, :, loop.SLIDER] = 1 << tile_shifts | 1 << blank_shifts
    return Shortcuts(shifts, children.ravel(), np.empty(0, np.int64))


class DeepeningSearch:
    """This runs IDA* or IDDFS. Other threads may replay the steps so far while `run` goes on."""

    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic, drawn: bool = True) -> None:
        self.puzzle, self.options, self.heuristic = puzzle, options, heuristic
        self.limit = options.step_limit(puzzle.shape)
        self.tables = Tables(heuristic)
        # Only the wide loop can test on generation.
        self.encoding = self.tables.encoding(wide=options.goal_test == "generate")
        self.interval = self.first_interval = _WIDE_INTERVAL if self.encoding.wide else _PACKED_INTERVAL
        self.iterations: list[CompiledIteration] = []
        self.checkpoints: list[Checkpoint] = []
        self.top_levels = TopLevels(wanted=drawn)
        self.steps = self._deepest = self._checkpoint_bytes = 0
        self.ended = False
        self.path: str | None = None
        self.seconds = 0.0
        self._moves = self.tables.moves(options.order)
        self._start = self.tables.encode(self.encoding, [puzzle.start])
        self._goal = self.encoding.encode([puzzle.goal])
        self._h_unit = (options.h_weight << loop.F_SHIFT) + (1 << loop.H_SHIFT)
        self._start_tag = int(heuristic(puzzle.start)) * self._h_unit + start_arrival(puzzle.start)
        self._rises = self._tag_rises()
        self._shortcuts = None if self.encoding.wide else _shortcuts(self._moves, self._rises)

    @property
    def nbytes(self) -> int:
        tables = self._rises.nbytes + self._moves.h_changes.nbytes
        return self._checkpoint_bytes + self.top_levels.nbytes + tables

    def _tag_rises(self) -> Array:
        """Tabulate what a move adds to a node's tag, as `rises[arrival][child][tile]`."""

        def way_in(arrivals: Array) -> Array:
            """Give the low part of a tag, which holds the arrival and the last move."""
            packed: Array = arrivals + ((arrivals % WAYS_IN % 4) << loop.MOVE_SHIFT)
            return packed

        moves = self._moves
        one_move = (TENTHS << loop.F_SHIFT) + (1 << loop.G_SHIFT)
        of_parents = way_in(np.arange(len(moves.counts)))[:, None]
        rises = one_move + way_in(moves.arrivals.astype(np.int64)) - of_parents
        rises[np.arange(4) >= moves.counts[:, None]] = loop.NO_CHILD
        by_tile: Array = rises[:, :, None] + moves.h_changes.astype(np.int64) * self._h_unit
        return by_tile

    def run(self) -> Work[None]:
        began = perf_counter()
        position = self._begin_iteration(unpack(self._start_tag).f, 0, 1)
        log = self._blank_log(_WIDE_SLICE if self.encoding.wide else _PACKED_SLICE)
        while True:
            due = (self.steps // self.interval + 1) * self.interval
            self._explore(position, min(due, self.steps + len(log.tags), self.limit), log)
            self.steps = position.step
            self._deepest = max(self._deepest, position.deepest)
            self.path = position.path_found
            if self.path is not None or self.steps == self.limit:
                break
            if not position.waiting:
                previewed, peak = position.cursor.totals[[loop.PREVIEWED, loop.PEAK]].tolist()
                position = self._begin_iteration(position.next_bound or 0, previewed, peak)
            elif self.steps % self.interval == 0:
                self._save(position)
            self.seconds += perf_counter() - began
            bound = tenths(position.iteration.bound)
            yield Progress("Searching", self.steps, bound=bound, nbytes=self.nbytes)
            began = perf_counter()
        self.seconds += perf_counter() - began
        self.ended = True

    def _begin_iteration(self, bound: int, previewed: int, peak: int) -> Position:
        deepest = bound // TENTHS + 1
        start_h = unpack(self._start_tag).h
        highest = bound // self.options.h_weight if self.options.guided else start_h + deepest
        # Each figure is halved until all its values fit in the tally.
        g_binning, h_binning = ((most // loop.TALLY_SIDE).bit_length() for most in (deepest, highest))
        ceiling = (bound + 1) << loop.F_SHIFT
        early = self.options.goal_test == "generate"
        sweep = Sweep(self._rises, self._h_unit, ceiling, g_binning, h_binning, early)
        iteration = CompiledIteration(len(self.iterations) + 1, bound, self.steps + 1, sweep)
        position = self._blank_position(iteration)
        position.cursor.totals[:] = self.steps, 1, previewed, _NOTHING_OVER, loop.NO_GOAL, peak
        position.cursor.states[0], position.cursor.tags[0] = self._start[0], self._start_tag
        self._save(position)
        self.top_levels.begin_iteration()
        self.iterations.append(position.iteration)
        return position

    def _blank_position(self, iteration: CompiledIteration, log_length: int = LOG_LENGTH) -> Position:
        rows = 2 * iteration.deepest + 6  # Each level leaves two siblings waiting, and the ends a few more.
        cursor = Cursor(
            np.zeros(6, np.int64),
            self.encoding.empty(rows),
            np.empty(rows, np.int64),
            np.zeros(loop.TRAIL_WORDS * (iteration.deepest + 1), np.int64),
            np.zeros(((iteration.deepest >> iteration.sweep.g_binning) + 1) * loop.TALLY_SIDE, np.int64),
        )
        return Position(iteration, cursor, self._blank_log(log_length))

    def _blank_log(self, length: int) -> Log:
        tags, steps = np.empty((2, length), np.int64)
        return Log(self.encoding.empty(length), tags, steps, loop.G_MASK)

    def _explore(self, position: Position, step: int, log: Log) -> None:
        """Run on to a step not reached before. Unlike a replay, log only what the picture keeps."""
        log, before = log._replace(depth=self.top_levels.iterations[-1].depth), position.step
        last_entry = self._advance(position._replace(log=log), step)
        entries = np.arange(before + 1, last_entry + 1) & (len(log.tags) - 1)
        if len(entries):
            self.top_levels.add(log.steps[entries], log.tags[entries])

    def _advance(self, position: Position, step: int) -> int:
        """Run the loop up to this step or the iteration's end, and return its last log entry."""
        cursor, log, sweep, goal = position.cursor, position.log, position.iteration.sweep, self._goal[0]
        if self._shortcuts:
            shortcuts = self._shortcuts._replace(stack=np.empty_like(cursor.tags))
            return loop.search_depth_first(cursor, log, shortcuts, sweep, goal, step)
        refinement = self.tables.refinement()
        return loop.search_wide_depth_first(cursor, log, self._moves, refinement, sweep, goal, step)

    def _save(self, position: Position) -> None:
        waiting, levels, tally = position.waiting, len(position.line), position.cursor.tally
        bins = np.flatnonzero(tally)
        words = np.concatenate(
            [*_used_parts(position.cursor, waiting, levels), tally[bins] << _BIN_BITS | bins]
        )
        self.checkpoints.append(Checkpoint(position.step, position.iteration, levels, self._deepest, words))
        self._checkpoint_bytes += words.nbytes + _CHECKPOINT_OVERHEAD
        has_spare = len(self.checkpoints) > 2 * len(self.iterations) + 2
        if self._checkpoint_bytes > _CHECKPOINT_BYTES and has_spare:
            self._thin_checkpoints()

    def _thin_checkpoints(self) -> None:
        """Drop every other checkpoint, but never the one at which an iteration begins."""
        self.interval *= 2
        self.checkpoints = [
            point
            for point in self.checkpoints
            if point.step % self.interval == 0 or point.step < point.iteration.first_step
        ]
        self._checkpoint_bytes = sum(point.words.nbytes + _CHECKPOINT_OVERHEAD for point in self.checkpoints)

    def restore(self, checkpoint: Checkpoint, log_length: int = LOG_LENGTH) -> Position:
        position = self._blank_position(checkpoint.iteration, log_length)
        words = checkpoint.words
        for part in _used_parts(position.cursor, words[loop.WAITING], checkpoint.levels):
            part[:], words = words[: len(part)], words[len(part) :]
        position.cursor.tally[words % (1 << _BIN_BITS)] = words >> _BIN_BITS
        return position

    def checkpoint_before(self, step: int) -> Checkpoint:
        checkpoints = self.checkpoints
        return checkpoints[max(bisect_right(checkpoints, step - 1, key=lambda point: point.step) - 1, 0)]

    def iteration_at(self, step: int) -> CompiledIteration:
        index = bisect_right(self.iterations, step, key=lambda iteration: iteration.first_step)
        return self.iterations[max(index - 1, 0)]

    def last_step(self, iteration: CompiledIteration) -> int:
        """Give the last step that this iteration has run so far."""
        steps, following = self.steps, self.iterations[iteration.number : iteration.number + 1]
        return following[0].first_step - 1 if following else steps

    def replay(self, step: int, logged: int = 1) -> Position:
        """Replay to `step` from a checkpoint, logging at least the iteration's last `logged` nodes."""
        first = max(step - logged + 1, self.iteration_at(step).first_step)
        position = self.restore(self.checkpoint_before(first), max(2 << logged.bit_length(), LOG_LENGTH))
        self._advance(position, step)
        return position

    def deepest_entered(self, step: int) -> int:
        return max(self.checkpoint_before(step).deepest, self.replay(step).deepest)

    def tour(self, steps: Iterable[int]) -> Iterator[Position]:
        """Yield the position after each of these ascending steps. The next one may overwrite it."""
        position = None
        for step in steps:
            checkpoint = self.checkpoint_before(step)
            if position is None or position.step <= checkpoint.step:
                position = self.restore(checkpoint)
            self._advance(position, step)
            yield position

    def entered(self, first: int, last: int, chunk: int = 1 << 14) -> Iterator[tuple[int, Array, Array]]:
        """Yield the nodes of steps `first` to `last` in chunks, each as its first step, states and tags."""
        position = None
        while first <= last:
            if position is None or not position.waiting:
                position = self.restore(self.checkpoint_before(first), chunk)
                self._advance(position, first - 1)
            self._advance(position, min(last, first | (chunk - 1)))
            span = slice(first % chunk, position.step % chunk + 1)
            yield first, position.log.states[span], position.log.tags[span]
            first = position.step + 1
