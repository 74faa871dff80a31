"""Watches a call of the user's own function."""

from collections.abc import Callable
from typing import Any

from tilescope.errors import InputError
from tilescope.library.results import TraceCheck
from tilescope.library.run import Run
from tilescope.work import finish


class WatchedRun(Run):
    check: TraceCheck
    """This is the verdict, against the method that the search seems to be."""
    returned: Any
    cause: dict[str, Any] | None
    """This gives the file, line and function to mend, with the step and a message."""

    def _repr_html_(self) -> str:
        return self.show(min(self.check.first_mistake or self.steps, self.steps))._repr_html_()


def watch(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> WatchedRun:
    """Call the function as it is, and keep every step of the first search that it makes."""
    from tilescope.programs.judging import judge_all
    from tilescope.programs.showing import options_for
    from tilescope.programs.watching import NO_SEARCH, watch_call

    watched, returned = watch_call(lambda: function(*args, **kwargs))
    judged = finish(judge_all(watched, {}))
    if not judged:
        raise InputError(
            f"The call ends before any search is seen. {watched.error}" if watched.error else NO_SEARCH
        )
    first = judged[0]
    run = WatchedRun(first.findings.puzzle, options_for(first), [])
    run.check, run.returned = TraceCheck(**first.findings.as_json()), returned
    run.cause = first.cause and first.cause.as_json()
    return run
