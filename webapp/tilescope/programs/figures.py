"""Finds which of the numbers that a program keeps are its g, h and f, and which function is its heuristic."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tilescope.programs.inside.log import RATED, RATING, Numbers, WatchLog
from tilescope.reading.output.figures import MOSTLY, Figure

_NAME = re.compile(r"_*(?:([ghf])_?(?:score|cost|val|value|n|x)?|heuristic(?:_?val\w*)?)", re.IGNORECASE)
Row = tuple[bytes, Numbers]
"""A row is a board with the numbers that the program kept beside it."""
Column = list[tuple[float, dict[str, float]]]
"""A column is the values that one of those numbers had, each with the true figures of its board."""
TruthsOf = Callable[[bytes], dict[str, float]]
"""Such a function gives the true g, h and f of a board, as far as the method has them."""
_ROUNDING_ERROR = 1e-6


class Rating(NamedTuple):
    """A rating is the number that one of the program's functions returned for each board."""

    place: int
    name: str
    values: dict[bytes, float]


@lru_cache(maxsize=1 << 12)  # A long search has the same few numbers at every step.
def as_figure(number: float, line: int = 0) -> Figure:
    return Figure(str(int(number)) if number.is_integer() else f"{number:.4f}".rstrip("0"), line)


def is_same(number: float, true: float) -> bool:
    return abs(number - true) < _ROUNDING_ERROR


def label_of(key: str) -> str | None:
    """Say which of g, h and f a name stands for, if any."""
    return (named[1] or "h").lower() if (named := _NAME.fullmatch(key)) else None


def name_numbers(rows: Sequence[Row], truths: TruthsOf) -> dict[str, str]:
    """Say which of the program's numbers is g, which h and which f, by their values or else their names."""
    columns = defaultdict(list)
    for board, numbers in rows:
        for key, number in numbers.items():
            columns[key].append((number, truths(board)))
    by_name: dict[str, str] = {}
    by_agreement: dict[str, str] = {}
    for key, column in columns.items():
        shares = {name: _share(column, name) for name in "ghf"}
        label = label_of(key)
        best = max(shares, key=lambda name: (shares[name], name == label))
        if shares[best] == 1:
            by_agreement.setdefault(best, key)
        elif label and _is_in_use(column, label):
            # Some programs call their f "h", or their h "f".
            by_name[best if shares[best] >= MOSTLY else label] = key
    return by_name | by_agreement


def _share(column: Column, name: str) -> float:
    """Work out the share of the boards on which the number equals the true g, h or f."""
    return sum(name in true and is_same(number, true[name]) for number, true in column) / len(column)


def is_shifted(column: Column, name: str) -> bool:
    """Say whether a number is always off by the same amount, which changes no order."""
    errors = {round(number - true[name], 6) for number, true in column if name in true}
    return len(errors) == 1 and 0 not in errors


def _is_in_use(column: Column, name: str) -> bool:
    """Say whether the method has such a figure, and the number changes as one would."""
    return name in column[0][1] and len({number for number, _ in column}) > 1 and not is_shifted(column, name)


def ratings_in(log: WatchLog, stretch: range) -> list[Rating]:
    """Find the functions from a board to a number, in the order in which they first return."""
    values: dict[int, dict[bytes, float]] = defaultdict(dict)
    unsteady = set()
    for at in stretch:
        place, board, _, _ = log.sightings[at]
        if log.places[place].how == RATED:
            value = log.numbers_at(at)[RATING]
            first_value = values[place].setdefault(board, value)
            if value != first_value:
                unsteady.add(place)
    start = log.sightings[stretch.start].board
    for at in reversed(range(stretch.start)):  # The start is rated before the search begins.
        place, board, _, _ = log.sightings[at]
        if place in values and board == start:
            values[place].setdefault(board, log.numbers_at(at)[RATING])
    return [
        Rating(place, log.function_at(place).function, table)
        for place, table in values.items()
        if place not in unsteady and len(set(table.values())) > 1 and not _is_test_or_index(table)
    ]


def _is_test_or_index(table: dict[bytes, float]) -> bool:
    """Say whether a function only tells the goal from other boards, or finds the blank."""
    is_test = len(table) > 2 and set(table.values()) == {0, 1}
    return is_test or all(value == board.index(0) for board, value in table.items())


def heuristics_among(
    ratings: list[Rating], rows: Sequence[Row], truths: TruthsOf, wanted: str
) -> Iterator[Rating]:
    """Find the functions that surely are the program's h, the surest first.

    Such a function has the true values of h, or its result is added to g, or it is the only candidate and is
    named like a heuristic, or like the one that is `wanted`.
    """
    columns = [(one, [(h, truths(board)) for board, h in one.values.items()]) for one in ratings]
    yield from (rating for rating, column in columns if _share(column, "h") == 1)
    suspects = [rating for rating, column in columns if _may_be_h(column)]
    yield from (rating for rating in suspects if _is_added_to_g(rating, ratings, rows, truths))
    if len(suspects) == 1 and re.search(f"heuristic|^h$|{wanted}", suspects[0].name, re.IGNORECASE):
        yield suspects[0]


def _may_be_h(column: Column) -> bool:
    """Say whether these values could be a faulty h, being neither g, nor f, nor h plus a constant."""
    is_g_or_f = max(_share(column, "g"), _share(column, "f")) >= MOSTLY and _share(column, "h") < MOSTLY
    return not is_g_or_f and not is_shifted(column, "h")


def _is_added_to_g(rating: Rating, ratings: list[Rating], rows: Sequence[Row], truths: TruthsOf) -> bool:
    """Say whether g plus this function's value is mostly among a board's numbers, for several values."""
    is_added, values = [], set()
    for board, numbers in rows:
        if board in rating.values and "g" in truths(board):
            # The sum may be kept with the board, or be the result of another function.
            results = [one.values[board] for one in ratings if one is not rating and board in one.values]
            total = truths(board)["g"] + rating.values[board]
            is_added.append(any(is_same(number, total) for number in [*numbers.values(), *results]))
            values.add(rating.values[board])
    return len(values) > 2 and sum(is_added) >= MOSTLY * len(is_added)
