"""The algorithm beside the search, with the lines that a step runs."""

from functools import lru_cache
from keyword import iskeyword
from re import Match, sub
from typing import NamedTuple

from markupsafe import Markup, escape

from tilescope.searches.options.options import Options
from tilescope.trace.frame import Frame
from tilescope.trace.words.code_lines import Moment, lines_run, walk
from tilescope.trace.words.source import SourceLine, source_of, source_of_admits

_OPENS_ADMITS = r'<button type="button" data-toggle="admits" title="Show or hide its code">\g<0></button>'


class CodePanel(NamedTuple):
    lines: list[Markup]
    moments: list[Moment]
    """static/js/player/lines.js walks through these moments of the step."""
    ran: frozenset[int]
    admits: list[Markup]
    """The reader can open these lines of `admits`, if the algorithm calls it."""
    ran_in_admits: frozenset[int]


def code_panel(frame: Frame, options: Options) -> CodePanel:
    source = source_of(options)
    moments = walk(frame, options, source)
    calls_admits = not options.algorithm_row.work and source.line_with(".admits(") is not None
    admits = source_of_admits(options.duplicate_rule).lines if calls_admits else []
    return CodePanel(
        [_highlighted(line, calls_admits) for line in source.lines],
        moments,
        frozenset(lines_run(frame, moments, source)),
        [_highlighted(line) for line in admits],
        frozenset(line for moment in moments for line in moment.inside),
    )


@lru_cache(maxsize=1024)
def _highlighted(line: SourceLine, opens_admits: bool = False) -> Markup:
    def bold(word: Match[str]) -> str:
        return f"<b>{word[0]}</b>" if iskeyword(word[0]) else word[0]

    html = sub(r"[a-zA-Z_]\w*", bold, str(escape(line.code)))
    code = Markup(sub(r"\w+\.admits\b", _OPENS_ADMITS, html) if opens_admits else html)
    gap = "  " if line.code.strip() else ""
    return code + Markup("{}<i># {}</i>").format(gap, line.comment) if line.comment else code
