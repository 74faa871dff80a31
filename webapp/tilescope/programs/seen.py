"""Lists the searches that a watched program made, and works out the puzzle of each.

A sighting is a board that was seen in a variable, and is known by its index in the log. A taking is a
sighting at the variable that holds the steps.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from itertools import groupby, islice, pairwise
from math import isqrt
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.programs.inside.finding import BY_HAND, Finder
from tilescope.programs.inside.log import CHANGED, GIVEN, STORED, WatchLog
from tilescope.puzzle.board import Board, Puzzle, Shape, by_columns
from tilescope.puzzle.goals import named_goals
from tilescope.reading.puzzles import read_goal
from tilescope.reading.sightings import Taking, are_near

GoalFor = Callable[[Shape], Board | None]
"""Such a function gives the goal that the user has set for boards of a shape, if any."""
_MOST_SEARCHES = 50
_SAMPLE = 50
"""Only this many sightings or takings are read to learn the boards' size and shape."""


class SeenSearch(NamedTuple):
    puzzle: Puzzle
    takings: list[Taking]
    makers: set[Hashable]
    """These places show its children. If there are none, only its steps are seen."""
    last_begun: int
    """At this sighting it last begins from the start. A goal that is taken earlier was cut off."""
    until: int | None = None
    """At this sighting the program's next search begins."""

    def steps(self, with_unexpanded: bool = False, most: int | None = None) -> list[Taking]:
        """List the takings that it expands, up to the goal. `with_unexpanded` adds those that it skips."""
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
        """Give the search's last sighting, which is of the goal, or else of the last child."""
        last = self.steps()[-1]
        children = last.children.values() if last.board != self.puzzle.goal.tiles else ()
        return max([last.at, *(shown[0] for shown in children)])


class _Candidate(NamedTuple):
    """A candidate looks like a search, but may be a shuffle or the like."""

    takings: list[Taking]
    makers: set[Hashable]

    @property
    def branches(self) -> bool:
        """Say whether some step has several children, or might have, where no children are seen."""
        has_siblings = any(len(taking.children) > 1 for taking in self.takings)
        return len(self.takings) > 1 and (not self.makers or has_siblings)


def goal_in_flags(given: Mapping[str, str]) -> GoalFor:
    return lambda shape: read_goal(given["goal"], shape) if "goal" in given else None


def goal_of_puzzle(puzzle: Puzzle) -> GoalFor:
    return lambda shape: puzzle.goal if shape == puzzle.shape else None


def searches_in(log: WatchLog, goal_for: GoalFor = lambda shape: None) -> list[SeenSearch]:
    """Find the searches in the log, in the order in which they ran."""
    sizes = {len(row[1]) for row in log.sightings[:_SAMPLE]} | set(map(len, log.written))
    goals = {
        goal.tiles for size in sizes for shape in _shapes(size) for goal in _usual_goals(shape, goal_for)
    }
    _turn_upright(log, goals)
    found = _without_lookalikes(log, _candidates(log, goals), goals) or _walk_in_place(log)
    searches = []
    for candidate, following in zip(found, [*found[1:], None], strict=False):
        takings, shape = candidate.takings, _shape(candidate.takings)
        goal = goal_for(shape) or Board(shape, _goal(log, takings, shape))
        puzzle = Puzzle(Board(shape, takings[0].board), goal)
        until = following.takings[0].at if following else None
        searches.append(SeenSearch(puzzle, takings, candidate.makers, _last_begun(log, takings), until))
    return searches


def searches_of(log: WatchLog, puzzle: Puzzle) -> list[SeenSearch]:
    """Find the searches of a puzzle that the program was given."""
    return [search for search in searches_in(log, goal_of_puzzle(puzzle)) if search.puzzle == puzzle]


def _candidates(log: WatchLog, goals: set[bytes]) -> list[_Candidate]:
    candidates = []
    for reading in islice(Finder(log, goals).searches(), _MOST_SEARCHES):
        is_by_hand = isinstance(reading.place, int) and log.places[reading.place][1] == BY_HAND
        # A board that is being built may pass for a smaller one.
        takings = [one for one in reading.takings if len(one.board) == len(reading.takings[0].board)]
        candidates.append(_Candidate(takings, set() if is_by_hand else set(reading.makers)))
    return candidates


def _last_begun(log: WatchLog, takings: list[Taking]) -> int:
    """Find the sighting at which the start is last expanded, as it is in each iteration of IDA*."""

    def calling_function(taking: Taking) -> int:
        caller, _, _ = log.calls[log.sightings[taking.at][2]]
        return log.calls[caller][1]

    start = takings[0]
    again = (one for one in takings if one.is_expanded and one.board == start.board)
    return max(one.at for one in again if calling_function(one) == calling_function(start))


def _shapes(cells: int) -> list[Shape]:
    return [Shape(cells // cols, cols) for cols in range(2, cells) if cells % cols == 0]


def _usual_goals(shape: Shape, goal_for: GoalFor) -> list[Board]:
    # Any list of numbers suggests a shape, so a goal of another shape is not yet an error.
    with suppress(InputError):
        if given := goal_for(shape):
            return [given]
    return list(named_goals(shape).values())


def _turn_upright(log: WatchLog, goals: set[bytes]) -> None:
    """Swap the rows and columns of boards that the program keeps in dicts with (x, y) keys.

    Such keys look just like (row, column). The only sign is that the later boards hold a goal once they are
    turned, and none before.
    """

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


def _without_lookalikes(log: WatchLog, found: list[_Candidate], goals: set[bytes]) -> list[_Candidate]:
    """Leave out what only looks like a search: a shuffle, a path replayed, a list scanned."""
    searches = [candidate for candidate in found if candidate.branches] or found[:1]
    kept = searches[:1]
    for search in searches[1:]:
        earlier = kept[-1].takings
        if _is_shuffle(earlier, search.takings, goals):
            kept[-1] = search
        elif not _is_part_of(log, earlier, search.takings[0]):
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


def _walk_in_place(log: WatchLog) -> list[_Candidate]:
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
            return [_Candidate(walk, set())]
    return []


def _shape(takings: list[Taking]) -> Shape:
    """Work out the rows and columns: a square if one fits, or else by how far the blank jumps in a move."""
    blanks = ((one.board.index(0), child.index(0)) for one in takings[:_SAMPLE] for child in one.children)
    jumps = Counter(abs(before - after) for before, after in blanks)
    shapes = _shapes(len(takings[0].board))
    return max(shapes, key=lambda shape: (shape.rows == shape.cols, jumps[shape.cols], shape.cols))


def _goal(log: WatchLog, takings: list[Taking], shape: Shape) -> bytes:
    """Work out the goal: the board at which the search stops, or else one that the program names."""
    start, usual = takings[0].board, [goal.tiles for goal in named_goals(shape).values()]
    # The program names the boards that are in its source, or in its variables before the first child.
    first_child = min((shown[0] for shown in takings[0].children.values()), default=takings[0].at)
    named = dict.fromkeys([*log.written, *(row[1] for row in log.sightings[:first_child])])
    others = [board for board in named if len(board) == len(start) and board != start]

    # A search stops on taking the goal, on expanding it, or on making it as a child.
    last = max(at for at, taking in enumerate(takings) if taking.is_expanded)
    only_taken = [taking.board for taking in takings[last + 1 :]]
    endings = [*only_taken, takings[last].board, *reversed(takings[last].children)]
    if reached := [board for board in endings if board != start and (board in named or board in usual)]:
        return min(
            reached, key=lambda board: (board not in only_taken, board not in named, board not in usual)
        )
    if others:
        return next((board for board in usual if board in others), others[-1])
    return only_taken[0] if len(only_taken) == 1 and not log.event("full") else usual[0]


def unsearched_puzzle(log: WatchLog, goal_for: GoalFor) -> Puzzle | None:
    """Guess the puzzle of a program that makes no search, as when its board is solved or unsolvable."""
    passed = [row[1] for row in log.sightings if log.places[row[0]][2] == GIVEN]
    boards = list(dict.fromkeys([*passed, *(row[1] for row in log.sightings), *log.written]))
    squares = [Shape(side, side) for side in (3, 4, 5) if any(len(one) == side * side for one in boards)]
    if not squares:
        return None
    shape = squares[0]
    boards = [board for board in boards if len(board) == shape.cells]
    usual = [goal.tiles for goal in _usual_goals(shape, goal_for)]
    start = next((board for board in boards if board not in usual), boards[0])
    others = [board for board in boards if board != start]
    usual_and_seen = [board for board in [*others, start] if board in usual]
    likeliest_goal = (usual_and_seen or others or usual)[0]
    return Puzzle(Board(shape, start), goal_for(shape) or Board(shape, likeliest_goal))
