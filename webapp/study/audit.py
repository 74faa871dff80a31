"""Follows somebody's choices through a best-first search, and finds the first that no tie-break allows."""

from typing import NamedTuple

from webapp.puzzle.board import Board
from webapp.trace.base import Trace
from webapp.trace.frame import Node


class Slip(NamedTuple):
    step: int
    reason: str
    frontier: list[Node]
    """As it stood, lowest f first."""


def why_not_next(board: Board, frontier: list[Node], taken: list[Board]) -> str:
    """Why this board is not among the best of this frontier, which is in order."""
    held = next((node for node in frontier if node.board == board), None)
    if held:
        measure = "depth" if held.h is None else "f"
        return (
            f"your board has {measure} {held.f}, but the next on the frontier has {measure} {frontier[0].f}"
        )
    if board in taken:
        return f"your board was already expanded at step {taken.index(board) + 1}"
    if not taken:
        return "a trace begins with the start"
    return "your board is not on the frontier: no node expanded so far has it as a child"


def first_slip(boards: list[Board], rules: Trace) -> Slip | None:
    """`rules` lends its options and heuristic; its own steps play no part."""
    (start, goal), duplicates = rules.puzzle, rules.options.duplicates
    frontier = rules.frame(0).frontier.items
    cheapest = {start: 0}
    for step, board in enumerate(boards, 1):
        if step > 1 and boards[step - 2] == goal:
            return Slip(step, "the search had ended with the goal", [])
        frontier.sort(key=lambda node: node.f)
        node = next((node for node in frontier if node.board == board), None)
        if node is None or node.f > frontier[0].f:
            return Slip(step, why_not_next(board, frontier, boards[: step - 1]), frontier)
        frontier.remove(node)
        for child in rules.offspring(node):
            known = cheapest.get(child.board)
            if known is not None and duplicates != "keep":
                if duplicates == "first" or known <= child.g:
                    continue
                frontier = [other for other in frontier if other.board != child.board]
            cheapest[child.board] = child.g
            frontier.append(child)
    return None
