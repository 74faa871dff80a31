"""The page of a lab table or an experiment: a form, its results so far, and their files."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any, TypeVar

from flask import render_template
from flask.typing import ResponseReturnValue

from tilescope.errors import InputError
from tilescope.export.tables import TABLE_FORMATS, Table
from tilescope.jobs.service import StillRunningError
from tilescope.pictures.charts.svg import Picture
from tilescope.views.common import asking
from tilescope.views.common.attachments import download, svg_download
from tilescope.views.common.failures import status_of
from tilescope.work import Work

Study = TypeVar("Study", bound=Hashable)
Results = TypeVar("Results")


def table_page(
    name: str,
    *,
    read: Callable[[], Study] | None,
    run: Callable[[Study], Work[Results]],
    table: Callable[[Study, Results], Table],
    plot: Callable[[Study, Results, str], Picture],
    plotted: Sequence[str],
    **form: Any,
) -> ResponseReturnValue:
    """Answer with the page, its fragment or a file. `read` is None if the request asks only for the form."""
    shown: dict[str, Any] = {}
    try:
        wanted = asking.choice("format", ("", "svg", *TABLE_FORMATS), "")
        if read and not asking.flag("paused"):
            study = shown["study"] = read()
            results = shown["results"] = asking.service().result(study, lambda: run(study))
            if wanted == "svg":
                measure = asking.choice("plot", plotted, plotted[0])
                return svg_download(plot(study, results, measure), f"{name}-{measure}")
            if file := TABLE_FORMATS.get(wanted):
                return download(file.write(table(study, results)), f"{name}.{file.suffix}", file.media_type)
    except InputError as error:
        shown = {"error": error}
    except StillRunningError as waiting:
        if wanted:
            raise
        # The work goes on adding to its results while the page is written.
        shown |= {"progress": waiting.progress, "results": copy(waiting.progress.partial)}
    if shown.get("results"):
        shown["plots"] = {measure: plot(shown["study"], shown["results"], measure) for measure in plotted}
    template = f"course/{name}/{'results' if asking.wants_fragment() else 'page'}.html"
    body = render_template(template, name=name, TABLE_FORMATS=TABLE_FORMATS, **form, **shown)
    return body, status_of(shown["error"]) if "error" in shown else 200
