"""Is this trace a correct run of the method that was set, and if not, where does it first go wrong?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from webapp import limits
from webapp.puzzle.board import Board, Puzzle
from webapp.puzzle.printed import read_printed
from webapp.search.options import Options
from webapp.search.progress import Work
from webapp.study.checking.conventions import CONVENTIONS, agreement, matching_runs
from webapp.study.checking.diagnosis import Diagnosis, diagnose
from webapp.study.checking.follow import Followed, furthest, has_known_rule
from webapp.study.checking.output import Reading, is_walk, readings
from webapp.study.checking.slips import Slip, find_slip
from webapp.study.checking.space import Space, space_for
from webapp.study.checking.versions import Version, correct_versions, needs_cheaper_paths
from webapp.wording import listed, plural

Verdict = Literal["same", "convention", "tie-break", "mistake", "unjudged"]


@dataclass(frozen=True)
class TraceCheck:
    puzzle: Puzzle
    options: Options
    """The chosen run."""
    reading: Reading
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
        """If the trace is wrong because it is really a path between the start and the goal, its moves."""
        boards = self.boards
        path = boards if boards[0] == self.puzzle.start else boards[::-1]
        if (
            self.right
            or (path[0], path[-1]) != self.puzzle
            or len(set(path)) < len(path)
            or not is_walk(path)
        ):
            return None
        if self.slip and self.slip.wrong_figure:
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
            steps = len(self.boards)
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
        said = [f"It {self.version.words}."] if self.verdict == "tie-break" and self.version.words else []
        if self.verdict == "tie-break" and self.options.kind.discipline == "breadth-first":
            said.append("Each level is finished before the next, but a plain queue would give another order.")
        if self.verdict == "tie-break" and self.matching:
            said.append("A program that ignores a cheaper path prints the same here, and can fail elsewhere.")
        if self.verdict == "unjudged":
            said.append(f"It first differs from the chosen run at step {self.first_difference:,}.")
        elif not self.complete:
            said.append(f"The trace stops after {plural(len(self.boards), 'step')}, before the search ends.")
        return said

    def _likely_causes(self) -> list[str]:
        bug, fits, habit = self.diagnosis.bug, self.diagnosis.fits, self.diagnosis.habit
        if (moves := self.solution_moves) is not None:
            return [
                f"These boards form a solution path of {plural(len(moves), 'move')}.",
                "A trace lists every board that is expanded, including those off the path.",
                *([f"If they are all that was expanded, the likely bug is that {bug}."] if bug else []),
            ]
        said = []
        if fits and fits.title != self.options.title:
            said.append(f"The whole trace would be right for {fits.title}.")
        if bug:
            said.append(f"The likely bug is that {bug}.")
        if habit:
            said.append(
                f"If your program {habit}, that would explain it: list just the boards that it takes."
            )
        return said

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


def _best_reading(space: Space, text: str) -> Work[tuple[Reading, Followed]]:
    """The reading that is right and complete, or else right, or else right for the most lines."""
    printed = read_printed(text, space.puzzle.shape, "expansions")
    limits.TRACE.check_size(len(printed), "expansions")
    tried = []
    for reading in readings(printed, space.puzzle):
        followed = yield from furthest(space, correct_versions(space.options), reading.steps)
        if followed.complete:
            return reading, followed
        if not reading.must_be_complete:
            tried.append((reading, followed))

    def reach(attempt: tuple[Reading, Followed]) -> tuple[bool, int]:
        steps, done = attempt[0].steps, attempt[1].steps
        if done == len(steps):
            return True, 0
        stumbles_on_echo = done and all(step.board in space.puzzle for step in steps[: done + 1])
        return False, 0 if stumbles_on_echo else steps[done].line

    return max(tried, key=reach)


def _nearest_first(matching: Sequence[Options], chosen: Options) -> list[Options]:
    def distance(options: Options) -> tuple[bool, int]:
        changes = sum(getattr(options, name) != getattr(chosen, name) for name in CONVENTIONS)
        return _is_another_method(options, chosen), changes

    return sorted(matching, key=distance)


def _is_another_method(options: Options, chosen: Options) -> bool:
    return options.duplicates == "first" and needs_cheaper_paths(chosen)


def check_trace(puzzle: Puzzle, text: str, chosen: Options) -> Work[TraceCheck]:
    """`text` is any text that holds the boards. The puzzle must be solvable."""
    chosen = replace(chosen, limit=None, visited="auto")
    space = yield from space_for(puzzle, chosen)
    reading, followed = yield from _best_reading(space, text)
    steps, tiles = reading.steps, [step.board.tiles for step in reading.steps]
    agreed, instead = yield from agreement(space, chosen, tiles)
    slip, diagnosis, complete = find_slip(followed, steps), Diagnosis(), followed.complete
    matching: Sequence[Options] = []
    if slip:
        diagnosis, complete = (
            (yield from diagnose(space, followed, slip, steps)),
            puzzle.goal.tiles in tiles[1:],
        )
        matching = diagnosis.matching
    if not slip or (slip.wrong_figure and not matching):
        matches = yield from matching_runs(space, tiles)
        matching = matches.exact or matches.but_for_the_goal
    matching = _nearest_first(matching, chosen)

    verdict: Verdict = "tie-break" if has_known_rule(chosen) else "unjudged"
    if slip:
        verdict = "mistake"
    elif agreed == len(steps):
        verdict = "same"
    elif matching and not _is_another_method(matching[0], chosen):
        verdict = "convention"
    if matching and not slip and not has_known_rule(chosen):
        complete = complete or (yield from agreement(space, matching[0], tiles)).instead in (None, space.goal)
    return TraceCheck(
        puzzle,
        chosen,
        reading,
        verdict,
        complete,
        first_difference=agreed + 1 if agreed < len(steps) else None,
        chosen_takes=space.board(instead) if instead else None,
        matching=matching,
        version=followed.follower.version,
        slip=slip,
        diagnosis=diagnosis,
    )
