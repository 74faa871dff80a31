"""Works out where each node of a finished tree stands. A node needs a width of 1, and a level is 1 high.

Trees come as a column of parents and a column of depths. Row 0 is the root, a parent comes before its
children, and siblings lie together, from left to right.
"""

import math
from operator import sub
from typing import Any, NamedTuple

import numpy as np

from tilescope.searches.arrays import Array
from tilescope.work import Progress, Work

_MOST_PACKED = 3000
"""A tree of up to this many nodes is packed tightly. That is plain Python, and too slow for more."""
_READABLE_NODES = 120
"""A tree of up to this many nodes can be read as it is, so its early nodes claim no extra width."""
_FIRST_FEW = 14
"""At least about this many early nodes get extra width. A lecturer steps through so many."""
_EARLY_SHARE = 1 / 16
"""Each of the very first nodes claims this share of the whole width."""
_MOST_WIDENING = 1.6
"""The claims of early nodes may make a packed tree this much wider."""
_WIDTH_A_NODE = 0.4
"""A tree that is not packed is about this wide for each of its nodes."""
_FEWEST_WOUND, _MOST_LEVELS, _THINNESS = 60, 2000, 10
"""Between these numbers of levels, a tree is wound into lanes if it is so many times deeper than wide."""
_MOST_LANES, _LANES_ASPECT = 18, 3.5
"""A wound tree has at most so many lanes, and is about so many times wider than high."""
_RANKS = 5
"""A node is a root, or the child by one of four moves."""
_SLICE_ROWS, _BYTES_A_PLACE = 20_000, 200


class Layout(NamedTuple):
    form: str
    """This is `tree`, a `thread` that is wound into lanes, or the round `space`."""
    x: Array
    y: Array
    room: Array
    """A node may fill this width without touching another."""
    guides: dict[str, Any]
    """The ruler needs these to tell the depths of a wound or two-ended tree."""


def levels_of(depth: Array) -> list[Array]:
    """List the rows at each depth."""
    narrow = depth.astype(np.min_scalar_type(depth.max()))  # NumPy sorts small types in linear time.
    return np.split(narrow.argsort(kind="stable").astype(np.int32), np.bincount(narrow).cumsum()[:-1])


def lay_out(parent: Array, depth: Array, age: Array | None = None) -> Layout:
    """Place every node of a tree. `age` ranks the nodes by birth, if their rows do not."""
    sizes = np.bincount(depth)
    if len(sizes) > min(max(_FEWEST_WOUND, _THINNESS * sizes.max()), _MOST_LEVELS):
        return _wound(parent, depth)
    levels, ages = levels_of(depth), np.arange(len(parent), dtype=np.int32) if age is None else age
    if len(parent) <= _MOST_PACKED:
        x = _packed_with_claims(parent, ages)
        room = _gaps(x, levels)
    else:
        x, room = spread(parent, levels, _claims(ages, _WIDTH_A_NODE * len(parent), _FIRST_FEW))
    return Layout(
        "tree", np.asarray(x, np.float32), depth.astype(np.float32), np.asarray(room, np.float32), {}
    )


def _claims(ages: Array, width: float, favoured: float) -> Array:
    """Give each node's width. The first `favoured` or so get more, so that early steps can be read."""
    claims, early = np.ones(len(ages), np.float32), np.flatnonzero(ages < _MOST_PACKED)
    claims[early] = np.maximum(_EARLY_SHARE * width / (1 + (ages[early] / favoured) ** 3), 1)
    return claims


def _packed_with_claims(parent: Array, ages: Array) -> Array:
    """Pack a tree, widening as many early nodes as will not make it much wider."""
    tight = _packed(parent, np.ones(len(parent)))
    if len(parent) <= _READABLE_NODES:
        return tight
    for favoured in (5 * _FIRST_FEW, 2 * _FIRST_FEW):
        x = _packed(parent, _claims(ages, np.ptp(tight), favoured))
        if np.ptp(x) < _MOST_WIDENING * np.ptp(tight):
            return x
    return _packed(parent, _claims(ages, np.ptp(tight) / 2, _FIRST_FEW))


def _packed(parent: Array, claims: Array) -> Array:
    """Push each subtree up against those before it, as in Reingold and Tilford's tidy layout."""
    children: list[list[int]] = [[] for _ in parent]
    for row, above in enumerate(parent[1:].tolist(), 1):
        children[above].append(row)
    # An outline is a subtree's left and right edges, level by level, measured from its root.
    outlines: dict[int, tuple[list[float], list[float]]] = {}
    x = [0.0] * len(parent)
    for row, claim in reversed(list(enumerate(claims.tolist()))):
        lefts, rights = outlines.pop(children[row][0]) if children[row] else ([], [])
        for child in children[row][1:]:
            own_lefts, own_rights = outlines.pop(child)
            x[child] = shift = max(map(sub, rights, own_lefts))
            lefts += [left + shift for left in own_lefts[len(lefts) :]]
            rights[: len(own_rights)] = [right + shift for right in own_rights]
        if children[row][1:]:
            middle = x[children[row][-1]] / 2
            for child in children[row]:
                x[child] -= middle
            lefts, rights = [left - middle for left in lefts], [right - middle for right in rights]
        outlines[row] = [-claim / 2, *lefts], [claim / 2, *rights]
    for row, above in enumerate(parent[1:].tolist(), 1):
        x[row] += x[above]
    return np.array(x)


def _gaps(x: Array, levels: list[Array]) -> Array:
    """Measure how far each node is from its nearest neighbour on the same level."""
    room = np.empty(len(x))
    for level in levels:
        level = level[x[level].argsort()]
        gaps = np.diff(x[level], prepend=-np.inf, append=np.inf)
        room[level] = np.minimum(gaps[:-1], gaps[1:])
    return room.clip(max=float(np.ptp(x)) + 1)


def spread(parent: Array, levels: list[Array], claims: Array) -> tuple[Array, Array]:
    """Give each node's x and width, with a column for each leaf and a parent amid those below it."""
    width, below = claims.astype(np.float32), np.zeros(len(parent), np.float32)
    for level in reversed(levels):
        width[level] = np.maximum(width[level], below[level])
        if level is not levels[0]:
            np.add.at(below, parent[level], width[level])
    x = np.zeros(len(parent), np.float32)
    for level in levels[1:]:
        above, own = parent[level], width[level]
        is_first_sibling = np.diff(above, prepend=np.int32(-1)) != 0
        # Each node's left edge is measured along the level, and then from that of its first sibling.
        edge = own.cumsum(dtype=np.float64)
        edge -= own
        edge -= np.maximum.accumulate(edge * is_first_sibling)
        x[level] = x[above] + (edge.astype(np.float32) + (own - below[above]) / 2)
    return x, width


def _wound(parent: Array, depth: Array) -> Layout:
    """Wind a tree that is nearly all one long branch down and up in lanes, along that branch."""
    by_depth, sizes = depth.argsort(kind="stable"), np.bincount(depth)
    across = np.empty(len(parent), np.int32)
    across[by_depth] = np.arange(len(parent))
    parents, spine = np.ascontiguousarray(parent).data, [int(depth.argmax())]
    while spine[-1]:
        spine.append(parents[spine[-1]])
    across -= across[spine[::-1]][depth]  # Each node stands so far to the side of the long branch.
    pitch = int(np.ptp(across)) + 2  # The lanes are this far apart.
    lanes = min(max(math.sqrt(_LANES_ASPECT * len(sizes) / pitch), 1), _MOST_LANES)
    # A lane holds a round number of levels, so that the depths along its top are round too.
    roundness = 5 * 10 ** max(int(math.log10(len(sizes) / lanes)) - 1, 0)
    levels = math.ceil(len(sizes) / lanes / roundness) * roundness
    lane, level = np.divmod(depth, levels)
    x, y = lane * pitch + across, np.where(lane % 2, levels - 1 - level, level)
    guides = {"lanes": {"levels": levels, "pitch": pitch}}
    return Layout("thread", x.astype(np.float32), y.astype(np.float32), np.ones(len(x), np.float32), guides)


def has_tidy_rows(parent: Array, ranks: Array) -> bool:
    """Say whether there is one root, and siblings lie together in the order of `ranks`, each only once."""
    siblings = parent[1:] == parent[:-1]
    has_children = np.zeros(len(parent) + 1, bool)
    has_children[parent] = True
    families = len(parent) - np.count_nonzero(siblings)
    return families == np.count_nonzero(has_children) and not (siblings & (ranks[1:] <= ranks[:-1])).any()


def lay_out_by_route(parent: Array, depth: Array, ranks: Array) -> Work[Layout]:
    """Place rows that are not tidy, as when nodes are made again. Equal routes share a place."""
    places: dict[int, int] = {}
    place: list[int] = []
    for first in range(0, len(parent), _SLICE_ROWS):
        rows = slice(first, first + _SLICE_ROWS)
        for above, rank in zip(parent[rows].tolist(), ranks[rows].tolist(), strict=True):
            route = -1 if above < 0 else _RANKS * place[above] + rank
            place.append(places.setdefault(route, len(places)))
        yield Progress("Drawing", first, total=len(parent), nbytes=_BYTES_A_PLACE * len(place))
    # Sorting the routes puts siblings together.
    routes = np.array(list(places))
    ages = routes.argsort()
    index = ages.argsort()
    depths, of_row = np.empty(len(places), np.int32), index[place]
    depths[of_row] = depth
    shared = lay_out(np.where(routes < 0, -1, index[routes // _RANKS])[ages], depths, ages)
    return shared._replace(x=shared.x[of_row], y=shared.y[of_row], room=shared.room[of_row])
