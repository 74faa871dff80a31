"""Holds the state of the puzzle form, and does to it what each button asks.

The grids are the puzzle. The hidden field `boxes` says how the text in the boxes stands to them:
it is `new` and waits to be read, it is a `batch` whose answers are listed, or it is set `aside`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from tilescope import limits
from tilescope.answers.judges import find_judge
from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.puzzle.examples import EXAMPLES, FIRST_EXAMPLE
from tilescope.puzzle.goals import DEFAULT_GOAL, GOALS, named_goal
from tilescope.puzzle.shuffle import random_board, usual_shuffle_moves, wander
from tilescope.reading.lines import is_one_cell
from tilescope.reading.puzzles import Pair, Pairs, read_board, read_goal, read_pairs, read_puzzle, read_shape
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options, whole_number
from tilescope.searches.options.presets import find_preset, run_values
from tilescope.views.common.asking import wait_for
from tilescope.work import Progress, Work

SIDES = ("start", "goal")
_MOST_CELLS_TO_SEARCH = 12  # On most larger boards the usual search would stop at its limit.
_MOVES_AFTER_RESIZE = 14  # A start this near its goal is quickly searched at any size.
_NEW_START = ("resize", "swap", "shuffle", "example")  # These buttons replace the start.


def _cells(board: Board) -> list[str]:
    return [str(tile or "") for tile in board.tiles]


def _grids(puzzle: Puzzle) -> dict[str, list[str]]:
    return {"start": _cells(puzzle.start), "goal": _cells(puzzle.goal)}


def _read(start: str, goal: str, judge: str, shape: Shape) -> Work[Pairs]:
    yield Progress("Reading")
    pairs: list[Pair]
    if judge:
        puzzles, notes, names = find_judge(judge).read_with_notes(start, goal)
        pairs = [*puzzles]
    else:
        pairs, notes, names = read_pairs(start, goal, shape, limit=limits.PAGE_BATCH)
    limits.PAGE_BATCH.check_size(len(pairs), "start")
    return Pairs(pairs, notes, names)


@dataclass
class Editor:
    shape: Shape
    cells: dict[str, list[str]]
    """These are the texts in the start's grid and the goal's, whether or not they make boards."""
    values: dict[str, str]
    """This holds every other field, as it was typed."""
    runs: list[str] = field(default_factory=list)
    """These are the runs of the comparison that is being edited."""
    notes: list[str] = field(default_factory=list)
    are_notes_on_batch: bool = False
    names: Sequence[str] = ()
    """These are the names of the batch's puzzles."""

    @classmethod
    def fresh(cls, values: Mapping[str, str], runs: list[str]) -> "Editor":
        puzzle, _ = read_puzzle(FIRST_EXAMPLE.start, FIRST_EXAMPLE.goal)
        return cls(puzzle.shape, _grids(puzzle), dict(values), [run for run in runs if run.strip()])

    @classmethod
    def posted(cls, values: Mapping[str, str], cells: dict[str, list[str]], runs: list[str]) -> "Editor":
        editor = cls.fresh(values, runs)
        if "size" in values:
            editor.shape = read_shape(values["size"])
            count = editor.shape.cells
            for side in SIDES:
                typed = cells[side][:count]
                editor.cells[side] = typed + [""] * (count - len(typed))
        return editor

    def show(self, puzzle: Puzzle) -> None:
        self.shape, self.cells = puzzle.shape, _grids(puzzle)

    def board(self, side: str) -> Board:
        cells, cols = [cell.strip() or "0" for cell in self.cells[side]], self.shape.cols
        for index, cell in enumerate(cells):
            if not is_one_cell(cell):
                row, col = divmod(index, cols)
                raise InputError(
                    f"Row {row + 1} column {col + 1}: “{cell[:12]}” is not a tile.", f"{side}_cell"
                )
        cells = [cell if cell.isdecimal() else "0" for cell in cells]
        text = "/".join(",".join(cells[first : first + cols]) for first in range(0, len(cells), cols))
        return read_board(text, self.shape, f"{side}_cell")

    def puzzle(self) -> Puzzle:
        return Puzzle(*map(self.board, SIDES))

    @property
    def goal_name(self) -> str | None:
        names = (name for name in GOALS if _cells(named_goal(name, self.shape)) == self.cells["goal"])
        return next(names, None)

    @property
    def is_large(self) -> bool:
        return self.shape.cells > _MOST_CELLS_TO_SEARCH

    def text(self, name: str) -> str:
        """Give what stands in a box, or nothing if that is only spaces."""
        return self.values[name] if self.values.get(name, "").strip() else ""

    @property
    def boxes(self) -> str:
        """Say whether the text in the boxes is `new`, a `batch`, or set `aside`, as empty boxes are."""
        return self.values.get("boxes", "new") if any(map(self.text, SIDES)) else "aside"

    @property
    def is_example(self) -> bool:
        """Say whether the grids still hold the puzzle that the form opens with."""
        return self.cells == self.fresh({}, []).cells

    def batch(self) -> list[Puzzle]:
        """List the puzzles to answer: those of the batch, or else the grids' for a judge."""
        if self.boxes != "batch":
            if self.is_example and not self.text("start"):
                raise InputError("Paste the judge's input, or type a puzzle over the example in the grids.")
            return [find_judge(self.text("judge")).accept(self.puzzle())]
        pairs, _, self.names = self._pairs()
        if self.text("goal") and not self.text("judge"):
            # That goal is in the grid, where it may have changed.
            pairs = [(start, None) for start, _ in pairs]
        shapes = {start.shape for start, goal in pairs if goal is None}
        chosen = {
            shape: self.board("goal") if shape == self.shape else self._goal_in(shape) for shape in shapes
        }
        return [Puzzle(start, goal or chosen[start.shape]) for start, goal in pairs]

    def act(self, action: str) -> None:
        name, _, argument = action.partition(":")
        if name in _NEW_START or (name == "goal" and self.boxes == "new"):
            self.values["boxes"] = "aside"
        if name == "resize":
            self._resize(read_shape(f"{self.values.get('rows')}x{self.values.get('cols')}"))
        elif name == "goal" and argument in GOALS:
            self._take_goal(argument)
        elif name == "swap":
            self.cells = {"start": self.cells["goal"], "goal": self.cells["start"]}
        elif name == "shuffle":
            self._shuffle(fully=argument == "fully")
        elif name == "example":
            self._take_example(argument)
        elif name == "preset":
            self._take_preset(argument)
        elif name == "read":
            self._read_text(only_goal=argument == "goal")
        elif name == "clear":
            self.values |= dict.fromkeys((*SIDES, "judge"), "")
        elif name == "one-run":
            self._set_options(run_values(self.runs[0]) if self.runs else {})
            self.runs = []
        else:
            raise InputError("The form has no such button.")

    def _take_goal(self, name: str) -> None:
        self.cells["goal"] = _cells(named_goal(name, self.shape))
        if self.boxes == "batch" and self.text("goal"):
            self.values["goal"] = name

    def _goal_in(self, shape: Shape) -> Board:
        return named_goal(self.goal_name or DEFAULT_GOAL, shape)

    def _resize(self, shape: Shape) -> None:
        if shape != self.shape:
            self.notes.append(f"Here is a new {shape} start. Undo brings back the last one.")
        self._change_shape(shape)
        if self.text("goal") and not self.text("start"):
            self._read_goal()  # It was refused, perhaps only for its size.

    def _change_shape(self, shape: Shape) -> None:
        """Show a new puzzle of this shape. A named goal is kept, but one that was typed cannot be."""
        if shape == self.shape:
            return
        if not self.goal_name:
            self.notes.append(
                f"Your {self.shape} goal does not fit a {shape} board, so the goal is now blank last. "
                "Undo brings it back."
            )
        goal = self._goal_in(shape)
        self.show(Puzzle(wander(goal, _MOVES_AFTER_RESIZE, Random()), goal))

    def _shuffle(self, fully: bool) -> None:
        goal, usual = self.board("goal"), usual_shuffle_moves(self.shape)
        if usual is None or fully:
            self.cells["start"] = _cells(random_board(goal, Random()))
            return
        moves = whole_number(self.values.get("shuffle") or str(usual), "shuffle", 1, "Moves to shuffle by")
        limits.SHUFFLE.check(moves, "shuffle")
        self.cells["start"] = _cells(wander(goal, moves, Random()))

    def _set_options(self, options: dict[str, str]) -> None:
        self.values = {name: value for name, value in self.values.items() if name not in OPTIONS} | options
        self.values["fastest"] = ""

    def _take_example(self, name: str) -> None:
        example = next((example for example in EXAMPLES if example.name == name), FIRST_EXAMPLE)
        self.show(read_puzzle(example.start, example.goal)[0])
        self.values |= dict(example.options)
        self.notes = [f"{example.name}: {example.credit}."]

    def _take_preset(self, name: str) -> None:
        preset = find_preset(name)
        self._set_options(run_values(preset.run))
        self.runs = []
        if preset.goal:
            self._take_goal(preset.goal)
        self.notes = [f"{preset.label}: {preset.help}"]

    def _pairs(self) -> Pairs:
        start, goal, judge = map(self.text, (*SIDES, "judge"))
        limits.PASTED_TEXT.check_size(len(start), "start")
        shape = self.shape
        return wait_for(("pairs", start, goal, judge, shape), lambda: _read(start, goal, judge, shape))

    def _read_text(self, only_goal: bool) -> None:
        """Put what was pasted into the grids, where it can be seen before any search."""
        if only_goal or not self.text("start"):
            self._read_goal()
            return
        self.values["boxes"] = "new"  # So it stays if it is refused.
        self._read_puzzles()

    def _read_goal(self) -> None:
        if not self.text("goal"):
            return
        before, self.values["boxes"] = self.boxes, "new"
        goal = read_goal(self.text("goal"), self.shape)
        self.values["boxes"] = before
        self.cells["goal"], self.values["goal"], self.notes = _cells(goal), "", ["Read the goal."]

    def _read_puzzles(self) -> None:
        pairs, notes, _ = self._pairs()
        start, goal = pairs[0]
        if goal:
            if not self.goal_name and _cells(goal) != self.cells["goal"]:
                source = "The judge's goal" if self.text("judge") else "The goal in the text"
                self.notes.append(f"{source} replaces the one that you typed. Undo brings yours back.")
            self.show(Puzzle(start, goal))
        else:
            self._change_shape(start.shape)
            self.cells["start"] = _cells(start)
        if len(pairs) > 1:
            what = "starts, each with its goal" if goal else "starts for the goal above"
            said = f"Read {len(pairs):,} {what}. The grids show the first."
        else:
            said = f"Read a {self.shape} {'start and goal' if goal else 'start'}."
        self.notes = [said, *self.notes, *notes]
        self.are_notes_on_batch = len(pairs) > 1 or bool(self.text("judge"))
        if not self.are_notes_on_batch:
            self.values |= dict.fromkeys(SIDES, "")
        self.values["boxes"] = "batch" if len(pairs) > 1 else "aside"
        if len(pairs) > 1 and self.is_large and parse_options(self.values, self.shape) == Options():
            self.values["fastest"] = "1"
