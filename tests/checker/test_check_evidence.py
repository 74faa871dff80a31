"""The checker against programs that share no code with it, a slow judge, and the engine's own runs."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from tests.checker.students.homework import with_a_slip, written_by
from tests.checker.students.programs import PROGRAMS
from tests.support import puzzle_of, random_puzzle
from tilescope.checker.conventions import CONVENTIONS
from tilescope.checker.printed_work import check_expansions
from tilescope.checker.replay import can_replay, replays
from tilescope.puzzle.board import Board
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.parsing import parse_options
from tilescope.trace.tracing import run_search
from tilescope.work import finish

AS_STEPS = 1
"""Left to itself, the reader may take a wrong trace for a solution path, or for a list of children."""


def sweep(quick, full):
    whole = pytest.param(range(quick, full), marks=pytest.mark.exhaustive, id="full")
    return pytest.mark.parametrize("seeds", [pytest.param(range(quick), id="quick"), whole])


def judged(homework, place=0):
    form = homework.form
    puzzle = puzzle_of(form["start"], form["goal"])
    return finish(check_expansions(puzzle, homework.text, parse_options(form, puzzle.shape), place))


@sweep(10, 100)
@pytest.mark.parametrize("name", PROGRAMS)
def test_no_correct_program_is_condemned(name, seeds):
    for seed in seeds:
        homework = written_by(name, seed)
        if homework.steps:
            check = judged(homework)
            assert check.right, (seed, check.message)
            assert [tuple(board.tiles) for board in check.boards] == [board for board, _ in homework.steps]
            assert check.complete or not homework.job.finished, seed


@sweep(3, 40)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_faulty_program_is_blamed_for_its_first_impossible_step(name, seeds):
    caught = 0
    for seed, fault in product(seeds, PROGRAMS[name].faults):
        homework = written_by(name, seed, fault)
        if homework.steps:
            check = judged(homework, AS_STEPS)
            assert check.first_mistake == homework.first_impossible(), (seed, fault, check.message)
            caught += check.verdict == "mistake"
    assert caught


@sweep(6, 100)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_slip_is_blamed_on_the_first_impossible_step(name, seeds):
    caught = 0
    for seed in seeds:
        homework = written_by(name, seed)
        if len(homework.steps) > 3:
            homework = with_a_slip(homework)
            check = judged(homework, AS_STEPS)
            assert check.first_mistake == homework.first_impossible(), (seed, check.message)
            caught += check.verdict == "mistake"
    assert caught


@pytest.mark.parametrize(
    ("name", "fault", "bug"),
    [
        ("heap_of_tuples", "blank counted", "counts the blank"),
        ("heap_of_tuples", "g left out", "g is missing"),
        ("heap_of_tuples", "wrong goal", "blank-last goal"),
        ("heap_of_tuples", "a move is missing", "never moved"),
        ("game_tree", "moves wrap round", "wraps round"),
        ("menu_and_sorted_list", "g starts at 1", "off by one"),
        ("menu_and_sorted_list", "never sorted", "h plays no part"),
        ("open_set_and_scores", "blank counted", "counts the blank"),
        ("open_set_and_scores", "cheaper path ignored", "a cheaper path"),
        ("priority_queue_and_costs", "weight forgotten", "weight is left out"),
        ("queue_with_early_test", "a stack for a queue", "a queue would give the oldest"),
        ("list_as_a_queue", "start never marked", "never marked"),
        ("limited_recursion", "one level too deep", "limit is"),
        ("bounded_recursion", "wrong goal", "blank-last goal"),
        ("nearest_first", "g left in", "only h should count"),
        ("dijkstra", "every move costs 1", "a cost of 1"),
    ],
)
def test_the_seeded_bug_is_the_one_most_often_named(name, fault, bug):
    most = (300, 300) if fault == "cheaper path ignored" else (40, 70)
    checks = (judged(written_by(name, seed, fault, moves=(20, 30), most=most)) for seed in range(10))
    named = Counter(bug in (check.diagnosis.bug or "") for check in checks if check.slip)
    assert named[True] > named[False]


def numbered(boards):
    return "\n".join(f"{number}. {list(bytes(tiles))}" for number, tiles in enumerate(boards, 1))


def boards_of(puzzle, options):
    trace = finish(run_search(puzzle, options))
    return [bytes(row) for row in trace.taken_tiles(1, trace.steps)], trace.summary.status


def random_run(random, algorithm):
    method = {
        "algorithm": algorithm,
        "heuristic": random.choice(["manhattan", "misplaced", "euclidean", "linear-conflict", "sum(dr*dc)"]),
        "weight": random.choice(["1", "1", "1.5", "3"]),
        "cost": random.choice(["unit", "unit", "tile"]),
        "depth": str(random.randint(2, 14)),
        "width": str(random.randint(1, 5)),
    }
    conventions = {name: random.choice(list(OPTIONS[name].choices)) for name in CONVENTIONS}
    if conventions["duplicates"] == "first":
        method["duplicates"] = "first"
    puzzle = random_puzzle(random, [(3, 3), (3, 3), (2, 3), (2, 2), (3, 4)], 16)
    limit = {"limit": str(random.randint(1, 90))}
    return (
        puzzle,
        parse_options(method, puzzle.shape),
        parse_options(method | conventions | limit, puzzle.shape),
    )


@sweep(4, 80)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_run_of_the_engine_is_recognised_under_its_own_conventions(algorithm, seeds):
    for seed in seeds:
        random = Random(f"{algorithm} {seed}")
        puzzle, chosen, actual = random_run(random, algorithm)
        boards, status = boards_of(puzzle, actual)
        check = finish(check_expansions(puzzle, numbered(boards), chosen))
        assert check.verdict in ("same", "convention"), (seed, check.message)
        assert replace(actual, limit=None) in check.matching, seed
        assert check.complete or status == "limit", seed
        for match in random.choices(check.matching, k=3):
            assert boards_of(puzzle, replace(match, limit=len(boards)))[0] == boards, (seed, match)


@sweep(2, 40)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_stray_board_in_any_run_is_blamed_and_can_be_replayed(algorithm, seeds):
    for seed in seeds:
        random = Random(f"stray {algorithm} {seed}")
        puzzle, chosen, actual = random_run(random, algorithm)
        boards = [Board(puzzle.shape, tiles) for tiles in boards_of(puzzle, actual)[0]]
        place = random.randint(1, len(boards))
        # With two tiles swapped, no moves lead to it.
        strayed = [*boards[:place], boards[place - 1].swap(1, 2), *boards[place:]]
        check = finish(check_expansions(puzzle, numbered(board.tiles for board in strayed), chosen))
        assert check.first_mistake == place + 1, (seed, check.message)
        if can_replay(check):
            theirs, correct = finish(replays(check))
            assert [theirs.frame(step).node.board for step in range(1, theirs.steps + 1)] == boards[:place]
            assert finish(
                check_expansions(puzzle, numbered(correct.taken_tiles(1, correct.steps)), chosen)
            ).right
