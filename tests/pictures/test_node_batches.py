"""What a picture is sent is what the trace holds, at every step, and no node stands on another."""

from itertools import compress
from random import Random

import numpy as np
import pytest

from tests.pictures.node_batches import NodeBatch, batch_of, counted, tree_of
from tests.support import EASY, HARDEST, KORF_1, POJ, any_options, random_puzzle, run_of, settled, trace_of
from tilescope.pictures.constants import CUTOFF, DUPLICATE, FRONTIER, GOAL
from tilescope.pictures.tree import node_batch as batches
from tilescope.pictures.tree.deepening_nodes import deepening_nodes
from tilescope.pictures.tree.sampling import Window
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.compiled import top_levels
from tilescope.trace.frame import Paging


def some_steps(trace, count=8):
    return {0, 1, trace.steps, *Random(1).sample(range(trace.steps), min(trace.steps, count))}


def assert_agrees(batch, trace, step):
    frame = trace.frame(step)
    for name in ("frontier", "visited"):
        pages = (Paging(offset, offset, 128) for offset in range(0, getattr(frame, name).size, 128))
        listed = [node for page in pages for node in getattr(trace.frame(step, page), name).items]
        assert getattr(batch, name)(step) == counted(listed)
    assert batch.nodes(batch.taken == step) == counted([frame.node] if step else [])


def routes_of(batch):
    routes = []
    for parent, move, side in zip(
        batch.parent.tolist(), batch.move.tolist(), batch.side.tolist(), strict=True
    ):
        routes.append(".~"[side] if parent < 0 else routes[parent] + "udlr"[move])
    return routes


def assert_tidy(batch):
    """Each route has one place of its own, with the room that it claims."""
    # Where two trees meet, one place holds the board for both.
    own = (batch.kind != GOAL) | (batch.side.max() == 0)
    places = set(compress(zip(routes_of(batch), batch.x, batch.y, strict=True), own))
    assert len(places) == len({route for route, _, _ in places}) == len({place[1:] for place in places})
    y, x, room = np.unique(np.stack([batch.y, batch.x, batch.room]).astype(float), axis=1)
    assert room.min() >= 0.999
    assert (np.diff(x) >= (room[1:] + room[:-1]) / 2 - 0.02)[np.diff(y) == 0].all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_run_is_drawn_as_its_frames_tell_it(algorithm):
    random = Random(algorithm)
    for _ in range(12):
        puzzle = random_puzzle(random, [(2, 2), (2, 3), (3, 3), (4, 4), (3, 6)])
        trace = run_of(puzzle, **any_options(random, algorithm=algorithm, limit=random.choice([1, 30, 300])))
        plain, full = batch_of(trace, trace.summary.moves), batch_of(trace, rejected=True)
        assert_tidy(plain)
        assert_tidy(full)
        for step in some_steps(trace):
            assert_agrees(plain, trace, step)
            assert_agrees(full, trace, step)
            for kind, fates in ((DUPLICATE, ["seen"]), (CUTOFF, ["cutoff", "passed"])):
                children = [child.node for child in trace.frame(step).children if child.fate in fates]
                assert full.nodes((full.born == step) & (full.kind == kind)) == counted(children)
        if trace.summary.moves is not None:
            marked = {plain.boards[row] for row in np.flatnonzero(plain.onPath)}
            assert marked == {board.tiles for board in puzzle.start.walk(trace.summary.moves)}


@pytest.mark.parametrize("run", ["astar", "idastar", "bidirectional", "dfs:limit=3000", "rbfs:limit=3000"])
def test_a_tree_of_thousands_is_whole_and_tidy(run):
    trace = trace_of(HARDEST, run=run)
    batch = batch_of(trace)
    assert batch.about["whole"]
    assert_tidy(batch)
    for step in some_steps(trace, 2):
        assert_agrees(batch, trace, step)


@pytest.mark.parametrize("run", ["bfs", "astar:misplaced"])
def test_edges_never_cross(run):
    batch = batch_of(trace_of(POJ, run=f"{run}:limit=5000"))
    by_place = np.lexsort((batch.x, batch.y))[1:]
    assert (np.diff(batch.x[batch.parent[by_place]]) >= 0)[np.diff(batch.y[by_place]) == 0].all()


def test_the_textbook_tree_is_hardly_wider_than_its_widest_level():
    batch = batch_of(trace_of(EASY, "spiral", "bfs"))
    assert len(batch) == 62
    assert np.ptp(batch.x) + 1 <= np.bincount(batch.depth).max() + 1


@pytest.fixture(scope="module")
def large():
    return tree_of(trace_of(HARDEST, run="bfs"))


def test_an_overview_has_the_first_node_made_in_every_pixel(large):
    data = batches.overview_batch(large, None)
    batch, (_, x, y, _, _) = NodeBatch(data), large.layout
    assert len(data) < 2_000_000 and len(batch) < len(large.nodes) == 181_440

    def first_born(across, down, born):
        first = np.full((32, 701), np.inf)
        np.minimum.at(first, (down.astype(int), ((across - x.min()) * (700 / np.ptp(x))).astype(int)), born)
        return first

    assert np.array_equal(first_born(batch.x, batch.y, batch.born), first_born(x, y, large.nodes.born))
    assert_agrees(batch, large.trace, batch.about["wholeUntil"])


def test_a_window_has_every_node_in_it(large):
    window, (_, x, y, _, _) = Window(100, 400, 18.5, 24.5), large.layout
    batch = NodeBatch(batches.window_batch(large, None, window, (1600, 900)))
    inside = np.flatnonzero((x >= 100) & (x <= 400) & (y >= 19) & (y <= 24))
    assert 100 < len(inside) < len(batch) < 2000
    assert {board.tiles for board in large.trace.record.boards(inside)} <= set(batch.boards)


def test_any_step_and_any_board_of_a_large_tree_can_be_had(large):
    frame = large.trace.frame(77_777)
    batch = NodeBatch(batches.steps_batch(large, None, 77_777))
    assert batch.nodes(batch.taken == 77_777) == counted([frame.node])
    assert batch.nodes(batch.born == 77_777) == counted(c.node for c in frame.children if c.fate == "new")
    assert NodeBatch(batches.board_batch(large, None, frame.node.board)).boards[-1] == frame.node.board.tiles


def test_a_very_deep_search_is_wound_into_lanes():
    trace = trace_of(KORF_1, "blank-first", "dfs:limit=100000")
    tree = tree_of(trace)
    _, x, y, _, guides = tree.layout
    assert trace.summary.max_depth > 90_000 and y.max() < guides["lanes"]["levels"] < 10_000
    assert len(np.unique(x + 1j * y)) == len(tree.nodes)
    assert np.abs(y - y[np.maximum(tree.nodes.parent, 0)]).max() == 1


def test_an_iteration_too_large_to_hold_keeps_its_upper_levels_exactly(monkeypatch):
    whole = deepening_nodes(trace_of(HARDEST, run="idastar"), 14_196)
    monkeypatch.setattr(top_levels, "MOST_NODES", 3000)
    cut = deepening_nodes(trace_of(HARDEST, run="idastar"), 14_196)
    assert len(cut) <= 3100 < len(whole)
    depths = np.array([iteration.cut_at or 99 for iteration in cut.iterations])
    assert depths[0] == 99 and depths[-2] < 20
    kept = whole.depth <= depths[np.searchsorted(whole.first_steps[1:], whole.born, "right")]
    kept[whole.along(trace_of(HARDEST, run="idastar").summary.moves)[-32:]] = True
    assert np.array_equal(cut.taken, whole.taken[kept])
    assert np.array_equal(cut.tiles(slice(None)), whole.tiles(kept))


def test_the_upper_levels_of_a_long_run_are_those_of_its_steps():
    trace = trace_of(KORF_1, "blank-first", "idastar:limit=30000000")
    nodes = deepening_nodes(trace, trace.steps)
    assert 100_000 < len(nodes) < 401_000 and nodes.iterations[-1].cut_at
    for row in Random(1).sample(np.flatnonzero(nodes.taken <= trace.steps).tolist(), 40):
        node = trace.frame(int(nodes.taken[row])).node
        assert (node.board.tiles, node.g, node.f) == (nodes.tiles(row).tobytes(), nodes.g[row], nodes.f[row])


@pytest.mark.parametrize("goal_test", ["expand", "generate"])
def test_the_path_that_was_found_is_drawn_below_the_cut(monkeypatch, goal_test):
    monkeypatch.setattr(top_levels, "MOST_NODES", 200)
    trace = trace_of(HARDEST, run=f"idastar:goal_test={goal_test}")
    nodes = deepening_nodes(trace, trace.steps)
    path = nodes.along(trace.summary.moves)[-32:]
    assert nodes.iterations[-1].cut_at < 20
    assert nodes.tiles(path).tolist() == [list(b.tiles) for b in trace.puzzle.start.walk(trace.summary.moves)]


def test_a_goal_that_still_waits_below_the_cut_is_not_drawn(monkeypatch):
    monkeypatch.setattr(top_levels, "MOST_NODES", 200)
    trace = trace_of(HARDEST, run="idastar")
    nodes = deepening_nodes(trace, trace.steps - 1)
    assert nodes.depth[nodes.born >= nodes.first_steps[-1]].max() == nodes.iterations[-1].cut_at


def test_a_long_iteration_says_how_deep_it_is_drawn(client):
    address = f"/picture?start={KORF_1}&goal=blank-first&algorithm=idastar&limit=3000000&step=1500000"
    batch = NodeBatch(settled(lambda: client.get(address)).data)
    first, words = [note for note in batch.about["notes"] if note[0] <= 1_500_000][-1]
    deepest = batch.depth[(batch.born >= first) & (batch.born <= 1_500_000)].max()
    assert words.endswith(f"too large to hold, so drawn to depth {deepest}")


@pytest.mark.parametrize("run", ["astar", "idastar", "bidirectional"])
def test_the_space_holds_every_board_in_one_layout(run):
    start = "4,5,0/1,2,3"
    trace = trace_of(start, run=run)
    batch, other = batch_of(trace, space=True), batch_of(trace_of(start, run="dfs"), space=True)
    places = [set(zip(one.boards, one.x, one.y, strict=True)) for one in (batch, other)]
    assert places[0] == places[1] and len(places[0]) == 360
    goal = batch.boards.index(trace.puzzle.goal.tiles)
    assert np.hypot(batch.x[goal], batch.y[goal]) == pytest.approx(len(trace.summary.moves))
    for step in some_steps(trace):
        assert_agrees(batch, trace, step)


@pytest.mark.parametrize(
    "more", ["algorithm=astar", "algorithm=idastar&rejected=1", "algorithm=bidirectional"]
)
def test_a_prediction_gives_nothing_away(client, more):
    def asked(limit):
        return settled(
            lambda: client.get(f"/picture?start={POJ}&{more}&step=40&predict=1&limit={limit}")
        ).data

    batch = NodeBatch(asked(5000))
    assert asked(5000) == asked(45)  # So nothing in it depends on what comes later.
    waiting = (batch.taken > 40) & (batch.kind == FRONTIER)
    assert waiting.any() and np.isnan(batch.f[waiting]).all() and np.isnan(batch.h[waiting]).all()
    assert not batch.onPath.any() and batch.born.max() <= 40


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("window=1,2,3&pixels=9,9", "window must be 4 numbers"),
        ("window=0,nan,0,1&pixels=9,9", "window must be 4 numbers"),
        ("window=0,1,0,1", "pixels must be 2 numbers"),
        ("around=soon", "around must be a whole number"),
        ("algorithm=bfs&rejected=1", "31,873 steps is past"),
    ],
)
def test_a_bad_wish_is_refused_by_name(client, more, words):
    response = settled(lambda: client.get(f"/picture?start={POJ}&{more}"))
    assert response.status_code == 400 and words in response.text


def test_the_space_of_a_large_board_is_refused(client):
    response = settled(lambda: client.get(f"/picture?start={KORF_1}&goal=blank-first&limit=9&view=space"))
    assert response.status_code == 400 and "up to 9 cells" in response.text
