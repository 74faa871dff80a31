"""Heuristics by name and by formula."""

from random import Random

import pytest

from tests import reference
from tests.support import EASY, HARDEST, KORF_1, POJ, get_json, puzzle_of, random_puzzle, settled, trace_of
from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.puzzle.goals import named_goal
from tilescope.searches.heuristics import HEURISTICS, load_heuristic
from tilescope.searches.options.parsing import parse_options
from tilescope.solvers.heuristic_proof import board_graph, judge, values_on
from tilescope.work import finish

MODELLED = ["manhattan", "misplaced", "linear-conflict", "misplaced-with-blank", "index-distance", "zero"]


def h(name, puzzle, cost="unit"):
    options = parse_options({"heuristic": name}, puzzle.shape)
    return finish(load_heuristic(options.heuristic, puzzle.goal, cost))(puzzle.start)


@pytest.mark.parametrize("seed", range(40))
def test_values_are_the_models(seed):
    puzzle = random_puzzle(Random(seed), [(3, 3), (2, 5), (4, 4), (7, 3)], 80)
    model = {n: reference.estimate(n, *(tuple(b.tiles) for b in puzzle), puzzle.shape.cols) for n in MODELLED}
    assert {name: h(name, puzzle) for name in MODELLED} == model
    assert h("sum(dr + dc)", puzzle) == model["manhattan"]
    assert h("sum(min(dr+dc, 1))", puzzle) == model["misplaced"]
    assert (
        h("-1 + 2*(linear_conflict - Misplaced)/4", puzzle)
        == (model["linear-conflict"] - model["misplaced"]) / 2 - 1
    )
    assert h("sum(sqrt(dr*dr+dc*dc))", puzzle) == pytest.approx(h("euclidean", puzzle))
    assert h("sum(tile*(dr+dc))", puzzle) == h("manhattan", puzzle, "tile")


def test_nilssons_own_example():
    assert h("nilsson", puzzle_of("216408753", "spiral")) == 60  # Principles of Artificial Intelligence
    with pytest.raises(InputError, match="blank in the centre"):
        trace_of(POJ, run="astar:nilsson")


@pytest.mark.parametrize("cost", ["unit", "tile"])
@pytest.mark.parametrize("name", [n for n, row in HEURISTICS.items() if row.admissible and n != "pdb-large"])
def test_what_a_row_claims_holds_on_every_board(name, cost):
    goal = named_goal("blank-last", Shape(2, 4))
    space = board_graph(goal, cost)
    values = finish(values_on(space, finish(load_heuristic(name, goal, cost))))
    too_high, falls_too_fast, _ = judge(space, values)
    assert values[0] == 0 and not too_high.any()
    assert falls_too_fast.any() != HEURISTICS[name].consistent
    assert (values[1:] > 0).all() == HEURISTICS[name].sees_last_move


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("nilsson", "unit"),
        ("nilsson", "tile"),
        ("max(euclidean,sum(sqrt(tile*dr+dc)),3)/2+sqrt(sum(tile*tile*dc))-misplaced", "unit"),
        ("abs(min(manhattan*9999*9999,linear_conflict)-20)", "tile"),
        ("7/2", "unit"),
    ],
)
def test_all_boards_at_once_get_the_values_of_each_alone(name, cost):
    goal = named_goal("spiral", Shape(3, 3))
    space, heuristic = board_graph(goal, cost), finish(load_heuristic(name, goal, cost))
    alone = [heuristic(board) for board in space.known.boards(slice(None, None, 97))]
    assert finish(values_on(space, heuristic))[::97].tolist() == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("min(5,1/(manhattan-20))", "divides by zero"),
        ("max(0,sqrt(20-manhattan))", "root of a negative number"),
        ("min(1,manhattan*999999*99999)", "grows too large"),
        ("manhattan*50000", "h passes"),
    ],
)
def test_a_fault_on_a_few_boards_is_found_among_all(formula, said):
    goal = named_goal("blank-last", Shape(3, 3))
    with pytest.raises(InputError, match=said):
        finish(values_on(board_graph(goal, "unit"), finish(load_heuristic(formula, goal))))


@pytest.mark.parametrize(
    ("start", "formula", "more", "optimal"),
    [
        (HARDEST, "sum(dr+dc)", {}, True),
        (POJ, "max(misplaced,sum(sqrt(dr*dr+dc*dc)))", {}, True),
        (POJ, "manhattan+misplaced", {}, False),
        (POJ, "manhattan-1", {}, False),
        (POJ, "sum(tile*(dr+dc))", {}, False),
        (POJ, "sum(tile*(dr+dc))", {"cost": "tile"}, True),
        (POJ, "sum(dr)", {"goal_test": "generate"}, False),
        ("1,2,3,4/5,6,7,8/9,10,11,12/13,0,14,15", "sum(dr+dc)", {}, False),
    ],
)
def test_a_formula_is_optimal_only_where_that_is_proven(client, start, formula, more, optimal):
    answer = get_json(client, "/api/solve", start=start, heuristic=formula, **more)
    assert (answer["status"], answer["optimal"]) == ("solved", optimal)


def test_manhattan_as_a_formula_takes_manhattans_steps():
    assert trace_of(HARDEST, run="astar:sum(dr+dc)").summary[1:4] == (6745, 6744, 11006)


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("sum(dr+dc", "character 4 (“sum▸(dr+dc”): the brackets do not pair up"),
        ("manhattan+", "character 11 (“manhattan+▸”): something is missing"),
        ("manhatan+1", "character 1 (“▸manhatan+1”): manhatan is not a heuristic"),
        ("manhatan", "must be a formula or one of manhattan"),
        ("2manhattan", "character 2 (“2▸manhattan”): an operator is missing"),
        ("sum(dr dc)", "write + as %2B"),
        ("max(linear-conflict,1)", "write linear_conflict"),
        ("dr+dc", "dr belongs inside sum"),
        ("sum(manhattan)", "belongs outside sum"),
        ("sum(sum(dr))", "character 5"),
        ("sum(dr**2)", "the operators are"),
        ("sum(dr^2)", "“^” has no meaning"),
        ("max(1)", "two values or more"),
        ("__import__('os').getcwd()", "has no meaning"),
        ("exit(1)", "the functions are"),
        ("(1).real", "has no meaning"),
        ("1,2", "not a number"),
        ("99999999*manhattan", "numbers go up to"),
        ("1+" * 150 + "1", "past the formula limit"),
        ("(" * 99 + "1" + ")" * 98, "brackets"),
        ("sum(1/dr)", "character 6 (“sum(1▸/dr)”): this divides by zero"),
        ("sqrt(manhattan-9)", "root of a negative number"),
        ("999999*999999*manhattan", "h passes 1,000,000"),
        ("999999*999999*9", "grows too large"),
        ("nilsson+1", "blank in the centre"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(client, formula, said):
    response = settled(lambda: client.get("/api/solve", query_string={"start": POJ, "heuristic": formula}))
    assert (response.status_code, response.json["field"]) == (400, "heuristic")
    assert said in response.json["error"]


def test_a_formula_cannot_name_a_table_that_does_not_fit():
    with pytest.raises(InputError, match="4×4 boards only"):
        parse_options({"heuristic": "pdb_large+0"}, puzzle_of(EASY).shape)
    assert parse_options({"heuristic": "pdb_large + 0"}, puzzle_of(KORF_1).shape).heuristic == "pdb_large+0"
