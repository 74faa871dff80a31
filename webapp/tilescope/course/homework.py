"""Keeps a search that a student works by hand. It makes the children of each pick, and judges nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, child_moves
from tilescope.searches.algorithms.disciplines import BEST_OF_EACH_LEVEL
from tilescope.searches.options.options import Options

MOST_STEPS = 60
"""This is several times what any exercise needs, so that a student may go astray."""
NEW_ITERATION = -1
"""This pick begins again from the start."""


class HandNode(NamedTuple):
    number: int
    """Nodes are numbered as they are made. The number names the node's fields in the form."""
    board: Board
    move: str = ""
    parent_step: int = 0


class Workings(NamedTuple):
    taken: list[HandNode]
    waiting: list[HandNode]
    """These come in the order in which they were made."""


def is_workable(options: Options) -> bool:
    """Say whether each step of the method is a child that waits, or the start of a new iteration."""
    discipline = options.discipline
    return discipline.has_one_frontier or discipline.keeps_one_child or discipline is BEST_OF_EACH_LEVEL


def workings(puzzle: Puzzle, options: Options, picks: Sequence[int]) -> Workings:
    """Take the start, and then each node that is picked, by its number."""
    if len(picks) >= MOST_STEPS:
        raise InputError(f"A homework has at most {MOST_STEPS} steps.", "picks")
    taken: list[HandNode] = []
    waiting: dict[int, HandNode] = {}
    moves, made = child_moves(puzzle.shape, options.order, options.undo), 0
    for turn, pick in enumerate([NEW_ITERATION, *picks]):
        if pick == NEW_ITERATION and (turn == 0 or options.discipline.deepens):
            waiting, pick = {made: HandNode(made, puzzle.start)}, made
            made += 1
        if pick not in waiting or (taken and taken[-1].board == puzzle.goal):
            raise InputError("This address has a step that is not on the frontier.", "picks")
        taken.append(node := waiting.pop(pick))
        for move in moves[node.board.blank][node.move] if node.board != puzzle.goal else ():
            waiting[made] = HandNode(made, node.board.slide(move), move, len(taken))
            made += 1
    return Workings(taken, list(waiting.values()))
