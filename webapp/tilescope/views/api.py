"""Answers the JSON requests under /api."""

from typing import Any

from flask import Blueprint, request

from tilescope.answers import answers
from tilescope.answers.answers import Answer
from tilescope.jobs.service import Service, StillRunningError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import named_options
from tilescope.solvers.anytime import PathRange
from tilescope.trace.frame import Paging
from tilescope.views.checker.check import run_check
from tilescope.views.common import asking
from tilescope.views.common.asking import asked_search, flag, number

routes = Blueprint("api", __name__, url_prefix="/api")


@routes.get("/solve")
def solve() -> dict[str, Any]:
    puzzle, _, notes, given = asked_search(request.args)
    options, service = named_options(given, puzzle.shape), asking.service()
    if flag("quick"):
        answers.refuse_options_when_quick(options)
    if not solvable(puzzle):
        return Answer(puzzle, "unsolvable").as_json(notes)
    try:
        return _answer(puzzle, options, service).as_json(notes)
    except StillRunningError as waiting:
        from_proof = waiting.progress.partial if options is None else None
        # A proof raises the bound, and leaves it to the quick solver to shorten the path.
        if ranges := [one for one in (from_proof, _best_so_far(puzzle, service)) if one]:
            shortest = min((one.moves for one in ranges), key=len)
            highest_bound = max(one.lower_bound for one in ranges)
            waiting.known = answers.best_so_far(PathRange(shortest, highest_bound))
        raise


def _answer(puzzle: Puzzle, options: Options | None, service: Service) -> Answer:
    if options is None:
        return _quick(puzzle, service) if flag("quick") else service.fastest(puzzle)
    answer = service.answer_of(service.trace(puzzle, options))
    if answer.status == "limit" and (best := _quick(puzzle, service).best):
        return answers.with_best(answer, best)
    return answer


def _quick(puzzle: Puzzle, service: Service) -> Answer:
    return service.result(("quick", puzzle), lambda: answers.solve_quickly(puzzle))


def _best_so_far(puzzle: Puzzle, service: Service) -> PathRange | None:
    try:
        return _quick(puzzle, service).best
    except StillRunningError as waiting:
        partial: PathRange | None = waiting.progress.partial
        return partial


@routes.get("/step")
def step() -> dict[str, Any]:
    puzzle, options, notes, _ = asked_search(request.args).require_solvable()
    wanted, paging = number("step"), Paging(number("frontier_at"), number("visited_at"))
    frame = asking.service().trace(puzzle, options, wanted).frame(wanted, paging)
    return frame.as_json() | ({"notes": notes} if notes else {})


@routes.post("/check")
def check() -> dict[str, Any]:
    asked = asked_search(request.values)
    return run_check(asked).as_json() | ({"notes": asked.notes} if asked.notes else {})
