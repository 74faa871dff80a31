"""Tells the user why a program's search cannot be seen or given a board, and what to do about it."""

import ast
import re
from contextlib import suppress
from math import isqrt
from pathlib import Path

from tilescope.programs.calls import only_defines
from tilescope.programs.feeding import Program
from tilescope.programs.watching import NO_SEARCH, Watched
from tilescope.puzzle.board import Puzzle, Shape
from tilescope.reading.faults import tile_faults


def obstacle(program: Program, watched: Watched, own: Puzzle | None = None) -> str:
    """Name the likeliest obstacle. `own` is the puzzle that the program searches by itself, if any."""
    name, error = program.script[0], watched.error or ""
    if own:
        return (
            f"No other board can be put in the place of the program's start, {own.start}, in {name}. "
            'Say where a board goes: in --input "{start}", in an argument as {start} or {start:file}, or in '
            '--call "solve({start})".'
        )
    if broken := next(filter(None, map(_broken_board, ast.walk(program.tree))), None):
        return broken
    if watched.lacks_input:
        return 'The program waits for input. Give it with --input, such as --input "2\\n{start:rows}".'
    if missing := re.search(r"No module named '(\w+)", error):
        return f"The program needs {missing[1]}. Install it in the environment that `python` runs in."
    if watched.stopped:
        return f"The program is stopped before it is seen to expand any board. {error}"
    if error:
        file, line = watched.log.events.get("crash") or (None, None)
        where = f" on line {line} of {Path(file).name}" if file else ""
        return f"The program ends{where} before any search is seen. {error}"
    if only_defines(program.tree) and not program.call:
        return f'{name} only defines things. Say what to call, such as --call "solve({{start}})".'
    return NO_SEARCH


def _broken_board(node: ast.AST) -> str | None:
    """If this literal is a square board with one wrong tile, say what is wrong with it."""
    if not isinstance(node, ast.List | ast.Tuple):
        return None
    with suppress(ValueError, TypeError):
        rows = [item if isinstance(item, list | tuple) else [item] for item in ast.literal_eval(node)]
        cells = [cell for row in rows for cell in row if type(cell) is int]
        side, tiles = isqrt(len(cells)), set(cells) & set(range(len(cells)))
        is_square = side > 2 and side * side == len(cells)
        if is_square and len(tiles) == len(cells) - 1 and 0 in tiles:
            return f"The board on line {node.lineno} is no puzzle: {tile_faults(Shape(side, side), cells)}."
    return None
