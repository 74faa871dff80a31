"""Reads a function's bytecode to find the variables that each line may give a board to."""

import dis
from collections import defaultdict
from collections.abc import Sequence
from types import CodeType

from tilescope.programs.inside.forms import Route
from tilescope.programs.inside.log import CHANGED, GIVEN, QUEUED, RATED, RETURNED, STORED

ON_CALL, ON_RETURN = -1, -2
"""These stand in for line numbers, for what is looked at when a function begins and when it returns."""
_STORES = ("STORE_FAST", "STORE_NAME", "STORE_GLOBAL", "STORE_DEREF")
_LOADS = ("LOAD_FAST", "LOAD_NAME", "LOAD_GLOBAL", "LOAD_DEREF")
_ADDS = {"append", "appendleft", "add", "put", "put_nowait", "heappush", "insert", "insort", "extend"}
_COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__", "__hash__"}
"""These are not watched: they are called for every node in a queue or a set, and make no board."""


class Variable:
    """A variable is a name that the tracer looks at whenever one line has run."""

    def __init__(
        self, name: str, line: int, how: str, beside: Sequence[str] = (), attributes: Sequence[str] = ()
    ) -> None:
        self.name, self.line, self.how = name, line, how
        self.beside = beside
        """These names get their values with it."""
        self.attributes = attributes
        """These may lead from it to a queue. The first tells `self.open` from `self.closed`."""
        self.queue_name = attributes[0] if attributes else ""
        self.places: list[tuple[int, Route]] = []
        self.misses = 0


def variables_of(code: CodeType) -> dict[int, list[Variable]]:
    """List, by line, the variables to look at in this code."""
    if code.co_name in _COMPARISONS:
        return {}
    first = code.co_firstlineno
    parameters = list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    variables = {line: _set_on(line, instructions) for line, instructions in _by_line(code).items()}
    # A function that changes a board from outside itself works on it as on a parameter.
    changed = {one.name for on_line in variables.values() for one in on_line if one.how == CHANGED}
    shared = sorted(changed - {*code.co_varnames, *code.co_cellvars}) if code.co_name != "<module>" else []
    variables[ON_CALL] = [Variable(name, first, GIVEN, parameters) for name in parameters + shared]
    rated = [Variable(name, first, RATED) for name in parameters]
    variables[ON_RETURN] = [Variable("", first, RETURNED), *rated]
    return {line: found for line, found in variables.items() if found}


def _by_line(code: CodeType) -> dict[int, list[dis.Instruction]]:
    line_at = {offset: line or 0 for start, end, line in code.co_lines() for offset in range(start, end)}
    by_line = defaultdict(list)
    for instruction in dis.get_instructions(code):
        by_line[line_at.get(instruction.offset, 0)].append(instruction)
    return by_line


def _set_on(line: int, instructions: list[dis.Instruction]) -> list[Variable]:
    """List the variables that this line assigns, may change in place, or may add to as to a queue."""
    stored, loaded = _names(instructions, _STORES), _names(instructions, _LOADS)
    attributes = _names(instructions, ("LOAD_ATTR", "LOAD_METHOD"))
    found = [Variable(name, line, STORED, stored) for name in stored]
    if any(one.opname in ("STORE_SUBSCR", "STORE_ATTR") for one in instructions):
        found += [Variable(name, line, CHANGED) for name in loaded]
    is_rebuilt = not set(stored).isdisjoint(loaded)  # As in `queue = queue + children`.
    if is_rebuilt or not _ADDS.isdisjoint(loaded + attributes):
        found += [Variable(name, line, QUEUED, attributes=attributes) for name in loaded]
    return found


def _names(instructions: list[dis.Instruction], kinds: tuple[str, ...]) -> list[str]:
    """List the names that the instructions of these kinds work on, each once."""
    names: list[str] = []
    for instruction in instructions:
        if instruction.opname.startswith(kinds):
            # Newer Pythons join two instructions in one.
            names += instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval]
    return list(dict.fromkeys(names))
