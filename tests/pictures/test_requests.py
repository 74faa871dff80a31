"""Any picture of any run can be asked for."""

from random import Random

import pytest

from tests.pictures.node_batches import NodeBatch
from tests.support import any_options, random_puzzle, settled
from tilescope.searches.algorithms import ALGORITHMS


@pytest.mark.parametrize("runs", [2, pytest.param(60, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_combination_of_wishes_is_answered(client, algorithm, runs):
    random = Random(algorithm)
    for _ in range(runs):
        puzzle = random_puzzle(random, [(2, 2), (2, 3), (3, 2), (2, 7)], random.choice([0, 3, 30]))
        query = {"start": str(puzzle.start), "goal": str(puzzle.goal)}
        query |= any_options(random, algorithm=algorithm, limit=random.choice([1, 80]))
        query |= {flag: 1 for flag in ("predict", "rejected", "hide") if random.random() < 0.4}
        query |= {"step": random.choice([0, 1, 5, 10**9]), "colour": random.choice(["state", "f", "step"])}
        query["view"] = random.choice(["tree", "space"]) if puzzle.shape.cells <= 9 else "tree"
        windows = [{"window": edges, "pixels": "9,0"} for edges in ("-3,3,0,2", "5,5,9,1", "1e9,2e9,-9,-8")]
        for part in [{}, {"around": query["step"]}, {"board": query["goal"]}, *windows]:
            response = settled(lambda query=query | part: client.get("/picture", query_string=query))
            assert response.status_code == 200, response.text
            assert part or NodeBatch(response.data).boards[0] == puzzle.start.tiles
        drawing = settled(lambda query=query: client.get("/export", query_string=query | {"format": "tree"}))
        assert f'data-board="{puzzle.start}"' in drawing.text and "nan" not in drawing.text


def test_a_comparison_is_not_answered_with_the_picture_of_another_run(client):
    response = client.get("/export?start=234150768&run=bfs&run=dfs&format=png")
    assert response.status_code == 400 and "html only" in response.text
