"""Moves in words: directions, the tiles that slide, or both."""

import re
from contextlib import suppress
from itertools import permutations

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import DIRECTION, MOVES, OPPOSITE, Board, Puzzle

NOT_A_MOVE = "?"
"""Stands where a board does not follow from the last, or a tile cannot slide as is said."""
NO_SOLUTION = re.compile(
    r"^\W*(?:case #?\d+: ?)?-1\s*$|\b(?:unsolvable|impossible|no solution)|无解"
    r"|(?:not|n't|unable to|failed to) (?:be )?(?:solv|find a (?:solution|path))",
    re.M,
)
_ARROWS = "↑↓←→"
_SPELLINGS = [list(DIRECTION.values()), ["north", "south", "west", "east"], "上下左右", _ARROWS, "⬆⬇⬅➡"]
_NAMES = {name: move for names in _SPELLINGS for name, move in zip(names, MOVES, strict=True)}
_DIRECTION = re.compile(rf"{'|'.join(_NAMES)}|[udlr]")
_KNOWN = re.compile(rf"(?:{_DIRECTION.pattern})+|\d+")
_WORD = re.compile(r"\d{1,999}(?:\.\d+)?|[a-z]+|[^\W\d_]|[↑↓←→⬆⬇⬅➡]")
_FILLERS = {
    *("move", "moves", "moved", "slide", "swap", "step", "go", "action", "direction", "tile", "blank", "x"),
    *("solution", "path", "start", "goal", "end", "done", "none"),
    *("the", "is", "to", "into", "with", "then", "and"),
    *"向往移动空格将把步第",
}
# Item numbers, scores and totals.
_ASIDES = re.compile(
    r"^\s*(?:\d+[.)]\s|step ?\d+)|\b[fgh](?:\(n\))? ?[=:] ?[\d.]+"
    r"|\b(?:cost|depth|length) ?[=:]? ?\d+|\b\d{1,9} (?:moves|steps)\b|: \d{1,9}>"
)
_RUN_LENGTH = re.compile(r"\d[udlr]|\b[udlr]+\d")
_HEADING = re.compile(r".*[:=](?!>)")
_HEADING_OF_TILES = re.compile(r"\W*(?:(?:move \d+|\d+|solution|path|tiles)\W*)?")


class NoMovesError(InputError):
    """The text has words, and no moves at all."""


def written_moves(lines: list[str], start: Board) -> str:
    rows = _move_lines(lines)
    words = [word for row in rows for word in row]
    # Among other moves, or between tiles, sideways arrows only lead from one to the next.
    has_names = any(word not in _ARROWS and not word.isdecimal() for word in words)
    if has_names or (len(words) % 2 and all(map(str.isdecimal, words[::2])) and set(words[1::2]) == {"→"}):
        rows = [[word for word in row if word not in ("←", "→")] for row in rows]
    # Beside directions, a line of numbers is a counter.
    words = [word for row in rows if not all(map(str.isdecimal, row)) for word in row]
    moves = (
        _directions(words, start, is_numbered=not _RUN_LENGTH.search(" ".join(lines)))
        if words
        else _listed_tiles(rows, start)
    )
    limits.SOLUTION.check_size(len(moves))
    return moves


def moves_in_any_words(lines: list[str], puzzle: Puzzle) -> str | None:
    """Four unknown words have only 24 meanings. If one of those reaches the goal, it is the one meant."""
    rows = [
        re.findall(r"[^\W\d_]+", _ASIDES.sub("", line).rpartition(":")[2])
        for line in lines[-limits.LINE.most :]
    ]
    for words in [*reversed(rows), [row[-1] for row in rows if row]]:
        names = list(dict.fromkeys(words))
        is_own_language = len(names) < len(words) and not any(map(_KNOWN.fullmatch, names))
        for meanings in permutations(MOVES, len(names)) if is_own_language else ():
            moves = "".join(meanings[names.index(word)] for word in words)
            with suppress(KeyError):  # The blank has left the board.
                if puzzle.start.after(moves) == puzzle.goal:
                    return moves
    return None


def _move_lines(lines: list[str]) -> list[list[str]]:
    """The directions and numbers of each line that holds nothing else, once its heading is cut off."""
    rows: list[list[str]] = []
    prose: tuple[int, str] | None = None
    for number, line in enumerate(lines, 1):
        line = _ASIDES.sub("", line)
        heading = _HEADING.match(line)
        words = [
            word for word in _WORD.findall(line, heading.end() if heading else 0) if word not in _FILLERS
        ]
        unknown = [word for word in words if not _KNOWN.fullmatch(word)]
        directions = sum(not word.isdecimal() for word in words) - len(unknown)
        if unknown and (directions >= len(unknown) or (len(unknown) == 1 and _is_misspelt(unknown[0]))):
            before = [word for row in [*rows, words[: words.index(unknown[0])]] for word in row]
            raise InputError(_not_a_move(number, unknown[0], len(_letters(before))))
        is_counter = (
            heading and len(words) == 1 and not directions and not _HEADING_OF_TILES.fullmatch(heading[0])
        )
        if unknown:
            prose = prose or (number, unknown[0])
        elif words and not is_counter:
            rows.append(words)
    if prose and not rows:
        raise NoMovesError(_not_a_move(*prose, made=0))
    return rows


def _is_misspelt(word: str) -> bool:
    """Such as uuldx or lfet."""
    is_mostly_moves = 4 * sum(letter in MOVES for letter in word) >= 3 * len(word)
    return is_mostly_moves or any(len(set(word) ^ set(name)) <= 1 for name in DIRECTION.values())


def _not_a_move(line: int, word: str, made: int) -> str:
    return f"Line {line}, after move {made}: “{word[:20]}” is not a move. Use u, d, l and r."


def _letters(words: list[str]) -> str:
    split = (_DIRECTION.findall(word) if word.strip(MOVES) else [word] for word in words)
    return "".join(_NAMES.get(name, name) for names in split for name in names)


def _directions(words: list[str], start: Board, is_numbered: bool) -> str:
    numbers, letters = [int(word) for word in words if word.isdecimal()], _letters(words)
    is_set_apart = is_numbered and words[-1].isdecimal()
    if not numbers or (
        len(letters) > 1 and numbers == [len(letters)] and (words[0].isdecimal() or is_set_apart)
    ):
        return letters
    if len(numbers) != len(letters):
        return _repeated(words)
    # Each direction has a number: a tile's, the move's own, or how often it is made.
    by_tile, of_tiles = _slide(numbers, start), "".join(OPPOSITE[letter] for letter in letters)
    if by_tile in (of_tiles, letters):
        return by_tile
    if (
        is_numbered
        and len(numbers) > 1
        and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    ):
        return letters
    if NOT_A_MOVE in by_tile and (max(numbers) < max(start.shape) or max(numbers) >= start.shape.cells):
        return _repeated(words)
    return "".join(
        move if move == said else NOT_A_MOVE for move, said in zip(by_tile, of_tiles, strict=False)
    )


def _repeated(words: list[str]) -> str:
    """Run lengths stand behind their directions, as in u2ldr, unless the first stands in front."""
    limits.SOLUTION.check_size(sum(int(word) for word in words if word.isdecimal()))
    moves: list[str] = []
    times = 1
    for word in words:
        if not word.isdecimal():
            letters = _letters([word])
            moves += letters[0] * times + letters[1:]
            times = 1
        elif words[0].isdecimal():
            times = int(word)
        else:
            moves[-1:] = moves[-1:] * int(word)
    return "".join(moves)


def _listed_tiles(rows: list[list[str]], start: Board) -> str:
    words = [word for row in rows for word in row]
    if len(words) == 1 and len(words[0]) > 2 and start.shape.cells <= 10:
        words = list(words[0])
    tiles = [int(word) for word in words if int(word)]
    moves = _slide(tiles, start)
    if NOT_A_MOVE in moves and len(tiles) == 1:
        raise NoMovesError(f"{tiles[0]} alone is no solution. Give the moves, such as uuldr.")
    has_length_line = NOT_A_MOVE in moves and len(rows[0]) == 1 and tiles[0] == len(tiles) - 1
    return _slide(tiles[1:], start) if has_length_line else moves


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
