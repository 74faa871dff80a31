"""Reads moves that are written as directions, as the tiles that slide, or as both."""

import re
from contextlib import suppress
from itertools import permutations

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import DIRECTION, MOVES, OPPOSITE, Board, Puzzle
from tilescope.reading.lines import MOST_UNSPACED
from tilescope.reading.tiles import is_counting

NOT_A_MOVE = "?"
"""This stands in a string of moves where no legal slide does what was written or drawn."""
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
# Item numbers, scores and totals are cut out of a line before its moves are read.
_ASIDES = re.compile(
    r"^\s*(?:\d+[.)]\s|step ?\d+)|\b[fgh](?:\(n\))? ?[=:] ?[\d.]+"
    r"|\b(?:cost|depth|length) ?[=:]? ?\d+|\b\d{1,9} (?:moves|steps)\b|: \d{1,9}>"
)
_MOST_FOREIGN_LINES = 10_000  # Only the end of a long output is searched for moves in unknown words.
_RUN_LENGTH = re.compile(r"\d[udlr]|\b[udlr]+\d")
_HEADING = re.compile(r".*[:=](?!>)")
_HEADING_OF_TILES = re.compile(r"\W*(?:(?:move \d+|\d+|solution|path|tiles)\W*)?")


class NoMovesError(InputError):
    """The text has words, and no moves at all."""


def written_moves(lines: list[str], start: Board) -> str:
    """Read these lines, which are in lower case, as moves of the blank from the start."""
    rows = _move_lines(lines)
    words = [word for row in rows for word in row]
    # Among other moves, or between tiles, sideways arrows only lead from one to the next.
    has_names = any(word not in _ARROWS and not word.isdecimal() for word in words)
    is_chain_of_tiles = len(words) % 2 and all(map(str.isdecimal, words[::2])) and set(words[1::2]) == {"→"}
    if has_names or is_chain_of_tiles:
        rows = [[word for word in row if word not in ("←", "→")] for row in rows]
    # Beside directions, a line of numbers is a counter.
    words = [word for row in rows if not all(map(str.isdecimal, row)) for word in row]
    if words:
        moves = _directions(words, start, is_numbered=not _RUN_LENGTH.search(" ".join(lines)))
    else:
        moves = _moves_of_tiles(rows, start)
    limits.SOLUTION.check_size(len(moves))
    return moves


def moves_in_any_words(lines: list[str], puzzle: Puzzle) -> str | None:
    """Read moves in an unknown language, by trying each meaning of its words until one reaches the goal."""
    endings = (_ASIDES.sub("", line).rpartition(":")[2] for line in lines[-_MOST_FOREIGN_LINES:])
    rows = [re.findall(r"[^\W\d_]+", ending) for ending in endings]
    # The moves may all be on one line, or be the last word of every line.
    for words in [*reversed(rows), [row[-1] for row in rows if row]]:
        names = list(dict.fromkeys(words))
        is_own_language = len(names) < len(words) and not any(map(_KNOWN.fullmatch, names))
        for meanings in permutations(MOVES, len(names)) if is_own_language else ():
            moves = "".join(meanings[names.index(word)] for word in words)
            if solves(moves, puzzle):
                return moves
    return None


def solves(moves: str, puzzle: Puzzle) -> bool:
    with suppress(KeyError):  # A move leaves the board, or is NOT_A_MOVE.
        return puzzle.start.after(moves) == puzzle.goal
    return False


def _move_lines(lines: list[str]) -> list[list[str]]:
    """Split each line that holds only directions and numbers, after any heading, into its words."""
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
            raise InputError(_not_a_move(number, unknown[0], len(_as_udlr(before))))
        is_lone_number = len(words) == 1 and not directions
        is_counter = is_lone_number and heading and not _HEADING_OF_TILES.fullmatch(heading[0])
        if unknown:
            prose = prose or (number, unknown[0])
        elif words and not is_counter:
            rows.append(words)
    if prose and not rows:
        raise NoMovesError(_not_a_move(*prose, made=0))
    return rows


def _is_misspelt(word: str) -> bool:
    """Say whether a word is nearly a run of moves or a direction, as "uuldx" and "lfet" are."""
    is_mostly_moves = sum(letter in MOVES for letter in word) >= len(word) * 3 / 4
    return is_mostly_moves or any(len(set(word) ^ set(name)) <= 1 for name in DIRECTION.values())


def _not_a_move(line: int, word: str, made: int) -> str:
    return f"Line {line}, after move {made}: “{word[:20]}” is not a move. Use u, d, l and r."


def _as_udlr(words: list[str]) -> str:
    """Spell the directions among these words in the letters u, d, l and r, and drop the numbers."""
    split = (_DIRECTION.findall(word) if word.strip(MOVES) else [word] for word in words)
    return "".join(_NAMES.get(name, name) for names in split for name in names)


def _directions(words: list[str], start: Board, is_numbered: bool) -> str:
    """Read directions with any numbers among them: a total, tiles, the moves' numbers or run lengths."""
    numbers, letters = [int(word) for word in words if word.isdecimal()], _as_udlr(words)
    is_at_an_end = words[0].isdecimal() or (is_numbered and words[-1].isdecimal())
    is_total = len(letters) > 1 and numbers == [len(letters)] and is_at_an_end
    if not numbers or is_total:
        return letters
    if len(numbers) != len(letters):
        return _expand_run_lengths(words)
    # Each direction has a number, as in "6 down". That is a tile if sliding it agrees with the direction.
    by_tile, opposites = _slide(numbers, start), "".join(OPPOSITE[letter] for letter in letters)
    if by_tile in (opposites, letters):
        return by_tile
    if is_numbered and is_counting(numbers):
        return letters
    may_be_tiles = max(start.shape) <= max(numbers) < start.shape.cells
    if NOT_A_MOVE in by_tile and not may_be_tiles:
        return _expand_run_lengths(words)
    pairs = zip(by_tile, opposites, strict=False)
    return "".join(move if move == said else NOT_A_MOVE for move, said in pairs)


def _expand_run_lengths(words: list[str]) -> str:
    """Turn u2ldr into uuldr. If the words begin with a number, each count stands before its move."""
    limits.SOLUTION.check_size(sum(int(word) for word in words if word.isdecimal()))
    moves: list[str] = []
    times = 1
    for word in words:
        if not word.isdecimal():
            letters = _as_udlr([word])
            moves += letters[0] * times + letters[1:]
            times = 1
        elif words[0].isdecimal():
            times = int(word)
        else:
            moves[-1:] = moves[-1:] * int(word)
    return "".join(moves)


def _moves_of_tiles(rows: list[list[str]], start: Board) -> str:
    """Read a list of the tiles that slide, which may lack spaces, or stand under its length."""
    words = [word for row in rows for word in row]
    if len(words) == 1 and len(words[0]) > 2 and start.shape.cells <= MOST_UNSPACED:
        words = list(words[0])
    tiles = [int(word) for word in words if int(word)]
    moves = _slide(tiles, start)
    if NOT_A_MOVE in moves and len(tiles) == 1:
        raise NoMovesError(f"{tiles[0]} alone is no solution. Give the moves, such as uuldr.")
    has_length_line = NOT_A_MOVE in moves and len(rows[0]) == 1 and tiles[0] == len(tiles) - 1
    return _slide(tiles[1:], start) if has_length_line else moves


def _slide(tiles: list[int], start: Board) -> str:
    """Find the moves that slide these tiles. The first tile that is not beside the blank ends them."""
    board, moves = start, []
    for tile in tiles:
        move = next((move for move in board.exits if board.moved_tile(move) == tile), NOT_A_MOVE)
        moves.append(move)
        if move == NOT_A_MOVE:
            break
        board = board.slide(move)
    return "".join(moves)
