"""Suggests calls that may run the search of a module that only defines things."""

import ast
import re
from collections.abc import Iterator

from tilescope.searches.options.options import Options

_SPELLINGS = ("", ":rows", ":list", ":digits", ":tuples")
_GOAL = re.compile("goal|target|final|end|dest", re.IGNORECASE)
_HEURISTIC = re.compile(r"^h$|^h_|^h\d|heur|estim", re.IGNORECASE)
_SOLVES = re.compile("solve|search|star|bfs|dfs|first|greedy|deepen|ida|ucs|run", re.IGNORECASE)
_OTHER_NAMES = {"bfs": "breadth", "dfs": "depthfirst", "ucs": "uniform", "misplaced": "hamming"}


def _is_named_for(name: str, option: str) -> bool:
    plain, wanted = re.sub("[^a-z]", "", name.lower()), option.replace("-", "")
    is_like = wanted in plain or _OTHER_NAMES.get(wanted, wanted) in plain
    # "ida_star" holds "astar" too.
    return is_like and plain.startswith(("id", "iter")) == wanted.startswith("id")


def _likelihood(function: ast.FunctionDef, method: Options) -> tuple[bool, bool, bool]:
    loops = any(isinstance(node, ast.While) for node in ast.walk(function))
    return _is_named_for(function.name, method.algorithm), bool(_SOLVES.search(function.name)), loops


def _required(function: ast.FunctionDef) -> list[str]:
    names = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
    return names[: len(names) - len(function.args.defaults)]


def _arguments(parameters: list[str], start: str, goal: str, heuristic: str) -> str | None:
    """Fill in the parameters by their names. Return None if one cannot be."""
    boards = [start, goal]
    filled = []
    for name in parameters:
        if _HEURISTIC.search(name) and heuristic:
            filled.append(heuristic)
        elif boards:
            filled.append(boards.pop(-1 if _GOAL.search(name) else 0))
        else:
            return None
    return ", ".join(filled)


def likely_calls(tree: ast.Module, method: Options) -> Iterator[str]:
    """Suggest calls, the likeliest first. Only running one shows whether it searches."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    classes = {
        node.name: {one.name: one for one in node.body if isinstance(one, ast.FunctionDef)}
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }
    estimates = [one.name for one in functions if _is_named_for(one.name, method.heuristic)]
    estimates += [one.name for one in functions if _HEURISTIC.search(one.name)]
    heuristic = next(iter(estimates), "")
    owned = [("", function) for function in functions]
    owned += [(name, function) for name, methods in classes.items() for function in methods.values()]
    owned = [one for one in owned if any(_likelihood(one[1], method))]
    owned.sort(key=lambda one: _likelihood(one[1], method), reverse=True)
    made_of = {
        name: _required(methods["__init__"]) if "__init__" in methods else []
        for name, methods in classes.items()
    }
    wrappers = ["{}", *(f"{name}({{}})" for name, parameters in made_of.items() if len(parameters) == 1)]
    for owner, function in owned:
        for wrapper in wrappers:
            for spelling in _SPELLINGS:
                start, goal = (wrapper.format(f"{{{name}{spelling}}}") for name in ("start", "goal"))
                own = _arguments(_required(function), start, goal, heuristic)
                owners = _arguments(made_of.get(owner, []), start, goal, heuristic)
                if (
                    own is None
                    or owners is None
                    or "{start" not in own + owners
                    or wrapper.startswith(f"{owner}(")
                ):
                    continue
                if function.name == "__init__":
                    yield f"{owner}({own})"
                else:
                    yield f"{owner}({owners}).{function.name}({own})" if owner else f"{function.name}({own})"
