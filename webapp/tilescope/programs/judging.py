"""Brings a watched program to the judge: each of its searches, with the answer that follows it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tilescope.answers.answers import impossible
from tilescope.checker.account import Account
from tilescope.checker.common_bugs import WITH_BLANK
from tilescope.checker.findings import Findings, Verdict
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import task_for
from tilescope.checker.judge import judge, variants_of
from tilescope.programs.accounts import Analysis
from tilescope.programs.answers import GivenAnswer, read_answer
from tilescope.programs.causes import Cause, find_cause
from tilescope.programs.figures import Rating
from tilescope.programs.methods import guiding_function, method_of, own_heuristic
from tilescope.programs.seen import SeenSearch, goal_in_flags, goal_of_puzzle, searches_in, unsearched_puzzle
from tilescope.programs.watching import Watched
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import Work

_COUNTS_THE_BLANK = (
    "But its h counts the blank as a tile, which is nearly always a bug: its path may not be the shortest. "
    "Set the algorithm to see the line to mend."
)


class Judged(NamedTuple):
    findings: Findings
    watched: Watched
    analysis: Analysis | None
    """This is None if no search was seen."""
    cause: Cause | None

    @property
    def is_right(self) -> bool:
        return self.findings.right and self.findings.complete

    @property
    def opening_step(self) -> int:
        """Choose the step at which the page opens: the mistake, the first if all is right, or the last."""
        findings = self.findings
        return findings.first_mistake or (1 if self.is_right else max(len(findings.steps), 1))

    @property
    def message(self) -> str:
        return f"{self.findings.message}\n{self.cause.sentence}" if self.cause else self.findings.message

    def as_json(self) -> dict[str, Any]:
        start, goal = self.findings.puzzle
        return self.findings.as_json() | {
            "start": str(start),
            "goal": str(goal),
            "boards": [str(board) for board in self.findings.boards],
            "ended": self.watched.ended,
            "method": self.findings.options.values(),
            "cause": self.cause and self.cause.as_json(),
        }


def judge_all(watched: Watched, given: Mapping[str, str], puzzle: Puzzle | None = None) -> Work[list[Judged]]:
    """Judge each search of a run. If there is none, judge the answer alone, where its puzzle is clear."""
    goal_for = goal_of_puzzle(puzzle) if puzzle else goal_in_flags(given)
    judged = []
    for search in searches_in(watched.log, goal_for):
        judged.append((yield from _judge_as_given(watched, search, given)))
    has_run = watched.ended == "returned" and (
        watched.finished.output.strip() or watched.log.events.get("answer")
    )
    if judged or not has_run:
        return judged
    likely = puzzle or unsearched_puzzle(watched.log, goal_for)
    if likely is None:
        return []
    alone = yield from judge_watched(watched, likely, None, parse_options(given, likely.shape))
    return [alone] if _needs_no_search(alone, is_puzzle_known=puzzle is not None) else []


def _needs_no_search(alone: Judged, is_puzzle_known: bool) -> bool:
    """Say whether the verdict on an answer can stand, though no search was seen."""
    findings, (start, goal) = alone.findings, alone.findings.puzzle
    if start == goal:
        # If only the goal is seen, the start may be in a form that we do not know.
        is_sure = is_puzzle_known or alone.watched.log.written.count(goal.tiles) > 1
        return is_sure or findings.answer.ruling == "right"
    wrongly_says_unsolvable = findings.account.said.is_impossible and findings.answer.ruling == "wrong"
    return alone.is_right or wrongly_says_unsolvable


def _judge_as_given(watched: Watched, search: SeenSearch, given: Mapping[str, str]) -> Work[Judged]:
    """Judge by the method that was set, or else by the one that the search seems to be."""
    puzzle = search.puzzle
    if "algorithm" in given:
        return (yield from judge_watched(watched, puzzle, search, parse_options(given, puzzle.shape)))
    method, fits = yield from method_of(watched.log, search, given)
    judged = yield from judge_watched(watched, puzzle, search, method)
    may_have_own_h = not fits and "heuristic" not in given
    if may_have_own_h and judged.analysis and (own := (yield from own_heuristic(judged.analysis))):
        return judged._replace(findings=_without_judged_steps(judged.findings, own), cause=None)
    notes = [f"No method was set, so it is held to the {'one that it follows' if fits else 'nearest one'}."]
    if method.heuristic in WITH_BLANK.values() and "heuristic" not in given:
        notes.append(_COUNTS_THE_BLANK)
    elif method.doubt:
        notes.append(f"Its path may not be the shortest: {method.doubt}.")
    return judged._replace(findings=replace(judged.findings, notes=[*judged.findings.notes, *notes]))


def _without_judged_steps(findings: Findings, own: Rating) -> Findings:
    note = (
        f"Its first steps rightly follow `{own.name}`, an h that Tilescope does not know. "
        "If that is meant to be one of the usual ones, name it with --heuristic."
    )
    verdict: Verdict = "mistake" if findings.answer.ruling == "wrong" else "unjudged"
    return Findings(findings.account, findings.options, verdict, answer=findings.answer, notes=[note])


def judge_watched(
    watched: Watched,
    puzzle: Puzzle,
    search: SeenSearch | None,
    method: Options,
    answer: GivenAnswer | None = None,
) -> Work[Judged]:
    """Judge one search, or only the answer if none was seen.

    `test` gives the `answer` as it has read it. It tries many boards, so it gets no advice about this one.
    """
    advise = answer is None
    answer = answer or read_answer((yield from task_for(puzzle, method)), watched, search)
    is_last = search is None or search.until is None
    ending = answer.account._replace(
        error=watched.error if is_last else None, was_stopped=bool(watched.stopped)
    )
    analysis = None
    if search:
        tried = []
        for variant in variants_of(method):
            analysis = Analysis(watched.log, search, (yield from task_for(puzzle, variant)))
            findings = yield from _judge_search(watched, analysis, method, ending, advise)
            if not findings.slip:
                break
            tried.append((findings, analysis))
        else:
            findings, analysis = tried[0]  # Every variant finds a slip, so the usual one tells it.
    else:
        steps = [ListedStep(puzzle.start)] if puzzle.start == puzzle.goal else []
        findings = yield from judge(ending._replace(steps=steps), method)
    if not solvable(puzzle):
        findings = replace(findings, notes=[*findings.notes, impossible(puzzle)])
    return Judged(findings, watched, analysis, find_cause(findings, watched, analysis, answer.offset))


def _judge_search(
    watched: Watched, analysis: Analysis, method: Options, ending: Account, advise: bool
) -> Work[Findings]:
    """Judge a search's steps, together with the answer and the error in `ending`."""
    search = analysis.search
    has_ended = search.until is not None or (
        watched.ended == "returned" and not watched.log.events.get("full")
    )

    def judged(with_unexpanded: bool) -> Work[Findings]:
        account = analysis.account(search.steps(with_unexpanded), has_ended)._replace(
            said=ending.said, path=ending.path, error=ending.error, was_stopped=ending.was_stopped
        )
        return judge(account, method, advise)

    findings = yield from judged(with_unexpanded=False)
    # A node at a depth limit is taken, though it has no children.
    has_depth_limit = method.heeds("depth") or (method.discipline.deepens and not method.guided)
    may_lack_leaves = findings.slip or findings.gives_up or has_depth_limit
    if may_lack_leaves and len(search.steps(with_unexpanded=True)) > len(findings.steps):
        fuller = yield from judged(with_unexpanded=True)
        is_plainer = not (findings.right and fuller.version.unusual)
        if fuller.has_right_steps and not fuller.gives_up and is_plainer:
            findings = fuller
    # Steps in the wrong order may be right for the program's own h, and then that h is the mistake.
    if findings.slip and findings.slip.kind in ("order", "priority") and not analysis.heuristic:
        analysis.heuristic = yield from guiding_function(analysis)
        if analysis.heuristic:
            findings = yield from judged(with_unexpanded=False)
    return findings
