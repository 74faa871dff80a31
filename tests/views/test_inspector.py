"""Whatever is clicked, the inspector says the same of it as the page does."""

import re
from itertools import islice
from random import Random

import pytest

from tests.support import EASY, POJ, any_options, finished_page, mostly_slow, random_puzzle, run_of, trace_of
from tilescope.reading.puzzles import read_board
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.trace.frame import Paging
from tilescope.trace.node_status import NodeName
from tilescope.views.player.inspector import describe

CARD = re.compile(r'class="card (\w+)" data-inspect="([^"]+)"(?: data-node="([^"]+)")?')


def inspected(client, address):
    page = finished_page(client, address).text
    text = re.sub(r"<[^>]+>", "", page[page.index('id="inspected"') :].split("</aside>")[0])
    return " ".join(text.split())


@pytest.mark.parametrize("seed", mostly_slow(range(8), quick=range(3)))
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_node_at_every_step(algorithm, seed):
    """A node's story is read off the frames, and then asked for by its name at each step."""
    random = Random(seed)
    given = (
        any_options(random, algorithm=algorithm, limit=14) if seed else {"algorithm": algorithm, "limit": 25}
    )
    trace = run_of(random_puzzle(random, [(3, 3)], 12), **given)
    frames = [trace.frame(step, Paging(length=999)) for step in range(trace.steps + 1)]
    routes = {".": "", "~": ""}
    for frame in frames[1:]:
        routes[frame.node.name] = describe(
            trace, frame.step, frame.node.board, NodeName(frame.step, "")
        ).status.route
    for frame in frames:
        shown = [(node, spec.holds) for spec, _, listing in frame.lists for node in listing.items]
        shown = [(node, "current" if node == frame.node else holds) for node, holds in shown]
        shown += [(child.node, child.standing) for child in frame.children]
        for node, standing in shown:
            name = NodeName.read(node.name)
            found = describe(trace, frame.step, node.board, name)
            assert (found.status.standing, len(found.status.route)) == (standing, node.depth)
            assert trace.puzzle[node.side].after(found.status.route) == node.board
            assert all(event.to_come == event.words.startswith("Will be") for event in found.history)
            assert all(event.to_come == (event.step > frame.step) for event in found.history)
            if (taken := found.status.life.taken) is not None:
                assert frames[taken].node[:3] == node[:3]
            # The picture names a node by its moves. Annealing stands on one of those many times.
            by_route = NodeName(None, found.status.route, node.side)
            if algorithm != "annealing":
                assert describe(trace, frame.step, node.board, by_route).status == found.status
        for other in frames[1:]:
            place = trace.locate(other.node.board, frame.step, NodeName(other.step, ""))
            is_listed = any(node.name == other.node.name for node in frame.visited.items)
            assert (place.standing in ("visited", "current")) == (is_listed or other.step == frame.step)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_card_on_the_page(client, algorithm):
    trace = trace_of(EASY, "spiral", f"{algorithm}:limit=12")
    for step in range(trace.steps + 1):
        address = f"/search?start={EASY}&goal=spiral&algorithm={algorithm}&limit=12&step={step}"
        cards = CARD.findall(finished_page(client, address).text)
        assert len(cards) >= 2
        for standing, board, name in cards:
            place = trace.locate(read_board(board, None, ""), step, NodeName.read(name) if name else None)
            assert place.standing == standing or (standing, place.standing) == ("visited", "current")


def test_a_child_that_was_cut_off_earlier_is_not_unreached(client):
    search = "/search?start=283164705&goal=spiral&algorithm=idastar"
    assert "This node, of iteration 1 (bound 5): cut off by the bound Generated at step 2" in inspected(
        client, f"{search}&step=3&inspect=283014765"
    )
    assert "ended on testing it" in inspected(client, f"{search}&goal_test=generate&step=9&inspect=123804765")


def test_what_has_yet_to_happen_is_told_so(client):
    said = inspected(client, "/search?start=283164705&goal=spiral&step=2&inspect=203184765&node=2u")
    assert "This node: on the frontier Generated at step 2 Will be visited at step 3" in said


def test_two_nodes_with_one_board_are_told_apart():
    trace, board_would_mislead = trace_of("867254301", run="idastar"), 0
    for step in (46, 93, 94):
        frame = trace.frame(step, Paging(length=200))
        shown = [(child.node, child.standing) for child in frame.children]
        shown += [(node, "frontier") for node in frame.frontier.items]
        shown += [(node, "visited") for node in frame.visited.items[1:]]
        for node, standing in shown:
            assert trace.locate(node.board, step, NodeName.read(node.name)).standing == standing
            board_would_mislead += trace.locate(node.board, step).standing != standing
    assert board_would_mislead


@pytest.mark.parametrize("run", ["idastar", "idastar:duplicates=path", "iddfs:limit=60", "dls:depth=4"])
def test_a_depth_first_search_forgets_a_node_at_the_step_that_backs_out_of_it(run):
    trace = trace_of("123756804", run=run)
    nodes = [trace.frame(step).node for step in range(1, trace.steps + 1)]
    for step, node in enumerate(nodes, 1):
        no_deeper = (later for later, other in enumerate(nodes[step:], step + 1) if other.depth <= node.depth)
        story = describe(trace, step, node.board, NodeName(step, "")).history
        assert [when for words, when, _ in story if "forgotten" in words] == list(islice(no_deeper, 1))


@pytest.mark.parametrize("duplicates", ["keep", "path"])
def test_a_board_of_the_path_opens_the_node_on_the_path_and_no_detour(client, duplicates):
    trace = trace_of(POJ, run=f"idastar:misplaced:duplicates={duplicates}")
    step = trace.iteration_at(trace.steps).first_step - 1  # A whole iteration has had time for detours.
    search = f"/search?start={POJ}&algorithm=idastar&heuristic=misplaced&duplicates={duplicates}&step={step}"
    boards = list(trace.puzzle.start.walk(trace.summary.moves))[:10]
    assert any(len(trace.locate(board, step).route) > made for made, board in enumerate(boards))
    for made, board in enumerate(boards):
        assert f"g = {made}," in inspected(client, f"{search}&inspect={board}")
