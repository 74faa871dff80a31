"""The state of the puzzle form, and what each of its buttons does to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

import xxhash

from webapp import limits
from webapp.errors import InputError
from webapp.puzzle.board import Board, Puzzle, Shape
from webapp.puzzle.examples import EXAMPLES, FIRST_EXAMPLE
from webapp.puzzle.goals import DEFAULT_GOAL, GOALS, named_goal
from webapp.puzzle.puzzles import (
    Puzzles,
    read_board,
    read_goal,
    read_pairs,
    read_puzzle,
    read_puzzles,
    read_shape,
)
from webapp.puzzle.shuffle import random_board, usual_shuffle_moves, wander
from webapp.search.choices import OPTIONS
from webapp.search.parsing import whole_number
from webapp.search.presets import find_preset, run_values
from webapp.study.judges import find_judge

SIDES = ("start", "goal")


def _cells(board: Board) -> list[str]:
    return [str(tile or "") for tile in board.tiles]


@dataclass
class Editor:
    shape: Shape
    cells: dict[str, list[str]]
    """By side, what stands in the grid, whether or not it is a board."""
    values: dict[str, str]
    """Every other field, as typed."""
    notes: list[str] = field(default_factory=list)
    batch: list[Puzzle] = field(default_factory=list)

    @classmethod
    def fresh(cls, values: Mapping[str, str]) -> "Editor":
        puzzle, _ = read_puzzle(FIRST_EXAMPLE.start, FIRST_EXAMPLE.goal)
        return cls(puzzle.shape, dict(zip(SIDES, map(_cells, puzzle), strict=True)), dict(values))

    @classmethod
    def posted(cls, values: Mapping[str, str], cells: dict[str, list[str]]) -> "Editor":
        editor = cls.fresh(values)
        if "size" in values:
            editor.shape = read_shape(values["size"])
            count = editor.shape.cells
            editor.cells = {side: [*cells[side], *[""] * count][:count] for side in SIDES}
        return editor

    def show(self, puzzle: Puzzle) -> None:
        self.shape, self.cells = puzzle.shape, dict(zip(SIDES, map(_cells, puzzle), strict=True))

    def board(self, side: str) -> Board:
        cells, cols = [cell.strip() or "0" for cell in self.cells[side]], self.shape.cols
        for index, cell in enumerate(cells):
            if not cell.isdecimal() and cell.lower() not in tuple("x_-.*"):
                row, col = divmod(index, cols)
                raise InputError(
                    f"Row {row + 1} column {col + 1}: “{cell[:12]}” is not a tile.", f"{side}_cell"
                )
        text = "/".join(",".join(cells[first : first + cols]) for first in range(0, len(cells), cols))
        return read_board(text, self.shape, f"{side}_cell")

    def puzzle(self) -> Puzzle:
        return Puzzle(*map(self.board, SIDES))

    @property
    def goal_name(self) -> str | None:
        return next(
            (name for name in GOALS if _cells(named_goal(name, self.shape)) == self.cells["goal"]), None
        )

    @property
    def text_digest(self) -> str:
        texts = [" ".join(self.values.get(name, "").split()) for name in (*SIDES, "judge")]
        return xxhash.xxh32_hexdigest("\n".join(texts).encode(errors="replace"))

    @property
    def has_unread_text(self) -> bool:
        return (
            any(self.values.get(side, "").strip() for side in SIDES)
            and self.values.get("read") != self.text_digest
        )

    def act(self, action: str) -> None:
        name, _, argument = action.partition(":")
        if name == "resize":
            shape = read_shape(f"{self.values.get('rows')}x{self.values.get('cols')}")
            goal = named_goal(self.goal_name or DEFAULT_GOAL, shape)
            self.show(Puzzle(wander(goal, 14, Random()), goal))
        elif name == "goal" and argument in GOALS:
            self.cells["goal"] = _cells(named_goal(argument, self.shape))
        elif name == "swap":
            self.cells = {"start": self.cells["goal"], "goal": self.cells["start"]}
        elif name == "shuffle":
            self._shuffle()
        elif name == "example":
            self._take_example(argument)
        elif name == "preset":
            self._take_preset(argument)
        elif name == "read":
            self.read_text()
        else:
            raise InputError("The form has no such button.")

    def _shuffle(self) -> None:
        goal, usual = self.board("goal"), usual_shuffle_moves(self.shape)
        if usual is None:
            self.cells["start"] = _cells(random_board(goal, Random()))
            return
        moves = whole_number(self.values.get("shuffle") or str(usual), "shuffle", least=1)
        limits.SHUFFLE.check(moves, "shuffle")
        self.cells["start"] = _cells(wander(goal, moves, Random()))

    def _set_options(self, options: dict[str, str]) -> None:
        self.values = {name: value for name, value in self.values.items() if name not in OPTIONS} | options

    def _take_example(self, name: str) -> None:
        example = next((example for example in EXAMPLES if example.name == name), FIRST_EXAMPLE)
        self.show(read_puzzle(example.start, example.goal)[0])
        self.values |= dict(example.options)
        self.notes = [f"{example.name}: {example.credit}."]

    def _take_preset(self, name: str) -> None:
        preset = find_preset(name)
        self._set_options(run_values(preset.run))
        if preset.goal:
            self.act(f"goal:{preset.goal}")
        self.notes = [f"{preset.label}: {preset.help}"]

    def read_text(self) -> None:
        """Put what was pasted into the grids, where it can be seen before any search."""
        start, goal, judge = (self.values.get(name, "") for name in (*SIDES, "judge"))
        limits.PASTED_TEXT.check_size(len(start), "start")
        if judge:
            puzzles, notes = Puzzles(find_judge(judge).read(start), [])
        elif goal.strip() and not start.strip():
            self.cells["goal"], self.values["goal"] = _cells(read_goal(goal, self.shape)), ""
            self.notes = ["Read the goal."]
            return
        else:
            puzzles, notes = read_puzzles(start, goal)
        limits.PAGE_BATCH.check_size(len(puzzles), "start")
        goal_said = judge or read_pairs(start, goal)[0][0][1]
        if goal_said or puzzles[0].shape != self.shape:
            self.show(puzzles[0])
        else:
            self.cells["start"] = _cells(puzzles[0].start)
        self.batch = puzzles if judge or len(puzzles) > 1 else []
        what = "start and goal" if goal_said else "start"
        many = f"{len(puzzles):,} puzzles; the grids show the first"
        self.notes = [
            f"Read {many if len(puzzles) > 1 else f'a {self.shape} {what}'}. If that is right, press Search.",
            *notes,
        ]
        self.values |= {"read": self.text_digest} if self.batch else {"start": "", "goal": ""}
