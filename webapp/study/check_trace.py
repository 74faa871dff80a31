"""Why does this trace differ from ours: another convention, another tie-break, or a real mistake?"""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from webapp.puzzle.board import Board, Puzzle
from webapp.search.algorithms import ALGORITHMS
from webapp.search.choices import OPTIONS
from webapp.search.options import Options
from webapp.search.progress import Progress, Work, reporting_as
from webapp.study.audit import Slip, first_slip, why_not_next
from webapp.trace.base import Trace
from webapp.trace.frame import Node, Paging
from webapp.trace.tracing import run_search
from webapp.wording import plural

_CONVENTIONS = ("duplicates", "goal_test", "ties", "order")
_BY_HAND = ("manhattan", "misplaced", "manhattan-with-blank", "misplaced-with-blank", "index-distance")
_BEST_FIRST = ("astar", "greedy")
CANDIDATES = 6


class Difference(NamedTuple):
    step: int
    theirs: Board
    ours: Node | None
    reason: str
    our_frontier: list[Node]
    their_frontier: list[Node]
    """Under the conventions that follow their trace furthest."""


class TraceCheck(NamedTuple):
    options: Options
    boards: list[Board]
    difference: Difference | None
    matching: list[Options]
    """The nearest to `options` first."""
    slip: Slip | None
    nearest: Options

    @property
    def verdict(self) -> str:
        if self.difference is None:
            return "same"
        return "convention" if self.matching else "mistake" if self.slip else "tie-break"

    @property
    def message(self) -> str:
        if self.difference is None:
            return f"All {plural(len(self.boards), 'step')} match {self.options.label}."
        if self.matching:
            match = self.matching[0]
            rules = f" with {' and '.join(match.conventions)}" if match.conventions else ""
            if match.doubt and not self.options.doubt:
                return f"This is {match.title}{rules}. It can miss the shortest path: {match.doubt}."
            return f"This is correct {match.title}{rules}."
        if self.slip and self.slip.step == 1:
            return "The first board is not the start. List the start first, or correct the Start field."
        if self.slip:
            return f"Step {self.slip.step} is a real mistake: {self.slip.reason}."
        return (
            f"This is valid {self.options.title}: every step takes a node with the lowest f. "
            "Only its ties follow no fixed rule."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "first_difference": self.difference and self.difference.step,
            "reason": self.difference and self.difference.reason,
            "matching": [options.values() for options in self.matching],
            "verdict": self.verdict,
            "first_mistake": self.slip and self.slip.step,
            "message": self.message,
        }


def _conventions(base: Options) -> Iterator[Options]:
    names = [name for name in _CONVENTIONS if base.kind.heeds(name)]
    for values in product(
        *(list(OPTIONS[name].choices or ())[: {"duplicates": 3, "ties": 4}.get(name)] for name in names)
    ):
        changes: dict[str, Any] = dict(zip(names, values, strict=True))
        yield replace(base, **changes)


def _with_and_without_blank(options: Options) -> list[Options]:
    plain = options.heuristic.removesuffix("-with-blank")
    varies = options.informed and f"{plain}-with-blank" in _BY_HAND
    return (
        [replace(options, heuristic=name) for name in (plain, f"{plain}-with-blank")] if varies else [options]
    )


def _other_methods() -> list[Options]:
    methods = [Options(algorithm) for algorithm in list(ALGORITHMS)[:6]]
    return [
        replace(method, heuristic=name)
        for method in methods
        for name in _BY_HAND[: 5 if method.informed else 1]
    ]


class _Checker:
    def __init__(self, puzzle: Puzzle, boards: list[Board]) -> None:
        self.puzzle, self.boards = puzzle, boards
        self._tiles = np.frombuffer(b"".join(board.tiles for board in boards), np.uint8).reshape(
            len(boards), -1
        )
        self.agreement: dict[Options, int] = {}

    def run(self, options: Options, steps: int | None = None) -> Work[Trace]:
        work = run_search(self.puzzle, replace(options, limit=steps or len(self.boards)))
        return reporting_as(self._progress, work)

    @property
    def _progress(self) -> Progress:
        return Progress("Trying conventions", len(self.agreement), "so far")

    def try_conventions(self, base: Options, ruled_out: Container[str] = ()) -> Work[None]:
        for options in _conventions(base):
            if options in self.agreement or options.duplicates in ruled_out:
                continue
            # Most conventions part ways early, so a long trace gets a short trial first.
            for steps in dict.fromkeys((min(len(self.boards), 256), len(self.boards))):
                trace = yield from self.run(options, steps)
                same = (trace.taken_tiles(1, trace.steps) == self._tiles[: trace.steps]).all(axis=1)
                self.agreement[options] = trace.steps if same.all() else int(same.argmin())
                if self.agreement[options] < steps:
                    break
            if len(self.agreement) % 24 == 0:
                yield self._progress

    def slips(self, base: Options) -> Work[dict[str, Slip | None]]:
        """By the rule for duplicates."""
        found = {}
        for rule in dict.fromkeys([base.duplicates, "best", "first", "keep"]):
            found[rule] = first_slip(self.boards, (yield from self.run(replace(base, duplicates=rule), 1)))
        return found

    @property
    def matching(self) -> list[Options]:
        return [options for options, steps in self.agreement.items() if steps == len(self.boards)]

    def frontier_before(self, options: Options, step: int) -> Work[tuple[Node | None, list[Node]]]:
        """The node that this step takes, and the frontier that it is taken from."""
        trace = yield from self.run(options, step)
        if trace.steps < step:
            return None, []
        node = trace.frame(step).node
        waiting = trace.frame(step - 1, Paging(length=3 * step + 1)).frontier.items
        return node, waiting or ([node] if node else [])

    def reason(self, step: int, ours: Node | None, frontier: list[Node], options: Options) -> str:
        board = self.boards[step - 1]
        if ours is None:
            return "the search had already reached the goal"
        theirs = next((node for node in frontier if node.board == board), None)
        if theirs and options.algorithm in _BEST_FIRST and theirs.f == ours.f:
            return f"both boards have f {ours.f}, so the tie is broken differently"
        if theirs and options.algorithm not in _BEST_FIRST and theirs.g == ours.g:
            return "both boards wait at the same depth, but yours was made later"
        if theirs and options.kind.deepening:
            return "your board is still waiting: the search first finishes the branch that it is on"
        if not theirs and options.kind.deepening and step > 1:
            return "your board is not an untried child within the bound"
        return why_not_next(board, frontier, self.boards[: step - 1])


def check_trace(puzzle: Puzzle, boards: list[Board], chosen: Options) -> Work[TraceCheck]:
    chosen, checker = replace(chosen, limit=None, visited="auto"), _Checker(puzzle, boards)
    family = _with_and_without_blank(chosen)
    for base in family:
        yield from checker.try_conventions(base)

    def distance(options: Options) -> tuple[bool, int]:
        changed = sum(getattr(options, name) != getattr(chosen, name) for name in OPTIONS)
        return options.doubt is not None and chosen.doubt is None, changed

    nearest = min(checker.agreement, key=lambda options: (-checker.agreement[options], distance(options)))
    for base in [] if checker.matching else _other_methods():
        # Following the trace once rules out most best-first methods with all their conventions.
        slips = (yield from checker.slips(base)) if base.algorithm in _BEST_FIRST else {}
        yield from checker.try_conventions(base, ruled_out=[rule for rule, slip in slips.items() if slip])
    matching = sorted(checker.matching, key=distance)
    if checker.agreement[chosen] == len(boards):
        return TraceCheck(chosen, boards, None, matching, None, chosen)

    nearest, step = matching[0] if matching else nearest, checker.agreement[chosen] + 1
    ours, frontier = yield from checker.frontier_before(chosen, step)
    _, their_frontier = yield from checker.frontier_before(nearest, step)
    reason = checker.reason(step, ours, frontier, chosen)
    board = boards[step - 1]
    difference = Difference(step, board, ours, reason, _best(frontier, board), _best(their_frontier, board))
    slip = None if matching else (yield from _real_slip(checker, family, nearest))
    if slip:
        slip = slip._replace(frontier=_best(slip.frontier, boards[slip.step - 1]))
    return TraceCheck(chosen, boards, difference, matching, slip, nearest)


def _real_slip(checker: _Checker, family: list[Options], nearest: Options) -> Work[Slip | None]:
    """The first step that no convention, and for best-first search no tie-break, explains."""
    if nearest.algorithm not in _BEST_FIRST:
        step = checker.agreement[nearest] + 1
        ours, frontier = yield from checker.frontier_before(nearest, step)
        return Slip(step, checker.reason(step, ours, frontier, nearest), frontier)
    slips: list[Slip | None] = []
    for base in sorted(family, key=lambda options: options.heuristic != nearest.heuristic):
        slips += (yield from checker.slips(base)).values()
    return max(filter(None, slips), key=lambda slip: slip.step) if all(slips) else None


def _best(frontier: list[Node], also: Board) -> list[Node]:
    return frontier[:CANDIDATES] + [node for node in frontier[CANDIDATES:] if node.board == also][:1]
