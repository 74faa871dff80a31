"""The input and output formats of contest judges."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import MOVES, Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.reading.puzzles import Puzzles, blaming, pair_up, read_puzzles, require_shape
from tilescope.reading.reader import Reading, read_boards
from tilescope.reading.roles import Roles


class Judge(NamedTuple):
    label: str
    shape: Shape | None
    goal: str | None
    """This is None where each start is followed by its goal."""
    solved: Callable[[str], str]
    unsolvable: str
    prefix: str = ""
    order: str = MOVES
    """Of several shortest paths, the first in this order is printed."""

    def read(self, text: str) -> list[Puzzle]:
        return self.read_with_notes(text).items

    def accept(self, puzzle: Puzzle) -> Puzzle:
        """Refuse a puzzle that this judge would never set."""
        if self.shape not in (None, puzzle.shape):
            raise InputError(
                f"This judge takes {self.shape} boards, and this one is {puzzle.shape}.", "judge"
            )
        if self.goal and puzzle.goal != named_goal(self.goal, puzzle.shape):
            raise InputError(
                f"This judge's goal is always {self.goal}. Take that goal, or no judge.", "judge"
            )
        return puzzle

    def read_with_notes(self, text: str, goal: str = "") -> Puzzles:
        if goal:
            read = read_puzzles(text, goal, self.shape)
            return read._replace(items=list(map(self.accept, read.items)))
        with blaming("start"):
            reading = self._boards(text)
            roles = Roles(reading)
            boards = [entry for entry in roles.entries if not entry.name]
            for entry in boards:
                require_shape(entry.board, self.shape or entry.board.shape, entry.line)
            if self.goal is None:
                puzzles = pair_up(roles.entries)
            else:
                puzzles = [Puzzle(entry.board, named_goal(self.goal, entry.board.shape)) for entry in boards]
            if reading.count not in (None, len(puzzles)) and self.shape:
                raise InputError(
                    f"The first line promises {reading.count} puzzles, but {len(puzzles)} follow."
                )
        return Puzzles(puzzles, roles.notes)

    def _boards(self, text: str) -> Reading:
        try:
            return read_boards(text, self.shape)
        except InputError:
            if self.shape is None:
                raise
            # A judge's program takes token after token, wherever the lines end.
            tokens, cells = text.split(), self.shape.cells
            count, tiles = tokens[: len(tokens) % cells], tokens[len(tokens) % cells :]
            boards = [" ".join(tiles[first : first + cells]) for first in range(0, len(tiles), cells)]
            with suppress(InputError):
                reading = read_boards("\n".join([" ".join(count), *boards]), self.shape)
                if len(reading.boards) == len(boards) and not reading.others:
                    return reading
            raise

    def write(self, case: int, moves: str | None) -> str:
        return self.prefix.format(case) + (self.unsolvable if moves is None else self.solved(moves)) + "\n"


def _length(moves: str) -> str:
    return str(len(moves))


_EIGHT, _FIFTEEN = Shape(3, 3), Shape(4, 4)
JUDGES = {
    "min-steps": Judge("Minimum steps between two matrices", None, None, _length, "Impossible"),
    "poj1077": Judge("POJ 1077, HDU 1043, AcWing 179", _EIGHT, "blank-last", str, "unsolvable"),
    "hdu3567": Judge(
        "HDU 3567", _EIGHT, None, lambda moves: f"{len(moves)}\n{moves}", "-1\n", "Case {}: ", "dlru"
    ),
    "p1379": Judge("Luogu P1379", _EIGHT, "spiral", _length, "-1"),
    "uva10181": Judge("UVa 10181", _FIFTEEN, "blank-last", str.upper, "This puzzle is not solvable."),
}


def find_judge(name: str) -> Judge:
    if name not in JUDGES:
        raise InputError(f"judge must be one of {', '.join(JUDGES)}, not “{name[:24]}”.", "judge")
    return JUDGES[name]
