"""Checks that a solution is legal, reaches the goal and is shortest, and finds where it goes wrong."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from tilescope.answers.answers import impossible, reference_for
from tilescope.puzzle.board import DIRECTION, OPPOSITE, Board, Puzzle, exits
from tilescope.puzzle.parity import reachable_goals, solvable
from tilescope.reading.directions import NOT_A_MOVE
from tilescope.solvers.optimal import Solver
from tilescope.wording import plural
from tilescope.work import Work

_MOST_EASY_CELLS = 16
"""Up to this size a shortest path is always within reach, so the solver gets no budget."""
_AS_TILE_MOVES = (
    "It does reach the goal if each letter is the way the tile goes. Here a letter is the way the blank "
    "goes, so swap u with d, and l with r."
)


class Detour(NamedTuple):
    """A detour is the first move that leaves every shortest path."""

    number: int
    better: str
    """This is a shortest path from the board before that move."""


class SolutionReport(NamedTuple):
    puzzle: Puzzle
    moves: str
    legal_moves: int
    reaches_goal: bool
    misreading: str | None
    """This sentence says how else the moves could be read so that they work, if they can."""
    shortest: str | None
    detour: Detour | None
    claims_impossible: bool = False
    cost: str = "unit"
    """With tile costs, `shortest` is the cheapest path."""

    def price(self, moves: str) -> int:
        return price_of(self.puzzle.start, moves, self.cost)

    @property
    def best(self) -> str:
        return "shortest" if self.cost == "unit" else "cheapest"

    @property
    def accepted(self) -> bool:
        """Say whether the answer solves the puzzle, by however long a path, or rightly says that none can."""
        return not solvable(self.puzzle) if self.claims_impossible else self.reaches_goal

    @property
    def legal(self) -> bool:
        return self.legal_moves == len(self.moves)

    @property
    def is_shortest(self) -> bool | None:
        """Say whether the moves are a best path, or return None if the best is out of reach."""
        if self.shortest is None:
            return None
        return self.reaches_goal and self.price(self.moves) == self.price(self.shortest)

    def before(self, number: int) -> Board:
        """Give the board before the move with this number, counted from 1."""
        return self.puzzle.start.after(self.moves[: number - 1])

    def as_json(self) -> dict[str, Any]:
        return {
            "legal": self.legal,
            "reaches_goal": self.reaches_goal,
            "length": len(self.moves),
            "optimal_length": None if self.shortest is None else len(self.shortest),
            "shortest": self.is_shortest,
            "first_illegal": None if self.legal else self.legal_moves + 1,
            "first_detour": self.detour and self.detour.number,
            "works_as_tile_moves": self.misreading == _AS_TILE_MOVES,
            "message": " ".join(self.sentences()),
        }

    def sentences(self, hidden: bool = False) -> list[str]:
        """Word the report, the verdict first. While the answer is `hidden`, tell of no better path."""
        said = [self._verdict(hidden)]
        if self.misreading:
            said.append(self.misreading)
        elif not solvable(self.puzzle):
            said.append(impossible(self.puzzle))
        elif self.detour and not hidden:
            number, better = self.detour
            instead = f"{better[0]} stays on one" if better else "the goal was already reached"
            move = self.moves[number - 1]
            said.append(f"Move {number} ({move}) is the first to leave every {self.best} path; {instead}.")
        elif self.is_shortest and self.accepted and self.moves != self.shortest:
            said.append(
                f"There is more than one {self.best} answer, so yours may differ from a judge's sample."
            )
        return said

    def _verdict(self, hidden: bool) -> str:
        length = plural(len(self.moves), "move")
        if self.claims_impossible:
            return "Correct: there is no solution." if self.accepted else "Wrong: this puzzle can be solved."
        if not self.legal:
            number, move = self.legal_moves + 1, self.moves[self.legal_moves]
            if move == NOT_A_MOVE:
                return f"Move {number} is illegal: no single slide does this."
            return f"Move {number} is illegal: the blank is at the edge and cannot go {DIRECTION[move]}."
        if not self.reaches_goal:
            return f"Legal, but the goal is not reached after {length}."
        if self.cost != "unit":
            length = f"{length} costing {self.price(self.moves):,}"
        if self.shortest is None:
            return f"It reaches the goal in {length}. Whether that is the {self.best} is out of reach."
        if self.is_shortest:
            better = "shorter" if self.cost == "unit" else "cheaper"
            return f"Correct: it reaches the goal in {length}, and nothing is {better}."
        if hidden:
            return f"It reaches the goal in {length}, but that is not the {self.best}."
        verb = "is" if self.cost == "unit" else "costs"
        return f"It reaches the goal in {length}; the {self.best} {verb} {self.price(self.shortest)}."


def price_of(board: Board, moves: str, cost: str) -> int:
    if cost == "unit":
        return len(moves)
    return sum(before.tiles[after.blank] for before, after in pairwise(board.walk(moves)))


def play_moves(puzzle: Puzzle, moves: str) -> tuple[int, bool]:
    """Count the legal moves before any illegal one, and say whether all are legal and end at the goal."""
    blank, table = puzzle.start.blank, exits(puzzle.shape)
    for made, move in enumerate(moves):
        if move not in table[blank]:
            return made, False
        blank = table[blank][move]
    return len(moves), puzzle.start.after(moves) == puzzle.goal


def _misreading(puzzle: Puzzle, moves: str) -> str | None:
    flipped = moves.translate(str.maketrans(OPPOSITE))
    readings = [
        (puzzle, flipped, _AS_TILE_MOVES),
        (puzzle, moves[::-1], "It does reach the goal when read from its end: the path was not reversed."),
        (puzzle, flipped[::-1], "It leads from the goal to the start: reverse it, and flip each letter."),
        *(
            (Puzzle(puzzle.start, goal), moves, f"It does reach the {name} goal: is that the one meant?")
            for name, goal in reachable_goals(puzzle.start).items()
        ),
    ]
    return next((said for meant, played, said in readings if play_moves(meant, played)[1]), None)


def check_moves(puzzle: Puzzle, claim: str | None, cost: str = "unit") -> Work[SolutionReport]:
    """Check the moves that are claimed to solve the puzzle. None claims that there is no solution."""
    moves = claim or ""
    legal, reaches = play_moves(puzzle, moves)
    misreading = _misreading(puzzle, moves) if moves and not reaches else None
    report = SolutionReport(puzzle, moves, legal, reaches, misreading, None, None, claim is None, cost)
    if not solvable(puzzle):
        return report
    solver, is_easy = Solver(), cost == "unit" and puzzle.shape.cells <= _MOST_EASY_CELLS

    def onward(made: int) -> Work[tuple[str | None, int]]:
        """Find the best way on after this many moves, and the least that the whole path then costs."""
        rest = Puzzle(puzzle.start.after(moves[:made]), puzzle.goal)
        way, least, _ = yield from (solver.solve(rest) if is_easy else reference_for(rest, cost))
        return way, report.price(moves[:made]) + (least if way is None else price_of(rest.start, way, cost))

    shortest, least = yield from onward(0)
    if reaches and report.price(moves) == least:
        return report._replace(shortest=shortest or moves)
    if shortest is None:
        return report
    detour = yield from _first_detour(onward, legal, shortest, least)
    return report._replace(shortest=shortest, detour=detour)


def _first_detour(
    onward: Callable[[int], Work[tuple[str | None, int]]], legal: int, shortest: str, least: int
) -> Work[Detour | None]:
    """Find the detour by bisection, since a path that has left every shortest path never rejoins one."""
    on_course, off_course, better = 0, min(legal, least) + 1, shortest
    while off_course - on_course > 1:
        middle = (on_course + off_course) // 2
        rest, total = yield from onward(middle)
        if total > least:
            off_course = middle
        elif rest is None:
            return None
        else:
            on_course, better = middle, rest
    return Detour(off_course, better) if off_course <= legal else None
