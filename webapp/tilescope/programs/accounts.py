"""Turns a search that was watched into an account."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import islice, takewhile

from tilescope.checker.account import Account
from tilescope.checker.following.steps import ListedStep, ShownChild
from tilescope.checker.following.task import Task
from tilescope.checker.listed_steps import costs_along
from tilescope.programs.figures import (
    Rating,
    Row,
    as_figure,
    heuristics_among,
    is_same,
    is_shifted,
    label_of,
    name_numbers,
    ratings_in,
)
from tilescope.programs.inside.finding import shown_at
from tilescope.programs.inside.log import QUEUED, Location, WatchLog
from tilescope.programs.seen import SeenSearch, is_walk
from tilescope.programs.syntax import FIRST_IN_ENTRY, Ordering, locations_around, ordering_of, origin
from tilescope.reading.output.figures import Figure
from tilescope.reading.sightings import Taking

_SAMPLE = 300
"""The meaning of a number, a function or a queue is learnt from this many steps."""
_UNSEEN = ShownChild()


class Analysis:
    """An analysis finds what a search's numbers, functions and queues are, supposing that it has a method."""

    def __init__(self, log: WatchLog, search: SeenSearch, task: Task) -> None:
        self.log, self.search, self.task = log, search, task
        self._sample = steps = search.steps(most=_SAMPLE)
        self._typical_step = steps[1] if len(steps) > 1 else steps[0]
        """The start may come from a line of its own, so the second step shows best how nodes are taken."""
        self._costs = costs_along(task, [step.board for step in steps])
        self._truths = cache(self._true_figures)
        self._close_until = self._last_closely_watched()
        self._frontier = self._find_frontier([step for step in steps if step.at < self._close_until])
        self._queuings = [at for step in steps for at in self._queued_children(step).values()]
        self._entries = [self._row(at) for at in self._queuings]
        taken = [self._row(step.at) for step in steps if step.board != task.start]
        self.names = name_numbers(taken, self._truths)
        """This gives the keys of g, h and f among the numbers of a node that is taken."""
        self.ratings = self._find_ratings() if task.options.guided else []
        found = heuristics_among(self.ratings, self._entries or taken, self._truths, task.options.heuristic)
        self.heuristic = next(found, None)

    def _true_figures(self, board: bytes) -> dict[str, float]:
        task, g = self.task, self._costs.get(board)
        truths: dict[str, float] = {} if g is None else {"g": g}
        if task.options.guided and len(board) == len(task.start):
            truths["h"] = task.h(board)
            if g is not None and task.options.g_weight:
                truths["f"] = task.f(g, board)
        return truths

    def _find_ratings(self) -> list[Rating]:
        """Find the functions from a board to a number that could be the heuristic."""
        last = max(at for step in self._sample for at in [step.at, *shown_at(step)])
        ratings = ratings_in(self.log, range(self._sample[0].at, last + 1))
        return [rating for rating in ratings if not (self._is_g(rating) or self._is_key(rating))]

    def _is_g(self, rating: Rating) -> bool:
        """Say whether a function gives the cost of a board, or of its child, and so is no heuristic."""
        later = rating.values.keys() & self._costs.keys() - {self.task.start}
        pairs = [(rating.values[board], self._costs[board]) for board in later]
        return bool(pairs) and any(all(is_same(value, g + more) for value, g in pairs) for more in (0, 1))

    def _is_key(self, rating: Rating) -> bool:
        """Say whether a function only hands a stored number to a sort, as `lambda node: node.f` does."""
        file, _, line = self.log.function_at(rating.place)
        if not self.ordering or not self.ordering.key:
            return False
        return (file, line) == (self.ordering.location.file, self.ordering.location.line)

    def _row(self, at: int) -> Row:
        return self.log.sightings[at].board, self.log.numbers_at(at)

    def _last_closely_watched(self) -> int:
        """Find the sighting of the step during which close watching ended. Its children are seen in part."""
        until = self.log.events.get("narrowed") or self.log.events.get("full")
        if until is None:
            return len(self.log.sightings)
        earlier = takewhile(lambda taking: taking.at < until, self.search.takings)
        return max((taking.at for taking in earlier if taking.is_expanded), default=0)

    def _find_frontier(self, steps: list[Taking]) -> int | None:
        """Find the place of the queue that every step comes from.

        Of several, it is the one with the fewest entries, and then the one whose entries hold most numbers.
        """
        if not self.task.options.discipline.spreads:
            return None
        queued = defaultdict(list)
        for at in (at for step in steps for at in shown_at(step)):
            if self.log.places[place := self.log.sightings[at].place].how == QUEUED:
                queued[place].append(at)
        taken = {step.board for step in steps} - {self.task.start}
        ranked = [
            (-len(entries), len(self.log.numbers_at(entries[0])), place)
            for place, entries in queued.items()
            if taken <= {self.log.sightings[at].board for at in entries}
        ]
        return max(ranked)[-1] if ranked else None

    def _queued_children(self, step: Taking) -> dict[bytes, int]:
        """Find the sighting at which each child joins the frontier."""
        if self._frontier is None:
            return {}
        shown = ((child, at) for child, sightings in step.children.items() for at in sightings)
        return {child: at for child, at in shown if self.log.sightings[at].place == self._frontier}

    @cached_property
    def taking_location(self) -> Location:
        return next(locations_around(self.log, self._typical_step.at))

    @cached_property
    def queuing_locations(self) -> list[Location]:
        """Give the line that queues a child, and the one that calls it, as the queue may be a class."""
        return list(islice(locations_around(self.log, self._queuings[0]), 2)) if self._queuings else []

    @cached_property
    def ordering(self) -> Ordering | None:
        if not self.task.options.discipline.takes_lowest_f:
            return None
        has_tuples = any(FIRST_IN_ENTRY in numbers for _, numbers in self._entries[:1])
        taking = origin(self.log, self._typical_step.at)
        files = [location.file for location in self.log.functions]
        return ordering_of(taking, self.queuing_locations[0] if has_tuples else None, files)

    @cached_property
    def _priority_key(self) -> str | None:
        """Give the key of the number that orders the frontier, unless that is only f plus a constant."""
        key = self.ordering and self.ordering.key
        column = [(numbers[key], self._truths(board)) for board, numbers in self._entries if key in numbers]
        return None if len(column) > 1 and is_shifted(column, "f") else key

    @property
    def orders_by_part(self) -> bool:
        """Say whether the frontier goes by a number that is the nodes' own g or h, and is not meant as f."""
        key = self._priority_key or ""
        others = [(board, {k: n for k, n in numbers.items() if k != key}) for board, numbers in self._entries]
        names = name_numbers(self._entries, self._truths).keys()
        parts = names - name_numbers(others, self._truths).keys()
        # Where g is wrongly 0, a right f equals h too.
        return bool(parts - {"f"}) and "g" in names and label_of(key) != "f"

    def likely_heuristic(self) -> Rating | None:
        """Guess at a function that is meant as h: its values are nearer to h than half of h."""
        for rating in self.ratings:
            pairs = [(value, self.task.h(board)) for board, value in rating.values.items()]
            if sum(abs(value - h) for value, h in pairs) < sum(h for _, h in pairs) / 2:
                return rating
        return None

    def _own_h(self, board: bytes) -> dict[str, Figure]:
        """Give the h that the program's heuristic returned for a board, if that was seen."""
        if self.heuristic and board in self.heuristic.values:
            return {"h": as_figure(self.heuristic.values[board])}
        return {}

    def _step(self, taking: Taking) -> ListedStep:
        _, board, _, line = self.log.sightings[taking.at]
        figures, numbers = self._own_h(board), self.log.numbers_at(taking.at)
        for name, key in self.names.items():
            if key in numbers and not self._is_placeholder(board, name, numbers[key]):
                figures[name] = as_figure(numbers[key], line)
        return ListedStep(self.task.board(board), line, figures, self._children(taking))

    def _is_placeholder(self, board: bytes, name: str, number: float) -> bool:
        """Say whether this is a wrong figure of the start, whose entry often holds any numbers at all."""
        return board == self.task.start and not is_same(number, self._truths(board).get(name, -1))

    def _children(self, taking: Taking) -> dict[bytes, ShownChild]:
        if not self.search.shows_children:
            return {}
        if taking.at >= self._close_until:
            return dict.fromkeys(taking.children, _UNSEEN)
        queued, children = self._queued_children(taking), {}
        for board, shown in taking.children.items():
            numbers = self.log.numbers_at(queued[board]) if board in queued else {}
            children[board] = ShownChild(
                line=self.log.sightings[shown[0]].line,
                figures=self._own_h(board),
                is_kept=None if self._frontier is None else board in queued,
                priority=as_figure(numbers[self._priority_key]) if self._priority_key in numbers else None,
            )
        return children

    def account(self, takings: list[Taking], has_ended: bool = False) -> Account:
        """Write up these steps. The search `has_ended` if it was watched until it stopped of itself."""
        return Account(
            self.search.puzzle,
            list(map(self._step, takings)),
            is_path=self._is_path(takings),
            is_whole=has_ended,
            shows_children=self.search.shows_children,
        )

    def _is_path(self, takings: list[Taking]) -> bool:
        """Say whether the steps lead straight to the goal with no other child, as in a replay of a path."""
        if any(len(taking.children) > 1 for taking in takings) or not is_walk(takings):
            return False
        boards, goal = [taking.board for taking in takings], self.task.goal
        ends_at_goal = boards[0] != goal and goal in (boards[-1], *takings[-1].children)
        return ends_at_goal and len(set(boards)) == len(boards)
