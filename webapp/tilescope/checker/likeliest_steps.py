"""Chooses among the ways to read an output's steps, by how far the method follows each."""

from collections.abc import Sequence

from tilescope.checker.following.follow import furthest
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import Task
from tilescope.checker.following.versions import correct_versions
from tilescope.reading.output.output import OutputReading
from tilescope.reading.output.places import OFFERED_PLACES, PrintPlace
from tilescope.work import Work

_OPENING_STEPS = 50  # Following is slow, so places are compared only on their first steps.


def _followed(task: Task, reading: OutputReading, steps: Sequence[int]) -> Work[int]:
    """Count how many of these boards, from the first on, a correct program could take."""
    versions = correct_versions(task.options)
    opening = [ListedStep(task.board(reading.output.boards[at].tiles)) for at in steps]
    followed = yield from furthest(task, versions, opening)
    if followed.steps == len(opening) or not followed.follower.version.unusual:
        return followed.steps
    # An unusual habit is no evidence unless it explains everything.
    return (yield from furthest(task, [one for one in versions if not one.unusual], opening)).steps


def _with_repeated_start(task: Task, reading: OutputReading, place: PrintPlace) -> Work[PrintPlace]:
    """Count echoes of the start as steps where that fits, since an iteration may hold only the start."""
    if not (task.options.discipline.deepens and reading.echoes):
        return place
    best, furthest_steps = place, 0
    for count in range(min(len(reading.echoes), _OPENING_STEPS), -1, -1):
        steps = [*reading.echoes[len(reading.echoes) - count :], *place.steps]
        followed = (yield from _followed(task, reading, steps[: count + _OPENING_STEPS])) - count
        if followed > furthest_steps:
            best, furthest_steps = place._replace(steps=steps), followed
    return best


def _covered(task: Task, reading: OutputReading, place: PrintPlace) -> set[bytes]:
    """Collect the boards of a place. The goal counts if a step makes it, as it is often printed apart."""
    boards = {reading.output.boards[at].tiles for at in place.steps}
    makes_goal = any(parent.tiles in boards for parent in task.children(task.goal))
    return boards | {task.goal} if makes_goal else boards


def _likeliest(task: Task, reading: OutputReading, places: list[PrintPlace]) -> Work[PrintPlace]:
    """Choose the first place, unless a rival is followed further down the text, or as far in fewer steps."""
    likeliest, rivals = places[0], [place for place in places[1:] if place.is_rival]
    opening, boards = likeliest.steps[:_OPENING_STEPS], reading.output.boards
    if not rivals or (followed := (yield from _followed(task, reading, opening))) == len(opening):
        return likeliest
    # A rival that leaves out one of these boards might only be leaving out the mistake.
    needed = {boards[at].tiles for at in opening[: followed + 1]}
    best = opening[followed], -followed
    for rival in (one for one in rivals if needed <= _covered(task, reading, one)):
        followed = yield from _followed(task, reading, rival.steps[:_OPENING_STEPS])
        fails_at = rival.steps[followed] if followed < len(rival.steps) else len(boards)
        if (fails_at, -followed) > best:
            likeliest, best = rival, (fails_at, -followed)
    return likeliest


def with_likeliest_first(task: Task, reading: OutputReading) -> Work[OutputReading]:
    """Put first the place that most likely holds the steps, and keep one place for each label."""
    places = []
    for place in reading.places:
        places.append((yield from _with_repeated_start(task, reading, place)))
    by_label: dict[str, PrintPlace] = {}
    for place in ((yield from _likeliest(task, reading, places)), *places):
        by_label.setdefault(place.label, place)
    return reading._replace(places=[*by_label.values()][:OFFERED_PLACES])
