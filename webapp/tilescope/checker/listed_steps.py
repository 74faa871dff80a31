"""From the boards that were read to the steps that are judged, each with the figures printed for it."""

from functools import cache

from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task
from tilescope.reading.output.figures import figures_of_steps
from tilescope.reading.output.printed import Output
from tilescope.searches.heuristics import load_heuristic
from tilescope.work import finish

_WRONG_HEURISTICS = ("manhattan", "misplaced", "manhattan-with-blank", "misplaced-with-blank")
_FIRST_BOARDS = 2000
PLACEHOLDER = "The start is printed with h or f 0, which is taken for a placeholder."


def listed_steps(output: Output, chosen: list[int], task: Task) -> tuple[list[ListedStep], list[str]]:
    """With remarks on how they were read."""
    options, costs = task.options, {task.start: 0}
    for board in output.boards[chosen[0] : chosen[0] + _FIRST_BOARDS]:
        for child in task.children(board.tiles) if board.tiles in costs else ():
            costs[child.tiles] = min(costs[board.tiles] + child.cost, costs.get(child.tiles, 10**9))
    others = {f"h {name}": finish(load_heuristic(name, task.puzzle.goal)) for name in _WRONG_HEURISTICS}

    @cache
    def truths(at: int) -> dict[str, float]:
        tiles = output.boards[at].tiles
        known: dict[str, float] = {"g": costs[tiles]} if tiles in costs else {}
        if options.guided:
            known["h"] = task.h(tiles)
            # Under a bound, a number that is mostly f may as well be the bound.
            if tiles in costs and options.g_weight and not options.discipline.deepens:
                known["f"] = task.f(costs[tiles], tiles)
            known |= {name: heuristic.of_tiles(tiles) for name, heuristic in others.items()}
        return known

    steps, remarks = [], []
    for at, figures in zip(chosen, figures_of_steps(output, chosen, truths), strict=True):
        board = output.boards[at]
        is_placeholder = any(name in figures and figures[name].value == 0 for name in "hf")
        if board.tiles == task.start and is_placeholder and task.h(task.start):
            figures, remarks = {"g": figures["g"]} if "g" in figures else {}, [PLACEHOLDER]
        steps.append(ListedStep(task.board(board.tiles), board.first + 1, figures))
    return steps, remarks
