"""Exercises made to order."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.errors import InputError
from webapp.puzzle.board import Puzzle
from webapp.puzzle.goals import GOALS
from webapp.puzzle.puzzles import read_goal, read_shape
from webapp.search.parsing import parse_options
from webapp.study import exercises
from webapp.views import asking
from webapp.views.asking import number

routes = Blueprint("exercise", __name__)


@routes.get("/exercise")
def exercise() -> ResponseReturnValue:
    """With a seed, go to the board that it makes. Without one, show the form."""
    values, error = request.args.to_dict(), None
    try:
        if "seed" in values:
            goal = read_goal(values.get("goal", ""), read_shape(values.get("size") or "3x3"))
            options, seed, distance = (
                parse_options(values, goal.shape),
                number("seed"),
                number("distance", -1),
            )
            start = asking.service().result(
                ("exercise", goal, options, seed, distance),
                lambda: (
                    exercises.board_at_distance(goal, distance, seed)
                    if distance >= 0
                    else exercises.board_for_hand_tracing(goal, options, seed)
                ),
            )
            predict = 1 if asking.flag("predict") else None
            return redirect(
                asking.address("search", Puzzle(start, goal), options, step=1, predict=predict), 303
            )
    except InputError as refused:
        error = refused
    return render_template(
        "experiment/exercise.html", values=values, error=error, GOALS=GOALS
    ), 400 if error else 200
