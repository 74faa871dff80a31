"""Each algorithm against facts that do not come from its code."""

import heapq
from functools import cache
from itertools import count, pairwise
from math import hypot
from random import Random

import pytest

from tests import reference
from tests.support import (
    EASY,
    HARDEST,
    POJ,
    any_options,
    follows_to_goal,
    get_json,
    puzzle_of,
    random_puzzle,
    run_cli,
    run_of,
    trace_of,
)
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.trace.frame import Paging


def children(tiles, cols):
    made = ((move, reference.slide(tiles, cols, move)) for move in "udlr")
    return [(move, child) for move, child in made if child]


@cache
def cheapest_costs(goal, cols, cost):
    """Dijkstra's algorithm from the goal."""
    costs, heap = {}, [(0, goal)]
    while heap:
        spent, tiles = heapq.heappop(heap)
        if tiles not in costs:
            costs[tiles] = spent
            for _, child in children(tiles, cols):
                heapq.heappush(heap, (spent + (child[tiles.index(0)] if cost == "tile" else 1), child))
    return costs


@pytest.mark.parametrize("seed", range(400))
def test_a_path_is_real_and_is_optimal_whenever_that_is_claimed(seed):
    random = Random(seed)
    puzzle = random_puzzle(random, [(2, 3), (3, 2)], 12)
    trace = run_of(puzzle, **any_options(random, limit=3000))
    summary, options = trace.summary, trace.options
    if summary.moves is None:
        assert summary.status == "failed" or summary.steps == 3000
        assert options.doubt or summary.status == "limit"
        return
    least = cheapest_costs(tuple(puzzle.goal.tiles), puzzle.shape.cols, options.cost)[
        tuple(puzzle.start.tiles)
    ]
    assert follows_to_goal(puzzle, summary.moves)
    assert summary.cost >= least if options.doubt else summary.cost == least


@pytest.mark.parametrize("seed", range(120))
def test_the_counters_add_up_from_the_frames(seed):
    random = Random(seed)
    trace = run_of(random_puzzle(random, [(3, 3), (2, 4), (5, 5)], 9), **any_options(random, limit=40))
    frames = [trace.frame(step, Paging(length=500)) for step in range(trace.steps + 1)]
    summary, made = trace.summary, [child.node for frame in frames for child in frame.children]
    assert summary.expanded == sum(bool(frame.children) for frame in frames)
    assert summary.max_frontier == max(frame.frontier.size for frame in frames)
    if not trace.options.discipline.deepens:
        assert summary.generated == 1 + len(made)
        assert summary.max_depth == max([0, *(node.depth for node in made)])
    for frame, following in pairwise(frames):
        assert (frame.frontier.size, frame.visited.size) == (
            len(frame.frontier.items),
            len(frame.visited.items),
        )
        if frame.frontier.size and trace.options.duplicate_rule != "visited":
            assert frame.frontier.items[0][:4] == following.node[:4]


def student_astar(start, goal, remember):
    """The usual heap of (f, board), with the undo move generated."""
    heap, taken, seen, generated, ages = [(0, start, 0, 0)], [], set(), 1, count(1)
    while True:
        _, tiles, _, g = heapq.heappop(heap)
        if remember and tiles in seen:
            continue
        seen.add(tiles)
        taken.append(tiles)
        if tiles == goal:
            return taken, generated
        for _, child in children(tiles, 3):
            generated += 1
            if not (remember and child in seen):
                f = g + 1 + reference.estimate("manhattan", child, goal, 3)
                heapq.heappush(heap, (f, child, next(ages), g + 1))


@pytest.mark.parametrize(
    ("start", "rule"), [(POJ, "visited"), ("152408763", "visited"), ("152408763", "keep")]
)
def test_the_conventions_of_a_students_program(start, rule):
    trace = trace_of(start, run=f"astar:undo=make:ties=low-board:duplicates={rule}")
    taken, generated = student_astar(*(tuple(board.tiles) for board in trace.puzzle), rule == "visited")
    assert list(map(tuple, trace.taken_tiles(1, trace.steps).tolist())) == taken
    assert trace.summary.generated == generated


@pytest.mark.parametrize(("run", "depth"), [("dls:depth=9", 9), ("dls:depth=7:undo=make", 7)])
def test_depth_limited_search_takes_what_plain_recursion_takes(run, depth):
    def enter(path):
        yield path[-1]
        for _, child in children(path[-1], 3) if len(path) <= depth else []:
            if child not in path:
                yield from enter([*path, child])

    trace = trace_of(POJ, run=run)
    assert list(map(tuple, trace.taken_tiles(1, trace.steps).tolist())) == list(
        enter([tuple(trace.puzzle.start.tiles)])
    )
    assert trace.summary.status == "failed"


@pytest.mark.parametrize("run", ["bidirectional", "rbfs", "astar:euclidean", "idastar:duplicates=path"])
def test_the_hardest_board_takes_31_moves(run):
    trace = trace_of(HARDEST, run=run)
    assert len(trace.summary.moves) == 31 and trace.options.doubt is None
    assert follows_to_goal(trace.puzzle, trace.summary.moves)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_start_that_is_the_goal_takes_one_step(name):
    assert trace_of("123456780", run=name).summary[:4] == ("", 1, 0, 1)


def test_the_two_sides_have_a_list_each_and_meet():
    trace = trace_of(EASY, "spiral", "bidirectional")
    first, last = trace.frame(0), trace.frame(trace.steps)
    assert [[node.board for node in one.listing.items] for one in first.lists[:2]] == [
        [b] for b in trace.puzzle
    ]
    assert last.children[-1].fate == "met" and last.children[-1].twin


def test_rbfs_backs_up_f_and_remembers_only_its_path():
    trace = trace_of(POJ, run="rbfs")
    frames = [trace.frame(step, Paging(length=99)) for step in range(1, trace.steps)]
    assert all(frame.visited.size <= frame.node.depth + 1 for frame in frames)
    assert any(node.f > node.g + node.h for frame in frames for node in frame.frontier.items)


def test_the_beam_keeps_its_width_and_lists_what_it_dropped():
    trace = trace_of(POJ, run="beam:width=2:limit=60")
    depths = [trace.frame(step).node.depth for step in range(1, trace.steps + 1)]
    assert max(map(depths.count, depths)) == 2
    frame = trace.frame(trace.steps)
    assert frame.lists[1].listing.size == len(trace.record) - frame.frontier.size - frame.visited.size > 0


def test_a_stuck_climb_fails_with_its_reason(client):
    answer = get_json(client, "/api/solve", start=HARDEST, algorithm="hill-climbing")
    assert (answer["status"], answer["length"], answer["optimal_length"]) == ("failed", None, 31)
    frame = trace_of(HARDEST, run="hill-climbing").frame(answer["steps"])
    assert frame.failure and min(child.node.h for child in frame.children) >= frame.node.h
    assert run_cli("solve", "--start", HARDEST, "--algorithm", "hill-climbing").exit_code == 3


def test_annealing_repeats_with_its_seed_and_takes_some_risks():
    one, same, other = (trace_of(POJ, run=f"annealing:seed={seed}:limit=300") for seed in (1, 1, 2))
    assert (one.taken_tiles(1, 50) == same.taken_tiles(1, 50)).all()
    assert (one.taken_tiles(1, 50) != other.taken_tiles(1, 50)).any()
    risks = [notes for notes in one.record.events.notes.values() if notes["chance"] < 1]
    assert {notes["moved"] for notes in risks} == {True, False}


def test_real_values_are_whole_in_json_and_tie_when_equal(client):
    node = get_json(client, "/api/step", start=HARDEST, heuristic="euclidean", step=1)["node"]
    tiles = puzzle_of(HARDEST).start.tiles
    lines = (
        hypot(cell // 3 - (tile - 1) // 3, cell % 3 - (tile - 1) % 3)
        for cell, tile in enumerate(tiles)
        if tile
    )
    assert node["h"] == node["f"] == pytest.approx(sum(lines), abs=1e-12)
    values = set(trace_of(HARDEST, run="astar:euclidean").record.f.tolist())
    assert len(values) == len({round(value, 6) for value in values})


def test_tile_costs_make_optimal_mean_cheapest(client):
    puzzle = puzzle_of("4,5,0/1,2,3")
    least = cheapest_costs(tuple(puzzle.goal.tiles), 3, "tile")[tuple(puzzle.start.tiles)]
    by_cost, by_moves = (
        get_json(client, "/api/solve", start=str(puzzle.start), cost="tile", algorithm=name)
        for name in ("ucs", "bfs")
    )
    assert (by_cost["cost"], by_cost["optimal"], by_moves["optimal"]) == (least, True, False)
