"""Boards made to order from a seed."""

from dataclasses import replace
from random import Random

from webapp.errors import InputError
from webapp.puzzle.board import Board, Puzzle
from webapp.puzzle.shuffle import wander
from webapp.search import atlas
from webapp.search.optimum import reference_path
from webapp.search.options import Options
from webapp.search.progress import Progress, Work
from webapp.trace.tracing import run_search

HAND_STEPS = range(6, 13)
_TRIES = 200


def farthest(goal: Board) -> int:
    """The greatest distance that can be asked for."""
    if goal.shape.cells <= atlas.MOST_CELLS:
        return int(atlas.Atlas(goal).depths[-1])
    return 45 if goal.shape.cells <= 16 else 30


def board_at_distance(goal: Board, distance: int, seed: int) -> Work[Board]:
    if distance > farthest(goal):
        raise InputError(
            f"The most moves that can be asked for with this goal is {farthest(goal)}.", "distance"
        )
    random = Random(seed)
    if goal.shape.cells <= atlas.MOST_CELLS:
        boards = atlas.Atlas(goal)
        index = random.choice(boards.at_distance(distance))
        return boards.boards(slice(index, index + 1))[0]
    for attempt in range(_TRIES):
        board = wander(goal, distance + 2 * attempt, random)
        moves = (yield from reference_path(Puzzle(board, goal))).moves
        if moves is not None and len(moves) >= distance:
            return board.after(moves[: len(moves) - distance])
    raise InputError("No board at that distance turned up. Try another seed.", "seed")


def board_for_hand_tracing(goal: Board, options: Options, seed: int) -> Work[Board]:
    """A board that this run solves in a few steps, and if possible not straight away."""
    random, fallback = Random(seed), None
    for attempt in range(_TRIES):
        board = wander(goal, random.randint(2, 8), random)
        summary = (yield from run_search(Puzzle(board, goal), replace(options, limit=HAND_STEPS[-1]))).summary
        if summary.moves is not None:
            if summary.steps in HAND_STEPS and summary.steps > len(summary.moves) + 1:
                return board
            fallback = fallback or board
        yield Progress("Making a board", attempt, "boards")
    return fallback or goal.slide(next(move for move in options.order if move in goal.exits))
