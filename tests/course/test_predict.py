"""Predict marks answers as a teacher would, and gives none away."""

import re

import pytest

from tests.support import EASY, finished_page, trace_of
from tilescope.course.predict import ask, mark, with_guesses
from tilescope.work import finish


def marked(trace, step, board):
    return finish(mark(trace, step, ask(trace, step), board))


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        *((text, True) for text in ("7", " 7.0 ", "2+5", "5+2=7", "2 + 5 = 7", "f=7", "f = g+h = 2+5 = 7")),
        *(
            (text, True)
            for text in ("g=2 h=5 f=7", "g = 2, h = 5, f = 2 + 5 = 7", "f=7 g=2 h=5", "g(n)=2 h(n)=5 f(n)=7")
        ),
        *((text, False) for text in ("g=3 h=4 f=7", "g=2 h=5 f=8", "g=2 h=5")),
        *((text, False) for text in ("8", "2+5=8", "3+4=7", "2+6=7", "seven", "7+")),
    ],
)
def test_f_may_be_written_as_a_sum(typed, right):
    trace = trace_of(EASY, "spiral")
    guess = with_guesses(trace, marked(trace, 1, trace.frame(2).node.board), ["", typed]).guesses[1]
    assert (guess.child.f, guess.right) == (7, right)


@pytest.mark.parametrize("run", ["bfs", "dfs", "idastar:misplaced"])
def test_only_the_node_that_is_due_is_right_where_nothing_ties(run):
    trace = trace_of("152408763", run=f"{run}:limit=12")
    for step in range(trace.steps - 1):
        due = trace.frame(step + 1).node.board
        for choice in ask(trace, step).choices:
            assert marked(trace, step, choice.board).right == (choice.board == due)


def test_any_node_with_the_lowest_f_is_right():
    trace = trace_of("867254301")
    waiting = trace.frame(9).frontier.items
    marks = [marked(trace, 9, node.board).right for node in waiting]
    assert marks == [node.f == waiting[0].f for node in waiting] and 1 < sum(marks) < len(marks)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "bfs", "greedy"])
@pytest.mark.parametrize("step", [0, 2])
def test_the_page_gives_nothing_away(client, algorithm, step):
    response = finished_page(
        client, f"/search?start=867254301&algorithm={algorithm}&step={step}&predict=1&inspect=867254031"
    )
    assert response.status_code == 200
    assert "in the order up, down, left, right." in response.text
    page, steps = response.text, trace_of("867254301", run=algorithm).steps
    assert not re.search(r"<small>(\d+\+\d+=|f=)|href=\"(compare|export)|Will be", page)
    assert f"{steps:,}" not in page and f'"{steps}"' not in page
