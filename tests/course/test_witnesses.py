"""The smallest examples, against searches from every board of a 2×3 puzzle."""

import heapq
from dataclasses import replace
from functools import cache

import pytest

from tests import reference
from tilescope.course import witnesses
from tilescope.course.suspects import find_suspects
from tilescope.errors import InputError
from tilescope.puzzle.board import Board, Puzzle, Shape
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.searches.options.presets import parse_run
from tilescope.trace.tracing import run_search
from tilescope.work import finish

SMALL = Board.of(Shape(2, 3), [1, 2, 3, 4, 5, 0])
BLANK_IN_THE_MIDDLE = Board.of(Shape(2, 3), [4, 0, 1, 2, 5, 3])
EIGHT = Board.of(Shape(3, 3), [1, 2, 3, 4, 5, 6, 7, 8, 0])


@cache
def least_costs(goal, cost):
    found, heap = {}, [(0, tuple(goal.tiles))]
    while heap:
        g, tiles = heapq.heappop(heap)
        if tiles not in found:
            found[tiles] = g
            for child in filter(None, (reference.slide(tiles, 3, move) for move in "udlr")):
                heapq.heappush(heap, (g + (tiles[child.index(0)] if cost == "tile" else 1), child))
    return found


def showing(trouble, goal, options):
    """Every start that shows the trouble, nearest first."""
    for tiles in reference.distances(tuple(goal.tiles), 3):
        trace = finish(run_search(Puzzle(Board.of(goal.shape, tiles), goal), options))
        is_too_long = (trace.summary.cost or 0) > least_costs(goal, options.cost)[tiles]
        if trace.next_reopening(0) if trouble == "reopening" else is_too_long:
            yield bytes(tiles)


def smallest(trouble, goal, run):
    return finish(witnesses.smallest_showing(trouble, goal, parse_run(run, {}, goal.shape))).start


@pytest.mark.parametrize("goal", [SMALL, pytest.param(BLANK_IN_THE_MIDDLE, marks=pytest.mark.slow)], ids=str)
@pytest.mark.parametrize(
    ("trouble", "run"),
    [
        ("longer-path", "astar:weight=2"),
        ("longer-path", "astar:weight=2:ties=low-g"),
        ("longer-path", "astar:weight=2:ties=lifo:goal_test=generate"),
        ("longer-path", "astar:euclidean:weight=2.5:cost=tile"),
        ("longer-path", "astar:inconsistent:duplicates=visited"),
        ("longer-path", "idastar:weight=1.5"),
        ("longer-path", "rbfs:weight=2"),
        ("longer-path", "bfs:cost=tile"),
        ("longer-path", "bidirectional:cost=tile"),
        ("longer-path", "ucs:cost=tile:goal_test=generate"),
        ("reopening", "astar:inconsistent"),
        ("reopening", "astar:inconsistent:cost=tile:ties=fifo"),
        ("reopening", "astar:weight=2"),
        ("reopening", "astar:index-distance:ties=low-g"),
    ],
)
def test_no_board_that_shows_the_trouble_is_ruled_out(monkeypatch, goal, trouble, run):
    options = parse_run(run, {}, goal.shape)
    guilty = list(showing(trouble, goal, options))
    found = finish(find_suspects(trouble, options, finish(heuristic_for(options, goal))))
    suspects = {tiles: distance for distance, tiles in found}
    distances = reference.distances(tuple(goal.tiles), 3)
    assert guilty and set(guilty) <= set(suspects) and len(suspects) < len(distances)
    assert all(distance == distances[tuple(tiles)] for tiles, distance in suspects.items())
    monkeypatch.setattr(witnesses, "_EFFORT_BEFORE_RULING_OUT", 0)
    assert smallest(trouble, goal, run).tiles == guilty[0]


@pytest.mark.parametrize(
    "run", ["astar:duplicates=first:ties=low-g", "greedy:zero:ties=low-g", "hill-climbing:linear-conflict"]
)
def test_a_guarantee_answers_with_no_search_and_is_true(monkeypatch, run):
    assert not list(showing("longer-path", SMALL, parse_run(run, {}, SMALL.shape)))
    monkeypatch.delattr(witnesses, "run_search")
    assert smallest("longer-path", EIGHT, run) is None


@pytest.mark.parametrize(
    "run", ["astar:duplicates=first", "astar:weight=2:duplicates=first:ties=low-g", "dls:depth=9"]
)
def test_a_method_just_outside_a_guarantee_has_its_example(run):
    options = parse_run(run, {}, SMALL.shape)
    assert smallest("longer-path", SMALL, run).tiles == next(showing("longer-path", SMALL, options))


@pytest.mark.parametrize(
    ("trouble", "run", "start"),
    [
        # These three were also found by searching from each board in turn, with none ruled out.
        ("longer-path", "astar:manhattan-with-blank", "None"),
        ("longer-path", "astar:weight=1.2", "5,1,4/0,7,2/8,6,3"),
        ("longer-path", "bfs:cost=tile", "1,2,3/0,5,6/7,8,4"),
    ],
)
def test_a_rare_example_is_settled_without_the_kernels(monkeypatch, trouble, run, start):
    monkeypatch.setattr(Options, "compiled", False)
    assert str(smallest(trouble, EIGHT, run)) == start


@pytest.mark.slow
def test_pattern_tables_rule_out_the_boards_that_their_plain_values_do():
    options = parse_run("astar:pdb:weight=1.2", {}, EIGHT.shape)
    heuristic = finish(heuristic_for(options, EIGHT))
    by_kernel, plain = (
        list(finish(find_suspects("longer-path", replace(options, heuristic=name), heuristic)))
        for name in ("pdb", "manhattan")
    )
    assert by_kernel == plain != []


def test_giving_up_says_how_far_it_looked_and_never_that_there_is_none(monkeypatch):
    monkeypatch.setattr(witnesses, "_MOST_EFFORT", 2_000)
    with pytest.raises(InputError, match=r"No board under [4-7] moves"):
        smallest("longer-path", EIGHT, "greedy")
