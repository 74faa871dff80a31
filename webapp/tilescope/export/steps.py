"""A trace as CSV, JSON lines or DOT, streamed in pieces."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from tilescope import limits
from tilescope.errors import InputError
from tilescope.searches.values import shown

if TYPE_CHECKING:  # The command line lists the formats before it needs numba.
    from tilescope.trace.base import Trace

_ROWS_A_PIECE = 2048


def _pieces(trace: Trace, steps: range) -> Iterator[list[tuple[Any, ...]]]:
    records = trace.records(steps[0], steps[-1])
    while piece := list(islice(records, _ROWS_A_PIECE)):
        yield piece


def _csv(trace: Trace, steps: range) -> Iterator[str]:
    """A board's commas and slashes keep a spreadsheet from reading it as a number or a date."""
    yield ",".join(trace.columns) + "\r\n"
    for piece in _pieces(trace, steps):
        text = io.StringIO()
        csv.writer(text).writerows(piece)
        yield text.getvalue()


def _json_lines(trace: Trace, steps: range) -> Iterator[str]:
    for piece in _pieces(trace, steps):
        rows = (
            dict(zip(trace.columns, (step, str(board), *rest), strict=True)) for step, board, *rest in piece
        )
        yield "\n".join(map(json.dumps, rows)) + "\n"


def _dot(trace: Trace, steps: range) -> Iterator[str]:
    """The nodes taken, each named by its step."""
    yield 'digraph search {\n  ordering=out;\n  node [shape=box, style=rounded, fontname="monospace"];\n'
    width = len(str(trace.puzzle.shape.cells - 1))
    for piece in _pieces(trace, steps):
        lines = []
        for step, board, move, parent, g, h, f, *_ in piece:
            grid = "\\n".join(
                " ".join(str(tile or "_").rjust(width, "\u00a0") for tile in row) for row in board.rows
            )
            values = f"g={g}" if h is None else f"g={g} h={shown(h)} f={shown(f)}"
            bold = ", penwidth=3" if board == trace.puzzle.goal else ""
            lines.append(f'  {step} [label="step {step}\\n{grid}\\n{values}", tooltip="{board}"{bold}];\n')
            if parent is not None and parent >= steps[0]:
                lines.append(f'  {parent} -> {step} [label=" {move}"];\n')
        yield "".join(lines)
    yield "}\n"


class StepFormat(NamedTuple):
    label: str
    media_type: str
    limit: limits.Limit
    write: Callable[[Trace, range], Iterator[str]]


FORMATS = {
    "csv": StepFormat("CSV", "text/csv", limits.EXPORT, _csv),
    "jsonl": StepFormat("JSON lines", "application/jsonl", limits.EXPORT, _json_lines),
    "dot": StepFormat("DOT tree", "text/vnd.graphviz", limits.TREE_EXPORT, _dot),
}


def step_range(trace: Trace, first: int, last: int | None, limit: limits.Limit) -> range:
    steps = range(first, min(last or trace.steps, trace.steps) + 1)
    if not steps:
        raise InputError(f"No step lies in that range: the run has steps 1 to {trace.steps:,}.", "first")
    narrower = f"Narrow it with first and last, such as {first} and {first + limit.most - 1}."
    limit.check(len(steps), "last", narrower)
    return steps
