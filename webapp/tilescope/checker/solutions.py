"""Is this solution legal, complete and shortest, and if not, where does it go wrong?"""

from typing import Any, NamedTuple

from tilescope.answers.answers import impossible
from tilescope.puzzle.board import DIRECTION, OPPOSITE, Board, Puzzle, exits
from tilescope.puzzle.parity import reachable_goals, solvable
from tilescope.reading.moves import NOT_A_MOVE
from tilescope.solvers.optimal import Solver, reference_path
from tilescope.solvers.outcome import Optimum
from tilescope.wording import plural
from tilescope.work import Work

_AS_TILE_MOVES = (
    "It does reach the goal if each letter is the way the tile goes. Here a letter is the way the blank "
    "goes, so swap u with d, and l with r."
)


class Detour(NamedTuple):
    """The first move that leaves every shortest path."""

    number: int
    better: str
    """A shortest path from the board before it."""


class SolutionReport(NamedTuple):
    puzzle: Puzzle
    moves: str
    legal_moves: int
    reaches_goal: bool
    misreading: str | None
    """How the string would have to be read in order to work."""
    shortest: str | None
    detour: Detour | None
    claims_impossible: bool = False

    @property
    def accepted(self) -> bool:
        return not solvable(self.puzzle) if self.claims_impossible else self.reaches_goal

    @property
    def legal(self) -> bool:
        return self.legal_moves == len(self.moves)

    @property
    def is_shortest(self) -> bool | None:
        return None if self.shortest is None else self.reaches_goal and len(self.moves) == len(self.shortest)

    def before(self, number: int) -> Board:
        """The board before the move with this number, counted from 1."""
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

    def sentences(self) -> list[str]:
        """The verdict first."""
        said = [self._verdict()]
        if self.misreading:
            said.append(self.misreading)
        elif not solvable(self.puzzle):
            said.append(impossible(self.puzzle))
        elif self.detour:
            number, better = self.detour
            instead = f"{better[0]} stays on one" if better else "the goal was already reached"
            move = self.moves[number - 1]
            said.append(f"Move {number} ({move}) is the first to leave every shortest path; {instead}.")
        elif self.is_shortest and self.accepted and self.moves != self.shortest:
            said.append("There is more than one shortest answer, so yours may differ from a judge's sample.")
        return said

    def _verdict(self) -> str:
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
        if self.shortest is None:
            return f"It reaches the goal in {length}. Whether that is the shortest is out of reach."
        if self.is_shortest:
            return f"Correct: it reaches the goal in {length}, and nothing is shorter."
        return f"It reaches the goal in {length}; the shortest is {len(self.shortest)}."


def play_moves(puzzle: Puzzle, moves: str) -> tuple[int, bool]:
    """How many moves are legal, and whether they all are and end at the goal."""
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


def check_moves(puzzle: Puzzle, claim: str | None) -> Work[SolutionReport]:
    """A claim of None is that there is no solution."""
    moves = claim or ""
    legal, reaches = play_moves(puzzle, moves)
    misreading = _misreading(puzzle, moves) if moves and not reaches else None
    check = SolutionReport(puzzle, moves, legal, reaches, misreading, None, None, claim is None)
    if not solvable(puzzle):
        return check
    solver = Solver()

    def onward(made: int) -> Work[Optimum]:
        rest = Puzzle(puzzle.start.after(moves[:made]), puzzle.goal)
        return solver.solve(rest) if puzzle.shape.cells <= 16 else reference_path(rest)

    shortest, least, _ = yield from onward(0)
    if shortest is None or (reaches and len(moves) == least):
        return check._replace(
            shortest=moves if reaches and len(moves) == least and not shortest else shortest
        )
    # A path that has left every shortest path never rejoins one, so the place can be bisected.
    on_course, off_course, better = 0, min(legal, least) + 1, shortest
    while off_course - on_course > 1:
        middle = (on_course + off_course) // 2
        rest, left, _ = yield from onward(middle)
        if middle + left > least:
            off_course = middle
        elif rest is None:
            return check._replace(shortest=shortest)
        else:
            on_course, better = middle, rest
    return check._replace(
        shortest=shortest, detour=Detour(off_course, better) if off_course <= legal else None
    )
