"""Turns the boards that were read into the steps that are judged, each with its printed figures."""

from collections.abc import Sequence
from functools import cache, cached_property
from math import inf

from tilescope.checker.following.steps import ListedStep, ShownChild
from tilescope.checker.following.task import Task
from tilescope.reading.output.figures import Figure, figures_of_steps
from tilescope.reading.output.places import reading_of
from tilescope.reading.output.printed import Output
from tilescope.searches.heuristics import Heuristic, load_heuristic
from tilescope.work import finish

_WRONG_HEURISTICS = ("manhattan", "misplaced", "manhattan-with-blank", "misplaced-with-blank")
_FIRST_BOARDS = 2000  # Only these get a g and children worked out, which bounds the time for a long trace.
_PLACEHOLDER = "The start is printed with h or f 0 or less, which is taken for a placeholder."


def costs_along(task: Task, shown: Sequence[bytes]) -> dict[bytes, int]:
    """Work out the lowest g that each board can have, if boards are expanded in this order."""
    costs = {task.start: 0}
    for tiles in shown[:_FIRST_BOARDS]:
        for child in task.children(tiles) if tiles in costs else ():
            if (g := costs[tiles] + child.cost) < costs.get(child.tiles, inf):
                costs[child.tiles] = g
    return costs


class StepReader:
    """This makes steps from the boards of one output, each of which is given by its index there."""

    def __init__(self, task: Task, output: Output) -> None:
        self._task, self._output = task, output

    @cached_property
    def _costs(self) -> dict[bytes, int]:
        boards = self._output.tiles
        return costs_along(self._task, boards[boards.index(self._task.start) :])

    @cached_property
    def _wrong_heuristics(self) -> dict[str, Heuristic]:
        return {name: finish(load_heuristic(name, self._task.puzzle.goal)) for name in _WRONG_HEURISTICS}

    def _truths(self, at: int) -> dict[str, float]:
        """Give the true figures of a board, by which a number with no name can be recognized."""
        task, options, tiles = self._task, self._task.options, self._output.boards[at].tiles
        known: dict[str, float] = {"g": self._costs[tiles]} if tiles in self._costs else {}
        if options.guided:
            known["h"] = task.h(tiles)
            # Under a bound, a number that is mostly f may as well be the bound.
            if "g" in known and options.g_weight and not options.discipline.deepens:
                known["f"] = task.f(known["g"], tiles)
            known |= {f"h {name}": wrong.of_tiles(tiles) for name, wrong in self._wrong_heuristics.items()}
        return known

    def steps(self, chosen: Sequence[int]) -> tuple[list[ListedStep], list[str]]:
        """Give each of these boards its figures, and say how they were read where that needs saying."""
        printed, task = figures_of_steps(self._output, chosen, cache(self._truths)), self._task
        steps = []
        for at, figures in zip(chosen, printed, strict=True):
            board = self._output.boards[at]
            is_unsolved_start = board.tiles == task.start and task.h(task.start)
            kept = _without_placeholder(figures) if is_unsolved_start else figures
            steps.append(ListedStep(task.board(board.tiles), board.first + 1, kept))
        return steps, [_PLACEHOLDER] if steps[0].figures != printed[0] else []

    def with_children(self, chosen: list[int], steps: list[ListedStep]) -> list[ListedStep]:
        """Give the first steps the children that are printed after them."""
        reading = reading_of(self._output, {*chosen}, range(chosen[0], chosen[:_FIRST_BOARDS][-1]))
        families = {taking.at: [shown[0] for shown in taking.children.values()] for taking in reading.steps}
        if all(len(family) < 2 for family in families.values()):
            return steps  # One neighbour with each step is its parent.
        printed = [at for family in families.values() for at in family]
        children = dict(zip(printed, self.steps(printed)[0], strict=True))

        def with_own(at: int, step: ListedStep) -> ListedStep:
            own = (children[child] for child in families.get(at, ()))
            return step._replace(children={one.board.tiles: ShownChild(one.line, one.figures) for one in own})

        return list(map(with_own, chosen, steps))


def _without_placeholder(figures: dict[str, Figure]) -> dict[str, Figure]:
    """Drop the start's h and f if either is a placeholder, such as 0."""
    if any(name in figures and figures[name].value <= 0 for name in "hf"):
        return {"g": figures["g"]} if "g" in figures else {}
    return figures
