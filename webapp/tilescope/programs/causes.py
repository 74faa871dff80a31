"""Finds the line to mend. It is a guide to where to look, and never gives or takes a mark."""

import ast
from pathlib import Path
from typing import Any, NamedTuple

from tilescope.checker.common_bugs import FIRST_PATH
from tilescope.checker.findings import Findings, h_by_tiles
from tilescope.checker.following.steps import WrongFigure
from tilescope.checker.slips import Slip
from tilescope.programs.accounts import Bookkeeper
from tilescope.programs.figures import Rating, is_same
from tilescope.programs.inside.log import CHANGED, GIVEN, RATED, WatchLog
from tilescope.programs.sites import origin, sites_around
from tilescope.programs.syntax import Site, breaks_heap, helpers_of, last_test, short_table, site_at
from tilescope.programs.watching import Watched
from tilescope.puzzle.board import Board
from tilescope.puzzle.parity import solvable
from tilescope.reading.sightings import Taking
from tilescope.searches.values import shown
from tilescope.wording import listed

TEST_PARITY = "No moves lead to the goal from here: test the parity before you search."
_ORDERED = "The frontier is put in order there."
_TAKEN = "The node is taken there."
_SEARCHED = "The answer comes from this search."
_Found = tuple[Site, str]
_EDGE_TESTS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_STEPS_WITH_EVERY_MOVE = 100


class Cause(NamedTuple):
    site: Site
    message: str
    step: int

    @property
    def is_vague(self) -> bool:
        """Say whether it only names where the fault shows, as nothing before that was seen to be wrong."""
        return self.message in (_ORDERED, _TAKEN, _SEARCHED)

    @property
    def sentence(self) -> str:
        file, function, line = self.site
        within = "" if function.startswith("<") else f", in `{function}`"
        return f"Look at {Path(file).name}, line {line}{within}. {self.message}"

    def as_json(self) -> dict[str, Any]:
        return {**self.site._asdict(), "step": self.step, "message": self.message}


def find_cause(
    findings: Findings, watched: Watched, books: Bookkeeper | None, answer_offset: int | None
) -> Cause | None:
    """Find the cause of the first fault. `answer_offset` is where the answer's text begins in the output."""
    if books and "wrong" in findings.parts.values() and (cause := _of_goal_test(findings, books)):
        return cause
    if findings.slip and books:
        return Cause(*_of_slip(findings, findings.slip, books), findings.slip.step)
    found = None
    if findings.crash and (crash := watched.log.event("crash")):
        found = site_at(crash[0], crash[2]), f"It fails there with {findings.crash.rstrip('.')}."
    elif findings.answer.standing == "wrong" and not findings.gives_up:
        found = _of_answer(findings, watched, books, answer_offset)
    elif findings.parts["ending"] == "wrong" and books:
        ends = "ends too soon" if findings.gives_up else "does not end in time"
        message = f"The search that takes its nodes there {ends}."
        if not solvable(findings.puzzle):
            message = TEST_PARITY
        found = books.taking_site, message
    return Cause(*found, max(len(findings.steps), 1)) if found else None


def _mention(site: Site) -> str:
    return f"line {site.line}" if site.function.startswith("<") else f"`{site.function}` (line {site.line})"


def _of_goal_test(findings: Findings, books: Bookkeeper) -> Cause | None:
    """Find a search that takes the goal with every step right, and then expands it like any other board."""
    right = books.search.steps()[: findings.slip.step - 1 if findings.slip else None]
    if right and right[-1].board == books.task.goal and right[-1].is_expanded:
        site = next(sites_around(books.log, right[-1].at))
        return Cause(site, "The goal is taken there, and no goal test stops the search.", len(right))
    return None


def _of_slip(findings: Findings, slip: Slip, books: Bookkeeper) -> _Found:
    steps = books.search.steps(with_unexpanded=len(findings.steps) > len(books.search.steps()))
    if slip.child and slip.kind in ("illegal child", "missing child"):
        return _of_move(slip, slip.child, books, steps)
    if slip.wrong_name == "h" and books.heuristic and (found := _of_heuristic(books.heuristic, books)):
        return found
    if slip.wrong_figure:
        return _of_number(slip, slip.wrong_figure, books, steps)
    # A child that is lost late in a search is not seen being lost, but the order of the steps shows it.
    if books.queuing_sites and (slip.kind == "lost child" or findings.diagnosis.bug == FIRST_PATH):
        test = next(filter(None, map(last_test, books.queuing_sites)), books.queuing_sites[0])
        return test, f"This test keeps {slip.child or 'a cheaper path'} off the frontier."
    likely = None if books.heuristic else books.likely_heuristic()
    if likely and (found := _of_heuristic(likely, books)):
        return found
    if books.queuing_sites and breaks_heap(books.taking_site, books.queuing_sites[0]):
        return books.queuing_sites[
            0
        ], "A node joins the heap there without `heappush`, which alone keeps its order."
    if books.ordering:
        return books.ordering.site, _ORDERED
    if books.task.options.discipline.takes_newest:
        return books.taking_site, _TAKEN
    return origin(books.log, steps[:2][-1].at), _TAKEN


def _of_move(slip: Slip, child: Board, books: Bookkeeper, steps: list[Taking]) -> _Found:
    """Find the test of the board's edges, in the function that makes a child or in one that calls it."""
    step = steps[slip.step - 1]
    shift = child.blank - slip.board.blank
    # A missing move may be made on other boards, by a line of its own.
    alike = [
        shown[0]
        for other in [step, *steps[:_STEPS_WITH_EVERY_MOVE]]
        for board, shown in other.children.items()
        if board.index(0) - other.board.index(0) == shift
    ]
    at = alike[0] if alike else next(iter(step.children.values()))[0]
    around = list(sites_around(books.log, at))
    within_step = around[: max(len(around) - len(list(sites_around(books.log, step.at))), 0) + 1]
    suspects = [short_table(site) for site in within_step if not alike]
    suspects += [
        last_test(site, operators) for operators in (_EDGE_TESTS, (ast.AST,)) for site in within_step
    ]
    site = next(filter(None, suspects), around[0])
    if slip.kind == "missing child":
        return site, f"It never makes {child} from {slip.board}."
    return site, f"It makes {child} from {slip.board}, and no move does that."


def _of_heuristic(rating: Rating, books: Bookkeeper) -> _Found | None:
    """Show the heuristic's fault on the simplest board that it gets wrong."""
    task = books.task
    wrong = [board for board, h in rating.values.items() if not is_same(h, task.h(board))]
    if not wrong:
        return None
    tiles = min(wrong, key=lambda board: (board == task.goal, task.h(board)))
    site, board = _function_at(books.log, rating.place), task.board(tiles)
    given, right = shown(round(rating.values[tiles], 2)), shown(task.h(tiles))
    said = [f"`{site.function}` gives {given} for {board}, and it should give {right}."]
    said += h_by_tiles(task.options, task.puzzle.goal, board)
    if helpers := helpers_of(site):
        said.append(f"It calls {listed(map(_mention, helpers))}.")
    return site, " ".join(said)


def _of_number(slip: Slip, wrong: WrongFigure, books: Bookkeeper, steps: list[Taking]) -> _Found:
    """Find the line at which a board first has its wrong number."""
    task, board = books.task, slip.child or slip.board
    h, right = task.h(board.tiles), shown(wrong.right)
    if wrong.name == "f" and task.options.g_weight == task.options.h_weight:
        right = f"g + h = {shown(wrong.right - h)} + {shown(h)} = {right}"
    key = books.names.get(wrong.name)
    if slip.kind == "priority" and books.ordering:
        key = books.ordering.key
        message = f"{board} waits under {wrong.printed.text}, and that should be {right}."
        if books.orders_by_part:
            return books.ordering.site, message
    else:
        message = f"There {wrong.name} becomes {wrong.printed.text} for {board}, and it should be {right}."
        message = " ".join(
            [message, *h_by_tiles(task.options, task.puzzle.goal, board) * (wrong.name == "h")]
        )
    for at in (at for step in steps[: slip.step] for at in step.children.get(board.tiles, ())):
        numbers = books.log.sightings[at][4] or {}
        if wrong.name != "h" and is_same(numbers.get("", -1), h):
            continue  # That is the heuristic, rightly at work.
        if any(map(wrong.printed.fits, [numbers[key]] if key in numbers else numbers.values())):
            return origin(books.log, at), message
    return books.taking_site, message


def _of_answer(
    findings: Findings, watched: Watched, books: Bookkeeper | None, offset: int | None
) -> _Found | None:
    log, (start, goal) = watched.log, findings.puzzle
    is_refused = findings.account.said.is_impossible and not books and start != goal
    rated = [
        row[0] for row in log.sightings if log.places[row[0]][2] == RATED and row[4] in ({"": 0}, {"": 1})
    ]
    if is_refused and rated:
        return _function_at(log, rated[-1]), "The start meets this test last, and no search follows."
    printing = _printing_site(findings, watched, offset)
    is_no_path = findings.solution is not None and not findings.solution.accepted
    if is_no_path and books and (tracing := _tracing_sites(books)):
        later = {site.function: site for site in filter(None, [*tracing[1:], printing])}
        goes_on = f" It is printed by way of {listed(map(_mention, later.values()))}." if later else ""
        return tracing[0], f"The path is put together there.{goes_on}"
    if printing:
        return printing, "The answer is printed there."
    return (books.taking_site, _SEARCHED) if books else None


def _function_at(log: WatchLog, place: int) -> Site:
    return Site(*log.functions[log.places[place][0]])


def _printing_site(findings: Findings, watched: Watched, offset: int | None) -> Site | None:
    if offset is None:
        return None
    lines = watched.finished.output[offset:].splitlines(keepends=True)
    end = offset + sum(map(len, lines[: findings.answer.line or None]))
    prints = [
        (function, line) for _, before, function, line in watched.log.prints if before < end and function >= 0
    ]
    return site_at(watched.log.functions[prints[-1][0]][0], prints[-1][1]) if prints else None


def _tracing_sites(books: Bookkeeper) -> list[Site]:
    """Find where each function first goes through the boards of the path, once the search has ended."""
    log, firsts = books.log, dict[int, int]()
    for at in range(books.search.ended_at + 1, books.search.until or len(log.sightings)):
        place, board, *_ = log.sightings[at]
        function, _, how, _ = log.places[place]
        if board != books.task.goal and how not in (GIVEN, RATED, CHANGED):
            firsts.setdefault(function, at)
    return [origin(log, at) for at in firsts.values()]
