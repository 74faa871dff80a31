"""The first half of reading boards: from text to paragraphs of rows of cells.

A cell is a tile's number, BLANK for a blank mark, or EMPTY for a cell with nothing in it.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

import webencodings

from webapp.errors import InputError
from webapp.puzzle.goals import GOALS

BLANK, EMPTY = 0, -1

_BLANK_WORDS = {"x", "b", "o", "e", "blank", "empty", "space", "none", "null", "nil", "nan", "na"}
_BLANK_SIGNS = re.compile(r"[-_.*#?·•□■▢◻⬜⬛∅ø–—−×]+")
_COMMON_CELLS = {str(tile): tile for tile in range(100)} | dict.fromkeys(_BLANK_WORDS, BLANK)
_ROLES = {
    "start": ("start", "starting", "initial", "init", "begin", "from", "source", "初始", "起始"),
    "goal": ("goal", "target", "final", "end", "finish", "to", "destination", "目标"),
}
_LABEL = re.compile(
    "|".join(rf"(?P<{role}>(?<![a-z])(?:{'|'.join(words)})(?![a-z]))" for role, words in _ROLES.items())
)
_GOAL_NAME = re.compile("|".join(name.replace("-", "[-_ ]?") for name in GOALS))
_PLAIN_LINE = re.compile(r"[\dx]+ *|[\dx]{1,2}(?: [\dx]{1,2})+ ?")
_RUNS = re.compile(r"[\s,]*(?:[\dx_]{3,10}(?:[\s,]+|$)){2,10}|[\s,]*(?:[\dx_]{9}(?:[\s,]+|$)){2,}")
_TALL_LIST = re.compile(r"\[\s*\n(?:[ \t]*[^\s\[\],]+,?[ \t]*\n)+[ \t]*\],?")
_ARROW = re.compile(r"[-=]{1,3}>|[→⇒⟶➔]")
_RULE = re.compile(r"[-=+:|~` \t]*")
_CALL = re.compile(r"\b(?:np\.|numpy\.)?(?:array|matrix|tensor|list|tuple|u?int\d*)(?=\()|,? *dtype=[\w.']+")
_NAMING = re.compile(r"^[^=:(\[{]*?[^\W\d_]{2}(?:[^=:]{0,60})[=:]|^\s*[a-z]\w?\s*=")
_WORD = re.compile(r"[^\W\d_]{2,}")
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
    match = _GOAL_NAME.fullmatch(normalise(text).strip(' \t\r\n":='))
    letters = match and re.sub("[-_ ]", "", match[0])
    return next((name for name in GOALS if name.replace("-", "") == letters), None)


def split_paragraphs(text: str, hash_is_blank: bool = False) -> list[Paragraph]:
    comment = re.compile(r"//.*|#(?=.*[^\W\d_]{2}).*" if hash_is_blank else r"//.*|#.*")
    text = "\n".join(normalise(text).splitlines())
    # A list printed with one item a line is one row. The lines after it keep their numbers.
    lines = _TALL_LIST.sub(lambda tall: " ".join(tall[0].split()) + "\n" * tall[0].count("\n"), text).split(
        "\n"
    )
    filled = [line for line in lines if line.strip()]
    paragraphs = [Paragraph()]
    for number, line in enumerate(lines, 1):
        if _PLAIN_LINE.fullmatch(line):
            paragraphs[-1].rows.append(_row(line, number))
        elif not line.strip():
            if paragraphs[-1].rows:
                paragraphs.append(Paragraph())
        else:
            beside = [other for other in lines[max(number - 3, 0) : number + 2] if not _ARROW.search(other)]
            _read_line(comment.sub("", line), number, beside, len(filled) > 1, paragraphs)
    return [paragraph for paragraph in paragraphs if paragraph.rows or paragraph.goal_name]


def _read_line(line: str, number: int, beside: list[str], one_of_many: bool, into: list[Paragraph]) -> None:
    if _RULE.fullmatch(line):
        return
    line = _CALL.sub("", line)
    halves = _ARROW.split(line)
    if len(halves) == 2 and one_of_many and all(0 < len(half.split()) < 4 for half in halves):
        halves = [" ".join(halves)]  # The arrow stands between two matrices written side by side.
    for index, half in enumerate(halves):
        if index:
            into.append(Paragraph(role="goal"))
        for part in _labelled_parts(half):
            rest = _take_heading(part, into)
            into[-1].rows += [_row(text, number, beside) for text in _row_texts(rest, one_of_many)]


def _labelled_parts(line: str) -> list[str]:
    """Cut a line in front of each label that follows a board."""
    cuts = [0]
    for label in _LABEL.finditer(line):
        if len(re.findall(r"\d", line[cuts[-1] : label.start()])) >= 3:
            cuts.append(label.start())
    return [line[first:end] for first, end in zip(cuts, [*cuts[1:], len(line)], strict=True)]


def _take_heading(part: str, into: list[Paragraph]) -> str:
    """Start a new paragraph at a label or title, and return the rest of the line."""
    words = [word for word in _WORD.finditer(part) if not _is_cells(word[0], part)]
    naming = _NAMING.match(part[:200])
    if not words and not naming:
        return part
    end = max(words[-1].end() if words else 0, naming.end() if naming else 0)
    heading, rest = part[:end], part[end:]
    if re.match(r'[\s\[|"]*(?:\d+|[x_])[\s,;|]+[\dx_]', heading):
        return part  # A row of tiles with a stray word in it, which is reported as such.
    if not naming and re.fullmatch(r"[\s,]+\d+[\s,]+\d+\s*", rest) and not _LABEL.search(heading):
        return part
    label = _LABEL.search(heading)
    if into[-1].rows or into[-1].goal_name:
        into.append(Paragraph())
    into[-1].titled = True
    into[-1].role = label.lastgroup if label else into[-1].role
    name = _GOAL_NAME.search(part)
    if name and into[-1].role != "start":
        into[-1].goal_name, into[-1].role = goal_name(name[0]), "goal"
        return ""
    is_board_text = len(re.findall(r"\d", rest)) >= 2 and re.search(r"\d\W+\w|\w\W+\d|\d{3}", rest)
    return rest.lstrip(' ":=') if is_board_text else ""


def _is_cells(word: str, line: str) -> bool:
    return word in _BLANK_WORDS or bool(
        re.fullmatch("[a-fx]+", word) and re.search(r"\b[\da-fx]{16}\b", line)
    )


def _row_texts(line: str, one_of_many: bool) -> list[str]:
    line = re.sub(r'"\s?"|\[\s?\](?=\s*(?:\[|$))|(?<=\])\s*\[\s?\]', " _ ", line)
    if not re.search(r"\w[^\w\]]+\w", line) and line.count("[") > 1 and "[[" not in line:
        line = re.sub(r"[\[\]]", " ", line)  # Each cell has its own brackets.
    line = re.sub(r'\][\s,;]*\[|"[\s,]*"(?=\w{3})|\\\\|\\n', "/", line)
    line = re.sub(r'\][\s,;\]"]*$', "", line)
    line = re.sub(r'[\[\]"]', " ", line)
    # A bar or semicolon parts rows only where something else parts the cells.
    for mark in ";|":
        pieces = [piece for piece in line.split(mark) if piece.strip()]
        spaced = all(re.search(r"\S[\s,]+\S", piece.strip()) for piece in pieces)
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
        if len(other.split()) != len(tokens) + 1:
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
    if token in _BLANK_WORDS or _BLANK_SIGNS.fullmatch(token):
        return BLANK
    if whole := re.fullmatch(r"(\d{1,9})(?:\.0*)?", token):
        return int(whole[1])
    if re.fullmatch(r"[-−–]\d[\d.]*", token):
        fault = "is negative; tiles count from 1, and the blank is 0"
    elif re.fullmatch(r"\d*\.\d+", token):
        fault = "is not a whole number"
    else:
        fault = "is not a tile or a mark for the blank"
    raise InputError(f"Line {line}: “{token[:24]}” {fault}.")
