"""Runs the game Predict: asks which node comes next and what its children's f are, and marks the answers."""

import re
from collections.abc import Sequence
from itertools import chain, repeat
from math import prod
from random import Random
from typing import NamedTuple

from tilescope.checker.conventions import follower_with, version_of
from tilescope.checker.following.follow import follow, follower_of, has_known_rule
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.task import task_for
from tilescope.course.hand_in import NUMBER
from tilescope.puzzle.board import Board
from tilescope.searches.options.options import Options
from tilescope.trace.base import Trace
from tilescope.trace.frame import FrameNode, Paging
from tilescope.trace.words import explain
from tilescope.work import Work

_NEXT_UP, _OTHERS, _POOL = 3, 5, 200
"""The choices are the first few nodes of the frontier, and some others from a pool of its first nodes."""
_NAMES = re.compile(r"^(f(\(n\))?=)?([gh]\+[gh]=)?")  # Such as "f(n)=g+h=".
_G_OR_H = re.compile(r"(?<![+\w])(?<!\+ )([gh])(?:\(n\))? ?= ?(\d{1,9}(?:[.,]\d{1,12})?)[,;]?")
_TWO_DECIMALS = 0.0101  # A number that is cut off after two decimals is wrong by up to 0.01.


class Guess(NamedTuple):
    """A guess is what the student gives as the f of one child."""

    child: FrameNode
    typed: str
    right: bool | None
    """This is None until the student has typed an answer."""
    working: str
    """This shows how the f is worked out."""


class Question(NamedTuple):
    choices: list[FrameNode]
    """These are shuffled, so that their order gives nothing away."""
    picked: FrameNode | None = None
    right: bool = False
    feedback: str = ""
    guesses: tuple[Guess, ...] = ()


def _waiting(trace: Trace, step: int) -> list[FrameNode]:
    frame = trace.frame(step, Paging(length=_POOL))
    if frame.children and trace.options.discipline.keeps_one_child:
        return [child.node for child in frame.children]
    return frame.frontier.items


def ask(trace: Trace, step: int) -> Question | None:
    """Make the question about the step after this one, or return None if this is the last."""
    coming = trace.frame(step + 1)
    if step >= trace.steps or coming.node is None:
        return None
    random, waiting = Random(step), _waiting(trace, step) or [coming.node]
    later = waiting[_NEXT_UP:]
    choices = waiting[:_NEXT_UP] + random.sample(later, min(_OTHERS, len(later)))
    if all(node.board != coming.node.board for node in choices):
        choices[0] = coming.node  # Stale entries stood in front of it.
    choices = list({node.board: node for node in reversed(choices)}.values())
    random.shuffle(choices)
    return Question(choices)


def _objection(trace: Trace, step: int, tiles: bytes) -> Work[str | None]:
    """Say why this board may not be taken after this step, or return None if it may.

    Ties are free. A queue or a stack has no ties, since the order of children is given.
    """
    options = trace.options
    if not has_known_rule(options):
        return "the search expands another board"
    task, version = (yield from task_for(trace.puzzle, options)), version_of(options)
    takes_in_order = options.discipline.takes_oldest or options.discipline.takes_newest
    follower = follower_with(task, version, "fifo") if takes_in_order else follower_of(task, version)
    taken = [ListedStep(task.board(row.tobytes())) for row in trace.taken_tiles(1, step)] if step else []
    follower = (yield from follow(follower, taken)).follower
    nodes = follower.allowed(tiles)
    if nodes and takes_in_order and options.order not in follower.orders_taking(nodes[0]):
        return f"another child of the same node goes first, as the order of children is {options.order}"
    if nodes:
        return None
    if options.discipline.takes_oldest and any(node.tiles == tiles for node in follower.waiting()):
        return "an older node is waiting, and a queue gives the oldest"
    return follower.objection(tiles) or "your board was expanded already, so its entry will be skipped"


def mark(trace: Trace, step: int, question: Question, pick: Board) -> Work[Question]:
    """Say whether the board that was picked may come after this step, and why."""
    coming = trace.frame(step + 1)
    assert coming.node
    picked = next((node for node in [*question.choices, *_waiting(trace, step)] if node.board == pick), None)
    if picked is None:
        return question._replace(feedback="That board is not on the frontier.")
    if pick == coming.node.board:
        reason = explain.reason(coming, coming.node, trace.options)
        return question._replace(picked=picked, right=True, feedback=f"Right. {reason}.")
    objection = yield from _objection(trace, step, pick.tiles)
    allowed = "Right: the method allows it. This run chooses another."
    feedback = f"Not yet: {objection}." if objection else allowed
    return question._replace(picked=picked, right=not objection, feedback=feedback)


def with_guesses(trace: Trace, question: Question, typed: Sequence[str]) -> Question:
    """Once a right node is picked, ask for the f of each of its children, and mark those `typed`."""
    if not (question.picked and question.right) or question.picked.board == trace.puzzle.goal:
        return question
    answers = zip(trace.offspring(question.picked), chain(typed, repeat("")), strict=False)
    return question._replace(guesses=tuple(_guess(child, text, trace.options) for child, text in answers))


def _guess(child: FrameNode, typed: str, options: Options) -> Guess:
    typed = typed.strip()
    return Guess(child, typed, _is_right(child, typed) if typed else None, explain.score(child, options))


def _is_right(child: FrameNode, typed: str) -> bool:
    """Mark an f, or the figures as a sheet has them, such as "g=2 h=8 f=10"."""
    typed = typed.lower()
    for name, value in _G_OR_H.findall(typed):
        if abs(float(value.replace(",", ".")) - (getattr(child, name) or 0)) > _TWO_DECIMALS:
            return False
    return _is_right_f(child, _G_OR_H.sub("", typed).strip(" ,;"))


def _is_right_f(child: FrameNode, typed: str) -> bool:
    """Mark an answer such as "8", "f = 8" or "2 + 1.5*4 = 8". Each side must be f, and a sum must hold g."""
    for side in _NAMES.sub("", "".join(typed.replace(",", ".").split())).split("="):
        products = [re.split("[*×·x]", term) for term in side.split("+")]
        if len(products) > 2 or not all(map(NUMBER.fullmatch, chain(*products))):
            return False
        terms = [prod(map(float, factors)) for factors in products]
        # A real h is written with two decimals, and its weight multiplies what that leaves out.
        weight = max((child.f - child.g) / child.h, 1) if child.h else 1
        allowance = _TWO_DECIMALS * weight if isinstance(child.h, float) else 1e-9
        if abs(sum(terms) - child.f) > allowance or (len(terms) == 2 and child.g not in terms):
            return False
    return True
