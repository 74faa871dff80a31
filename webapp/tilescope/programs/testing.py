"""Runs a program on boards that expose bugs, and finds the smallest on which it goes wrong."""

from collections.abc import Mapping
from statistics import mode
from typing import NamedTuple

from tilescope.checker.following.task import task_for
from tilescope.errors import InputError
from tilescope.programs.accounts import Analysis
from tilescope.programs.cases import Case, case_for, cases_for
from tilescope.programs.entry import WayIn, way_in
from tilescope.programs.feeding import Program
from tilescope.programs.methods import method_of, own_heuristic, search_for
from tilescope.programs.outcomes import CaseRun, Outcome, Tester
from tilescope.puzzle.board import Puzzle
from tilescope.reading.puzzles import read_board
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options, whole_number
from tilescope.wording import plural
from tilescope.work import Progress, Work

_MOST_SHRINKS = 12
"""At most this many smaller boards are tried after a failure, as each costs a run of the program."""


class Tested(NamedTuple):
    program: Program
    method: Options | None
    """This is None if only the answers are judged."""
    outcomes: list[Outcome]
    smallest: Outcome | None
    method_checked: bool
    remarks: list[str]
    """The report begins with these."""

    @property
    def passes(self) -> int:
        return sum(outcome.passed for outcome in self.outcomes)


def run_tests(program: Program, given: Mapping[str, str], number: int | None = None) -> Work[Tested]:
    """Test a program on many boards. `number` chooses among its searches, counting from 1."""
    way = way_in(program, given)
    if number and number > len(way.searches):
        searches = plural(len(way.searches), "search", "searches")
        raise InputError(f"The program makes {searches} that can be seen.")
    index = number - 1 if number else (yield from search_for(way.watched.log, way.searches, given))
    steps_method = yield from _method_for_steps(way, given, index)
    method = steps_method or parse_options(given, way.trial.shape)
    needs_search = "algorithm" in given and bool(program.script)
    tester = Tester(way.program, method, index if steps_method else None, needs_search)

    runs: list[CaseRun] = []
    for case in (yield from _cases(way, given, method, sees_steps=bool(steps_method and way.searches))):
        yield Progress("Testing", len(runs), "boards")
        runs.append((yield from tester.run(case)))
    outcomes = yield from tester.judge_all(runs)
    wrong = [outcome for outcome in outcomes if outcome.ruling == "wrong"]
    smallest = next((outcome for outcome in outcomes if not outcome.passed), None)
    if wrong:
        smallest = _with_best_cause((yield from _shrunk(tester, wrong[0], method)), wrong)
    remarks = _remarks(way, method, runs, tester.sees_method, is_set="algorithm" in given)
    return Tested(way.program, steps_method, outcomes, smallest, tester.sees_method, remarks)


def _method_for_steps(way: WayIn, given: Mapping[str, str], index: int) -> Work[Options | None]:
    """Choose the method that the steps are held to: the one that was set, or else one that is seen.

    There is none if no search is seen, or if the search follows a heuristic that we do not know.
    """
    if "algorithm" in given or ("heuristic" in given and not way.searches):
        return parse_options(given, way.trial.shape)
    if way.program.judge or not way.searches:
        return None
    log, search = way.watched.log, way.searches[index]
    method, fits = yield from method_of(log, search, given, only_admissible=True)
    if fits or "heuristic" in given:
        return method
    analysis = Analysis(log, search, (yield from task_for(search.puzzle, method)))
    return None if (yield from own_heuristic(analysis)) else method


def _cases(way: WayIn, given: Mapping[str, str], method: Options, sees_steps: bool) -> Work[list[Case]]:
    goal = way.trial.goal
    if "start" in given:
        puzzle = Puzzle(read_board(given["start"], goal.shape, "start"), goal)
        return [(yield from case_for("the board that was given", puzzle, method.cost))]
    seed, is_contest = whole_number(given.get("seed", "1"), "seed", 0), bool(way.program.judge)
    return (yield from cases_for(goal, method, seed, sees_steps=sees_steps, is_contest=is_contest))


def _shrunk(tester: Tester, failure: Outcome, method: Options) -> Work[Outcome]:
    """Look for a smaller failure among the boards on the failing one's own way to the goal."""
    start, goal = failure.case.puzzle
    between = [] if failure.is_slow else list(start.walk(failure.case.shortest or ""))[1:-1]
    for board in reversed(between[-_MOST_SHRINKS:]):
        case = yield from case_for("on the way from a larger failure", Puzzle(board, goal), method.cost)
        outcome = yield from tester.judge((yield from tester.run(case)))
        if outcome.ruling == "wrong":
            return outcome
    return failure


def _with_best_cause(smallest: Outcome, failures: list[Outcome]) -> Outcome:
    """Replace a vague cause with the line that most other failures blame. A small board may show little."""
    causes = [failure.cause for failure in failures if failure.cause and not failure.cause.is_vague]
    if not causes or not smallest.cause or not smallest.cause.is_vague:
        return smallest
    commonest = mode(cause.location for cause in causes)
    cause = next(cause for cause in causes if cause.location == commonest)
    return smallest._replace(cause=cause._replace(step=smallest.cause.step))


def _remarks(way: WayIn, method: Options, runs: list[CaseRun], sees_method: bool, is_set: bool) -> list[str]:
    remarks = []
    if not sees_method:
        needs_search = way.program.script and is_set
        unseen = "Its search was never seen" if needs_search else "Its steps were not checked"
        remarks.append(f"{unseen}, so only its answers are judged, and not its method.")
    elif not is_set:
        remarks.append(f"No method was set, so it is held to {method.title}.")
    if len(runs) > 1 and all(run.watched.ended == "error" and not run.search for run in runs):
        remarks.append(
            "It fails on every board, even the solved one, so it may want the board in another form. "
            "See --input, --blank and --call."
        )
    return [*remarks, way.remark] if way.remark else remarks
