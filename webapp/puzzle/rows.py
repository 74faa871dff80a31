"""From text to paragraphs of rows of cells.

A cell is a tile's number, BLANK for a blank mark, or EMPTY for a cell with nothing in it.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

import webencodings

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.goals import GOALS
from webapp.puzzle.headings import BLANK_WORDS, find_heading, labelled_parts, spelled_goal

BLANK, EMPTY = 0, -1

_BLANK_SIGNS = re.compile(r"[-_.*#?·•□■▢◻⬜⬛∅ø–—−×]+")
_COMMON_CELLS = {str(tile): tile for tile in range(100)} | dict.fromkeys(BLANK_WORDS, BLANK)
_PLAIN_LINE = re.compile(r"[\dx]+ *|[\dx]{1,2}(?: [\dx]{1,2})+ ?")
_BARE_ROW = re.compile(r"[\d ]+")
_RUNS = re.compile(r"[\s,]*(?:[\dx_]{3,10}(?:[\s,]+|$)){2,10}|[\s,]*(?:[\dx_]{9}(?:[\s,]+|$)){2,}")
_TALL_LIST = re.compile(r"\[\s*\n(?:[ \t]*[^\s\[\],]+,?[ \t]*\n)+[ \t]*\],?")
_ARROW = re.compile(r"[-=]{1,3}>|[→⇒⟶➔]")
_RULE = re.compile(r"[-=+:|~` \t]*")
_CALL = re.compile(r"\b(?:np\.|numpy\.)?(?:array|matrix|tensor|list|tuple|u?int\d*)(?=\()|,? ?dtype=[\w.']+")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\x1a")
    | dict.fromkeys(map(chr, range(0x2500, 0x2580)), "-")
    | dict.fromkeys("│┃║&", "|")
    | dict.fromkeys("“”‘’'", '"')
    | dict.fromkeys("({【", "[")
    | dict.fromkeys(")}】", "]")
    | {"、": ","}
)


class Row(NamedTuple):
    line: int
    cells: list[int]
    unspaced: str | None = None
    """The row's text if it is one run of characters, which may be one number or a tile each."""


@dataclass
class Paragraph:
    """Rows with no empty line, label or title between them."""

    rows: list[Row] = field(default_factory=list)
    role: str | None = None
    goal_name: str | None = None
    titled: bool = False


def decode(data: bytes) -> str:
    text: str = webencodings.decode(data, "utf-8")[0]
    return text


def normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().translate(_LOOKALIKES)


def goal_name(text: str) -> str | None:
    return spelled_goal(normalise(text))


def split_paragraphs(text: str, hash_is_blank: bool = False) -> list[Paragraph]:
    comment = re.compile(r"//.*|#(?!#)(?=.{0,60}[^\W\d_]{2}).*" if hash_is_blank else r"//.*|#.*")
    text = "\n".join(normalise(text).splitlines())
    # A list printed with one item a line is one row. The lines after it keep their numbers.
    text = _TALL_LIST.sub(lambda tall: " ".join(tall[0].split()) + "\n" * tall[0].count("\n"), text)
    lines, one_of_many = text.split("\n"), "\n" in text.strip()
    limits.LINE.check_size(max(map(len, lines)))
    paragraphs = [Paragraph()]
    for number, line in enumerate(lines, 1):
        if _PLAIN_LINE.fullmatch(line):
            paragraphs[-1].rows.append(_row(line, number))
        elif not line.strip():
            if paragraphs[-1].rows:
                paragraphs.append(Paragraph())
        else:
            beside = lines[max(number - 3, 0) : number + 2]
            _read_line(comment.sub("", line), number, beside, one_of_many, paragraphs)
    last = paragraphs[-1]
    if (
        last.role == "goal"
        and not last.rows
        and not last.goal_name
        and not re.search(r"\bend\W*$", text[-20:])
    ):
        raise InputError(f"A goal is announced, but no board follows, nor one of {', '.join(GOALS)}.")
    return [paragraph for paragraph in paragraphs if paragraph.rows or paragraph.goal_name]


def _read_line(line: str, number: int, beside: list[str], one_of_many: bool, into: list[Paragraph]) -> None:
    if _RULE.fullmatch(line):
        return
    line = _CALL.sub("", line).replace("n/a", "na")
    halves = _ARROW.split(line)
    if len(halves) == 2 and one_of_many and all(0 < len(half.split()) < 4 for half in halves):
        halves = [" ".join(halves)]  # The arrow stands between two matrices written side by side.
    for index, half in enumerate(halves):
        if index:
            into.append(Paragraph(role="goal"))
        for part in labelled_parts(half):
            if heading := find_heading(part):
                if into[-1].rows or into[-1].goal_name:
                    into.append(Paragraph())
                into[-1].titled, into[-1].goal_name = True, heading.goal_name
                into[-1].role = heading.role or into[-1].role
            texts = _row_texts(heading.rest if heading else part, one_of_many)
            into[-1].rows += [_row(text, number, beside) for text in texts]


def _row_texts(line: str, one_of_many: bool) -> list[str]:
    line = re.sub(r'"\s?"|\[\s?\](?=\s*(?:\[|$))|(?<=\])\s*\[\s?\]', " _ ", line)
    if not re.search(r"\w[^\w\]]+\w", line) and line.count("[") > 1 and "[[" not in line:
        line = re.sub(r"[\[\]]", " ", line)  # Each cell has its own brackets.
    line = re.sub(r'\][\s,;]*\[|"[\s,]*"(?=\w{3})|\\\\|\\n', "/", line)
    closed = line.find("]", len(line.rstrip(' \t,;]"')))
    line = line if closed < 0 else line[:closed]
    line = re.sub(r'[\[\]"]', " ", line)
    # A bar or semicolon parts rows only where something else parts the cells.
    for mark in ";|":
        pieces = [piece for piece in line.split(mark) if piece.strip()]
        spaced = all(re.search(r"[^\s,][\s,]+\S|,,", piece.strip()) for piece in pieces)
        if spaced or (not one_of_many and all(len(piece.strip()) > 2 for piece in pieces)):
            line = line.replace(mark, "/") if len(pieces) > 1 else line.replace(mark, " ")
    # No tile has three digits, so such runs are rows, or whole boards.
    if (
        _RUNS.fullmatch(line)
        and len({len(run) for run in line.replace(",", " ").split()}) == 1
        and re.search(r"\b[1-9x]", line)
    ):
        line = re.sub(r"[\s,]+", "/", line)
    return [text for text in line.split("/") if text.strip(" \t,;|:")]


def _row(text: str, line: int, beside: list[str] | None = None) -> Row:
    if beside is None:
        tokens = text.split()
    elif re.search(r"[,;|\t]", text):
        tokens = [token for piece in re.split(r"[,;|\t]", text) for token in piece.split() or [""]]
    else:
        tokens = _aligned_tokens(text, beside)
    if len(tokens) == 1:
        return Row(line, [], tokens[0])
    return Row(line, [_COMMON_CELLS[t] if t in _COMMON_CELLS else read_cell(t, line) for t in tokens])


def _aligned_tokens(text: str, beside: list[str]) -> list[str]:
    """Split at spaces. A gap under a column of the lines beside is an empty cell."""
    tokens = text.split()
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    for other in beside:
        if len(other.split()) != len(tokens) + 1 or not _BARE_ROW.fullmatch(other):
            continue
        columns = [match.span() for match in re.finditer(r"\S+", other)]
        gaps = [
            index
            for index, (first, end) in enumerate(columns)
            if first < len(text) and not any(left < end and first < right for left, right in spans)
        ]
        if len(gaps) == 1:
            return [*tokens[: gaps[0]], "", *tokens[gaps[0] :]]
    return tokens


def read_cell(token: str, line: int) -> int:
    if not token:
        return EMPTY
    if token in BLANK_WORDS or _BLANK_SIGNS.fullmatch(token):
        return BLANK
    if re.fullmatch(r"\d{1,9}(\.\d*)?(e[-+]\d\d?)?", token) and float(token).is_integer():
        return int(float(token))
    if re.fullmatch(r"[-−–]\d[\d.]*", token):
        fault = "is negative; tiles count from 1, and the blank is 0"
    elif re.fullmatch(r"\d*\.\d+", token):
        fault = "is not a whole number"
    else:
        fault = "is not a tile or a mark for the blank"
    raise InputError(f"Line {line}: “{token[:24]}” {fault}.")
