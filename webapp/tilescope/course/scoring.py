"""A score for a trace, with credit for the steps that are right given the student's own earlier slips."""

from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from tilescope.checker.conventions import follower_with
from tilescope.checker.diagnosis import Diagnosis
from tilescope.checker.findings import Findings
from tilescope.checker.following.follow import follower_of, holders
from tilescope.checker.following.follower import Follower
from tilescope.checker.following.task import Candidate, Task, task_for
from tilescope.checker.slips import Slip
from tilescope.puzzle.board import Puzzle, neighbours
from tilescope.searches.options.options import Options
from tilescope.searches.problem.search import Search
from tilescope.work import finish

RULE = (
    "The score is the share of the steps after the start that are right, given the student's own earlier "
    "steps. A board that was passed over costs one step, and is not held against later ones. Missing steps "
    "count as wrong. A wrong path or a crash halves the score."
)
_MOST_SLIPS = 50


def _is_in_turn(follower: Follower, node: Candidate) -> bool:
    options = follower.task.options
    order = options.order[::-1] if options.heeds("ties") and options.ties == "lifo" else options.order
    return order in follower.orders_taking(node)


def _caught_up(follower: Follower, tiles: bytes) -> Follower:
    """After taking the steps that were left out before this board, if it comes soon."""
    ahead = deepcopy(follower, {id(follower.task): follower.task})
    for _ in range(_MOST_SLIPS):
        if not (nodes := ahead.allowed(tiles) or ahead.due()) or ahead.ends_at(nodes[0].tiles):
            break
        ahead.take(nodes[0])
        if nodes[0].tiles == tiles:
            return ahead
    return follower


def _take_stranger(follower: Follower, waiting: list[Candidate], tiles: bytes) -> None:
    """A board that is not on the frontier: its parent's line was left out, or else it is miscopied."""
    near = neighbours(tiles, follower.task.puzzle.shape)
    if parent := next((node for node in waiting if node.tiles in near), None):
        follower.take(parent)
        if own := next((node for node in follower.waiting() if node.tiles == tiles), None):
            follower.take(own)
    else:
        follower.take_instead(waiting[0], tiles)


def _credits(report: Findings, task: Task, is_strict: bool) -> list[bool]:
    """For each step."""
    options, credits, passed_over = task.options, list[bool](), set[bytes]()
    if is_strict and not options.discipline.has_one_frontier:
        return [number < (report.first_difference or 0) for number in range(1, len(report.steps) + 1)]
    follower = (
        follower_with(task, report.version, options.ties)
        if is_strict
        else follower_of(task, report.version, report.steps)
    )
    for step in report.steps:
        tiles = step.board.tiles
        due = [
            node
            for node in holders(follower, tiles)
            if not is_strict or tiles == task.goal or _is_in_turn(follower, node)
        ]
        waiting = [] if due else follower.waiting()
        own = due or [node for node in waiting if node.tiles == tiles]
        ahead = {node.tiles for node in waiting if own and node.rank < own[0].rank}
        is_next = bool(due or (ahead and ahead <= passed_over and options.discipline.spreads))
        fitting = [node for node in own if not step.wrong_figure(follower, node)]
        credits.append(is_next and bool(fitting))
        passed_over |= ahead if own else {node.tiles for node in waiting[:1]}
        if tiles == task.goal or credits.count(False) > _MOST_SLIPS:
            break
        if not (due or options.discipline.spreads):
            follower = _caught_up(follower, tiles)
        elif own:
            follower.take((fitting or own)[0])
        elif waiting and tiles not in follower.memory.taken:
            _take_stranger(follower, waiting, tiles)
    return credits


def held_strictly(report: Findings, task: Task) -> Findings:
    """The order of children and the tie rule are no longer the student's to choose."""
    options = report.options
    obeys = any((run.order, run.ties) == (options.order, options.ties) for run in report.matching)
    if obeys or report.verdict in ("same", "unjudged"):
        return report
    credits = _credits(report, task, is_strict=True)
    number = credits.index(False) + 1 if False in credits else None
    if number is None or (report.slip and report.slip.step <= number):
        return report
    step, reason = report.steps[number - 1], "the order and the tie rule that were set expand another board"
    return replace(
        report,
        verdict="mistake",
        slip=Slip(number, step.line, step.board, reason),
        diagnosis=Diagnosis(),
    )


@lru_cache(maxsize=256)
def _steps_of(puzzle: Puzzle, options: Options, most: int) -> int:
    """How long a correct run is. A whole class asks the same."""
    search = Search(puzzle, options, finish(task_for(puzzle, options)).heuristic)
    return sum(1 for _ in islice(options.algorithm_row.run(search), most))


def score(report: Findings, task: Task, is_strict: bool, most_asked: int | None) -> float:
    """`most_asked` is how many steps a sheet has room for."""
    listed = needed = len(report.steps)
    if not (report.slip or report.has_right_steps):
        return 0
    if not report.complete or report.slip:
        most = most_asked or 20 * listed
        # Rounded up, so that traces of like length share one run.
        length = min(_steps_of(task.puzzle, task.options, 1 << most.bit_length()), most)
        needed = (
            listed
            if task.goal == report.boards[-1].tiles and report.slip
            else max(length, listed + (not most_asked))
        )
    counts = (sum(_credits(report, task, strictly)) for strictly in {False, is_strict})
    right = min(*counts, listed - 1) if report.slip else listed
    share = 1 if right == needed else max(right - 1, 0) / max(needed - 1, 1)
    return round(share / (2 if report.answer.standing == "wrong" or report.crash else 1), 3)
