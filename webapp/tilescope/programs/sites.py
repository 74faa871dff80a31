"""Finds the line of source at which a sighting was made."""

from collections.abc import Iterator

from tilescope.programs.inside.log import GIVEN, WatchLog
from tilescope.programs.syntax import Site, site_at
from tilescope.reading.sightings import OUTERMOST


def sites_around(log: WatchLog, at: int) -> Iterator[Site]:
    """Give a sighting's line, and then the line of each call around it."""
    line = log.sightings[at][3]
    for call in log.calls_around(at):
        caller, function, callers_line = log.calls[call]
        file, name, _ = log.functions[function]
        if file != "<string>" or caller == OUTERMOST:  # A dataclass makes its methods from a string.
            yield site_at(file, line) if name.startswith("<") else Site(file, name, line)
        line = callers_line


def origin(log: WatchLog, at: int) -> Site:
    """Find the line that a sighting's board came from. For a parameter, that is the caller's."""
    around = sites_around(log, at)
    own = next(around)
    function, _, how, _ = log.places[log.sightings[at][0]]
    return next(around, own) if how == GIVEN and own.file == log.functions[function][0] else own
