"""Brings a watched program to the judge: each of its searches, with the answer that follows it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tilescope.answers.answers import impossible, reference_for
from tilescope.checker.account import Account
from tilescope.checker.findings import Findings, Verdict
from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.following.versions import correct_versions
from tilescope.checker.judge import judge, variants_of
from tilescope.checker.printed_work import answer_in
from tilescope.checker.record import TheirHeuristic
from tilescope.checker.solutions import price_of
from tilescope.programs.accounts import Bookkeeper
from tilescope.programs.causes import Cause, find_cause
from tilescope.programs.figures import Rating
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.methods import OPENING, method_of
from tilescope.programs.seen import SeenSearch, goal_in_flags, goal_of_puzzle, searches_in, unsearched_puzzle
from tilescope.programs.watching import Watched
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options
from tilescope.work import Work

_LONGEST_ANSWER = 2_000_000
"""An answer is looked for only in so many characters at the end of the output."""
_NEAREST_BOARDS = 20
"""An h that overestimates does so most plainly near the goal."""


class Judged(NamedTuple):
    findings: Findings
    watched: Watched
    books: Bookkeeper | None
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


class AnswerText(NamedTuple):
    text: str
    offset: int | None = None
    """The text begins here in the program's output. This is None if it comes from elsewhere."""


def answer_texts(watched: Watched, search: SeenSearch | None) -> list[AnswerText]:
    """List where a search's answer may be: what the call returned, what was printed after it, or a file."""
    if watched.stopped and not (search and search.until):
        return [AnswerText("")]  # All that it printed came before its answer.
    if watched.filed is not None:
        return [AnswerText(watched.filed)]
    log, output = watched.log, watched.finished.output
    begin, end = 0, len(output)
    if search and log.prints:
        # If the log ends before the search does, the answer must be looked for in all the output.
        is_logged_whole = not log.event("unheard") and (search.until or not log.event("full"))
        begin = _offset_after(log, search.ended_at, end) if is_logged_whole else 0
        end = _offset_after(log, search.until, end) if search.until else end
    begin = max(begin, end - _LONGEST_ANSWER)
    texts = [AnswerText(output[begin:end], begin)]
    if (returned := log.event("answer")) is not None:
        texts.insert(1 if returned == "None" else 0, AnswerText(returned))
    return [*texts, AnswerText(watched.written_file)]


def _offset_after(log: WatchLog, at: int, default: int) -> int:
    """Find where in the output the first print after this sighting begins."""
    return next((offset for seen, offset, *_ in log.prints if seen > at), default)


def read_answer(task: Task, texts: list[AnswerText]) -> tuple[Account, AnswerText]:
    """Read the first of the texts that holds an answer, or else the first that holds any numbers."""
    read = [(answer_in(task, text.text), text) for text in texts]
    with_answer = [(account, text) for account, text in read if account.said.is_answer]
    with_numbers = [(account, text) for account, text in read if account.said.numbers]
    return (with_answer or with_numbers or read)[0]


def _guiding_function(books: Bookkeeper) -> Work[Rating | None]:
    """Find a function whose values, taken as h, make the program's steps right."""
    task = books.task
    steps = [ListedStep(task.board(step.board)) for step in books.search.steps(most=OPENING)]
    for rating in books.ratings:
        guided = Task(task.puzzle, task.options, TheirHeuristic(task.heuristic, rating.values))
        rated = [step for step in steps if step.board.tiles in rating.values or step is steps[0]]
        if (yield from furthest(guided, correct_versions(task.options), rated)).steps == len(rated) > 2:
            return rating
    return None


def own_heuristic(books: Bookkeeper) -> Work[Rating | None]:
    """Find an h of the program's own making: it guides the steps, and is not seen to overestimate."""
    rating, task = (yield from _guiding_function(books)), books.task
    if rating is None:
        return None
    for tiles in sorted(rating.values, key=task.h)[:_NEAREST_BOARDS]:
        board = task.board(tiles)
        moves = (yield from reference_for(Puzzle(board, task.puzzle.goal), task.options.cost)).moves
        if moves is not None and rating.values[tiles] > price_of(board, moves, task.options.cost):
            return None
    return rating


def _without_judged_steps(findings: Findings, own: Rating) -> Findings:
    note = (
        f"Its first steps rightly follow `{own.name}`, an h that Tilescope does not know. "
        "If that is meant to be one of the usual ones, name it with --heuristic."
    )
    verdict: Verdict = "mistake" if findings.answer.standing == "wrong" else "unjudged"
    return Findings(findings.account, findings.options, verdict, answer=findings.answer, notes=[note])


def _judge_search(
    watched: Watched, search: SeenSearch, method: Options, variant: Options, answer: Account, advise: bool
) -> Work[tuple[Findings, Bookkeeper]]:
    """Judge a search's steps and answer, reading its numbers as this `variant` of the method has them."""
    books = Bookkeeper(watched.log, search, (yield from task_for(search.puzzle, variant)))
    has_ended = search.until is not None or (watched.ended == "returned" and not watched.log.event("full"))

    def judged(with_unexpanded: bool) -> Work[Findings]:
        account = books.account(search.steps(with_unexpanded), has_ended)
        account = account._replace(said=answer.said, path=answer.path)
        account = account._replace(error=answer.error, was_stopped=answer.was_stopped)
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
    if findings.slip and findings.slip.kind in ("order", "priority") and not books.heuristic:
        books.heuristic = yield from _guiding_function(books)
        if books.heuristic:
            findings = yield from judged(with_unexpanded=False)
    return findings, books


def judge_watched(
    watched: Watched,
    puzzle: Puzzle,
    search: SeenSearch | None,
    method: Options,
    answer: Account | None = None,
) -> Work[Judged]:
    """Judge one search, or only the answer if none was seen. `test` gives the `answer` as it has read it."""
    task, advise = (yield from task_for(puzzle, method)), answer is None
    read, text = read_answer(task, answer_texts(watched, search))
    is_last = search is None or search.until is None
    answer = (answer or read)._replace(
        error=watched.error if is_last else None, was_stopped=bool(watched.stopped)
    )
    books = None
    if search:
        tried = []
        for variant in variants_of(method):
            tried.append((yield from _judge_search(watched, search, method, variant, answer, advise)))
        findings, books = next((one for one in tried if not one[0].slip), tried[0])
    else:
        steps = [ListedStep(puzzle.start)] if puzzle.start == puzzle.goal else []
        findings = yield from judge(answer._replace(steps=steps), method)
    if not solvable(puzzle):
        findings = replace(findings, notes=[*findings.notes, impossible(puzzle)])
    return Judged(findings, watched, books, find_cause(findings, watched, books, text.offset))


def _judge_as_given(
    watched: Watched, puzzle: Puzzle, search: SeenSearch | None, given: Mapping[str, str]
) -> Work[Judged]:
    """Judge by the method that was set, or else by the one that the search seems to be."""
    if "algorithm" in given or search is None:
        return (yield from judge_watched(watched, puzzle, search, parse_options(given, puzzle.shape)))
    method, fits = yield from method_of(watched.log, search, given)
    judged = yield from judge_watched(watched, puzzle, search, method)
    may_have_own_h = not fits and "heuristic" not in given
    if may_have_own_h and judged.books and (own := (yield from own_heuristic(judged.books))):
        return judged._replace(findings=_without_judged_steps(judged.findings, own), cause=None)
    notes = [f"No method was set, so it is held to the {'one that it follows' if fits else 'nearest one'}."]
    if method.doubt:
        notes.append(f"Its path may not be the shortest: {method.doubt}.")
    return judged._replace(findings=replace(judged.findings, notes=[*judged.findings.notes, *notes]))


def judge_all(watched: Watched, given: Mapping[str, str], puzzle: Puzzle | None = None) -> Work[list[Judged]]:
    """Judge each search of a run. If there is none, judge the answer alone, where its puzzle is clear."""
    goal_for = goal_of_puzzle(puzzle) if puzzle else goal_in_flags(given)
    judged = []
    for search in searches_in(watched.log, goal_for):
        judged.append((yield from _judge_as_given(watched, search.puzzle, search, given)))
    is_given, puzzle = puzzle is not None, puzzle or unsearched_puzzle(watched.log, goal_for)
    has_run = watched.ended == "returned" and (watched.finished.output.strip() or watched.log.event("answer"))
    if judged or not puzzle or not has_run:
        return judged
    alone = yield from _judge_as_given(watched, puzzle, None, given)
    wrongly_says_unsolvable = (
        alone.findings.account.said.is_impossible and alone.findings.answer.standing == "wrong"
    )
    if puzzle.start == puzzle.goal:
        # If only the goal is seen, the start may be in a form that we do not know.
        is_sure = is_given or watched.log.written.count(puzzle.goal.tiles) > 1
        return [alone] if is_sure or alone.findings.answer.standing == "right" else []
    return [alone] if alone.is_right or wrongly_says_unsolvable else []


def search_for(watched: Watched, searches: list[SeenSearch], given: Mapping[str, str]) -> Work[int]:
    """Give the index of the search that follows the set method furthest, or else of the first."""
    if "algorithm" not in given or len(searches) < 2:
        return 0
    followed = []
    for search in searches:
        task = yield from task_for(search.puzzle, parse_options(given, search.puzzle.shape))
        steps = Bookkeeper(watched.log, search, task).account(search.steps(most=OPENING)).steps
        allowed = (yield from furthest(task, correct_versions(task.options), steps)).steps
        followed.append(OPENING if allowed == len(steps) else allowed)
    return followed.index(max(followed))
