"""Lists the searches that a watched program made, and works out the puzzle of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import groupby, islice, pairwise, zip_longest
from math import isqrt
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.programs.inside.finding import Finder
from tilescope.programs.inside.log import CHANGED, GIVEN, STORED, Sighting, WatchLog
from tilescope.puzzle.board import Board, Puzzle, Shape, by_columns
from tilescope.puzzle.goals import named_goals
from tilescope.reading.puzzles import read_goal
from tilescope.reading.sightings import Taking, are_near

GoalFor = Callable[[Shape], Board | None]
"""Such a function gives the goal that the user has set for boards of a shape, if any."""
_MOST_SEARCHES = 50
"""A program may solve thousands of boards in a loop, and each search that is listed is judged."""
_SAMPLE = 50
"""Only this many sightings or takings are read to learn the boards' size and shape."""


class SeenSearch(NamedTuple):
    puzzle: Puzzle
    takings: list[Taking]
    shows_children: bool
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
        """Give the index of the search's last sighting, which is of the goal, or else of the last child."""
        last = self.steps()[-1]
        children = last.children.values() if last.board != self.puzzle.goal.tiles else ()
        return max([last.at, *(shown[0] for shown in children)])


class _Candidate(NamedTuple):
    """A candidate looks like a search, but may be a shuffle or the like."""

    takings: list[Taking]
    shows_children: bool

    @property
    def branches(self) -> bool:
        """Say whether some step has several children, or might have, where no children are seen."""
        has_siblings = any(len(taking.children) > 1 for taking in self.takings)
        return len(self.takings) > 1 and (not self.shows_children or has_siblings)


def goal_in_flags(given: Mapping[str, str]) -> GoalFor:
    return lambda shape: read_goal(given["goal"], shape) if "goal" in given else None


def goal_of_puzzle(puzzle: Puzzle) -> GoalFor:
    return lambda shape: puzzle.goal if shape == puzzle.shape else None


def searches_in(log: WatchLog, goal_for: GoalFor = lambda shape: None) -> list[SeenSearch]:
    """Find the searches in the log, in the order in which they ran."""
    sizes = {len(one.board) for one in log.sightings[:_SAMPLE]} | set(map(len, log.written))
    shapes = [shape for size in sizes for shape in _shapes(size)]
    goals = {goal for shape in shapes for goal in _usual_goals(shape, goal_for)}
    _turn_upright(log, goals)
    found = _without_lookalikes(log, _candidates(log, goals), goals) or _walk_in_place(log)
    searches = []
    for (takings, shows_children), following in zip_longest(found, found[1:]):
        shape = _shape(takings)
        goal = goal_for(shape) or Board(shape, _goal(log, takings, shape))
        puzzle = Puzzle(Board(shape, takings[0].board), goal)
        until = following.takings[0].at if following else None
        searches.append(SeenSearch(puzzle, takings, shows_children, _last_begun(log, takings), until))
    return searches


def searches_of(log: WatchLog, puzzle: Puzzle) -> list[SeenSearch]:
    """Find the searches of a puzzle that the program was given."""
    return [search for search in searches_in(log, goal_of_puzzle(puzzle)) if search.puzzle == puzzle]


def _candidates(log: WatchLog, goals: set[bytes]) -> list[_Candidate]:
    finder, candidates = Finder(log, goals), []
    for reading in islice(finder.searches(), _MOST_SEARCHES):
        # A board that is being built may pass for a smaller one.
        takings = [one for one in reading.takings if len(one.board) == len(reading.takings[0].board)]
        candidates.append(_Candidate(takings, bool(reading.makers) and not finder.is_by_hand(reading)))
    return candidates


def _last_begun(log: WatchLog, takings: list[Taking]) -> int:
    """Find the sighting at which the start is last expanded, as it is in each iteration of IDA*."""

    def calling_function(taking: Taking) -> int:
        call = log.calls[log.sightings[taking.at].call]
        return log.calls[call.caller].function

    start = takings[0]
    again = (one for one in takings if one.is_expanded and one.board == start.board)
    return max(one.at for one in again if calling_function(one) == calling_function(start))


def _shapes(cells: int) -> list[Shape]:
    return [Shape(cells // cols, cols) for cols in range(2, cells) if cells % cols == 0]


def _usual_goals(shape: Shape, goal_for: GoalFor) -> list[bytes]:
    # Any list of numbers suggests a shape, so a goal of another shape is not yet an error.
    with suppress(InputError):
        if given := goal_for(shape):
            return [given.tiles]
    return [goal.tiles for goal in named_goals(shape).values()]


def _turn_upright(log: WatchLog, goals: set[bytes]) -> None:
    """Swap the rows and columns of boards that the program keeps in dicts with (x, y) keys.

    Such keys look just like (row, column). The only sign is that the later boards hold a goal once they are
    turned, and none before.
    """

    def turned(sighting: Sighting) -> Sighting:
        side = isqrt(len(sighting.board))
        if not log.place_of(sighting).holds_dicts or side * side != len(sighting.board):
            return sighting
        return sighting._replace(board=by_columns(sighting.board, Shape(side, side)))

    in_dicts = {number for number, place in enumerate(log.places) if place.holds_dicts}
    later = {one.board: one for one in log.sightings[len(log.sightings) // 2 :] if one.place in in_dicts}
    if goals.isdisjoint(later) and any(turned(one).board in goals for one in later.values()):
        log.sightings[:] = map(turned, log.sightings)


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
    return leads_there and is_walk(walk) and (walk[0].board in goals or len(following) > len(walk))


def _is_part_of(log: WatchLog, search: list[Taking], later: Taking) -> bool:
    """Say whether a taking comes within the call that makes this search, and is of a board that it made."""
    first, last, own = (set(log.calls_around(taking.at)) for taking in (search[0], search[-1], later))
    is_made = later.board != search[0].board and any(later.board in taking.children for taking in search)
    return is_made and first & last <= own


def _walk_in_place(log: WatchLog) -> list[_Candidate]:
    """Find a variable whose board is moved in place, one slide at a time, with no children made."""
    changes, first_held = defaultdict(list), dict[tuple[int, str], Taking]()
    for at, sighting in enumerate(log.sightings):
        function, variable, how, _ = log.place_of(sighting)
        if how == CHANGED:
            changes[function, variable].append(Taking(at, sighting.board))
        elif how in (GIVEN, STORED):
            first_held.setdefault((function, variable), Taking(at, sighting.board))
    for key, changed in changes.items():
        takings = [first_held[key], *changed] if key in first_held else changed
        walk = [next(same) for _, same in groupby(takings, lambda taking: taking.board)]
        if len(walk) > 2 and is_walk(walk):
            for taking in walk:
                taking.is_expanded = True
            return [_Candidate(walk, shows_children=False)]
    return []


def is_walk(takings: list[Taking]) -> bool:
    """Say whether each board is one slide from the one before it."""
    return all(are_near(one.board, following.board) for one, following in pairwise(takings))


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
    held = dict.fromkeys(one.board for one in log.sightings[:first_child])
    named = dict.fromkeys([*log.written, *held])
    others = [board for board in named if len(board) == len(start) and board != start]

    # A search stops on taking the goal, on expanding it, or on making it as a child.
    last = max(at for at, taking in enumerate(takings) if taking.is_expanded)
    only_taken = [taking.board for taking in takings[last + 1 :]]
    endings = [*only_taken, takings[last].board, *reversed(takings[last].children)]
    if reached := [board for board in endings if board != start and (board in named or board in usual)]:
        return max(reached, key=lambda board: (board in only_taken, board in named, board in usual))
    if others:
        # A board that no variable has held may be a default that was never used.
        likely = [board for board in usual if board in others]
        return max(likely, key=lambda board: board in held, default=others[-1])
    return only_taken[0] if len(only_taken) == 1 and not log.events.get("full") else usual[0]


def unsearched_puzzle(log: WatchLog, goal_for: GoalFor) -> Puzzle | None:
    """Guess the puzzle of a program that makes no search, as when its board is solved or unsolvable."""
    passed = [one for one in log.sightings if log.place_of(one).how == GIVEN]
    boards = list(dict.fromkeys([*(one.board for one in passed + log.sightings), *log.written]))
    squares = [Shape(side, side) for side in (3, 4, 5) if any(len(one) == side * side for one in boards)]
    if not squares:
        return None
    shape = squares[0]
    boards = [board for board in boards if len(board) == shape.cells]
    usual = _usual_goals(shape, goal_for)
    start = next((board for board in boards if board not in usual), boards[0])
    others = [board for board in boards if board != start]
    usual_and_seen = [board for board in [*others, start] if board in usual]
    likeliest_goal = (usual_and_seen or others or usual)[0]
    return Puzzle(Board(shape, start), goal_for(shape) or Board(shape, likeliest_goal))
