"""Exercises made to order, with worksheets and their keys."""

from collections.abc import Mapping
from dataclasses import replace
from random import randrange
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.course import exercises
from tilescope.course.exercises import CLASS_SIZE, Brief, Stock
from tilescope.course.worksheets import answers_for
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.goals import GOALS
from tilescope.reading.puzzles import read_goal, read_shape
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import with_preset
from tilescope.views.common import asking
from tilescope.views.common.asking import address, fields, number

routes = Blueprint("exercise", __name__)


def _stock(values: Mapping[str, str]) -> Stock:
    given = with_preset(values)
    goal = read_goal(given.get("goal", ""), read_shape(given.get("size", "3x3")))
    options = replace(parse_options(given | {"seed": ""}, goal.shape), limit=None, visited="auto")
    brief = Brief(goal, options, number("distance") if "distance" in given else None, asking.flag("vary"))
    return asking.service().result(brief, lambda: exercises.gather(brief))


def _dealt(stock: Stock, seeds: range) -> list[Puzzle]:
    return asking.service().result((stock.brief, seeds), lambda: exercises.deal(stock, seeds))


def _with_remarks(stock: Stock, seed: int) -> tuple[Puzzle, list[str]]:
    """The remarks are about a class's worth of seeds from this one on, if those are quick to make."""
    seeds = range(seed, seed + (CLASS_SIZE if stock.shelves else 1))
    puzzles = _dealt(stock, seeds)
    return puzzles[0], exercises.remarks(stock, seeds, puzzles)


def _settings(brief: Brief) -> dict[str, Any]:
    """Those that make the same exercises again. Here `seed` picks the puzzle, so it is not among them."""
    size, vary = "{}x{}".format(*brief.goal.shape), 1 if brief.vary_goal else None
    return fields(None, brief.options, size=size, goal=brief.goal, distance=brief.distance, vary=vary)


def _link(page: str, brief: Brief, **more: Any) -> str:
    return address(page, **_settings(brief), **more)


def _predicting(puzzle: Puzzle, brief: Brief) -> str:
    return address("search", puzzle, brief.options, step=1, predict=1)


def _form(error: InputError | None = None, **shown: Any) -> tuple[str, int]:
    body = render_template(
        "course/exercise/page.html", values=request.args, error=error, GOALS=GOALS, link=_link, **shown
    )
    return body, 400 if error else 200


@routes.get("/exercise")
def exercise() -> ResponseReturnValue:
    """No link that is made here shows the answer."""
    if "seed" not in request.args and not asking.flag("another"):
        return _form()
    try:
        seed, stock = number("seed", 1), _stock(request.args)
        if asking.flag("another"):
            puzzles = _dealt(stock, range(1, 1 + (CLASS_SIZE if stock.shelves else 3)))
            others = [
                puzzle for puzzle in puzzles if str(puzzle.start) != request.args.get("start")
            ] or puzzles
            return redirect(_predicting(others[randrange(len(others))], stock.brief), 303)
        puzzle, remarks = _with_remarks(stock, seed)
    except InputError as error:
        return _form(error)
    if asking.flag("predict"):
        return redirect(_predicting(puzzle, stock.brief), 303)
    brief = stock.brief
    shown: dict[str, Any] = {
        "brief": brief,
        "settings": _settings(brief),
        "student": _predicting(puzzle, brief),
    }
    return _form(seed=seed, puzzle=puzzle, remarks=remarks, **shown)


@routes.get("/api/exercise")
def exercise_as_json() -> dict[str, Any]:
    seed = number("seed", 1)
    puzzle, remarks = _with_remarks(_stock(request.args), seed)
    return {"start": str(puzzle.start), "goal": str(puzzle.goal)} | ({"notes": remarks} if remarks else {})


@routes.get("/worksheet")
def worksheet() -> ResponseReturnValue:
    first = number("first", 1)
    seeds = range(first, number("last", first + CLASS_SIZE - 1) + 1)
    if not seeds:
        raise InputError("The last seed must not come before the first.", "last")
    limits.WORKSHEETS.check(seeds.stop - seeds.start, "last")
    stock = _stock(request.args)
    puzzles, brief = _dealt(stock, seeds), stock.brief
    shown = {
        "brief": brief,
        "seeds": seeds,
        "remarks": exercises.remarks(stock, seeds, puzzles),
        "link": _link,
    }
    if asking.flag("key"):
        answers = asking.service().result(("key", brief, seeds), lambda: answers_for(puzzles, brief))
        return render_template("course/exercise/key.html", answers=answers, **shown)
    return render_template(
        "course/exercise/worksheet.html", puzzles=puzzles, boxes=exercises.most_steps(brief.options), **shown
    )
