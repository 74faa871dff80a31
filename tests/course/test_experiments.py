import csv
import io

import pytest

from tests import reference
from tests.support import settled
from tilescope.answers.comparison import short_names
from tilescope.course.experiment import Design, effective_branching, run_experiment
from tilescope.course.heuristic_report import heuristic_report
from tilescope.puzzle.board import Shape
from tilescope.puzzle.goals import named_goal
from tilescope.searches.options.options import Options
from tilescope.searches.options.presets import parse_run
from tilescope.work import finish

# Russell and Norvig, Figure 3.26: BFS, A* misplaced, A* Manhattan.
BOOK = {6: (128, 24, 19), 10: (1033, 116, 48), 14: (6783, 678, 174), 18: (41558, 4102, 751)}


def test_the_textbook_table_shows_the_books_trends(client):
    text = settled(lambda: client.get("/experiment?first=6&last=18&stride=4&format=csv")).text
    rows = list(csv.DictReader(io.StringIO(text)))
    for depth, figures in BOOK.items():
        means = [float(row["generated"]) for row in rows if row["depth"] == str(depth)]
        assert means == sorted(means, reverse=True)
        assert all(0.25 < ours / theirs < 1.5 for ours, theirs in zip(means, figures, strict=True))


@pytest.mark.parametrize(("goal", "depths"), [("blank-last", range(1, 32, 3)), ("spiral", range(2, 31, 7))])
def test_bfs_read_from_one_run_costs_what_each_search_does(goal, depths):
    runs = Options("bfs"), Options("bfs", limit=200_000)  # With a limit, each is searched.
    results = finish(run_experiment(Design(named_goal(goal, Shape(3, 3)), runs, depths, 6, 1)))
    assert [read for read, _ in results.values()] == [searched for _, searched in results.values()]


@pytest.mark.parametrize(("nodes", "depth", "factor"), [(53, 5, 1.92), (63, 5, 2), (7, 6, 1)])
def test_effective_branching(nodes, depth, factor):
    assert effective_branching(nodes, depth) == factor  # The first is the book's worked example.


def test_the_report_agrees_with_the_model():
    goal = named_goal("blank-last", Shape(3, 3))
    tiles, findings = tuple(goal.tiles), finish(heuristic_report(goal)).findings
    distances = reference.distances(tiles, 3)
    for name in ("manhattan", "misplaced", "linear-conflict", "pdb", "zero"):
        assert (findings[name].overestimate, findings[name].inconsistency) == (None, None)
    too_high = [
        d for board, d in distances.items() if reference.estimate("index-distance", board, tiles, 3) > d
    ]
    found = findings["index-distance"]
    assert (found.too_high, found.overestimate.against) == (len(too_high), min(too_high))
    assert found.inconsistency.value > found.inconsistency.against + 1
    assert findings["manhattan"].falls_below["misplaced"] is None
    board, lower, higher = findings["misplaced"].falls_below["manhattan"]
    assert [reference.estimate(n, tuple(board.tiles), tiles, 3) for n in ("misplaced", "manhattan")] == [
        lower,
        higher,
    ]
    assert lower < higher


@pytest.mark.parametrize(
    ("formula", "status", "said"),
    [
        (
            "sum(dr+dc)",
            200,
            "is admissible and consistent. It dominates Manhattan, Misplaced tiles, Euclidean",
        ),
        ("manhattan+misplaced", 200, "is not admissible"),
        ("manhattan*min(1,abs(misplaced-4))", 200, "is admissible, but not consistent"),
        ("sum(dr+", 400, 'value="sum(dr+"'),
    ],
)
def test_the_page_judges_a_formula(client, formula, status, said):
    response = settled(lambda: client.get("/heuristics", query_string={"heuristic": formula}))
    assert response.status_code == status and said in " ".join(response.text.split())


def test_runs_that_differ_are_never_named_alike():
    texts = [
        "astar",
        "astar:weight=2",
        "astar:weight=3",
        "astar:ties=lifo",
        "beam:width=2",
        "beam",
        "dls:depth=3",
    ]
    runs = [parse_run(text, {}, Shape(3, 3)) for text in texts]
    assert len(set(short_names(runs))) == len(runs)
    assert short_names([runs[1], parse_run("bfs", {}, Shape(3, 3))]) == ["Weighted A* (×2)", "BFS"]
