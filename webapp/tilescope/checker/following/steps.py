"""Describes one step of somebody's trace: a board, its figures and its children."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tilescope.puzzle.board import Board
from tilescope.reading.output.figures import Figure
from tilescope.searches.values import Number, shown


class WrongFigure(NamedTuple):
    name: str
    printed: Figure
    right: Number

    @classmethod
    def among(cls, figures: Mapping[str, Figure], right: Mapping[str, list[Number]]) -> "WrongFigure | None":
        """Find the first figure that has none of the values that it may have."""
        for name in "ghf":
            if name in figures and name in right and not any(map(figures[name].fits, right[name])):
                return cls(name, figures[name], right[name][0])
        return None

    def words(self, board: str) -> str:
        name = self.name
        return f"you give {name} = {self.printed.text}, but {board} has {name} = {shown(self.right)}"


class ShownChild(NamedTuple):
    line: int = 0
    figures: Mapping[str, Figure] = {}
    is_kept: bool | None = None
    """This says whether the child joined the frontier, or is None if that was not seen."""
    priority: Figure | None = None
    """This is the first number of the child's entry in a heap."""


class ListedStep(NamedTuple):
    board: Board
    line: int = 0
    figures: Mapping[str, Figure] = {}
    """The keys are "g", "h" and "f"."""
    children: Mapping[bytes, ShownChild] = {}
    """These are the children that were seen, whether they are legal or not."""


def has_figures(steps: Sequence[ListedStep]) -> bool:
    return any(step.figures for step in steps)


def given_h(steps: Sequence[ListedStep]) -> Iterator[tuple[bytes, Figure]]:
    """Yield each board that is shown with an h, and that h: first the children, and then the steps."""
    shown = [(tiles, child.figures) for step in steps for tiles, child in step.children.items()]
    shown += [(step.board.tiles, step.figures) for step in steps]
    return ((tiles, figures["h"]) for tiles, figures in shown if "h" in figures)
