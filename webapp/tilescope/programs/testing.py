"""Runs a program on boards that expose bugs, and finds the smallest on which it goes wrong."""

import re
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from tilescope.answers.judges import JUDGES
from tilescope.checker.printed_work import MOVE, check_expansions
from tilescope.checker.solutions import check_moves
from tilescope.errors import InputError
from tilescope.programs.cases import Case, case_for, cases_for
from tilescope.programs.feeding import Program
from tilescope.programs.judging import judge_search, method_of
from tilescope.programs.process import Finished
from tilescope.programs.watching import Watched
from tilescope.puzzle.board import OPPOSITE, Board, Puzzle
from tilescope.puzzle.shuffle import wander
from tilescope.reading.moves import read_moves
from tilescope.reading.output.printed import find_printed
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.trace.tracing import run_search
from tilescope.wording import plural
from tilescope.work import Progress, Work

_TAIL = 200_000
_MOST_SHRINKS = 12
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?!\w|\.\d)")
_NAMED_LENGTH = re.compile(
    r"\bin \d+ (?:moves|steps)|\d moves\b|(?:\bmoves|(?:path|solution) length) ?[:=] ?\d"
)


class Outcome(NamedTuple):
    case: Case
    fault: str = ""
    came: str = ""
    """The end of what the program printed."""
    is_slow: bool = False

    def as_json(self) -> dict[str, Any]:
        start, goal = map(str, self.case.puzzle)
        return {
            "name": self.case.name,
            "start": start,
            "goal": goal,
            "passed": not self.fault,
            "message": self.fault,
        }


class Tested(NamedTuple):
    options: Options
    outcomes: list[Outcome]
    smallest: Outcome | None

    @property
    def passes(self) -> int:
        return sum(not outcome.fault for outcome in self.outcomes)


def _expected(case: Case) -> str:
    return "no solution" if case.shortest is None else plural(len(case.shortest), "move")


def _judge_fault(name: str, case: Case, output: str) -> Work[str]:
    """A judge that wants a path takes any shortest one, unless it says which."""
    judge, moves = JUDGES[name], case.shortest
    if moves and judge.order != Options().order:
        moves = (yield from run_search(case.puzzle, Options("idastar", order=judge.order))).summary.moves
    wanted, came = judge.write(1, moves).split(), output.split()
    takes_any = moves and judge.order == Options().order and wanted[0].lower() == moves
    if takes_any and len(came) == 1 and re.fullmatch("[udlr]+" if wanted[0] == moves else "[UDLR]+", came[0]):
        check = yield from check_moves(case.puzzle, came[0].lower(), "unit")
        return "" if check.is_shortest else check.sentences()[0]
    return "" if came == wanted else f"Expected “{' '.join(wanted)}”."


def _answer_fault(case: Case, output: str, options: Options) -> Work[str]:
    """The answer is moves, boards, the words for no solution, or else a length."""
    puzzle, wants_best = case.puzzle, options.doubt is None
    try:
        moves = read_moves(output, puzzle)
    except InputError:
        moves = ""
    if case.shortest is None:
        return "It gives a path, but there is no solution." if moves and _looks_solved(output, puzzle) else ""
    if moves is None:
        gives_up = (yield from run_search(puzzle, options)).summary.moves is None
        return "" if gives_up else f"It says that there is no solution. Expected {_expected(case)}."
    # Programs differ on whether a word is the way of the blank or of the tile.
    check = yield from check_moves(puzzle, moves, options.cost)
    if check.misreading and not check.reaches_goal:
        flipped = yield from check_moves(puzzle, moves.translate(str.maketrans(OPPOSITE)), options.cost)
        check = flipped if flipped.reaches_goal else check
    if check.reaches_goal:
        return check.sentences()[0] if wants_best and check.is_shortest is False else ""
    ending = output[-2000:].lower()
    if (MOVE.search(ending) or re.search(r"\b[udlr]{2}\b", ending)) and moves and case.shortest:
        return check.sentences()[0]
    # Among printed steps, any number is sure to turn up. So a length that is named counts alone.
    printed = find_printed(ending, puzzle.shape)
    closing = "\n".join(printed.texts(printed.above(len(printed.boards))))
    numbers = list(map(int, _NUMBER.findall(closing if _NAMED_LENGTH.search(closing) else ending)))
    best = check.price(case.shortest)
    if not case.shortest or best in numbers or (not wants_best and any(number > best for number in numbers)):
        return ""
    return f"Expected {_expected(case)}, but neither such a path nor its length is printed."


def _looks_solved(output: str, puzzle: Puzzle) -> bool:
    return (
        re.sub(r"[^1-9]", "", str(puzzle.goal)) in re.sub(r"[^1-9]", "", output[-300:]) or len(output) < 300
    )


def _steps_fault(case: Case, watched: Watched | None, output: str, options: Options) -> Work[str]:
    if watched and watched.searches and watched.searches[0].puzzle.start == case.puzzle.start:
        given = {name: str(value) for name, value in options.values().items()}
        report = (yield from judge_search(watched.searches[0], watched, given)).report
    else:
        try:
            report = yield from check_expansions(case.puzzle, output[:_TAIL].rpartition("\n")[0], options)
        except InputError:
            return ""
    return replace(report, notes=[]).message if report.slip else ""


def _ending_fault(watched: Watched | None, finished: Finished) -> str:
    if finished.stopped or not finished.status:
        return finished.stopped
    said = (watched.reason if watched else finished.errors).strip().splitlines()[-1:]
    return " ".join([f"It exits with status {finished.status}.", *said])[:300]


def run_case(program: Program, case: Case, options: Options, judges_steps: bool) -> Work[Outcome]:
    watched, finished = program.run(case.puzzle)
    ending = _ending_fault(watched, finished)
    fault = (
        (yield from _steps_fault(case, watched, finished.output, options))
        if judges_steps and case.shortest
        else ""
    )
    if not (fault or ending) and program.judge:
        fault = yield from _judge_fault(program.judge, case, finished.output)
    elif not (fault or ending):
        fault = yield from _answer_fault(case, finished.output[-20 * _TAIL :], options)
    if case.shortest is None and finished.stopped:
        ending += " No moves lead to the goal from here: test the parity before you search."
    came = "\n".join(finished.output[-400:].strip().splitlines()[-4:])
    return Outcome(case, f"{fault} {ending}".strip(), came, bool(finished.stopped))


def _method(program: Program, goal: Board, given: Mapping[str, str]) -> Work[Options | None]:
    """The one that was set, or else the one that the program is seen to follow."""
    if "algorithm" in given:
        return parse_options(given, goal.shape)
    watched = None
    if program.is_python and not program.judge:
        watched, _ = program.run(Puzzle(wander(goal, 12, Random(3)), goal))
    return (
        (yield from method_of(watched.searches[0], given, only_sound=True))
        if watched and watched.searches
        else None
    )


def _shrunk(program: Program, failure: Outcome, options: Options, judges_steps: bool) -> Work[Outcome]:
    """A board on the failing one's own way to the goal may fail too."""
    start, goal = failure.case.puzzle
    nearer = list(start.walk(failure.case.shortest or ""))[-2:0:-1]
    for board in [] if failure.is_slow else nearer[:_MOST_SHRINKS]:
        case = yield from case_for("on the way from a larger failure", Puzzle(board, goal), options.cost)
        if (outcome := (yield from run_case(program, case, options, judges_steps))).fault:
            return outcome
    return failure


def run_tests(program: Program, goal: Board, given: Mapping[str, str], seed: int) -> Work[Tested]:
    method = yield from _method(program, goal, given)
    options, outcomes = method or parse_options(given, goal.shape), list[Outcome]()
    judges_steps = method is not None or "heuristic" in given
    for case in (yield from cases_for(goal, options, seed)):
        yield Progress("Testing", len(outcomes), "boards")
        outcomes.append((yield from run_case(program, case, options, judges_steps)))
    failure = next((outcome for outcome in outcomes if outcome.fault), None)
    return Tested(
        options, outcomes, failure and (yield from _shrunk(program, failure, options, judges_steps))
    )
