"""g, h and f as numbers that compare as they do on paper."""

Number = int | float
TENTHS = 10
"""Weights are whole numbers of tenths."""
DECIMALS = 9
"""Real values that agree this far are the same value, summed in another order."""


def tenths(value: Number) -> Number:
    """Turn a count of tenths into the number that it stands for."""
    return whole(value / TENTHS)


def whole(value: Number) -> Number:
    """Turn a whole value into an int, so that 5 is never shown as 5.0."""
    return int(value) if value == int(value) else value


class Values:
    """This gives equal values one and the same float, so that they tie without having been rounded."""

    def __init__(self, g_weight: int, h_weight: int) -> None:
        self._g_weight, self._h_weight = g_weight, h_weight
        self._first_seen: dict[Number, Number] = {}

    def _settle(self, value: Number) -> Number:
        rounded = round(value, DECIMALS)
        return int(rounded) if rounded == int(rounded) else self._first_seen.setdefault(rounded, value)

    def h_and_f(self, g: int, h: Number) -> tuple[Number, Number]:
        h = self._settle(h)
        return h, self._settle((self._g_weight * g + self._h_weight * h) / TENTHS)


def shown(value: Number) -> str:
    """Write a value for people. One that is not whole gets two decimals."""
    return f"{value:,}" if isinstance(value, int) else f"{whole(round(value, 2)):,}"
