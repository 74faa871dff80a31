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
    listing: Markup
    """This has a list item for each line. They are written here, as a template would be too slow."""
    moments: list[Moment]
    """static/js/player/lines.js walks through these moments of the step."""


def code_panel(frame: Frame, options: Options) -> CodePanel:
    """List the algorithm's lines, and after them those of `admits` if it calls that."""
    source, work = source_of(options), options.algorithm_row.work
    moments = walk(frame, options, source)
    marks = dict.fromkeys(lines_run(frame, moments, source), "ran")
    if work and work.verdict and work.verdict.location:
        marks[work.verdict.location.line - 1] = "location cause" if work.verdict.cause else "location"
    calls_admits = not work and source.line_with(".admits(") is not None
    items = [_item(line, marks.get(index), calls_admits) for index, line in enumerate(source.lines)]
    if calls_admits:
        ran = {index for moment in moments for index in moment.inside}
        for index, line in enumerate(source_of_admits(options.duplicate_rule).lines):
            items.append(_item(line, "admits ran" if index in ran else "admits"))
    return CodePanel(Markup("".join(items)), moments)


@lru_cache(maxsize=1024)
def _item(line: SourceLine, classes: str | None, opens_admits: bool = False) -> str:
    attribute = f' class="{classes}"' if classes else ""
    return f"<li{attribute}>{_highlighted(line, opens_admits)}</li>\n"


def _highlighted(line: SourceLine, opens_admits: bool) -> Markup:
    def bold(word: Match[str]) -> str:
        return f"<b>{word[0]}</b>" if iskeyword(word[0]) else word[0]

    html = sub(r"[a-zA-Z_]\w*", bold, str(escape(line.code)))
    code = Markup(sub(r"\w+\.admits\b", _OPENS_ADMITS, html) if opens_admits else html)
    gap = "  " if line.code.strip() else ""
    return code + Markup("{}<i># {}</i>").format(gap, line.comment) if line.comment else code
