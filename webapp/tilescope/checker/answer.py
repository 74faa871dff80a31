"""Judges the answer of a piece of work: its path, the figures on that path, its length and its counts."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from tilescope.answers.answers import reference_for
from tilescope.answers.expanded_range import expanded_range, has_range
from tilescope.checker.account import Account
from tilescope.checker.children import right_figures
from tilescope.checker.following.steps import WrongFigure
from tilescope.checker.following.task import Task
from tilescope.checker.solutions import SolutionReport, check_moves, price_of
from tilescope.puzzle.parity import solvable
from tilescope.reading.output.claims import Length
from tilescope.searches.options.options import Options
from tilescope.wording import plural
from tilescope.work import Work

Ruling = Literal["right", "wrong", "unchecked"]


class AnswerFinding(NamedTuple):
    ruling: Ruling = "unchecked"
    sentences: Sequence[str] = ()
    solution: SolutionReport | None = None
    line: int = 0


def judge_answer(task: Task, account: Account, method: Options, may_fail: bool) -> Work[AnswerFinding]:
    """Judge the work's answer. With `may_fail`, the search has rightly ended without the goal."""
    said, puzzle = account.said, account.puzzle
    if said.moves is not None and (said.moves or not said.is_impossible) and not may_fail:
        return (yield from _judge_path(task, account, method))
    if not solvable(puzzle):
        if said.is_impossible:
            return AnswerFinding("right", ["It rightly says that there is no solution."])
        if claimed := next((length for length in said.lengths if length.is_sure and length.value), None):
            sentence = f"It gives the length as {claimed.value}, but there is no solution."
            return AnswerFinding("wrong", [sentence], line=claimed.line)
        return AnswerFinding()
    if may_fail and said.is_impossible:
        return AnswerFinding("right", ["It rightly finds no solution."])
    if may_fail:
        return AnswerFinding()
    best = (yield from reference_for(puzzle, method.cost)).moves if said.lengths else None
    if best is not None and (finding := _judge_length(account, best, method)).ruling != "unchecked":
        return finding
    if said.is_impossible and not account.error:
        return AnswerFinding("wrong", ["It says that there is no solution, but there is one."])
    return AnswerFinding()


def _judge_path(task: Task, account: Account, method: Options) -> Work[AnswerFinding]:
    moves, line = account.said.moves or "", account.said.line
    length = plural(len(moves), "move")
    solution = yield from check_moves(account.puzzle, moves, method.cost)
    if not solution.accepted or (solution.is_shortest is False and method.doubt is None):
        return AnswerFinding("wrong", solution.sentences(), solution, line)
    if wrong := _wrong_on_path(task, account, moves):
        return AnswerFinding("wrong", [wrong[0]], solution, wrong[1])
    if wrong_length := _wrong_length(account, {len(moves), solution.price(moves)}):
        sentence = f"It gives the length as {wrong_length.value:,}, but its path has {length}."
        return AnswerFinding("wrong", [sentence], solution, wrong_length.line)
    if solution.is_shortest is None and method.doubt is None:
        return AnswerFinding("unchecked", solution.sentences(), solution, line)
    return AnswerFinding("right", [f"Its path of {length} is right."], solution, line)


def _wrong_on_path(task: Task, account: Account, moves: str) -> tuple[str, int] | None:
    """Find the first wrong figure on a path that is drawn, and its line. Its boards may count from 1."""
    boards = list(account.puzzle.start.walk(moves))
    prices = (price_of(board, move, task.options.cost) for board, move in zip(boards, moves, strict=False))
    costs = dict(zip(boards, accumulate(prices, initial=0), strict=True))
    drawn = [step for step in account.path if step.figures and len(costs) == len(boards)]
    counts_from_one = all(
        step.figures["g"].fits(costs[step.board] + 1) for step in drawn if "g" in step.figures
    )
    for step in drawn:
        g = costs[step.board]
        right = right_figures(task, step.board.tiles, [g, g + 1] if counts_from_one else [g])
        if wrong := WrongFigure.among(step.figures, right):
            where = f"the board after {plural(boards.index(step.board), 'move')}"
            return f"On its path, {wrong.words(where)}.", wrong.printed.line
    return None


def _wrong_length(account: Account, right: set[int]) -> Length | None:
    """Find a number that is wrongly given as the length. There is none if a right one is given as surely."""
    lengths = account.said.lengths
    sure = [length for length in lengths if length.is_sure]
    if any(length.value in right for length in sure or lengths):
        return None
    if sure:
        return sure[0]
    # "Steps" may be moves or expansions. One more than the moves, and no count of expansions, counts boards.
    counts = range(len(account.steps) - 1, len(account.steps) + 2)
    near = (length for length in lengths if length.value - 1 in right and length.value not in counts)
    return next(near, None) if account.is_whole else None


def _judge_length(account: Account, best: str, method: Options) -> AnswerFinding:
    """Judge a length that comes with no path. A method that is not optimal may give any possible length."""
    least, lengths = price_of(account.puzzle.start, best, method.cost), account.said.lengths
    right = {len(best), least}
    if method.doubt is not None:
        possible = (length.value for length in lengths if length.is_sure and length.value > len(best))
        right |= {value for value in possible if method.cost != "unit" or value % 2 == least % 2}
    if wrong := _wrong_length(account, right):
        shortest, cheapest = f"shortest path has {plural(least, 'move')}", f"cheapest path costs {least:,}"
        truth = shortest if method.cost == "unit" else cheapest
        sentence = f"It gives the length as {wrong.value:,}, but the {truth}."
        return AnswerFinding("wrong", [sentence], line=wrong.line)
    if given := next((length for length in lengths if length.value in right), None):
        return AnswerFinding("right", [f"Its answer, {given.value:,}, is right."], line=given.line)
    return AnswerFinding()


def remark_on_count(account: Account, method: Options) -> Work[str | None]:
    """Remark on a printed count of expansions. Programs count in many ways, so it is never a mistake."""
    count = account.said.expanded
    if count is None or not has_range(method) or not solvable(account.puzzle):
        return None
    if not (bounds := (yield from expanded_range(account.puzzle, method))):
        return None
    # Whatever its ties, it also expands each board of its path but the goal.
    path = (yield from reference_for(account.puzzle, method.cost)).moves or ""
    least, most = max(bounds[0], len(path)), bounds[1]
    allowed = f"ties allow {least:,} to {most:,}"
    if least <= count <= most:
        return f"Its count of {count:,} expanded is no sign of a bug: {allowed}."
    counted = f"It counts {count:,} expanded, where {allowed}."
    if count > most:
        return f"{counted} Perhaps it counts the goal, duplicates or children too."
    return f"{counted} Check how it counts."
