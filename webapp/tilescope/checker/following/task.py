"""Gives the children, h and f of boards under one method. Many versions ask, so the answers are cached."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from tilescope.puzzle.board import SLIDES, Board, Puzzle, Shape, exits
from tilescope.searches.heuristics.base import Heuristic
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.values import TENTHS, Number, Values
from tilescope.work import Work


class Successor(NamedTuple):
    move: str
    tiles: bytes
    cost: int


@dataclass(slots=True, unsafe_hash=True)
class Candidate:
    """A candidate is a node that waits. It is never changed, but a frozen class is slow to make."""

    tiles: bytes
    g: int = 0
    depth: int = 0
    move: str = ""
    parent: bytes = b""
    rank: Any = 0
    """The lowest rank goes first. Among equals, the choice is the student's."""
    avoids: frozenset[bytes] = frozenset()
    """The node will not have these boards as children."""
    may_avoid: frozenset[bytes] = frozenset()
    """It may lack these children too, if the trace does not say by which path it came."""
    certain: bool = True
    """This is false if the trace so far leaves open whether the node waits at all."""

    def child(self, by: Successor, rank: Any = 0) -> "Candidate":
        return Candidate(by.tiles, self.g + by.cost, self.depth + 1, by.move, self.tiles, rank)


@lru_cache(maxsize=1 << 13)
def _children(shape: Shape, by_tile: bool, tiles: bytes) -> list[Successor]:
    """List a board's children. One cache serves every method that is tried, and every student of a class."""
    slid = {move: tiles[cell] for move, cell in exits(shape)[tiles.index(0)].items()}
    return [
        Successor(move, tiles.translate(SLIDES[tile]), tile if by_tile else 1) for move, tile in slid.items()
    ]


class Task:
    """A task is one puzzle under one method. Boards are given to it as their tiles."""

    def __init__(self, puzzle: Puzzle, options: Options, heuristic: Heuristic) -> None:
        self.puzzle, self.options, self.heuristic = puzzle, options, heuristic
        self.start, self.goal = puzzle.start.tiles, puzzle.goal.tiles
        self.children = partial(_children, puzzle.shape, options.cost == "tile")
        scores = cache(Values(options.g_weight, options.h_weight).h_and_f)

        @cache
        def h(tiles: bytes) -> Number:
            return scores(0, heuristic.of_tiles(tiles))[0] if options.guided else 0

        @cache
        def f(g: int, tiles: bytes) -> Number:
            return scores(g, h(tiles))[1]

        self.h, self.f = h, f

    def board(self, tiles: bytes) -> Board:
        return Board(self.puzzle.shape, tiles)

    def right_h(self, tiles: bytes) -> list[Number]:
        """List the values that a correct program could print as h: the plain one, and the weighted one."""
        h = self.h(tiles)
        return [h, h * self.options.weight / TENTHS]

    def run(self, options: Options | None = None) -> Iterator[SearchNode]:
        """Yield the nodes that our own search takes. Other `options` must have the same heuristic."""
        options = options or self.options
        return options.algorithm_row.run(Search(self.puzzle, options, self.heuristic))


def task_for(puzzle: Puzzle, options: Options) -> Work[Task]:
    options = replace(options, limit=None, visited="auto")  # Neither changes what may be taken.
    return Task(puzzle, options, (yield from heuristic_for(options, puzzle.goal)))
