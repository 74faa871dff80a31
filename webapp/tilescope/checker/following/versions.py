"""Lists the correct ways to write each kind of search, as far as they show in a trace.

The order of children and the ties are no part of a version: a follower leaves them to the student.
"""

from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple

from tilescope.searches.algorithms import disciplines
from tilescope.searches.options.options import Options


class Memory(NamedTuple):
    """This is what a search may remember of the boards that it has met."""

    cheapest: dict[bytes, int]
    """This gives the lowest g with which each board was queued."""
    taken: dict[bytes, int]
    """This gives the g with which each board was last expanded."""
    taken_with_g: set[tuple[bytes, int]]
    """This holds each board with every g at which it was expanded, for depth-first searches."""


Test = Callable[[Memory, bytes, int], bool]
"""A test says something of a board that is reached with some g, given what the search remembers."""


def never(memory: Memory, tiles: bytes, g: int) -> bool:
    return False


def known(memory: Memory, tiles: bytes, g: int) -> bool:
    return tiles in memory.cheapest


def taken(memory: Memory, tiles: bytes, g: int) -> bool:
    return tiles in memory.taken


def no_cheaper(memory: Memory, tiles: bytes, g: int) -> bool:
    return g >= memory.cheapest.get(tiles, inf)


def dearer(memory: Memory, tiles: bytes, g: int) -> bool:
    return g > memory.cheapest.get(tiles, inf)


def taken_as_cheaply(memory: Memory, tiles: bytes, g: int) -> bool:
    return g >= memory.taken.get(tiles, inf)


def taken_with_this_g(memory: Memory, tiles: bytes, g: int) -> bool:
    return (tiles, g) in memory.taken_with_g


def taken_or_no_cheaper(memory: Memory, tiles: bytes, g: int) -> bool:
    return tiles in memory.taken or no_cheaper(memory, tiles, g)


def taken_or_dearer(memory: Memory, tiles: bytes, g: int) -> bool:
    return tiles in memory.taken or dearer(memory, tiles, g)


class Version(NamedTuple):
    words: str = ""
    """These say what sets the version apart, and follow "It" in a sentence."""
    refuses: Test = never
    """This says whether a child is left off the frontier."""
    stale: Test = never
    """This says whether an entry on the frontier is no longer worth expanding."""
    lists_stale: bool = False
    """A stale entry is printed as it comes off, and only then skipped."""
    avoids: Literal["nothing", "parent", "ancestors"] = "nothing"
    """A node has no child with one of these boards."""
    # The words of the versions below say what these five mean.
    skips_depth_zero: bool = False
    lists_cutoffs: bool = False
    lists_cycles: bool = False
    hides_leaves: bool = False
    raises_bound_by_one: bool = False
    forgets_dropped: bool = False
    """In beam search, a board that was left out of the beam may be made again."""
    inherits_f: bool = True
    """In RBFS, a child's f is never below its parent's, even when the parent is first expanded."""
    unusual: bool = False
    """A single slip can look like this version, so it counts only on good evidence."""

    @property
    def compares_g(self) -> bool:
        return not {self.refuses, self.stale} <= {never, known, taken}

    @property
    def remembers(self) -> bool:
        return {self.refuses, self.stale} != {never}

    def but(self, words: str, **changes: bool) -> "Version":
        """Make a version that has one more habit."""
        return self._replace(words=" and ".join(filter(None, [self.words, words])), **changes)  # type: ignore[arg-type]


BEST = Version("", no_cheaper, dearer)
FIRST = Version("keeps the first path to each board", known)
VISITED = Version("remembers only the boards that it has expanded", taken, taken)
TREE = Version("keeps duplicates", avoids="parent")
TREE_WITH_UNDO = Version("keeps duplicates and generates the undo move")
PATH = Version("avoids only the boards on its own path", avoids="ancestors")
ONLY_START = Version("remembers only the start", lambda memory, tiles, g: memory.cheapest.get(tiles) == 0)
_REVISITS = Version("expands a board again only by a cheaper path", taken_as_cheaply, taken_as_cheaply)

_PATH_ON_TAKING = Version("takes a board before it finds it on its own path", lists_cycles=True, unusual=True)

_LISTS = "takes a duplicate before it skips it"
_EXPANDS = "expands every entry that it has queued"
_EQUALS = "queues a board again by an equally cheap path"
_STALE_BY_TAKING = [
    Version(_EXPANDS, taken),
    Version(_LISTS, taken, taken, lists_stale=True),
    Version(_LISTS, never, taken, lists_stale=True, avoids="parent"),
    Version(_LISTS, never, taken, lists_stale=True),
]
_STALE_BY_COST = [
    Version(_LISTS, no_cheaper, dearer, lists_stale=True),
    Version(_LISTS, taken_or_no_cheaper, taken, lists_stale=True),
    Version(_LISTS, never, taken_as_cheaply, lists_stale=True, avoids="parent"),
    Version(_LISTS, never, taken_as_cheaply, lists_stale=True),
    Version(_EXPANDS, no_cheaper),
    Version(_EXPANDS, taken_or_no_cheaper),
    Version(_EXPANDS, taken_as_cheaply),
    Version(_EQUALS, dearer),
    Version(_EQUALS, dearer, dearer),
    Version(_EQUALS, taken_or_dearer),
    _REVISITS,
]
_TREES = [TREE, TREE_WITH_UNDO, PATH]
_BY_DEPTH = [
    Version("remembers each board with its depth", taken_with_this_g, taken_with_this_g, avoids=tree.avoids)
    for tree in _TREES
]


def needs_cheaper_paths(options: Options) -> bool:
    """Say whether keeping the first path is a fault: g decides the order, and a later path can be cheaper."""
    ordered_by_g = options.discipline.takes_lowest_f and options.algorithm_row.counts_g
    return ordered_by_g and (options.guided or options.cost != "unit") and options.duplicates != "first"


def _frontier_versions(options: Options) -> list[Version]:
    first = [] if needs_cheaper_paths(options) else [FIRST]
    return [BEST, VISITED, *first, *_TREES, *_STALE_BY_TAKING, *_STALE_BY_COST]


def _depth_first_versions(options: Options) -> list[Version]:
    listing = [version._replace(unusual=version.lists_stale) for version in _STALE_BY_TAKING]
    listing.append(_PATH_ON_TAKING)
    if not options.heeds("depth"):
        # With no limit and no memory beyond the parent, the search may go round for ever.
        return [FIRST._replace(words=""), VISITED, PATH, *listing]
    usual = [PATH._replace(words=""), TREE, TREE_WITH_UNDO, VISITED, FIRST, _REVISITS, BEST]
    hiding = "does not show the boards at the depth limit"
    hidden = [version.but(hiding, hides_leaves=True, unusual=True) for version in usual]
    return [*usual, *_BY_DEPTH, *listing, *hidden]


def _deepening_versions(options: Options) -> list[Version]:
    usual = [TREE._replace(words=""), TREE_WITH_UNDO, PATH, _REVISITS, BEST]
    if not options.guided:
        usual += [*_BY_DEPTH, _PATH_ON_TAKING]
        return usual + [version.but("begins with a limit of 1", skips_depth_zero=True) for version in usual]
    cutoffs = "takes a board before it cuts it off"
    listing = [version.but(cutoffs, lists_cutoffs=True, unusual=True) for version in usual]
    by_one = "raises the bound by 1 each time"
    slow = [version.but(by_one, raises_bound_by_one=True, unusual=True) for version in usual + listing]
    return [*usual, *_BY_DEPTH, *listing, *slow, _PATH_ON_TAKING]


def _recursive_versions(options: Options) -> list[Version]:
    usual = [TREE._replace(words=""), TREE_WITH_UNDO, PATH]
    return usual + [version._replace(inherits_f=False) for version in usual]


def _beam_versions(options: Options) -> list[Version]:
    forgetful = FIRST._replace(words="remembers only the boards that it kept", forgets_dropped=True)
    return [FIRST._replace(words=""), forgetful, *_TREES, _STALE_BY_TAKING[0]]


_VERSIONS: dict[disciplines.Discipline, Callable[[Options], list[Version]]] = {
    disciplines.BEST_FIRST: _frontier_versions,
    disciplines.BREADTH_FIRST: _frontier_versions,
    disciplines.DEPTH_FIRST: _depth_first_versions,
    disciplines.DEEPENING: _deepening_versions,
    disciplines.RECURSIVE_BEST_FIRST: _recursive_versions,
    disciplines.BEST_OF_EACH_LEVEL: _beam_versions,
    disciplines.FROM_BOTH_ENDS: lambda options: [FIRST._replace(words=""), _STALE_BY_TAKING[0]],
}


def correct_versions(options: Options) -> list[Version]:
    """List the correct versions of this method, the most common first."""
    versions = _VERSIONS.get(options.discipline)
    return versions(options) if versions else [Version()]
