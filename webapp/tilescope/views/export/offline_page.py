"""A search or a comparison as one HTML file that needs no server."""

from collections.abc import Generator, Iterator, Sequence

from flask import Response, request

from tilescope import limits
from tilescope.answers import answers
from tilescope.answers.answers import Answer
from tilescope.errors import InputError
from tilescope.jobs.service import RunSoFar
from tilescope.searches.options.presets import USUAL_RUNS, with_preset
from tilescope.trace.base import Trace
from tilescope.views.common import asking
from tilescope.views.common.asking import number
from tilescope.views.common.attachments import download
from tilescope.views.common.view_state import ViewState
from tilescope.views.export.packing import SavedFile, content_policy
from tilescope.views.player.compare import runs_context, step_context, totals_context
from tilescope.views.player.picture import picture_offer, saved_picture
from tilescope.views.player.search import JUMPS, frame_context, landing, run_context, tab_context, tabs_for
from tilescope.views.player.stepping import list_lengths
from tilescope.work import Progress, Work, finish

_WHOLE_UP_TO, _STRETCH = 1_000, 500
"""A file carries all the steps of a short run, and a stretch of a longer one."""
_MOST_LANDINGS = 200
"""One kind of jump may lead to so many steps outside the carried ones. Each needs a frame."""
_A_PAUSE = ""
"""This is yielded between steps, so that the server's other downloads get their turns."""


def _as_saved(state: ViewState) -> ViewState:
    """Leave out what only the server can draw: the map, and a race aligned by share."""
    view = "tree" if state.view == "map" else state.view
    return ViewState(**state.carried())._replace(view=view, align="step", play=state.play, embed=False)


def search_file(
    trace: Trace,
    first: int | None = None,
    last: int | None = None,
    *,
    step: int | None = None,
    answer: Answer | None = None,
) -> str:
    """Write the stepping page of a finished run, open at `step`."""
    state = ViewState(1 if step is None else step, code=trace.options.algorithm_row.work is not None)
    carried = carried_steps(trace.steps, first, last, state.step)
    return "".join(_write_search(trace, answer or finish(answers.answer_of(trace)), carried, state))


def comparison_file(
    traces: Sequence[Trace],
    names: Sequence[str] | None = None,
    first: int | None = None,
    last: int | None = None,
    *,
    step: int | None = None,
    headline: str | None = None,
    hides_path: bool = False,
) -> Work[str]:
    """Write the comparison of some finished runs. `names` and `headline` replace the page's own words."""
    state = ViewState(1 if step is None else step)
    carried = carried_steps(max(trace.steps for trace in traces), first, last, state.step)
    paths = []
    for trace in traces:
        paths.append(None if hides_path else (yield from answers.answer_of(trace)).shortest)
    pieces: list[str] = []
    for piece in _write_comparison(list(traces), paths, carried, state, list(names or ()), headline):
        yield Progress("Writing the page", min(len(pieces), len(carried)), "steps", len(carried))
        pieces.append(piece)
    return "".join(pieces)


def page_response(html: str) -> Response:
    """Show a saved file in the browser, as when no address could name its search."""
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": content_policy()})


def export_file(state: ViewState) -> Response:
    """Answer /export?format=html."""
    puzzle, options, *_ = asking.asked_search(request.args).require_solvable()
    comparing, service = "run" in request.args, asking.service()
    methods = (
        asking.asked_runs(with_preset(request.args), puzzle.start, USUAL_RUNS) if comparing else [options]
    )
    traces = [service.trace(puzzle, method) for method in methods]
    found = [service.answer_of(trace) for trace in traces]

    first, last = number("first", 0, 1, "The first step"), number("last", 0, 1, "The last step")
    state = _as_saved(state._replace(step=number("step", 1)))
    steps = max(trace.steps for trace in traces)
    carried = carried_steps(steps, first or None, last or None, state.step, state.is_secret(traces))
    if comparing:
        paths = [answer.shortest for answer in found]
        return download(_write_comparison(traces, paths, carried, state), "comparison.html", "text/html")
    pieces = _write_search(traces[0], found[0], carried, state)
    return download(pieces, f"{options.algorithm}.html", "text/html")


def carried_steps(
    steps: int, first: int | None, last: int | None, around: int, secret: bool = False
) -> range:
    """Choose the steps that a file tells in full: those asked for, or else a stretch that holds `around`.

    While the answer is `secret`, no refusal tells how many steps the run has.
    """
    if last is None:
        length = steps if steps <= _WHOLE_UP_TO else _STRETCH
        if first is None:
            first = max(min(around - length // 2, steps - length + 1), 1)
        last = first + length - 1
    carried = range(max(first or 1, 1), min(last, steps) + 1)
    if not carried:
        extent = "" if secret else f": the run has steps 1 to {steps:,}"
        raise InputError(f"No step lies in that range{extent}.", "first")
    count = last - carried.start + 1 if secret else len(carried)
    example = f"{carried.start} and {carried.start + limits.SAVED_STEPS.most - 1}"
    limits.SAVED_STEPS.check(count, "last", f"Narrow it with first and last, such as {example}.")
    return carried


def _write_search(trace: Trace, answer: Answer, carried: range, state: ViewState) -> Iterator[str]:
    path, tabs = answer.shortest, tabs_for(trace.options)
    if state.open_tab not in tabs:
        state = state._replace(tab="lists", code=False)
    jumps = {}
    for jump in JUMPS:
        if landings := (yield from _landings(trace, jump, path, carried)):
            jumps[jump] = landings
    file = SavedFile(
        carried,
        state,
        trace.steps,
        jumps,
        puzzle=trace.puzzle,
        options=trace.options,
        run=RunSoFar(trace),
        trace=trace,
        tabs=tabs,
        page_length=list_lengths(trace.puzzle.shape).in_list,
        offer=picture_offer(trace.puzzle, [trace], saved_on=state.view),
    )
    file.files, shortfall = saved_picture(trace, path, state.view, carried)
    file.shortfalls = [f"The picture has {shortfall}."] if shortfall else []
    yield from _add_steps(file, trace, answer, tabs)
    context = frame_context(trace, answer, path, file.state) | run_context(trace, answer)
    context["advice"] = []  # It is made of links to the server.
    yield file.render("player/search/page.html", **context)


def _add_steps(file: SavedFile, trace: Trace, answer: Answer, tabs: list[str]) -> Iterator[str]:
    """Add each step's frame for every tab. The regions that all tabs share are rendered only once."""
    for step in file.frame_steps:
        of_step = frame_context(trace, answer, answer.shortest, ViewState(step))
        shared = file.add_part("player/search/step_regions.html", **of_step)
        for tab in tabs:
            context = of_step | tab_context(trace, of_step["frame"], tab)
            file.add_frame(tab, step, shared, file.add_part("player/search/tab_regions.html", **context))
        yield _A_PAUSE
    for tab in tabs:
        file.add_stand_in(tab, 0, file.add_part("player/search/uncarried.html", tab=tab))


def _landings(trace: Trace, jump: str, path: str | None, carried: range) -> Generator[str, None, list[int]]:
    """List every step of the run at which this jump lands, or none if a file cannot hold them all."""
    found, step, uncarried = [], 0, 0
    while (target := landing(trace, jump, step, path)) > step:
        found.append(target)
        step = target
        if target not in carried:
            uncarried += 1
        if uncarried > _MOST_LANDINGS:
            return []
        yield _A_PAUSE
    return found


def _write_comparison(
    traces: list[Trace],
    paths: list[str | None],
    carried: range,
    state: ViewState,
    names: list[str] | None = None,
    headline: str | None = None,
) -> Iterator[str]:
    """Write a comparison piece by piece. Each picture shows its own run's optimal path, from `paths`."""
    puzzle, path = traces[0].puzzle, next((path for path in paths if path is not None), None)
    totals, ends = totals_context(traces, paths, names), sorted({trace.steps for trace in traces})
    file = SavedFile(
        carried,
        state,
        ends[-1],
        {"first": [1], "end": ends, "difference": [totals["difference"]] if totals["difference"] else []},
        **runs_context(puzzle, [trace.options for trace in traces], names),
        runs=[RunSoFar(trace) for trace in traces],
        offer=picture_offer(puzzle, traces, saved_on=state.view),
    )
    for index, trace in enumerate(traces):
        files, shortfall = saved_picture(trace, paths[index], state.view, carried)
        # Two runs may share their options, and so an address, as when one is a student's own.
        file.files |= {f"{index}:{address}": data for address, data in files.items()}
        if shortfall:
            file.shortfalls.append(f"The picture of {trace.options.name} has {shortfall}.")
    for step in file.frame_steps:
        shown = step_context(traces, state._replace(step=step), path)
        file.add_frame("lists", step, file.add_part("player/compare/fragment.html", **shown))
        yield _A_PAUSE
    for since in [0, *ends[:-1]]:  # A run that has ended keeps its result.
        shown = step_context(traces, state._replace(step=since), path)
        file.add_stand_in("lists", since, file.add_part("player/compare/uncarried.html", **shown))
    context = step_context(traces, file.state, path) | totals
    context["verdict"] = headline or context["verdict"]
    yield file.render("player/compare/page.html", **context)
