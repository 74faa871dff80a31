"""The lines that the code panel marks are the lines that really run."""

import sys
from itertools import pairwise
from random import Random

import pytest

from tests.support import any_options, moments_of, random_puzzle, run_of, trace_of
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.problem.search import Search
from tilescope.trace.words.code_lines import lines_run, walk
from tilescope.trace.words.source import source_of, source_of_admits


def really_run(trace, other_watch=None):
    """By step, the file and line of everything that the plain algorithm runs after taking its node."""
    search, ran = Search(trace.puzzle, trace.options, trace.heuristic), [[]]

    def watch(frame, event, argument):
        if "algorithms" not in frame.f_code.co_filename or frame.f_code.co_name == "<lambda>":
            return None
        if event == "line":
            ran[-1].append((frame.f_code.co_filename, frame.f_lineno))
        return watch

    before = sys.gettrace()
    sys.settrace(other_watch or watch)
    try:
        for node in trace.options.algorithm_row.run(search):
            if search.journal.step == trace.steps:
                break
            search.journal.take(node)
            ran.append([])
    finally:
        sys.settrace(before)
    return ran


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_marked_lines_run_in_that_order(algorithm, seed):
    random = Random(seed)
    trace = run_of(random_puzzle(random, [(3, 3)], 14), **any_options(random, algorithm=algorithm, limit=40))
    source, ran = source_of(trace.options), really_run(trace)
    for step in range(1, trace.steps + 1):
        moments = walk(trace.frame(step), trace.options, source)
        marked = [source.lines[moment.line] for moment in moments]
        taking = [line.comment for line in marked].index("goal test")
        assert marked[taking - 1].comment == "take"
        # Some algorithms make all their children in one line.
        distinct = [line for line, before in zip(marked, [None, *marked], strict=False) if line != before]
        really = iter(ran[step - 1] + ran[step])
        assert all((line.file, line.number) in really for line in distinct), (step, trace.options)


def statements(source, indexes):
    """Give the file and number of these lines, but for those that only begin a function."""
    lines = [source.lines[index] for index in indexes]
    return {(line.file, line.number) for line in lines if not line.code.startswith("def ")}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_step_marks_all_the_lines_that_it_runs_and_no_others(algorithm, seed):
    random = Random(seed)
    trace = run_of(random_puzzle(random, [(3, 3)], 14), **any_options(random, algorithm=algorithm, limit=40))
    source, ran = source_of(trace.options), really_run(trace)
    shown, marked = statements(source, range(len(source.lines))), [set()]
    for frame in map(trace.frame, range(1, trace.steps + 1)):
        marked.append(statements(source, lines_run(frame, walk(frame, trace.options, source), source)))
        assert marked[-1] <= {*ran[frame.step - 1], *ran[frame.step]}, frame.step
    # What runs between two takings belongs to the step before or to the step after.
    for step, (before, after) in enumerate(pairwise(marked[1:]), 1):
        assert shown.intersection(ran[step]) <= before | after, (step, trace.options)
    if trace.summary.failure or trace.summary.moves is not None:
        assert shown.intersection(ran[-1]) <= marked[-1]


@pytest.mark.parametrize(
    ("run", "event"),
    [
        ("bfs:duplicates=visited:undo=make", "skip"),
        ("idastar:goal_test=generate", "found in turn"),
        ("rbfs", "pass up"),
    ],
)
def test_the_rarer_lines_are_marked_at_the_steps_that_run_them(run, event):
    trace = trace_of("152408763", run=run)
    source, ran = source_of(trace.options), really_run(trace)
    index = source.events[event]
    frames = map(trace.frame, range(1, trace.steps + 1))
    marked = [index in lines_run(frame, walk(frame, trace.options, source), source) for frame in frames]
    (place,) = statements(source, [index])
    # Stale nodes are skipped on the way to the next step.
    assert any(marked) and marked == [place in lines for lines in (ran[:-1] if event == "skip" else ran[1:])]


@pytest.mark.parametrize("rule", ["best", "first", "keep", "visited", "path"])
def test_each_child_marks_the_lines_of_admits_that_run_for_it(rule):
    trace = trace_of("250134786", run=f"astar:inconsistent:duplicates={rule}:undo=make:limit=40")
    admits, calls = source_of_admits(rule), []

    def watch(frame, event, argument):
        if event == "call" and frame.f_code.co_name == "admits":
            calls.append([])
        elif event == "line":
            calls[-1].append(frame.f_lineno)
        return watch if frame.f_code.co_name == "admits" else None

    really_run(trace, watch)
    frames = map(trace.frame, range(1, trace.steps + 1))
    moments = [moment for frame in frames for moment in walk(frame, trace.options, source_of(trace.options))]
    numbers = [line.number for line in admits.lines]
    expected = [[numbers.index(number) for number in call if number in numbers] for call in calls]
    assert expected and [moment.inside for moment in moments if moment.inside] == expected


def test_a_climb_settles_no_child_before_it_has_seen_them_all():
    trace = trace_of("283164705", "spiral", run="hill-climbing:order=rldu")
    moments = walk(trace.frame(1), trace.options, source_of(trace.options))
    assert [(moment.made, moment.settled) for moment in moments[2:]] == [(1, 0), (2, 0), (3, 0), (3, 3)]


def test_the_usual_astar_reads_as_in_a_book():
    text = "\n".join(line.code for line in source_of(trace_of("283164705", "spiral").options).lines)
    assert text.startswith("def astar(search):") and "def graph_search(search, frontier):" in text
    assert "early" not in text and "stale" not in text and len(text.splitlines()) < 20


def test_a_compiled_step_is_walked_child_by_child(client):
    (_, taken), (line, tested), (_, made), *_ = moments_of(client, "start=867254301&algorithm=bfs&step=90000")
    assert "It is the oldest node on the frontier, at depth 22" in taken
    assert tested == "It is not the goal." and line.startswith("        <b>if</b> search.is_goal")
    assert "The blank goes" in made
