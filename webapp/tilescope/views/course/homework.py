"""Serves homework that is worked in the page. The address holds all the work, so nothing is stored."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from tilescope.checker.following.steps import ListedStep
from tilescope.course import homework
from tilescope.course.assignment import read_parts_asked, read_spec
from tilescope.course.exercises import most_steps
from tilescope.course.hand_in import NUMBER, HandIn, seed_of
from tilescope.course.homework import HandNode
from tilescope.course.scoring import figure_names
from tilescope.errors import InputError
from tilescope.reading.output.figures import Figure
from tilescope.searches.options.presets import with_preset
from tilescope.views.common.asking import address, number
from tilescope.views.common.attachments import download
from tilescope.views.course.exercise import dealt, settings_of, suitable_for

routes = Blueprint("homework", __name__)
_LONGEST_ID, _LONGEST_MOVES, _LONGEST_FIGURE = 80, 400, 20  # All of the work must fit in an address.


def _one_line(name: str, longest: int) -> str:
    return " ".join(request.args.get(name, "").split())[:longest]


def _picks() -> list[int]:
    """Read the picks so far, with the one that has just been made or taken back."""
    words = [*request.args.get("picks", "").split(","), request.args.get("pick", "")]
    try:
        picks = [int(word) for word in words if word]
    except ValueError:
        raise InputError("The steps in this address are spoilt.", "picks") from None
    return picks[:-1] if "take_back" in request.args else picks


def _typed(nodes: list[HandNode], names: str) -> dict[str, str]:
    """Collect the figures that are typed for these nodes. A decimal comma becomes a point."""
    fields = (f"{name}{node.number}" for node in nodes for name in names)
    return {field: text for field in fields if (text := _one_line(field, _LONGEST_FIGURE).replace(",", "."))}


def _as_step(node: HandNode, typed: dict[str, str], names: str) -> ListedStep:
    texts = {name: typed.get(f"{name}{node.number}", "") for name in names}
    figures = {name: Figure(text) for name, text in texts.items() if NUMBER.fullmatch(text)}
    return ListedStep(node.board, figures=figures)


@routes.get("/homework")
def page() -> ResponseReturnValue:
    given, student = with_preset(request.args), _one_line("student", _LONGEST_ID)
    spec = read_spec(given)
    if not homework.is_workable(spec.options):
        raise InputError(
            f"{spec.options.name} cannot be worked in the page. Set it on a worksheet.", "algorithm"
        )
    settings = settings_of(spec)
    if not student and "seed" not in request.args:
        return render_template("course/homework/welcome.html", spec=spec, settings=settings)

    seed = seed_of(student) if student else number("seed", 1)
    (puzzle,) = dealt(suitable_for(spec._replace(vary_goal=True) if student else spec), [seed])
    asks, picks = read_parts_asked(given, is_sheet=True), _picks()
    names = figure_names(spec.options) if "figures" in asks else ""
    taken, waiting = homework.workings(puzzle, spec.options, picks)
    typed, moves = _typed([*taken, *waiting], names), _one_line("moves", _LONGEST_MOVES)
    settings |= {"student": student} if student else {"seed": seed}
    settings |= {"picks": ",".join(map(str, picks))} if picks else {}

    if "pick" in request.args or "take_back" in request.args:
        work: dict[str, Any] = {**settings, **typed, "moves": moves or None}
        return redirect(address("homework", **work) + "#work", 303)
    if "hand_in" in request.args:
        steps = [_as_step(node, typed, names) for node in taken]
        hand_in = HandIn(student, seed, spec.options.title, puzzle, steps, moves)
        return download(str(hand_in), "homework.txt", "text/plain")
    has_room = len(taken) < (most_steps(spec.options) if spec.distance is not None else homework.MOST_STEPS)
    return render_template(
        "course/homework/page.html",
        spec=spec,
        settings=settings,
        puzzle=puzzle,
        taken=taken,
        waiting=waiting,
        goes_on=has_room and taken[-1].board != puzzle.goal,
        names=names,
        typed=typed,
        moves=moves if "moves" in asks else None,
        NEW_ITERATION=homework.NEW_ITERATION,
        NUMBER=NUMBER.pattern.replace(r"\.", "[.,]"),
    )
