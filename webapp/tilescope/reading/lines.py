"""Splits a text into lines of cells. A cell is a tile, a blank or an empty field, and all else is a word."""

import re
import unicodedata
from copy import copy
from functools import cache, lru_cache
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from tilescope import limits
from tilescope.reading.tiles import is_permutation

MARK, EMPTY, WORD = -1, -2, -3
"""These stand where a tile's number would: for a sign for the blank, an empty field, and anything else."""

_SIGNS = "-_.*#?~·•□■▢◻⬜⬛∅ø–—−×"
_RULE_SIGNS = " \t-_=+:|~*—–" + "".join(map(chr, range(0x2500, 0x2580)))
_BLANK_WORDS = ["x", "b", "o", "e", "blank", "empty", "space", "none", "null", "nil", "nan", "na", "-1", "空"]
_VALUES = {f"{tile:0{width}}": tile for tile in range(100) for width in (1, 2)} | dict.fromkeys(
    _BLANK_WORDS, MARK
)
FEWEST_UNSPACED, MOST_UNSPACED = 6, 10
"""A board with no spaces has one digit a cell, so ten at most. Fewer than six may as well be a number."""
_HEX_DIGITS = {digit: int(digit, 16) for digit in "0123456789abcdef"}

SPREADSHEET_ERROR = re.compile(r"#(?:n/a|[a-z/0]{3,8}[!?])|\berr:\d{3}")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\x1a"))
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_BARS = str.maketrans("│┃║&、", "||||,")
# A plain line holds only tiles and single separators, as "[1, 2, x]" does, or no separators, as "12x" does.
_PLAIN = re.compile(r" *[\[(]?(?:\d\d?|x)(?:(?: +|[,;/\t] ?)(?:\d\d?|x))+[\])]? *", re.ASCII)
_PLAIN_UNSPACED = re.compile(r"(?=.{1,10}$)\d*x?\d*", re.ASCII)
_PLAIN_CELL, _UNSPACED_CELL, _PLAIN_GAP = re.compile(r"\w+"), re.compile(r"\w"), re.compile(r"\b\W+\b")
_SHORT_ROWS = re.compile(r"[\dx]{2}(?:/[\dx]{2})+")
_TALL_LIST = re.compile(r"\[[ \t]*\n(?:[ \t]*[^\s\[\],]+,?[ \t]*\n){1,100}[ \t]*\],?")
# A # is a comment in front of words, or in front of a board that has a blank of its own.
_COMMENT = re.compile(
    rf"(?<!:)//.*|(?!{SPREADSHEET_ERROR.pattern})#(?!\d)(?=.{{0,60}}[^\W\d_]{{2}}).*"
    r"|^\s*#(?=\d*0\d*$| .*\b(?:0|\d{9})\b).*"
)
# Arrows, item numbers and the wrapping of single cells only part what stands around them.
_SPACING = re.compile(
    r"<?[-=]{1,3}>|<-{1,3}|^\s*\d+[.)](?=\s+[(\[]*\w+\b(?!\.\s))|\\n|(?:np\.)?u?int\d+(?=\()|</?t[dr]>"
)
_HYPHENATED = re.compile(r"(?<![\w-])[\dx_]{1,3}(?:-[\dx_]{1,3}){2,}(?![\w-])")
_CHUNK = rf"""
      {SPREADSHEET_ERROR.pattern.replace("#", "[#]")} | \bn/a\b
    | \b\d\d?/\d\d?/\d{{4}}\b | \b\d\d?:\d\d(?::\d\d)?\b | \b\d[\d.]{{0,24}}e[-+]\d+  # date, time, power
    | :(?!\d) | (?<!\d): | [=+]                                       # what ends a label or joins a score
    | [^\s,;|/\\:=+<>()\[\]{{}}【】"'`“”‘’←-⇿⟶➔─-╿]+                 # a number, a sign or a word
    | (?<!\w)\[[ ]?\] | (?<![^\s,;\[(])(?:"[ ]?"|'[ ]?')(?!\w)        # empty brackets or quotes
"""
_TITLE = re.compile(r"(?=.*[^\W\d_]{2})\D*(?:\d{1,4}\D*)?")
_HAS_LETTER = re.compile(r"(?!x|e[-+]\d)[^\W\d_]")
_WHOLE_NUMBER = re.compile(r"\d{1,3}(?:\.0*)?|\d(?:\.\d*)?e[-+]0[012]")
# How a sentence or a spreadsheet writes the number 283164705.
_NUMBER_FORMAT = re.compile(r"\d{9}\.0*|\d\.\d{8}e\+0?8|\d{3}\.\d{3}\.\d{3}")
_UNSPACED = re.compile(rf"\d*[{_SIGNS}xbo]?\d*")


class Token(NamedTuple):
    """A token is a cell or a word, with its position. A chunk is a token that may yet be several cells."""

    start: int
    end: int
    value: int


class Line:
    """This is a line that is not empty. Its `cells` leave out lone numbers among words, such as scores."""

    __slots__ = ("_tokens", "after_gap", "cells", "number", "plain", "text", "words")

    def __init__(self, number: int, text: str, after_gap: bool) -> None:
        self.number, self.text, self.after_gap = number, text, after_gap
        self._tokens: list[Token] | None = None
        self.words: tuple[str, ...] = ()
        self.plain = True
        if _PLAIN_UNSPACED.fullmatch(text):
            self.cells = list(map(_VALUES.__getitem__, text))
        elif _PLAIN.fullmatch(text) and not ("/" in text and _SHORT_ROWS.fullmatch(text)):
            self.cells = list(map(_VALUES.__getitem__, _PLAIN_CELL.findall(text)))
        else:
            self.plain = False
            self._tokens, self.words = _split(text)
            self.cells = [token.value for token in self._tokens]

    @property
    def tokens(self) -> list[Token]:
        """List the cells with their positions. A large batch of plain lines never needs these."""
        if self._tokens is None:
            cell = _UNSPACED_CELL if self.text.isalnum() else _PLAIN_CELL
            self._tokens = [Token(*found.span(), _VALUES[found[0]]) for found in cell.finditer(self.text)]
        return self._tokens

    @property
    def is_prose(self) -> bool:
        return any(map(_HAS_LETTER.search, self.words))

    @property
    def lone_number(self) -> int | None:
        """Give the number that the line holds, if it holds nothing else but a comment."""
        text = self.text.partition("#")[0].strip(" \t,;\"'")
        return int(float(text)) if re.fullmatch(r"\d{1,7}(?:\.0+)?", text) else None

    def with_tiles_one_higher(self) -> "Line":
        line = copy(self)
        line.cells = [cell + 1 if cell >= 0 else cell for cell in self.cells]
        return line

    def follows_word(self) -> bool:
        """Say whether the first cell belongs to a word, as in "Step 3"."""
        return bool(re.search(r"(?:[^\W\d_] |\b[fgh]=)$", self.text[: self.tokens[0].start][-4:]))

    def is_surely_blank(self, at: int) -> bool:
        """Say whether a sign must be the blank. Most signs also serve as dashes, bullets or borders."""
        return self.cells[at] == MARK and (self.plain or self.text[self.tokens[at].start] in "x_")

    def gaps(self) -> list[str]:
        """List the text between each cell and the next."""
        if self.plain:
            return _PLAIN_GAP.findall(self.text) or [""] * (len(self.cells) - 1)
        return [self.text[left.end : right.start] for left, right in pairwise(self.tokens)]


def without_colour(text: str) -> str:
    return _TERMINAL_COLOUR.sub("", text)


def normalise(text: str) -> str:
    """Put the text in lower case and ordinary characters, without colours or invisible marks."""
    return unicodedata.normalize("NFKC", without_colour(text)).lower().translate(_INVISIBLE)


def clean_lines(text: str) -> list[str]:
    """Normalise the text, and split it into lines that keep their numbers."""
    text = "\n".join(normalise(text).translate(_BARS).splitlines())
    # A list printed with one item a line is one row, with empty lines after it.
    text = _TALL_LIST.sub(lambda tall: " ".join(tall[0].split()) + "\n" * tall[0].count("\n"), text)
    return text.split("\n")


def split_lines(text: str) -> list[Line]:
    """Read the lines of a text, leaving out those that are empty or drawn borders."""
    texts = clean_lines(text)
    limits.LINE.check_size(max(map(len, texts)))
    lines, after_gap = [], False
    for number, line in enumerate(texts, 1):
        is_empty = not line.strip(" \t,;")
        if not is_empty and not is_rule(line):
            lines.append(Line(number, line, after_gap))
        after_gap = is_empty
    return lines


def is_rule(line: str) -> bool:
    """Say whether the line is a drawn border. A lone sign is not: it is the blank in a column of tiles."""
    return len(line.strip()) > 2 and not line.strip(_RULE_SIGNS)


def delimiter(text: str) -> str:
    """Choose the commonest of comma, semicolon and bar in this line, or a tab if it has none."""
    return max(",;|", key=text.count) if re.search("[,;|]", text) else "\t"


@cache
def _chunk_pattern(bar: str) -> re.Pattern[str]:
    """Compile the pattern that cuts a line into chunks, where `bar` is the line's delimiter."""
    empty_field = rf"""
          (?:^|(?<=[{bar}]))[ ]*(?=[{bar}/]) | (?<=/)[ ]*(?=[{bar}])    # in front of a delimiter
        | (?<=[{bar}])(?<![\])}}].)[ ]*$                                # behind the last one
        | (?<=[\[({{])[ ]+(?=[{bar}]) | (?<=[{bar}])(?<![\])}}].)[ ]+(?=[\])}}])  # just inside a bracket
    """
    # Only for speed: a simple word or number is tried first, and nothing is tried at the separator behind it.
    return re.compile(rf"\w+(?![^\s,;|]) | (?!(?<=\w)[ ,;]) (?: {empty_field} | {_CHUNK} )", re.VERBOSE)


def _split(text: str) -> tuple[list[Token], tuple[str, ...]]:
    """Split a line into its cells and its words."""
    if "#" in text or "//" in text:
        text = _COMMENT.sub("", text)
    # A backquote parts chunks as a space does, but is never taken for an empty field.
    text = _SPACING.sub(lambda found: "`" * len(found[0]), text)
    if "-" in text:
        text = _HYPHENATED.sub(lambda found: found[0].replace("-", "`"), text)
    bar = delimiter(text)
    tokens = [Token(*found.span(), _value(found[0])) for found in _chunk_pattern(bar).finditer(text)]
    if unspaced := _unspaced_chunks(text, bar, tokens):
        tokens = [token for chunk in tokens for token in _spread(chunk, unspaced.get(chunk))]
    words = tuple([text[start:end] for start, end, value in tokens if value == WORD])
    if not words:
        values = [token.value for token in tokens]
        return tokens if values == [MARK] or max(values, default=MARK) >= 0 else [], words
    if bar in text and all(_TITLE.fullmatch(field) for field in text.split(bar) if field.strip()):
        return [], words  # A sheet's row of titles, such as "Week 3,,".
    return _without_lone_numbers(tokens), words


def _without_lone_numbers(tokens: list[Token]) -> list[Token]:
    """Keep the runs of cells between words that have three cells, or two if no run has more."""
    runs = []
    edges = [at for at, token in enumerate(tokens) if token.value == WORD]
    for before, after in pairwise([-1, *edges, len(tokens)]):
        run = tokens[before + 1 : after]
        if run and max(values := [token.value for token in run]) >= 0:
            # Empty fields are margins, but one of those in the middle may be the blank.
            runs.append((len(values) - values.count(EMPTY) + (EMPTY in values[1:-1]), run))
    fewest = 3 if any(size >= 3 for size, _ in runs) else 2
    return [token for size, run in runs if size >= fewest for token in run]


@lru_cache(256)
def _value(chunk: str) -> int:
    if chunk in _VALUES:
        return _VALUES[chunk]
    if not chunk.strip(" []\"'"):
        return EMPTY
    if not chunk.strip(_SIGNS) or chunk in ("n/a", "-1.", "-1.0"):
        return MARK
    if _WHOLE_NUMBER.fullmatch(chunk) and float(chunk).is_integer():
        return int(float(chunk))
    return WORD


def unspaced_cells(chunk: str) -> list[int]:
    """Read a chunk such as 283164705 or 7x5 as one cell a character, or return nothing if it is not that."""
    if _NUMBER_FORMAT.fullmatch(chunk):
        chunk = re.sub(r"e.*|(?<=\d{9})\.0*|\.", "", chunk)
    if len(chunk) == len(_HEX_DIGITS) and set(chunk) >= set("abcdef"):
        return [_HEX_DIGITS.get(character, MARK) for character in chunk]
    is_fraction = "0" in chunk and "." in chunk  # With a 0 for the blank, a point cannot be one.
    if 2 <= len(chunk) <= MOST_UNSPACED and _UNSPACED.fullmatch(chunk) and not is_fraction:
        return [int(character) if character.isdecimal() else MARK for character in chunk]
    return []


def _spread(chunk: Token, cells: list[int] | None) -> list[Token]:
    """Make a token of each of the chunk's cells, or leave the chunk whole if it has none."""
    if not cells:
        return [chunk]
    ends = [*range(chunk.start + 1, chunk.start + len(cells)), chunk.end]
    return list(map(Token, range(chunk.start, chunk.end), ends, cells))


def _unspaced_chunks(text: str, bar: str, tokens: list[Token]) -> dict[Token, list[int]]:
    """Choose the chunks to read as one cell a character: whole boards, or else rows that begin the line."""
    chunks = [token for token in tokens if token.value != EMPTY]
    parts = [text[start:end] for start, end, _ in chunks]
    # Two digits are one tile, unless they are all of the line, or of each row as in "12/30".
    stands_alone = len(chunks) == 1 and bar not in text.strip("|")
    are_short_rows = stands_alone or ("/" in text and all(len(part) == 2 for part in parts))
    possible = {
        chunk: cells
        for chunk, part in zip(chunks, parts, strict=True)
        if (len(part) > 2 or (are_short_rows and part != "-1")) and (cells := unspaced_cells(part))
    }
    if not possible:
        return {}
    if boards := _unspaced_boards(chunks, possible):
        return boards
    rows = list(takewhile(possible.__contains__, chunks))
    is_padded = len(possible) > 1 and all(part.startswith("0") for part in parts)
    if is_padded or not 0 < len(rows) <= limits.BOARD_SIDE.most:
        return {}
    ends_there = re.match(r"\W*$|  |\t", text[rows[-1].end :])
    is_followed_by_tiles = len(rows) < len(chunks) and chunks[len(rows)].value != WORD
    return {chunk: possible[chunk] for chunk in rows} if ends_there and not is_followed_by_tiles else {}


def _unspaced_boards(chunks: list[Token], possible: dict[Token, list[int]]) -> dict[Token, list[int]]:
    """Pick the chunks that are a board each, as 283164705 is, or a board in three, as 283 164 705 are."""
    long = {chunk: cells for chunk, cells in possible.items() if len(cells) >= FEWEST_UNSPACED}
    boards = {chunk: cells for chunk, cells in long.items() if is_permutation(cells)}
    for at in range(len(chunks) - 2):
        rows = {chunk: possible.get(chunk, []) for chunk in chunks[at : at + 3]}
        if all(len(row) == 3 for row in rows.values()) and is_permutation([*chain(*rows.values())]):
            boards |= rows
    return boards


def cell_value(text: str) -> int:
    """Read one cell of a table as a tile's number, or else as MARK, EMPTY or WORD."""
    return _VALUES[text] if text in _VALUES else _value(normalise(text))


def is_one_cell(text: str) -> bool:
    return text.isdecimal() or cell_value(text) == MARK
