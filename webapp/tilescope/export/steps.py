"""Streams a trace in pieces, as CSV, JSON lines or DOT."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from tilescope import limits
from tilescope.errors import InputError
from tilescope.export.formats import FileFormat
from tilescope.export.tables import csv_lines
from tilescope.searches.values import shown

if TYPE_CHECKING:  # The command line lists the formats before it needs numba.
    from tilescope.trace.base import Trace

_ROWS_A_PIECE = 2048
"""A download gives other work a turn after each piece."""


def _pieces(rows: Iterator[Any]) -> Iterator[list[Any]]:
    while piece := list(islice(rows, _ROWS_A_PIECE)):
        yield piece


def _csv(trace: Trace, steps: range) -> Iterator[str]:
    """Write a row for each step. A board's slashes and commas keep it from being read as a number or date."""
    yield csv_lines([trace.columns])
    yield from map(csv_lines, _pieces(trace.records(steps[0], steps[-1])))


def _json_lines(trace: Trace, steps: range) -> Iterator[str]:
    for piece in _pieces(step_rows(trace, steps)):
        yield "\n".join(map(json.dumps, piece)) + "\n"


def _dot(trace: Trace, steps: range) -> Iterator[str]:
    """Write the tree of the nodes taken, each named by its step."""
    yield 'digraph search {\n  ordering=out;\n  node [shape=box, style=rounded, fontname="monospace"];\n'
    tiles = range(trace.puzzle.shape.cells)
    cells = [str(tile or "_").rjust(len(str(tiles[-1])), "\N{NO-BREAK SPACE}") for tile in tiles]
    for piece in _pieces(trace.records(steps[0], steps[-1])):
        lines = []
        for step, board, move, parent, g, h, f, *_ in piece:
            grid = "\\n".join(" ".join(cells[tile] for tile in row) for row in board.rows)
            values = f"g={g}" if h is None else f"g={g} h={shown(h)} f={shown(f)}"
            bold = ", penwidth=3" if board == trace.puzzle.goal else ""
            lines.append(f'  {step} [label="step {step}\\n{grid}\\n{values}", tooltip="{board}"{bold}];\n')
            if parent is not None and parent >= steps[0]:
                lines.append(f'  {parent} -> {step} [label=" {move}"];\n')
        yield "".join(lines)
    yield "}\n"


STEP_FORMATS = {
    "csv": FileFormat("CSV", "csv", "text/csv", _csv),
    "jsonl": FileFormat("JSON lines", "jsonl", "application/jsonl", _json_lines),
    "dot": FileFormat("DOT tree", "dot", "text/vnd.graphviz", _dot, limits.TREE_EXPORT),
}


def write_steps(trace: Trace, form: str, first: int, last: int | None) -> Iterator[str]:
    chosen = STEP_FORMATS[form]
    return chosen.write(trace, step_range(trace, first, last, chosen.limit))


def step_rows(trace: Trace, steps: range) -> Iterator[dict[str, Any]]:
    columns = trace.columns
    for step, board, *rest in trace.records(steps[0], steps[-1]):
        yield dict(zip(columns, (step, str(board), *rest), strict=True))


def step_range(trace: Trace, first: int, last: int | None, limit: limits.Limit) -> range:
    steps = range(first, min(last or trace.steps, trace.steps) + 1)
    if not steps:
        raise InputError(f"No step lies in that range: the run has steps 1 to {trace.steps:,}.", "first")
    narrower = f"Narrow it with first and last, such as {first} and {first + limit.most - 1}."
    limit.check(len(steps), "last", narrower)
    return steps
