"""Turns the boards that were read into the steps that are judged, each with its printed figures."""

from collections.abc import Sequence
from functools import cache
from math import inf

from tilescope.checker.following.steps import ListedStep, ShownChild
from tilescope.checker.following.task import Task
from tilescope.reading.output.figures import Figure, Truths, figures_of_steps
from tilescope.reading.output.places import reading_of
from tilescope.reading.output.printed import Output
from tilescope.searches.heuristics import load_heuristic
from tilescope.work import finish

_WRONG_HEURISTICS = ("manhattan", "misplaced", "manhattan-with-blank", "misplaced-with-blank")
_FIRST_BOARDS = 2000  # Only these get a g and children worked out, which bounds the time for a long trace.
PLACEHOLDER = "The start is printed with h or f 0 or less, which is taken for a placeholder."


def costs_along(task: Task, shown: Sequence[bytes]) -> dict[bytes, int]:
    """Work out the lowest g that each board can have, if boards are expanded in this order."""
    costs = {task.start: 0}
    for tiles in shown[:_FIRST_BOARDS]:
        for child in task.children(tiles) if tiles in costs else ():
            if (g := costs[tiles] + child.cost) < costs.get(child.tiles, inf):
                costs[child.tiles] = g
    return costs


def truths_for(task: Task, shown: Sequence[bytes], boards: Sequence[bytes]) -> Truths:
    """Give the true figures of the `boards`, by index. Their g follows from the order of those `shown`."""
    options, costs = task.options, costs_along(task, shown)
    others = {f"h {name}": finish(load_heuristic(name, task.puzzle.goal)) for name in _WRONG_HEURISTICS}

    @cache
    def truths(at: int) -> dict[str, float]:
        tiles = boards[at]
        known: dict[str, float] = {"g": costs[tiles]} if tiles in costs else {}
        if options.guided:
            known["h"] = task.h(tiles)
            # Under a bound, a number that is mostly f may as well be the bound.
            if tiles in costs and options.g_weight and not options.discipline.deepens:
                known["f"] = task.f(costs[tiles], tiles)
            known |= {name: heuristic.of_tiles(tiles) for name, heuristic in others.items()}
        return known

    return truths


def listed_step(task: Task, tiles: bytes, line: int, figures: dict[str, Figure]) -> ListedStep:
    """Make a step. The start's h and f are dropped if either is a placeholder, such as 0."""
    is_unsolved_start = tiles == task.start and task.h(tiles)
    if is_unsolved_start and any(name in figures and figures[name].value <= 0 for name in "hf"):
        figures = {"g": figures["g"]} if "g" in figures else {}
    return ListedStep(task.board(tiles), line, figures)


def listed_steps(output: Output, chosen: Sequence[int], task: Task) -> tuple[list[ListedStep], list[str]]:
    """Give each of these boards its figures, and say how they were read where that needs saying."""
    boards = [board.tiles for board in output.boards]
    printed = figures_of_steps(output, chosen, truths_for(task, boards[boards.index(task.start) :], boards))
    steps = [
        listed_step(task, boards[at], output.boards[at].first + 1, figures)
        for at, figures in zip(chosen, printed, strict=True)
    ]
    return steps, [PLACEHOLDER] if steps[0].figures != printed[0] else []


def with_children(output: Output, chosen: list[int], steps: list[ListedStep], task: Task) -> list[ListedStep]:
    """Give the first steps the children that are printed after them."""
    reading = reading_of(output, {*chosen}, range(chosen[0], chosen[:_FIRST_BOARDS][-1]))
    families = {taking.at: [shown[0] for shown in taking.children.values()] for taking in reading.steps}
    if all(len(family) < 2 for family in families.values()):
        return steps  # One neighbour with each step is its parent.
    printed = [at for family in families.values() for at in family]
    children = dict(zip(printed, listed_steps(output, printed, task)[0], strict=True))

    def with_own(at: int, step: ListedStep) -> ListedStep:
        own = (children[child] for child in families.get(at, ()))
        return step._replace(children={one.board.tiles: ShownChild(one.line, one.figures) for one in own})

    return list(map(with_own, chosen, steps))
