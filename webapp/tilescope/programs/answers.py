"""Finds a program's answer: in what it returned, printed or wrote, and where a bare length stands in that."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tilescope.checker.account import Account
from tilescope.checker.following.task import Task
from tilescope.checker.printed_work import answer_in
from tilescope.programs.inside.log import WatchLog
from tilescope.programs.seen import SeenSearch
from tilescope.programs.watching import Watched
from tilescope.reading.output.claims import Said

NumberPlace = tuple[str, int]
"""This is the key of one of the numbers in an output. It is the same in each run of a program."""
_LONGEST_ANSWER = 2_000_000
"""An answer is looked for only in so many characters at the end of the output."""
_LEAST_LENGTHS = 3
"""A number must match more different lengths than this, or it may do so by chance."""


class GivenAnswer(NamedTuple):
    account: Account
    offset: int | None
    """Its text begins here in the program's output. This is None if it comes from elsewhere."""


def read_answer(task: Task, watched: Watched, search: SeenSearch | None) -> GivenAnswer:
    """Read the first text that holds a search's answer, or else the first that holds any numbers."""
    read = [GivenAnswer(answer_in(task, text), offset) for text, offset in _texts(watched, search)]
    with_answer = [one for one in read if one.account.said.is_answer]
    with_numbers = [one for one in read if one.account.said.numbers]
    return (with_answer or with_numbers or read)[0]


def _texts(watched: Watched, search: SeenSearch | None) -> list[tuple[str, int | None]]:
    """List what the call returned, what was printed after the search with its offset, and a written file."""
    if watched.stopped and not (search and search.until):
        return [("", None)]  # All that it printed came before its answer.
    if watched.answer_file_text is not None:
        return [(watched.answer_file_text, None)]
    log, output = watched.log, watched.finished.output
    begin, end = 0, len(output)
    if search and log.prints:
        # If the log ends before the search does, the answer must be looked for in all the output.
        is_logged_whole = not log.events.get("unheard") and (search.until or not log.events.get("full"))
        begin = _offset_after(log, search.ended_at, end) if is_logged_whole else 0
        end = _offset_after(log, search.until, end) if search.until else end
    begin = max(begin, end - _LONGEST_ANSWER)
    texts = [(output[begin:end], begin), (watched.last_file_text, None)]
    if (returned := log.events.get("answer")) is not None:
        texts.insert(1 if returned == "None" else 0, (returned, None))
    return texts


def _offset_after(log: WatchLog, at: int, default: int) -> int:
    """Find where in the output the first print after this sighting begins."""
    return next((one.characters_before for one in log.prints if one.sightings_before > at), default)


def place_of_length(answers: Sequence[tuple[Said, int]], is_exact: bool) -> NumberPlace | None:
    """Find the place in the output whose number matches the true length on most boards.

    A number that is off by one is found too, so that it can be judged wrong. `is_exact` says that the method
    promises a shortest path. Without that, any length that a path can have will do.
    """
    fitting: dict[NumberPlace, list[int]] = defaultdict(list)
    merit: Counter[NumberPlace] = Counter()
    for said, least in answers:
        for place, number in said.numbers.items():
            excess = number.value - least
            is_possible = excess == 0 or (not is_exact and excess > 0 and excess % 2 == 0)
            if is_possible or (is_exact and abs(excess) == 1):
                fitting[place].append(number.value)
                merit[place] += 2 if excess == 0 else 1 if is_possible else 0
    mostly_fitting = [place for place, lengths in fitting.items() if len(lengths) > len(answers) / 2]
    convincing = [place for place in mostly_fitting if len(set(fitting[place])) > _LEAST_LENGTHS]
    return max(convincing, key=lambda place: merit[place], default=None)


def with_length_at(said: Said, place: NumberPlace | None) -> Said:
    """Take the number at this place for the length, unless the words name one already."""
    is_named = said.moves or any(length.is_sure for length in said.lengths)
    if is_named or place is None or place not in said.numbers:
        return said
    return said._replace(lengths=(said.numbers[place],))
