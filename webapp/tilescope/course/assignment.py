"""Reads what a teacher has set: one puzzle for all, a range of exercises, or only a method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilescope import limits
from tilescope.answers.answers import impossible
from tilescope.course.exercises import CLASS_SIZE, ExerciseSpec, Suitable, deal, gather, most_steps
from tilescope.course.roster import Roster, read_roster
from tilescope.course.scoring import WEIGHTS, Demands
from tilescope.errors import InputError
from tilescope.puzzle.board import Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_goal, read_puzzle, read_shape
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options, whole_number
from tilescope.wording import listed
from tilescope.work import Work

ASKS = {
    "steps,figures,moves": "Steps, figures and moves",
    "steps,figures": "Steps and figures",
    "steps,moves": "Steps and moves",
    "steps": "Only the steps",
}
_MOST_POINTS = 10_000


class Assignment(NamedTuple):
    options: Options
    spec: ExerciseSpec
    puzzle: Puzzle | None = None
    """Every student solves this puzzle, if there is one."""
    goal: str = ""
    """This is the goal as it was typed, for when each file brings its own start."""
    seeds: Sequence[int] = ()
    roster: Roster | None = None
    ask: str = ""
    """This lists the parts that are asked for, as it was typed."""
    is_strict: bool = False
    points: float | None = None
    advises: bool = False
    """This makes a verdict tell of the bugs that its board would hide, which is too slow for a class."""

    def demands(self, is_sheet: bool) -> Demands:
        """Say what a file must hold. A sheet with a distance asks for the first steps and a shortest path."""
        asks_opening = is_sheet and self.spec.distance is not None
        most = most_steps(self.options) if asks_opening else None
        return Demands(read_parts_asked({"ask": self.ask}, is_sheet), most, asks_opening, self.is_strict)


class Sheets:
    """This holds the exercises that a class may be answering, and makes them when a file first needs them."""

    def __init__(self, assignment: Assignment, files: int) -> None:
        self._spec, self._seeds = assignment.spec, assignment.seeds
        if not self._seeds and assignment.roster:
            self._seeds = [student.seed for student in assignment.roster.students]
        elif not self._seeds and files > 1:  # A class may be answering the usual worksheets.
            self._seeds = range(1, max(files, CLASS_SIZE) + 1)
        self._suitable: Suitable | None = None
        self._exercises: dict[int, Puzzle] = {}

    def puzzle_of(self, seed: int, is_personal: bool = False) -> Work[Puzzle]:
        """Make a seed's puzzle. One that `is_personal` comes from a student's ID, and has its own goal."""
        self._suitable = suitable = self._suitable or (yield from gather(self._spec))
        if is_personal:
            suitable = suitable._replace(spec=self._spec._replace(vary_goal=True))
        return (yield from deal(suitable, [seed]))[0]

    def exercises(self) -> Work[dict[int, Puzzle]]:
        for seed in self._seeds:
            if seed not in self._exercises:
                self._exercises[seed] = yield from self.puzzle_of(seed)
        return self._exercises


def _is_on(given: Mapping[str, str], name: str) -> bool:
    return given.get(name, "") not in ("", "0")


def _number(given: Mapping[str, str], name: str, label: str) -> int | None:
    return whole_number(given[name], name, 0, label) if given.get(name, "").strip() else None


def read_spec(given: Mapping[str, str]) -> ExerciseSpec:
    """Read what kind of exercise is wanted. Here `seed` picks the puzzle, and is no option of the method."""
    goal = read_goal(given.get("goal", ""), read_shape(given.get("size") or "3x3"))
    options = replace(parse_options({**given, "seed": ""}, goal.shape), limit=None, visited="auto")
    return ExerciseSpec(goal, options, _number(given, "distance", "Optimal distance"), _is_on(given, "vary"))


def read_class(given: Mapping[str, str], roster_text: str | None) -> tuple[Sequence[int], Roster | None]:
    """Read the seeds of a class, from its roster if it has one, or else from a range."""
    first, last = _number(given, "first", "From seed"), _number(given, "last", "To seed")
    first = 1 if first is None else first
    if roster_text is not None:
        roster = read_roster(roster_text, first)
        return tuple(student.seed for student in roster.students), roster
    seeds = range(first, first + CLASS_SIZE if last is None else last + 1)
    if not seeds:
        raise InputError("The last seed must not come before the first.", "last")
    limits.WORKSHEETS.check(seeds.stop - seeds.start, "last")
    return seeds, None


def read_parts_asked(given: Mapping[str, str], is_sheet: bool) -> frozenset[str]:
    """Read what is asked for. Unless that is said, a sheet asks for all, and other work for its steps."""
    parts = frozenset(given.get("ask", "").lower().replace(",", " ").split())
    if not parts <= WEIGHTS.keys():
        raise InputError(f"ask must be a list of {listed(WEIGHTS)}.", "ask")
    return frozenset(WEIGHTS) if is_sheet and not parts else parts | {"steps"}


def _points(given: Mapping[str, str]) -> float | None:
    text = given.get("points", "").strip().replace(",", ".")
    if text and not (text.replace(".", "", 1).isdecimal() and 0 < float(text) <= _MOST_POINTS):
        raise InputError(f"The points must be a number above 0, and at most {_MOST_POINTS:,}.", "points")
    return float(text) if text else None


def read_assignment(given: Mapping[str, str], roster_text: str | None = None) -> Assignment:
    start, goal = given.get("start", "").strip(), given.get("goal", "").strip()
    has_seeds = any(given.get(name, "").strip() for name in ("first", "last"))
    if start and has_seeds:
        raise InputError("Give either a start for all, or the seeds of exercises.", "start")
    seeds, roster = read_class(given, roster_text)
    puzzle = read_puzzle(start, goal)[0] if start else None
    if puzzle and not solvable(puzzle):
        raise InputError(impossible(puzzle), "start")
    spec = read_spec({**given, "goal": str(puzzle.goal)} if puzzle else given)
    read_parts_asked(given, has_seeds)  # A wrong list is refused before any file is read.
    return Assignment(
        spec.options if has_seeds else parse_options(given, spec.goal.shape),
        spec,
        puzzle,
        goal="" if puzzle or has_seeds else goal,
        seeds=seeds if has_seeds else (),
        roster=roster,
        ask=given.get("ask", ""),
        is_strict=_is_on(given, "strict"),
        points=_points(given),
    )
