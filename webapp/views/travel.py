"""Pages that travel: a search or a comparison as one HTML file that needs no server."""

from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from flask import Response, request

from webapp import limits
from webapp.errors import InputError
from webapp.runs.service import Run
from webapp.search.optimum import reference_path
from webapp.search.progress import finish
from webapp.study import answers
from webapp.study.answers import Answer
from webapp.trace.base import Trace
from webapp.views import asking
from webapp.views.asking import number
from webapp.views.picture import picture_files, picture_offer
from webapp.views.saving import SavedFile, content_policy
from webapp.views.search import Sight, frame_context, run_context, tabs_for
from webapp.views.stepping import page_length

SAVED_STEPS = limits.Limit("saved file", 2_000, "steps")
USUAL_STEPS = 1_000
_LOOKS = ("view", "colour", "rejected", "hide", "present", "play", "speed")


def carried_steps(steps: int, first: int | None, last: int | None, around: int) -> range:
    """The steps that a file tells in full: those asked for, or else a stretch that holds `around`."""
    if last is None:
        if first is None:
            first = max(min(around - USUAL_STEPS // 2, steps - USUAL_STEPS + 1), 1)
        last = first + USUAL_STEPS - 1
    carried = range(max(first or 1, 1), min(last, steps) + 1)
    if not carried:
        raise InputError(f"No step lies in that range: the run has steps 1 to {steps:,}.", "first")
    example = f"{carried.start} and {carried.start + SAVED_STEPS.most - 1}"
    SAVED_STEPS.check(len(carried), "last", f"Narrow it with first and last, such as {example}.")
    return carried


def _answer_of(trace: Trace) -> Answer:
    reference = finish(reference_path(trace.puzzle)) if answers.needs_reference(trace) else None
    return answers.from_trace(trace, reference)


def _landings(next_after: Callable[[int], int | None], carried: range) -> list[int]:
    """The carried steps at which a jump can land."""
    found: list[int] = []
    step = next_after(carried.start - 1)
    while step is not None and step in carried:
        found.append(step)
        step = next_after(step)
    return found


def _add_step(file: SavedFile, trace: Trace, answer: Answer, step: int, tab: str) -> None:
    context = frame_context(trace, answer, answer.shortest, Sight(step, tab))
    file.add_frame(tab, str(step), file.render("search/fragment.html", **context))
    for line in range(1, context.get("lines", 0) + 1):
        context = frame_context(trace, answer, answer.shortest, Sight(step, tab, line))
        file.add_frame(tab, f"{step}.{line}", file.render("search/fragment.html", **context))


def search_file(
    trace: Trace,
    first: int | None = None,
    last: int | None = None,
    *,
    step: int | None = None,
    answer: Answer | None = None,
    looks: Mapping[str, str] | None = None,
) -> str:
    """The stepping page of a finished run, open at `step`. `looks` are parameters such as view and colour."""
    carried = carried_steps(trace.steps, first, last, step or 0)
    answer = answer or _answer_of(trace)
    path, tabs = answer.shortest, tabs_for(trace.options)
    view = (looks or {}).get("view", "tree")
    file = SavedFile(
        carried,
        trace.steps,
        puzzle=trace.puzzle,
        options=trace.options,
        run=Run(trace),
        trace=trace,
        tabs=tabs,
        page_length=page_length(trace.puzzle.shape),
        offer=picture_offer(trace.puzzle, [trace], saved_on=view),
    )
    file.files = picture_files(trace, path, view)
    for tab in tabs:
        for each in file.frame_steps:
            _add_step(file, trace, answer, each, tab)
        file.add_frame(tab, "uncarried", file.render("search/uncarried.html", tab=tab))
    file.jumps["level"] = [*_landings(trace.next_level, carried), trace.steps]
    if path is not None:
        file.jumps["path"] = _landings(lambda after: trace.next_on_path(path, after), carried)
    opening = Sight(step if step in file.frame_steps else carried.start)
    context = frame_context(trace, answer, path, opening) | run_context(trace, answer)
    context["advice"] = []  # It is made of links to the server.
    return file.render("search/page.html", **context, **_looks_context(looks or {}))


def _looks_context(looks: Mapping[str, str]) -> dict[str, str]:
    return {
        "view_query": urlencode(looks),
        "view": looks.get("view", "tree"),
        "speed": looks.get("speed", "2"),
    }


def page_response(html: str) -> Response:
    """Shows a saved file in the browser, as when no address could name its search."""
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": content_policy()})


def export_file() -> Response:
    """Answers /export?format=html."""
    first, last = number("first", least=1) or None, number("last", least=1) or None
    looks = {name: request.args[name] for name in _LOOKS if request.args.get(name)}
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    runs = asking.service()
    trace = runs.trace(puzzle, options)
    html = search_file(trace, first, last, step=number("step", 1), answer=runs.answer_of(trace), looks=looks)
    response = page_response(html)
    response.headers["Content-Disposition"] = f'attachment; filename="tilescope-{options.algorithm}.html"'
    return response
