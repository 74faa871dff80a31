"""Lists the known methods, and reads and writes the short form of a run, such as `astar:misplaced`."""

from collections.abc import Mapping
from typing import NamedTuple

from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options


class Preset(NamedTuple):
    label: str
    help: str
    run: str
    goal: str | None = None


USUAL_RUNS = ["bfs", "astar:manhattan", "idastar:manhattan"]
PRESETS = {
    "bfs-set": Preset(
        "BFS, ordered set", "The contest classic with a balanced tree.", "bfs:visited=ordered-set"
    ),
    "bfs-hash": Preset(
        "BFS, chained hash", "The contest classic with a hash table.", "bfs:visited=chained-hash"
    ),
    "astar-cantor": Preset(
        "A*, Cantor ranks",
        "Misplaced tiles, order udrl, ties to the lower g. Correct.",
        "astar:misplaced:order=udrl:ties=low-g:visited=cantor",
    ),
    "astar-cantor-as-written": Preset(
        "A*, Cantor ranks, as often written",
        "It counts the blank and keeps the first path, so it can be too long.",
        "astar:misplaced-with-blank:order=udrl:ties=low-g:duplicates=first:visited=cantor",
    ),
    "poj1077": Preset(
        "POJ 1077 A*, as often written",
        "Index distance, first path stays, early goal test. Often too long.",
        "astar:index-distance:order=lrud:duplicates=first:goal_test=generate:visited=cantor",
    ),
    "korf": Preset("IDA* as Korf ran it", "Manhattan, order ulrd (1985).", "idastar:manhattan:order=ulrd"),
    "aima": Preset(
        "Russell and Norvig", "A* with Manhattan; the goal has the blank first.", "astar", "blank-first"
    ),
    "columbia": Preset(
        "Columbia's assignment", "BFS, order udlr; the goal has the blank first.", "bfs", "blank-first"
    ),
}


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)}, not “{name[:24]}”.", "preset")
    return PRESETS[name]


def run_values(run: str) -> dict[str, str]:
    """Read the options in `algorithm[:heuristic][:name=value…]`, or those of the preset with this name."""
    values: dict[str, str] = {}
    unnamed = ["algorithm", "heuristic"]
    for part in (PRESETS[run].run if run in PRESETS else run).split(":"):
        name, equals, value = part.partition("=")
        if not equals and unnamed:
            name, value = unnamed.pop(0), part
        if name not in OPTIONS:
            raise InputError(f"A run looks like astar:manhattan:ties=fifo, not “{run[:40]}”.", "run")
        values[name] = value
    return values


def with_preset(given: Mapping[str, str]) -> dict[str, str]:
    """Fill in what a preset says wherever nothing else is given."""
    stated = {name: value for name, value in given.items() if value.strip()}
    if "preset" not in stated:
        return stated
    preset = find_preset(stated.pop("preset"))
    return run_values(preset.run) | ({"goal": preset.goal} if preset.goal else {}) | stated


def parse_run(run: str, shared: Mapping[str, str], shape: Shape) -> Options:
    return parse_options({**shared, **run_values(run)}, shape)


def run_text(options: Options) -> str:
    """Write options in the short form that `parse_run` reads."""
    changes = options.changes().items()
    named = [f"{name}={value}" for name, value in changes if name not in ("algorithm", "heuristic")]
    method = [options.algorithm, options.heuristic] if options.informed else [options.algorithm]
    return ":".join([*method, *named])
