"""Serves exercises that are made to order, with worksheets and their keys."""

from collections.abc import Mapping, Sequence
from random import choice
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.course import exercises
from tilescope.course.assignment import ASKS, read_class, read_parts_asked, read_spec
from tilescope.course.exercises import CLASS_SIZE, ExerciseSpec, Suitable
from tilescope.course.homework import is_workable
from tilescope.course.worksheets import answers_for
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.goals import GOALS
from tilescope.reading.files import decode
from tilescope.searches.options.presets import with_preset
from tilescope.views.common import asking
from tilescope.views.common.asking import address, fields, number

routes = Blueprint("exercise", __name__)


def suitable_for(spec: ExerciseSpec) -> Suitable:
    return asking.service().result(spec, lambda: exercises.gather(spec))


def _suitable(values: Mapping[str, str]) -> Suitable:
    return suitable_for(read_spec(with_preset(values)))


def dealt(suitable: Suitable, seeds: Sequence[int]) -> list[Puzzle]:
    return asking.service().result((suitable.spec, tuple(seeds)), lambda: exercises.deal(suitable, seeds))


def _with_remarks(suitable: Suitable, seed: int) -> tuple[Puzzle, list[str]]:
    """Make a seed's puzzle, with remarks on a class's seeds from it on, if those are quick to make."""
    seeds = range(seed, seed + (CLASS_SIZE if suitable.groups else 1))
    puzzles = dealt(suitable, seeds)
    return puzzles[0], exercises.remarks(suitable, seeds, puzzles)


def settings_of(spec: ExerciseSpec) -> dict[str, Any]:
    """Give the parameters that make the same exercises again, without the `seed` that picks one."""
    size, vary = "{}x{}".format(*spec.goal.shape), 1 if spec.vary_goal else None
    ask = request.values.get("ask") or None
    return fields(None, spec.options, size=size, goal=spec.goal, distance=spec.distance, vary=vary, ask=ask)


def exercise_link(page: str, spec: ExerciseSpec, **more: Any) -> str:
    return address(page, **settings_of(spec), **more)


def _predicting(puzzle: Puzzle, spec: ExerciseSpec) -> str:
    return address("search", puzzle, spec.options, step=1, predict=1)


def _form(error: InputError | None = None, **shown: Any) -> tuple[str, int]:
    body = render_template(
        "course/exercise/page.html",
        values=request.args,
        error=error,
        GOALS=GOALS,
        ASKS=ASKS,
        link=exercise_link,
        **shown,
    )
    return body, 400 if error else 200


@routes.get("/exercise")
def exercise() -> ResponseReturnValue:
    """Show the form for exercises, and the one that is asked for. No link on it shows the answer."""
    if "seed" not in request.args and not asking.flag("another"):
        return _form()
    try:
        seed, suitable = number("seed", 1), _suitable(request.args)
        if asking.flag("another"):
            puzzles = dealt(suitable, range(1, 1 + (CLASS_SIZE if suitable.groups else 3)))
            others = [puzzle for puzzle in puzzles if str(puzzle.start) != request.args.get("start")]
            return redirect(_predicting(choice(others or puzzles), suitable.spec), 303)
        puzzle, remarks = _with_remarks(suitable, seed)
    except InputError as error:
        return _form(error)
    if asking.flag("predict"):
        return redirect(_predicting(puzzle, suitable.spec), 303)
    spec = suitable.spec
    shown: dict[str, Any] = {
        "spec": spec,
        "settings": settings_of(spec),
        "student": _predicting(puzzle, spec),
        "is_workable": is_workable(spec.options),
    }
    return _form(seed=seed, puzzle=puzzle, remarks=remarks, **shown)


@routes.get("/api/exercise")
def exercise_as_json() -> dict[str, Any]:
    seed = number("seed", 1)
    puzzle, remarks = _with_remarks(_suitable(request.args), seed)
    return {"start": str(puzzle.start), "goal": str(puzzle.goal)} | ({"notes": remarks} if remarks else {})


def uploaded_roster() -> str | None:
    file = request.files.get("roster")
    return decode(file.read()) if file and file.filename else request.form.get("roster") or None


@routes.route("/worksheet", methods=["GET", "POST"])
def worksheet() -> ResponseReturnValue:
    roster_text = uploaded_roster()
    seeds, roster = read_class(request.values, roster_text)
    suitable = _suitable(request.values)
    puzzles, spec = dealt(suitable, seeds), suitable.spec
    shown = {
        "spec": spec,
        "seeds": seeds,
        "remarks": exercises.remarks(suitable, seeds, puzzles),
        "link": exercise_link,
        "roster": roster,
        "roster_text": roster_text,
        "asks": read_parts_asked(request.values, is_sheet=True),
        "settings": settings_of(spec),
    }
    if asking.flag("key"):
        answers = asking.service().result(("key", spec, seeds), lambda: answers_for(puzzles, spec))
        return render_template("course/exercise/key.html", answers=answers, **shown)
    return render_template(
        "course/exercise/worksheet.html", puzzles=puzzles, boxes=exercises.most_steps(spec.options), **shown
    )
