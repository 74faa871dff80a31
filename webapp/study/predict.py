"""The question "which node comes next?", and the marking of its answer."""

import re
from random import Random
from typing import NamedTuple

from webapp.puzzle.board import Board
from webapp.trace.base import Trace
from webapp.trace.explain import score, why_taken
from webapp.trace.frame import Frame, Node, Paging

_NEXT_UP, _OTHERS = 3, 5


class Guess(NamedTuple):
    child: Node
    typed: str
    right: bool | None
    """None until answered."""
    working: str


class Question(NamedTuple):
    choices: list[Node]
    """In an order that gives nothing away."""
    picked: Node | None = None
    right: bool = False
    feedback: str = ""
    guesses: tuple[Guess, ...] = ()


def ask(trace: Trace, step: int, pick: Board | None, typed: list[str]) -> Question | None:
    """None after the last step."""
    coming = trace.frame(step + 1)
    if step >= trace.steps or coming.node is None:
        return None
    random, waiting = Random(step), trace.frame(step, Paging(length=200)).frontier.items
    choices = waiting[:_NEXT_UP] + random.sample(
        waiting[_NEXT_UP:], min(_OTHERS, max(len(waiting) - _NEXT_UP, 0))
    )
    choices = choices or [coming.node]
    picked = next((node for node in waiting or choices if node.board == pick), None)
    random.shuffle(choices)
    if picked is None:
        return Question(choices, feedback="That board is not on the frontier." if pick else "")
    right, feedback = _mark(trace, coming, coming.node, picked)
    children = trace.offspring(picked) if right and picked.board != trace.puzzle.goal else []
    answers = [*typed, *[""] * len(children)]
    guesses = tuple(_guess(trace, child, answer) for child, answer in zip(children, answers, strict=False))
    return Question(choices, picked, right, feedback, guesses)


def _mark(trace: Trace, coming: Frame, taken: Node, picked: Node) -> tuple[bool, str]:
    options = trace.options
    if picked.board == taken.board:
        return True, f"Right. {why_taken(coming, options)}"
    if options.algorithm == "dfs" or options.kind.deepening:
        if picked.g == taken.g:
            return (
                True,
                f"Right: it ties with its sibling. This run makes children in the order {options.order}.",
            )
        return (
            False,
            f"Not yet. The deepest node goes first, at depth {taken.g}; yours is at {picked.g}.",
        )
    measure = "f" if options.informed else "depth"
    if picked.f == taken.f:
        return (
            True,
            f"Right: it ties for the lowest {measure}, {taken.f}. This run breaks the tie another way.",
        )
    return (
        False,
        f"Not yet. Yours has {score(picked, options)}, but a node with {measure} {taken.f} is waiting.",
    )


def _guess(trace: Trace, child: Node, typed: str) -> Guess:
    typed = typed.strip()
    right = bool(re.fullmatch(r"\d{1,9}(\.\d{1,9})?", typed)) and float(typed) == child.f
    return Guess(child, typed, right if typed else None, score(child, trace.options))
