"""Makes puzzles to order. Each seed gets its own, and each tells the set method from its usual rivals."""

from collections.abc import Sequence
from itertools import islice
from math import factorial
from random import Random
from typing import NamedTuple

import numpy as np

from tilescope.checker.following.task import task_for
from tilescope.checker.rivals import could_pass_for, rivals_of
from tilescope.errors import InputError
from tilescope.limits import MOST_LISTED_CELLS
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.levels import levels_around
from tilescope.puzzle.shuffle import wander
from tilescope.searches.heuristics import Heuristic
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.problem.search import Search
from tilescope.solvers import distances
from tilescope.solvers.optimal import reference_path
from tilescope.wording import listed, plural
from tilescope.work import Progress, Work

HAND_STEPS = range(6, 13)
MOST_HAND_STEPS = 16
"""A guided search needs more: within 12 steps, greedy search can pass for A* on all boards but one."""
CLASS_SIZE = 30
"""So many seeds in a row give as many puzzles."""
_MOST_CANDIDATES, _MOST_WALKS, _MOST_IN_A_GROUP = 2_500, 600, 300
"""For one goal, so many boards are looked at, so many random walks are made, and so many puzzles are kept."""
_MOST_GOALS = 9
"""The goal's blank is tried in this many cells, which is all of the 8-puzzle's."""
_FARTHEST_ON_SIXTEEN, _FARTHEST_ON_MORE = 45, 30
"""Up to these distances, a board of up to 16 cells and a larger one are solved in a moment."""
_NEAR = 18
"""On a large board, walks longer than this hardly ever end alike, so each seed can take its own."""
_TRIES = 200
"""Each seed gets this many tries at a puzzle that suits."""
_STRIDE = 2**61 - 1
"""This is a prime, so that seed after seed visits every numbering of the tiles once."""


class ExerciseSpec(NamedTuple):
    goal: Board
    options: Options
    distance: int | None = None
    """None asks for a search short enough to trace by hand."""
    vary_goal: bool = False


class Suitable(NamedTuple):
    """These are the puzzles that meet a spec."""

    spec: ExerciseSpec
    groups: list[list[Puzzle]]
    """The first group has the spec's goal, and others move its blank. With too many boards, none is made."""
    tells_apart: bool = True
    """On these puzzles, no usual rival of the method can pass for it."""


def most_steps(options: Options) -> int:
    """Give the most steps that a sheet asks a student to trace."""
    return MOST_HAND_STEPS if options.guided else HAND_STEPS[-1]


def farthest(goal: Board) -> int:
    """Give the greatest distance from this goal that can be asked for."""
    if goal.shape.cells <= MOST_LISTED_CELLS:
        return int(distances.Distances(goal).depths[-1])
    return _FARTHEST_ON_SIXTEEN if goal.shape.cells <= 16 else _FARTHEST_ON_MORE


def _steps_to_solve(puzzle: Puzzle, options: Options, heuristic: Heuristic) -> int | None:
    """Count the steps of the search, or give None if they are more than can be done by hand."""
    taking = options.algorithm_row.run(Search(puzzle, options, heuristic))
    for steps in range(most_steps(options) + 1):
        try:
            next(taking)
        except StopIteration as end:
            return steps if end.value else None
    return None


def _for_hand_tracing(goal: Board, options: Options) -> Work[list[Board]]:
    """List the boards near the goal whose searches are of a good length to trace by hand."""
    heuristic = yield from heuristic_for(options, goal)
    steps: dict[Board, int] = {}
    tried = barren_levels = 0
    for level in islice(levels_around(goal), 1, HAND_STEPS[-1] + 1):
        known = len(steps)
        for board in (Board(goal.shape, tiles) for tiles in level):
            if count := _steps_to_solve(Puzzle(board, goal), options, heuristic):
                steps[board] = count
            tried += 1
            yield Progress("Making boards", tried, "tried")
        barren_levels = barren_levels + 1 if len(steps) == known else 0
        if tried > _MOST_CANDIDATES // 2 or (steps and barren_levels == 2):
            break
    long_enough = [board for board, count in steps.items() if count >= HAND_STEPS[0]]
    return long_enough or list(steps) or [goal.slide(move) for move in goal.exits]


def _at_distance(goal: Board, distance: int) -> Work[list[Board]]:
    """List some boards whose shortest path has exactly this many moves."""
    random = Random(0)
    if goal.shape.cells <= MOST_LISTED_CELLS:
        boards = distances.Distances(goal)
        indices = boards.at_distance(distance)
        picked = random.sample(indices, min(len(indices), _MOST_CANDIDATES))
        return boards.boards(np.array(picked, int))
    found = []
    for board in dict.fromkeys(wander(goal, distance, random) for _ in range(_MOST_WALKS)):
        moves = (yield from reference_path(Puzzle(board, goal))).moves
        if moves is not None and len(moves) == distance:
            found.append(board)
        yield Progress("Making boards", len(found), "so far")
    return found


def _tells_apart(puzzle: Puzzle, options: Options) -> Work[bool]:
    """Say whether no usual rival of the method could pass for it on this puzzle."""
    task = yield from task_for(puzzle, options)
    for rival in rivals_of(options):
        if could_pass_for((yield from task_for(puzzle, rival)), task):
            return False
    return True


def _group(spec: ExerciseSpec, goal: Board) -> Work[tuple[list[Puzzle], bool]]:
    """List the suitable puzzles for one goal, and say whether they tell the method from its rivals."""
    if spec.distance is None:
        boards = yield from _for_hand_tracing(goal, spec.options)
    else:
        boards = (yield from _at_distance(goal, spec.distance)) if spec.distance <= farthest(goal) else []
    Random(0).shuffle(boards)
    puzzles = [Puzzle(board, goal) for board in boards]
    telling: list[Puzzle] = []
    for done, puzzle in enumerate(puzzles):
        if len(telling) == _MOST_IN_A_GROUP:
            break
        if (yield from _tells_apart(puzzle, spec.options)):
            telling.append(puzzle)
        yield Progress("Trying other methods on each board", done, "boards")
    return telling or puzzles[:_MOST_IN_A_GROUP], bool(telling)


def _of_like_length(groups: list[list[Puzzle]], options: Options) -> Work[list[list[Puzzle]]]:
    """Leave out the puzzles whose searches are very short, unless that would leave none."""
    kept = []
    for group in groups:
        heuristic = yield from heuristic_for(options, group[0].goal)
        steps = {puzzle: _steps_to_solve(puzzle, options, heuristic) or 0 for puzzle in group}
        kept.append([puzzle for puzzle in group if steps[puzzle] >= HAND_STEPS[0]])
    return [group for group in kept if group] or groups


def gather(spec: ExerciseSpec) -> Work[Suitable]:
    """Find the puzzles that meet a spec, from which `deal` then gives one to each seed."""
    goal, distance = spec.goal, spec.distance
    if distance is not None and distance > farthest(goal):
        raise InputError(
            f"The most moves that can be asked for with this goal is {farthest(goal)}.", "distance"
        )
    if distance is not None and distance > _NEAR and goal.shape.cells > MOST_LISTED_CELLS:
        return Suitable(spec, [])
    own, tells_apart = yield from _group(spec, goal)
    groups = [own]
    # Renumbering the tiles leaves the moves the same. Where they are few, the blank's place varies too.
    if len(own) < CLASS_SIZE and (not spec.options.guided or goal.shape.cells < _MOST_GOALS):
        for tile in [tile for tile in goal.tiles if tile][: _MOST_GOALS - 1]:
            group, tells = yield from _group(spec, goal.swap(0, tile))
            if group and (tells or not tells_apart):
                groups.append(group)
    if distance is None:
        groups = yield from _of_like_length(groups, spec.options)
    return Suitable(spec, groups, tells_apart)


def _renumbered(puzzle: Puzzle, number: int) -> Puzzle:
    """Make the same puzzle under another numbering of its tiles."""
    spare = list(range(1, puzzle.shape.cells))
    rank, tiles = 1 + number * _STRIDE % (factorial(len(spare)) - 1), [0]
    while spare:
        rank, index = divmod(rank, len(spare))
        tiles.append(spare.pop(index))
    table = bytes(tiles).ljust(256, b"\0")
    return Puzzle(*(Board(board.shape, board.tiles.translate(table)) for board in puzzle))


def _walked(spec: ExerciseSpec, distance: int, seed: int) -> Work[Puzzle]:
    """Make a seed's puzzle by a random walk, for boards that are too many to list."""
    random, goal = Random(seed), spec.goal
    for attempt in range(_TRIES):
        # A walk often ends nearer than its length, so longer ones are tried too, and cut short.
        board = wander(goal, distance + 2 * (attempt % 20), random)
        moves = (yield from reference_path(Puzzle(board, goal))).moves
        if moves is not None and len(moves) >= distance:
            puzzle = Puzzle(board.after(moves[: len(moves) - distance]), goal)
            if attempt >= _TRIES // 2 or (yield from _tells_apart(puzzle, spec.options)):
                return puzzle
    raise InputError("No board at that distance turned up. Try another seed.", "seed")


def _still_suits(puzzle: Puzzle, suitable: Suitable) -> Work[bool]:
    """Say whether a renumbered puzzle still suits. It may not, as when a move costs its tile."""
    options = suitable.spec.options
    heuristic = yield from heuristic_for(options, puzzle.goal)
    if suitable.spec.distance is None and not _steps_to_solve(puzzle, options, heuristic):
        return False
    return not suitable.tells_apart or (yield from _tells_apart(puzzle, options))


def _for_seed(suitable: Suitable, seed: int) -> Work[Puzzle]:
    """Give a seed one of the goal's own puzzles, or else any suitable one with its tiles renumbered."""
    spec, groups = suitable.spec, suitable.groups
    if not groups:
        puzzle = yield from _walked(spec, spec.distance or 0, seed)
        return _renumbered(puzzle, seed) if spec.vary_goal else puzzle
    own = groups[0]
    if not spec.vary_goal and (len(own) >= CLASS_SIZE or 1 <= seed <= len(own)):
        return own[(seed - 1) % len(own)]
    number, place = divmod(seed, len(groups))
    group = groups[place]
    for attempt in range(_TRIES):
        renumbering = number + attempt // len(group) * _STRIDE // 3
        puzzle = _renumbered(group[(number + attempt) % len(group)], renumbering)
        if (yield from _still_suits(puzzle, suitable)):
            return puzzle
    return own[(seed - 1) % len(own)]


def deal(suitable: Suitable, seeds: Sequence[int]) -> Work[list[Puzzle]]:
    """Give each seed its puzzle."""
    puzzles: list[Puzzle] = []
    for seed in seeds:
        puzzles.append((yield from _for_seed(suitable, seed)))
        yield Progress("Making boards", len(puzzles), total=len(seeds))
    return puzzles


def remarks(suitable: Suitable, seeds: Sequence[int], puzzles: list[Puzzle]) -> list[str]:
    """Say what whoever sets these puzzles should know, such as that some of them repeat."""
    spec, said = suitable.spec, []
    if not spec.vary_goal and any(puzzle.goal != spec.goal for puzzle in puzzles):
        count = plural(len(suitable.groups[0]), "board suits", "boards suit")
        said.append(f"Only {count} this goal, so the other seeds get goals of their own.")
    if len(set(puzzles)) < len(puzzles):
        advice = "Try a larger board." if said or spec.vary_goal else "Give each seed its own goal for more."
        different = plural(len(set(puzzles)), "different puzzle")
        said.append(f"Seeds {seeds[0]:,} to {seeds[-1]:,} give only {different}. {advice}")
    if not suitable.tells_apart:
        others = listed((rival.algorithm_row.label for rival in rivals_of(spec.options)), "or")
        own = spec.options.algorithm_row.label
        said.append(f"On boards like these, a trace of {others} can pass as {own}.")
    return said
