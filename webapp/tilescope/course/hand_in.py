"""Writes and reads the file that ends a homework. A person can read it, and the grader need not guess."""

import re
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from tilescope.checker.account import Account
from tilescope.checker.following.steps import ListedStep
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.reading.directions import NOT_A_MOVE, written_moves
from tilescope.reading.output.claims import Said
from tilescope.reading.output.figures import Figure
from tilescope.reading.puzzles import read_board

VERSION = 1
_TITLE = "Tilescope homework, version "
_FIELD = re.compile(r"(Student|Exercise|Method|Start|Goal|Moves): ?(.*)")
_STEP = re.compile(r"\d+\. ([\d,/]+)((?: [ghf]=\S+)*)")
NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,12})?")
_HASH_BYTES_IN_A_SEED = 5


class HandIn(NamedTuple):
    student: str
    """This is the student's ID, or empty if the homework was set by its seed."""
    seed: int
    method: str
    puzzle: Puzzle
    steps: Sequence[ListedStep]
    moves: str

    def __str__(self) -> str:
        owner = f"Student: {self.student}" if self.student else f"Exercise: {self.seed}"
        lines = [f"{_TITLE}{VERSION}", owner]
        lines += [f"Method: {self.method}", f"Start: {self.puzzle.start}", f"Goal: {self.puzzle.goal}", ""]
        for number, step in enumerate(self.steps, 1):
            figures = (f"{name}={figure.text}" for name, figure in step.figures.items())
            lines.append(" ".join([f"{number}.", str(step.board), *figures]))
        return "\n".join([*lines, "", f"Moves: {self.moves}".rstrip(), ""])

    @property
    def account(self) -> Account:
        try:
            moves = written_moves([self.moves.lower()], self.puzzle.start) if self.moves else None
        except InputError:
            moves = NOT_A_MOVE
        return Account(self.puzzle, list(self.steps), Said(moves))


def seed_of(student: str) -> int:
    """Work out the seed of a student's ID, however it is spaced or capitalized."""
    digest = sha256("".join(student.casefold().split()).encode()).digest()
    return int.from_bytes(digest[:_HASH_BYTES_IN_A_SEED], "big")


def is_hand_in(text: str) -> bool:
    return text.lstrip().startswith(_TITLE)


def read_hand_in(text: str) -> HandIn:
    title, *lines = (line.strip() for line in text.strip().splitlines())
    if title != f"{_TITLE}{VERSION}":
        raise InputError("This homework comes from a newer Tilescope.")
    fields, steps = {}, []
    for number, line in enumerate(lines, 2):
        if step := _STEP.fullmatch(line):
            pairs = (pair.split("=", 1) for pair in step[2].split())
            figures = {name: Figure(value, number) for name, value in pairs if NUMBER.fullmatch(value)}
            steps.append(ListedStep(read_board(step[1], None, "expansions"), number, figures))
        elif field := _FIELD.fullmatch(line):
            fields[field[1]] = field[2]
        elif line:
            raise InputError(f"Line {number} of this homework is not as the page wrote it.")
    puzzle = Puzzle(*(read_board(fields.get(name, ""), None, "expansions") for name in ("Start", "Goal")))
    student, exercise = fields.get("Student", ""), fields.get("Exercise", "")
    has_owner = student or re.fullmatch(r"[0-9]{1,18}", exercise)
    if not has_owner or any(step.board.shape != puzzle.shape for step in steps):
        raise InputError("This homework is not as the page wrote it.")
    seed = seed_of(student) if student else int(exercise)
    return HandIn(student, seed, fields.get("Method", ""), puzzle, steps, fields.get("Moves", ""))
