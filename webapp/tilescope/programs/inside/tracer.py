"""Notes each board that a program puts in a variable.

At first it watches closely: it also notes what joins a queue, and what a function says of a board. Once a
search is known, it watches only the variables that show its steps and their children.
"""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from tilescope.programs.inside import forms
from tilescope.programs.inside.finding import Finder
from tilescope.programs.inside.log import QUEUED, RATED, RATING, LogWriter
from tilescope.programs.inside.variables import ON_CALL, ON_RETURN, Variable, variables_of
from tilescope.reading.sightings import OUTERMOST

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_LIBRARIES = ("<frozen", _PACKAGE, os.path.dirname(os.__file__))
_MOST_MISSES = 12
"""A variable that has held no board so many times is not looked at again."""
_BUSY_SIGHTINGS = 12
"""A place is busy if it shows more boards than this between two reviews. Only busy places are dropped."""
_SHORT_QUEUE = 200
"""A queue up to this long is read whole each time that it may have grown."""
_AT_THE_ENDS = (-4, -3, -2, -1, 1, 2, 3)
"""A node has at most four children. Index 0 is left out, since it is also the top of a heap."""
_MOST_ROUTES = 3
"""An object may hold the start and the goal beside its own board."""


def is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file


def _latest(queue: Any) -> Any:
    """Give the entries that may have just joined a queue. In a long one they are at an end, or up a heap."""
    if len(queue) <= _SHORT_QUEUE:
        return queue
    if isinstance(queue, set):
        return ()
    # A heap moves a new entry from the end toward the top, halving its index each time.
    toward_top = [(len(queue) >> level) - 1 for level in range(1, len(queue).bit_length())]
    return [queue[at] for at in dict.fromkeys([*_AT_THE_ENDS, *toward_top])]


class _Function:
    """This holds the variables that are still watched in one of the program's functions, by line."""

    def __init__(self, code: CodeType, number: int) -> None:
        self.number, self.lines = number, variables_of(code)

    def keep(self, is_wanted: Callable[[Variable], bool]) -> None:
        kept = {line: list(filter(is_wanted, variables)) for line, variables in self.lines.items()}
        self.lines = {line: variables for line, variables in kept.items() if variables}


class _RunningCall:
    """This follows one call of one of the program's functions."""

    __slots__ = ("function", "number", "pending", "tracer")

    def __init__(self, tracer: "Tracer", function: _Function) -> None:
        self.tracer, self.function = tracer, function
        self.number: int | None = None
        self.pending: list[Variable] | None = None

    def on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        """Look at the variables of the line that has just run. Python calls this before each line."""
        if self.pending and event != "exception":
            self.tracer.look(frame, self, self.pending)
        if event == "line":
            self.pending = self.function.lines.get(frame.f_lineno)
        else:
            self.pending = None
            if event == "return" and value is not None and ON_RETURN in self.function.lines:
                self.tracer.look(frame, self, self.function.lines[ON_RETURN], value)
        return frame.f_trace


class Tracer:
    def __init__(self, log: LogWriter, closely: int, most: int, when_full: Callable[[], None]) -> None:
        """Watch `closely` for so many sightings. After `most`, stop and call `when_full`."""
        self._log, self._most, self._when_full = log, most, when_full
        self._functions: dict[CodeType, _Function | None] = {}
        self._places: dict[Hashable, int] = {}
        self._queued: dict[Hashable, dict[int, Any]] = defaultdict(dict)
        self._lock = threading.RLock()
        self._next_review = closely
        self._shown_since_review: dict[int, int] = defaultdict(int)
        self._is_close, self._is_on = True, True
        self._step_places: set[Hashable] = set()
        self._needed: set[Hashable] = set()
        """These places show the steps of a search, or their children."""

    def start(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> None:
        self._is_on = False
        threading.settrace(None)
        sys.settrace(None)

    def _function_of(self, code: CodeType) -> _Function | None:
        """Find what is known of one of the program's own functions. A library's is not looked into."""
        if code not in self._functions:
            location = code.co_filename, code.co_name, code.co_firstlineno
            with self._lock:
                is_own = not is_library(code.co_filename)
                self._functions[code] = (
                    _Function(code, self._log.add("functions", *location)) if is_own else None
                )
        return self._functions[code]

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        """Return the function that Python is to call before each line of this new frame, if any."""
        function = self._functions.get(frame.f_code) or self._function_of(frame.f_code)
        if function is None or not function.lines:
            return None
        if frame.f_trace:  # A generator goes on where it left off.
            return frame.f_trace
        call = _RunningCall(self, function)
        if ON_CALL in function.lines:
            self.look(frame, call, function.lines[ON_CALL])
        if max(function.lines, default=0) <= 0:  # Only ON_CALL and ON_RETURN are left.
            frame.f_trace_lines = False
        return call.on_event

    def _number_of(self, frame: FrameType, call: _RunningCall) -> int:
        """Give the call a row in the log, after any calls around it that have none yet. Return its index."""
        unnumbered = []
        outer: FrameType | None = frame
        around: Any = call
        while outer and around.number is None:
            inner = around
            outer, around = self._caller_of(outer)
            unnumbered.append((inner, outer.f_lineno if outer else 0))
        number: int = around.number if outer else OUTERMOST
        for inner, line in reversed(unnumbered):
            number = inner.number = self._log.add("calls", number, inner.function.number, line)
        return number

    def _caller_of(self, frame: FrameType) -> tuple[FrameType | None, _RunningCall | None]:
        """Find the nearest frame around this one that is the program's own, and the call that follows it."""
        outer = frame.f_back
        while outer:
            if isinstance(call := getattr(outer.f_trace, "__self__", None), _RunningCall):
                return outer, call
            function = self._function_of(outer.f_code)
            if function and not outer.f_code.co_name.startswith("<"):
                call = _RunningCall(self, function)
                outer.f_trace, outer.f_trace_lines = call.on_event, False
                return outer, call
            outer = outer.f_back
        return None, None

    def look(
        self, frame: FrameType, call: _RunningCall, variables: list[Variable], returned: Any = None
    ) -> None:
        """Log a sighting for each board that these variables now hold."""
        if not self._is_on:
            return
        names = frame.f_locals
        with self._lock:
            for variable in variables:
                name = variable.name
                value = names[name] if name in names else frame.f_globals.get(name, returned)
                if variable.how == QUEUED:
                    for entry in self._new_entries(call.function, variable, value):
                        self._note_boards(frame, call, variable, entry, names, returned)
                elif variable.how != RATED or forms.as_number(returned) is not None:
                    self._note_boards(frame, call, variable, value, names, returned)
            if self._log.sighting_count >= self._next_review:
                self._review()

    def _note_boards(
        self, frame: FrameType, call: _RunningCall, variable: Variable, value: Any, names: Any, returned: Any
    ) -> None:
        if not variable.places and variable.how != QUEUED:
            self._learn(call.function, variable, value)
        for place, route in variable.places:
            if board := forms.board_of(forms.part_at(value, route) if route else value):
                if self._is_close or place in self._step_places or variable.how == RATED:
                    self._note_numbers(variable, value, route, names, returned)
                line = variable.line if variable.name else frame.f_lineno or variable.line
                self._log.add_sighting(place, board, call.number or self._number_of(frame, call), line)
                self._shown_since_review[place] += 1

    def _new_entries(self, function: _Function, variable: Variable, value: Any) -> list[Any]:
        """List the entries that have joined a queue since it was last looked at."""
        queue = next(forms.queues_in(value, variable.attributes), None)
        if queue is None:
            self._miss(function, variable)
            return []
        known = self._queued[function.number, variable.name, variable.queue_name]
        new = [entry for entry in _latest(queue) if id(entry) not in known]
        # The entries are kept alive, so that no later one gets the same id.
        known.update((id(entry), entry) for entry in new)
        if new and not variable.places:
            self._learn(function, variable, new[0])
        return new

    def _learn(self, function: _Function, variable: Variable, value: Any) -> None:
        """Find where the variable's value holds boards, and make each such part a place."""
        for route in islice(forms.routes_to_boards(value), _MOST_ROUTES):
            fields = function.number, variable.name, variable.how
            key = fields, route, variable.queue_name
            if key not in self._places:
                is_dict = isinstance(forms.part_at(value, route), dict)
                self._places[key] = self._log.add("places", *fields, is_dict)
            variable.places.append((self._places[key], route))
        if not variable.places:
            self._miss(function, variable)

    def _miss(self, function: _Function, variable: Variable) -> None:
        variable.misses += 1
        if variable.misses == _MOST_MISSES:
            function.keep(lambda other: other is not variable)

    def _note_numbers(
        self, variable: Variable, value: Any, route: forms.Route, names: Any, returned: Any
    ) -> None:
        """Log the numbers that go with the next sighting, of which some may be g, h and f."""
        if variable.how == RATED:
            numbers = {RATING: forms.as_number(returned) or 0.0}
        else:
            numbers = forms.numbers_along(value, route)
        for name in variable.beside:
            if (number := forms.as_number(names.get(name))) is not None:
                numbers[name] = number
        if numbers:
            self._log.add("numbers", self._log.sighting_count, numbers)

    def _review(self) -> None:
        """Stop if the log is full. Otherwise drop the busy places that show neither steps nor children."""
        seen = self._log.sighting_count
        if seen >= self._most:
            self._log.add("events", "full", seen)
            self.stop()
            self._when_full()
            return
        busy = {place for place, count in self._shown_since_review.items() if count > _BUSY_SIGHTINGS}
        self._shown_since_review.clear()
        self._next_review = min(2 * seen, self._most)
        if busy <= self._needed:
            return
        for search in Finder(self._log.read_back()).searches():
            self._step_places.add(search.place)
            self._needed |= {search.place, *search.makers}
        if self._needed:
            self._narrow(busy - self._needed)

    def _narrow(self, idle: set[Any]) -> None:
        """End close watching, and stop looking at the idle places."""

        def is_wanted(variable: Variable) -> bool:
            had_places = bool(variable.places)
            variable.places = [(place, route) for place, route in variable.places if place not in idle]
            if variable.how in (RATED, QUEUED):
                return any(place in self._needed for place, _ in variable.places)
            return bool(variable.places) or not had_places

        if self._is_close:
            self._log.add("events", "narrowed", self._log.sighting_count)
        self._is_close = False
        for function in filter(None, self._functions.values()):
            function.keep(is_wanted)
