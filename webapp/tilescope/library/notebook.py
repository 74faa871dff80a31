"""A saved page inside a notebook's cell."""

from html import escape

HEIGHT = 720
STEPS = 500
"""How many steps a cell tells in full, unless asked. Every cell's player is saved inside the notebook."""


class Player:
    """Shows as the player when it is a cell's last value. A frame keeps its scripts and styles to itself."""

    def __init__(self, page: str, title: str, height: int = HEIGHT) -> None:
        self._page, self._title, self._height = page, title, int(height)

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{escape(self._page)}" title="{escape(self._title)}" allow="fullscreen" '
            f'width="100%" height="{self._height}" style="border: 0; border-radius: 12px"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<player: {self._title}>"


def carried(first: int | None, last: int | None, step: int, end: int) -> tuple[int | None, int | None]:
    """The range that was asked for, or else one that holds the opening step. The end is always there."""
    if first is not None or last is not None:
        return first, last
    first = 1 if step <= STEPS or step == end else step - STEPS // 2
    return first, first + STEPS - 1
