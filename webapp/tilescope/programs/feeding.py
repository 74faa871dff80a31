"""How a board reaches a program: as a judge gives it, by a template, in a call, or in its own source."""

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
    command: Sequence[str]
    template: str | None = None
    """What is typed to it. With None, it reads our own input."""
    judge: str | None = None
    call: str = ""
    blank: str = ""
    answer_file: str = ""
    own_start: Board | None = None
    """The one in its source, which each case replaces."""
    seconds: float | None = 10
    launcher: Launcher = in_new_process

    @property
    def script(self) -> Sequence[str]:
        """Give the Python file with its arguments, also behind `python`. Any other program has none."""
        is_behind_python = _PYTHON.fullmatch(Path(self.command[0]).name)
        words = [word for word in self.command[1:] if word != "-u"] if is_behind_python else self.command
        return words if words and words[0].endswith((".py", ".ipynb")) else ()

    @property
    def tree(self) -> ast.Module:
        """Parse its source. With none, or with one that is not Python, the tree is empty."""
        with suppress(SyntaxError, ValueError):
            return ast.parse(source_of(self.script[0]) if self.script else "")
        return ast.Module([], [])

    @property
    def is_fed(self) -> bool:
        """Say whether the user has told how a board reaches it."""
        texts = [self.template or "", self.call, *self.command]
        return bool(self.judge) or any(map(_PLACEHOLDER.search, texts))

    def _filled(self, text: str, puzzle: Puzzle, folder: str, in_call: bool = False) -> str:
        mark = self.blank or _JUDGE_BLANKS.get(self.judge or "", "0")
        blank = int(mark) if in_call and mark.lstrip("-").isdecimal() else None if mark == "None" else mark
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
        template = _JUDGE_INPUTS[self.judge] if self.judge else self.template
        answer_file = Path(self.answer_file)
        written_before = answer_file.stat().st_mtime_ns if answer_file.is_file() else None
        with TemporaryDirectory() as folder:
            given = (
                template
                and self._filled(template.replace("\\n", "\n"), puzzle, folder).removesuffix("\n") + "\n"
            )
            command = self._arguments(self.script or self.command, puzzle, folder)
            if self.script:
                launch = Launch(
                    command,
                    given,
                    self.seconds,
                    attention,
                    python="" if self.command[0] == self.script[0] else self.command[0],
                    call=self._filled(self.call, puzzle, folder, in_call=True),
                    replace=(self.own_start.tiles, puzzle.start.tiles) if self.own_start else None,
                    echo=echo,
                    is_typed=not self.judge,
                )
                watched = watch_file(launch, self.launcher)
            else:
                finished = run_command(command, given, self.seconds, typing="not" if self.judge else "slowly")
                watched = Watched(WatchLog(), finished)
        if self.answer_file:
            # A file that is left from an earlier run is no answer to this one.
            is_new = answer_file.is_file() and answer_file.stat().st_mtime_ns != written_before
            return watched._replace(filed=answer_file.read_text(errors="replace") if is_new else "")
        return watched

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
        """Write what a user types to see this case."""
        watches = self.script and not self.judge
        boards = ["--start", str(puzzle.start), "--goal", str(puzzle.goal)]
        words = ["tilescope", "watch" if watches else "test", *boards, *method_flags, *self.flags]
        return for_any_shell([*words, *(self.script if watches else ["--", *self.command])])


def for_any_shell(words: Sequence[str]) -> str:
    """Join words with double quotes, which sh, cmd and PowerShell all take."""
    quoted = (
        word if re.fullmatch(r"[\w./=-]+", word) else '"{}"'.format(word.replace('"', "'")) for word in words
    )
    return " ".join(quoted)
