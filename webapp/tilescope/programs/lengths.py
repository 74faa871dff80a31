"""Learns from many runs of one program where in its output the length of its solution stands."""

from collections import Counter
from collections.abc import Sequence

from tilescope.reading.output.claims import Said

_LEAST_LENGTHS = 3
"""A number must match more different lengths than this, or it may do so by chance."""


def place_of_length(answers: Sequence[tuple[Said, int]], is_exact: bool) -> tuple[str, int] | None:
    """Find the place in the output whose number matches the true length on most boards.

    A number that is off by one is found too, so that it can be judged wrong. `is_exact` says that the method
    promises a shortest path. Without that, any length that a path can have will do.
    """
    votes: Counter[tuple[str, int]] = Counter()
    exact_votes: Counter[tuple[str, int]] = Counter()
    lengths: dict[tuple[str, int], set[int]] = {}
    for said, least in answers:
        for place, number in said.numbers.items():
            excess = number.value - least
            is_possible = excess == 0 or (not is_exact and excess > 0 and excess % 2 == 0)
            if is_possible or (is_exact and abs(excess) == 1):
                votes[place] += 1
                exact_votes[place] += is_possible + (excess == 0)
                lengths.setdefault(place, set()).add(number.value)
    following = [
        place for place in votes if 2 * votes[place] > len(answers) and len(lengths[place]) > _LEAST_LENGTHS
    ]
    return max(following, key=exact_votes.__getitem__, default=None)


def with_length_at(said: Said, place: tuple[str, int] | None) -> Said:
    """Take the number at this place for the length, unless the words name one already."""
    is_named = said.moves or any(length.is_sure for length in said.lengths)
    if is_named or place is None or place not in said.numbers:
        return said
    return said._replace(lengths=(said.numbers[place],))
