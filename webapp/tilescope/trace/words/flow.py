"""Follows the flow of control in some source, to tell what must have run between two of its lines."""

import ast
from collections import deque
from collections.abc import Container

END = -1
"""This stands for the line after the outermost function has returned."""


class Flow:
    """This graph leads from each statement to those that can run next. Lines are counted from 0."""

    def __init__(self, code: list[str]) -> None:
        self.following: dict[int, list[int]] = {}
        self.tests: set[int] = set()
        """These lines open a block, such as an `if` or a loop."""
        try:
            statements = ast.parse("\n".join(code)).body
        except SyntaxError:  # Leaving out comments and idle lines can spoil a user's source.
            statements = []
        functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
        for function in functions:
            self.following[_line(function)] = [_line(function.body[0])]
            self._add_block(function.body, END, (END, END))
        for function in functions[1:]:
            self._add_calls(function, functions)

    def _add_block(self, block: list[ast.stmt], after: int, loop: tuple[int, int]) -> None:
        """Link a block's statements. `loop` has the lines to which `continue` and `break` lead."""
        for statement, onward in zip(block, [*map(_line, block[1:]), after], strict=False):
            line = _line(statement)
            if isinstance(statement, ast.If | ast.For | ast.While):
                self.tests.add(line)
                otherwise = _line(statement.orelse[0]) if statement.orelse else onward
                self.following[line] = [_line(statement.body[0]), otherwise]
                if isinstance(statement, ast.If):
                    self._add_block(statement.body, onward, loop)
                else:
                    self._add_block(statement.body, line, (line, onward))
                self._add_block(statement.orelse, onward, loop)
            else:
                jumps = {ast.Continue: loop[0], ast.Break: loop[1], ast.Return: END}
                self.following[line] = [jumps.get(type(statement), onward)]

    def _add_calls(self, helper: ast.FunctionDef, functions: list[ast.FunctionDef]) -> None:
        """Lead each line that calls the helper into it, and its returns back to what follows those lines."""
        nodes = (node for function in functions for node in ast.walk(function))
        calls = [
            node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == helper.name
        ]
        resumed = [line for call in calls for line in self.following.get(_line(call), [])]
        for node in ast.walk(helper):
            if isinstance(node, ast.Return):
                self.following[_line(node)] = resumed
        for call in calls:
            self.following[_line(call)] = [_line(helper.body[0])]

    def between(self, first: int, last: int, avoiding: Container[int] = ()) -> list[int]:
        """List the lines on the shortest way from one line to another, without those two."""
        ways, seen = deque([[first]]), set()
        while ways:
            way = ways.popleft()
            for line in self.following.get(way[-1], []):
                if line == last:
                    return way[1:]
                if line not in seen and line not in avoiding:
                    seen.add(line)
                    ways.append([*way, line])
        return []


def _line(node: ast.stmt | ast.expr) -> int:
    return node.lineno - 1
