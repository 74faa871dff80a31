"""The manual's new algorithm and heuristic get the whole product, with no other change."""

import ast
import re
import runpy

import pytest

from tests.support import POJ, ROOT, get_json, moments_of, run_cli, settled
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.heuristics import HEURISTICS

SEARCH = f"start={POJ}&algorithm=shallow-astar"


@pytest.fixture
def extended(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "examples.py").write_text("\n".join(examples), "utf-8")
    runpy.run_path(str(tmp_path / "examples.py"))
    yield
    del ALGORITHMS["shallow-astar"], HEURISTICS["half-chebyshev"]


def page(client, address):
    with settled(lambda: client.get(address)) as response:
        assert response.status_code == 200
        return response.text


def test_a_new_algorithm_is_stepped_compared_and_exported(client, extended):
    new, twin = (
        get_json(client, "/api/solve", start=POJ, **run)
        for run in ({"algorithm": "shallow-astar"}, {"ties": "low-g"})
    )
    del twin["expanded_range"]  # It is known only for A* itself.
    assert new == twin and new["optimal"] and new["steps"] != 315
    assert "Shallow A*" in page(client, "/")
    assert re.search(r"It has the lowest f, \d+, at depth 1\.", page(client, f"/search?{SEARCH}&step=2"))
    assert moments_of(client, f"{SEARCH}&step=2")[0][0].startswith("        <b>yield</b> node")
    assert "than Shallow A* for the same 19 moves" in page(
        client, f"/compare?start={POJ}&run=astar&run=shallow-astar"
    )
    assert len(page(client, f"/export?{SEARCH}&format=csv").splitlines()) == new["steps"] + 1
    assert page(client, f"/export?{SEARCH}&format=tree").count("data-board=") > new["steps"]
    assert run_cli("solve", "--start", POJ, "--algorithm", "shallow-astar").output.startswith(
        "19 moves, optimal"
    )


def test_an_algorithm_that_states_no_guarantee_has_none(client, extended):
    ALGORITHMS["shallow-astar"] = type(ALGORITHMS["astar"])(*ALGORITHMS["shallow-astar"][:3])
    answer = get_json(client, "/api/solve", start="152408763", algorithm="shallow-astar")
    assert (answer["length"], answer["optimal"]) == (8, False)


def test_a_new_heuristic_keeps_its_fractions(client, extended):
    assert (
        get_json(client, "/api/step", start="123456708", heuristic="half-chebyshev", step=1)["node"]["h"]
        == 0.5
    )
    assert get_json(client, "/api/solve", start="152408763", heuristic="half-chebyshev")["optimal"]


def test_nothing_outside_the_algorithms_compares_their_names():
    def names_compared(path):
        comparisons = (
            node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Compare)
        )
        return [
            part.value for node in comparisons for part in ast.walk(node) if isinstance(part, ast.Constant)
        ]

    names = set(ALGORITHMS)
    assert [path.name for path in (ROOT / "webapp").rglob("*.py") if names & set(names_compared(path))] == []
    pages = [*(ROOT / "templates").rglob("*.html"), *(ROOT / "static/js").rglob("*.js")]
    assert [
        path.name for path in pages if re.search(r"algorithm\w* *(==|!=| in [(\[])", path.read_text("utf-8"))
    ] == []
