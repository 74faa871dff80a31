"""Finds the line to mend. It is a guide to where to look, and never gives or takes a mark."""

import ast
from pathlib import Path
from typing import Any, NamedTuple

from tilescope.checker.common_bugs import FIRST_PATH
from tilescope.checker.findings import Findings, h_by_tiles
from tilescope.checker.following.steps import WrongFigure
from tilescope.checker.slips import Slip
from tilescope.programs import syntax
from tilescope.programs.accounts import Analysis
from tilescope.programs.figures import Rating, is_same
from tilescope.programs.inside.finding import shown_at
from tilescope.programs.inside.log import CHANGED, GIVEN, RATED, RATING, Location, WatchLog
from tilescope.programs.syntax import location_at, locations_around, origin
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
_Blame = tuple[Location, str]
"""This is a line of the source, with what to say about it."""
_EDGE_TESTS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_STEPS_WITH_EVERY_MOVE = 100
"""A move that a program can make at all is made within this many steps."""


class Cause(NamedTuple):
    location: Location
    message: str
    step: int

    @property
    def is_vague(self) -> bool:
        """Say whether it only names where the fault shows, as nothing before that was seen to be wrong."""
        return self.message in (_ORDERED, _TAKEN, _SEARCHED)

    @property
    def sentence(self) -> str:
        file, function, line = self.location
        within = "" if function.startswith("<") else f", in `{function}`"
        return f"Look at {Path(file).name}, line {line}{within}. {self.message}"

    def as_json(self) -> dict[str, Any]:
        return {**self.location._asdict(), "step": self.step, "message": self.message}


def find_cause(
    findings: Findings, watched: Watched, analysis: Analysis | None, answer_offset: int | None
) -> Cause | None:
    """Find the cause of the first fault. `answer_offset` is where the answer's text begins in the output."""
    if analysis and "wrong" in findings.parts.values() and (cause := _of_goal_test(findings, analysis)):
        return cause
    if findings.slip and analysis:
        return Cause(*_of_slip(findings, findings.slip, analysis), findings.slip.step)
    found = None
    if findings.crash and (crash := watched.log.events.get("crash")):
        found = location_at(*crash), f"It fails there with {findings.crash.rstrip('.')}."
    elif findings.answer.ruling == "wrong" and not findings.gives_up:
        found = _of_answer(findings, watched, analysis, answer_offset)
    elif findings.parts["ending"] == "wrong" and analysis:
        ends = "ends too soon" if findings.gives_up else "does not end in time"
        message = f"The search that takes its nodes there {ends}."
        if not solvable(findings.puzzle):
            message = TEST_PARITY
        found = analysis.taking_location, message
    return Cause(*found, max(len(findings.steps), 1)) if found else None


def _mention(location: Location) -> str:
    return (
        f"line {location.line}"
        if location.function.startswith("<")
        else f"`{location.function}` (line {location.line})"
    )


def _of_goal_test(findings: Findings, analysis: Analysis) -> Cause | None:
    """Find a search that takes the goal with every step right, and then expands it like any other board."""
    right = analysis.search.steps()[: findings.slip.step - 1 if findings.slip else None]
    if right and right[-1].board == analysis.task.goal and right[-1].is_expanded:
        location = next(locations_around(analysis.log, right[-1].at))
        return Cause(location, "The goal is taken there, and no goal test stops the search.", len(right))
    return None


def _of_slip(findings: Findings, slip: Slip, analysis: Analysis) -> _Blame:
    """Find the cause of a wrong step. The moves are suspected first, then the numbers, and the order last."""
    steps = analysis.search.steps(with_unexpanded=len(findings.steps) > len(analysis.search.steps()))
    if slip.child and slip.kind in ("illegal child", "missing child"):
        return _of_move(slip, slip.child, analysis, steps)
    heuristic, queuing = analysis.heuristic, analysis.queuing_locations
    if slip.wrong_name == "h" and heuristic and (found := _of_heuristic(heuristic, analysis)):
        return found
    if slip.wrong_figure:
        return _of_number(slip, slip.wrong_figure, analysis, steps)
    # A child that is lost late in a search is not seen being lost, but the order of the steps shows it.
    if queuing and (slip.kind == "lost child" or findings.diagnosis.bug == FIRST_PATH):
        test = next(filter(None, map(syntax.last_test, queuing)), queuing[0])
        return test, f"This test keeps {slip.child or 'a cheaper path'} off the frontier."
    likely = None if heuristic else analysis.likely_heuristic()
    if likely and (found := _of_heuristic(likely, analysis)):
        return found
    if queuing and syntax.breaks_heap(analysis.taking_location, queuing[0]):
        return queuing[0], "A node joins the heap there without `heappush`, which alone keeps its order."
    if analysis.ordering:
        return analysis.ordering.location, _ORDERED
    if analysis.task.options.discipline.takes_newest:
        return analysis.taking_location, _TAKEN
    return origin(analysis.log, steps[1 if len(steps) > 1 else 0].at), _TAKEN


def _of_move(slip: Slip, child: Board, analysis: Analysis, steps: list[Taking]) -> _Blame:
    """Find the test of the board's edges, in the function that makes a child or in one that calls it."""
    step = steps[slip.step - 1]
    shift = child.blank - slip.board.blank
    # A missing move may be made on other boards, by a line of its own.
    same_moves = [
        shown[0]
        for other in [step, *steps[:_STEPS_WITH_EVERY_MOVE]]
        for board, shown in other.children.items()
        if board.index(0) - other.board.index(0) == shift
    ]
    around = list(locations_around(analysis.log, (same_moves or shown_at(step))[0]))
    calls_deeper = len(around) - len(list(locations_around(analysis.log, step.at)))
    within_step = around[: max(calls_deeper, 0) + 1]
    suspects = [] if same_moves else [syntax.short_table(location) for location in within_step]
    suspects += [syntax.last_test(location, _EDGE_TESTS) for location in within_step]
    suspects += [syntax.last_test(location) for location in within_step]
    location = next(filter(None, suspects), around[0])
    if slip.kind == "missing child":
        return location, f"It never makes {child} from {slip.board}."
    return location, f"It makes {child} from {slip.board}, and no move does that."


def _of_heuristic(rating: Rating, analysis: Analysis) -> _Blame | None:
    """Show the heuristic's fault on the simplest board that it gets wrong."""
    task = analysis.task
    wrong = [board for board, h in rating.values.items() if not is_same(h, task.h(board))]
    if not wrong:
        return None
    tiles = min(wrong, key=lambda board: (board == task.goal, task.h(board)))
    location, board = analysis.log.function_at(rating.place), task.board(tiles)
    given, right = shown(round(rating.values[tiles], 2)), shown(task.h(tiles))
    said = [f"`{location.function}` gives {given} for {board}, and it should give {right}."]
    said += h_by_tiles(task.options, task.puzzle.goal, board)
    if helpers := syntax.helpers_of(location):
        said.append(f"It calls {listed(map(_mention, helpers))}.")
    return location, " ".join(said)


def _of_number(slip: Slip, wrong: WrongFigure, analysis: Analysis, steps: list[Taking]) -> _Blame:
    """Find the line at which a board first has its wrong number."""
    task, board = analysis.task, slip.child or slip.board
    h, right = task.h(board.tiles), shown(wrong.right)
    if wrong.name == "f" and task.options.g_weight == task.options.h_weight:
        right = f"g + h = {shown(wrong.right - h)} + {shown(h)} = {right}"
    key = analysis.names.get(wrong.name)
    if slip.kind == "priority" and analysis.ordering:
        key = analysis.ordering.key
        message = f"{board} waits under {wrong.printed.text}, and that should be {right}."
        if analysis.orders_by_part:
            return analysis.ordering.location, message
    else:
        message = f"There {wrong.name} becomes {wrong.printed.text} for {board}, and it should be {right}."
        if wrong.name == "h":
            message = " ".join([message, *h_by_tiles(task.options, task.puzzle.goal, board)])
    for at in (at for step in steps[: slip.step] for at in step.children.get(board.tiles, ())):
        numbers = analysis.log.numbers_at(at)
        if wrong.name != "h" and RATING in numbers and is_same(numbers[RATING], h):
            continue  # That is the heuristic, rightly at work.
        if any(map(wrong.printed.fits, [numbers[key]] if key in numbers else numbers.values())):
            return origin(analysis.log, at), message
    return analysis.taking_location, message


def _of_answer(
    findings: Findings, watched: Watched, analysis: Analysis | None, offset: int | None
) -> _Blame | None:
    """Find where a wrong answer comes from: a test that refuses the start, the path's making, or a print."""
    start, goal = findings.puzzle
    is_refused = findings.account.said.is_impossible and not analysis and start != goal
    if is_refused and (test := _last_test_of_board(watched.log)):
        return test, "The start meets this test last, and no search follows."
    printing = _printing_location(findings, watched, offset)
    is_no_path = findings.solution is not None and not findings.solution.accepted
    if is_no_path and analysis and (tracing := _tracing_locations(analysis)):
        later = {location.function: location for location in filter(None, [*tracing[1:], printing])}
        goes_on = f" It is printed by way of {listed(map(_mention, later.values()))}." if later else ""
        return tracing[0], f"The path is put together there.{goes_on}"
    if printing:
        return printing, "The answer is printed there."
    return (analysis.taking_location, _SEARCHED) if analysis else None


def _last_test_of_board(log: WatchLog) -> Location | None:
    """Find the function that last returned True or False for a board."""
    for at in reversed(range(len(log.sightings))):
        if log.numbers_at(at).get(RATING) in (True, False):
            return log.function_at(log.sightings[at].place)
    return None


def _printing_location(findings: Findings, watched: Watched, offset: int | None) -> Location | None:
    """Find the program's last print that begins before the answer's line ends."""
    if offset is None:
        return None
    lines = watched.finished.output[offset:].splitlines(keepends=True)
    end = offset + sum(map(len, lines[: findings.answer.line or None]))
    for one in reversed(watched.log.prints):
        if one.file and one.characters_before < end:
            return location_at(one.file, one.line)
    return None


def _tracing_locations(analysis: Analysis) -> list[Location]:
    """Find where each function first goes through the boards of the path, once the search has ended."""
    log, firsts = analysis.log, dict[int, int]()
    for at in range(analysis.search.ended_at + 1, analysis.search.until or len(log.sightings)):
        place = log.place_of(log.sightings[at])
        if log.sightings[at].board != analysis.task.goal and place.how not in (GIVEN, RATED, CHANGED):
            firsts.setdefault(place.function, at)
    return [origin(log, at) for at in firsts.values()]
