"""Holds what the judge found of each part of a piece of work, and puts it into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from tilescope.checker.account import Account
from tilescope.checker.answer import AnswerFinding, Ruling
from tilescope.checker.common_bugs import HiddenBug
from tilescope.checker.diagnosis import Diagnosis
from tilescope.checker.following.steps import ListedStep
from tilescope.checker.following.versions import BEST, Version
from tilescope.checker.slips import Slip
from tilescope.checker.solutions import SolutionReport
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.values import shown
from tilescope.wording import listed, plural
from tilescope.work import finish

Verdict = Literal["same", "convention", "tie-break", "mistake", "unjudged"]
_ENOUGH_STEPS_AFTER_SLIP = 4


@dataclass(frozen=True)
class Findings:
    account: Account
    options: Options
    """These give the chosen run: the method that was set, under the conventions that were given."""
    verdict: Verdict = "unjudged"
    complete: bool = False
    first_difference: int | None = None
    """This is the first step at which the trace differs from the chosen run."""
    chosen_takes: Board | None = None
    """The chosen run takes this board at that step, or None if it has ended by then."""
    matching: list[Options] = field(default_factory=list)
    """These runs take the same boards as the trace. The nearest to the chosen run comes first."""
    version: Version = BEST
    """This correct version of the method follows the trace furthest."""
    slip: Slip | None = None
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    leaves_the_queue: int | None = None
    """At this step a breadth-first trace keeps to the levels, but first leaves a queue's order."""
    answer: AnswerFinding = field(default_factory=AnswerFinding)
    hidden_bugs: Sequence[HiddenBug] = ()
    notes: Sequence[str] = ()

    @property
    def puzzle(self) -> Puzzle:
        return self.account.puzzle

    @property
    def steps(self) -> list[ListedStep]:
        return self.account.steps

    @property
    def solution(self) -> SolutionReport | None:
        return self.answer.solution

    @property
    def crash(self) -> str | None:
        return self.account.error

    @property
    def parts(self) -> dict[str, Ruling]:
        """Say of each of the work's four parts that it is right, wrong or unchecked."""
        steps: Ruling = "right" if self.has_right_steps else "unchecked"
        figures: Ruling = "right" if self.has_right_steps and self.figures_checked else "unchecked"
        if self.slip and self.slip.kind == "figure":
            figures = "wrong"
        elif self.slip:
            steps = "wrong"
        ending: Ruling = "right" if self.complete and not self.slip else "unchecked"
        if self.crash or self.gives_up:
            ending = "wrong"
        return {"steps": steps, "figures": figures, "answer": self.answer.ruling, "ending": ending}

    @property
    def has_right_steps(self) -> bool:
        is_only_path = self.account.is_path and not self.complete and not self.crash
        is_judged = self.right or (self.verdict == "mistake" and not is_only_path)
        return bool(self.steps) and not self.slip and is_judged

    @property
    def is_stuck(self) -> bool:
        """Say whether the method may end without a solution, and this search rightly has."""
        method = self.options
        may_fail = method.discipline.keeps_one_child or method.heeds("depth") or method.heeds("width")
        if not (may_fail and self.has_right_steps and self.complete):
            return False
        last = self.steps[-1].board
        return last != self.puzzle.goal and not last.move_to(self.puzzle.goal)

    @property
    def gives_up(self) -> bool:
        """Say whether a search that was watched to its end stops where its method would go on."""
        return self.account.is_whole and self.has_right_steps and not self.complete and solvable(self.puzzle)

    @property
    def boards(self) -> list[Board]:
        return [step.board for step in self.steps]

    @property
    def right(self) -> bool:
        return self.verdict in ("same", "convention", "tie-break")

    @property
    def first_mistake(self) -> int | None:
        return self.slip.step if self.slip else None

    @cached_property
    def figures_checked(self) -> list[str]:
        """Name those of g, h and f that the work gives and the method has."""
        given = {name for step in self.steps for name in step.figures}
        for child in self.steps[0].children.values() if self.steps else ():
            given.update(child.figures)
        return [name for name in "ghf" if name in given and (name != "h" or self.options.informed)]

    @property
    def headline(self) -> str:
        title = self.options.title
        if self.slip:
            return f"Step {self.slip.step:,} is a mistake for {title}: {self.slip.reason}."
        if self.answer.ruling == "wrong":
            return f"The answer is wrong for {title}. {self.answer.sentences[0]}"
        if self.crash:
            return self._ends_in_error
        if self.gives_up:
            return f"The search stops after {plural(len(self.steps), 'step')}, where {title} would go on."
        if self.solution and self.account.is_path and not self.right:
            return f"This is a solution path, and no trace. {self.solution.sentences()[0]}"
        if not self.steps:
            return " ".join(["No steps are seen.", *self.answer.sentences[:1]])
        if self.verdict == "unjudged":
            return f"No convention of {title} gives this trace, but there is no rule to judge its choices by."
        opening = "Right" if self.complete else "Right so far"
        if self.verdict == "same":
            steps = len(self.steps)
            matched = "the first step matches" if steps == 1 else f"all {steps:,} steps match"
            return f"{opening}: {matched} {self.options.label}."
        if self.verdict == "convention":
            rules = self.matching[0].conventions
            return f"{opening}: this is {title} with {listed(rules) if rules else 'the usual conventions'}."
        return f"{opening}: {title} allows every step, though no fixed convention gives them all."

    @property
    def _ends_in_error(self) -> str:
        error, steps = (self.crash or "").removesuffix("."), plural(len(self.steps), "step")
        if self.account.was_stopped:
            return f"The program has not ended after {steps}. {error}."
        return f"The program ends in an error after {steps}: {error}."

    @property
    def remarks(self) -> list[str]:
        """Give the sentences that follow the headline."""
        said = self.likely_causes if self.slip else self._remarks_without_slip()
        if (unchecked := self._unchecked()) and not self.slip:
            said.append(f"Not checked: its {listed(unchecked)}.")
        return [*said, *self.notes]

    def _remarks_without_slip(self) -> list[str]:
        if self.answer.ruling == "wrong":
            said = list(self.answer.sentences[1:])
            return [*said, "Its steps are right."] if self.has_right_steps else said
        if self.account.is_path and not self.right:
            return ["A trace lists every board that is expanded, including those off the path."]
        if self.verdict == "unjudged":
            differs = f"It first differs from the chosen run at step {self.first_difference or 0:,}."
            return [differs] if self.first_difference else []
        said = self._peculiarities() if self.verdict == "tie-break" else []
        if self.crash or self.gives_up:
            said.append("Its steps are right until then.")
        elif not self.complete:
            said.append(f"The trace stops after {plural(len(self.steps), 'step')}, before the search ends.")
        said += self.answer.sentences
        hidden = [f"{clause} (try {start})" if start else clause for clause, start in self.hidden_bugs]
        if hidden:
            said.append(f"This board does not test whether {', or whether '.join(hidden)}.")
        return said

    def _unchecked(self) -> list[str]:
        """Name the parts that are unchecked, with each of the method's figures by itself."""
        parts, figures = self.parts, "g"
        if self.options.guided:
            figures = "ghf" if self.options.g_weight else "h"
        checked = self.figures_checked if parts["figures"] == "right" else ()
        unchecked = {part for part, ruling in parts.items() if ruling == "unchecked"}
        unchecked.update(name for name in figures if name not in checked)
        return [name for name in ("steps", *figures, "answer", "ending") if name in unchecked]

    def _peculiarities(self) -> list[str]:
        """Say what is unusual in a right trace that no fixed conventions give."""
        said = [f"It {self.version.words}."] if self.version.words else []
        if self.leaves_the_queue:
            said.append(
                f"It goes level by level, but a queue would not give step {self.leaves_the_queue:,} then."
            )
        if self.matching and not self.hidden_bugs:
            said.append("A program that ignores a cheaper path prints the same here, and can fail elsewhere.")
        if self.account.is_path:
            said.append("These boards are also a solution path: if more were expanded, list those too.")
        return said

    @property
    def likely_causes(self) -> list[str]:
        bug, fits, habit = self.diagnosis.bug, self.diagnosis.fits, self.diagnosis.habit
        said = [self._ends_in_error] if self.crash else []
        if self.slip and self.slip.wrong_name == "h" and not self.account.shows_children:
            said += h_by_tiles(self.options, self.puzzle.goal, self.slip.child or self.slip.board)
        if fits and fits.title != self.options.title:
            said.append(f"The whole trace would be right for {fits.title}.")
        if bug:
            said.append(f"The likely bug is that {bug}." if self._is_bug_likely else f"Perhaps {bug}.")
        if habit:
            said.append(f"If your program {habit}, that alone would explain it.")
        return said

    @property
    def _is_bug_likely(self) -> bool:
        """Say whether the diagnosis is sound. A trace that ends soon after its slip fits by chance."""
        steps_after = len(self.steps) - (self.first_mistake or 0)
        shows_its_cause = self.slip is not None and self.slip.kind not in ("order", "priority")
        return steps_after >= _ENOUGH_STEPS_AFTER_SLIP or shows_its_cause

    @property
    def message(self) -> str:
        return " ".join([self.headline, *self.remarks])

    @property
    def difference_reason(self) -> str | None:
        """Say what happens at the first step that differs from the chosen run."""
        if self.first_difference is None:
            return None
        if self.slip and self.slip.step == self.first_difference and self.slip.kind == "order":
            return self.slip.reason
        if self.chosen_takes:
            return f"the chosen run expands {self.chosen_takes}"
        return "the chosen run has ended"

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "complete": self.complete,
            "steps": len(self.steps),
            "first_mistake": self.first_mistake,
            "line": self.slip and self.slip.line,
            "message": self.message,
            "likely_bug": self.diagnosis.bug,
            "solution_path": self.account.is_path,
            "first_difference": self.first_difference,
            "reason": self.difference_reason,
            "solution": self.solution and self.solution.as_json(),
            "error": self.crash,
            "parts": self.parts,
            "matching": [options.values() for options in self.matching],
        }

    def as_text(self, steps: int | None = None) -> str:
        """Write the steps alone, in a short form that reads back as the same steps."""
        return "\n".join(
            " ".join([str(step.board), *(f"{name}={figure.text}" for name, figure in step.figures.items())])
            for step in self.steps[:steps]
        )


def h_by_tiles(options: Options, goal: Board, board: Board) -> list[str]:
    """Work out a board's h in a sentence, if it is a sum over the tiles."""
    heuristic = finish(heuristic_for(options, goal))
    shares = zip(board.tiles, heuristic.tile_costs(board), strict=False)
    terms = [f"{shown(cost)} for {f'tile {tile}' if tile else 'the blank'}" for tile, cost in shares if cost]
    terms += [f"{shown(part.cost)} for {part.name}" for part in heuristic.parts(board)]
    total = f" = {shown(heuristic(board))}" if terms[1:] else ""
    return [f"The h of {board} is {' + '.join(terms)}{total}."] if terms else []
