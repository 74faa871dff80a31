"""A node of a plain search."""

from tilescope.searches.fates import NEVER
from tilescope.searches.values import Number

FROM_START, FROM_GOAL = 0, 1


class SearchNode:
    """A node is a board with the way to it. `tiles` holds the board row by row, with 0 for the blank."""

    __slots__ = ("born", "depth", "dropped", "f", "g", "h", "move", "parent", "row", "side", "taken", "tiles")

    def __init__(
        self,
        tiles: bytes,
        parent: "SearchNode | None",
        move: str,
        g: int,
        h: Number,
        f: Number,
        side: int,
        born: int,
    ) -> None:
        self.tiles, self.parent, self.move = tiles, parent, move
        self.g, self.h, self.f = g, h, f
        self.depth: int = parent.depth + 1 if parent else 0
        self.side, self.born = side, born
        # The journal fills these in.
        self.taken = self.dropped = NEVER
        self.row = -1

    @property
    def route(self) -> str:
        """Give the moves from the root to this node."""
        node, moves = self, []
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return "".join(reversed(moves))
