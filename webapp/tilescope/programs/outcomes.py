"""Judges the runs of one program on many boards. Together they show what no single run can."""

from contextlib import suppress
from typing import Any, NamedTuple

from tilescope.answers.judges import JUDGES
from tilescope.checker.account import Account
from tilescope.checker.answer import Ruling
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import task_for
from tilescope.checker.printed_work import check_expansions
from tilescope.checker.solutions import check_moves, price_of
from tilescope.errors import InputError
from tilescope.programs.answers import GivenAnswer, NumberPlace, place_of_length, read_answer, with_length_at
from tilescope.programs.cases import Case
from tilescope.programs.causes import TEST_PARITY, Cause
from tilescope.programs.feeding import Program
from tilescope.programs.judging import judge_watched
from tilescope.programs.seen import SeenSearch, searches_of
from tilescope.programs.watching import Attention, Watched
from tilescope.searches.options.options import Options
from tilescope.trace.tracing import run_cold
from tilescope.work import Work

_FIRST_STEPS = Attention(closely=3000, most=6000, runs_on=True)
"""Some hundreds of steps are watched. Each bug has a board on which it shows by then."""
_JUDGED_CHARACTERS = 200_000
"""Of printed steps too, only the first are judged."""
_SHOWN_LINES, _SHOWN_CHARACTERS = 4, 400
_NO_ANSWER = (
    "No answer was found. Print the moves, the boards of the path or its length, or name the file that holds "
    "them with --answer-file."
)
_NO_SEARCH = "Its search was not seen, so nothing shows that it is {}. `tilescope watch` tells why."


class Outcome(NamedTuple):
    case: Case
    ruling: Ruling
    message: str = ""
    end_of_output: str = ""
    cause: Cause | None = None
    is_slow: bool = False
    has_wrong_step: bool = False

    @property
    def passed(self) -> bool:
        return self.ruling == "right"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.case.name,
            "start": str(self.case.puzzle.start),
            "goal": str(self.case.puzzle.goal),
            "passed": self.passed,
            "outcome": self.ruling,
            "message": self.message,
            "cause": self.cause and self.cause.as_json(),
        }


class CaseRun(NamedTuple):
    case: Case
    watched: Watched
    search: SeenSearch | None
    answer: GivenAnswer


class Tester:
    def __init__(self, program: Program, method: Options, search: int | None, needs_search: bool) -> None:
        """Judge the steps of the program's search with the index `search`, or with None only its answers.

        With `needs_search`, a right answer earns nothing unless the search is seen.
        """
        self._program, self._method, self._search, self._needs_search = program, method, search, needs_search
        self._length_at: NumberPlace | None = None
        self._ever_answers = self._always_draws = self.sees_method = False

    def run(self, case: Case) -> Work[CaseRun]:
        watched = self._program.run(case.puzzle, _FIRST_STEPS)
        searches = [] if self._search is None else searches_of(watched.log, case.puzzle)[self._search :]
        search = next(iter(searches), None)
        task = yield from task_for(case.puzzle, self._method)
        return CaseRun(case, watched, search, read_answer(task, watched, search))

    def judge_all(self, runs: list[CaseRun]) -> Work[list[Outcome]]:
        self._learn(runs)
        outcomes = []
        for run in runs:
            outcomes.append((yield from self.judge(run)))
        if self.sees_method or not self._needs_search:
            return outcomes
        # A board that needs no search earns nothing for a program whose search is never seen.
        unseen = _NO_SEARCH.format(self._method.title)
        return [one._replace(ruling="unchecked", message=unseen) if one.passed else one for one in outcomes]

    def _learn(self, runs: list[CaseRun]) -> None:
        """Learn the program's habits: where it prints a length, and whether it draws a path or answers."""
        answers, self._always_draws = [], True
        for case, watched, _, (answer, _) in runs:
            if case.shortest and watched.ended == "returned":
                answers.append((answer.said, price_of(case.puzzle.start, case.shortest, self._method.cost)))
                if len(case.shortest) > 1 and not answer.path:
                    self._always_draws = False
        self._length_at = place_of_length(answers, is_exact=self._method.doubt is None)
        self._ever_answers = bool(self._length_at) or any(said.moves or said.lengths for said, _ in answers)

    def _answer_of(self, run: CaseRun) -> Account:
        """Read the answer of one run in the light of the program's habits."""
        answer, puzzle = run.answer.account, run.case.puzzle
        if self._program.judge:
            return Account(puzzle, [])  # It is held to the judge's own format.
        # Printed steps look like a path that stops short, but only on boards that are close to the goal.
        stops_short = answer.path and all(step.board != puzzle.goal for step in answer.path)
        if stops_short and not run.search and not self._always_draws:
            answer = Account(puzzle, [], answer.said._replace(moves=None))
        return answer._replace(said=with_length_at(answer.said, self._length_at))

    def _mistake_in_print(self, run: CaseRun, answer: Account) -> Work[Findings | None]:
        """Judge the steps that a program prints, where they cannot be watched."""
        if run.search or self._search is None or self._program.judge or not run.case.shortest:
            return None
        text = run.watched.finished.output[:_JUDGED_CHARACTERS].rpartition("\n")[0]
        with suppress(InputError):
            printed = yield from check_expansions(run.case.puzzle, text, self._method)
            is_trace = len(printed.steps) > 1 and (printed.account.path or not answer.path)
            if is_trace and not printed.account.is_path:
                # Printed steps can be faked, so they prove no method for a program that we can watch.
                self.sees_method |= printed.has_right_steps and not self._program.script
                return printed if printed.slip else None
        return None

    def judge(self, run: CaseRun) -> Work[Outcome]:
        case, watched, answer = run.case, run.watched, self._answer_of(run)
        judged = yield from judge_watched(
            watched, case.puzzle, run.search, self._method, GivenAnswer(answer, run.answer.offset)
        )
        findings, cause = judged.findings, judged.cause
        self.sees_method |= bool(run.search and len(findings.steps) > 1 and not findings.account.is_path)
        if printed := (yield from self._mistake_in_print(run, answer)):
            findings, cause = printed, None
        ruling, message = yield from self._ruling(run, findings)
        if ruling == "right":
            return Outcome(case, ruling)
        ending = watched.finished.output[-_SHOWN_CHARACTERS:].strip().splitlines()[-_SHOWN_LINES:]
        is_slow, has_wrong_step = bool(watched.stopped), bool(findings.slip)
        return Outcome(case, ruling, message, "\n".join(ending), cause, is_slow, has_wrong_step)

    def _ruling(self, run: CaseRun, findings: Findings) -> Work[tuple[Ruling, str]]:
        """Decide whether a run is right, wrong or unchecked, with the reason if it is not right."""
        case, watched, parts, judge = run.case, run.watched, findings.parts, self._program.judge
        # A program may well leave with an error status when it has said that there is no solution.
        has_failed = watched.stopped or watched.log.events.get("error")
        if case.shortest is None and parts["answer"] == "right" and not has_failed:
            return "right", ""
        if wrong := [part for part, ruling in parts.items() if ruling == "wrong"]:
            is_only_slow = watched.stopped and wrong == ["ending"] and not judge
            return "unchecked" if is_only_slow else "wrong", _what_went_wrong(findings, case)
        if judge and (fault := (yield from _judge_fault(judge, case, watched.finished.output))):
            return "wrong", fault
        # Where there is no move to give, saying nothing is an answer too.
        may_be_silent = (not case.shortest or findings.is_stuck) and self._ever_answers
        if not (judge or parts["answer"] == "right" or may_be_silent):
            return "unchecked", _NO_ANSWER
        if self._needs_search and len(case.shortest or "") > 1 and parts["steps"] != "right":
            return "unchecked", _NO_SEARCH.format(self._method.title)
        return "right", ""


def _what_went_wrong(findings: Findings, case: Case) -> str:
    if findings.slip or findings.gives_up:
        return " ".join([findings.headline, *findings.likely_causes])
    said = [*findings.answer.sentences] if findings.answer.ruling == "wrong" else []
    if findings.crash:
        said.append(findings.crash if findings.crash.startswith("It ") else f"It fails with {findings.crash}")
    if findings.crash and findings.has_right_steps and len(findings.steps) > 1:
        said.append("Its steps are right until then.")
    if case.shortest is None and findings.account.was_stopped and not findings.steps:
        said.append(TEST_PARITY)
    return " ".join(said)


def _judge_fault(name: str, case: Case, output: str) -> Work[str]:
    """Say how the output differs from what the judge wants, or nothing if the judge would accept it."""
    judge, moves = JUDGES[name], case.shortest
    wants_one_path = judge.order != Options().order
    if moves and wants_one_path:
        moves = (yield from run_cold(case.puzzle, Options("idastar", order=judge.order))).summary.moves
    wanted, printed = judge.write(1, moves).split(), output.split()
    takes_any_shortest = moves and not wants_one_path and wanted[0].lower() == moves
    if takes_any_shortest and len(printed) == 1:
        letters = "udlr" if wanted[0] == moves else "UDLR"
        if set(printed[0]) <= set(letters):
            check = yield from check_moves(case.puzzle, printed[0].lower(), "unit")
            return "" if check.is_shortest else check.sentences()[0]
    return "" if printed == wanted else f"Expected “{' '.join(wanted)}”."
