"""Describes one step of somebody's trace: a board, its figures and its children."""

from collections.abc import Mapping
from typing import NamedTuple

from tilescope.checker.following.follower import Follower
from tilescope.checker.following.task import Candidate
from tilescope.puzzle.board import Board
from tilescope.reading.output.figures import Figure
from tilescope.searches.values import TENTHS, Number, shown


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

    def wrong_figure(self, follower: Follower, node: Candidate) -> WrongFigure | None:
        right = right_figures_of(follower, node)
        if "h" not in right and "h" in self.figures and "f" in right:
            # A search that has no use for h may still print one, and add it in.
            right["f"].append(node.g + self.figures["h"].value)
        return WrongFigure.among(self.figures, right)


def right_figures_of(follower: Follower, node: Candidate) -> dict[str, list[Number]]:
    """List the values that a correct program could give for a node's g, h and f."""
    task, right = follower.task, follower.printable(node)
    if task.options.informed:
        h = task.h(node.tiles)
        right["h"] = [h, h * task.options.weight / TENTHS]
    return right
