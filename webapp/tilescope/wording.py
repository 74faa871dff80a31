"""Small pieces of English that many messages need."""

from collections.abc import Iterable


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """Write a count with its noun, such as "1,200 moves". Give `nouns` where adding an s will not do."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {nouns or noun + 's'}"


def listed(items: Iterable[str], last_joint: str = "and") -> str:
    """Join words as in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {last_joint} {last}" if others else last
