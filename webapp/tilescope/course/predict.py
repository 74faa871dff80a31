"""The question "which node comes next?", and the marking of its answer."""

import re
from random import Random
from typing import NamedTuple

from tilescope.puzzle.board import Board
from tilescope.searches.options.options import Options
from tilescope.searches.values import shown
from tilescope.trace.base import Trace
from tilescope.trace.frame import Frame, FrameNode, Paging
from tilescope.trace.words import explain

_NEXT_UP, _OTHERS = 3, 5
_NUMBER = r"\d{1,9}(?:[.,]\d{1,12})?"
# "8", "f = 8", "2+6", "2 + 6 = 8" or "2 + 1.5*4 = 8".
_ANSWER = re.compile(
    rf"(?:f(?:\(n\))?=)?(?:g\+h=)?(?:({_NUMBER})\+(?:({_NUMBER})[*×·x])?({_NUMBER})(?:=({_NUMBER}))?|({_NUMBER}))"
)
_TWO_DECIMALS = 0.0101


class Guess(NamedTuple):
    child: FrameNode
    typed: str
    right: bool | None
    """None until answered."""
    working: str


class Question(NamedTuple):
    choices: list[FrameNode]
    """In an order that gives nothing away."""
    picked: FrameNode | None = None
    right: bool = False
    feedback: str = ""
    guesses: tuple[Guess, ...] = ()


def ask(trace: Trace, step: int, pick: Board | None, typed: list[str]) -> Question | None:
    """None after the last step."""
    coming = trace.frame(step + 1)
    if step >= trace.steps or coming.node is None:
        return None
    random, waiting = Random(step), trace.frame(step, Paging(length=200)).frontier.items or [coming.node]
    later = waiting[_NEXT_UP:]
    choices = waiting[:_NEXT_UP] + random.sample(later, min(_OTHERS, len(later)))
    if all(node.board != coming.node.board for node in choices):
        choices[0] = coming.node  # Stale entries stood in front of it.
    choices = list({node.board: node for node in reversed(choices)}.values())
    random.shuffle(choices)
    picked = next((node for node in waiting if node.board == pick), None)
    if picked is None:
        return Question(choices, feedback="That board is not on the frontier." if pick else "")
    right, feedback = _mark(trace, coming, coming.node, picked)
    children = trace.offspring(picked) if right and picked.board != trace.puzzle.goal else []
    answers = [*typed, *[""] * len(children)]
    guesses = tuple(
        _guess(child, answer, trace.options) for child, answer in zip(children, answers, strict=False)
    )
    return Question(choices, picked, right, feedback, guesses)


def _mark(trace: Trace, coming: Frame, taken: FrameNode, picked: FrameNode) -> tuple[bool, str]:
    options = trace.options
    if picked.board == taken.board:
        return True, f"Right. {explain.reason(coming, taken, options)}."
    if (
        options.duplicate_rule == "visited"
        and trace.locate(picked.board, coming.step - 1).standing != "frontier"
    ):
        return False, "No. That board has been taken already, so its entry is stale and will be skipped."
    if options.discipline.takes_lowest_f:
        lowest = f"{options.measure}, {shown(taken.f)}"
        if picked.f == taken.f:
            return True, f"Right: it ties for the lowest {lowest}. This run breaks the tie another way."
        return (
            False,
            f"Not yet. Yours has {explain.score(picked, options)}, but a node waits with a lower {lowest}.",
        )
    if (picked.depth, picked.side) == (taken.depth, taken.side) and not options.heeds("ties"):
        return False, f"Not yet. Another at that depth goes first: the order of children is {options.order}."
    label, rule = options.algorithm_row.label, options.algorithm_row.help
    return False, f"Not yet. {label}: {rule[0].lower()}{rule[1:]}"


def _guess(child: FrameNode, typed: str, options: Options) -> Guess:
    typed = typed.strip()
    return Guess(child, typed, _is_right(child, typed) if typed else None, explain.score(child, options))


def _is_right(child: FrameNode, typed: str) -> bool:
    """A sum must be right as a whole, and so must its result if one is given."""
    answer = _ANSWER.fullmatch("".join(typed.lower().split()))
    if not answer:
        return False
    g, weight, h, result, alone = (
        float(part.replace(",", ".")) if part else None for part in answer.groups()
    )
    totals = [total for total in (result, alone) if total is not None]
    if g is not None and h is not None:
        totals.append(g + (weight or 1) * h)
    allowance = _TWO_DECIMALS * (weight or 1) if isinstance(child.h, float) else 1e-9
    return g in (None, child.g) and all(abs(total - child.f) <= allowance for total in totals)
