"""The first screen."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.errors import InputError
from webapp.puzzle.board import Puzzle
from webapp.puzzle.examples import EXAMPLES
from webapp.puzzle.files import decode
from webapp.puzzle.goals import GOALS
from webapp.puzzle.puzzles import read_puzzle
from webapp.puzzle.shuffle import usual_shuffle_moves
from webapp.runs.service import StillRunningError
from webapp.search.parsing import parse_options
from webapp.search.presets import run_text, with_preset
from webapp.study.judge_output import judge_output
from webapp.study.judges import JUDGES
from webapp.views.asking import address, service, wants_fragment
from webapp.views.editor import SIDES, Editor
from webapp.views.failures import status_of

routes = Blueprint("form", __name__)
USUAL_RUNS = ["bfs", "astar:manhattan", "idastar:manhattan"]


def _show(editor: Editor, error: InputError | None = None, **more: Any) -> tuple[str, int]:
    template = "form/editor.html" if wants_fragment() else "form/page.html"
    tables = {"EXAMPLES": EXAMPLES, "GOALS": GOALS, "JUDGES": JUDGES}
    shuffle = usual_shuffle_moves(editor.shape)
    page = render_template(template, editor=editor, error=error, usual_shuffle=shuffle, **tables, **more)
    return page, status_of(error) if error else 200


def back_to_form(error: InputError | None = None) -> tuple[str, int]:
    """The form filled from the address, with whatever could not be read left as it was typed."""
    if error and wants_fragment():
        raise error
    editor = Editor.fresh(request.args)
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


def _destination(editor: Editor, action: str, puzzle: Puzzle) -> str:
    options = parse_options(editor.values, puzzle.shape)
    if action == "search":
        return address("search", puzzle, options, step=1)
    runs = USUAL_RUNS if run_text(options) in USUAL_RUNS else [run_text(options), *USUAL_RUNS[:2]]
    return address("compare", puzzle, run=runs, step=1)


@routes.post("/")
def submit() -> ResponseReturnValue:
    editor = Editor.posted(request.form, {side: request.form.getlist(f"{side}_cell") for side in SIDES})
    action = request.form.get("action", "search")
    if upload := request.files.get("file"):
        editor.values["start"], action = decode(upload.read()), "read"
    try:
        if action in ("search", "compare") and not editor.has_unread_text:
            return redirect(_destination(editor, action, editor.puzzle()), 303)
        editor.act("read" if action in ("search", "compare") else action)
        if editor.batch and (judge := editor.values.get("judge")):
            batch = editor.batch
            output = service().result((judge, *batch), lambda: judge_output(JUDGES[judge], batch))
            return _show(editor, judge_output=output)
    except InputError as error:
        return _show(editor, error)
    except StillRunningError as waiting:
        return _show(editor, progress=waiting.progress)
    return _show(editor)
