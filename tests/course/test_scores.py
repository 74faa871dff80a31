"""The rule for scores holds on every sheet, for every slip."""

import re
from functools import cache
from heapq import heappop, heappush
from random import Random

import pytest

from tests.support import POJ, mostly_slow, run_of
from tilescope.course.assignment import Sheets, read_assignment
from tilescope.course.file_grading import grade_file
from tilescope.course.submissions import Submission
from tilescope.searches.options.options import Options, heuristic_for
from tilescope.work import finish

SHEETS = [
    (algorithm, seed) for algorithm in ("astar", "bfs", "greedy", "idastar", "dfs") for seed in range(1, 9)
]
every_sheet = pytest.mark.parametrize("sheet", mostly_slow(SHEETS, quick=SHEETS[::8]), ids=str)


@cache
def marker(**given):
    assignment = read_assignment(given)
    return assignment, Sheets(assignment, 1)


class Sheet:
    def __init__(self, algorithm, seed, **more):
        self.assignment, self.sheets = marker(algorithm=algorithm, first="1", last="38", **more)
        self.puzzle = finish(self.sheets.puzzle_of(seed))
        self.lines, self.moves = self.worked(algorithm)

    def worked(self, algorithm, **options):
        trace = run_of(self.puzzle, algorithm=algorithm, limit=300, **options)
        nodes = [trace.frame(step).node for step in range(1, trace.steps + 1)]
        names = "ghf" if trace.options.informed else "g"
        lines = [" ".join([str(n.board), *(f"{name}={getattr(n, name)}" for name in names)]) for n in nodes]
        return lines, trace.summary.moves or ""

    def grade(self, lines, moves=None):
        text = "\n".join([*lines, self.moves if moves is None else moves])
        return finish(grade_file(self.assignment, self.sheets, Submission("a", text.encode()), None))

    def score(self, lines, moves=None):
        return self.grade(lines, moves).score


def replaced(lines, at, *new):
    return [*lines[:at], *new, *lines[at + 1 :]]


def spoilt(line):
    """Give the line with a tile mistyped, with two tiles swapped, and with a wrong last figure."""
    board, _, figures = line.partition(" ")
    swapped = board.translate(str.maketrans("12", "21"))
    return [f"{board.replace('3', '4')} {figures}", f"{swapped} {figures}", f"{line}1"]


@every_sheet
def test_one_slip_leaves_most_and_leaving_out_is_no_better(sheet):
    sheet = Sheet(*sheet)
    lines = sheet.lines
    assert sheet.grade(lines)[1:4:2] == ("right", 1)
    for at, line in enumerate(lines[:-1]):
        without = sheet.score(replaced(lines, at))
        assert without >= 0.8, (at, sheet.grade(replaced(lines, at)).message)
        # With other ties, some lines are not needed at all.
        is_needed = sheet.grade(replaced(lines, at)).details["verdict"] == "mistake"
        for wrong in spoilt(line):
            # A line that is no board can also hide where an iteration begins.
            costs_two = wrong == spoilt(line)[0] and sheet.assignment.options.discipline.deepens
            grade = sheet.grade(replaced(lines, at, wrong))
            assert (without <= grade.score < 1) if is_needed and not costs_two else grade.score >= 0.8, (
                wrong,
                without,
                grade.message,
            )
        assert sheet.score(replaced(lines, at, line.split()[0])) <= grade.score
        assert sheet.score(replaced(lines, at, line, line)) >= 0.8, at
    for at in range(1, len(lines) - 2):
        assert sheet.score([*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]) >= 0.8, at


@every_sheet
def test_each_part_earns_its_share(sheet):
    sheet = Sheet(*sheet)
    bare = [line.split()[0] for line in sheet.lines]
    assert sheet.score(sheet.lines, sheet.moves[:-1]) == sheet.score(sheet.lines, "") == 0.85
    assert (sheet.score(bare), sheet.score(bare, "")) == (0.75, 0.6)
    assert sheet.grade(bare, "").outcome == "unfinished"


@every_sheet
def test_nothing_that_is_wrong_raises_a_score(sheet):
    sheet, random = Sheet(*sheet), Random(1)
    for kept in range(2, len(sheet.lines) - 1):
        lines = sheet.lines[:kept]
        stray = sheet.puzzle.start.swap(*random.sample(range(1, 9), 2))
        least = sheet.score(lines, "")
        for more in (f"{stray} g=1", "uuuuuuuu"):
            assert sheet.score([*lines, more], "") <= least <= 0.85, (kept, more)


@pytest.mark.parametrize("seed", mostly_slow(range(1, 39), quick=[1, 2]))
@pytest.mark.parametrize("other", ["bfs", "greedy"])
def test_another_method_gets_under_half(other, seed):
    sheet = Sheet("astar", seed)
    assert sheet.score(*sheet.worked(other)) < 0.5


def test_a_few_right_steps_and_then_the_goal_earn_a_few_steps():
    assignment, sheets = marker(start=POJ)
    trace = run_of(assignment.puzzle)
    text = "\n".join([*(str(trace.frame(step).node.board) for step in range(1, 11)), "123456780"])
    assert finish(grade_file(assignment, sheets, Submission("a", text.encode()), None)).score < 0.1


def test_a_sheet_with_a_distance_wants_its_first_steps_and_a_shortest_solution():
    sheet = Sheet("astar", 1, distance="14")
    opening = sheet.lines[:16]
    assert sheet.grade(opening)[1:4:2] == ("right", 1)
    assert sheet.score(opening, "uuuuuuuu") == 0.85 and 0.9 < sheet.score(opening[:-1]) < 1


def test_the_lecturer_chooses_what_is_asked():
    sheet = Sheet("astar", 1, ask="steps,moves")
    bare = [line.split()[0] for line in sheet.lines]
    assert (sheet.score(bare), sheet.score(bare, "")) == (1, 0.8)


@pytest.mark.parametrize("seed", mostly_slow(range(1, 39), quick=[2, 4]))
def test_a_straight_path_is_no_breadth_first_search(seed):
    sheet = Sheet("bfs", seed)
    lines, moves = sheet.worked("astar")
    assert sheet.score([line.partition(" h=")[0] for line in lines], moves) < 0.5


def test_a_board_that_is_overlooked_costs_one_step_however_long_it_waits():
    assignment, sheets = marker(start=POJ)
    lines = a_star_without(assignment.puzzle, run_of(assignment.puzzle).frame(2).node.board)
    grade = finish(grade_file(assignment, sheets, Submission("a", "\n".join(lines).encode()), None))
    assert grade.outcome == "wrong" and grade.score > 0.99


def a_star_without(puzzle, overlooked):
    h = finish(heuristic_for(Options(), puzzle.goal))
    frontier, costs, lines = [(h(puzzle.start), 0, puzzle.start)], {puzzle.start: 0, overlooked: 0}, []
    while lines[-1:] != [str(puzzle.goal)]:
        _, minus_g, board = heappop(frontier)
        if -minus_g == costs[board]:
            lines.append(str(board))
            for child in map(board.slide, board.exits):
                if 1 - minus_g < costs.get(child, 99):
                    costs[child] = 1 - minus_g
                    heappush(frontier, (costs[child] + h(child), minus_g - 1, child))
    return lines


def test_a_sum_behind_a_numbered_board_is_no_tile():
    sheet = Sheet("astar", 1)
    in_sums = (re.sub(r"g=(\d+) h=(\d+) f", r"\1+\2", line) for line in sheet.lines)
    assert sheet.score([f"step {number} {line}" for number, line in enumerate(in_sums, 1)]) == 1
