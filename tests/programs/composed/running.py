"""A composed program runs in this process, and its expansions are noted from outside."""

import ast
import io
from functools import partial
from typing import NamedTuple


class TooLong(Exception):
    """The program was stopped, because it had used up its expansions."""


class Run(NamedTuple):
    """This is what a program printed, each board that it expanded with its children, and its error."""

    output: str
    expansions: list
    error: str | None


def run(source, expander, limit):
    """Run a program whose function `expander` makes the children, for at most `limit` expansions."""
    output, expansions, error = io.StringIO(), [], None

    def each_noted(children, made):
        for move, child in children:
            made.append(str(child))
            yield move, child

    def noted(function):
        def expand(*arguments):
            if len(expansions) == limit:
                raise TooLong
            made = []
            expansions.append((str(arguments[-1]), made))
            children = function(*arguments)
            # A generator makes only the children that the search asks for.
            lazily = each_noted(children, made)
            return list(lazily) if isinstance(children, list) else lazily

        return expand

    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == expander:
            node.decorator_list.append(ast.Name("_noted", ast.Load()))
    code = compile(ast.fix_missing_locations(tree), "<composed>", "exec")
    try:
        exec(code, {"__name__": "__main__", "_noted": noted, "print": partial(print, file=output)})
    except SystemExit:
        pass
    except Exception as problem:
        error = type(problem).__name__
    return Run(output.getvalue(), expansions, error)
