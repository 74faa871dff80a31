"""Small 8-puzzle programs, like those of students, are composed from a seed, with one bug or none."""

import ast
import random
from functools import cache
from typing import NamedTuple

from tests.programs.composed.choices import STEPS, board_gaps, choose, choose_names, literal, search_gaps
from tests.programs.composed.running import run
from tests.programs.composed.writing import BUGS, can_have, write

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
DISTANCES = [0, 1, 2, *range(15), *range(5, 11)]
MOST_EXPANSIONS = 2500
FEW_EXPANSIONS = 400


class Composed(NamedTuple):
    """This is a program and the truth about it. An unsolvable start has no distance."""

    source: str
    start: str
    distance: int | None
    algorithm: str
    heuristic: str | None
    prints_steps: bool
    bug: str | None
    bug_line: int | None
    bug_function: str | None
    choices: str
    twin: str  # This is the source without the bug.
    expander: str  # This is the name of the function that makes a board's children.


@cache
def boards_at(distance):
    """Return every board that is exactly this many moves from the goal."""
    if distance <= 0:
        return [GOAL] if distance == 0 else []
    found = set()
    for board in boards_at(distance - 1):
        row, column = divmod(board.index(0), 3)
        for down, right in STEPS:
            if 0 <= row + down < 3 and 0 <= column + right < 3:
                moved = board[(row + down) * 3 + column + right]
                found.add(tuple({0: moved, moved: 0}.get(tile, tile) for tile in board))
    return sorted(found - set(boards_at(distance - 2)))


def place_of_bug(source, twin):
    """Return the one line in which the sources differ, and the name of the function that holds it."""
    pairs = zip(source.splitlines(), twin.splitlines(), strict=True)
    (line,) = (number for number, (wrong, right) in enumerate(pairs, 1) if wrong != right)
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return line, next((one.name for one in functions if one.lineno <= line <= one.end_lineno), "<module>")


def compose(seed: int, buggy: bool) -> Composed:
    """Return the program of this seed, with a start on which both it and its twin soon end."""
    rng = random.Random(f"{seed} {buggy}")
    bug = BUGS[seed % len(BUGS)] if buggy else None
    words = choose(rng)
    while bug and not can_have(bug, words):
        words = choose(rng)
    if bug == "stack_for_queue":
        words.add("capped")
    # These are slow at each step, or would recurse too deeply.
    costly = words & {"scan", "sorted", "min", "numpy"} or bug in ("no_g", "stack_for_queue")
    limit = FEW_EXPANSIONS if costly else MOST_EXPANSIONS
    names, gaps = choose_names(rng, words), board_gaps(rng, words)
    gaps |= search_gaps(words, gaps) | {"goal": literal(GOAL, words), "cap": limit}
    # A cheaper path to a waiting board turns up only in a long search.
    distance = 14 if bug == "cheaper_path_ignored" else rng.choice(DISTANCES)
    unsolvable = not buggy and "parity" in words and rng.random() < 0.15
    expander = names["neighbours"]
    while True:
        tiles = rng.choice(boards_at(distance))
        if unsolvable:
            tiles = tuple({1: 2, 2: 1}.get(tile, tile) for tile in tiles)
        gaps["start"] = literal(tiles, words)
        source, twin = write(words, gaps, names, bug), write(words, gaps, names, None)
        ends = len(run(twin, expander, limit).expansions) < limit
        if ends and (not bug or run(source, expander, limit).error != "TooLong"):
            break
        distance -= 1
    line, function = place_of_bug(source, twin) if bug else (None, None)
    return Composed(
        source=source,
        start="/".join(",".join(map(str, tiles[at : at + 3])) for at in (0, 3, 6)),
        distance=None if unsolvable else distance,
        algorithm=(words & {"astar", "greedy", "bfs", "idastar", "iddfs"}).pop(),
        heuristic=min(words & {"manhattan", "misplaced"}, default=None),
        prints_steps="steps" in words,
        bug=bug,
        bug_line=line,
        bug_function=function,
        choices=f"seed {seed}, {bug or 'right'}: {' '.join(sorted(words))}",
        twin=twin,
        expander=expander,
    )


def shows(composed: Composed) -> bool:
    """Say whether the bug changes the output, the order of expansions or the children on this start."""
    wrong, right = (run(one, composed.expander, MOST_EXPANSIONS) for one in (composed.source, composed.twin))
    return wrong != right
