"""Writes a table as CSV, Markdown, LaTeX, or columns for a terminal. Whatever a user wrote stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from tilescope.export.formats import FileFormat

Cell = str | int | float | None
_LATEX_NUMBER_WIDTH, _LATEX_GAP = 0.12, 0.02
"""These widths are shares of a line."""
_FORMULA_SIGNS = ("=", "+", "-", "@")
_LATEX = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "·": r"$\cdot$",
    "×": r"$\times$",
}


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    group_columns: int = 0
    """This many columns at the left are the same for several rows."""
    given_columns: int = 0
    """This many columns at the left are the user's own, and keep their headings."""

    @property
    def numeric(self) -> list[bool]:
        """Say of each column whether it holds any number."""
        columns = range(len(self.headings))
        return [any(isinstance(row[at], int | float) for row in self.rows) for at in columns]

    def texts(self, escape: Callable[[str], str] = str) -> list[list[str]]:
        """Give the headings and then each row, as escaped text."""
        return [[escape(_shown(cell)) for cell in row] for row in (self.headings, *self.rows)]


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)


def _shown(cell: Cell) -> str:
    return f"{cell:,}" if isinstance(cell, int | float) else _printable(cell or "")


def _for_a_spreadsheet(cell: Cell) -> Cell:
    """Put a quote before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = _printable(cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) and text != "-" else text


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_csv(table: Table) -> str:
    headings = [heading.lower().replace(" ", "_") for heading in table.headings]
    headings[: table.given_columns] = table.headings[: table.given_columns]
    return csv_lines(map(_for_a_spreadsheet, row) for row in (headings, *table.rows))


def for_excel(text: str) -> str:
    """Add a byte-order mark if needed, since without one Excel does not read a CSV file as UTF-8."""
    return text if text.isascii() else f"\ufeff{text}"


def _aligned(rows: list[list[str]], numeric: list[bool]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.rjust if is_number else str.ljust for is_number in numeric]
    return [[pad(text, width) for pad, text, width in zip(pads, row, widths, strict=True)] for row in rows]


def as_text(table: Table) -> str:
    return "".join("  ".join(row).rstrip() + "\n" for row in _aligned(table.texts(), table.numeric))


def markdown_lines(rows: Iterable[Iterable[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def as_markdown(table: Table) -> str:
    escaped = table.texts(lambda text: re.sub(r"([\\|*_`<\[])", r"\\\1", text))
    headings, *rows = _aligned(escaped, table.numeric)
    rule = [
        "-" * (len(heading) - 1) + (":" if is_number else "-")
        for heading, is_number in zip(headings, table.numeric, strict=True)
    ]
    return markdown_lines([headings, rule, *rows])


def as_latex(table: Table) -> str:
    """Write LaTeX that needs no package. To fit the line, words wrap and a group's name stands above it."""
    skip = table.group_columns
    headings, *rows = table.texts(lambda text: text.translate(str.maketrans(_LATEX)))
    numeric = table.numeric[skip:]
    words_width = (1 - _LATEX_NUMBER_WIDTH * sum(numeric)) / numeric.count(False) - _LATEX_GAP
    columns = "".join("r" if is_number else rf"p{{{words_width:.2f}\linewidth}}" for is_number in numeric)
    stacked = [rf"\shortstack{{{heading}}}".replace(" ", r"\\") for heading in headings[skip:]]
    lines = [r"{\footnotesize\setlength{\tabcolsep}{3pt}%", rf"\begin{{tabular}}{{{columns}}}", r"\hline"]
    lines.append(" & ".join(stacked) + r" \\")
    for names, group in groupby(rows, lambda row: row[:skip]):
        title = r" $\to$ ".join(names).replace("/", r"/\allowbreak{}")
        lines.append(r"\hline")
        if title:
            lines.append(rf"\multicolumn{{{len(numeric)}}}{{p{{0.9\linewidth}}}}{{\raggedright {title}}} \\")
        lines += [r"\raggedright " + " & ".join(row[skip:]) + r" \tabularnewline" for row in group]
    return "\n".join([*lines, r"\hline", r"\end{tabular}}", ""])


TABLE_FORMATS = {
    "text": FileFormat("Plain text", "txt", "text/plain", as_text),
    "csv": FileFormat("CSV", "csv", "text/csv", as_csv),
    "markdown": FileFormat("Markdown", "md", "text/markdown", as_markdown),
    "latex": FileFormat("LaTeX", "tex", "application/x-tex", as_latex),
}
