"""What can become of a child, as the small numbers that a record holds."""

from typing import Literal, get_args

Fate = Literal["new", "seen", "better", "reopened", "cutoff", "goal", "met", "passed"]
NOT_MADE, NEW, SEEN, BETTER, REOPENED, CUTOFF, GOAL, MET, PASSED = range(9)
FATES: dict[int, Fate] = dict(enumerate(get_args(Fate), NEW))

Departure = Literal["replaced", "stale", "pruned", "forgotten", "goal"]
DEPARTURES: tuple[Departure, ...] = get_args(Departure)
"""Why a node was dropped from the frontier or the visited set. A goal that ends the search as it is made
never joins the frontier, which is recorded as being dropped at birth."""

NEVER = 2**31 - 1
"""This stands for the step of something that does not happen."""
