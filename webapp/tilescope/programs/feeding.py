"""Gives a program its board: as a judge does, by a template, in a call, or in its own source."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from tilescope.errors import InputError
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.process import run_command
from tilescope.programs.sources import source_of
from tilescope.programs.watching import Attention, Launch, Launcher, Watched, in_new_process, watch_file
from tilescope.puzzle.board import Board, Puzzle
from tilescope.wording import listed

Rows = list[list[Any]]
SECONDS_A_BOARD = 10
_PLACEHOLDER = re.compile(r"\{(start|goal)(?::(\w*))?\}")
_PYTHON = re.compile(r"(?:python[\d.]*|py)(?:\.exe)?", re.IGNORECASE)


def _flat(rows: Rows) -> list[Any]:
    return [cell for row in rows for cell in row]


def _digits(rows: Rows) -> str:
    return "".join(f"{cell:x}" if isinstance(cell, int) else cell for cell in _flat(rows))


_IN_TEXT: dict[str, Callable[[Rows], str]] = {
    "": lambda rows: " ".join(map(str, _flat(rows))),
    "tiles": lambda rows: " ".join(map(str, _flat(rows))),
    "rows": lambda rows: "\n".join(" ".join(map(str, row)) for row in rows),
    "lines": lambda rows: "\n".join(map(str, _flat(rows))),
    "commas": lambda rows: ",".join(map(str, _flat(rows))),
    "digits": _digits,
}
_IN_CALLS: dict[str, Callable[[Rows], Any]] = {
    "": lambda rows: tuple(_flat(rows)),
    "list": _flat,
    "rows": lambda rows: rows,
    "tuples": lambda rows: tuple(map(tuple, rows)),
    "digits": _digits,
}
_JUDGE_INPUTS = {
    "min-steps": "{start:rows}\n{goal:rows}",
    "poj1077": "{start}",
    "hdu3567": "1\n{start:digits}\n{goal:digits}",
    "p1379": "{start:digits}",
    "uva10181": "1\n{start:rows}",
}
_JUDGE_BLANKS = {"poj1077": "x", "hdu3567": "X"}


class Program(NamedTuple):
    """A program is a command, with the way in which it is given a board."""

    command: Sequence[str]
    template: str | None = None
    """This is typed to it, with the boards filled in. With None, it reads our own input."""
    judge: str | None = None
    call: str = ""
    blank: str = ""
    answer_file: str = ""
    own_start: Board | None = None
    """This board is written in its source, and each run puts another in its place."""
    seconds: float | None = SECONDS_A_BOARD
    launcher: Launcher = in_new_process

    @property
    def script(self) -> Sequence[str]:
        """Give the Python file and its arguments, without any `python` in front. Other programs have none."""
        is_behind_python = _PYTHON.fullmatch(Path(self.command[0]).name)
        words = [word for word in self.command[1:] if word != "-u"] if is_behind_python else self.command
        return words if words and words[0].endswith((".py", ".ipynb")) else ()

    @property
    def tree(self) -> ast.Module:
        """Parse its source. The tree is empty if there is no source, or if it is not valid Python."""
        with suppress(SyntaxError, ValueError):
            return ast.parse(source_of(self.script[0]) if self.script else "")
        return ast.Module([], [])

    @property
    def is_fed(self) -> bool:
        """Say whether the user has told us how a board reaches it."""
        texts = [self.template or "", self.call, *self.command]
        return bool(self.judge) or any(map(_PLACEHOLDER.search, texts))

    def _blank_value(self, in_call: bool) -> int | str | None:
        """Give the blank as the program wants it. In a call, a mark such as -1 is a number."""
        mark = self.blank or _JUDGE_BLANKS.get(self.judge or "", "0")
        if in_call and mark.lstrip("-").isdecimal():
            return int(mark)
        return None if mark == "None" else mark

    def _filled(self, text: str, puzzle: Puzzle, folder: str, in_call: bool = False) -> str:
        """Put the boards in place of `{start}` and `{goal}`. Any file that they ask for goes in `folder`."""
        blank = self._blank_value(in_call)
        spellings: Mapping[str, Callable[[Rows], Any]] = _IN_CALLS if in_call else _IN_TEXT

        def spelt(found: re.Match[str]) -> str:
            name, spelling = found[1], found[2] or ""
            rows = [[tile or blank for tile in row] for row in getattr(puzzle, name).rows]
            if spelling == "file":
                value = str(Path(folder, f"{name}.txt"))
                Path(value).write_text(_IN_TEXT["rows"](rows) + "\n")
            elif spelling in spellings:
                value = spellings[spelling](rows)
            else:
                known = listed([*filter(None, spellings), "file"], "or")
                raise InputError(f"{found[0]} is not known. After the colon may stand {known}.")
            return repr(value) if in_call else value

        return _PLACEHOLDER.sub(spelt, text)

    def _arguments(self, words: Sequence[str], puzzle: Puzzle, folder: str) -> list[str]:
        arguments = []
        for word in words:
            filled = self._filled(word, puzzle, folder)
            arguments += filled.split() if word in ("{start:tiles}", "{goal:tiles}") else [filled]
        return arguments

    def run(self, puzzle: Puzzle, attention: Attention, echo: IO[bytes] | None = None) -> Watched:
        """Run it on a puzzle. Of a program that is not Python, only the output is seen."""
        answer_file = Path(self.answer_file)
        written_before = answer_file.stat().st_mtime_ns if answer_file.is_file() else None
        with TemporaryDirectory() as folder:
            watched = self._run_in(folder, puzzle, attention, echo)
        if self.answer_file:
            # A file that is left from an earlier run is no answer to this one.
            is_new = answer_file.is_file() and answer_file.stat().st_mtime_ns != written_before
            return watched._replace(
                answer_file_text=answer_file.read_text(errors="replace") if is_new else ""
            )
        return watched

    def _input(self, puzzle: Puzzle, folder: str) -> str | None:
        template = _JUDGE_INPUTS[self.judge] if self.judge else self.template
        if not template:
            return template
        return self._filled(template.replace("\\n", "\n"), puzzle, folder).removesuffix("\n") + "\n"

    def _run_in(self, folder: str, puzzle: Puzzle, attention: Attention, echo: IO[bytes] | None) -> Watched:
        given = self._input(puzzle, folder)
        command = self._arguments(self.script or self.command, puzzle, folder)
        if not self.script:
            finished = run_command(command, given, self.seconds, typing="not" if self.judge else "slowly")
            return Watched(WatchLog(), finished)
        launch = Launch(
            command,
            given,
            self.seconds,
            attention,
            python="" if self.command[0] == self.script[0] else self.command[0],
            call=self._filled(self.call, puzzle, folder, in_call=True),
            replace=(self.own_start.tiles, puzzle.start.tiles) if self.own_start else None,
            echo=echo,
            typing="not" if self.judge else "at once",
        )
        return watch_file(launch, self.launcher)

    @property
    def flags(self) -> list[str]:
        """List the flags that say how a board reaches it."""
        values = {
            "--judge": self.judge,
            "--input": (self.template or "").replace("\n", "\\n"),
            "--call": self.call,
            "--blank": self.blank,
            "--answer-file": self.answer_file,
        }
        return [word for flag, value in values.items() if value for word in (flag, value)]

    def command_for(self, puzzle: Puzzle, method_flags: Sequence[str]) -> str:
        """Write the command that a user types to run it on this puzzle again."""
        watches = self.script and not self.judge
        boards = ["--start", str(puzzle.start), "--goal", str(puzzle.goal)]
        words = ["tilescope", "watch" if watches else "test", *boards, *method_flags, *self.flags]
        return for_any_shell([*words, *(self.script if watches else ["--", *self.command])])


def for_any_shell(words: Sequence[str]) -> str:
    """Join words into a command, quoting with double quotes, which sh, cmd and PowerShell all take."""
    plain = re.compile(r"[\w./=-]+")
    return " ".join(word if plain.fullmatch(word) else '"' + word.replace('"', "'") + '"' for word in words)
