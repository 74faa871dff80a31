"""Reading a solution: the boards on the way, or else the moves in words."""

import re
from contextlib import suppress
from itertools import pairwise

from tilescope import limits
from tilescope.puzzle.board import Board
from tilescope.reading.directions import NOT_A_MOVE, NoMovesError, written_moves
from tilescope.reading.labels import role_of
from tilescope.reading.lines import normalise
from tilescope.reading.printed import Printed, read_printed
from tilescope.reading.puzzles import blaming
from tilescope.reading.reader import find_boards

__all__ = ["NOT_A_MOVE", "read_board_list", "read_moves"]

_NO_SOLUTION = re.compile(
    r"(?:case #?\d+: ?)?(?:unsolvable|impossible|-1|无解"
    r"|no solution(?: possible| exists| found)?|this puzzle is not solvable)[.!]?"
)


def read_board_list(text: str, like: Board, field: str) -> list[Board]:
    return [printed.board for printed in read_printed(text, like.shape, field)]


def read_moves(text: str, start: Board) -> str | None:
    """The moves of the blank, or None if the text claims that there is no solution."""
    with blaming("moves"):
        limits.PASTED_TEXT.check_size(len(text))
        lines = normalise(text).splitlines()
        if any(_NO_SOLUTION.fullmatch(line.strip()) for line in lines):
            return None
        # Only a solution in letters can be so long a line.
        if max(map(len, lines), default=0) > limits.LINE.most:
            return written_moves(lines, start)
        reading = find_boards(text, start.shape, printed=True)
        # A list of the tiles that slide can hold each once, but never the blank.
        boards = [found for found in reading.boards if not found.doubt or found.board == start]
        if not boards and not any(len(line.cells) > 2 and 0 in line.cells for line in reading.lines):
            return written_moves(lines, start)
        # One or two boards may be only the input, echoed above the moves.
        if len(boards) in (1, 2):
            for band in reading.bands():
                first, last = reading.number(band[0]), reading.lines[band[0].end - 1].number
                lines[first - 1 : last] = [" ".join(reading.beside(band)[-1]), *[""] * (last - first)]
            with suppress(NoMovesError):
                moves = written_moves(lines, start)
                if moves.strip(NOT_A_MOVE) and not start.move_to(boards[-1].board):
                    return moves
        path = _path(read_printed(text, start.shape, "moves"), start)
        return "".join(board.move_to(following) or NOT_A_MOVE for board, following in pairwise(path))


def _path(printed: list[Printed], start: Board) -> list[Board]:
    """From the start on, without the input if that is echoed first, or the last board if it is repeated."""
    boards = [one.board for one in printed]
    is_echo = [one.board == start or _is_labelled(one) or not start.move_to(one.board) for one in printed[:2]]
    if len(boards) > 2 and all(is_echo) and (boards[2] == start or all(map(_is_labelled, printed[:2]))):
        boards = boards[2:]
    elif len(boards) > 1 and is_echo[0] and boards[1] == start:
        boards = boards[1:]
    if len(boards) > 1 and boards[-1] == boards[-2]:
        boards.pop()
    return boards if boards[0] == start else [start, *boards]


def _is_labelled(printed: Printed) -> bool:
    return bool(role_of(printed.before.rstrip().rpartition("\n")[2]) or role_of(printed.beside))
