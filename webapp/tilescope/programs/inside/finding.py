"""Finds the searches in a log: which variable holds the steps of each, and where each ends."""

from collections import Counter
from collections.abc import Collection, Iterator

from tilescope.programs.inside.log import GIVEN, STORED, WatchLog
from tilescope.reading.sightings import StepReading, Taking, near_boards

BY_HAND = "tilescope_step"
"""A variable of this name holds the steps, whatever else is seen."""
_WINDOW = 1000
"""The variable of the steps is chosen from this many sightings, which make some tens of steps."""
_MOST_REPEATS = 4
"""A step's board may come to one place again for each of its moves."""


class Finder:
    def __init__(self, log: WatchLog, goals: Collection[bytes] = ()) -> None:
        """Expect each search to end at one of the `goals`, or at a board that is written in the source."""
        self._log, self._goals, self._ends = log, goals, {*goals, *log.written}
        self._callers = [call.caller for call in log.calls]

    def searches(self) -> Iterator[StepReading]:
        begin, middle = 0, _WINDOW // 2
        while window := self._window_from(begin):
            survey = self._choose_place(window)
            # A search that begins late in this window is seen better in the next.
            if survey and (len(window) < _WINDOW or survey.steps[0].at <= window[middle]):
                search = self._read_search(survey)
                yield search
                begin = 1 + (search.ends_at if len(search.steps) > 1 else search.takings[-1].at)
            elif len(window) > middle:
                begin = window[middle]
            else:
                return

    def _window_from(self, begin: int) -> list[int]:
        """List the next sightings by index, without long repeats, as when a helper looks for each tile."""
        window: list[int] = []
        latest: dict[int, bytes] = {}
        repeats: Counter[int] = Counter()
        for at in range(begin, len(self._log.sightings)):
            place, board, _, _ = self._log.sightings[at]
            repeats[place] = repeats[place] + 1 if latest.get(place) == board else 0
            latest[place] = board
            if repeats[place] <= _MOST_REPEATS:
                window.append(at)
            if len(window) == _WINDOW:
                break
        return window

    def _choose_place(self, window: list[int]) -> StepReading | None:
        """Choose the variable that holds the steps of the first search in this window."""
        sightings = {at: self._log.sightings[at] for at in window}
        readings = []
        for place in dict.fromkeys(sighting.place for sighting in sightings.values()):
            if self._log.places[place].how in (GIVEN, STORED):
                reading = StepReading(place, self._callers)
                for at, sighting in sightings.items():
                    reading.see(at, sighting.place, sighting.board, sighting.call)
                if self.is_by_hand(reading):
                    return _with_all_expanded(reading)
                if self._looks_like_search(reading):
                    readings.append(reading)
        if not readings:
            return None
        # The first search is the one whose children appear first. Several variables may show its start.
        first = min((reading.steps[0] for reading in readings), key=lambda step: min(shown_at(step)))
        first_child, last_child = min(shown_at(first)), max(shown_at(first))
        rivals = [
            one for one in readings if one.steps[0].board == first.board and one.steps[0].at < last_child
        ]
        known = self._ends | {sighting.board for at, sighting in sightings.items() if at < first_child}
        return min(rivals, key=lambda rival: self._doubts(rival, known))

    def _looks_like_search(self, reading: StepReading) -> bool:
        """Say whether the boards that appear after this variable's are mostly their children."""
        # Beside a start that is one move away, the goal looks like a step with that child.
        is_only_goal = len(reading.takings) == 1 and reading.takings[0].board in self._goals
        return reading.makers.total() > reading.strays and not is_only_goal

    def _doubts(self, reading: StepReading, known: set[bytes]) -> tuple[int, ...]:
        """Rank a reading, best first: by few boards that it cannot explain, and then by many that it can.

        A loop and the helpers that it calls all show the same steps. The loop is preferred, being the
        outermost and the first to show them.
        """
        depth = max(len(list(self._log.calls_around(step.at))) for step in reading.steps[:2])
        made = len(reading.made - known)
        return reading.strays, len(reading.takings) == 1, -made, depth, reading.steps[0].at

    def is_by_hand(self, reading: StepReading) -> bool:
        return isinstance(reading.place, int) and self._log.places[reading.place].variable == BY_HAND

    def _read_search(self, survey: StepReading) -> StepReading:
        """Read the steps at the place that the survey chose, until another search begins there."""
        search, sightings = StepReading(survey.place, self._callers, survey.bystanders), self._log.sightings
        expanded: set[bytes] = set()
        for at in range(survey.steps[0].at, len(sightings)):
            place, board, call, _ = sightings[at]
            if step := search.see(at, place, board, call):
                if expanded and self._begins_anew(search, step, expanded):
                    search.steps.pop()
                    del search.takings[search.takings.index(step) :]
                    break
                expanded.add(step.board)
        return _with_all_expanded(search) if self.is_by_hand(search) else search

    def _begins_anew(self, search: StepReading, step: Taking, expanded: set[bytes]) -> bool:
        """Say whether the step that was just expanded belongs to another search."""
        start, before = search.steps[0], search.steps[-2]
        is_start = step.board == start.board
        is_reached = is_start or step.board in search.made or not expanded.isdisjoint(near_boards(step.board))
        if not is_reached:
            # A search from both ends comes to the goal's side early.
            goals = {*self._goals} & {*self._log.written} or self._ends
            return step.board not in expanded and not (step.board in goals and len(expanded) <= 2)
        call = self._log.sightings[step.at].call
        is_same_call = call == self._log.sightings[before.at].call
        if is_same_call and not is_start:
            return False
        if not is_same_call and search.holder(self._callers[call]):
            return False  # It is a deeper call of the same search.
        if self._has_found_goal(search, step, expanded):
            return True
        # A helper may serve a shuffle and several searches, but they call it from different functions.
        may_be_second_step = before is start and not is_start
        return not may_be_second_step and self._functions_around(step) != self._functions_around(start)

    def _has_found_goal(self, search: StepReading, step: Taking, expanded: set[bytes]) -> bool:
        """Say whether the search took a goal just before this step, or made one and then began again."""
        last_taken, last_expanded = search.takings[-2], search.steps[-2]
        if last_taken.board in self._ends and last_taken.board not in expanded:
            return True
        has_made_goal = any(child in self._ends and child not in expanded for child in last_expanded.children)
        return has_made_goal and last_taken is last_expanded and step.board == search.steps[0].board

    def _functions_around(self, taking: Taking) -> set[str]:
        log = self._log
        return {log.functions[log.calls[call].function].function for call in log.calls_around(taking.at)}


def shown_at(step: Taking) -> list[int]:
    """List every sighting of this step's children."""
    return [at for sightings in step.children.values() for at in sightings]


def _with_all_expanded(reading: StepReading) -> StepReading:
    for taking in reading.takings:
        taking.is_expanded = True
    reading.steps = list(reading.takings)
    return reading
