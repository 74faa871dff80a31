"""Makes a path shorter, by solving it again, whole and in stretches, with a beam search."""

from tilescope.puzzle.board import OPPOSITE, Puzzle
from tilescope.solvers.bounds import least_moves
from tilescope.solvers.quick.beam import ACTIVITY, beam_path, widest_beam
from tilescope.solvers.quick.stages import solve_in_stages
from tilescope.work import Progress, Work

_OPENINGS = ((1, True), (0.66, False), (0.4, True))
"""These shares of the path are solved again in turn, each backward or not."""
_STRETCH, _OVERLAP = 120, 20
_NARROWER = 8  # A stretch is short, so its beam can be this many times narrower.
_UNDOING = str.maketrans(OPPOSITE)


class Shortener:
    def __init__(self, puzzle: Puzzle, moves: str) -> None:
        self._puzzle = puzzle
        self.moves = moves
        """These are the moves of the shortest path so far."""
        self._tried: set[tuple[Puzzle, int]] = set()

    def round(self, width: int) -> Work[None]:
        """Solve the whole path again, then ever shorter openings of it, and then each stretch.

        A beam wastes most as it ends, so each opening is solved from the other side. The first beam goes
        backward, because it ends more neatly with the blank amid the board than in a corner.
        """
        for share, backward in _OPENINGS:
            yield from self._redo(0, int(share * len(self.moves)), width, backward)
        for last in range(len(self.moves), _STRETCH // 2, _OVERLAP - _STRETCH):
            yield from self._redo(max(last - _STRETCH, 0), last, width // _NARROWER, backward=False)

    def _redo(self, first: int, last: int, width: int, backward: bool) -> Work[None]:
        """Look for a shorter way between the boards before move `first` and after move `last`."""
        old = self.moves[first:last]
        near = self._puzzle.start.after(self.moves[:first])
        far = near.after(old)
        stretch = Puzzle(far, near) if backward else Puzzle(near, far)
        width = min(width, widest_beam(near.shape.cells, len(old)))
        if (stretch, width) in self._tried:
            return
        self._tried.add((stretch, width))
        new = yield from beam_path(stretch, width, len(old))
        # The beam may have stopped a few tiles short of the goal.
        rest = Puzzle(stretch.start.after(new), stretch.goal)
        could_be_shorter = len(new) + least_moves(rest) < len(old)
        new = new + solve_in_stages(rest) if could_be_shorter else old
        if len(new) < len(old):
            new = new[::-1].translate(_UNDOING) if backward else new
            self.moves = self.moves[:first] + new + self.moves[last:]
        yield Progress(ACTIVITY, first, "moves", len(self.moves))
