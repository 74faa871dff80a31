"""Reading a solution: directions, the tiles that slide, or the boards on the way."""

import re
from itertools import pairwise
from typing import NamedTuple

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import DIRECTION, MOVES, OPPOSITE, Board
from webapp.puzzle.labels import role_of
from webapp.puzzle.lines import normalise
from webapp.puzzle.printed import Printed, read_printed
from webapp.puzzle.puzzles import blaming
from webapp.puzzle.reader import find_boards

NOT_A_MOVE = "?"
"""Stands where a board does not follow from the last, or a tile cannot slide as is said."""
_SPELLINGS = [list(DIRECTION.values()), ["north", "south", "west", "east"], "上下左右", "↑↓←→", "⬆⬇⬅➡"]
_NAMES = {name: move for names in _SPELLINGS for name, move in zip(names, MOVES, strict=True)}
_FILLERS = {"move", "moved", "slide", "step", "tile", "blank", "the", "to", "then", "and", "go", "x"}
_FILLERS |= {"start", "goal", "end", "done", "none", "action", "direction", *"向往移动空格将把步第"}
_NO_SOLUTION = re.compile(
    r"(?:unsolvable|impossible|-1|no solution(?: possible| exists| found)?"
    r"|this puzzle is not solvable|无解)[.!]?"
)
_NOT_MOVES = re.compile(
    r"^\s*\d+[.)]\s|^\s*step ?\d+|\b[fgh](?:\(n\))? ?[=:] ?[\d.]+|\b(?:cost|depth) ?[=:] ?\d+"
)
_HEADING = re.compile(r"\A.*[:=](?!>)")
_LISTS_MOVES = re.compile(r"\W*(?:move \d+|\d+|solution|path|tiles|)\W*")
_WORD = re.compile(r"\d+\.\d+|\d{1,9}|[a-z]+|[^\W\d_]|[↑↓←→⬆⬇⬅➡]")
_DIRECTIONS = re.compile(rf"(?:{'|'.join(_NAMES)}|[udlr])++")
_DIRECTION = re.compile(rf"{'|'.join(_NAMES)}|[udlr]")


class _Word(NamedTuple):
    line: int
    text: str


def read_board_list(text: str, like: Board, field: str) -> list[Board]:
    return [printed.board for printed in read_printed(text, like.shape, field)]


def read_moves(text: str, start: Board) -> str | None:
    """The moves of the blank, or None if the text claims that there is no solution."""
    with blaming("moves"):
        limits.PASTED_TEXT.check_size(len(text))
        lines = dict(enumerate(normalise(text).splitlines(), 1))
        has_boards = False
        # A solution in letters may be one very long line.
        if max(map(len, lines.values()), default=0) <= limits.LINE.most:
            reading = find_boards(text, start.shape, printed=True)
            boards = [found for found in reading.boards if not found.doubt or found.board == start]
            has_boards = bool(boards) or any(_is_broken_board(line.cells) for line in reading.lines)
            if len(boards) > 2:
                return _moves_between(read_printed(text, start.shape, "moves"), start)
            for band in reading.bands() if boards else ():
                for line in reading.lines[band[0].first : band[0].end]:
                    lines[line.number] = ""
                lines[reading.number(band[0])] = " ".join(reading.beside(band)[-1])
        if any(_NO_SOLUTION.fullmatch(_HEADING.sub("", line).strip()) for line in lines.values()):
            return None
        try:
            moves = _written_moves(lines, start)
        except InputError:
            if not has_boards:
                raise
            moves = ""
        if has_boards and (not moves or NOT_A_MOVE in moves or len(boards) < 1):
            return _moves_between(read_printed(text, start.shape, "moves"), start)
        limits.SOLUTION.check_size(len(moves))
        return moves


def _is_broken_board(cells: list[int]) -> bool:
    """No tile that slides is called 0."""
    return len(cells) > 2 and 0 in cells


def _moves_between(printed: list[Printed], start: Board) -> str:
    """Leaves out the start and the goal where they are echoed before the path, or the goal after it."""
    boards = [one.board for one in printed]
    for at in (2, 1):
        if len(boards) > at and start in boards[:at] and boards[-1] != boards[at - 1] and boards[at] != start:
            continue
        echoed = printed[:at]
        is_echo = all(
            one.board == start or _is_labelled(one) or not start.move_to(one.board) for one in echoed
        )
        if (
            len(boards) > at
            and is_echo
            and (boards[at] == start or (at == 2 and all(map(_is_labelled, echoed))))
        ):
            boards = boards[at:]
            break
    if len(boards) > 1 and boards[-1] == boards[-2]:
        boards.pop()
    boards = boards if boards[0] == start else [start, *boards]
    return "".join(board.move_to(following) or NOT_A_MOVE for board, following in pairwise(boards))


def _is_labelled(printed: Printed) -> bool:
    return bool(role_of(printed.before.rstrip().rpartition("\n")[2]) or role_of(printed.beside))


def _written_moves(lines: dict[int, str], start: Board) -> str:
    rows = _move_lines(lines)
    with_directions = [row for row in rows if not all(word.isdecimal() for word in row)]
    if not with_directions:
        return _slide_listed_tiles(rows, start)
    words = [word for row in with_directions for word in row]
    if any(word[0] not in "↑↓←→" for word in words if not word.isdecimal()):
        words = [word for word in words if word not in ("→", "←")]
    if words[0].isdecimal() and len(words) > 1 and int(words[0]) == len(_letters(words)) > 1:
        words = words[1:] if not any(word.isdecimal() for word in words[1:]) else words
    numbers, letters = [int(word) for word in words if word.isdecimal()], _letters(words)
    if not numbers:
        return letters
    if len(numbers) != len(letters) or max(numbers) > start.shape.cells + len(letters):
        return _repeat(words)
    # Each direction has a number: a tile's, the move's own, or how often it is made.
    by_tile = _slide(numbers, start)
    as_tiles = "".join(OPPOSITE[letter] for letter in letters)
    if by_tile in (as_tiles, letters):
        return by_tile
    if numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))) and len(numbers) > 1:
        return letters
    if (max(numbers) < max(start.shape) and by_tile[0] != as_tiles[0]) or _is_legal(numbers, words, start):
        return _repeat(words)
    return "".join(
        move if move == said else NOT_A_MOVE for move, said in zip(by_tile, as_tiles, strict=False)
    )


def _is_legal(numbers: list[int], words: list[str], start: Board) -> bool:
    if max(numbers) >= max(start.shape):
        return False
    try:
        start.after(_repeat(words))
    except KeyError:
        return False
    return True


def _move_lines(lines: dict[int, str]) -> list[list[str]]:
    """The directions and numbers of each line that holds nothing else, once its heading is cut off."""
    rows: list[list[str]] = []
    strange: _Word | None = None
    for number, line in lines.items():
        line = _NOT_MOVES.sub("", line)
        heading = _HEADING.match(line)
        words = [
            word for word in _WORD.findall(line, heading.end() if heading else 0) if word not in _FILLERS
        ]
        known = [word for word in words if word.isdecimal() or _DIRECTIONS.fullmatch(word)]
        unknown = [word for word in words if not word.isdecimal() and not _DIRECTIONS.fullmatch(word)]
        directions = [word for word in known if not word.isdecimal()]
        is_counter = heading and len(words) == 1 and not directions and not _LISTS_MOVES.fullmatch(heading[0])
        if unknown and (len(directions) >= len(unknown) or _is_misspelt(unknown[0], words)):
            raise _not_a_move(number, unknown[0], [*rows, words[: words.index(unknown[0])]])
        if unknown and not known:
            strange = strange or _Word(number, unknown[0])
        elif known and not unknown and not is_counter:
            rows.append(known)
    if strange and not rows:
        raise _not_a_move(strange.line, strange.text, [])
    return rows


def _is_misspelt(word: str, words: list[str]) -> bool:
    """Such as uuldx or lfet, on a line with no other word."""
    if sum(not other.isdecimal() for other in words) > 1:
        return False
    is_mostly_moves = 4 * sum(letter in MOVES for letter in word) >= 3 * len(word)
    return is_mostly_moves or any(len(set(word) ^ set(name)) <= 1 for name in DIRECTION.values())


def _not_a_move(line: int, word: str, rows: list[list[str]]) -> InputError:
    made = len(_letters([word for row in rows for word in row]))
    return InputError(f"Line {line}, after move {made}: “{word[:20]}” is not a move. Use u, d, l and r.")


def _letters(words: list[str]) -> str:
    return "".join(_NAMES.get(name, name) for word in words for name in _DIRECTION.findall(word))


def _repeat(words: list[str]) -> str:
    """Run lengths stand behind their directions, as in u2ldr, unless the first stands in front."""
    moves, times, in_front = [], 1, words[0].isdecimal()
    limits.SOLUTION.check_size(sum(int(word) for word in words if word.isdecimal()))
    for word in words:
        if not word.isdecimal():
            letters = _letters([word])
            moves += [letters[0]] * times + list(letters[1:])
            times = 1
        elif in_front:
            times = int(word)
        else:
            moves[-1:] = moves[-1:] * int(word)
    return "".join(moves)


def _slide_listed_tiles(rows: list[list[str]], start: Board) -> str:
    words = [word for row in rows for word in row]
    if len(words) == 1 and len(words[0]) > 2 and start.shape.cells <= 10:
        words = list(words[0])
    tiles = [int(word) for word in words]
    moves = _slide(tiles, start)
    if tiles and tiles[0] == len(tiles) - 1 and len(rows[0]) == 1 and NOT_A_MOVE in moves:
        return _slide(tiles[1:], start)  # The first line is the length.
    if len(tiles) == 1 and NOT_A_MOVE in moves:
        raise InputError(f"{tiles[0]} alone is no solution. Give the moves, such as uuldr.")
    return moves


def _slide(tiles: list[int], start: Board) -> str:
    """The moves that slide these tiles, up to the first that is not beside the blank."""
    board, moves = start, []
    for tile in tiles:
        move = next((move for move in board.exits if board.moved_tile(move) == tile), NOT_A_MOVE)
        moves.append(move)
        if move == NOT_A_MOVE:
            break
        board = board.slide(move)
    return "".join(moves)
