"""Turns a search that was watched into an account."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import islice, pairwise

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
from tilescope.programs.inside.log import QUEUED, WatchLog
from tilescope.programs.seen import SeenSearch
from tilescope.programs.sites import origin, sites_around
from tilescope.programs.syntax import FIRST_IN_ENTRY, Ordering, Site, ordering_of
from tilescope.reading.output.figures import Figure
from tilescope.reading.sightings import Taking, are_near

_SAMPLE = 300
"""So many steps show what a number is."""
_UNSEEN = ShownChild()


class Bookkeeper:
    """Knows what the numbers, functions and queues of one search are, for one method."""

    def __init__(self, log: WatchLog, search: SeenSearch, task: Task) -> None:
        self.log, self.search, self.task = log, search, task
        self._sample = steps = search.steps(most=_SAMPLE)
        self._costs = costs_along(task, [step.board for step in steps])
        self._truths = cache(self._true_figures)
        self._close_until = self._last_closely_watched()
        self._frontier = self._find_frontier([step for step in steps if step.at < self._close_until])
        self._entries = [self._row(at) for step in steps for at in self._joinings(step).values()]
        taken = [self._row(step.at) for step in steps if step.board != task.start]
        self.names = name_numbers(taken, self._truths)
        """The keys of g, h and f among the numbers of a node that is taken."""
        last = max([steps[-1].at, *(shown[-1] for step in steps for shown in step.children.values())])
        ratings = ratings_in(log, range(steps[0].at, last + 1)) if task.options.guided else []
        self.ratings = [rating for rating in ratings if not (self._is_g(rating) or self._is_key(rating))]
        found = heuristics_among(self.ratings, self._entries or taken, self._truths, task.options.heuristic)
        self.heuristic = next(found, None)

    def _true_figures(self, board: bytes) -> dict[str, float]:
        task, options = self.task, self.task.options
        truths: dict[str, float] = {"g": self._costs[board]} if board in self._costs else {}
        if options.guided and len(board) == len(task.start):
            truths["h"] = task.h(board)
            truths |= {"f": task.f(self._costs[board], board)} if "g" in truths and options.g_weight else {}
        return truths

    def _is_g(self, rating: Rating) -> bool:
        """Say whether a function gives the cost of a board, or of its child, and so is no heuristic."""
        later = rating.values.keys() & self._costs.keys() - {self.task.start}
        pairs = [(rating.values[board], self._costs[board]) for board in later]
        return bool(pairs) and any(all(is_same(value, g + more) for value, g in pairs) for more in (0, 1))

    def _is_key(self, rating: Rating) -> bool:
        """Say whether a function only hands a stored number to a sort, as `lambda node: node.f` does."""
        file, _, line = self.log.functions[self.log.places[rating.place][0]]
        if not self.ordering or not self.ordering.key:
            return False
        return (file, line) == (self.ordering.site.file, self.ordering.site.line)

    def _row(self, at: int) -> Row:
        _, board, _, _, numbers = self.log.sightings[at]
        return board, numbers or {}

    def _last_closely_watched(self) -> int:
        """Find the sighting of the step during which close watching ended. Its children are seen in part."""
        if (until := self.log.event("close") or self.log.event("full")) is None:
            return len(self.log.sightings)
        return max((one.at for one in self.search.takings if one.is_expanded and one.at < until), default=0)

    def _find_frontier(self, steps: list[Taking]) -> int | None:
        """Find the place of the queue that every step comes from. Of several, it is the choosiest."""
        queued = defaultdict(list)
        for at in (at for step in steps for shown in step.children.values() for at in shown):
            place, board, _, _, numbers = self.log.sightings[at]
            if self.log.places[place][2] == QUEUED:
                queued[place].append((board, len(numbers or ())))
        taken = {step.board for step in steps} - {self.task.start}
        fitting = [place for place, entries in queued.items() if taken <= {board for board, _ in entries}]
        if not fitting or not self.task.options.discipline.spreads:
            return None
        return max(fitting, key=lambda place: (-len(queued[place]), queued[place][0][1], place))

    def _joinings(self, step: Taking) -> dict[bytes, int]:
        """Find the sighting at which each child joins the frontier."""
        shown = ((child, at) for child, sightings in step.children.items() for at in sightings)
        return {child: at for child, at in shown if self.log.sightings[at][0] == self._frontier}

    @cached_property
    def taking_site(self) -> Site:
        return next(sites_around(self.log, self._sample[:2][-1].at))

    @cached_property
    def queuing_sites(self) -> list[Site]:
        """Give the line that queues a child, and the one that calls it, as the queue may be a class."""
        joinings = (at for step in self._sample for at in self._joinings(step).values())
        return [site for at in islice(joinings, 1) for site in islice(sites_around(self.log, at), 2)]

    @cached_property
    def ordering(self) -> Ordering | None:
        if not self.task.options.discipline.takes_lowest_f:
            return None
        has_tuples = any(FIRST_IN_ENTRY in numbers for _, numbers in self._entries[:1])
        taking, files = origin(self.log, self._sample[:2][-1].at), [row[0] for row in self.log.functions]
        return ordering_of(taking, self.queuing_sites[0] if has_tuples else None, files)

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

    def _rated(self, board: bytes) -> dict[str, Figure]:
        values = self.heuristic.values if self.heuristic else {}
        return {"h": as_figure(values[board])} if board in values else {}

    def _step(self, taking: Taking) -> ListedStep:
        _, board, _, line, numbers = self.log.sightings[taking.at]
        own = {name: numbers[key] for name, key in self.names.items() if numbers and key in numbers}
        if board == self.task.start:  # Its first entry often holds any numbers at all.
            own = {name: n for name, n in own.items() if is_same(n, self._truths(board).get(name, -1))}
        figures = self._rated(board) | {name: as_figure(number, line) for name, number in own.items()}
        return ListedStep(self.task.board(board), line, figures, self._children(taking))

    def _children(self, taking: Taking) -> dict[bytes, ShownChild]:
        if not self.search.makers or taking.at >= self._close_until:
            return dict.fromkeys(taking.children if self.search.makers else (), _UNSEEN)
        joinings, children = self._joinings(taking), {}
        for board, shown in taking.children.items():
            priority = (
                self._row(joinings[board])[1].get(self._priority_key or "") if board in joinings else None
            )
            children[board] = ShownChild(
                line=self.log.sightings[shown[0]][3],
                figures=self._rated(board),
                is_kept=None if self._frontier is None else board in joinings,
                priority=None if priority is None else as_figure(priority),
            )
        return children

    def account(self, takings: list[Taking], has_ended: bool = False) -> Account:
        """Write up these steps. The search `has_ended` if it was watched until it stopped of itself."""
        return Account(
            self.search.puzzle,
            list(map(self._step, takings)),
            is_path=self._is_path(takings),
            is_whole=has_ended,
            shows_children=bool(self.search.makers),
        )

    def _is_path(self, takings: list[Taking]) -> bool:
        """Say whether the steps lead straight to the goal with no other child, as in a replay of a path."""
        boards, goal = [taking.board for taking in takings], self.task.goal
        if any(len(taking.children) > 1 for taking in takings) or boards[0] == goal:
            return False
        is_walk = all(are_near(*pair) for pair in pairwise(boards)) and len({*boards}) == len(boards)
        return is_walk and goal in (boards[-1], *takings[-1].children)
