"""Reading a solution: letters, words, arrows, or a list of boards."""

import re
from itertools import pairwise

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import DIRECTION, Board
from webapp.puzzle.puzzles import blaming, require_shape
from webapp.puzzle.reader import read_boards
from webapp.puzzle.rows import normalise

NOT_A_MOVE = "?"
"""Stands where one board of a list does not follow from the last."""
_NAMES = {word: move for move, word in DIRECTION.items()} | dict(zip("↑↓←→", "udlr", strict=True))
_HEADING = re.compile(
    r"\A\s*(?:case #?\d+:)?(?:\s*(?:moves|path|path_to_goal|solution) ?[:=])?(?:\s*\d{1,6}\b)?"
)
# What people write beside the boards of a trace: a number or letter in front, scores, and the move.
_ANNOTATION = re.compile(
    r"^[ \t]*(?:step ?\d+\b[.:\]]?|\d+[.:\]](?=[ \t]+[\[\w]+[ \t]*[^\s.])|[a-z]\d{0,4}[.:\]](?= ))(?<!x\])"
    r"|\[?\b(?:[fgh](?:\[n\])?|depth|cost) ?[=:] ?\d[\d.]*(?: ?\+ ?\d+ ?= ?\d+)?[,;\]]*"
    r"|\[?\b\d+ ?\+ ?\d+ ?= ?\d+\]?"
    r"|\[(?:[udlr]|up|down|left|right|start|goal)\]",
    re.MULTILINE,
)
_NO_SOLUTION = re.compile(r"\s*(?:unsolvable|impossible|-1|this puzzle is not solvable)\.?\s*")
_TOKEN = re.compile(rf"({'|'.join(_NAMES)}|[udlr])|[-\s,;.>\[\]\"]+|(.\w{{0,20}})")


def read_board_list(text: str, like: Board, field: str) -> list[Board]:
    with blaming(field):
        limits.PASTED_TEXT.check_size(len(text))
        reading = read_boards(_ANNOTATION.sub("", normalise(text)), like.shape)
        for read in reading.boards:
            require_shape(read.board, like.shape, read.line)
    return [read.board for read in reading.boards]


def read_moves(text: str, start: Board) -> str | None:
    """None if the text claims that there is no solution."""
    limits.PASTED_TEXT.check_size(len(text), "moves")
    text = normalise(text)
    if _NO_SOLUTION.fullmatch(text):
        return None
    heading = _HEADING.match(text)
    first = heading.end() if heading else 0
    if len(re.findall(r"\d", text[first:])) >= 2:
        boards = read_board_list(text, start, "moves")
        boards = boards if boards[0] == start else [start, *boards]
        return "".join(board.move_to(following) or NOT_A_MOVE for board, following in pairwise(boards))
    moves: list[str] = []
    for token in _TOKEN.finditer(text, first):
        if token[2]:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(
                f"Line {line}, after move {len(moves)}: “{token[2]}” is not a move. Use u, d, l and r.",
                "moves",
            )
        if token[1]:
            moves.append(_NAMES.get(token[1], token[1]))
    limits.SOLUTION.check_size(len(moves), "moves")
    return "".join(moves)
