"""Reads a program's source for the lines around one that is known: its function, its tests, its ordering."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from tilescope.programs.sources import source_of

_ORDERING = {"sort", "sorted", "min", "max", "insort"}
_MOVES = 4
FIRST_IN_ENTRY = "#0.0"
"""The tracer's name for the first item of a tuple."""


class Site(NamedTuple):
    file: str
    function: str
    line: int


class Ordering(NamedTuple):
    """The line that puts a frontier in order."""

    site: Site
    key: str | None
    """The one number of an entry that it goes by, as the tracer names it."""


@lru_cache(maxsize=8)
def _parsed(source: str) -> list[Any]:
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


def site_at(file: str, line: int) -> Site:
    """Name the function that holds a line. A comprehension or a lambda counts as a part of it."""
    around = [function.name for function in _functions(file) if _holds(function, line)]
    return Site(file, around[-1] if around else "<module>", line)


def _beside(site: Site) -> list[Any]:
    """List the statements and expressions of the function that holds a line, in order."""
    functions = _functions(site.file)
    if around := [function for function in functions if _holds(function, site.line)]:
        return [node for node in _nodes(site.file) if _holds(around[-1], node.lineno)]
    return [node for node in _nodes(site.file) if not any(_holds(one, node.lineno) for one in functions)]


def last_test(site: Site, operators: tuple[type, ...] = (ast.AST,)) -> Site | None:
    """Find the last `if` that leads to a line, among those that have one of these operators."""
    tests = []
    for node in _beside(site):
        if isinstance(node, ast.If) and node.lineno <= site.line:
            skips = isinstance(node.body[-1], ast.Continue | ast.Return)
            tests += [node.test] if skips or _holds(node, site.line) else []
        elif _holds(node, site.line):
            tests += [test for loop in getattr(node, "generators", ()) for test in loop.ifs]
    lines = [test.lineno for test in tests if any(isinstance(part, operators) for part in ast.walk(test))]
    return site._replace(line=max(lines)) if lines else None


def short_table(site: Site) -> Site | None:
    """Find a table with fewer than four entries, over which the loop around this line runs."""
    loops = [node for node in _beside(site) if isinstance(node, ast.For) and _holds(node, site.line)]
    parts = [part for loop in loops for part in ast.walk(loop.iter)]
    names = {getattr(part, "id", None) or getattr(part, "attr", None) for part in parts} - {None}
    assigned = [
        node.value
        for node in _nodes(site.file)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).rpartition(".")[2] in names
    ]
    for table in [loop.iter for loop in loops] + assigned:
        if len(getattr(table, "elts", None) or getattr(table, "keys", ())) == _MOVES - 1:
            return site_at(site.file, table.lineno)
    return None


def helpers_of(site: Site) -> list[Site]:
    """List the program's own functions that this one calls."""
    called = {_called(node) for node in _beside(site)} - {site.function}
    return [Site(site.file, one.name, one.lineno) for one in _functions(site.file) if one.name in called]


def _called(node: Any) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def breaks_heap(taking: Site, queuing: Site) -> bool:
    """Say whether nodes are taken from a heap, and are put into it as into any list."""
    calls = {_called(node) for node in _beside(queuing)}
    return "heappop" in map(_called, _beside(taking)) and calls.isdisjoint(
        ["heappush", "heapify", *_ORDERING]
    )


def ordering_of(taking: Site, tuple_queuing: Site | None, files: Iterable[str]) -> Ordering | None:
    """Find what orders the frontier: a sort beside the taking, a heap of tuples, or the nodes' comparison.

    `tuple_queuing` is the line that queues an entry, if entries are tuples that begin with a number.
    """
    for node in _beside(taking):
        keys = [word.value for word in getattr(node, "keywords", ()) if word.arg == "key"]
        if _called(node) in _ORDERING and keys:
            return Ordering(taking._replace(line=node.lineno), _key(getattr(keys[0], "body", None)))
    if tuple_queuing and any(_called(node) in ("heappush", "put") for node in _beside(tuple_queuing)):
        return Ordering(tuple_queuing, FIRST_IN_ENTRY)
    for file in dict.fromkeys([taking.file, *files]):
        for function in _functions(file):
            if function.name == "__lt__":
                returned = getattr(function.body[-1], "value", None)
                site = Site(file, function.name, function.body[-1].lineno)
                return Ordering(site, _key(getattr(returned, "left", None)))
    return None


def _key(expression: Any) -> str | None:
    """Name the item or attribute that an expression such as `node.f` or `entry[0]` takes from a variable."""
    if not isinstance(getattr(expression, "value", None), ast.Name):
        return None
    if isinstance(expression, ast.Subscript) and isinstance(expression.slice, ast.Constant):
        key = expression.slice.value
        return key if isinstance(key, str) else f"#0.{key!r}"
    return expression.attr if isinstance(expression, ast.Attribute) else None
