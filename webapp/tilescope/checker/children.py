"""Judges the parts of each step: are its children the legal ones, with the right figures, and are they kept?

A missing move shows in the order only many steps later, where it would look like a fault of the queue.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tilescope.checker.account import Account
from tilescope.checker.following.steps import ListedStep, ShownChild, WrongFigure
from tilescope.checker.following.task import Successor, Task
from tilescope.checker.slips import Fault, Slip
from tilescope.puzzle.board import DIRECTION, Board
from tilescope.searches.values import Number, shown

_MOST_STEPS = 2000
"""A fault in making children shows at nearly every step, so a long search need not be read to its end."""


class _Family(NamedTuple):
    """A family is one step, with its legal children and what the earlier steps have shown."""

    number: int
    step: ListedStep
    legal: dict[bytes, Successor]
    costs: set[int]
    """These are the values of g that the step's board can have."""
    known: set[bytes]
    """These boards were shown before this step."""


def first_fault(task: Task, account: Account, order_slip: Slip | None) -> Slip | None:
    """Find the first step whose children are wrong, if it comes before the first that is out of order.

    A doubtful fault, such as a child that is not printed, counts only if it explains that later slip.
    """
    steps = account.steps[: order_slip.step - 1 if order_slip else None][:_MOST_STEPS]
    if not any(step.children for step in steps):
        return None
    needed = {node.board.tiles: node.g for node in order_slip.due} if order_slip else {}
    never_shown = set(needed).difference(*((step.board.tiles, *step.children) for step in steps))
    for family in _families(task, steps):
        fault = _illegal_child(task, family) or _wrong_figure(task, family)
        is_last = family.number >= len(account.steps) - 1  # A search may stop at the goal child.
        if account.shows_children and task.options.discipline.spreads and not is_last:
            fault = _missing_child(task, family, set(family.legal) - family.known) or fault
        if order_slip and not fault:
            fault = (
                _missing_child(task, family, never_shown)
                or _wrong_priority(task, family)
                or _lost_child(task, family, needed)
            )
        if fault:
            return fault
    return None


def _families(task: Task, steps: Sequence[ListedStep]) -> Iterator[_Family]:
    costs: dict[bytes, set[int]] = defaultdict(set, {task.start: {0}})
    known = {task.start}
    for number, step in enumerate(steps, 1):
        tiles = step.board.tiles
        legal = {child.tiles: child for child in task.children(tiles)}
        given = {g for g in costs[tiles] if "g" in step.figures and step.figures["g"].fits(g)}
        family = _Family(number, step, legal, given or set(costs[tiles]), known)
        if tiles != task.goal:
            yield family
        for child in legal.values():
            costs[child.tiles] |= {g + child.cost for g in family.costs}
        known.update(step.children)
        known.add(tiles)


def _slip(family: _Family, kind: Fault, child: Board, reason: str, wrong: WrongFigure | None = None) -> Slip:
    shown_child = family.step.children.get(child.tiles, ShownChild())
    line = wrong.printed.line if wrong else shown_child.line or family.step.line
    return Slip(family.number, line, family.step.board, reason, wrong, kind=kind, child=child)


def _named(child: Successor) -> str:
    return f"the child “{DIRECTION[child.move]}”"


def _illegal_child(task: Task, family: _Family) -> Slip | None:
    for tiles in family.step.children:
        if tiles not in family.legal and tiles not in family.known:
            board, shape = family.step.board, task.puzzle.shape
            (row, col), (to_row, to_col) = (divmod(one.index(0), shape.cols) for one in (board.tiles, tiles))
            jump = f"row {row + 1}, column {col + 1} to row {to_row + 1}, column {to_col + 1}"
            wraps = abs(row - to_row) == shape.rows - 1 or abs(col - to_col) == shape.cols - 1
            verb = "wraps round" if wraps else "jumps"
            reason = f"in its child {task.board(tiles)} the blank {verb} from {jump}, which is no move"
            return _slip(family, "illegal child", task.board(tiles), reason)
    return None


def _missing_child(task: Task, family: _Family, wanted: set[bytes]) -> Slip | None:
    """Find a wanted child that the step lacks, though it shows others."""
    for tiles, child in family.legal.items() if family.step.children else ():
        if tiles in wanted and tiles not in family.step.children:
            reason = f"it lacks {_named(child)}, {task.board(tiles)}"
            return _slip(family, "missing child", task.board(tiles), reason)
    return None


def right_figures(task: Task, tiles: bytes, costs: Sequence[int]) -> dict[str, list[Number]]:
    """List the values that a board's figures may have, if its g is one of these."""
    right: dict[str, list[Number]] = {"g": list(costs)} if costs else {}
    if task.options.guided:
        right["h"] = task.right_h(tiles)
        if costs:
            right["f"] = [task.f(g, tiles) for g in costs] + [g + task.h(tiles) for g in costs]
    return right


def _new_children(family: _Family) -> Iterator[tuple[Successor, ShownChild, list[int]]]:
    """Yield each legal child that is seen for the first time, with the values of g that it can have.

    A board that was seen before may be an older node, in a list of the whole frontier.
    """
    for tiles, shown_child in family.step.children.items():
        if tiles in family.legal and tiles not in family.known:
            child = family.legal[tiles]
            yield child, shown_child, sorted(g + child.cost for g in family.costs)


def _wrong_figure(task: Task, family: _Family) -> Slip | None:
    for child, shown_child, costs in _new_children(family):
        if wrong := WrongFigure.among(shown_child.figures, right_figures(task, child.tiles, costs)):
            reason = wrong.words(_named(child))
            return _slip(family, "figure", task.board(child.tiles), reason, wrong)
    return None


def _wrong_priority(task: Task, family: _Family) -> Slip | None:
    for child, shown_child, costs in _new_children(family) if task.options.discipline.takes_lowest_f else ():
        priority, right = shown_child.priority, [task.f(g, child.tiles) for g in costs]
        if priority and right and not any(map(priority.fits, right)):
            reason = f"{_named(child)} is queued under {priority.text}, but its f is {shown(right[0])}"
            wrong = WrongFigure("f", priority, right[0])
            return _slip(family, "priority", task.board(child.tiles), reason, wrong)
    return None


def _lost_child(task: Task, family: _Family, needed: dict[bytes, int]) -> Slip | None:
    """Find a child that was due later, and that this step made by its cheapest path and did not keep."""
    for tiles, child in family.legal.items():
        is_needed = tiles in needed and min(family.costs, default=-1) + child.cost == needed[tiles]
        if is_needed and family.step.children.get(tiles, ShownChild()).is_kept is False:
            worth = "this path to it is the cheapest so far" if tiles in family.known else "it is new"
            reason = f"{_named(child)} is not put on the frontier, though {worth}"
            return _slip(family, "lost child", task.board(tiles), reason)
    return None
