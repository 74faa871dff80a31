"""The judge against programs that are composed at random, of which it is known what is wrong."""

from pathlib import Path

import pytest

from tests.checker.students import oracle
from tests.programs.composed import compose, shows
from tests.support import puzzle_of, some
from tilescope.checker.printed_work import check_expansions
from tilescope.programs.feeding import Program
from tilescope.programs.judging import judge_all
from tilescope.programs.showing import options_for
from tilescope.programs.testing import run_tests
from tilescope.programs.watching import Launch, watch_file
from tilescope.trace.tracing import run_search
from tilescope.views.export.offline_page import search_file
from tilescope.work import finish

ALWAYS_SEEN = {"wrapping_move", "length_too_great", "path_stops_short", "path_not_reversed"}


def seeds(quick, slow, full):
    return pytest.mark.parametrize("seed", some(range(full), range(quick), range(slow)))


def method_of(program):
    return {"algorithm": program.algorithm} | ({"heuristic": program.heuristic} if program.heuristic else {})


def saved(program):
    Path("homework.py").write_text(program.source, "utf-8")
    return ["homework.py"]


def watched(program, given):
    (judged,) = finish(judge_all(watch_file(Launch(saved(program), "", 60)), given))
    assert judged.findings.puzzle == puzzle_of(program.start), program.choices
    return judged


def assert_has_a_page(judged):
    trace = finish(run_search(judged.findings.puzzle, options_for(judged)))
    boards = [trace.frame(step).node.board for step in range(1, trace.steps + 1)]
    assert boards[: len(judged.findings.steps)] == judged.findings.boards[: trace.steps]
    assert trace.steps >= (judged.findings.first_mistake or len(judged.findings.steps))
    assert "homework.py" in search_file(trace, last=min(trace.steps, 150)) or not judged.analysis


def names_the_bug(cause, program):
    mentions = (f"`{program.bug_function}` (line", "and line" if program.bug_function == "<module>" else "\0")
    return cause.location.function == program.bug_function or any(one in cause.message for one in mentions)


def is_plain_to_see(program):
    """A path may be drawn from either end, and one of a single move looks like an echo of the puzzle."""
    is_drawn_backward = program.bug == "path_not_reversed" and "boards" in program.choices.split()
    return program.bug in ALWAYS_SEEN and shows(program) and program.distance != 1 and not is_drawn_backward


def printed(program, judged):
    findings = judged.findings
    return finish(check_expansions(findings.puzzle, judged.watched.finished.output, findings.options))


@seeds(8, 24, 300)
def test_no_right_program_is_condemned(seed):
    program = compose(seed, buggy=False)
    judged = watched(program, method_of(program))
    assert judged.is_right and judged.cause is None, (program.choices, judged.message)
    assert judged.findings.parts["answer"] == "right" or not program.distance, program.choices
    assert_has_a_page(judged)
    unset = finish(judge_all(judged.watched, {}))[0]
    assert unset.is_right, (program.choices, unset.message)
    if program.prints_steps and (program.distance or 0) > 1:
        text = printed(program, judged)
        assert text.right and text.complete, (program.choices, text.message)


@seeds(10, 30, 300)
def test_no_bug_passes_where_it_shows_and_the_cause_is_where_it_is(seed):
    program = compose(seed, buggy=True)
    judged = watched(program, method_of(program))
    assert_has_a_page(judged)
    if judged.is_right:
        # A bug in the order may, on this board, only break ties in another way.
        assert not is_plain_to_see(program), (program.choices, judged.message)
        start, goal = (tuple(board.tiles) for board in judged.findings.puzzle)
        steps = [(tuple(board.tiles), {}) for board in judged.findings.boards]
        impossible = oracle.first_impossible(start, goal, 3, steps, **method_of(program))
        assert impossible is None or judged.findings.version.unusual, program.choices
    else:
        assert names_the_bug(judged.cause, program), (program.choices, judged.message)


def on_every_board(program):
    if program.distance == 0 and "nonsense" in program.choices:
        pytest.skip("Nothing tells its start from its goal.")
    return finish(run_tests(Program(saved(program), "", seconds=3), method_of(program)))


@seeds(1, 1, 60)
def test_a_right_program_passes_on_every_board(seed):
    program = compose(seed, buggy=False)
    tested = on_every_board(program)
    wrong = [one for one in tested.outcomes if not one.passed and not one.is_slow]
    # Many programs give up after so many nodes, or have no test of parity.
    wrong = [one for one in wrong if one.case.shortest is not None and "capped" not in program.choices]
    assert tested.method_checked and not wrong, (program.choices, wrong[0].message)


@seeds(0, 1, 60)
def test_every_bug_fails_on_some_board(seed):
    program = compose(seed, buggy=True)
    smallest = on_every_board(program).smallest
    assert smallest.ruling == "wrong" and not smallest.is_slow, (program.choices, smallest.message)
    assert names_the_bug(smallest.cause, program), (program.choices, smallest.cause)
