"""Describes somebody's work as it was seen, whether it was printed, watched or handed in.

An account holds only what was seen. What was not seen is absent, and is never filled in.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tilescope.checker.following.steps import ListedStep
from tilescope.puzzle.board import Puzzle
from tilescope.reading.output.claims import Said


class Account(NamedTuple):
    puzzle: Puzzle
    steps: list[ListedStep]
    """These are the boards that the search expands, each with its figures and its children."""
    said: Said = Said()
    """This is the answer that the work gives."""
    path: Sequence[ListedStep] = ()
    """These are the boards of that answer, if it is drawn."""
    error: str | None = None
    """This is the error with which the program ended, or why it was stopped."""
    is_path: bool = False
    """The steps lead straight to the goal, so they may be a solution and no trace."""
    is_whole: bool = False
    """The search was watched until it stopped of itself, so no step is left out."""
    shows_children: bool = False
    """Every child that it makes is seen. A printed trace may leave some out."""
    notes: Sequence[str] = ()
    was_stopped: bool = False
    """The `error` is a limit that we set, and none of the program's own."""
