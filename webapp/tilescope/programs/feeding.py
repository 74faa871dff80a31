"""How a board reaches a program under test: as a judge gives it, by a template, or in its own source."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.programs.inside.finding import WINDOW
from tilescope.programs.process import Finished, run_command
from tilescope.programs.watching import Watched, watch_file
from tilescope.puzzle.board import Board, Puzzle

_PLACEHOLDER = re.compile(r"\{(start|goal)(?::(\w*))?\}")
_SPELLINGS: dict[str, Callable[[Board], str]] = {
    "": lambda board: " ".join(map(str, board.tiles)),
    "rows": lambda board: str(board).replace(",", " ").replace("/", "\n"),
    "commas": lambda board: ",".join(map(str, board.tiles)),
    "digits": lambda board: "".join(f"{tile:x}" for tile in board.tiles),
}
_JUDGE_INPUTS = {
    "min-steps": "{start:rows}\n{goal:rows}",
    "poj1077": "{start}",
    "hdu3567": "1\n{start:digits}\n{goal:digits}",
    "p1379": "{start:digits}",
    "uva10181": "1\n{start:rows}",
}
_JUDGE_BLANKS = {"poj1077": "x", "hdu3567": "X"}


def _filled(template: str, puzzle: Puzzle) -> str:
    def spelt(found: re.Match[str]) -> str:
        if (found[2] or "") not in _SPELLINGS:
            raise InputError(f"{found[0]} is not known. After the colon may stand rows, commas or digits.")
        return _SPELLINGS[found[2] or ""](getattr(puzzle, found[1]))

    return _PLACEHOLDER.sub(spelt, template)


class Program(NamedTuple):
    command: Sequence[str]
    template: str = ""
    judge: str | None = None
    own_start: Board | None = None
    """The one in its source, which each case replaces."""
    seconds: float = 10

    @property
    def is_python(self) -> bool:
        return self.command[0].endswith(".py")

    @property
    def is_fed(self) -> bool:
        return bool(self.judge) or any(map(_PLACEHOLDER.search, [self.template, *self.command]))

    def input_for(self, puzzle: Puzzle) -> str:
        text = _filled(
            _JUDGE_INPUTS[self.judge] if self.judge else self.template.replace("\\n", "\n"), puzzle
        )
        text = text.replace("0", _JUDGE_BLANKS.get(self.judge or "", "0"))
        return text and text.removesuffix("\n") + "\n"

    def run(self, puzzle: Puzzle) -> tuple[Watched | None, Finished]:
        command, given = [_filled(part, puzzle) for part in self.command], self.input_for(puzzle)
        if not self.is_python:
            return None, run_command(command, given, self.seconds)
        swap = (self.own_start.tiles, puzzle.start.tiles) if self.own_start else None
        return watch_file(
            command, given, self.seconds, lambda _: puzzle.goal, replace=swap, most=2 * WINDOW, runs_on=True
        )

    def command_for(self, puzzle: Puzzle, flags: Sequence[str]) -> str:
        """What a user types to see this case."""
        words = [_filled(part, puzzle) for part in self.command]
        if self.is_python:
            start = ["--start", str(puzzle.start)] if self.own_start else []
            words = ["tilescope", "watch", *start, "--goal", str(puzzle.goal), *flags, *words]
        given = self.input_for(puzzle).replace("\n", "\\n")
        return f"printf {shlex.quote(given)} | " * bool(given) + shlex.join(words)
