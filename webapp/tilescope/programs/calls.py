"""Suggests calls that may run the search of a module that only defines things."""

import ast
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from tilescope.programs.inside.literals import literals_in
from tilescope.searches.options.options import Options

_SPELLINGS = ("", ":rows", ":list", ":digits", ":tuples")
_GOAL = re.compile("goal|target|final|end|dest", re.IGNORECASE)
_HEURISTIC = re.compile(r"^h$|^h_|^h\d|heur|estim", re.IGNORECASE)
_METHOD = re.compile("algo|method|strategy|mode", re.IGNORECASE)
_LIMIT = re.compile("limit|depth|max|param", re.IGNORECASE)
_SOLVES = re.compile("solve|search|star|bfs|dfs|first|greedy|deepen|ida|ucs|run|puzzle", re.IGNORECASE)
_OTHER_NAMES = {"bfs": "breadth", "dfs": "depthfirst", "ucs": "uniform", "misplaced": "hamming"}
_NO_LIMIT = "1000000"


class _Solver(NamedTuple):
    function: ast.FunctionDef
    owner: str = ""
    """This names its class, if the function is a method."""


def only_defines(tree: ast.Module) -> bool:
    """Say whether a module has no statement that could run a search."""
    parts = (node.value if isinstance(node, ast.Expr) else node for node in tree.body)
    runs = (ast.Call, ast.If, ast.For, ast.While, ast.Try, ast.With)
    return not any(isinstance(part, runs) for part in parts)


def _is_named_for(name: str, option: str) -> bool:
    """Say whether a name in the program, such as `a_star_search`, stands for this value of an option."""
    plain, wanted = re.sub("[^a-z]", "", name.lower().replace("*", "star")), option.replace("-", "")
    is_like = wanted in plain or _OTHER_NAMES.get(wanted, wanted) in plain
    # "ida_star" holds "astar" too.
    return is_like and plain.startswith(("id", "iter")) == wanted.startswith("id")


def _solvers(tree: ast.Module, method: Options) -> list[_Solver]:
    """List the functions and methods that may search, the likeliest first."""

    def signs(solver: _Solver) -> tuple[bool, bool, bool]:
        name = solver.function.name
        loops = any(isinstance(node, ast.While) for node in ast.walk(solver.function))
        return _is_named_for(name, method.algorithm), bool(_SOLVES.search(name)), loops

    solvers = [_Solver(function) for function in _functions(tree)]
    solvers += [_Solver(function, one.name) for one in _classes(tree) for function in _functions(one)]
    return sorted((solver for solver in solvers if any(signs(solver))), key=signs, reverse=True)


def _functions(parent: ast.Module | ast.ClassDef) -> list[ast.FunctionDef]:
    return [node for node in parent.body if isinstance(node, ast.FunctionDef)]


def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [node for node in tree.body if isinstance(node, ast.ClassDef)]


def _required(function: ast.FunctionDef) -> list[str]:
    """List the parameters that have no default."""
    names = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
    return names[: len(names) - len(function.args.defaults)]


def _settings(tree: ast.Module, method: Options) -> dict[re.Pattern[str], str]:
    """Find what to pass for the parameters that are no boards, by what their names look like."""
    names = [function.name for function in _functions(tree)]
    texts = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    words = sorted((text for text in texts if _is_named_for(text, method.algorithm)), key=len)
    estimates = [name for name in names if _is_named_for(name, method.heuristic)]
    estimates += filter(_HEURISTIC.search, names)
    settings = {}
    if estimates:
        settings[_HEURISTIC] = estimates[0]
    if words:
        settings[_METHOD] = repr(words[0])
    return settings | {_LIMIT: _NO_LIMIT}


def _arguments(parameters: list[str], boards: list[str], settings: dict[re.Pattern[str], str]) -> str | None:
    """Write the arguments for these parameters, going by their names. Return None if one has no value."""
    filled, left = [], list(boards)
    for name in parameters:
        if fitting := [value for pattern, value in settings.items() if pattern.search(name)]:
            filled.append(fitting[0])
        elif left:
            filled.append(left.pop(-1 if _GOAL.search(name) else 0))
        else:
            return None
    return ", ".join(filled)


def _spellings(tree: ast.Module) -> list[str]:
    """List the ways to pass a board. First comes the way in which the module writes its own."""
    own = []
    for node, _ in literals_in(tree):
        is_nested = isinstance(getattr(node, "elts", [None])[0], ast.List | ast.Tuple)
        if isinstance(node, ast.List):
            own.append(":rows" if is_nested else ":list")
        elif isinstance(node, ast.Tuple):
            own.append(":tuples" if is_nested else "")
    return list(dict.fromkeys([*own, *_SPELLINGS]))


def likely_calls(tree: ast.Module, method: Options) -> Iterator[str]:
    """Suggest calls, the likeliest first. Only running one shows whether it searches."""
    settings = _settings(tree, method)
    constructors = {
        one.name: next((_required(init) for init in _functions(one) if init.name == "__init__"), [])
        for one in _classes(tree)
    }
    # A board may have to be wrapped in one of the module's classes.
    wrappers = ["", *(name for name, parameters in constructors.items() if len(parameters) == 1)]
    for (function, owner), wrapper, spelling in product(_solvers(tree, method), wrappers, _spellings(tree)):
        boards = [f"{{{name}{spelling}}}" for name in ("start", "goal")]
        boards = [f"{wrapper}({board})" for board in boards] if wrapper else boards
        arguments = _arguments(_required(function), boards, settings)
        for_owner = _arguments(constructors.get(owner, []), boards, settings)
        if arguments is None or for_owner is None:
            continue
        if "{start" not in arguments + for_owner or (owner and wrapper == owner):
            continue
        if not owner:
            yield f"{function.name}({arguments})"
        elif function.name == "__init__":
            yield f"{owner}({arguments})"
        else:
            yield f"{owner}({for_owner}).{function.name}({arguments})"
