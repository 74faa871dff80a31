"""What the checker found, as facts and in words."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from tilescope.checker.diagnosis import Diagnosis
from tilescope.checker.following.versions import Version
from tilescope.checker.output import OutputReading, is_walk
from tilescope.checker.slips import Slip
from tilescope.puzzle.board import Board, Puzzle
from tilescope.searches.options.options import Options
from tilescope.wording import listed, plural

Verdict = Literal["same", "convention", "tie-break", "mistake", "unjudged"]
_TELLING_STEPS = 4


@dataclass(frozen=True)
class ExpansionsReport:
    puzzle: Puzzle
    options: Options
    """The chosen run."""
    reading: OutputReading
    verdict: Verdict
    complete: bool
    first_difference: int | None
    """From the chosen run."""
    chosen_takes: Board | None
    """At that step; None if the chosen run has ended by then."""
    matching: list[Options]
    """The runs that take the same boards, the nearest to the chosen one first."""
    version: Version
    """The one that follows the trace furthest."""
    slip: Slip | None
    diagnosis: Diagnosis
    leaves_the_queue: int | None = None
    """The first step of a breadth-first trace that keeps to the levels, but not to a queue's order."""

    @property
    def boards(self) -> list[Board]:
        return [step.board for step in self.reading.steps]

    @property
    def right(self) -> bool:
        return self.verdict in ("same", "convention", "tie-break")

    @property
    def first_mistake(self) -> int | None:
        return self.slip.step if self.slip else None

    @property
    def figures_checked(self) -> list[str]:
        printed = {name for step in self.reading.steps for name in step.figures}
        return [name for name in "ghf" if name in printed and (name != "h" or self.options.informed)]

    @property
    def solution_moves(self) -> str | None:
        """If the boards seem to be a path between the start and the goal and no trace, its moves."""
        if self.verdict in ("same", "convention") or (self.slip and self.slip.wrong_figure):
            return None
        boards = self.boards
        path = boards if boards[0] == self.puzzle.start else boards[::-1]
        if (path[0], path[-1]) != self.puzzle or len(set(path)) < len(path) or not is_walk(path):
            return None
        return "".join(board.move_to(following) or "" for board, following in pairwise(path))

    @property
    def headline(self) -> str:
        title = self.options.title
        if self.slip:
            return f"Step {self.slip.step:,} is a mistake for {title}: {self.slip.reason}."
        if self.verdict == "unjudged":
            return f"No convention of {title} gives this trace, but there is no rule to judge its choices by."
        opening = "Right" if self.complete else "Right so far"
        if self.verdict == "same":
            steps = len(self.reading.steps)
            matched = "the first step matches" if steps == 1 else f"all {steps:,} steps match"
            return f"{opening}: {matched} {self.options.label}."
        if self.verdict == "convention":
            rules = self.matching[0].conventions
            return f"{opening}: this is {title} with {listed(rules) if rules else 'the usual conventions'}."
        return f"{opening}: {title} allows every step, though no fixed convention gives them all."

    @property
    def remarks(self) -> list[str]:
        """What follows the headline, a sentence each."""
        if self.slip:
            return self._likely_causes()
        if self.verdict == "unjudged":
            return [f"It first differs from the chosen run at step {self.first_difference:,}."]
        said = self._peculiarities() if self.verdict == "tie-break" else []
        if not self.complete:
            said.append(f"The trace stops after {plural(len(self.boards), 'step')}, before the search ends.")
        return said

    def _peculiarities(self) -> list[str]:
        said = [f"It {self.version.words}."] if self.version.words else []
        if self.leaves_the_queue:
            said.append(
                f"It goes level by level, but a queue would not take step {self.leaves_the_queue:,} then."
            )
        if self.matching:
            said.append("A program that ignores a cheaper path prints the same here, and can fail elsewhere.")
        if self.solution_moves is not None:
            said.append("These boards are also a solution path: if more were expanded, list those too.")
        return said

    def _likely_causes(self) -> list[str]:
        bug, fits, habit = self.diagnosis.bug, self.diagnosis.fits, self.diagnosis.habit
        said = []
        if (moves := self.solution_moves) is not None:
            said.append(f"These boards form a solution path of {plural(len(moves), 'move')}.")
            said.append("A trace lists every board that is expanded, including those off the path.")
        if fits and fits.title != self.options.title:
            said.append(
                f"{'As a trace, they' if said else 'The whole trace'} would be right for {fits.title}."
            )
        if bug:
            said.append(f"The likely bug is that {bug}." if self._says_enough else f"Perhaps {bug}.")
        if habit:
            said.append(f"If your program {habit}, that alone would explain it.")
        return said

    @property
    def _says_enough(self) -> bool:
        """A trace that ends soon after its mistake fits some other method by chance."""
        steps_after = len(self.reading.steps) - (self.first_mistake or 0)
        return steps_after >= _TELLING_STEPS or bool(self.slip and self.slip.wrong_figure)

    @property
    def message(self) -> str:
        return " ".join([self.headline, *self.remarks])

    @property
    def difference_reason(self) -> str | None:
        if self.first_difference is None:
            return None
        if self.slip and self.slip.step == self.first_difference and not self.slip.wrong_figure:
            return self.slip.reason
        return (
            f"the chosen run takes {self.chosen_takes}" if self.chosen_takes else "the chosen run has ended"
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "complete": self.complete,
            "steps": len(self.reading.steps),
            "first_mistake": self.first_mistake,
            "line": self.slip and self.slip.line,
            "message": self.message,
            "likely_bug": self.diagnosis.bug,
            "solution_path": self.solution_moves is not None,
            "first_difference": self.first_difference,
            "reason": self.difference_reason,
            "matching": [options.values() for options in self.matching],
        }

    def as_text(self, steps: int | None = None) -> str:
        """The steps alone, in a short form that reads back the same."""
        return "\n".join(
            " ".join([str(step.board), *(f"{name}={figure.text}" for name, figure in step.figures.items())])
            for step in self.reading.steps[:steps]
        )
