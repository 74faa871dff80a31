"""Finds the print statement that shows a search's steps.

Each print statement has its own words and layout. So every way of sorting the boards by their looks is tried,
and each is scored as a `StepReading`.
"""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from tilescope.puzzle.board import Puzzle, Shape, neighbours
from tilescope.reading.output.printed import Output, masked
from tilescope.reading.sightings import StepReading

OFFERED_PLACES = 3
_SAMPLE, _MOST_LOOKS, _MOST_PLACES = 300, 20, 6
"""These bound the work: the boards that are scored, those whose looks are tried, and the places kept."""
_RIVAL_SHARE = 0.8  # A place that scores this share of the best is left for the checker to decide on.
_ENOUGH_FAMILIES, _FAMILIES_A_STRAY = 3, 20  # Real steps can follow a sibling by chance, but not so steadily.
_NUMBERS = re.compile(r"[\d.\s-]*\d|\s")
_WORD = re.compile(r"[^\W\d_]+")


class Habits(NamedTuple):
    """These say what the work may do: begin again at the start, search from the goal, miscopy a board."""

    restarts: bool = False
    also_from_goal: bool = False
    miscopies: bool = False


class PrintPlace(NamedTuple):
    """This is a print statement that may show the steps, which are indexes into the output's boards."""

    steps: list[int]
    label: str
    """This is the text by which a person knows the statement."""
    is_rival: bool = False
    """A rival explains the boards nearly as well as the best place does."""


class _BoardGroup(NamedTuple):
    """A group is the boards that have one look, in one of the ways of telling boards apart."""

    way: int
    look: Hashable
    steps: tuple[int, ...]


def wording(text: str) -> str:
    """Strip a text of its numbers and spaces."""
    return _NUMBERS.sub("", text)


def label_above(output: Output, index: int) -> str:
    """Give the last line of text between this board and the one before, if there is any."""
    return next(reversed(output.texts(output.above(index))), "")


def _looks(output: Output, at: int) -> list[Hashable]:
    """List each way of telling this board from others by the text around it, the coarsest first."""
    board, above = output.boards[at], output.above(at)
    below = output.texts(output.above(at + 1)) or [""]
    around = [board.before.partition("\n")[0], board.after, below[0], *output.texts(above)]
    return _looks_amid(masked("\0".join(around)), len(above), board.first == board.last, board.position == 0)


@lru_cache(maxsize=256)
def _looks_amid(around: str, lines_above: int, *layout: bool) -> list[Hashable]:
    """Work out the looks from the masked texts around a board, which are joined by NUL."""
    in_front, behind, below, *above = around.split("\0")
    label = above[-1] if above else ""
    parts = [
        "",
        len(in_front) - len(in_front.lstrip()),
        tuple(_WORD.findall(in_front)[:1]),
        wording(in_front),
        tuple(_WORD.findall(label)[:1]),
        tuple(_WORD.findall(label)[-1:]),
        *map(wording, [label, "".join(above), behind, below]),
        lines_above,
    ]
    return [None, *((layout, part) for part in parts)]


def reading_of(output: Output, steps: Collection[int], boards: Iterable[int]) -> StepReading:
    """Read these boards of the output as sightings, supposing that `steps` are the steps."""
    reading = StepReading(place=True)
    for at in boards:
        reading.see(at, at in steps, output.boards[at].tiles)
    return reading


def _score(
    output: Output, steps: set[int], boards: list[int], puzzle: Puzzle, habits: Habits
) -> tuple[int, int, int]:
    """Score how well the boards are explained if these are the steps.

    Ties go to the reading that takes more boards, and then to the one that passes over more repeats.
    Those are no better evidence, because a tree search takes a board again too.
    """
    start, goal = puzzle.start.tiles, puzzle.goal.tiles
    # The goal may be printed anywhere, but at the very end it has to be explained.
    counted = [at for at in boards if at in steps or output.boards[at].tiles != goal or at == boards[-1]]
    reading = reading_of(output, steps, counted)
    roots = [goal] if habits.also_from_goal else []
    merit = reading.merit(lambda tiles: [*neighbours(tiles, puzzle.shape), *roots])
    printed, since_step, repeats = {start}, set[bytes](), 0
    for at in boards:
        tiles = output.boards[at].tiles
        if at in steps:
            since_step.clear()
        else:
            repeats += tiles in printed and tiles != start and tiles not in since_step
            since_step.add(tiles)
        printed.add(tiles)
    return merit, len({taking.board for taking in reading.takings}), repeats


def _is_listed(output: Output, at: int) -> bool:
    """Say whether this board shares its line with another."""
    return any(board.position for board in output.boards[at : at + 2])


def _are_from_lists(output: Output, steps: Sequence[int], start: int) -> bool:
    """Say whether the boards share their lines with other boards, and look unlike the start."""
    if not steps:
        return False
    first = output.boards[steps[0]]
    are_listed = all(_is_listed(output, at) for at in steps)
    is_like_start = not first.position and masked(first.before) == masked(output.boards[start].before)
    return are_listed and not is_like_start and not _is_listed(output, start)


def _label_of(output: Output, at: int) -> str:
    in_front = output.boards[at].before.partition("\n")[0].strip(" \t[(|")
    return in_front or label_above(output, at).strip() or "no label"


def _groups(
    looks: list[list[Hashable]], output: Output, puzzle: Puzzle, sample: Sequence[int]
) -> list[_BoardGroup]:
    """List the distinct groups that could be the steps. `looks` are those of the start, then the sample's."""
    groups, tried = [], set()
    for way, (of_start, *of_sample) in enumerate(zip(*looks, strict=True)):
        for look in dict.fromkeys([*of_sample[:_MOST_LOOKS], of_start]):
            steps = tuple([at for at, own in zip(sample, of_sample, strict=True) if own == look])
            if steps in tried:
                continue
            tried.add(steps)
            others = [output.boards[at].tiles for at in set(sample).difference(steps)]
            are_echoes = {*others} <= {puzzle.start.tiles, puzzle.goal.tiles}
            # Children or lists come with nearly every step. A few odd labels are only odd labels.
            if are_echoes or 2 * len(others) >= len(steps):
                groups.append(_BoardGroup(way, look, steps))
    return groups


def places_of_steps(
    output: Output, puzzle: Puzzle, habits: Habits, start: int, body: Sequence[int]
) -> list[PrintPlace]:
    """List the places that may hold the steps, the likeliest first. `body` is the boards after the start."""
    sample, looks = body[:_SAMPLE], cache(partial(_looks, output))
    groups = _groups([looks(at) for at in (start, *sample)], output, puzzle, sample)
    if len(groups) == 1:
        return [PrintPlace([start, *body], "")]
    scored = []
    for group in groups:
        score, *tie_breaks = _score(output, {start, *group.steps}, [start, *sample], puzzle, habits)
        if _are_from_lists(output, group.steps, start):
            score -= 2 * len(sample)  # Lists of the frontier can look like steps, so they come last.
        scored.append((score, tie_breaks, group))
    best, *rest = sorted(scored, key=lambda entry: entry[:2], reverse=True)[:_MOST_PLACES]
    places: list[PrintPlace] = []
    for rank, (score, _, group) in enumerate([best, *(entry for entry in rest if entry[0] > 0)]):
        if (is_rival := score >= _RIVAL_SHARE * best[0]) or rank < OFFERED_PLACES:
            steps = [at for at in body if group.look is None or looks(at)[group.way] == group.look]
            label = "" if len(steps) == len(body) else _label_of(output, next(iter(steps), start))
            # The steps' parents look like a search too, and go wrong a little later.
            places.append(PrintPlace([start, *steps], label, is_rival and "parent" not in label))
    return places


def are_only_children(boards: Iterable[bytes], start: bytes, shape: Shape) -> bool:
    """Say whether the boards come in whole families of siblings, yet not level by level as BFS takes them."""
    depths, families, strays = {start: 0}, 0, 0
    family: set[bytes] = set()
    for board in boards:
        if board in depths:
            continue
        parent = min(neighbours(board, shape), key=lambda other: depths.get(other, len(depths)))
        if parent not in depths:
            return False
        if board not in family:
            strays += bool(family)
            family = {child for child in neighbours(parent, shape) if child not in depths}
            families += len(family) > 1
        family.discard(board)
        depths[board] = depths[parent] + 1
    # BFS would have taken every child of the upper levels by now.
    deepest = max(depths.values())
    upper = (board for board, depth in depths.items() if depth < deepest - 1)
    skipped = {child for board in upper for child in neighbours(board, shape)} - depths.keys()
    return families >= _ENOUGH_FAMILIES and _FAMILIES_A_STRAY * strays <= families and len(skipped) >= 2


def run_past_goal(boards: Sequence[bytes], puzzle: Puzzle) -> bool:
    """Say whether these are exactly the boards that BFS has generated by the time that it takes the goal."""
    if (goal := puzzle.goal.tiles) not in boards[:-1]:
        return False
    expanded = {puzzle.start.tiles, *boards[: boards.index(goal)]}
    return {*boards} == expanded.union(*(neighbours(board, puzzle.shape) for board in expanded))
