"""Works out how each node stands at a step, and the colour that this gives it."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from tilescope.pictures import constants
from tilescope.pictures.constants import CURRENT, FRONTIER, GHOST, TONES, UNREACHED, VISITED
from tilescope.pictures.tree.nodes import NodeTable
from tilescope.pictures.tree.tree import Tree
from tilescope.searches.arrays import Array

WHITE = "#ffffff"


class Look(NamedTuple):
    colours: Mapping[str, str]
    """These are the style sheets' values, by their names in tokens.css."""
    colouring: str = "state"
    path: str | None = None
    secret_until: int = 0
    """Before this step, nothing is drawn that tells the answer."""


def standings_at(nodes: NodeTable, rows: Array, step: int) -> Array:
    taken = nodes.taken[rows]
    cases = [nodes.born[rows] > step, taken == step, nodes.dropped[rows] <= step, taken < step]
    return np.select(cases, [UNREACHED, CURRENT, GHOST, VISITED], nodes.kind[rows].astype(int))


@cache
def mixed(colour: str, other: str, share: float) -> str:
    """Mix this share of the other colour into the first. Each is written as #rrggbb."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + "".join(f"{round(one + share * (two - one)):02x}" for one, two in pairs)


def _tones(stops: list[str]) -> Array:
    """Blend a few colours into a smooth scale."""
    places = np.linspace(0, len(stops) - 1.001, TONES).tolist()  # The last must have a stop after it.
    return np.array([mixed(stops[int(place)], stops[int(place) + 1], place % 1) for place in places])


def _along(tones: Array, values: Array, low: float, high: float) -> Array:
    """Pick a tone for each value, by where it lies between `low` and `high`."""
    shares = np.nan_to_num((values - low) / (high - low or 1))
    chosen: Array = tones[(shares * TONES).clip(0, TONES - 1).astype(int)]
    return chosen


class Palette:
    """A palette colours nodes by state, f or step. Visited ones are shaded by age up to `last_step`."""

    def __init__(self, tree: Tree, look: Look, last_step: int) -> None:
        self._tree, self._colouring, self._last_step = tree, look.colouring, last_step
        self.states = np.array([look.colours[token] for token in constants.STANDING_COLOURS.values()])
        self.ramp = _tones([look.colours[token] for token in constants.RAMP_COLOURS])
        self._ages = _tones([look.colours[token] for token in constants.AGE_COLOURS])

    def of(self, rows: Array, standings: Array) -> Array:
        """Give the colour of each of these nodes."""
        nodes, by_state = self._tree.nodes, self.states[standings]
        if self._colouring == "f":
            coloured = (standings >= FRONTIER) & ~np.isnan(nodes.f[rows])
            return np.where(coloured, _along(self.ramp, nodes.f[rows], *self._tree.f_range()), by_state)
        if self._colouring == "step":
            by_step = _along(self.ramp, nodes.taken[rows], 0, nodes.last_step)
            faint = self.states[np.minimum(standings, GHOST)]
            return np.where(np.isin(standings, (VISITED, CURRENT)), by_step, faint)
        first = max((step for step in nodes.first_steps if step <= self._last_step), default=0)
        shaded = (standings == VISITED) & (self._last_step - first > constants.UNSHADED_STEPS)
        colours = np.where(shaded, _along(self._ages, nodes.taken[rows], first, self._last_step), by_state)
        if nodes.holds_only_path:
            colours[(standings == VISITED) & ~np.isin(rows, self._last_branch())] = self.states[GHOST]
        return colours

    def _last_branch(self) -> list[int]:
        """List the node that was taken last, and its ancestors."""
        nodes = self._tree.nodes
        branch = [int(np.where(nodes.taken <= self._last_step, nodes.taken, -1).argmax())]
        while nodes.parent[branch[-1]] >= 0:
            branch.append(nodes.parent[branch[-1]])
        return branch
