"""Turns a web page or a Word document into text: a line for each paragraph or row, and tabs between cells."""

import re
from html.parser import HTMLParser

_LINE_ENDS = {"br", "p", "div", "li", "tr", "pre", "table", "h1", "h2", "h3", "h4", "w:p", "w:br", "w:tr"}
_CELLS, _UNSEEN = {"td", "th", "w:tc"}, {"script", "style", "title", "w:instrtext", "w:deltext", "w:ppr"}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_in_cell = self._is_unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_in_cell |= tag in _CELLS
        if tag in _LINE_ENDS:
            self.pieces.append(" " if self._is_in_cell else "\n")
        elif tag == "w:tab" and not self._is_unseen:
            self.pieces.append("\t")
        self._is_unseen |= tag in _UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self._is_unseen &= tag not in _UNSEEN
        if tag in _CELLS:
            self._is_in_cell = False
            self.pieces.append("\t")

    def handle_data(self, data: str) -> None:
        if not self._is_unseen and (data.strip() or "\n" not in data):
            self.pieces.append(data)


def text_of_html(markup: str) -> str:
    """Extract the text of HTML, or of the XML inside a Word document."""
    parser = _Text()
    parser.feed(markup.replace("<![", "<!"))  # The parser fails on a marked section that it does not know.
    parser.close()
    return re.sub(r"\t$", "", "".join(parser.pieces), flags=re.MULTILINE).strip("\n")
