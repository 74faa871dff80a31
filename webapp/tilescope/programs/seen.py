"""The searches that a watched program made, each with its puzzle."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import groupby, pairwise
from math import isqrt
from typing import NamedTuple

from tilescope.programs.inside.finding import BY_HAND, Finder
from tilescope.programs.inside.log import CHANGED, GIVEN, STORED, WatchLog
from tilescope.puzzle.board import Board, Puzzle, Shape, by_columns
from tilescope.puzzle.goals import named_goals
from tilescope.reading.sightings import Taking, are_near

GoalFor = Callable[[Shape], Board | None]
"""Gives the goal that the user has set for boards of a shape, if any."""
_MOST_SEARCHES = 50


class SeenSearch(NamedTuple):
    puzzle: Puzzle
    takings: list[Taking]
    makers: set[Hashable]
    """The places that show its children. Where there are none, only its steps are seen."""
    last_begun: int
    """The sighting at which it last begins from the start. A goal before that was cut off."""
    until: int | None = None
    """The sighting at which the next search begins."""

    def steps(self, with_unexpanded: bool = False, most: int | None = None) -> list[Taking]:
        """List the boards that it expands, up to the goal. It may take others too, and skip them."""
        steps, goal = [], self.puzzle.goal.tiles
        for taking in self.takings:
            ends_here = taking.board == goal and taking.at >= self.last_begun
            if taking.is_expanded or with_unexpanded or ends_here:
                steps.append(taking)
            if ends_here or len(steps) == most:
                break
        return steps

    @property
    def ended_at(self) -> int:
        """Give the sighting of the goal, or else of the last child."""
        last = self.steps()[-1]
        children = last.children.values() if last.board != self.puzzle.goal.tiles else ()
        return max([last.at, *(shown[0] for shown in children)])


def searches_in(log: WatchLog, goal_for: GoalFor = lambda shape: None) -> list[SeenSearch]:
    sizes = {len(row[1]) for row in log.sightings[:_MOST_SEARCHES]} | set(map(len, log.written))
    goals = {
        goal.tiles for size in sizes for shape in _shapes(size) for goal in _usual_goals(shape, goal_for)
    }
    _turn_upright(log, goals)
    found = []
    for reading in Finder(log, goals).searches():
        is_by_hand = isinstance(reading.place, int) and log.places[reading.place][1] == BY_HAND
        # A board that is being built may pass for a smaller one.
        takings = [one for one in reading.takings if len(one.board) == len(reading.takings[0].board)]
        found.append((takings, set() if is_by_hand else set(reading.makers)))
        if len(found) == _MOST_SEARCHES:
            break
    found = _without_sidelines(log, found, goals) or _walk(log)
    searches = []
    for (takings, makers), following in zip(found, [*found[1:], None], strict=False):
        shape = _shape(takings)
        goal = goal_for(shape) or Board(shape, _goal(log, takings, shape))
        puzzle = Puzzle(Board(shape, takings[0].board), goal)
        searches.append(
            SeenSearch(puzzle, takings, makers, _last_begun(log, takings), following and following[0][0].at)
        )
    return searches


def searches_of(log: WatchLog, puzzle: Puzzle) -> list[SeenSearch]:
    """Find the searches of a puzzle that the program was given."""
    searches = searches_in(log, lambda shape: puzzle.goal if shape == puzzle.shape else None)
    return [search for search in searches if search.puzzle == puzzle]


def _last_begun(log: WatchLog, takings: list[Taking]) -> int:
    def calling_function(taking: Taking) -> int:
        caller, _, _ = log.calls[log.sightings[taking.at][2]]
        return log.calls[caller][1]

    start = takings[0]
    again = (one for one in takings if one.is_expanded and one.board == start.board)
    return max(one.at for one in again if calling_function(one) == calling_function(start))


def _shapes(cells: int) -> list[Shape]:
    return [Shape(cells // cols, cols) for cols in range(2, cells) if cells % cols == 0]


def _usual_goals(shape: Shape, goal_for: GoalFor) -> list[Board]:
    given = goal_for(shape)
    return [given] if given else list(named_goals(shape).values())


def _turn_upright(log: WatchLog, goals: set[bytes]) -> None:
    """Turn the boards of dicts whose keys are (x, y). Only the goal that the search comes to can tell."""

    def turned(tiles: bytes) -> bytes:
        side = isqrt(len(tiles))
        return by_columns(tiles, Shape(side, side)) if side * side == len(tiles) else tiles

    in_dicts = {number for number, place in enumerate(log.places) if place[3]}
    boards = {row[1] for row in log.sightings[len(log.sightings) // 2 :] if row[0] in in_dicts}
    if goals.isdisjoint(boards) and not goals.isdisjoint(map(turned, boards)):
        log.sightings[:] = [
            (place, turned(board) if place in in_dicts else board, call, line, numbers)
            for place, board, call, line, numbers in log.sightings
        ]


_Found = tuple[list[Taking], set[Hashable]]


def _without_sidelines(log: WatchLog, found: list[_Found], goals: set[bytes]) -> list[_Found]:
    """Leave out what only looks like a search: a shuffle, a path replayed, a list scanned."""

    def branches(takings: list[Taking], makers: set[Hashable]) -> bool:
        return len(takings) > 1 and (not makers or any(len(taking.children) > 1 for taking in takings))

    searches = [one for one in found if branches(*one)] or found[:1]
    kept = searches[:1]
    for search in searches[1:]:
        earlier, takings = kept[-1][0], search[0]
        if _is_shuffle(earlier, takings, goals):
            kept[-1] = search
        elif not _is_part_of(log, earlier, takings[0]):
            kept.append(search)
    return kept


def _is_shuffle(walk: list[Taking], following: list[Taking], goals: set[bytes]) -> bool:
    """Say whether the steps lead away from the goal, one after another, to where the next search begins."""
    start = following[0].board
    leads_there = start in (walk[-1].board, *walk[-1].children) and start != walk[0].board
    is_walk = all(are_near(one.board, other.board) for one, other in pairwise(walk))
    return leads_there and is_walk and (walk[0].board in goals or len(following) > len(walk))


def _is_part_of(log: WatchLog, search: list[Taking], later: Taking) -> bool:
    """Say whether a taking comes within the call that makes this search, and is of a board that it made."""
    first, last, own = (set(log.calls_around(taking.at)) for taking in (search[0], search[-1], later))
    is_made = later.board != search[0].board and any(later.board in taking.children for taking in search)
    return is_made and first & last <= own


def _walk(log: WatchLog) -> list[_Found]:
    """Find a variable whose board is moved in place, one slide at a time, with no children made."""
    by_variable = defaultdict(list)
    for at, (place, board, *_) in enumerate(log.sightings):
        function, name, how, _ = log.places[place]
        if how in (GIVEN, STORED, CHANGED):
            by_variable[function, name, how == CHANGED].append(Taking(at, board))
    for (function, name, is_changed), changes in by_variable.items():
        first = by_variable.get((function, name, False), [])[:1]
        walk = [next(same) for _, same in groupby(first + changes, lambda taking: taking.board)]
        if is_changed and len(walk) > 2 and all(are_near(a.board, b.board) for a, b in pairwise(walk)):
            for taking in walk:
                taking.is_expanded = True
            return [(walk, set())]
    return []


def _shape(takings: list[Taking]) -> Shape:
    """Work out the shape. A move up or down takes the blank as far as a row is long."""
    blanks = (
        (one.board.index(0), child.index(0)) for one in takings[:_MOST_SEARCHES] for child in one.children
    )
    jumps = Counter(abs(before - after) for before, after in blanks)
    shapes = _shapes(len(takings[0].board))
    return max(shapes, key=lambda shape: (shape.rows == shape.cols, jumps[shape.cols], shape.cols))


def _goal(log: WatchLog, takings: list[Taking], shape: Shape) -> bytes:
    """Work out the goal: the board at which the search stops, or else one that the program names."""
    start, usual = takings[0].board, [goal.tiles for goal in named_goals(shape).values()]
    last = max(at for at, taking in enumerate(takings) if taking.is_expanded)
    first_child = min((shown[0] for shown in takings[0].children.values()), default=takings[0].at)
    named = dict.fromkeys([*log.written, *(row[1] for row in log.sightings[:first_child])])
    others = [board for board in named if len(board) == len(start) and board != start]
    only_taken = [taking.board for taking in takings[last + 1 :]]
    endings = [*only_taken, takings[last].board, *reversed(takings[last].children)]
    reached = [board for board in endings if board != start and (board in named or board in usual)]
    reached.sort(key=lambda board: (board not in only_taken, board not in named, board not in usual))
    stops_at = only_taken if len(only_taken) == 1 and not log.event("full") and not others else []
    return [*reached, *(board for board in usual if board in others), *stops_at, *others[::-1], *usual][0]


def unsearched_puzzle(log: WatchLog, goal_for: GoalFor) -> Puzzle | None:
    """Guess the puzzle of a program that makes no search, as when its board is solved or cannot be."""
    passed = [row[1] for row in log.sightings if log.places[row[0]][2] == GIVEN]
    boards = list(dict.fromkeys([*passed, *(row[1] for row in log.sightings), *log.written]))
    squares = [Shape(side, side) for side in (3, 4, 5) if any(len(one) == side * side for one in boards)]
    if not squares:
        return None
    boards = [board for board in boards if len(board) == squares[0].cells]
    usual = [goal.tiles for goal in _usual_goals(squares[0], goal_for)]
    start = next((board for board in boards if board not in usual), boards[0])
    others = [board for board in boards if board != start]
    goals = [*(board for board in others if board in usual), *[start] * (start in usual), *others, *usual]
    return Puzzle(Board(squares[0], start), goal_for(squares[0]) or Board(squares[0], goals[0]))
