"""One step of somebody's trace: a board, and the values printed with it."""

from collections.abc import Mapping
from typing import NamedTuple

from tilescope.checker.following.follower import Follower
from tilescope.checker.following.task import Candidate
from tilescope.puzzle.board import Board
from tilescope.searches.values import TENTHS, Number


class Figure(NamedTuple):
    """A number as it was printed."""

    text: str

    @property
    def value(self) -> float:
        return float(self.text)

    def fits(self, true: float) -> bool:
        """A real value may have been rounded or cut short, term by term, or held in single precision."""
        error, places = true - self.value, len(self.text.partition(".")[2])
        if abs(error) < 1e-5 * max(1, abs(true)):
            return True
        if places == 0:
            return -0.5 <= error < 1
        is_round = abs(true - round(true, places)) < 1e-9
        return not is_round and abs(error) < (1 if places == 1 else 2) * 10.0**-places


class WrongFigure(NamedTuple):
    name: str
    printed: Figure
    right: Number


class ListedStep(NamedTuple):
    board: Board
    line: int = 0
    figures: Mapping[str, Figure] = {}
    """By name: g, h or f."""

    def wrong_figure(self, follower: Follower, node: Candidate) -> WrongFigure | None:
        task, figures, right = follower.task, self.figures, follower.printable(node)
        if task.options.informed:
            h = task.h(node.tiles)
            right["h"] = [h, h * task.options.weight / TENTHS]
        elif "h" in figures and "f" in right:
            # A search that has no use for h may still print one, and add it in.
            right["f"].append(node.g + figures["h"].value)
        for name in "ghf":
            if name in figures and name in right and not any(map(figures[name].fits, right[name])):
                return WrongFigure(name, figures[name], right[name][0])
        return None
