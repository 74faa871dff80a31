"""No input gives a traceback or a 500. `make fuzz` runs these for longer."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import EASY, POJ, any_options, random_puzzle, run_cli, settled
from tilescope.answers.judges import JUDGES
from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.puzzle.examples import EXAMPLES
from tilescope.puzzle.goals import GOALS
from tilescope.reading.puzzles import read_puzzles
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.parsing import parse_options
from tilescope.searches.options.presets import PRESETS, parse_run, run_text

PIECES = [
    *'0123456789 \n\t,;/|[]x_-#.:="',
    "\n\n",
    "10",
    "15",
    "->",
    "start",
    "goal",
    "spiral",
    "3x3",
    "²",
    "٣",
]
BOARDS = [POJ, POJ, POJ, EASY, "0,3/2,1", "1,2/3,0", "4,5,0/1,2,3", "1,2,3,4/5,6,7,8/0,10,11,12/9,13,14,15"]
junk = st.one_of(st.text(max_size=12), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
numbers = st.one_of(st.integers(0, 40), st.integers(0, 40), st.integers(-1, 10**25)).map(str)


def mostly(*usual):
    """Usually a sound value, so that requests get past the parser."""
    sound = st.one_of(
        *(one if isinstance(one, st.SearchStrategy) else st.sampled_from(list(one)) for one in usual)
    )
    return st.integers(0, 24).flatmap(lambda roll: junk if roll == 7 else sound)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(BOARDS)).replace("/", draw(st.sampled_from(["/", "\n"])))
    text = text.replace(",", draw(st.sampled_from([",", " ", "", "\t"])))
    cut = draw(st.integers(0, len(text)))
    return (
        text[:cut]
        + draw(junk)
        + text[cut + draw(st.integers(0, 2)) :]
        + draw(st.sampled_from(["", "\n" + text]))
    )


options = {
    name: mostly([choice for choice in option.choices or ["1", "2.5", "10"] if choice != "pdb-large"])
    for name, option in OPTIONS.items()
} | {"limit": st.integers(1, 3000).map(str), "preset": mostly(PRESETS), "goal": mostly(GOALS, ["blank-last"])}
parameters = options | {
    **dict.fromkeys(
        ["step", "frontier_at", "visited_at", "path_at", "found_at", "open", "f"], mostly(numbers)
    ),
    **dict.fromkeys(
        ["first", "last", "stride", "seed", "distance", "edit", "rows", "cols", "shuffle"], mostly(numbers)
    ),
    **dict.fromkeys(["inspect", "pick", "expansions"], mostly(BOARDS, damaged())),
    **dict.fromkeys(["predict", "paused", "whole"], mostly(["", "1"])),
    "view": mostly(["tree", "map", "lookup"]),
    "jump": mostly(["level", "path"]),
    "align": mostly(["step", "share"]),
    "svg": mostly(["expanded", "memory", "totals"]),
    "run": st.lists(
        mostly(PRESETS, ["bfs", "dfs", "greedy:zero", "idastar:pdb", "astar:weight=2"]), max_size=5
    ),
    "format": mostly(["csv", "jsonl", "dot", "tree", "map", "path", "lists", "markdown", "svg"]),
    "moves": mostly(st.text("udlr", max_size=20), damaged()),
    "size": mostly(["3x3", "2x2", "2x5", "10x10"]),
    "judge": mostly(JUDGES),
    "action": mostly(
        [
            "search",
            "compare",
            "resize",
            "swap",
            "shuffle",
            "read",
            "goal:spiral",
            "preset:korf",
            f"example:{EXAMPLES[0].name}",
        ]
    ),
    **dict.fromkeys(
        ["start_cell", "goal_cell"], st.one_of(st.permutations("012345678"), st.lists(junk, max_size=9))
    ),
}
PAGES = [
    "/",
    "/search",
    "/search",
    "/compare",
    "/check",
    "/experiment",
    "/heuristics",
    "/exercise",
    "/homework",
    "/export",
]
ROUTES = [("GET", path) for path in (*PAGES, "/api/solve", "/api/step")]
ROUTES += [("POST", path) for path in ("/", "/check", "/api/check")]


@st.composite
def some(draw, strategies):
    names = draw(st.lists(st.sampled_from(list(strategies)), max_size=8, unique=True))
    return {name: draw(strategies[name]) for name in [*names, "limit"]}


@given(st.one_of(junk, damaged()), st.one_of(st.just(""), junk, damaged()))
def test_the_reader_gives_valid_puzzles_or_a_message(start, goal):
    with suppress(InputError):
        for puzzle in read_puzzles(start, goal).items:
            assert puzzle.start.shape == puzzle.goal.shape
            assert sorted(puzzle.start.tiles) == sorted(puzzle.goal.tiles) == list(range(puzzle.shape.cells))


@given(some(options))
def test_options_survive_the_trip_through_an_address(given):
    try:
        parsed = parse_options(given, Shape(3, 3))
    except InputError as error:
        assert error.field in OPTIONS
    else:
        assert parse_run(run_text(parsed), {}, Shape(3, 3)) == parsed


@given(st.sampled_from(ROUTES), mostly(BOARDS), some(parameters), st.booleans())
def test_no_route_fails(client, route, start, values, fragment):
    method, path = route
    sent = {"query_string" if method == "GET" else "data": {"start": start, "boards": "2"} | values}
    response = client.open(path, method=method, headers={"HX-Request": "true"} if fragment else {}, **sent)
    assert response.status_code in (200, 202, 303, 400, 413)
    assert response.data


@given(
    st.sampled_from(["solve", "trace", "check", "judge"]), mostly(BOARDS, damaged()), some(options), st.data()
)
def test_no_command_fails(command, start, values, data):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    if command == "judge":
        stdin = data.draw(st.one_of(st.just(start.encode()), st.binary(max_size=30)))
        result = run_cli("solve", "--judge", data.draw(st.sampled_from(list(JUDGES))), stdin=stdin)
    else:
        own = [f"--moves={data.draw(parameters['moves'])}"] if command == "check" else flags
        result = run_cli(command, f"--start={start}", *own)
    assert result.exit_code in (0, 1, 2, 3)
    assert result.output


VIEWS = {
    "step": ["0", "0", "1", "2", "7", "30", "999"],
    "view": ["tree", "map", "space", "lookup"],
    "tab": ["path", "lookup"],
    "line": ["1", "4", "99"],
    "jump": ["level", "path"],
    "node": ["1", "3u", "2l", ".", "~", "ud", "~l", "9999"],
    "colour": ["f", "step"],
    "other_at": ["1", "50"],
    **{name: ["1"] for name in ("predict", "code", "rejected", "present", "hide", "embed", "whole")},
}
PLACES = ["/search", "/search", "/search", "/picture", "/compare", "/api/step", "/api/solve", "/export"]
FORMATS = ["csv", "jsonl", "dot", "tree", "png", "map", "path", "lists", "markdown", "html"]


def valid_request(seed):
    random = Random(seed)
    puzzle = random_puzzle(
        random, [(2, 2), (2, 3), (3, 3), (3, 3), (2, 5), (4, 4)], random.choice([0, 3, 14])
    )
    query = {name: random.choice(values) for name, values in VIEWS.items() if random.random() < 0.35}
    for name in ("inspect", "pick"):
        if random.random() < 0.4:
            query[name] = str(puzzle.start.slide(random.choice(list(puzzle.start.exits))))
    query |= any_options(random, limit=random.choice(["1", "2", "40"]))
    query |= {"start": str(puzzle.start), "goal": str(puzzle.goal), "format": random.choice(FORMATS)}
    query["run"] = [query["algorithm"], any_options(random)["algorithm"]]
    path = random.choice(PLACES)
    if path == "/export" and query["format"] != "html":
        del query["run"]
    return path, query, {"HX-Request": "true"} if random.random() < 0.5 else {}


# What is valid alone can still make no sense together. Each such refusal says why.
REFUSALS = ("whole space", "give the answers away", "no path to draw", "view must be", "answer is hidden")


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, settings.default.max_examples * 2, 100))
def test_valid_options_work_in_any_combination(client, first):
    for path, query, headers in map(valid_request, range(first, first + 100)):
        response = settled(partial(client.get, path, query_string=query, headers=headers))
        refused = response.status_code == 400 and any(words in response.text for words in REFUSALS)
        assert response.status_code == 200 or refused, (path, query, response.text[-600:])
        response.close()
