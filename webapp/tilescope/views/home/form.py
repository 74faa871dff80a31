"""Serves the first screen, which is the puzzle form."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.answers.answers import solve
from tilescope.answers.batches import judge_output, solve_batch, solve_somehow
from tilescope.answers.judges import JUDGES, find_judge
from tilescope.errors import InputError
from tilescope.jobs.service import StillRunningError
from tilescope.puzzle.examples import EXAMPLES, RACE
from tilescope.puzzle.goals import GOALS
from tilescope.puzzle.parity import solvable
from tilescope.puzzle.shuffle import usual_shuffle_moves
from tilescope.reading.files import decode
from tilescope.reading.puzzles import blaming, read_puzzle
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import USUAL_RUNS, parse_run, run_text, with_preset
from tilescope.solvers.optimal import Solver
from tilescope.views.common.asking import address, service, wants_fragment
from tilescope.views.common.failures import status_of
from tilescope.views.common.view_state import asked_view
from tilescope.views.home.editor import SIDES, Editor

routes = Blueprint("form", __name__)
_LEAVING = ("search", "compare", "solution")


def _show(editor: Editor, error: InputError | None = None) -> tuple[str, int]:
    page = render_template(
        "home/editor.html" if wants_fragment() else "home/page.html",
        editor=editor,
        error=error,
        answers=_answers(editor),
        usual_shuffle=usual_shuffle_moves(editor.shape),
        race=address("compare", start=RACE.start, goal=RACE.goal, run=USUAL_RUNS, play=1),
        EXAMPLES=EXAMPLES,
        GOALS=GOALS,
        JUDGES=JUDGES,
    )
    return page, status_of(error) if error else 200


def _answers(editor: Editor) -> dict[str, Any]:
    """Work out what to list under the boxes: a judge's output, rows of answers, progress or an error."""
    name = editor.text("judge")
    if editor.boxes == "new" or (editor.boxes == "aside" and not name):
        return {}
    try:
        puzzles, solver = editor.batch(), Solver()
        if name:
            judge = find_judge(name)
            output = service().result((name, *puzzles), lambda: judge_output(judge, puzzles))
            return {"output": output, "puzzle": None if editor.boxes == "batch" else puzzles[0]}
        if editor.text("fastest"):
            works = [solve_somehow(puzzle, solver) for puzzle in puzzles]
            rows = service().result(("fastest", *puzzles), lambda: solve_batch(works))
        else:
            runs = [(puzzle, parse_options(editor.values, puzzle.shape)) for puzzle in puzzles]
            works = [solve(puzzle, options, solver) for puzzle, options in runs]
            rows = service().result(("batch", *runs), lambda: solve_batch(works))
        return {"rows": rows, "names": editor.names}
    except InputError as error:
        return {"error": error}
    except StillRunningError as waiting:
        return {"progress": waiting.progress}


def back_to_form(error: InputError | None = None) -> tuple[str, int]:
    """Show the form filled from the address, with whatever could not be read left as it was typed."""
    if error and wants_fragment():
        raise error
    runs = request.args.getlist("run") or (USUAL_RUNS if request.path == "/compare" else [])
    editor = Editor.fresh(request.args, runs)
    try:
        editor.values = with_preset(request.args)
        if "start" in editor.values:
            puzzle, editor.notes = read_puzzle(editor.values["start"], editor.values.get("goal", ""))
            editor.show(puzzle)
            editor.values |= dict.fromkeys(SIDES, "")
    except InputError as unreadable:
        error = error or unreadable
    return _show(editor, error)


@routes.get("/")
def page() -> tuple[str, int]:
    return back_to_form()


def _destination(editor: Editor, page: str) -> str:
    puzzle, view = editor.puzzle(), asked_view().carried(step=1)
    if page == "solution":
        return address(page, puzzle)
    if page == "compare" and editor.runs:
        limits.COMPARED_RUNS.check(len(editor.runs), "run")
        runs = [run_text(parse_run(run.strip().lower(), editor.values, puzzle.shape)) for run in editor.runs]
        return address(page, puzzle, run=runs, **view)
    options = parse_options(editor.values, puzzle.shape)
    if page == "search":
        if solvable(puzzle):  # It runs while the browser turns the page.
            service().begin(puzzle, options)
        return address(page, puzzle, options, **view)
    runs = USUAL_RUNS if run_text(options) in USUAL_RUNS else [run_text(options), *USUAL_RUNS[:2]]
    return address(page, puzzle, run=runs, **view)


def _go_to(destination: str) -> ResponseReturnValue:
    return ("", {"HX-Redirect": destination}) if wants_fragment() else redirect(destination, 303)


@routes.post("/")
def submit() -> ResponseReturnValue:
    cells = {side: request.form.getlist(f"{side}_cell") for side in SIDES}
    editor = Editor.posted(request.form, cells, request.form.getlist("run"))
    action = request.form.get("action", "search")
    if action == "answers":
        return render_template("home/answers.html", answers=_answers(editor))
    try:
        if upload := request.files.get("file"):
            with blaming("start"):
                editor.values["start"], action = decode(upload.read()), "read"
        if action not in _LEAVING:
            editor.act(action)
            return _show(editor)
        was_unread = editor.boxes == "new"
        if was_unread:
            editor.act("read")
        if action == "solution" and editor.boxes == "batch":
            editor.values["fastest"] = "1"
        elif was_unread:
            editor.notes.append("If the grids are right, press the button again.")
        else:
            return _go_to(_destination(editor, action))
    except InputError as error:
        return _show(editor, error)
    return _show(editor)
