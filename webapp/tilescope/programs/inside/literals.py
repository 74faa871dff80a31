"""Finds the boards that are written in a program's source, and puts another in the place of one."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from math import isqrt

from tilescope.programs.inside.forms import board_of, cells_of_text

_OF_THE_BLANK = re.compile(r"blank|empty|zero|space|start|init|^\(?x, y\b", re.IGNORECASE)
_OF_THE_GOAL = re.compile("goal|final|target", re.IGNORECASE)


def _board_in(node: ast.AST) -> bytes | None:
    if isinstance(node, ast.List | ast.Tuple | ast.Constant):
        with suppress(ValueError, TypeError):
            return board_of(ast.literal_eval(node))
    return None


def literals_in(tree: ast.AST) -> Iterator[tuple[ast.AST, bytes]]:
    """Yield each literal that is a board, with its tiles."""
    for node in ast.iter_child_nodes(tree):
        if board := _board_in(node):
            yield node, board
        else:
            yield from literals_in(node)


def _slots(node: ast.AST) -> list[tuple[list[ast.expr], int]]:
    """Find where each cell of a flat or nested literal stands, as a list and an index into it."""
    items = getattr(node, "elts", [])
    return [slot for at, item in enumerate(items) for slot in _slots(item) or [(items, at)]]


def _rearranged(text: str, old: bytes, new: bytes) -> str:
    """Rewrite a text that holds the old board so that it holds the new one, in the same spelling."""
    cells = cells_of_text(text)
    replacements = (cells[old.index(tile)] for tile in new)
    pattern = "|".join(map(re.escape, sorted(cells, key=len, reverse=True)))
    return re.sub(pattern, lambda _: next(replacements), text)


def put_board(tree: ast.AST, old: bytes, new: bytes) -> None:
    """Replace a board in the source, except where it is the goal. Its cells are moved, to keep their form."""
    goals = [node.value for node, name in _assignments(tree) if _OF_THE_GOAL.search(name) and "," not in name]
    of_goal = {literal for goal in goals for literal in ast.walk(goal)}
    for node in [node for node, board in literals_in(tree) if board == old and node not in of_goal]:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, int):  # As a number, a board has lost any blank in front.
                node.value = int(_rearranged(f"{node.value:09}", old, new))
            else:
                node.value = _rearranged(str(node.value), old, new)
        elif len(slots := _slots(node)) >= len(old):
            cells = [items[at] for items, at in slots]
            for (items, at), tile in zip(slots, new, strict=False):
                items[at] = cells[old.index(tile)]
    _put_blank(tree, old.index(0), new.index(0), isqrt(len(old)))


def _put_blank(tree: ast.AST, old: int, new: int, side: int) -> None:
    """Update the row and column of the start's blank, which some programs write down beside the board."""
    for node, name in _assignments(tree):
        pair: list[ast.Constant] = getattr(node.value, "elts", [])
        is_old_cell = tuple(getattr(item, "value", None) for item in pair) == divmod(old, side)
        if is_old_cell and _OF_THE_BLANK.search(name) and not _OF_THE_GOAL.search(name):
            pair[0].value, pair[1].value = divmod(new, side)


def _assignments(tree: ast.AST) -> list[tuple[ast.Assign, str]]:
    """List the assignments, each with the text on its left."""
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    return [(node, ast.unparse(node.targets[0])) for node in nodes]
