"""Refuses the text outside the boards that looks like what a broken board leaves."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice

from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.reading.faults import explain, word_fault
from tilescope.reading.found import TALLEST_BOARD, Found
from tilescope.reading.lines import EMPTY, FEWEST_UNSPACED, MOST_UNSPACED, SPREADSHEET_ERROR, Line
from tilescope.reading.tiles import is_counting
from tilescope.wording import listed

_MOST_NAMED = 10
_USUAL = Shape(3, 3)
_DATE_OR_TIME = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d")
_FIELD = re.compile(r"[^\s,;|\[\]]+")
_NO_VALUE = re.compile(r"\W*(?:nan|n/?a|null|none)\W*")


def refuse_stray_tiles(
    lines: list[Line], boards: list[Found], others: list[int], given: Shape | None
) -> None:
    """Raise InputError if a line outside the boards holds tiles. In a batch, name the next few such too."""
    faults = _faults(lines, boards, others, given)
    if (first := next(faults, None)) is None:
        return
    last, error = first
    height = max((len(found.spans) for found in boards), default=len(lines))
    later = []
    for index, _ in islice(faults, _USUAL.rows * _MOST_NAMED):
        if index >= last + height:  # The rows of one broken board are named once.
            last = index
            later.append(lines[index].number)
    raise with_later_lines(error, later)


def with_later_lines(error: InputError, lines: list[int]) -> InputError:
    """Add to the error the numbers of some more lines that are at fault."""
    if not lines:
        return error
    named = f"lines {listed(map(str, lines[:_MOST_NAMED]))}" if len(lines) > 1 else f"line {lines[0]}"
    return InputError(f"{error} Look at {named} too.")


def _faults(
    lines: list[Line], boards: list[Found], others: list[int], given: Shape | None
) -> Iterator[tuple[int, InputError]]:
    """Yield an error for each sign of a broken board, with the index of its line."""
    shapes = Counter(found.board.shape for found in boards)
    shape = _commonest(shapes) or given
    sure = Counter({own: count for own, count in shapes.items() if not _is_odd(own, shapes, given)})
    unread = set(others)
    # The top rows of a broken board can be a smaller board. These are such boards, by the line under each.
    tops = {found.end: found for found in boards if len(found.spans) > 1 and found.board.shape not in sure}
    in_line = {found.first: found.board.shape for found in boards if len(found.spans) == 1}
    for index, line in enumerate(lines):
        if line.plain and index not in unread:
            continue
        # Beside a board too large to be an accident, an error is in a column of no concern.
        error = SPREADSHEET_ERROR.search(line.text)
        if error and not (index in in_line and in_line[index].cells >= _USUAL.cells):
            yield index, word_fault(line, error[0], shape)
        for word in line.words:
            if _is_damaged_board(word, shape or _USUAL):
                yield index, word_fault(line, word, shape)
        if index not in unread:
            continue
        top = None if line.after_gap else tops.get(index)
        models = [lines[at] for at in (index - 1, index + 1) if at in in_line]
        if _holds_tiles(lines, index, shape or _USUAL) or any(_are_alike(line, model) for model in models):
            block = _block(lines, top.first if top else index, in_line)
            yield index, explain(block, _commonest(sure) or given, is_among_others=bool(sure))
        if top and len(_FIELD.findall(line.text)) == top.board.shape.cols:  # The line is its next row.
            if line.words and ":" not in line.words:
                yield index, word_fault(line, line.words[0], shape)
            elif not (line.words or line.cells) and "?" in line.text:
                yield index, InputError(f"Line {line.number}: this row of the board holds no tiles.")


def _is_odd(shape: Shape, shapes: Counter[Shape], given: Shape | None) -> bool:
    """Say whether a shape may be an accident: it is not the one given, not square, and not usual here."""
    return shape != given and shape.rows != shape.cols and (shapes[shape] == 1 or shape != _commonest(shapes))


def _commonest(shapes: Counter[Shape]) -> Shape | None:
    return max(shapes, key=lambda shape: (shapes[shape], shape.cells), default=None)


def _block(lines: list[Line], first: int, whole: Container[int]) -> list[Line]:
    """Collect this line and those right under it, up to an empty line, prose or a board on one line."""
    block = [lines[first]]
    for at in range(first + 1, min(first + TALLEST_BOARD, len(lines))):
        line = lines[at]
        is_title = line.is_prose and not line.cells and not re.search(r"\d[\s,;]+\w+[\s,;]+\d|#", line.text)
        if at in whole or is_title or (line.after_gap and not lines[first + 1].after_gap):
            break
        if line.cells or line.words:
            block.append(line)
    return block


def _are_alike(line: Line, model: Line) -> bool:
    """Say whether the line has the words of one that holds a board, and most of its digits."""
    words, model_words = (re.sub(r"[\W\d_x]", "", one.text) for one in (line, model))
    digits, model_digits = (sum(map(str.isdigit, one.text)) for one in (line, model))
    has_most_digits = digits >= model_digits - len(model.cells) / 2
    return bool(line.cells or line.words) and words == model_words and has_most_digits


def _missing(cells: list[int], shape: Shape) -> int:
    """Count the tiles of this shape, the blank included, that are not among the cells."""
    return len(set(range(shape.cells)).difference(max(cell, 0) for cell in cells))


def _is_damaged_board(word: str, shape: Shape) -> bool:
    """Say whether a word is a board without spaces but for a slip, as 283164755 and 4127530ab are."""
    can_be_unspaced = FEWEST_UNSPACED <= shape.cells <= MOST_UNSPACED
    if not can_be_unspaced or abs(len(word) - shape.cells) > 1 or "." in word:
        return False
    missing = _missing([int(character) for character in word if character.isdecimal()], shape)
    return missing <= (1 if word.isdecimal() else 2)


def _holds_tiles(lines: list[Line], index: int, shape: Shape) -> bool:
    """Say whether the numbers on this line are meant as tiles, and not as a title, a date or a comment."""
    line = lines[index]
    cells = [cell for cell in line.cells if cell != EMPTY]
    if _numbers_columns(cells, lines[index + 1 : index + 3]):
        return False
    if _is_nearly_a_board(lines[index : index + shape.rows], shape):
        return True
    if line.text.lstrip().startswith(("#", "//")):
        return False
    if not line.is_prose:
        has_number = any(cell >= 0 for cell in cells) or any(map(str.isdigit, "".join(line.words)))
        return (has_number and not _DATE_OR_TIME.search(line.text)) or bool(_NO_VALUE.fullmatch(line.text))
    # Among words, tiles stand out by their number: a whole row, or a row with one word in it.
    names = [word for word in line.words if word not in ":=+"]
    if len(cells) >= shape.cols:
        return len(cells) > len(names) and max(cells) < 2 * shape.cells
    fields = _FIELD.findall(line.text)
    return len(fields) == shape.cols and len(line.words) == 1 and sum(map(str.isdecimal, fields)) > 1


def _is_nearly_a_board(lines: list[Line], shape: Shape) -> bool:
    """Say whether the first line, or the grid that it begins, lacks at most a quarter of the tiles."""
    line = lines[0]
    rows = lines if len(line.cells) == shape.cols else [line]
    cells = [cell for row in rows for cell in row.cells]
    if len(cells) < shape.cells - 1 or shape == (2, 2):
        return False
    # A long number has many of the digits by chance, so without spaces only one tile may be missing.
    return _missing(cells, shape) <= (1 if "" in line.gaps() else shape.cells // 4)


def _numbers_columns(cells: list[int], below: list[Line]) -> bool:
    """Say whether the cells number the columns of a data frame, whose rows are numbered likewise."""
    firsts = [line.cells[0] for line in below if len(line.cells) == len(cells) + 1]
    return is_counting(cells) and firsts == cells[:2]
