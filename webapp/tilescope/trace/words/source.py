"""Reads an algorithm's own source, as the code panel shows it."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from tilescope.searches.options.options import Options
from tilescope.searches.problem.duplicates import RULES
from tilescope.trace.words.flow import Flow


class SourceLine(NamedTuple):
    code: str
    comment: str
    """A comment such as "take" or "goal test" names the event on its line. A sentence names none."""
    file: str
    number: int


class Source:
    def __init__(self, lines: list[SourceLine], has_events: bool = True) -> None:
        self.lines = lines
        last_first = list(enumerate(lines))[::-1] if has_events else []
        yields = [("take", index) for index, line in last_first if "yield" in line.code]
        named = [(line.comment, index) for index, line in last_first if line.comment[:1].islower()]
        self.events = dict(yields + named)
        """This gives the index of the first line on which each event happens."""
        self.flow = Flow([line.code for line in lines] if has_events else [])
        # A named statement runs only at its event. A named test also runs when it comes out false.
        named_statements = set(self.events.values()) - self.flow.tests
        self.lines_between = cache(partial(self.flow.between, avoiding=named_statements))
        """This lists the lines that run between the lines of two events in a row."""

    def line_with(self, code: str) -> int | None:
        """Find the first line that holds this piece of code."""
        return next((index for index, line in enumerate(self.lines) if code in line.code), None)


def source_of(options: Options) -> Source:
    """Read the source of a run's algorithm, without the lines that its options never run."""
    if (work := options.algorithm_row.work) and (verdict := work.verdict):
        lines = enumerate(verdict.lines, 1)
        return Source([SourceLine(text, "", "", number) for number, text in lines], has_events=False)
    idle = []
    if options.goal_test != "generate":
        idle.append("is_early_goal")
    if options.duplicate_rule != "visited":
        idle.append("is_stale")
    if options.duplicate_rule == "keep":
        idle.append("not reached.admits")
    return _source(options.algorithm_row.run, tuple(idle))


@cache
def source_of_admits(duplicate_rule: str) -> Source:
    """Read the source of a rule's `admits` method, without what it only notes in the journal."""
    lines = []
    for line in _lines(RULES[duplicate_rule].admits, ()):
        if "_journal.judge" not in line.code:
            code = line.code.replace("self._journal.refuse(child)", "False").replace("_journal.", "")
            lines.append(line._replace(code=code))
    return Source(lines)


@lru_cache(maxsize=64)
def _source(run: Callable[..., Any], idle: tuple[str, ...]) -> Source:
    lines: list[SourceLine] = []
    try:
        for function in _with_its_helpers(run):
            lines += [SourceLine("", "", "", 0)] if lines else []
            lines += _lines(function, idle)
    except (OSError, TypeError, AttributeError, SyntaxError):  # Typed at a prompt, or no plain function.
        return Source([])
    return Source(lines)


def _with_its_helpers(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """List the function, and then the generators to which it hands the search."""
    called = (function.__globals__.get(name) for name in function.__code__.co_names)
    helpers = [other for other in called if inspect.isgeneratorfunction(other) and other is not function]
    return [function, *helpers]


def _lines(function: Callable[..., Any], idle: tuple[str, ...]) -> Iterator[SourceLine]:
    """Yield a function's lines, without each `if` whose test makes one of the `idle` calls."""
    written, first = inspect.getsourcelines(function)
    text = textwrap.dedent("".join(written))
    definition = ast.parse(text).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise TypeError
    hidden = set(range(1, (definition.returns or definition).lineno + 1))
    for node in ast.walk(definition):
        if isinstance(node, ast.If) and not node.orelse:
            test = ast.unparse(node.test)
            if any(call in test for call in idle):
                hidden |= set(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    # Types are left out of the first line, as a textbook leaves them out.
    parameters = ", ".join(parameter.arg for parameter in definition.args.args)
    file = function.__code__.co_filename
    yield SourceLine(f"def {definition.name}({parameters}):", "", file, first + definition.lineno - 1)
    for number, line in enumerate(text.splitlines(), 1):
        if number not in hidden:
            code, _, comment = line.partition("# ")
            yield SourceLine(code.rstrip() or code, comment, file, first + number - 1)
