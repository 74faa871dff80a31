from functools import cache

import pytest

from tilescope.course import assignment, exercises
from tilescope.work import finish


@cache
def _gathered(spec):
    return finish(exercises.gather(spec))


@pytest.fixture(autouse=True)
def grader_gathers_each_spec_once(monkeypatch):
    """Each run of the grader would look for the suitable puzzles again. The sheets still find their own."""

    def gather(spec):
        yield from ()
        return _gathered(spec)

    monkeypatch.setattr(assignment, "gather", gather)
