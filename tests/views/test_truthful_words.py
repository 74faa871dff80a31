"""What the pages say of a search is so."""

import re
import shutil
import subprocess
from itertools import pairwise

import pytest

from tests.pictures.node_batches import NodeBatch
from tests.support import EASY, KORF_1, POJ, finished_page, puzzle_of, run_cli, some, trace_of
from tilescope.course import predict
from tilescope.pictures.constants import BY_ITS_EDGE
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.choices import OPTIONS
from tilescope.trace.words.explain import told_apart
from tilescope.work import finish

START = "123756804"


def words(client, address):
    return " ".join(re.sub(r"<[^>]*>", " ", finished_page(client, address).text).split())


@pytest.mark.parametrize("more", ["", "&undo=skip&duplicates=path"])
def test_the_inspector_tells_the_node_from_its_board(client, more):
    page = f"/search?start={START}&algorithm=idastar{more}"
    said = words(client, f"{page}&step=13&inspect=123056784")
    assert "not yet reached in this iteration" in said and "Visited at step" in said
    said = words(client, f"{page}&step=13&inspect={START}&node=1")
    assert re.search(
        r"This board now: (current|visited) This node, of iteration 1 \(bound 5\): forgotten", said
    )


def test_a_move_that_annealing_accepts_is_never_passed_over(monkeypatch):
    monkeypatch.setattr("tilescope.searches.algorithms.annealing.COLD", 1.99)
    runs = (trace_of(KORF_1, "blank-first", f"annealing:seed={seed}") for seed in range(12))
    ends = [run.frame(run.steps) for run in runs]
    assert {(end.notes["moved"], end.children[0].fate) for end in ends} == {(True, "new"), (False, "passed")}


@pytest.mark.parametrize("start", [START, POJ, "152408763", "123456708"])
def test_bidirectional_search_draws_an_edge_for_each_move(client, start):
    batch = NodeBatch(finished_page(client, f"/picture?start={start}&algorithm=bidirectional").data)
    edges = ((batch.onPath & BY_ITS_EDGE > 0) & (batch.parent >= 0)).sum() + len(batch.about["leaps"])
    assert edges == len(trace_of(start).summary.moves)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_predict_gives_a_reason_of_the_algorithms_own(algorithm):
    trace = trace_of("152408763", run=f"{algorithm}:limit=14")
    for step in range(trace.steps):
        question, due = predict.ask(trace, step), trace.frame(step + 1).node
        for choice in question.choices:
            marked = finish(predict.mark(trace, step, question, choice.board))
            assert "taken already" not in marked.feedback
            if trace.options.informed and not trace.options.discipline.deepens:
                # A beam's level may be taken in any order.
                ties = choice.depth == due.depth if algorithm in ("beam", "rbfs") else True
                assert marked.right == (ties and (choice.f == due.f or algorithm == "beam")), (
                    step,
                    marked.feedback,
                )


def test_predict_does_not_tell_which_child_a_climb_keeps(client):
    query = "start=123405786&algorithm=hill-climbing&predict=1&step=1"
    page = finished_page(client, f"/search?{query}").text
    assert page.count("data-pick=") == 4 and not re.search("passed over<|best child has|joins the", page)
    assert len(NodeBatch(finished_page(client, f"/picture?{query}").data).frontier(1)) == 4


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        (f"/search?start={START}&heuristic=sum(1000000*1000000)&view=map", 400, "h passes 1,000,000"),
        pytest.param(
            f"/search?start={START}&heuristic=-manhattan", 200, "A* · -manhattan", marks=pytest.mark.slow
        ),
        (f"/search?start={START}&algorithm=beam&width=wide", 400, "Beam width must be"),
        ("/experiment?stride=x", 400, "In steps of must be"),
        (f"/export?start={POJ}&format=lists", 200, "from step 1 to 200"),
        (
            f"/export?start={POJ}&format=path&algorithm=hill-climbing",
            400,
            "failed, as no child has a lower h",
        ),
        (f"/replay?start={START}&expansions={START}", 200, "(counts inferred)"),
    ],
)
def test_a_page_says(client, address, status, said):
    assert finished_page(client, address).status_code == status and said in words(client, address)


@pytest.mark.parametrize(
    "page", ["search?", "compare?run=bfs&run=astar&edit=1&", "check?expansions=1&", "exercise?seed=1&"]
)
def test_a_refused_formula_stays(client, page):
    response = finished_page(client, f"/{page}start={START}&heuristic=formula&formula=sum(dr%2Bdx)")
    assert response.status_code == 400 and 'name="formula" value="sum(dr+dx)"' in response.text


@pytest.mark.parametrize("limit", some([3_000_000], quick=[]))
def test_the_largest_search_gets_its_picture(client, limit):
    address = f"/picture?start={KORF_1}&goal=blank-first&algorithm=bfs&limit={limit}"
    assert finished_page(client, address).status_code == 200


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("boards", [f"{START}\n{POJ}\n134802765", f"{KORF_1} {KORF_1}\n{KORF_1} blank-first"])
def test_the_labs_latex_fits_an_article(tmp_path, boards):
    runs = ["--run", "bfs:limit=200000", "--run", "astar:linear-conflict:cost=tile:weight=1.5:limit=9"]
    run_cli("lab", *runs, "--format", "latex", "--output", str(tmp_path / "table.tex"), stdin=boards)
    document = r"\documentclass{article}\begin{document}\noindent\input{table}\end{document}"
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", document]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Output written" in said and "Overfull" not in said


def test_a_csv_file_tells_excel_its_encoding_and_ends_its_lines_once(client, tmp_path):
    run_cli("lab", "--format", "csv", "--output", str(tmp_path / "lab.csv"), stdin=START)
    data = (tmp_path / "lab.csv").read_bytes()
    assert data == finished_page(client, f"/lab?start={START}&format=csv").data
    assert data.startswith(b"\xef\xbb\xbfboard") and data.count(b"\r") == data.count(b"\n") == 4


def test_with_tile_costs_the_best_path_known_is_the_cheapest(client):
    answer = finished_page(client, f"/api/solve?start={POJ}&algorithm=ucs&cost=tile&limit=50").json
    assert (answer["optimal_length"], answer["best_length"]) == (23, 23)  # The shortest has 19 moves.


def test_a_race_measures_every_path_by_the_same_costs_and_judges_each_by_its_own(client):
    runs = ["astar:cost=tile", "greedy", "greedy:cost=tile"]
    said = words(client, f"/compare?start={POJ}&" + "&".join(f"run={run}" for run in runs))
    cheapest, by_moves, by_tiles = (trace_of(POJ, run=run).summary for run in runs)
    boards = pairwise(puzzle_of(POJ).start.walk(by_moves.moves))
    tile_cost = sum(after.tiles[before.blank] for before, after in boards)
    assert f"{len(by_moves.moves)} {tile_cost} no, the shortest is 19" in said
    assert f"{by_tiles.cost} no, the cheapest costs {cheapest.cost}" in said
    assert "Tile cost" in said and "f reached" not in said


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ((1.001, 1), ("1.001", "1")),
        ((2.002, 1.001), ("2.002", "1.001")),
        ((0.99996, 1), ("0.99996", "1")),
        ((2**0.5, 1000), ("1.41", "1,000")),
        ((1 + 2**0.5, 2**0.5), ("2.41", "1.41")),
    ],
)
def test_values_that_are_compared_are_written_with_their_difference(values, written):
    assert told_apart(*values) == written


@pytest.mark.slow
def test_a_heuristic_that_is_barely_too_high_is_seen_to_be(client):
    assert "h is 1.001, the distance 1" in words(client, "/heuristics?heuristic=manhattan*1.001")


@pytest.mark.parametrize(
    "algorithm", [name for name, row in ALGORITHMS.items() if not row.heeds("heuristic")]
)
@pytest.mark.parametrize(
    "page",
    [
        "search?step=3&inspect=283164705",
        "search?step=1&predict=1&pick=283104765",
        "compare?run=bfs&run=dfs:limit=9&step=2",
        "export?format=tree&colour=f",
    ],
)
def test_a_search_with_no_heuristic_does_not_speak_of_f(client, algorithm, page):
    html = finished_page(client, f"/{page}&start={EASY}&goal=spiral&algorithm={algorithm}&limit=9").text
    html = re.sub(r'(?s)<form action="(search|compare)".*?</form>', "", html)  # They offer other methods.
    said = " ".join([re.sub(r"<[^>]*>", " ", html), *re.findall(r'aria-label="([^"]*)"', html)])
    assert "frontier" in said or "export" in page
    assert not re.findall(r".{0,30}\bf\b.{0,30}", said)


def test_a_race_by_tile_costs_is_summed_up_in_them(client):
    runs = ["astar:cost=tile", "greedy:cost=tile"]
    said = words(client, f"/compare?start={POJ}&run={runs[0]}&run={runs[1]}")
    cheapest, greedy = (trace_of(POJ, run=run).summary for run in runs)
    assert f"costing {greedy.cost} against 23 moves costing {cheapest.cost}." in said


def test_the_menus_lead_with_what_a_course_uses_and_keep_the_rest(client):
    html = finished_page(client, f"/search?start={EASY}&goal=spiral").text
    for name, leading in [
        ("algorithm", "astar bfs dfs ucs greedy iddfs idastar"),
        ("heuristic", "manhattan misplaced"),
    ]:
        menu = re.search(rf'(?s)<select name="{name}".*?</select>', html)[0]
        first, rest = (re.findall(r'value="([^"]+)"', part) for part in menu.split("<optgroup"))
        assert first == leading.split() and {*first, *rest} >= set(OPTIONS[name].choices)
    first, rest = html.partition("<summary>Export</summary>")[2].split("<summary>More formats</summary>")
    assert re.findall(r"format=(\w+)", first) == ["png", "lists", "html"]
    assert {"tree", "gif", "map", "path", "csv", "jsonl", "dot", "markdown"} <= set(
        re.findall(r'(?:format|value)="?(\w+)', rest)
    )
