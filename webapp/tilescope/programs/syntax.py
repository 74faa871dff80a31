"""Finds locations in a program's source: where a sighting was made, and the tests and sorts around that."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from tilescope.programs.inside.log import GIVEN, Location, WatchLog
from tilescope.programs.sources import source_of
from tilescope.puzzle.board import MOVES
from tilescope.reading.sightings import OUTERMOST

_ORDERING = {"sort", "sorted", "min", "max", "insort"}
FIRST_IN_ENTRY = "#0.0"
"""The tracer calls the first item of a tuple by this name."""


class Ordering(NamedTuple):
    """An ordering is the line that puts a frontier in order."""

    location: Location
    key: str | None
    """It sorts by this number of an entry, which is named as the tracer names it."""


@lru_cache(maxsize=8)
def _parsed(source: str) -> list[Any]:
    """List the statements and expressions of a source, in the order of their lines."""
    with suppress(SyntaxError, ValueError):
        nodes = [node for node in ast.walk(ast.parse(source)) if hasattr(node, "lineno")]
        return sorted(nodes, key=lambda node: getattr(node, "lineno", 0))
    return []


def _nodes(file: str) -> list[Any]:
    return _parsed(source_of(file))


def _functions(file: str) -> list[Any]:
    return [node for node in _nodes(file) if isinstance(node, ast.FunctionDef)]


def _holds(node: Any, line: int) -> bool:
    return bool(node.lineno <= line <= node.end_lineno)


def location_at(file: str, line: int) -> Location:
    """Name the function that holds a line. A comprehension or a lambda counts as a part of it."""
    around = [function.name for function in _functions(file) if _holds(function, line)]
    return Location(file, around[-1] if around else "<module>", line)


def locations_around(log: WatchLog, at: int) -> Iterator[Location]:
    """Give a sighting's line, and then the line of each call around it."""
    line = log.sightings[at].line
    for number in log.calls_around(at):
        call = log.calls[number]
        file, name, _ = log.functions[call.function]
        if file != "<string>" or call.caller == OUTERMOST:  # A dataclass makes its methods from a string.
            yield location_at(file, line) if name.startswith("<") else Location(file, name, line)
        line = call.callers_line


def origin(log: WatchLog, at: int) -> Location:
    """Find the line that a sighting's board came from. For a parameter, that is the caller's."""
    around, place = locations_around(log, at), log.sightings[at].place
    own = next(around)
    is_parameter = log.places[place].how == GIVEN and own.file == log.function_at(place).file
    return next(around, own) if is_parameter else own


def _in_same_function(location: Location) -> list[Any]:
    """List the statements and expressions of the function that holds this line, in order."""
    functions = _functions(location.file)
    if around := [function for function in functions if _holds(function, location.line)]:
        return [node for node in _nodes(location.file) if _holds(around[-1], node.lineno)]
    return [node for node in _nodes(location.file) if not any(_holds(one, node.lineno) for one in functions)]


def last_test(location: Location, operators: tuple[type, ...] = (ast.AST,)) -> Location | None:
    """Find the last `if` that decides whether a line runs, among those with one of these operators."""
    tests = []
    for node in _in_same_function(location):
        if isinstance(node, ast.If) and node.lineno <= location.line:
            skips = isinstance(node.body[-1], ast.Continue | ast.Return)
            if skips or _holds(node, location.line):
                tests.append(node.test)
        elif _holds(node, location.line):
            tests += [test for loop in getattr(node, "generators", ()) for test in loop.ifs]
    lines = [test.lineno for test in tests if any(isinstance(part, operators) for part in ast.walk(test))]
    return location._replace(line=max(lines)) if lines else None


def short_table(location: Location) -> Location | None:
    """Find a table of three entries that a loop around this line runs over. It may lack the fourth move."""
    loops = [
        node
        for node in _in_same_function(location)
        if isinstance(node, ast.For) and _holds(node, location.line)
    ]
    parts = [part for loop in loops for part in ast.walk(loop.iter)]
    names = {getattr(part, "id", None) or getattr(part, "attr", None) for part in parts} - {None}
    assigned = [
        node.value
        for node in _nodes(location.file)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).rpartition(".")[2] in names
    ]
    for table in [loop.iter for loop in loops] + assigned:
        entries = getattr(table, "elts", None) or getattr(table, "keys", ())
        if len(entries) == len(MOVES) - 1:
            return location_at(location.file, table.lineno)
    return None


def helpers_of(location: Location) -> list[Location]:
    """List the program's own functions that this one calls."""
    called = _calls_beside(location) - {location.function}
    return [
        Location(location.file, one.name, one.lineno)
        for one in _functions(location.file)
        if one.name in called
    ]


def _called(node: Any) -> str:
    """Give the name of the function that this node calls, or nothing if it is no call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _calls_beside(location: Location) -> set[str]:
    return {_called(node) for node in _in_same_function(location)}


def breaks_heap(taking: Location, queuing: Location) -> bool:
    """Say whether nodes are taken with `heappop`, but are added without keeping the heap in order."""
    keeps_order = _calls_beside(queuing) & {"heappush", "heapify", *_ORDERING}
    return "heappop" in _calls_beside(taking) and not keeps_order


def ordering_of(taking: Location, tuple_queuing: Location | None, files: Iterable[str]) -> Ordering | None:
    """Find what orders the frontier: a sort beside the taking, a heap of tuples, or the nodes' comparison.

    `tuple_queuing` is the line that queues an entry, if entries are tuples that begin with a number.
    """
    for node in _in_same_function(taking):
        keys = [word.value for word in getattr(node, "keywords", ()) if word.arg == "key"]
        if _called(node) in _ORDERING and keys:
            return Ordering(taking._replace(line=node.lineno), _key(getattr(keys[0], "body", None)))
    if tuple_queuing and _calls_beside(tuple_queuing) & {"heappush", "put"}:
        return Ordering(tuple_queuing, FIRST_IN_ENTRY)
    for file in dict.fromkeys([taking.file, *files]):
        for function in _functions(file):
            if function.name == "__lt__":
                returned = getattr(function.body[-1], "value", None)
                location = Location(file, function.name, function.body[-1].lineno)
                return Ordering(location, _key(getattr(returned, "left", None)))
    return None


def _key(expression: Any) -> str | None:
    """Name the item or attribute that an expression such as `node.f` or `entry[0]` takes from a variable."""
    if not isinstance(getattr(expression, "value", None), ast.Name):
        return None
    if isinstance(expression, ast.Subscript) and isinstance(expression.slice, ast.Constant):
        key = expression.slice.value
        return key if isinstance(key, str) else f"#0.{key!r}"
    return expression.attr if isinstance(expression, ast.Attribute) else None
