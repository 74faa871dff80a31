"""Watches a call of the user's own function."""

from collections.abc import Callable
from typing import Any

from tilescope.library.results import TraceCheck
from tilescope.library.run import Run
from tilescope.work import finish


class WatchedRun(Run):
    check: TraceCheck
    """The verdict, against the method that the search seems to be."""
    returned: Any
    """What the function gave back."""

    def _repr_html_(self) -> str:
        return self.show(min(self.check.first_mistake or self.steps, self.steps))._repr_html_()


def watch(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> WatchedRun:
    """Call the function as it is, and keep every step of the first search that it makes."""
    from tilescope.programs.judging import judge_search
    from tilescope.programs.replay import options_for
    from tilescope.programs.watching import watch_call

    watched, returned = watch_call(lambda: function(*args, **kwargs))
    judged = finish(judge_search(watched.require_search().searches[0], watched, {}))
    run = WatchedRun(judged.search.puzzle, finish(options_for(judged)), [])
    run.check, run.returned = TraceCheck(**judged.report.as_json()), returned
    return run
