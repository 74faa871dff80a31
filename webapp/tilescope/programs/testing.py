"""Runs a program on boards that expose bugs, and finds the smallest on which it goes wrong."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from tilescope.answers.judges import JUDGES
from tilescope.checker.account import Account
from tilescope.checker.answer import Standing
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import task_for
from tilescope.checker.printed_work import check_expansions
from tilescope.checker.solutions import check_moves, price_of
from tilescope.errors import InputError
from tilescope.programs.accounts import Bookkeeper
from tilescope.programs.cases import Case, case_for, cases_for
from tilescope.programs.causes import TEST_PARITY, Cause
from tilescope.programs.entry import WayIn, way_in
from tilescope.programs.feeding import Program
from tilescope.programs.judging import answer_texts, judge_watched, own_heuristic, read_answer, search_for
from tilescope.programs.lengths import place_of_length, with_length_at
from tilescope.programs.methods import method_of
from tilescope.programs.seen import SeenSearch, searches_of
from tilescope.programs.watching import Attention, Watched
from tilescope.puzzle.board import Puzzle
from tilescope.reading.puzzles import read_board
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options, whole_number
from tilescope.trace.tracing import run_cold
from tilescope.wording import plural
from tilescope.work import Progress, Work

_FIRST_STEPS = Attention(closely=3000, most=6000, runs_on=True)
"""Some hundreds of steps are watched. Each bug has a board on which it shows by then."""
_PRINTED_STEPS = 200_000
"""So many characters of printed steps are judged."""
_MOST_SHRINKS = 12
_NO_ANSWER = (
    "No answer was found. Print the moves, the boards of the path or its length, or name the file that holds "
    "them with --answer-file."
)
_NO_SEARCH = "Its search was not seen, so nothing shows that it is {}. `tilescope watch` tells why."


class Outcome(NamedTuple):
    case: Case
    standing: Standing
    message: str = ""
    came: str = ""
    """The end of what the program printed."""
    cause: Cause | None = None
    is_slow: bool = False

    @property
    def passed(self) -> bool:
        return self.standing == "right"

    def as_json(self) -> dict[str, Any]:
        start, goal = map(str, self.case.puzzle)
        marks = {"passed": self.passed, "outcome": self.standing, "message": self.message}
        return {
            "name": self.case.name,
            "start": start,
            "goal": goal,
            **marks,
            "cause": self.cause and self.cause.as_json(),
        }


class Tested(NamedTuple):
    program: Program
    method: Options
    outcomes: list[Outcome]
    smallest: Outcome | None
    judges_steps: bool
    method_checked: bool
    remarks: list[str]
    """What the report begins with."""

    @property
    def passes(self) -> int:
        return sum(outcome.passed for outcome in self.outcomes)


class _Run(NamedTuple):
    case: Case
    watched: Watched
    search: SeenSearch | None
    answer: Account


class _Tester:
    def __init__(
        self,
        program: Program,
        method: Options,
        search_number: int,
        given: Mapping[str, str],
        judges_steps: bool,
    ) -> None:
        self._program, self._method, self._number = program, method, search_number
        self._judges_steps = judges_steps
        self._needs_search = "algorithm" in given and bool(program.script)
        self._length_at: tuple[str, int] | None = None
        self._ever_answers = self._always_draws = self.sees_method = False

    def run(self, case: Case) -> Work[_Run]:
        watched, puzzle = self._program.run(case.puzzle, _FIRST_STEPS), case.puzzle
        own = searches_of(watched.log, puzzle)
        search = own[self._number] if self._number < len(own) and self._judges_steps else None
        task = yield from task_for(puzzle, self._method)
        return _Run(case, watched, search, read_answer(task, answer_texts(watched, search))[0])

    def learn(self, runs: list[_Run]) -> None:
        """Learn what only many runs can show: where the length stands, and whether it answers at all."""
        solvable = [run for run in runs if run.case.shortest and run.watched.ended == "returned"]
        answers = [
            (run.answer.said, price_of(run.case.puzzle.start, run.case.shortest or "", self._method.cost))
            for run in solvable
        ]
        self._length_at = place_of_length(answers, is_exact=self._method.doubt is None)
        self._always_draws = all(run.answer.path for run in solvable if len(run.case.shortest or "") > 1)
        self._ever_answers = bool(self._length_at) or any(said.moves or said.lengths for said, _ in answers)

    def _findings(self, run: _Run) -> Work[tuple[Findings, Cause | None]]:
        puzzle, method = run.case.puzzle, self._method
        answer = run.answer
        # Printed steps look like a path that stops short, but only on boards that are close to the goal.
        if answer.path and not (
            run.search or self._always_draws or puzzle.goal in (one.board for one in answer.path)
        ):
            answer = Account(puzzle, [], answer.said._replace(moves=None))
        answer = answer._replace(said=with_length_at(answer.said, self._length_at))
        if self._program.judge:
            answer = Account(puzzle, [])
        judged = yield from judge_watched(run.watched, puzzle, run.search, method, answer)
        findings = judged.findings
        if not run.search and self._judges_steps and run.case.shortest and not self._program.judge:
            with suppress(InputError):  # Its steps may be printed.
                text = run.watched.finished.output[:_PRINTED_STEPS].rpartition("\n")[0]
                printed = yield from check_expansions(puzzle, text, method)
                if printed.slip and len(printed.steps) > 1 and not answer.path:
                    return printed, None
                if printed.slip and not printed.account.is_path and printed.account.path:
                    return printed, None
                self.sees_method |= (
                    printed.has_right_steps
                    and not printed.account.is_path
                    and len(printed.steps) > 2
                    and not self._program.script
                )
        self.sees_method |= bool(run.search and findings.steps[1:] and not findings.account.is_path)
        return findings, judged.cause

    def judge(self, run: _Run) -> Work[Outcome]:
        findings, cause = yield from self._findings(run)
        case, watched = run.case, run.watched
        came = "\n".join(watched.finished.output[-400:].strip().splitlines()[-4:])
        outcome = Outcome(case, "wrong", came=came, cause=cause, is_slow=bool(watched.stopped))
        parts = findings.parts
        # A program may well leave with an error status when it has said that there is no solution.
        if (
            case.shortest is None
            and parts["answer"] == "right"
            and not (watched.stopped or watched.log.event("error"))
        ):
            return Outcome(case, "right")
        if "wrong" in parts.values():
            return outcome._replace(message=_told(findings, case))
        if self._program.judge and (
            fault := (yield from _judge_fault(self._program.judge, case, watched.finished.output))
        ):
            return outcome._replace(message=fault)
        # Where there is no move to give, saying nothing is an answer too.
        has_nothing_to_say = not case.shortest or findings.is_stuck
        if not (
            self._program.judge or parts["answer"] == "right" or (has_nothing_to_say and self._ever_answers)
        ):
            return outcome._replace(standing="unchecked", message=_NO_ANSWER)
        if self._needs_search and len(case.shortest or "") > 1 and parts["steps"] != "right":
            return outcome._replace(standing="unchecked", message=_NO_SEARCH.format(self._method.title))
        return Outcome(case, "right")

    def without_unseen_passes(self, outcomes: list[Outcome]) -> list[Outcome]:
        """A board that needs no search earns nothing for a program whose search is never seen."""
        if self.sees_method or not self._needs_search:
            return outcomes
        unseen = _NO_SEARCH.format(self._method.title)
        return [one._replace(standing="unchecked", message=unseen) if one.passed else one for one in outcomes]

    def shrunk(self, failure: Outcome) -> Work[Outcome]:
        """Look for a smaller failure among the boards on the failing one's own way to the goal."""
        start, goal = failure.case.puzzle
        nearer = list(start.walk(failure.case.shortest or ""))[-2:0:-1]
        for board in [] if failure.is_slow or failure.standing != "wrong" else nearer[:_MOST_SHRINKS]:
            case = yield from case_for(
                "on the way from a larger failure", Puzzle(board, goal), self._method.cost
            )
            if (outcome := (yield from self.judge((yield from self.run(case))))).standing == "wrong":
                return outcome
        return failure


def _told(findings: Findings, case: Case) -> str:
    if findings.slip or findings.gives_up:
        return " ".join([findings.headline, *findings.likely_causes])
    said = [*findings.answer.sentences] if findings.answer.standing == "wrong" else []
    if findings.crash:
        said.append(findings.crash if findings.crash.startswith("It ") else f"It fails with {findings.crash}")
        said += ["Its steps are right until then."] * (findings.has_right_steps and len(findings.steps) > 1)
    if case.shortest is None and findings.account.was_stopped and not findings.steps:
        said.append(TEST_PARITY)
    return " ".join(said)


def _judge_fault(name: str, case: Case, output: str) -> Work[str]:
    """Compare the output with a judge's. One that wants a path takes any shortest one, unless it says which."""
    judge, moves = JUDGES[name], case.shortest
    if moves and judge.order != Options().order:
        moves = (yield from run_cold(case.puzzle, Options("idastar", order=judge.order))).summary.moves
    wanted, came = judge.write(1, moves).split(), output.split()
    takes_any = moves and judge.order == Options().order and wanted[0].lower() == moves
    if takes_any and len(came) == 1 and re.fullmatch("[udlr]+" if wanted[0] == moves else "[UDLR]+", came[0]):
        check = yield from check_moves(case.puzzle, came[0].lower(), "unit")
        return "" if check.is_shortest else check.sentences()[0]
    return "" if came == wanted else f"Expected “{' '.join(wanted)}”."


def _method(entry: WayIn, given: Mapping[str, str], number: int | None) -> Work[tuple[Options | None, int]]:
    """Give the method that was set, or else the one that is seen, and the index of the search that has it."""
    if number and number > len(entry.searches):
        raise InputError(
            f"The program makes {plural(len(entry.searches), 'search', 'searches')} that can be seen."
        )
    index = number - 1 if number else (yield from search_for(entry.watched, entry.searches, given))
    if "algorithm" in given or ("heuristic" in given and not entry.searches):
        return parse_options(given, entry.trial.shape), index
    if entry.program.judge or not entry.searches:
        return None, index
    log, search = entry.watched.log, entry.searches[index]
    method, fits = yield from method_of(log, search, given, only_sound=True)
    books = Bookkeeper(log, search, (yield from task_for(search.puzzle, method)))
    has_own_h = not fits and "heuristic" not in given and (yield from own_heuristic(books))
    return None if has_own_h else method, index


def run_tests(program: Program, given: Mapping[str, str], number: int | None = None) -> Work[Tested]:
    """`number` chooses among the program's searches, from 1."""
    entry = way_in(program, given)
    goal, (seen_method, index) = entry.trial.goal, (yield from _method(entry, given, number))
    method = seen_method or parse_options(given, goal.shape)
    tester = _Tester(entry.program, method, index, given, judges_steps=seen_method is not None)
    runs: list[_Run] = []
    if "start" in given:
        own = Puzzle(read_board(given["start"], goal.shape, "start"), goal)
        cases = [(yield from case_for("the board that was given", own, method.cost))]
    else:
        seed = whole_number(given.get("seed", "1"), "seed", 0)
        sees_steps = bool(seen_method and entry.searches)
        cases = yield from cases_for(
            goal, method, seed, sees_steps=sees_steps, is_contest=bool(program.judge)
        )
    for case in cases:
        yield Progress("Testing", len(runs), "boards")
        runs.append((yield from tester.run(case)))
    tester.learn(runs)
    outcomes = []
    for run in runs:
        outcomes.append((yield from tester.judge(run)))
    outcomes = tester.without_unseen_passes(outcomes)
    failures = sorted((one for one in outcomes if not one.passed), key=lambda one: one.standing != "wrong")
    smallest = (yield from tester.shrunk(failures[0])) if failures else None
    remarks = _remarks(entry, method, runs, tester.sees_method, is_set="algorithm" in given)
    return Tested(
        entry.program, method, outcomes, smallest, seen_method is not None, tester.sees_method, remarks
    )


def _remarks(entry: WayIn, method: Options, runs: list[_Run], sees_method: bool, is_set: bool) -> list[str]:
    remarks = []
    if not sees_method:
        unseen = "Its search was never seen" if entry.program.script and is_set else "Its steps were not seen"
        remarks.append(f"{unseen}, so only its answers are judged, and not its method.")
    elif not is_set:
        remarks.append(f"No method was set, so it is held to {method.title}.")
    if len(runs) > 1 and all(run.watched.ended == "error" and not run.search for run in runs):
        remarks.append(
            "It fails on every board, even the solved one, so it may want the board in another form. "
            "See --input, --blank and --call."
        )
    return [*remarks, *filter(None, [entry.remark])]
