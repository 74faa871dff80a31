"""Reads a solution, from the boards along its path or else from its moves in words."""

from contextlib import suppress

from tilescope import limits
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.reading.directions import (
    NO_SOLUTION,
    NOT_A_MOVE,
    NoMovesError,
    moves_in_any_words,
    written_moves,
)
from tilescope.reading.lines import normalise
from tilescope.reading.output.output import read_output
from tilescope.reading.output.paths import moves_along
from tilescope.reading.output.printed import find_printed
from tilescope.reading.puzzles import blaming


def read_moves(text: str, puzzle: Puzzle) -> str | None:
    """Read the moves of the blank, or return None if the text claims that there is no solution."""
    with blaming("moves"):
        limits.OUTPUT.check_size(len(text))
        lines, boards, _ = find_printed(text, puzzle.shape)
        shown = {board.tiles for board in boards}
        others = shown - {puzzle.start.tiles, puzzle.goal.tiles}
        # A list of the tiles that slide can hold each once, and pass for a board.
        is_list_of_tiles = len(boards) == 1 and {"0", "x"}.isdisjoint(lines[boards[0].first])
        if others and not is_list_of_tiles:
            return _moves_of_boards(text, puzzle)
        if NO_SOLUTION.search(normalise(text)):
            return None
        echoes = [] if others else boards
        if puzzle.goal.tiles in shown and (only_move := puzzle.start.move_to(puzzle.goal)):
            return only_move
        for board in echoes:
            lines[board.first : board.last + 1] = [board.after, *[""] * (board.last - board.first)]
        try:
            moves = written_moves(lines, puzzle.start)
        except InputError as error:
            if in_other_words := moves_in_any_words(lines, puzzle):
                return in_other_words
            if not (boards and isinstance(error, NoMovesError)):
                raise
            moves = ""
        if echoes and not moves.strip(NOT_A_MOVE):
            return moves_along([puzzle.start.tiles, echoes[-1].tiles], puzzle)
        return moves


def _moves_of_boards(text: str, puzzle: Puzzle) -> str:
    """Read the moves along the boards that the text draws."""
    try:
        reading = read_output(text, puzzle)
    except InputError as error:
        error.field = "moves"
        raise
    tiles = reading.output.tiles
    of_path = moves_along([tiles[at] for at in reading.path], puzzle) if reading.path else ""
    moves = of_path or moves_along([tiles[at] for at in reading.places[0].steps], puzzle)
    if NOT_A_MOVE in moves:  # The boards may be those that were expanded, with the moves below them.
        with suppress(InputError):
            ending = reading.output.texts(reading.output.above(len(tiles)))
            return written_moves(ending, puzzle.start).strip(NOT_A_MOVE) or moves
    return moves
